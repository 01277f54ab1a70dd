import type { NumberArray } from '@blockframe/core/kit';

export interface Total {
  readonly count: number;
  readonly sum: number;
}

/** The sums of `value - centre` and of its square. */
export interface Deviations extends Total {
  readonly squares: number;
}

/** For each fraction `q`, the two values either side of rank `(count - 1) * q`, one after the other. */
export interface Selection {
  readonly count: number;
  readonly neighbours: readonly number[];
}

export type RowFold = 'sum' | 'mean' | 'min' | 'max';

/** The primitives under every reduction. Each passes over NaN, and none changes `values`. */
export interface Kernels {
  count(values: NumberArray): number;
  /** If the values are `whole`, the sum is exact before its one rounding. Unless `counted`, the count may be NaN. */
  total(values: NumberArray, whole: boolean, counted: boolean): Total;
  deviations(values: NumberArray, centre: number): Deviations;
  /** The first position of the smallest or largest value, or -1. */
  extreme(values: NumberArray, largest: boolean): number;
  select(values: NumberArray, fractions: readonly number[]): Selection;
}

/** Which code a call runs, and why. */
export interface Explanation {
  /** Such as `simd.total` or `plain.select`. */
  readonly kernel: string;
  readonly accelerated: boolean;
  readonly reason: string;
}

/** Faster primitives, which a plugin registers as the kernel `reductions`. */
export interface Accelerator {
  readonly name: string;
  /** Undefined leaves these values to the plain loops. */
  kernelsFor(values: NumberArray): Kernels | undefined;
  /** What `kernelsFor` would decide, and why. */
  explain(values: NumberArray): Omit<Explanation, 'kernel'>;
  /** One result a row of equally long arrays, NaN where fewer than `needed` have a value. Taken if `kernelsFor` takes the first. */
  foldRows(fold: RowFold, arrays: readonly NumberArray[], needed: number, whole: boolean): Float64Array;
}
