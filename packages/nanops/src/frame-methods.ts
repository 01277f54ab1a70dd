import type { Frame, FrameMethods, OpenSchema, Series, Unchecked } from '@blockframe/core';
import type { PairOptions } from './correlation.ts';
import type { DescribeOptions } from './describe.ts';
import type { Explanation } from './kernels.ts';
import type { ModeOptions } from './mode.ts';
import type { CountOptions, QuantileOptions, ReduceOptions, SpreadOptions, SumOptions } from './settings.ts';

/** The methods that nanops gives a DataFrame. A reduction is labelled by column, or with `axis: 1` by row. */
export interface NanopsFrame extends FrameMethods {
  /**
   * The sum. It is exact for integers, before one rounding, and 0 when there are no values.
   * @example df.sum({ numericOnly: true })
   */
  sum(options?: SumOptions): Series<Unchecked, this['$plugins']>;
  /**
   * The product, as a double; 1 when there are no values.
   * @example df.prod({ numericOnly: true })
   */
  prod(options?: SumOptions): Series<number, this['$plugins']>;
  /**
   * The mean, of dates too.
   * @example df.mean({ numericOnly: true })
   */
  mean(options?: ReduceOptions): Series<Unchecked, this['$plugins']>;
  /**
   * The middle value, or the mean of the middle two.
   * @example df.median({ numericOnly: true })
   */
  median(options?: ReduceOptions): Series<Unchecked, this['$plugins']>;
  /**
   * The smallest value. Text goes by code point.
   * @example df.min({ numericOnly: true })
   */
  min(options?: SumOptions): Series<Unchecked, this['$plugins']>;
  /**
   * The largest value. Text goes by code point.
   * @example df.max({ numericOnly: true })
   */
  max(options?: SumOptions): Series<Unchecked, this['$plugins']>;
  /**
   * The variance, accurate however large the mean is.
   * @example df.var({ numericOnly: true })
   */
  var(options?: SpreadOptions): Series<number, this['$plugins']>;
  /**
   * The standard deviation; of dates, in milliseconds.
   * @example df.std({ numericOnly: true })
   */
  std(options?: SpreadOptions): Series<number, this['$plugins']>;
  /**
   * The standard error of the mean.
   * @example df.sem({ numericOnly: true })
   */
  sem(options?: SpreadOptions): Series<number, this['$plugins']>;
  /**
   * The unbiased skewness, which needs three values.
   * @example df.skew({ numericOnly: true })
   */
  skew(options?: ReduceOptions): Series<number, this['$plugins']>;
  /**
   * The unbiased excess kurtosis, which needs four values.
   * @example df.kurt({ numericOnly: true })
   */
  kurt(options?: ReduceOptions): Series<number, this['$plugins']>;
  /**
   * Whether some value is true or not zero.
   * @example df.any({ numericOnly: true })
   */
  any(options?: ReduceOptions): Series<boolean, this['$plugins']>;
  /**
   * Whether every value is true or not zero.
   * @example df.all({ numericOnly: true })
   */
  all(options?: ReduceOptions): Series<boolean, this['$plugins']>;
  /**
   * The number of values that are not missing.
   * @example df.count({ numericOnly: true })
   */
  count(options?: CountOptions): Series<number, this['$plugins']>;
  /**
   * The label of the first smallest value. It throws if there is none.
   * @example df.idxmin({ numericOnly: true })
   */
  idxmin(options?: ReduceOptions): Series<Unchecked, this['$plugins']>;
  /**
   * The label of the first largest value. It throws if there is none.
   * @example df.idxmax({ numericOnly: true })
   */
  idxmax(options?: ReduceOptions): Series<Unchecked, this['$plugins']>;
  /**
   * The running sum. A gap stays a gap.
   * @example df.cumsum({ axis: 1 })
   */
  cumsum(options?: ReduceOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * The running product. A gap stays a gap.
   * @example df.cumprod({ axis: 1 })
   */
  cumprod(options?: ReduceOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * The running minimum. A gap stays a gap.
   * @example df.cummin({ axis: 1 })
   */
  cummin(options?: ReduceOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * The running maximum. A gap stays a gap.
   * @example df.cummax({ axis: 1 })
   */
  cummax(options?: ReduceOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * The value below which a share `q` of the values lie, or one for each of several shares.
   * @example df.quantile([0.1, 0.9])
   */
  quantile(q?: number, options?: QuantileOptions): Series<Unchecked, this['$plugins']>;
  quantile(q: readonly number[], options?: QuantileOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * The most frequent values of each column or row, in order and padded with gaps.
   * @example df.mode()
   */
  mode(options?: ModeOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * Count, mean, spread and quartiles; for text and booleans, the count, the distinct values and the most frequent.
   * @example df.describe({ include: 'all' })
   */
  describe(options?: DescribeOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * Pearson's correlation of each pair of columns, over the rows where both have a value.
   * @example df.corr({ numericOnly: true })
   */
  corr(options?: PairOptions): Frame<Record<string, number>, this['$plugins']>;
  /**
   * The covariance of each pair of columns, over the rows where both have a value.
   * @example df.cov({ numericOnly: true })
   */
  cov(options?: PairOptions): Frame<Record<string, number>, this['$plugins']>;
  /**
   * Which kernel a reduction would use on each column, and why.
   * @example df.explain('mean', { axis: 1 })
   */
  explain(reduction: string, options?: SumOptions & SpreadOptions): Record<string, Explanation>;
}
