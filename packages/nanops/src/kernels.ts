import type { Column, GroupIds, NumberArray } from '@blockframe/core/kit';
import type { Settings } from './settings.ts';

// Lists, not records: V8 gives records of whole numbers and of fractions two shapes, and is slow to mix them.
export type Total = readonly [count: number, sum: number];

/** The sums of `value - centre` and of its square. */
export type Deviations = readonly [count: number, sum: number, squares: number];

/** For each fraction `q`, the two values either side of rank `(count - 1) * q`, one after the other. */
export interface Selection {
  readonly count: number;
  readonly neighbours: readonly number[];
}

export type Cumulative = 'cumsum' | 'cumprod' | 'cummin' | 'cummax';

/** The name of a reduction along rows, such as `sum` or `idxmax`. */
export type RowFold = string;

export interface RowRules {
  /** A row with fewer values than this gives NaN, as does one with too few for the fold. */
  readonly needed: number;
  /** Whether the values are whole, so that their sum must be exact. */
  readonly whole: boolean;
  readonly settings: Settings;
}

/** The primitives under every reduction. Each passes over NaN, and none changes `values`. */
export interface Kernels {
  count(values: NumberArray): number;
  /** If the values are `whole`, the sum is exact before its one rounding. Unless `counted`, the count may be NaN. */
  total(values: NumberArray, whole: boolean, counted: boolean): Total;
  product(values: NumberArray): number;
  deviations(values: NumberArray, centre: number): Deviations;
  /** The sums of the first four powers of `value - centre`. */
  powers(values: NumberArray, centre: number): number[];
  /** Over the complete pairs, with x and y taken from their centres: the count and the sums of x, y, xx, yy and xy. */
  pairs(xs: NumberArray, ys: NumberArray, centreX: number, centreY: number): number[];
  /** Whether some value is not zero, or with `truth` false, whether some value is. */
  some(values: NumberArray, truth: boolean): boolean;
  /** The first position of the smallest or largest value, or -1. */
  extreme(values: NumberArray, largest: boolean): number;
  select(values: NumberArray, fractions: readonly number[]): Selection;
  /** The running values down one array, or with `across`, along the rows of several. The plain loops have their own. */
  cumulate?(call: Cumulative, arrays: readonly NumberArray[], across: boolean): Float64Array[];
}

/** Which code a call runs, and why. */
export interface Explanation {
  /** Such as `simd.total` or `plain.select`. */
  readonly kernel: string;
  readonly accelerated: boolean;
  readonly reason: string;
}

/** What is done with each value in its group. */
export type GroupStep = 'twoPowers' | 'fourPowers' | Cumulative;

/** Faster primitives, which a plugin registers as the kernel `reductions`. */
export interface Accelerator {
  readonly name: string;
  /** Undefined leaves these values to the plain loops. */
  kernelsFor(values: NumberArray): Kernels | undefined;
  /** What `kernelsFor` would decide, and why. */
  explain(values: NumberArray): Omit<Explanation, 'kernel'>;
  /** A column's entries as numbers, good until the next call. Undefined leaves the decoding to nanops. */
  decode(column: Column): NumberArray | undefined;
  /** Whether `foldRows` has this reduction, and suits these columns. */
  foldsRows(fold: RowFold, columns: readonly Column[], skipna: boolean): boolean;
  /** One result a row of equally long arrays. Taken if `foldsRows` says so and `kernelsFor` takes the first. */
  foldRows(fold: RowFold, arrays: readonly NumberArray[], rules: RowRules): Float64Array;
  /**
   * Four doubles for group -1 and for each of `size` groups: its sum, its count, the sum's rounding error and one
   * unused. They are good until the next call. Taken if `kernelsFor` takes the values; undefined declines.
   */
  sumGroups(values: NumberArray, ids: GroupIds, size: number): Float64Array | undefined;
  /**
   * As the plain loop of that step from `state`, skipping NaN: the slots after it, good until the next call, or
   * the running values. Taken if `kernelsFor` takes the values; undefined declines.
   */
  stepGroups?(step: GroupStep, values: NumberArray, ids: GroupIds, state: Float64Array): Float64Array | undefined;
}
