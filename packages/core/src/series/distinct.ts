import { makeColumn } from '../column/column.ts';
import { takeColumn } from '../column/take.ts';
import { takeValues } from '../column/values.ts';
import { kernelsOf } from '../engine/kernels.ts';
import { makeSeries } from '../engine/make.ts';
import type { Distinct } from '../keys/distinct.ts';
import { groupRows, groupSizes, rowsByGroup } from '../keys/groups.ts';
import { columnLabels } from '../labels.ts';
import { checkOptions } from '../options.ts';
import type { Series, SeriesData } from '../types.ts';

export interface ValueCountsOptions {
  /** Give shares, not counts. */
  normalize?: boolean;
  /** Order by count (the default), not by first appearance. */
  sort?: boolean;
  ascending?: boolean;
  /** Leave the gaps uncounted (the default). */
  dropna?: boolean;
}

const groupsOf = (series: SeriesData, dropna?: boolean): Distinct =>
  groupRows([series.column], { dropna, kernels: kernelsOf(series) });

/**
 * The distinct values in order of first appearance, with one gap if there is any.
 * @example unique(series(['a', 'b', 'a'])) // a, b
 */
export function unique<T, P>(series: SeriesData<T, P>): Series<T, P> {
  return makeSeries<T, P>(series, takeColumn(series.column, groupsOf(series).firsts), undefined, series.name);
}

/**
 * The number of distinct values.
 * @example nunique(series(['a', null, 'a'])) // 1
 */
export function nunique(series: SeriesData, options: { dropna?: boolean } = {}): number {
  checkOptions('nunique', options, ['dropna']);
  return groupsOf(series, options.dropna ?? true).firsts.length;
}

/**
 * How often each value occurs, labelled by the value. Ties keep their order of first appearance.
 * @example valueCounts(series(['a', 'b', 'b'])) // b 2, a 1
 */
export function valueCounts<P>(series: SeriesData<unknown, P>, options: ValueCountsOptions = {}): Series<number, P> {
  checkOptions('valueCounts', options, ['normalize', 'sort', 'ascending', 'dropna']);
  const { normalize = false, sort = true, ascending = false, dropna = true } = options;
  const groups = groupsOf(series, dropna);
  const sizes = groupSizes(groups);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const values = new Float64Array(sizes);
  let counts = makeColumn(
    normalize ? { dtype: 'float64', values: values.map((size) => size / total) } : { dtype: 'int64', values },
  );
  let { firsts } = groups;
  if (sort) {
    // Few counts differ, so each is ranked once, and the values are dealt out by rank.
    const levels = new Int32Array(new Set(sizes)).sort();
    const ranks = new Map(Array.from(ascending ? levels : levels.reverse(), (size, rank) => [size, rank]));
    const order = rowsByGroup({ ids: sizes.map((size) => ranks.get(size)!), firsts: levels }).rows;
    counts = takeColumn(counts, order);
    firsts = takeValues(firsts, order);
  }
  const labels = columnLabels(takeColumn(series.column, firsts), series.name);
  return makeSeries<number, P>(series, counts, labels, normalize ? 'proportion' : 'count');
}
