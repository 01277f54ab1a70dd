import type { EngineCore, FrameData, Notice, Options } from '@blockframe/core';
import { makeFrame, rangeLabels } from '@blockframe/core/kit';
import { cutCsvBlocks, decompressed, mergeCsvSummaries, readJsonBlock, sourceOf, splitJson } from '@blockframe/io';
import type { BadRow, CsvLayout, CsvSummary } from '@blockframe/io';
import { blockFormat } from '@blockframe/map-reduce/node';
import { fileChanged } from '../input/file-changed.ts';
import { eachPayload, joinLines } from '../rows.ts';
import type { FilePiece, Reading, Scan, Span } from '../steps.ts';

interface Parsed {
  readonly frame: FrameData;
  readonly summary: unknown;
  readonly layout: unknown;
}

async function* spanBytes(span: Span, chunks: AsyncIterable<Uint8Array>, file: string): AsyncGenerator<Uint8Array> {
  yield span.carried;
  let at = 0;
  for await (const chunk of chunks) {
    yield chunk.subarray(Math.max(span.start - at, 0), Math.max(span.end - at, 0));
    at += chunk.length;
  }
  if (at !== span.size) throw fileChanged(file);
}

/** The JSON splitter makes a block of each chunk. */
async function* gathered(chunks: AsyncIterable<Uint8Array>, bytes: number): AsyncGenerator<Uint8Array> {
  const waiting: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    waiting.push(chunk);
    if ((size += chunk.length) < bytes) continue;
    yield Buffer.concat(waiting.splice(0));
    size = 0;
  }
  yield Buffer.concat(waiting);
}

/** Parses a piece of a text file block by block. `more` has the reader's callbacks, and any settled schema. */
export async function* parsePiece(
  engine: EngineCore,
  { file, span }: FilePiece,
  payloads: AsyncIterable<string[]>,
  blockBytes: number,
  more: Options,
): AsyncGenerator<Parsed> {
  const { format, compression, maxDecompressedBytes, ...options } = file.options;
  const reader = blockFormat(file.format)!;
  const bytes = span ? spanBytes(span, joinLines(payloads), file.path) : eachPayload(payloads);
  if (span && !span.layout) {
    const layout = { lines: file.format === 'ndjson', ...options };
    for await (const block of splitJson(gathered(bytes, blockBytes), { ...layout, lines: true }, file.path)) {
      for (let at = 2; at < block.bounds.length; at += 3) block.bounds[at] += span.line - 1;
      const { names, columns, length, summary } = readJsonBlock(
        { ...block, firstRow: span.document + block.firstRow },
        { ...layout, ...more },
      );
      yield { frame: makeFrame(engine, names, columns, rangeLabels(length)), summary, layout };
    }
    return;
  }
  const { layout, blocks } = span?.layout
    ? { layout: span.layout, blocks: cutCsvBlocks({ ...span.layout, dataLine: span.line }, bytes, blockBytes) }
    : await reader.split(decompressed(sourceOf(bytes, file.path), file.options), options, blockBytes);
  for await (const block of blocks) yield { ...reader.parse(engine, layout, block, more), layout };
}

/** The first pass over a piece of text. */
export async function scanPiece(
  engine: EngineCore,
  piece: FilePiece,
  payloads: AsyncIterable<string[]>,
  { blockBytes, keepsBadRows }: Reading,
): Promise<Scan> {
  const badRows: BadRow[] = [];
  const notices: Notice[] = [];
  const listeners = {
    onNotice: (notice: Notice) => notices.push(notice),
    onBadRow: keepsBadRows ? (row: BadRow) => badRows.push(row) : undefined,
  };
  let summaries: unknown[] = [];
  let layout: unknown = piece.file.options;
  let rows = 0;
  for await (const parsed of parsePiece(engine, piece, payloads, blockBytes, listeners)) {
    summaries.push(parsed.summary);
    rows += parsed.frame.labels.length;
    ({ layout } = parsed);
  }
  // The caller holds the summaries of all the pieces at once.
  if (piece.file.format.endsWith('sv')) summaries = [mergeCsvSummaries(layout as CsvLayout, summaries as CsvSummary[])];
  return { layout, summaries, rows, badRows, notices };
}
