// Reductions that pick one of the values, or say where it is, and so work on any dtype with an order.
import {
  BlockframeError,
  compactDictionary,
  entriesBefore,
  gapOf,
  idsOf,
  kernelsOf,
  layoutOf,
  makeColumn,
  presentMask,
  presentRows,
  takeColumn,
  valueAt,
  valueComparator,
  valuesOf,
} from '@blockframe/core/kit';
import type { SeriesData } from '@blockframe/core';
import type { Column, Distinct, Presence } from '@blockframe/core/kit';
import { columnName, ORDERED, pickedDtype, resultColumn } from './dtype-rules.ts';
import { extreme } from './loops.ts';
import type { Reduction } from './reduction.ts';
import { presentPart } from './sample.ts';
import type { Sample } from './sample.ts';
import { REDUCE_OPTIONS, SUM_OPTIONS } from './settings.ts';
import type { Settings } from './settings.ts';
import { bigintsOf, defineReduction, isShort } from './statistics.ts';
import type { Sweep } from './sweep.ts';

/** Whether doubles hold every value exactly. */
export const fitsDoubles = (column: Column): boolean => layoutOf(column) === 'numbers' || column.dtype === 'float16';

/** Tells whether one entry is smaller than another, or if `largest`, larger. */
export function entryOrder(column: Column, largest: boolean): (a: number, b: number) => boolean {
  const { codes } = column;
  const compare = valueComparator(valuesOf(column));
  const sign = largest ? 1 : -1;
  return codes
    ? (a, b) => codes[a] !== codes[b] && sign * compare(codes[a], codes[b]) > 0
    : (a, b) => sign * compare(a, b) > 0;
}

function extremeText(column: Column, largest: boolean): number {
  const used = compactDictionary(column);
  const beats = entryOrder(valuesOf(used), largest);
  let best = used.values.length > 0 ? 0 : -1;
  for (let i = 1; i < used.values.length; i++) if (beats(i, best)) best = i;
  return used.codes ? used.codes.indexOf(best) : best;
}

/** The entry of the extreme value, or -1. */
function extremeEntry(sample: Sample, largest: boolean, settings: Settings): number {
  const { column, kind } = sample;
  if (isShort(sample, settings)) return -1;
  if (kind === 'string') return extremeText(column, largest);
  if (kind === 'bigint' || column.unit !== 'ms') return extreme(bigintsOf(column), largest);
  return sample.kernels.extreme(sample.values, largest);
}

function extremeEntries(sweep: Sweep, largest: boolean, settings: Settings, across: boolean): Int32Array {
  let winners: Int32Array;
  if (across || fitsDoubles(sweep.parts[0].column)) winners = sweep.extremes(largest, across).winners;
  else {
    const [{ column, ids }] = sweep.parts;
    const beats = entryOrder(column, largest);
    winners = new Int32Array(sweep.size).fill(-1);
    for (let i = 0; i < ids.length; i++) {
      if (ids[i] >= 0 && (winners[ids[i]] < 0 || beats(i, winners[ids[i]]))) winners[ids[i]] = i;
    }
  }
  sweep.eachShortGroup(settings, (group) => (winners[group] = -1));
  return winners;
}

function extremeValue(name: 'min' | 'max'): Reduction {
  const largest = name === 'max';
  return defineReduction(
    { name, options: SUM_OPTIONS, kinds: ORDERED, primitive: 'extreme', dtype: pickedDtype },
    (sample, settings) => {
      const { column, kind } = sample;
      const entry = extremeEntry(sample, largest, settings);
      if (entry < 0) return gapOf(column);
      return (kind === 'float' || kind === 'integer') && !column.custom
        ? sample.values[entry]
        : valueAt(presentPart(column), entry);
    },
    (sweep, settings, across) => {
      if (!across)
        return takeColumn(presentPart(sweep.parts[0].column), extremeEntries(sweep, largest, settings, false));
      const { best } = sweep.extremes(largest, true);
      sweep.eachShortGroup(settings, (group) => (best[group] = NaN));
      return resultColumn(best, pickedDtype(sweep.kind));
    },
  );
}

export const MIN = /* @__PURE__ */ extremeValue('min');
export const MAX = /* @__PURE__ */ extremeValue('max');

/** The last row with no more than `entry` entries before it. */
function rowOfEntry(presence: Presence, entry: number): number {
  let row = 0;
  for (let step = 2 ** 30; step > 0; step >>= 1) if (entriesBefore(presence, row + step) <= entry) row += step;
  return row;
}

function extremePlace(name: string, largest: boolean, locates: Reduction['locates']): Reduction {
  const refuse = (what: string, { skipna }: Settings, place: { column?: string; row?: number }): never => {
    const cause = skipna ? 'has no values' : 'is empty or has a gap, and skipna is false';
    throw new BlockframeError(
      'NO_VALUES',
      `${what} ${cause}, so it has no ${name}. Drop or fill the gaps first.`,
      place,
    );
  };
  return defineReduction(
    {
      name,
      options: REDUCE_OPTIONS,
      kinds: ORDERED,
      primitive: 'extreme',
      locates,
      dtype: () => 'int64',
    },
    (sample, settings) => {
      const { presence } = sample.column;
      const entry = extremeEntry(sample, largest, settings);
      if (entry < 0) refuse(columnName(sample.name), settings, { column: sample.name ?? undefined });
      return presence ? rowOfEntry(presence, entry) : entry;
    },
    (sweep, settings, across) => {
      const winners = extremeEntries(sweep, largest, settings, across);
      const empty = winners.indexOf(-1);
      if (empty >= 0) refuse(`Row ${empty} of the result`, settings, { row: empty });
      const presence = across ? null : sweep.parts[0].column.presence;
      const rows = presence && presentRows(presence);
      return makeColumn({ dtype: 'int32', values: rows ? winners.map((entry) => rows[entry]) : winners });
    },
  );
}

export const ARGMIN = /* @__PURE__ */ extremePlace('argmin', false, 'position');
export const ARGMAX = /* @__PURE__ */ extremePlace('argmax', true, 'position');
export const IDXMIN = /* @__PURE__ */ extremePlace('idxmin', false, 'label');
export const IDXMAX = /* @__PURE__ */ extremePlace('idxmax', true, 'label');

/** The first or last value, or with `skipna: false` whatever that row holds. */
export function endValue(column: Column, last: boolean, { skipna }: Settings): unknown {
  const rows = skipna ? presentMask(column) : new Uint8Array(column.length).fill(1);
  const row = last ? rows.lastIndexOf(1) : rows.indexOf(1);
  return row < 0 ? gapOf(column) : valueAt(column, row);
}

export function endValues(series: SeriesData, groups: Distinct, last: boolean, { skipna }: Settings): Column {
  const { column } = series;
  const [ids, size] = [idsOf(groups), groups.firsts.length];
  const present = skipna ? presentMask(column, kernelsOf(series)) : null;
  const rows = new Int32Array(size).fill(-1);
  for (let i = 0, unfilled = size; i < ids.length && unfilled > 0; i++) {
    const row = last ? ids.length - 1 - i : i;
    if (ids[row] < 0 || rows[ids[row]] >= 0 || present?.[row] === 0) continue;
    rows[ids[row]] = row;
    unfilled--;
  }
  return takeColumn(column, rows);
}
