import { concatColumns, columnToArray } from '@blockframe/core/kit';
import { isSettled, parseCsvBlock, settleCsv, splitCsv } from '../src/index.ts';
import { bf } from './engine.ts';

export const encode = (text) => new TextEncoder().encode(text);

const outcomeOf = (names, dtypes, values, notices, badRows) => ({ names, dtypes, values, notices, badRows });

async function outcome(options, readFrame) {
  const notices = [];
  const badRows = [];
  const df = await readFrame({
    ...options,
    onNotice: (notice) => notices.push(notice),
    onBadRow: (row) => badRows.push(row),
  });
  return outcomeOf(
    df.columns,
    df.data.map(({ dtype }) => dtype),
    df.data.map(columnToArray),
    notices,
    badRows,
  );
}

/** The bytes in chunks whose sizes repeat `sizes`. */
export async function* chunksOf(bytes, sizes) {
  for (let at = 0, i = 0; at < bytes.length; at += sizes[i++ % sizes.length])
    yield bytes.slice(at, at + sizes[i % sizes.length]);
}

export const readWhole = (bytes, options) => outcome(options, (all) => bf.readCsv(bytes, all));

export const readStreamed = (bytes, options, sizes) =>
  outcome(options, (all) => bf.read(chunksOf(bytes, sizes), { ...all, format: 'csv' }));

/** As a pool of workers would: everything between the steps is cloned. */
export async function readInBlocks(bytes, options, sizes, blockBytes) {
  const split = await splitCsv({ chunks: () => chunksOf(bytes, sizes) }, options, { blockBytes });
  const layout = structuredClone(split.layout);
  const badRows = [];
  const parsed = [];
  for await (const block of split.blocks) {
    if (Buffer.compare(block.bytes, bytes.subarray(block.offset, block.offset + block.bytes.length)))
      throw new Error('Wrong offset');
    parsed.push({ block, ...parseCsvBlock(bf, layout, block, { onBadRow: (row) => badRows.push(row) }) });
  }
  const schema = structuredClone(settleCsv(layout, structuredClone(parsed.map(({ summary }) => summary))));
  const frames = parsed.map(({ block, frame, summary }) =>
    isSettled(layout, summary, schema) ? frame : parseCsvBlock(bf, layout, block, { schema, onBadRow() {} }).frame,
  );
  const dtypes = layout.columns.map((_, i) => [...new Set(frames.map(({ data }) => data[i].dtype))].join());
  const values = layout.columns.map((_, i) => columnToArray(concatColumns(frames.map(({ data }) => data[i]))));
  return outcomeOf(frames[0].columns, dtypes, values, schema.notices, badRows);
}
