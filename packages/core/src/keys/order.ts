import type { Column } from '../column/column.ts';
import { entriesOf } from '../column/storage.ts';
import { takeColumn } from '../column/take.ts';
import { scatterInto, sequence, takeValues } from '../column/values.ts';
import { valueComparator } from './compare.ts';
import { factorize, rowsByGroup } from './groups.ts';

export interface SortOptions {
  /** One for all the keys, or one a key. */
  ascending?: boolean | readonly boolean[];
  naPosition?: 'first' | 'last';
}

function sortByKey(key: Column, rows: Int32Array, ascending: boolean, gapsFirst: boolean): Int32Array {
  const { ids, firsts } = factorize(key);
  const order = sequence(firsts.length).sort(valueComparator(entriesOf(takeColumn(key, firsts))));
  if (!ascending) order.reverse();
  const ranks = scatterInto(new Int32Array(order.length), sequence(order.length), order);
  const gapRank = gapsFirst ? 0 : order.length + 1;
  const buckets = rows.map((row) => (ids[row] < 0 ? gapRank : ranks[ids[row]] + 1));
  return takeValues(rows, rowsByGroup({ ids: buckets, firsts: new Int32Array(order.length + 2) }).rows);
}

/**
 * The rows in the order of one or more key columns. The sort is stable.
 * @example takeColumn(column, sortOrder([column], { ascending: false }))
 */
export function sortOrder(
  keys: readonly Column[],
  { ascending = true, naPosition = 'last' }: SortOptions = {},
): Int32Array {
  return keys.reduceRight(
    (rows, key, k) =>
      sortByKey(key, rows, typeof ascending === 'boolean' ? ascending : ascending[k], naPosition === 'first'),
    sequence(keys[0].length),
  );
}
