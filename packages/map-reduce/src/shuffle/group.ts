import type { FrameData } from '@blockframe/core';
import {
  BlockframeError,
  gapsColumn,
  kernelsOf,
  positionOf,
  quote,
  repeatsExactly,
  rowsByGroup,
  sortedGroups,
  sortOrder,
  takeColumn,
  takeLabels,
  takeValues,
  withColumns,
} from '@blockframe/core/kit';
import type { Column, SortedGroupOptions } from '@blockframe/core/kit';
import type { Grouping } from '../plan.ts';
import { takeOwnLabels } from './blocks.ts';

/** Rows in the order in which a reducer takes them. Group `g` is the rows from `starts[g]` to `starts[g + 1]`. */
export interface GroupedBlock {
  readonly frame: FrameData;
  readonly starts: Int32Array;
  /** The first group is the last one of the block before. */
  readonly continues: boolean;
  /** The last group does not go on in another block. */
  readonly complete: boolean;
}

/** Group `g` is `rows[starts[g] .. starts[g + 1]]`. */
type GroupOrder = ReturnType<typeof rowsByGroup>;

const TAG = '\0key';
/** The name under which a reducer's output carries part `k` of its group's key. */
export const tagName = (k: number): string => TAG + k;
export const isTag = (name: string): boolean => name.startsWith(TAG);

export const keyNames = (frame: FrameData, { groupCols }: Grouping): readonly string[] => groupCols ?? frame.columns;

/** Columns, or the labels, by name. A name that these rows lack gives gaps, since other rows may have it. */
export function keysOf(frame: FrameData, names: readonly string[]): Column[] {
  const { data, labels } = frame;
  if (names.length === 0) return [gapsColumn('float64', labels.length)];
  return names.map((name) => {
    const key = data[positionOf(frame, name)] ?? (labels.name === name ? labels.column : null);
    if (key?.dtype !== 'object') return key ?? gapsColumn('float64', labels.length);
    const message = `Column ${quote(name)} has dtype object, whose values have no order. Group and order by text, numbers or dates.`;
    throw new BlockframeError('BAD_DTYPE', message, { column: name });
  });
}

/** The rows by key, then by `orderCols`, then as they stand, and where each group starts among them. */
export function groupOrder(
  frame: FrameData,
  grouping: Grouping,
  options: SortedGroupOptions = { sort: true },
): GroupOrder {
  const kernels = kernelsOf(frame);
  const groups = sortedGroups(keysOf(frame, keyNames(frame, grouping)), { ...options, kernels });
  if (grouping.orderCols.length === 0) return rowsByGroup(groups);
  const order = sortOrder(keysOf(frame, grouping.orderCols), { ascending: grouping.ascending, kernels });
  const { rows, starts } = rowsByGroup({ ids: takeValues(groups.ids, order), firsts: groups.firsts });
  return { rows: takeValues(order, rows), starts };
}

/** Takes the groups of `order`, which may be a run of them from the middle. */
function takeGroups(frame: FrameData, grouping: Grouping, order: GroupOrder, keepsPositions: boolean): GroupedBlock {
  const offset = order.starts[0];
  const rows = order.rows.subarray(offset, order.starts.at(-1));
  const starts = order.starts.map((start) => start - offset);
  const keys = keyNames(frame, grouping);
  // Copying a key from its group's first row again and again stays in the cache.
  const firsts = new Int32Array(rows.length);
  for (let group = 1; group < starts.length; group++)
    firsts.fill(rows[starts[group - 1]], starts[group - 1], starts[group]);
  const data = frame.data.map((column, i) =>
    takeColumn(column, keys.includes(frame.columns[i]) && repeatsExactly(column) ? firsts : rows),
  );
  const labels = (keepsPositions ? takeLabels : takeOwnLabels)(frame.labels, rows);
  return { frame: withColumns(frame, data, labels), starts, continues: false, complete: true };
}

const BLOCK_ROWS = 1 << 14;

/**
 * The groups in small blocks, each made when its turn comes, so that there is never a second copy of all the rows.
 * With `keepsPositions`, a range of labels follows the rows too.
 */
export function* groupBlocks(
  frame: FrameData,
  grouping: Grouping,
  { rows, starts }: GroupOrder,
  keepsPositions: boolean = false,
): Generator<GroupedBlock> {
  for (let first = 0, last = 1; last < starts.length; last++) {
    if (starts[last] - starts[first] < BLOCK_ROWS && last < starts.length - 1) continue;
    yield takeGroups(frame, grouping, { rows, starts: starts.subarray(first, last + 1) }, keepsPositions);
    first = last;
  }
}

/**
 * All of a frame's rows, grouped and in order.
 * @example reduceGroups(run, [groupFrame(mapped, run.plan)])
 */
export const groupFrame = (frame: FrameData, grouping: Grouping): GroupedBlock =>
  takeGroups(frame, grouping, groupOrder(frame, grouping), false);
