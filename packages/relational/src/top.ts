import type { FrameData, SeriesData, Table } from '@blockframe/core';
import {
  checkChoice,
  checkInteger,
  checkOptions,
  groupRows,
  isFrame,
  kernelsOf,
  perArrayType,
  sequence,
  sortKey,
  sortOrder,
  takeColumns,
  takeRows,
  takeValues,
} from '@blockframe/core/kit';
import type { Column, ColumnKernels, NumberArray } from '@blockframe/core/kit';
import { columnsNamed, nameList } from './names.ts';
import type { OneOrMore } from './names.ts';

export interface TopOptions {
  /** Among ties, prefer the `first` rows (the default) or the `last`, or keep `all`. */
  keep?: 'first' | 'last' | 'all';
}

/** The rows that were among the `count` greatest of `sign * number` when they were read. */
const contenders = /* @__PURE__ */ perArrayType((numbers: NumberArray, sign: number, count: number): number[] => {
  const heap = new Float64Array(count).fill(-Infinity);
  const rows: number[] = [];
  let least = -Infinity;
  for (let row = 0; row < numbers.length; row++) {
    const value = sign * numbers[row];
    if (!(value >= least)) continue;
    rows.push(row);
    let at = 0;
    for (let child = 1; child < count; child = 2 * at + 1) {
      if (child + 1 < count && heap[child + 1] < heap[child]) child++;
      if (heap[child] >= value) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = value;
    least = heap[0];
  }
  return rows.filter((row) => sign * numbers[row] >= least);
});

function topRows(
  keys: readonly Column[],
  count: number,
  ascending: boolean,
  keep: TopOptions['keep'],
  kernels?: ColumnKernels,
): Int32Array {
  const { length } = keys[0];
  if (count === 0) return new Int32Array(0);
  const few = 16 * count < length ? contenders(sortKey(keys[0], kernels), ascending ? -1 : 1, count) : [];
  const rows = few.length >= count ? Int32Array.from(few) : sequence(length);
  if (keep === 'last') rows.reverse();
  const sorted = takeValues(rows, sortOrder(takeColumns(keys, rows), { ascending, kernels }));
  if (keep !== 'all' || count >= sorted.length) return sorted.subarray(0, count);
  const { ids } = groupRows(takeColumns(keys, sorted.subarray(count - 1)));
  return sorted.subarray(0, count + ids.lastIndexOf(0));
}

export interface Top {
  <T extends FrameData>(frame: T, n: number, columns: OneOrMore<string>, options?: TopOptions): T;
  <T extends SeriesData>(series: T, n?: number, options?: TopOptions): T;
}

function top(call: string, ascending: boolean): Top {
  return (table: Table, n: number = 5, third?: unknown, fourth?: TopOptions) => {
    const options = (isFrame(table) ? fourth : (third as TopOptions | undefined)) ?? {};
    checkOptions(call, options, ['keep']);
    const keep = checkChoice('keep', options.keep ?? 'first', ['first', 'last', 'all']);
    const keys = isFrame(table) ? columnsNamed(table, nameList(call, third)) : [table.column];
    return takeRows(table, topRows(keys, checkInteger('n', n, 0), ascending, keep, kernelsOf(table)));
  };
}

/**
 * The `n` rows with the greatest values, greatest first. Gaps come last.
 * @example nlargest(df, 3, 'rain')
 */
export const nlargest: Top = /* @__PURE__ */ top('nlargest', false);

/**
 * The `n` rows with the least values, least first. Gaps come last.
 * @example nsmallest(df, 3, 'rain')
 */
export const nsmallest: Top = /* @__PURE__ */ top('nsmallest', true);
