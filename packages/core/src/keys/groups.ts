import { holdsNaN, makeColumn, valuesOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { presentRows } from '../column/presence.ts';
import { scatterInto, takeValues } from '../column/values.ts';
import { DTYPES } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';
import { distinctValues, firstAppearances, numberByWords, suitsTable } from './distinct.ts';
import type { Distinct } from './distinct.ts';

/** Numbers the rows by their value, in order of first appearance and in any storage. A gap gets -1. */
export function factorize(column: Column, kernels?: ColumnKernels): Distinct {
  const { codes, presence } = column;
  // A float dictionary may hold both zeros, which are one key.
  const keys =
    codes && DTYPES[column.dtype].kind === 'float' ? takeValues(distinctValues(valuesOf(column)).ids, codes) : codes;
  const dense = keys ? makeColumn({ dtype: 'float64', values: keys }) : valuesOf(column);
  const entries = kernels?.distinct(dense) ?? distinctValues(dense);
  // The order of codes says nothing about that of their values.
  if (!presence) return keys && !entries.shortIds ? { ids: entries.ids, firsts: entries.firsts } : entries;
  const rows = presentRows(presence);
  const ids = scatterInto(new Int32Array(column.length).fill(-1), entries.ids, rows);
  return { ids, firsts: takeValues(rows, entries.firsts) };
}

export interface GroupOptions {
  /** Give -1 to a row with a gap in any key. Otherwise a gap is a key like any other. */
  dropna?: boolean;
  kernels?: ColumnKernels;
}

/** Numbers the pairs of two numberings, over the ids of `inner`. With no `outer`, it makes the gaps a group. */
function combine(outer: Distinct | null, { ids, firsts }: Distinct, dropna?: boolean): Distinct {
  const outerIds = outer?.ids;
  const width = firsts.length + 1;
  const span = (outer?.firsts.length ?? 1) * width;
  const table = suitsTable(span, ids.length) ? new Int32Array(span) : null;
  const pairs = new Int32Array(table ? 0 : 2 * ids.length);
  let count = 0;
  for (let row = 0; row < ids.length; row++) {
    const first = outerIds ? outerIds[row] : 0;
    const second = ids[row];
    if (dropna && (first | second) < 0) ids[row] = -1;
    else if (table) ids[row] = (table[first * width + second + 1] ||= ++count) - 1;
    else {
      pairs[2 * row] = first;
      pairs[2 * row + 1] = second;
      ids[row] = 0;
    }
  }
  return { ids, firsts: firstAppearances(ids, table ? count : numberByWords(pairs, ids)) };
}

/**
 * Numbers the rows by one or more keys, in order of first appearance: `ids` has each row's group,
 * `firsts` each group's first row.
 * @example const { ids, firsts } = groupRows([city, year], { dropna: true });
 */
export function groupRows(keys: readonly Column[], { dropna, kernels }: GroupOptions = {}): Distinct {
  let groups = factorize(keys[0], kernels);
  if (!dropna && (keys[0].presence || (holdsNaN(keys[0]) && groups.ids.indexOf(-1) >= 0))) {
    groups = combine(null, groups);
  }
  // Once every row is alone in its group, only a gap that drops it can change anything.
  for (let k = 1; k < keys.length && (dropna || groups.firsts.length < groups.ids.length); k++) {
    groups = combine(groups, factorize(keys[k], kernels), dropna);
  }
  return groups;
}

/** The number of rows in each group. */
export function groupSizes(groups: Distinct): Int32Array {
  const ids = groups.shortIds ?? groups.ids;
  const sizes = new Int32Array(groups.firsts.length);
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
