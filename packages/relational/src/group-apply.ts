import { concat, drop, frame as frameOf, toFrame } from '@blockframe/core';
import type { Frame, FrameData, GroupByData, OpenSchema, SeriesData, Unchecked } from '@blockframe/core';
import {
  BlockframeError,
  checkOptions,
  columnFromValues,
  columnToArray,
  isFrame,
  isRecord,
  isSeries,
  makeFrame,
  positionOf,
  quote,
  rowsOfMask,
  sameLabels,
  takeColumns,
  takeRows,
} from '@blockframe/core/kit';
import { groupTable } from './aggregate.ts';
import { checkFunction, flag } from './checks.ts';
import { keyReader } from './groupby.ts';
import { groupingOf } from './grouping.ts';

export interface GroupApplyOptions {
  /** Give the function the key columns too. */
  includeGroups?: boolean;
}

export type GroupFunction = (rows: Frame<Unchecked, Unchecked>, key: Unchecked) => unknown;

function callOnGroups(call: string, grouped: GroupByData, frame: FrameData, callback: GroupFunction): unknown[] {
  checkFunction(call, callback);
  const keyOf = keyReader(grouped);
  return groupingOf(grouped).map(frame, (rows, id) => callback(rows as never, keyOf(id)));
}

/** The tables of the groups end to end, after those keys that they lack. */
function stackTables(grouped: GroupByData, tables: readonly (FrameData | null)[]): FrameData {
  const { order, keys } = groupingOf(grouped);
  const filled = order.filter((id) => tables[id] !== null);
  const stacked = concat(
    grouped.frame.engine,
    Array.from(filled, (id) => tables[id]!),
  );
  const ids = new Int32Array(stacked.labels.length);
  let row = 0;
  for (const id of filled) ids.fill(id, row, (row += tables[id]!.labels.length));
  const lacks = (_: unknown, k: number): boolean => positionOf(stacked, grouped.keys[k]) < 0;
  const names = [...grouped.keys.filter(lacks), ...stacked.columns];
  return makeFrame(stacked, names, [...takeColumns(keys.filter(lacks), ids), ...stacked.data], stacked.labels);
}

function recordOf({ labels, column }: SeriesData): Record<string, unknown> {
  const values = columnToArray(column);
  return Object.fromEntries(columnToArray(labels.column!).map((label, i) => [label, values[i]]));
}

function combineResults(grouped: GroupByData, results: readonly unknown[]): FrameData {
  const given = results.filter((result) => result != null);
  const [model] = given;
  const every = (test: (result: unknown) => boolean): boolean => given.length > 0 && given.every(test);
  // A Series labelled alike in every group, as `rows.mean()` is, stands for one row.
  const isRow = (result: unknown): boolean =>
    isSeries(result) &&
    isSeries(model) &&
    result.labels.column?.dtype === 'string' &&
    sameLabels(result.labels, model.labels) &&
    (given.length > 1 || grouped.frame.labels.column?.dtype !== 'string');
  if (every(isRecord) || every(isRow)) {
    const records = results.map((result) => (isSeries(result) ? recordOf(result) : (result ?? {})));
    const fields = frameOf(grouped.frame.engine, records as object[]);
    const rest = drop(
      fields,
      grouped.keys.filter((key) => positionOf(fields, key) >= 0),
    );
    return groupTable(grouped, rest.columns, rest.data);
  }
  const isTable = (result: unknown): boolean => isFrame(result) || isSeries(result);
  if (!given.some(isTable)) return groupTable(grouped, ['value'], [columnFromValues(results)]);
  if (!every(isTable)) {
    const other = quote(given.find((result) => !isTable(result)));
    const message = `apply got a table for one group and ${other} for another. Return one kind, or null to skip a group.`;
    throw new BlockframeError('BAD_RESULT', message);
  }
  const tables = results.map((result) =>
    isSeries(result) ? toFrame(result, result.name ?? 'value') : (result ?? null),
  );
  return stackTables(grouped, tables as (FrameData | null)[]);
}

/**
 * Calls a function on each group's rows. After the keys come its value, its record's fields or its table's rows.
 * @example apply(groupby(df, 'city'), (rows) => rows.nlargest(2, 'rain'))
 */
export function apply<P>(
  grouped: GroupByData<unknown, P>,
  callback: GroupFunction,
  options: GroupApplyOptions = {},
): Frame<OpenSchema, P> {
  checkOptions('apply', options, ['includeGroups']);
  const { frame, keys } = grouped;
  const rows = flag('includeGroups', options.includeGroups, false) ? frame : drop(frame as FrameData<OpenSchema>, keys);
  return combineResults(grouped, callOnGroups('apply', grouped, rows, callback)) as Frame<OpenSchema, P>;
}

/**
 * The rows of the groups for which a function returns true, in the frame's order.
 * @example filter(groupby(df, 'user'), (rows) => rows.length >= 3)
 */
export function filter<S, P>(grouped: GroupByData<S, P>, test: GroupFunction): Frame<S, P> {
  const answers = callOnGroups('filter', grouped, grouped.frame, test);
  const passes = Uint8Array.from(answers, (answer) => {
    if (typeof answer !== 'object' || answer === null) return answer ? 1 : 0;
    throw new BlockframeError('BAD_RESULT', 'filter needs one boolean a group. Reduce a Series with any() or all().');
  });
  return takeRows(grouped.frame, rowsOfMask(groupingOf(grouped).mark(passes))) as Frame<S, P>;
}
