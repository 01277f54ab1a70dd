import { makeColumn, valuesOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { presentRows } from '../column/presence.ts';
import { takeColumns } from '../column/take.ts';
import { scatterInto, sequence, takeValues } from '../column/values.ts';
import { DTYPES } from '../dtypes.ts';
import { distinctValues } from './distinct.ts';
import type { Distinct } from './distinct.ts';
import { sortOrder } from './order.ts';

const distinctNumbers = (values: Int32Array | Float64Array | NonNullable<Column['codes']>): Distinct =>
  distinctValues(makeColumn({ dtype: 'float64', values }));

/** Numbers the rows by their value, in order of first appearance and in any storage. A gap gets -1. */
export function factorize(column: Column): Distinct {
  const { codes, presence } = column;
  // A float dictionary may hold both zeros, which are one key.
  const keys =
    codes && DTYPES[column.dtype].kind === 'float' ? takeValues(distinctValues(valuesOf(column)).ids, codes) : codes;
  const entries = keys ? distinctNumbers(keys) : distinctValues(valuesOf(column));
  if (!presence) return entries;
  const rows = presentRows(presence);
  const ids = scatterInto(new Int32Array(column.length).fill(-1), entries.ids, rows);
  return { ids, firsts: takeValues(rows, entries.firsts) };
}

export interface GroupOptions {
  /** Number the groups in key order, gaps last, and not by first appearance. */
  sort?: boolean;
  /** Give -1 to a row with a gap in any key. Otherwise a gap is a key like any other. */
  dropna?: boolean;
}

function combine(outer: Distinct | null, inner: Distinct, dropna: boolean): Distinct {
  if (!outer && (dropna || !inner.ids.includes(-1))) return inner;
  const width = inner.firsts.length + 1;
  const pairs = new Float64Array(inner.ids.length);
  for (let row = 0; row < pairs.length; row++) {
    const first = outer ? outer.ids[row] : 0;
    const second = inner.ids[row];
    pairs[row] = dropna && (first < 0 || second < 0) ? NaN : first * width + second + 1;
  }
  return distinctNumbers(pairs);
}

/**
 * Numbers the rows by one or more key columns: `ids` has each row's group, `firsts` each group's first row.
 * @example const { ids, firsts } = groupRows([city, year], { sort: true });
 */
export function groupRows(keys: readonly Column[], { sort = false, dropna = false }: GroupOptions = {}): Distinct {
  const groups = keys.reduce<Distinct | null>((outer, key) => combine(outer, factorize(key), dropna), null)!;
  if (!sort) return groups;
  const order = sortOrder(takeColumns(keys, groups.firsts));
  const ranks = scatterInto(new Int32Array(order.length), sequence(order.length), order);
  const { ids } = groups;
  for (let row = 0; row < ids.length; row++) if (ids[row] >= 0) ids[row] = ranks[ids[row]];
  return { ids, firsts: takeValues(groups.firsts, order) };
}

/** The number of rows in each group. */
export function groupSizes({ ids, firsts }: Distinct): Int32Array {
  const sizes = new Int32Array(firsts.length);
  for (let row = 0; row < ids.length; row++) if (ids[row] >= 0) sizes[ids[row]]++;
  return sizes;
}

/** Group `g` is `rows[starts[g] .. starts[g + 1]]`, in input order. */
export function rowsByGroup(groups: Distinct): { rows: Int32Array; starts: Int32Array } {
  const sizes = groupSizes(groups);
  const starts = new Int32Array(sizes.length + 1);
  for (let group = 0; group < sizes.length; group++) starts[group + 1] = starts[group] + sizes[group];
  const next = starts.slice();
  const rows = new Int32Array(starts[sizes.length]);
  const { ids } = groups;
  for (let row = 0; row < ids.length; row++) if (ids[row] >= 0) rows[next[ids[row]]++] = row;
  return { rows, starts };
}
