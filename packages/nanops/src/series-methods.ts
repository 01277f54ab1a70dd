import type { Series, SeriesData, SeriesMethods, Unchecked } from '@blockframe/core';
import type { PairOptions } from './correlation.ts';
import type { DescribeOptions } from './describe.ts';
import type { Results } from './functions.ts';
import type { Vector } from './inputs.ts';
import type { Explanation } from './kernels.ts';
import type { ModeOptions } from './mode.ts';
import type { CountOptions, QuantileOptions, ReduceOptions, SpreadOptions, SumOptions } from './settings.ts';

type Amount = number | bigint | boolean;
type Measure = Amount | Date;

/** The methods that nanops gives a Series. */
export interface NanopsSeries extends SeriesMethods {
  /**
   * The sum. It is exact for integers, before one rounding, and 0 when there are no values.
   * @example series([1, NaN, 3]).sum() // 4
   */
  sum<T extends Amount>(this: SeriesData<T>, options?: SumOptions): Results<T>['sum'];
  /**
   * The product, as a double; 1 when there are no values.
   * @example series([2, NaN, 3]).prod() // 6
   */
  prod(this: SeriesData<Amount>, options?: SumOptions): number;
  /**
   * The mean, of dates too.
   * @example series([1, NaN, 3]).mean() // 2
   */
  mean<T extends Measure>(this: SeriesData<T>, options?: ReduceOptions): Results<T>['centre'];
  /**
   * The middle value, or the mean of the middle two.
   * @example series([1, 9, 3]).median() // 3
   */
  median<T extends Measure>(this: SeriesData<T>, options?: ReduceOptions): Results<T>['centre'];
  /**
   * The smallest value. Text goes by code point.
   * @example series([2, NaN, 3]).min() // 2
   */
  min(options?: SumOptions): Results<this['$value']>['value'];
  /**
   * The largest value. Text goes by code point.
   * @example series([2, NaN, 3]).max() // 3
   */
  max(options?: SumOptions): Results<this['$value']>['value'];
  /**
   * The variance, accurate however large the mean is.
   * @example series([1, 2, 3]).var() // 1
   */
  var(this: SeriesData<Amount>, options?: SpreadOptions): number;
  /**
   * The standard deviation; of dates, in milliseconds.
   * @example series([1, 3, 5]).std() // 2
   */
  std(this: SeriesData<Measure>, options?: SpreadOptions): number;
  /**
   * The standard error of the mean.
   * @example series([1, 3]).sem() // 1
   */
  sem(this: SeriesData<Amount>, options?: SpreadOptions): number;
  /**
   * The unbiased skewness, which needs three values.
   * @example series([1, 2, 3]).skew() // 0
   */
  skew(this: SeriesData<Amount>, options?: ReduceOptions): number;
  /**
   * The unbiased excess kurtosis, which needs four values.
   * @example series([1, 1, 3, 3]).kurt() // -6
   */
  kurt(this: SeriesData<Amount>, options?: ReduceOptions): number;
  /**
   * Whether some value is true or not zero.
   * @example series([0, 2]).any() // true
   */
  any(this: SeriesData<Amount>, options?: ReduceOptions): boolean;
  /**
   * Whether every value is true or not zero.
   * @example series([0, 2]).all() // false
   */
  all(this: SeriesData<Amount>, options?: ReduceOptions): boolean;
  /**
   * The number of values that are not missing.
   * @example series([1, NaN, 3]).count() // 2
   */
  count(options?: CountOptions): number;
  /**
   * The position of the first smallest value. It throws if there is none.
   * @example series([5, 2, 2]).argmin() // 1
   */
  argmin(options?: ReduceOptions): number;
  /**
   * The position of the first largest value. It throws if there is none.
   * @example series([2, 5, 5]).argmax() // 1
   */
  argmax(options?: ReduceOptions): number;
  /**
   * The label of the first smallest value. It throws if there is none.
   * @example series([5, 2, 2]).idxmin() // 1
   */
  idxmin(options?: ReduceOptions): Unchecked;
  /**
   * The label of the first largest value. It throws if there is none.
   * @example series([2, 5, 5]).idxmax() // 1
   */
  idxmax(options?: ReduceOptions): Unchecked;
  /**
   * The running sum. A gap stays a gap.
   * @example series([1, NaN, 3]).cumsum() // 1, NaN, 4
   */
  cumsum<T extends Amount>(
    this: SeriesData<T>,
    options?: ReduceOptions,
  ): Series<T extends bigint ? bigint : number, this['$plugins']>;
  /**
   * The running product. A gap stays a gap.
   * @example series([2, NaN, 3]).cumprod() // 2, NaN, 6
   */
  cumprod<T extends Amount>(
    this: SeriesData<T>,
    options?: ReduceOptions,
  ): Series<T extends bigint ? bigint : number, this['$plugins']>;
  /**
   * The running minimum. A gap stays a gap.
   * @example series([2, 3, 1]).cummin() // 2, 2, 1
   */
  cummin(options?: ReduceOptions): Series<this['$value'], this['$plugins']>;
  /**
   * The running maximum. A gap stays a gap.
   * @example series([2, 1, 3]).cummax() // 2, 2, 3
   */
  cummax(options?: ReduceOptions): Series<this['$value'], this['$plugins']>;
  /**
   * The value below which a share `q` of the values lie, or one for each of several shares.
   * @example series([1, 2, 3]).quantile(0.25) // 1.5
   */
  quantile<T extends Measure>(this: SeriesData<T>, q?: number, options?: QuantileOptions): Results<T>['centre'];
  quantile<T extends Measure>(
    this: SeriesData<T>,
    q: readonly number[],
    options?: QuantileOptions,
  ): Series<T extends Date ? Date : number, this['$plugins']>;
  /**
   * The most frequent values, in order.
   * @example series([3, 1, 3, 1, 2]).mode() // 1, 3
   */
  mode(options?: ModeOptions): Series<this['$value'], this['$plugins']>;
  /**
   * Count, mean, spread and quartiles; for text and booleans, the count, the distinct values and the most frequent.
   * @example series([1, 2, 3]).describe().at('mean') // 2
   */
  describe(options?: DescribeOptions): Series<Unchecked, this['$plugins']>;
  /**
   * Pearson's correlation, over the rows where both have a value.
   * @example series([1, 2, 3]).corr(series([2, 4, 6])) // 1
   */
  corr(this: SeriesData<Amount>, other: Vector<Amount>, options?: PairOptions): number;
  /**
   * The covariance, over the rows where both have a value.
   * @example series([1, 2, 3]).cov(series([2, 4, 6])) // 2
   */
  cov(this: SeriesData<Amount>, other: Vector<Amount>, options?: PairOptions): number;
  /**
   * Which kernel a reduction would use, and why.
   * @example series([1, 2]).explain('sum').kernel // 'plain.total'
   */
  explain(reduction: string, options?: SumOptions & SpreadOptions): Explanation;
}
