// What depends on a row's place within its group.
import type { Frame, FrameData, GroupByData, Series } from '@blockframe/core';
import {
  checkInteger,
  checkOptions,
  groupSizes,
  idsOf,
  makeColumn,
  makeSeries,
  perArrayType,
  scatterInto,
  sequence,
  takeRows,
  unclearedArray,
} from '@blockframe/core/kit';
import type { Column, GroupIds } from '@blockframe/core/kit';
import { integerColumn } from './aggregate.ts';
import { flag } from './checks.ts';
import { groupingOf } from './grouping.ts';

// In these loops group g has slot g + 1, and slot 0 is for the rows with no group.

/** Gives each row the number in its group's slot, which then moves by `step`. */
const countOff = /* @__PURE__ */ perArrayType((ids: GroupIds, next: Float64Array, step: number, into: Float64Array) => {
  for (let row = 0; row < ids.length; row++) next[ids[row] + 1] = (into[row] = next[ids[row] + 1]) + step;
  return into;
});

/** Fills `rows` with the first rows of each group, or the last, as many as its slot of `wanted` says. */
const pickEnds = /* @__PURE__ */ perArrayType((ids: GroupIds, wanted: Int32Array, step: number, rows: Int32Array) => {
  let row = step > 0 ? 0 : ids.length - 1;
  for (let at = step > 0 ? 0 : rows.length - 1; at >= 0 && at < rows.length; row += step) {
    if (wanted[ids[row] + 1] === 0) continue;
    wanted[ids[row] + 1]--;
    rows[at] = row;
    at += step;
  }
  return rows;
});

const rowSeries = <P>({ frame }: GroupByData<unknown, P>, column: Column): Series<number, P> =>
  makeSeries(frame, column, frame.labels) as Series<number, P>;

/**
 * Numbers the rows of each group from 0.
 * @example cumcount(groupby(df, 'user'))
 */
export function cumcount<P>(
  grouped: GroupByData<unknown, P>,
  options: { ascending?: boolean } = {},
): Series<number, P> {
  checkOptions('cumcount', options, ['ascending']);
  const ascending = flag('ascending', options.ascending, true);
  const { groups, count } = groupingOf(grouped);
  const next = new Float64Array(count + 1).fill(NaN, 0, 1);
  if (!ascending)
    next.set(
      groupSizes(groups).map((size) => size - 1),
      1,
    );
  const ids = idsOf(groups);
  const values = countOff(ids, next, ascending ? 1 : -1, unclearedArray(Float64Array, ids.length));
  return rowSeries(grouped, makeColumn({ dtype: 'int64', values }));
}

/**
 * The number of each row's group, in the order of the groups.
 * @example ngroup(groupby(df, 'user'))
 */
export function ngroup<P>(grouped: GroupByData<unknown, P>): Series<number, P> {
  const grouping = groupingOf(grouped);
  const { count, order } = grouping;
  return rowSeries(grouped, grouping.spread(integerColumn(scatterInto(new Int32Array(count), sequence(count), order))));
}

function endRows(grouped: GroupByData, n: number, fromStart: boolean): FrameData {
  checkInteger('n', n);
  const { groups } = groupingOf(grouped);
  const sizes = groupSizes(groups);
  const wanted = new Int32Array(sizes.length + 1);
  let total = 0;
  for (let id = 0; id < sizes.length; id++) {
    total += wanted[id + 1] = n < 0 ? Math.max(sizes[id] + n, 0) : Math.min(sizes[id], n);
  }
  return takeRows(grouped.frame, pickEnds(idsOf(groups), wanted, fromStart ? 1 : -1, new Int32Array(total)));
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
