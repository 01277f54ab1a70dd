export { nanops } from './plugin.ts';
export type { NanopsTypes } from './plugin.ts';
export type { NanopsFrame } from './frame-methods.ts';
export type { NanopsSeries } from './series-methods.ts';
export type {
  Axis,
  CountOptions,
  Interpolation,
  QuantileOptions,
  ReduceOptions,
  SpreadOptions,
  SumOptions,
} from './settings.ts';
export type { Vector } from './inputs.ts';

export {
  all,
  any,
  argmax,
  argmin,
  count,
  idxmax,
  idxmin,
  kurt,
  max,
  mean,
  median,
  min,
  prod,
  sem,
  skew,
  std,
  sum,
  variance,
  variance as var,
} from './functions.ts';
export type { ReduceFunction, Results } from './functions.ts';
export { corr, cov } from './correlation.ts';
export type { PairFunction, PairOptions } from './correlation.ts';
export { cummax, cummin, cumprod, cumsum, cumulateGroups } from './cumulative.ts';
export type { CumulativeFunction } from './cumulative.ts';
export type { Cumulative } from './kernels.ts';
export { describe } from './describe.ts';
export type { DescribeOptions } from './describe.ts';
export { explain } from './explain.ts';
export { mode } from './mode.ts';
export type { ModeOptions } from './mode.ts';
export { quantile } from './quantile.ts';
export { reduceMany } from './reducers.ts';

// For accelerators.
export type {
  Accelerator,
  Deviations,
  Explanation,
  GroupStep,
  Kernels,
  RowFold,
  RowRules,
  Selection,
  Total,
} from './kernels.ts';
export { checkKind } from './dtype-rules.ts';
export { chosenColumns, columnOf, kindAcross } from './inputs.ts';
export { measureSpread, varianceOf } from './moments.ts';
export { plainKernels } from './loops.ts';
export { reduce } from './reduce.ts';
export { reductionNamed } from './reducers.ts';
export type { Reduction } from './reduction.ts';
export { interpolate, quantileInPlace } from './selection.ts';
export { DEFAULTS, readSettings } from './settings.ts';
export type { Settings } from './settings.ts';
