import type { FrameData } from '@blockframe/core';
import { entryAt, groupRows, holdsNaN, toNumbers, valueComparator, valuesOf } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Grouping } from '../plan.ts';
import { stackFrames } from '../schema.ts';
import { sliceFrame, takeFrame } from './blocks.ts';
import { groupOrder, keyNames, keysOf } from './group.ts';
import type { GroupedBlock } from './group.ts';

/** Finds a row's place among a column's values; -1 for a gap. */
function valueFinder(column: Column): (row: number) => number {
  const { codes, presence } = column;
  const floats = !codes && holdsNaN(column) ? toNumbers(valuesOf(column)) : null;
  return (row) => {
    const entry = presence ? entryAt(presence, row) : row;
    if (entry < 0 || (floats && Number.isNaN(floats[entry]))) return -1;
    return codes ? codes[entry] : entry;
  };
}

/** Compares a row of one frame with a row of another in the same schema, as `groupOrder` would: gaps last. */
function rowComparator(left: FrameData, right: FrameData, grouping: Grouping): (a: number, b: number) => number {
  const groupCols = keyNames(left, grouping);
  const [lefts, rights] = [left, right].map((frame) => keysOf(frame, [...groupCols, ...grouping.orderCols]));
  const keys = lefts.map((column, k) => ({
    findLeft: valueFinder(column),
    findRight: valueFinder(rights[k]),
    compare: valueComparator(valuesOf(column), valuesOf(rights[k])),
    sign: grouping.ascending[k - groupCols.length] === false ? -1 : 1,
  }));
  return (a, b) => {
    for (const { findLeft, findRight, compare, sign } of keys) {
      const first = findLeft(a);
      const second = findRight(b);
      const order = first < 0 || second < 0 ? +(first < 0) - +(second < 0) : sign * compare(first, second);
      if (order !== 0) return order;
    }
    return 0;
  };
}

const lastRow = (frame: FrameData): number => frame.labels.length - 1;

/** How many rows of `block` come before the last row of `bound`, or with `ties` also equal it. */
function rowsUpTo(block: FrameData, bound: FrameData, grouping: Grouping, ties: boolean): number {
  const compare = rowComparator(block, bound, grouping);
  let low = 0;
  let high = block.labels.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const order = compare(middle, lastRow(bound));
    if (order < 0 || (ties && order === 0)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function nextBlock(run: Iterator<FrameData>): FrameData | undefined {
  for (let next = run.next(); !next.done; next = run.next()) if (next.value.labels.length > 0) return next.value;
  return undefined;
}

/**
 * Merges sorted runs of blocks in one schema, holding one block of each. Ties go to the earlier run. Every
 * round takes the rows up to the smallest of the blocks' last rows, and so works on columns, not row by row.
 * @example for (const block of mergeRuns([first, second], plan)) write(block);
 */
export function* mergeRuns(runs: readonly Iterable<FrameData>[], grouping: Grouping): Generator<FrameData> {
  const cursors = runs.map((run) => run[Symbol.iterator]()).map((run) => ({ run, block: nextBlock(run) }));
  for (let live = cursors; (live = live.filter(({ block }) => block)).length > 0;) {
    const blocks = live.map(({ block }) => block!);
    let least = 0;
    for (let i = 1; i < blocks.length; i++) {
      if (rowComparator(blocks[i], blocks[least], grouping)(lastRow(blocks[i]), lastRow(blocks[least])) < 0) least = i;
    }
    const pieces = blocks.flatMap((block, i) => {
      const { length } = block.labels;
      const count = i === least ? length : rowsUpTo(block, blocks[least], grouping, i < least);
      live[i].block = count === length ? nextBlock(live[i].run) : sliceFrame(block, count, length);
      return count > 0 ? [sliceFrame(block, 0, count)] : [];
    });
    const rows = stackFrames(pieces);
    yield pieces.length === 1 ? rows : takeFrame(rows, groupOrder(rows, grouping).rows);
  }
}

/** Finds the groups in sorted blocks. */
export function* markGroups(blocks: Iterable<FrameData>, grouping: Grouping): Generator<GroupedBlock> {
  const byKey = { ...grouping, orderCols: [], ascending: [] };
  let before: FrameData | undefined;
  for (const frame of blocks) {
    const { firsts } = groupRows(keysOf(frame, keyNames(frame, grouping)));
    const starts = new Int32Array(firsts.length + 1).fill(frame.labels.length);
    starts.set(firsts);
    const continues = before !== undefined && rowComparator(before, frame, byKey)(lastRow(before), 0) === 0;
    yield { frame, starts, continues, complete: false };
    before = frame;
  }
}
