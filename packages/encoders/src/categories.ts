import type { SeriesData } from '@blockframe/core';
import {
  DTYPES,
  dtypeOf,
  entriesOf,
  factorize,
  formatDatetimes,
  isNumeric,
  columnToArray,
  kernelsOf,
  makeColumn,
  matchRows,
  quote,
  stringifyJson,
  takeColumn,
  valueAt,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { columnError } from './column-error.ts';

/** The categories that training saw, in order of first appearance. */
export interface Categories {
  readonly values: Column;
  readonly sawGaps: boolean;
}

/**
 * Each row's slot in a table of what categories turn into. With `k` categories, slot `k` is for a gap and
 * slot `k + 1` for an unseen category.
 */
export type Slots = Int32Array;

export const isCategorical = ({ column }: SeriesData): boolean => column.categorical || column.dtype === 'string';

/** The distinct values and, for each row, its place among them, with their count standing for a gap. */
export function findCategories(series: SeriesData): { categories: Categories; slots: Slots } {
  if (series.column.dtype === 'object') {
    throw columnError(
      'BAD_DTYPE',
      series,
      'values of dtype object cannot be saved as categories. Convert them with astype',
    );
  }
  // A plugin's dtype is told apart, and saved, by what it stores.
  const column = makeColumn({ ...series.column, custom: null });
  const { ids, firsts } = factorize(column, kernelsOf(series));
  const firstGap = ids.indexOf(-1);
  if (firstGap >= 0) for (let row = firstGap; row < ids.length; row++) if (ids[row] < 0) ids[row] = firsts.length;
  return { categories: { values: entriesOf(takeColumn(column, firsts)), sawGaps: firstGap >= 0 }, slots: ids };
}

/** Values of different families are never equal. */
export const family = ({ dtype }: Column): string => (isNumeric(dtype) ? 'number' : DTYPES[dtype].kind);

/** With this many known texts for each wanted one, as when a server encodes one row, an index repays its upkeep. */
const WORTH_AN_INDEX = 64;
const textIndexes = /* @__PURE__ */ new WeakMap<Column, Map<unknown, number>>();

function placesIn(known: Column, found: Column): Int32Array {
  const bothText = known.dtype === 'string' && found.dtype === 'string';
  if (!bothText || found.length * WORTH_AN_INDEX > known.length) return matchRows(known, found);
  if (!textIndexes.has(known))
    textIndexes.set(known, new Map(columnToArray(known).map((text, place) => [text, place])));
  const index = textIndexes.get(known)!;
  return Int32Array.from(columnToArray(found), (text) => index.get(text) ?? -1);
}

/** Rewrites `slots`, which are places among `found`, as slots of `known`. */
export function relate(series: SeriesData, found: Column, slots: Slots, known: Column): Slots {
  const comparable = family(found) === family(known) || found.dtype === 'json' || known.dtype === 'json';
  if (!comparable && found.length > 0 && known.length > 0) {
    const reason = `it is ${dtypeOf(series.column)}, but the encoder's categories are ${known.dtype}, so none would match. Convert it with astype`;
    throw columnError('BAD_DTYPE', series, reason);
  }
  const slotOf = new Int32Array(found.length + 1).fill(known.length);
  slotOf.set(placesIn(known, found).map((place) => (place < 0 ? known.length + 1 : place)));
  for (let row = 0; row < slots.length; row++) slots[row] = slotOf[slots[row]];
  return slots;
}

export function slotsOf(series: SeriesData, known: Column): Slots {
  const { categories, slots } = findCategories(series);
  return relate(series, categories.values, slots, known);
}

export function countSlots(slots: Slots, size: number): Int32Array {
  const counts = new Int32Array(size + 2);
  for (let row = 0; row < slots.length; row++) counts[slots[row]]++;
  return counts;
}

export interface Policies {
  handleUnknown: string;
  handleMissing: string;
}

export function enforcePolicies(series: SeriesData, slots: Slots, size: number, policies: Policies): void {
  const gap = policies.handleMissing === 'error' ? slots.indexOf(size) : -1;
  if (gap >= 0)
    throw columnError('MISSING_CATEGORY', series, 'the value is missing. Fill it, or change handleMissing', gap);
  const unseen = policies.handleUnknown === 'error' ? slots.indexOf(size + 1) : -1;
  if (unseen < 0) return;
  const reason = `${quote(valueAt(series.column, unseen))} is not a known category. Fit on data that has it, or change handleUnknown`;
  throw columnError('UNKNOWN_CATEGORY', series, reason, unseen);
}

/** How a gap is spelled in a column's name and for a hash, as in Python. */
export const GAP_TEXT = 'nan';

/** Each category as it is spelled in a column's name, for a hash and in a hierarchy. */
export function categoryTexts(values: Column): string[] {
  // Without trailing zeros, an instant is spelled alike in every unit.
  if (values.dtype === 'datetime')
    return formatDatetimes(values).map((text) => text!.replace(/\.0*Z$|(\.\d*?)0+Z$/, '$1Z'));
  return columnToArray(values).map((value) => {
    if (typeof value === 'boolean') return value ? 'True' : 'False';
    return typeof value === 'object' ? stringifyJson(value)! : String(value);
  });
}
