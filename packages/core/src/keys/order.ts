import { layoutOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { toNumbers } from '../column/read.ts';
import { entriesOf } from '../column/storage.ts';
import { takeColumn, takeColumns } from '../column/take.ts';
import { TextCursor } from '../column/text.ts';
import type { Text } from '../column/text.ts';
import { scatterInto, sequence, takeValues } from '../column/values.ts';
import type { BigIntArray, NumberArray } from '../dtypes.ts';
import { valueComparator } from './compare.ts';
import type { Distinct } from './distinct.ts';
import { factorize, groupRows } from './groups.ts';
import type { GroupOptions } from './groups.ts';
import { orderOfNumbers, sortNumbers } from './radix.ts';

export interface SortOptions {
  /** One for all the keys, or one a key. */
  ascending?: boolean | readonly boolean[];
  naPosition?: 'first' | 'last';
}

/** Cuts values that no double can hold into digits that one can: six bytes of text, or half of a bigint. */
function digitReader({ values, dtype }: Column): (position: number, level: number) => number {
  if (ArrayBuffer.isView(values)) {
    const { buffer, byteOffset, length } = values as BigIntArray;
    const words = new Uint32Array(buffer, byteOffset, 2 * length);
    const signBit = dtype === 'biguint64' ? 0 : 1 << 31;
    return (position, level) => (level === 0 ? (words[2 * position + 1] ^ signBit) >>> 0 : words[2 * position]);
  }
  const at = new TextCursor(values as Text);
  return (position, level) => {
    const { bytes, start, end } = at.seek(position);
    let digit = 0;
    // UTF-8 has no byte 255, so 0 is free to mark the end.
    for (let i = start + 6 * level, stop = i + 6; i < stop; i++) digit = digit * 256 + (i < end ? bytes[i] + 1 : 0);
    return digit;
  };
}

/** The order of distinct text or bigints: by their first digit, then each tie by the next. */
function orderOfDistinct(values: Column): Int32Array {
  const compare = valueComparator(values);
  const order = sequence(values.length);
  const digitOf = digitReader(values);
  const ties = [[0, order.length, 0]];
  while (ties.length > 0) {
    const [start, end, level] = ties.pop()!;
    if (end - start < 32) {
      for (let i = start + 1; i < end; i++) {
        const position = order[i];
        let at = i;
        for (; at > start && compare(order[at - 1], position) > 0; at--) order[at] = order[at - 1];
        order[at] = position;
      }
      continue;
    }
    const part = order.subarray(start, end);
    const digits = new Float64Array(part.length);
    for (let i = 0; i < part.length; i++) digits[i] = digitOf(part[i], level);
    const { keys, order: sorted } = sortNumbers(digits);
    part.set(takeValues(part, sorted));
    for (let from = 0, to = 1; from < part.length; from = to++) {
      while (to < part.length && keys[to] === keys[from]) to++;
      if (to - from > 1) ties.push([start + from, start + to, level + 1]);
    }
  }
  return order;
}

/** Replaces each id by its place in `order`, in place. -1 stays. */
export function renumber(ids: Int32Array, order: Int32Array): Int32Array {
  const ranks = scatterInto(new Int32Array(order.length), sequence(order.length), order);
  for (let row = 0; row < ids.length; row++) if (ids[row] >= 0) ids[row] = ranks[ids[row]];
  return ids;
}

/** One number a row that orders and ties as the row's value does, with NaN for a gap. Do not change it. */
export function sortKey(key: Column): NumberArray {
  const layout = layoutOf(key);
  if (layout === 'numbers' || layout === 'halves') return toNumbers(key);
  const { ids, firsts } = factorize(key);
  renumber(ids, orderOfDistinct(entriesOf(firsts.length === key.length ? key : takeColumn(key, firsts))));
  if (!key.presence) return ids;
  const ranks = new Float64Array(ids.length);
  for (let row = 0; row < ids.length; row++) ranks[row] = ids[row] < 0 ? NaN : ids[row];
  return ranks;
}

/** `sortOrder` for rows that all differ, as the keys of groups do. Text then needs no numbering. */
export function orderOfGroups(keys: readonly Column[]): Int32Array {
  const [key] = keys;
  return keys.length === 1 && !key.presence && layoutOf(key) === 'text'
    ? orderOfDistinct(entriesOf(key))
    : sortOrder(keys);
}

/**
 * The rows in the order of one or more key columns. The sort is stable.
 * @example takeColumn(column, sortOrder([column], { ascending: false }))
 */
export function sortOrder(
  keys: readonly Column[],
  { ascending = true, naPosition = 'last' }: SortOptions = {},
): Int32Array {
  return keys.reduceRight<Int32Array | null>((rows, key, k) => {
    const numbers = rows ? takeValues(sortKey(key), rows) : sortKey(key);
    const rising = typeof ascending === 'boolean' ? ascending : ascending[k];
    const order = orderOfNumbers(numbers, rising, naPosition === 'first');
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
  const order = orderOfGroups(takeColumns(keys, groups.firsts));
  return { ids: renumber(groups.ids, order), firsts: takeValues(groups.firsts, order) };
}
