// Reading CSV block by block. However the input is cut, the settled blocks add up to what `readCsv` gives.
import type { AnyEngine, ByteSource, Frame, OpenSchema } from '@blockframe/core';
import { checkInteger } from '@blockframe/core/kit';
import { joinBytes, plainBytes, utf8Chunks } from '../decode.ts';
import { noticesOf } from './doubts.ts';
import { csvLayout, FIRST_HEAD_BYTES } from './layout.ts';
import type { CsvLayout, HeadOptions } from './layout.ts';
import { checkReadOptions } from './options.ts';
import type { BadRowHandler, CsvOptions } from './options.ts';
import { RowScanner } from './rows.ts';
import { droppedRows, mergeSummaries, readingsOf } from './settle.ts';
import type { CsvSchema, CsvSummary } from './settle.ts';
import { TableReader } from './table-reader.ts';

/** Whole records of UTF-8. */
export interface CsvBlock {
  /** From `cutCsvBlocks`, they lie in a buffer of their own, which can be transferred. */
  readonly bytes: Uint8Array;
  /** Where they start. For a UTF-8 file that is not compressed, this is their offset in the file. */
  readonly offset: number;
  /** The line that they start on, counted from 1. */
  readonly line: number;
}

export interface ParsedCsvBlock<P = unknown> {
  /** Its rows are labelled from 0. */
  readonly frame: Frame<OpenSchema, P>;
  /** For `settleCsv`. Only that of a parse with no schema is complete. */
  readonly summary: CsvSummary;
}

const BLOCK_BYTES = 1 << 24;
/** Copied and scanned at once, while it is in the cache. */
const STEP_BYTES = 1 << 18;

/** Reads a stream as far as its layout needs. `data` is the rest, as UTF-8, and must be iterated or closed. */
export async function openCsv(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  options: CsvOptions,
  about: Omit<HeadOptions, 'complete'>,
): Promise<{ layout: CsvLayout; data: AsyncIterable<Uint8Array>; close(): Promise<unknown> }> {
  checkReadOptions(options);
  const text = utf8Chunks(chunks, { encoding: options.encoding, file: about.file, keepBom: true });
  const close = (): Promise<unknown> => text.return(undefined);
  let pieces: Uint8Array[] = [];
  let size = 0;
  try {
    for (let wanted = FIRST_HEAD_BYTES; ;) {
      const { done = false, value } = await text.next();
      if (!done) pieces.push(value);
      size += value?.length ?? 0;
      if (done || size > wanted) {
        const head = joinBytes(pieces);
        const layout = csvLayout(head, options, { ...about, complete: done });
        if (layout) return { layout, data: chain(head.subarray(layout.dataOffset), text), close };
        pieces = [head];
        while (wanted < size) wanted *= 4;
      }
      // The stream may reuse the chunk's buffer.
      pieces.push(pieces.pop()!.slice());
    }
  } catch (error) {
    await close();
    throw error;
  }
}

async function* chain(first: Uint8Array, rest: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield first;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}

/**
 * Cuts UTF-8 bytes that start at `layout.dataOffset` into blocks of whole records, of about `blockBytes` each.
 * There is always at least one block. With `nrows`, the blocks end after that many rows.
 * The chunks are not kept. Push the buffer of a block that is done with onto `spare`, and it is used again.
 * @example for await (const block of cutCsvBlocks(layout, [bytes.subarray(layout.dataOffset)])) send(block);
 */
export async function* cutCsvBlocks(
  layout: CsvLayout,
  data: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  blockBytes: number = BLOCK_BYTES,
  spare: ArrayBuffer[] = [],
): AsyncGenerator<CsvBlock> {
  checkInteger('blockBytes', blockBytes, 1);
  const step = Math.min(Math.ceil(blockBytes / 4), STEP_BYTES);
  const room = Math.min(blockBytes, BLOCK_BYTES) + 3 * step;
  const ready: CsvBlock[] = [];
  let open = new Uint8Array(0);
  let filled = 0;
  let offset = 0;
  let line = layout.dataLine;
  const moveTo = (size: number, from: number): void => {
    const buffer = spare.pop();
    const next = buffer && buffer.byteLength >= size ? new Uint8Array(buffer) : new Uint8Array(size);
    next.set(open.subarray(from, filled));
    open = next;
    filled -= from;
  };
  const cut = (): void => {
    const size = scanner.offset - offset;
    ready.push({ bytes: open.subarray(0, size), offset: layout.dataOffset + offset, line });
    moveTo(Math.max(room, filled - size), size);
    ({ offset, line } = scanner);
  };
  const onProgress = (): void => (scanner.offset - offset >= blockBytes ? cut() : undefined);
  const scanner = new RowScanner(layout, line, { onProgress, windowBytes: step });
  for await (const chunk of data) {
    for (let at = 0; at < chunk.length && !scanner.done; at += step) {
      const piece = plainBytes(chunk).subarray(at, at + step);
      if (filled + piece.length > open.length) moveTo(Math.max(2 * filled + piece.length, filled && room), 0);
      open.set(piece, filled);
      filled += piece.length;
      scanner.push(piece, false);
      yield* ready.splice(0);
    }
    if (scanner.done) break;
  }
  scanner.push(new Uint8Array(0), true);
  yield* ready;
  const bytes = open.subarray(0, scanner.offset - offset);
  if (bytes.length > 0 || offset === 0) yield { bytes, offset: layout.dataOffset + offset, line };
}

/** All the data as one block, with no scan. Converting its encoding can make it more than `size` bytes. */
async function* wholeBlock(layout: CsvLayout, data: AsyncIterable<Uint8Array>, size: number): AsyncGenerator<CsvBlock> {
  let bytes = new Uint8Array(size);
  let filled = 0;
  for await (const chunk of data) {
    if (filled + chunk.length > bytes.length) {
      const longer = new Uint8Array(2 * filled + chunk.length);
      longer.set(bytes.subarray(0, filled));
      bytes = longer;
    }
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  yield { bytes: bytes.subarray(0, filled), offset: layout.dataOffset, line: layout.dataLine };
}

/**
 * The layout of a source, and its blocks: `csvLayout` and `cutCsvBlocks` in one pass, with any `encoding` converted.
 * Iterate the blocks, even if only to break at once, so that the source is closed. A source whose `size` is known to
 * fit one block is not scanned.
 * @example const { layout, blocks } = await splitCsv(fileSource('events.csv'), {}, { blockBytes: 1 << 24 });
 */
export async function splitCsv(
  source: Pick<ByteSource, 'name' | 'chunks'>,
  options: CsvOptions = {},
  {
    blockBytes = BLOCK_BYTES,
    format,
    spare,
    size = Infinity,
  }: { blockBytes?: number; format?: string; spare?: ArrayBuffer[]; size?: number } = {},
): Promise<{ layout: CsvLayout; blocks: AsyncGenerator<CsvBlock> }> {
  const { layout, data } = await openCsv(source.chunks(), options, { file: source.name, format });
  const whole = size <= blockBytes && (layout.nrows ?? Infinity) === Infinity;
  return { layout, blocks: whole ? wholeBlock(layout, data, size) : cutCsvBlocks(layout, data, blockBytes, spare) };
}

/**
 * Parses a block. With a `schema`, the frame is that part of the whole table. Without one, it has the dtypes
 * that this block alone suggests, and `isSettled` tells later whether it can stand. Every parse of a block
 * hands its malformed rows to `onBadRow`, or else throws.
 * @example const { frame, summary } = parseCsvBlock(engine, layout, block);
 */
export function parseCsvBlock<P>(
  engine: AnyEngine<P>,
  layout: CsvLayout,
  block: Pick<CsvBlock, 'bytes' | 'line'>,
  { schema, onBadRow }: { schema?: CsvSchema; onBadRow?: BadRowHandler } = {},
): ParsedCsvBlock<P> {
  const bytes = plainBytes(block.bytes);
  const reader = new TableReader(engine, layout, block.line, onBadRow, schema?.columns);
  reader.push(bytes, true);
  const summary = reader.summary();
  const settled = schema ?? { columns: readingsOf(layout, summary), lastLine: Infinity };
  if (reader.reread(settled.columns)) reader.push(bytes, true);
  return { frame: reader.frame<P>(settled), summary };
}

/**
 * The dtypes, the number of rows and the notices of a whole input, from the summaries of all its blocks in order.
 * @example const schema = settleCsv(layout, parsed.map(({ summary }) => summary));
 */
export function settleCsv(layout: CsvLayout, summaries: readonly CsvSummary[]): CsvSchema {
  const summary = mergeSummaries(layout, summaries);
  const columns = readingsOf(layout, summary);
  const { rows, emptyTail, lastLine } = summary;
  return { columns, rows: rows - emptyTail, lastLine, notices: noticesOf(layout, summary, columns) };
}

/**
 * Whether a block that was parsed with no schema gave the frame that it would give with this one.
 * @example if (!isSettled(layout, summary, schema)) frame = parseCsvBlock(engine, layout, block, { schema }).frame;
 */
export function isSettled(layout: CsvLayout, summary: CsvSummary, schema: CsvSchema): boolean {
  const same = readingsOf(layout, summary).every(({ dtype, unit, dayfirst }, i) => {
    const settled = schema.columns[i];
    return dtype === settled.dtype && unit === settled.unit && dayfirst === settled.dayfirst;
  });
  return same && droppedRows(summary, schema) === 0;
}

/**
 * The line on which each of a block's rows starts, for a message about one of them.
 * @example csvRowLines(layout, block)[row]
 */
export function csvRowLines(layout: CsvLayout, block: Pick<CsvBlock, 'bytes' | 'line'>): number[] {
  const found: number[] = [];
  const scanner = new RowScanner(layout, block.line, {
    onBatch: ({ lines, firstLine, rows }) => lines.subarray(0, rows).forEach((line) => found.push(firstLine + line)),
    onBadRow: () => undefined,
  });
  scanner.push(plainBytes(block.bytes), true);
  return found;
}
