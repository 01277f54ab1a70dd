import type { AnyEngine, Notice } from '@blockframe/core';
import { makeFrame, rangeLabels } from '@blockframe/core/kit';
import { joinBytes, readJsonBlock, splitJson } from '@blockframe/io';
import type { JsonBlock, JsonBlockOptions, ReadJsonOptions, Source } from '@blockframe/io';
import { mergeJsonSummaries } from '@blockframe/json-normalize';
import type { BadRow, JsonSchema, JsonSummary } from '@blockframe/json-normalize';
import { HEAD_ROWS, readsAlike } from './input.ts';
import type { BlockReader, Input } from './input.ts';

interface BlockSummary {
  readonly json: JsonSummary;
  readonly badRows: number;
  readonly textBytes: number;
  readonly notices: readonly Notice[];
}

/** A block has a start, an end and a line for each document. */
const BOUNDS = 3;

export const readDocumentBlock: BlockReader<JsonBlockOptions, JsonBlock, BlockSummary> = (
  engine,
  options,
  block,
  onBadRow,
) => {
  const notices: Notice[] = [];
  const badLines = new Set<number | undefined>();
  const setAside = ({ line, cause, text }: BadRow): void => {
    badLines.add(line);
    onBadRow!({ line, cause, text });
  };
  const { names, columns, length, summary, badRows } = readJsonBlock(block, {
    ...options,
    ...(onBadRow && { errors: 'coerce', onBadRow: setAside }),
    onNotice: (notice) => void (notice.code !== 'BAD_ROWS' && notices.push(notice)),
  });
  let textBytes = 0;
  for (let at = 0; at < block.bounds.length; at += BOUNDS) textBytes += block.bounds[at + 1] - block.bounds[at];
  let lines: Float64Array | undefined;
  const lineOf = (row: number): number | undefined => {
    lines ??= block.bounds.filter((line, at) => at % BOUNDS === 2 && !badLines.has(line));
    // Under a record path, rows are not documents.
    return lines.length === length && !options.recordPath ? lines[row] : undefined;
  };
  return {
    frame: makeFrame(engine, names, columns, rangeLabels(length)),
    summary: { json: summary, badRows, textBytes, notices },
    lineOf,
  };
};

/** Chunks of any size as chunks of about `size`. */
async function* recut(chunks: AsyncIterable<Uint8Array>, size: number): AsyncGenerator<Uint8Array> {
  let held: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += size) {
      held.push(chunk.subarray(at, at + size));
      bytes += held.at(-1)!.length;
      if (2 * bytes < size) continue;
      yield joinBytes(held);
      held = [];
      bytes = 0;
    }
  }
  if (bytes > 0) yield joinBytes(held);
}

function fits({ fields }: JsonSummary, schema: JsonSchema): boolean {
  const settled = new Map(schema.fields.map(({ name, dtype }) => [name, dtype]));
  const own = mergeJsonSummaries([{ fields }], { maxColumns: Infinity }).fields;
  // The lowest bit stands for null, which reads as a gap under any dtype.
  return own.every(({ name, kinds, dtype }) => kinds === 1 || readsAlike(dtype, settled.get(name)!));
}

/** JSON or NDJSON, whose documents are flattened as they are read. */
export function jsonInput(
  engine: AnyEngine,
  source: Source,
  options: ReadJsonOptions,
  { blockBytes, size }: { blockBytes: number; size: number },
): Input<JsonBlockOptions, JsonBlock, BlockSummary> {
  const { name: file } = source;
  let schema: JsonSchema | undefined;
  return {
    kind: 'json',
    file,
    flattened: true,
    async *blocks() {
      let done = 0;
      for await (const block of splitJson(recut(source.chunks(), blockBytes), options, file)) {
        yield { block, fraction: (done += block.bytes.length) / size };
      }
      const empty = { bytes: new Uint8Array(0), bounds: new Float64Array(0), firstRow: 0, bare: false, only: false };
      if (done === 0) yield { block: empty, fraction: 1 };
    },
    reading: () => ({ ...options, schema }),
    head(block) {
      // A document that holds many rows would be read twice in full.
      const bounds = block.bounds.subarray(0, block.only || options.recordPath ? 0 : BOUNDS * HEAD_ROWS);
      return readDocumentBlock(
        engine,
        { ...options, orient: undefined },
        { ...block, bounds, only: false },
        () => undefined,
      ).frame;
    },
    settle(summaries) {
      const settled = mergeJsonSummaries(
        summaries.map(({ json }) => json),
        { maxColumns: options.maxColumns },
      );
      const stale = !schema && !summaries.every(({ json }) => fits(json, settled));
      if (stale) schema = settled;
      const total = (key: 'badRows' | 'textBytes'): number => summaries.reduce((sum, summary) => sum + summary[key], 0);
      const notices = summaries.flatMap((summary) => summary.notices);
      if (total('badRows') > 0) {
        notices.push({
          code: 'BAD_ROWS',
          message: `Malformed documents were set aside: ${total('badRows')}.`,
          option: 'onBadRow',
        });
      }
      return { columns: settled.fields, stale, notices, textBytes: total('textBytes') };
    },
  };
}
