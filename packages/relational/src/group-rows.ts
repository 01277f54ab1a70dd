// What depends on a row's place within its group.
import type { Frame, FrameData, GroupByData, Series } from '@blockframe/core';
import {
  checkInteger,
  checkOptions,
  groupSizes,
  makeColumn,
  makeSeries,
  renumber,
  rowsOfMask,
  takeRows,
} from '@blockframe/core/kit';
import type { Distinct } from '@blockframe/core/kit';
import { flag } from './checks.ts';
import { groupingOf } from './grouping.ts';

/** For each row, the number of its group's rows before it, or after it; -1 if it has no group. */
function placesInGroups({ ids, firsts }: Distinct, fromStart: boolean): Int32Array {
  const seen = new Int32Array(firsts.length);
  const places = new Int32Array(ids.length);
  const step = fromStart ? 1 : -1;
  for (let row = fromStart ? 0 : ids.length - 1; row >= 0 && row < ids.length; row += step) {
    places[row] = ids[row] < 0 ? -1 : seen[ids[row]]++;
  }
  return places;
}

function numberSeries<P>({ frame }: GroupByData<unknown, P>, numbers: Int32Array): Series<number, P> {
  const values = new Float64Array(numbers.length);
  for (let row = 0; row < values.length; row++) values[row] = numbers[row] < 0 ? NaN : numbers[row];
  return makeSeries(frame, makeColumn({ dtype: 'int64', values }), frame.labels) as Series<number, P>;
}

/**
 * Numbers the rows of each group from 0.
 * @example cumcount(groupby(df, 'user'))
 */
export function cumcount<P>(
  grouped: GroupByData<unknown, P>,
  options: { ascending?: boolean } = {},
): Series<number, P> {
  checkOptions('cumcount', options, ['ascending']);
  return numberSeries(grouped, placesInGroups(groupingOf(grouped).groups, flag('ascending', options.ascending, true)));
}

/**
 * The number of each row's group, in the order of the groups.
 * @example ngroup(groupby(df, 'user'))
 */
export function ngroup<P>(grouped: GroupByData<unknown, P>): Series<number, P> {
  const { groups, order } = groupingOf(grouped);
  return numberSeries(grouped, renumber(groups.ids.slice(), order));
}

function endRows(grouped: GroupByData, n: number, fromStart: boolean): FrameData {
  checkInteger('n', n);
  const { groups } = groupingOf(grouped);
  const { ids } = groups;
  const places = placesInGroups(groups, fromStart);
  const limits = n < 0 ? groupSizes(groups).map((size) => Math.max(size + n, 0)) : null;
  const kept = new Uint8Array(ids.length);
  for (let row = 0; row < ids.length; row++)
    kept[row] = +(ids[row] >= 0 && places[row] < (limits ? limits[ids[row]] : n));
  return takeRows(grouped.frame, rowsOfMask(kept));
}

/**
 * The first `n` rows of each group, in the frame's order; with a negative `n`, all but the last ones.
 * @example head(groupby(df, 'user'), 1)
 */
export const head = <S, P>(grouped: GroupByData<S, P>, n: number = 5): Frame<S, P> =>
  endRows(grouped, n, true) as Frame<S, P>;

/**
 * The last `n` rows of each group, in the frame's order; with a negative `n`, all but the first ones.
 * @example tail(groupby(df, 'user'), 1)
 */
export const tail = <S, P>(grouped: GroupByData<S, P>, n: number = 5): Frame<S, P> =>
  endRows(grouped, n, false) as Frame<S, P>;
