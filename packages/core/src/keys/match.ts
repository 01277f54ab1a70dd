import type { Column } from '../column/column.ts';
import { concatColumns } from '../column/concat.ts';
import { groupRows } from './groups.ts';

/**
 * For each row of `wanted`, the first row of `keys` with an equal value, or -1. A gap matches a gap.
 * @example takeColumn(prices, matchRows(products, ordered))
 */
export function matchRows(keys: Column, wanted: Column): Int32Array {
  const { ids, firsts } = groupRows([concatColumns([keys, wanted])]);
  return ids.subarray(keys.length).map((id) => (firsts[id] < keys.length ? firsts[id] : -1));
}
