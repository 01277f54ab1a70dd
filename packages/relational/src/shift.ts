import { select, sub } from '@blockframe/core';
import type { Frame, FrameData, GroupByData, OpenSchema } from '@blockframe/core';
import {
  checkInteger,
  checkOptions,
  chooseRows,
  idsOf,
  isMissing,
  isPlainDoubles,
  makeColumn,
  perArrayType,
  scalarColumn,
  sequence,
  takeColumns,
  typeOfArray,
  unclearedArray,
  withColumns,
} from '@blockframe/core/kit';
import type { Column, GroupIds, NumberArray } from '@blockframe/core/kit';
import { groupingOf } from './grouping.ts';
import type { Grouping } from './grouping.ts';
import { valueNames } from './outputs.ts';

export interface ShiftOptions {
  /** For the rows that nothing moves into; a gap by default. */
  fillValue?: unknown;
}

/** Gives each row what the one before it in its group had. Group g has slot g + 1 of `latest`, and slot 0 stays. */
const passOn = /* @__PURE__ */ perArrayType(
  <A extends NumberArray>(into: A, from: A, ids: GroupIds, latest: A, backwards: boolean): A => {
    const step = backwards ? -1 : 1;
    const gap = latest[0];
    for (let i = 0, row = backwards ? ids.length - 1 : 0; i < ids.length; i++, row = (row + step) | 0) {
      const slot = ids[row] + 1;
      into[row] = slot === 0 ? gap : latest[slot];
      latest[slot] = from[row];
    }
    return into;
  },
);

/** A shift by one row, which needs no list of each group's rows. */
function shiftOnce<A extends NumberArray>(values: A, gap: number, grouping: Grouping, periods: number): A {
  const type = typeOfArray(values);
  const latest = new type(grouping.count + 1).fill(gap) as A;
  return passOn(unclearedArray(type, values.length), values, idsOf(grouping.groups), latest, periods < 0);
}

/** For each row, the one `periods` before it in its group, or -1. */
function sourcesInGroups(grouping: Grouping, periods: number): Int32Array {
  const { ids } = grouping.groups;
  if (Math.abs(periods) === 1) return shiftOnce(sequence(ids.length), -1, grouping, periods);
  const sources = new Int32Array(ids.length).fill(-1);
  const { rows, starts } = grouping.members;
  const next = starts.slice();
  for (let row = 0; row < ids.length; row++) {
    const id = ids[row];
    if (id < 0) continue;
    const at = next[id]++ - periods;
    if (at >= starts[id] && at < starts[id + 1]) sources[row] = rows[at];
  }
  return sources;
}

const valuesOfGroups = (grouped: GroupByData): FrameData =>
  select(grouped.frame as FrameData<OpenSchema>, valueNames(grouped));

/**
 * Moves the values `periods` rows down within each group, or up if that is negative. The keys are left out.
 * @example shift(groupby(df, 'user'), 1)
 */
export function shift<P>(
  grouped: GroupByData<unknown, P>,
  periods: number = 1,
  options: ShiftOptions = {},
): Frame<OpenSchema, P> {
  checkOptions('shift', options, ['fillValue']);
  const grouping = groupingOf(grouped);
  checkInteger('periods', periods);
  const values = valuesOfGroups(grouped);
  if (Math.abs(periods) === 1 && isMissing(options.fillValue) && values.data.every(isPlainDoubles)) {
    const move = (column: Column): Column =>
      makeColumn({ ...column, values: shiftOnce(column.values as Float64Array, NaN, grouping, periods) });
    return withColumns(values, values.data.map(move)) as Frame<OpenSchema, P>;
  }
  const sources = sourcesInGroups(grouping, periods);
  let moved = takeColumns(values.data, sources);
  if (!isMissing(options.fillValue)) {
    const { ids } = grouping.groups;
    const keep = new Uint8Array(sources.length);
    for (let row = 0; row < keep.length; row++) keep[row] = +(sources[row] >= 0 || ids[row] < 0);
    moved = moved.map((column) => chooseRows(column, keep, scalarColumn(options.fillValue, column)));
  }
  return withColumns(values, moved) as Frame<OpenSchema, P>;
}

/**
 * Each value less the one `periods` rows before it in its group.
 * @example diff(groupby(df, 'user'))
 */
export const diff = <P>(grouped: GroupByData<unknown, P>, periods: number = 1): Frame<OpenSchema, P> =>
  sub(valuesOfGroups(grouped), shift(grouped, periods)) as Frame<OpenSchema, P>;
