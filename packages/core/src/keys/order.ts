import { layoutOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { toNumbers } from '../column/read.ts';
import { entriesOf } from '../column/storage.ts';
import { takeColumn, takeColumns } from '../column/take.ts';
import { scatterInto, sequence, takeValues } from '../column/values.ts';
import type { NumberArray } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';
import { orderByDigits } from './digit-sort.ts';
import type { Distinct } from './distinct.ts';
import { factorize, groupRows, groupSizes } from './groups.ts';
import type { GroupOptions } from './groups.ts';
import { sortNumbers } from './radix.ts';

export interface SortOptions {
  /** One for all the keys, or one a key. */
  ascending?: boolean | readonly boolean[];
  naPosition?: 'first' | 'last';
  kernels?: ColumnKernels;
}

/** Replaces each id by its place in `order`, in place. -1 stays. */
export function renumber(ids: Int32Array, order: Int32Array): Int32Array {
  const ranks = scatterInto(new Int32Array(order.length), sequence(order.length), order);
  for (let row = 0; row < ids.length; row++) if (ids[row] >= 0) ids[row] = ranks[ids[row]];
  return ids;
}

/** One number a row that orders and ties as the row's value does, with NaN for a gap. Do not change it. */
export function sortKey(key: Column, kernels?: ColumnKernels): NumberArray {
  const layout = layoutOf(key);
  if (layout === 'numbers' || layout === 'halves') return toNumbers(key);
  const { ids, firsts } = factorize(key, kernels);
  renumber(ids, orderByDigits(entriesOf(firsts.length === key.length ? key : takeColumn(key, firsts)), true, kernels));
  if (!key.presence) return ids;
  const ranks = new Float64Array(ids.length);
  for (let row = 0; row < ids.length; row++) ranks[row] = ids[row] < 0 ? NaN : ids[row];
  return ranks;
}

const SAMPLE_LENGTH = 4096;

function repeatsInSample(column: Column, length: number): number {
  const rows = new Int32Array(length);
  // Steps of the golden ratio fall in with no period of the data.
  for (let i = 0; i < length; i++) rows[i] = ((i * 0.6180339887498949) % 1) * column.length;
  return groupSizes(factorize(takeColumn(column, rows))).reduce((repeats, size) => repeats + size - 1, 0);
}

/** Whether a sample of a long dense column has hardly a repeat, so that numbering its values would save nothing. */
export function seldomRepeats(column: Column): boolean {
  if (column.length < 8 * SAMPLE_LENGTH || column.codes || column.presence) return false;
  // About as many as a sample would show if each value stood four times.
  const tolerated = Math.min(128, 1 + (1.5 * SAMPLE_LENGTH ** 2) / column.length);
  return repeatsInSample(column, 256) < 5 && repeatsInSample(column, SAMPLE_LENGTH) < tolerated;
}

const needsDigits = (key: Column): boolean => !key.presence && ['text', 'bigints'].includes(layoutOf(key));

/** `sortOrder` for rows that all differ, as the keys of groups do. Text then needs no numbering. */
export function orderOfGroups(keys: readonly Column[], kernels?: ColumnKernels): Int32Array {
  const [key] = keys;
  return keys.length === 1 && needsDigits(key)
    ? orderByDigits(entriesOf(key), true, kernels)
    : sortOrder(keys, { kernels });
}

/**
 * The rows in the order of one or more key columns. The sort is stable.
 * @example takeColumn(column, sortOrder([column], { ascending: false }))
 */
export function sortOrder(
  keys: readonly Column[],
  { ascending = true, naPosition = 'last', kernels }: SortOptions = {},
): Int32Array {
  return keys.reduceRight<Int32Array | null>((rows, key, k) => {
    const rising = typeof ascending === 'boolean' ? ascending : ascending[k];
    if (!rows && needsDigits(key) && ((key.length <= 256 && !key.codes) || seldomRepeats(key)))
      return orderByDigits(key, rising, kernels);
    const numbers = sortKey(key, kernels);
    const { order } = sortNumbers(rows ? takeValues(numbers, rows) : numbers, rising, naPosition === 'first', kernels);
    return rows ? takeValues(rows, order) : order;
  }, null)!;
}

export interface SortedGroupOptions extends GroupOptions {
  /** False leaves the groups in order of first appearance. */
  sort?: boolean;
}

/**
 * `groupRows`, with the groups numbered in key order and the gaps last.
 * @example const { ids, firsts } = sortedGroups([city, year]);
 */
export function sortedGroups(keys: readonly Column[], options: SortedGroupOptions = {}): Distinct {
  const groups = groupRows(keys, options);
  if (options.sort === false) return groups;
  const order = groups.order ?? orderOfGroups(takeColumns(keys, groups.firsts), options.kernels);
  return { ids: renumber(groups.ids, order), firsts: takeValues(groups.firsts, order) };
}
