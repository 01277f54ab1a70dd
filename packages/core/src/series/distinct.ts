import { makeColumn } from '../column/column.ts';
import { takeColumn } from '../column/take.ts';
import { takeValues } from '../column/values.ts';
import { makeSeries } from '../engine/make.ts';
import { groupRows, groupSizes } from '../keys/groups.ts';
import { sortOrder } from '../keys/order.ts';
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

/**
 * The distinct values in order of first appearance, with one gap if there is any.
 * @example unique(series(['a', 'b', 'a'])) // a, b
 */
export function unique<T, P>(series: SeriesData<T, P>): Series<T, P> {
  return makeSeries<T, P>(series, takeColumn(series.column, groupRows([series.column]).firsts), undefined, series.name);
}

/**
 * The number of distinct values.
 * @example nunique(series(['a', null, 'a'])) // 1
 */
export function nunique(series: SeriesData, options: { dropna?: boolean } = {}): number {
  checkOptions('nunique', options, ['dropna']);
  return groupRows([series.column], { dropna: options.dropna ?? true }).firsts.length;
}

/**
 * How often each value occurs, labelled by the value. Ties keep their order of first appearance.
 * @example valueCounts(series(['a', 'b', 'b'])) // b 2, a 1
 */
export function valueCounts<P>(series: SeriesData<unknown, P>, options: ValueCountsOptions = {}): Series<number, P> {
  checkOptions('valueCounts', options, ['normalize', 'sort', 'ascending', 'dropna']);
  const { normalize = false, sort = true, ascending = false, dropna = true } = options;
  const groups = groupRows([series.column], { dropna });
  const sizes = new Float64Array(groupSizes(groups));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  let counts = makeColumn(
    normalize ? { dtype: 'float64', values: sizes.map((size) => size / total) } : { dtype: 'int64', values: sizes },
  );
  let { firsts } = groups;
  if (sort) {
    const order = sortOrder([counts], { ascending });
    counts = takeColumn(counts, order);
    firsts = takeValues(firsts, order);
  }
  const labels = columnLabels(takeColumn(series.column, firsts), series.name);
  return makeSeries<number, P>(series, counts, labels, normalize ? 'proportion' : 'count');
}
