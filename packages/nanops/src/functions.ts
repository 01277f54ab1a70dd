import type { FrameData, Read, Series, Unchecked } from '@blockframe/core';
import type { BigIntArray, NumberArray } from '@blockframe/core/kit';
import type { Vector } from './inputs.ts';
import { ARGMAX, ARGMIN, IDXMAX, IDXMIN, MAX, MIN } from './picks.ts';
import { reduce } from './reduce.ts';
import type { Reduction } from './reduction.ts';
import { readSettings } from './settings.ts';
import type { CountOptions, ReduceOptions, SpreadOptions, SumOptions } from './settings.ts';
import { ALL, ANY, COUNT, KURT, MEAN, MEDIAN, PROD, SEM, SKEW, STD, SUM, VAR } from './statistics.ts';

/** `Known`, unless the type of the values is itself unchecked. */
type UnlessOpen<T, Known> = 0 extends 1 & T ? Unchecked : Known;

/** What each family of reductions gives for values of type `T`. */
export interface Results<T> {
  sum: UnlessOpen<T, T extends bigint ? bigint | null : number>;
  centre: UnlessOpen<T, T extends Date ? Date | null : number>;
  value: UnlessOpen<T, Read<T>>;
  number: number;
  boolean: boolean;
  label: Unchecked;
}

/** A reduction as a plain function: a list or a Series gives a value, and a frame a Series. */
export interface ReduceFunction<Options, Result extends keyof Results<unknown>> {
  <P>(
    frame: FrameData<unknown, P>,
    options?: Options,
  ): Series<Result extends 'number' | 'boolean' ? Results<unknown>[Result] : Unchecked, P>;
  (values: NumberArray, options?: Options): Results<number>[Result];
  (values: BigIntArray, options?: Options): Results<bigint>[Result];
  <T>(values: Vector<T>, options?: Options): Results<T>[Result];
}

function plainFunction<F>(reduction: Reduction): F {
  const { name, options: known } = reduction;
  return ((input: unknown, options?: object) => reduce(reduction, input, readSettings(name, options, known))) as F;
}

/**
 * The sum. It is exact for integers, before one rounding, and 0 when there are no values.
 * @example sum([1, NaN, 3]) // 4
 */
export const sum: ReduceFunction<SumOptions, 'sum'> = /* @__PURE__ */ plainFunction(SUM);

/**
 * The product, as a double; 1 when there are no values.
 * @example prod([2, NaN, 3]) // 6
 */
export const prod: ReduceFunction<SumOptions, 'number'> = /* @__PURE__ */ plainFunction(PROD);

/**
 * The mean, of dates too.
 * @example mean([1, NaN, 3]) // 2
 */
export const mean: ReduceFunction<ReduceOptions, 'centre'> = /* @__PURE__ */ plainFunction(MEAN);

/**
 * The middle value, or the mean of the middle two.
 * @example median([1, 9, 3]) // 3
 */
export const median: ReduceFunction<ReduceOptions, 'centre'> = /* @__PURE__ */ plainFunction(MEDIAN);

/**
 * The smallest value. Text goes by code point.
 * @example min([2, NaN, 3]) // 2
 */
export const min: ReduceFunction<SumOptions, 'value'> = /* @__PURE__ */ plainFunction(MIN);

/**
 * The largest value. Text goes by code point.
 * @example max([2, NaN, 3]) // 3
 */
export const max: ReduceFunction<SumOptions, 'value'> = /* @__PURE__ */ plainFunction(MAX);

/**
 * The variance, accurate however large the mean is.
 * @example variance([1, 2, 3]) // 1
 */
export const variance: ReduceFunction<SpreadOptions, 'number'> = /* @__PURE__ */ plainFunction(VAR);

/**
 * The standard deviation; of dates, in milliseconds.
 * @example std([1, 3, 5]) // 2
 */
export const std: ReduceFunction<SpreadOptions, 'number'> = /* @__PURE__ */ plainFunction(STD);

/**
 * The standard error of the mean.
 * @example sem([1, 3]) // 1
 */
export const sem: ReduceFunction<SpreadOptions, 'number'> = /* @__PURE__ */ plainFunction(SEM);

/**
 * The unbiased skewness, which needs three values.
 * @example skew([1, 2, 3]) // 0
 */
export const skew: ReduceFunction<ReduceOptions, 'number'> = /* @__PURE__ */ plainFunction(SKEW);

/**
 * The unbiased excess kurtosis, which needs four values.
 * @example kurt([1, 1, 3, 3]) // -6
 */
export const kurt: ReduceFunction<ReduceOptions, 'number'> = /* @__PURE__ */ plainFunction(KURT);

/**
 * Whether some value is true or not zero.
 * @example any([0, 2]) // true
 */
export const any: ReduceFunction<ReduceOptions, 'boolean'> = /* @__PURE__ */ plainFunction(ANY);

/**
 * Whether every value is true or not zero.
 * @example all([0, 2]) // false
 */
export const all: ReduceFunction<ReduceOptions, 'boolean'> = /* @__PURE__ */ plainFunction(ALL);

/**
 * The number of values that are not missing.
 * @example count([1, NaN, 3]) // 2
 */
export const count: ReduceFunction<CountOptions, 'number'> = /* @__PURE__ */ plainFunction(COUNT);

/**
 * The position of the first smallest value. It throws if there is none.
 * @example argmin([5, 2, 2]) // 1
 */
export const argmin: ReduceFunction<ReduceOptions, 'number'> = /* @__PURE__ */ plainFunction(ARGMIN);

/**
 * The position of the first largest value. It throws if there is none.
 * @example argmax([2, 5, 5]) // 1
 */
export const argmax: ReduceFunction<ReduceOptions, 'number'> = /* @__PURE__ */ plainFunction(ARGMAX);

/**
 * The label of the first smallest value. It throws if there is none.
 * @example idxmin([5, 2, 2]) // 1
 */
export const idxmin: ReduceFunction<ReduceOptions, 'label'> = /* @__PURE__ */ plainFunction(IDXMIN);

/**
 * The label of the first largest value. It throws if there is none.
 * @example idxmax([2, 5, 5]) // 1
 */
export const idxmax: ReduceFunction<ReduceOptions, 'label'> = /* @__PURE__ */ plainFunction(IDXMAX);
