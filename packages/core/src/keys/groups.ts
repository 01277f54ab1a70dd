import { perArrayType } from '../codegen.ts';
import { holdsNaN, makeColumn, valuesOf } from '../column/column.ts';
import type { Column, Positions } from '../column/column.ts';
import { presentRows } from '../column/presence.ts';
import { scatterInto, takeValues, typeOfArray, unclearedArray } from '../column/values.ts';
import { toNumbers } from '../column/read.ts';
import { DTYPES } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';
import { distinctOf, distinctValues, firstAppearances, idsOf, numberByWords, suitsTable } from './distinct.ts';
import type { Distinct, GroupIds } from './distinct.ts';

/** Numbers the rows by their value, in order of first appearance and in any storage. A gap gets -1. */
export function factorize(column: Column, kernels?: ColumnKernels): Distinct {
  const { presence } = column;
  let { codes } = column;
  if (codes && !repeatsExactly(column)) {
    // The two zeros are one key, and the only equal values that a dictionary can hold.
    const numbers = toNumbers(valuesOf(column));
    const [zero, other] = [numbers.indexOf(0), numbers.lastIndexOf(0)];
    if (zero < other) codes = codes.map((code) => (code === other ? zero : code));
  }
  const dense = codes ? makeColumn({ dtype: 'float64', values: codes }) : valuesOf(column);
  const entries = kernels?.distinct(dense) ?? distinctValues(dense);
  const ids = idsOf(entries);
  // The order of codes says nothing about that of their values.
  if (!presence) return codes ? distinctOf(ids, entries.firsts) : entries;
  const rows = presentRows(presence);
  const gaps = new (typeOfArray(ids))(column.length).fill(-1);
  return distinctOf(scatterInto(gaps, ids, rows), takeValues(rows, entries.firsts));
}

/** Whether equal keys of this column are also the same bits, which the two zeros of a float are not. */
export const repeatsExactly = ({ dtype }: Column): boolean => !['float', 'timedelta'].includes(DTYPES[dtype].kind);

export interface GroupOptions {
  /** Give -1 to a row with a gap in any key. Otherwise a gap is a key like any other. */
  dropna?: boolean;
  kernels?: ColumnKernels;
}

/** Numbers the places `(ids[row] + 1) * width + minor[row] + 1` of a table of `span`, over `ids`. */
export function numberPlaces(
  ids: Int32Array,
  minor: Int32Array | null,
  width: number,
  span: number,
  dropna?: boolean,
): Distinct {
  const table = new Int32Array(span);
  let count = 0;
  for (let row = 0; row < ids.length; row++) {
    const second = minor ? minor[row] : 0;
    if (dropna && (ids[row] | second) < 0) ids[row] = -1;
    else ids[row] = (table[(ids[row] + 1) * width + second + 1] ||= ++count) - 1;
  }
  return { ids, firsts: firstAppearances(ids, count) };
}

/** Makes the gaps a group. It overwrites the ids. */
export const groupGaps = (groups: Distinct): Distinct =>
  idsOf(groups).includes(-1) ? numberPlaces(groups.ids, null, 1, groups.firsts.length + 2) : groups;

/** Numbers the pairs of two numberings, over the ids of `outer`. */
function combine({ ids, firsts }: Distinct, inner: Distinct, dropna?: boolean): Distinct {
  const innerIds = inner.ids;
  const width = inner.firsts.length + 1;
  const span = (firsts.length + 1) * width;
  if (suitsTable(span, ids.length)) return numberPlaces(ids, innerIds, width, span, dropna);
  const pairs = new Int32Array(2 * ids.length);
  for (let row = 0; row < ids.length; row++) {
    const either = (pairs[2 * row] = ids[row]) | (pairs[2 * row + 1] = innerIds[row]);
    ids[row] = dropna ? either >> 31 : 0;
  }
  return { ids, firsts: firstAppearances(ids, numberByWords(pairs, ids)) };
}

/**
 * Numbers the rows by one or more keys, in order of first appearance: `ids` has each row's group,
 * `firsts` each group's first row.
 * @example const { ids, firsts } = groupRows([city, year], { dropna: true });
 */
export function groupRows(keys: readonly Column[], { dropna, kernels }: GroupOptions = {}): Distinct {
  let groups = factorize(keys[0], kernels);
  if (!dropna && (keys[0].presence || holdsNaN(keys[0]))) groups = groupGaps(groups);
  // Once every row is alone in its group, only a gap that drops it can change anything.
  for (let k = 1; k < keys.length && (dropna || groups.firsts.length < keys[0].length); k++) {
    const inner = factorize(keys[k], kernels);
    groups = kernels?.pairs?.(groups, inner, !!dropna) ?? combine(groups, inner, dropna);
  }
  return groups;
}

/** The ids as positions to take by, with no copy. */
export function idPositions(groups: Distinct): Positions {
  const { shortIds } = groups;
  if (!shortIds || shortIds.includes(-1)) return groups.ids;
  return new Uint16Array(shortIds.buffer, shortIds.byteOffset, shortIds.length);
}

/** Slot 0 counts the rows with no group. */
const countIds = /* @__PURE__ */ perArrayType((ids: GroupIds, counts: Int32Array) => {
  for (let row = 0; row < ids.length; row++) counts[ids[row] + 1]++;
  return counts;
});

/** The number of rows in each group. */
export const groupSizes = (groups: Distinct): Int32Array =>
  countIds(idsOf(groups), new Int32Array(groups.firsts.length + 1)).slice(1);

const dealRows = /* @__PURE__ */ perArrayType((ids: GroupIds, next: Int32Array, rows: Int32Array) => {
  for (let row = 0; row < ids.length; row++) if (ids[row] >= 0) rows[next[ids[row]]++] = row;
  return rows;
});

/** Group `g` is `rows[starts[g] .. starts[g + 1]]`, in input order. */
export function rowsByGroup(groups: Distinct): { rows: Int32Array; starts: Int32Array } {
  const size = groups.firsts.length;
  const starts = countIds(idsOf(groups), new Int32Array(size + 1)).fill(0, 0, 1);
  for (let group = 0; group < size; group++) starts[group + 1] += starts[group];
  return { rows: dealRows(idsOf(groups), starts.slice(), unclearedArray(Int32Array, starts[size])), starts };
}
