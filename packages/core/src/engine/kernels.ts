import type { CastTarget } from '../column/cast.ts';
import type { Allocate, Column, Positions } from '../column/column.ts';
import type { Text } from '../column/text.ts';
import type { NumberArray } from '../dtypes.ts';
import type { Operator } from '../elementwise/arithmetic.ts';
import type { Comparison } from '../elementwise/comparison.ts';
import type { Distinct } from '../keys/distinct.ts';
import type { Sorted } from '../keys/radix.ts';
import type { AnyEngine } from '../types.ts';

/**
 * Faster twins of core's loops, which a plugin registers as the kernel `columns`. Each gives exactly what the
 * plain loop would, or undefined to leave the call to it.
 */
export interface ColumnKernels {
  /** As `compareColumns`. */
  compare(operator: Exclude<Comparison, 'ne'>, left: Column, right: Column): Uint8Array | undefined;
  /** As `compareColumns` with `ne`. */
  unequal?(left: Column, right: Column): Uint8Array | undefined;
  /** 1 where `lower <= value <= upper`. It declines a sparse column. */
  within(column: Column, lower: number, upper: number): Uint8Array | undefined;
  /** Fills `into`, and says whether `whole` was asked for and every result is a safe integer. `right` may be one value. */
  compute(
    operator: Operator,
    left: NumberArray,
    right: NumberArray,
    whole: boolean,
    into: Float64Array,
  ): boolean | undefined;
  absolute?(numbers: NumberArray): Float64Array | undefined;
  /** Half to even. */
  round?(numbers: NumberArray, decimals: number): Float64Array | undefined;
  /** `own` where `keep` is 1, and else `others`, which may be one value. */
  choose(own: Float64Array, keep: Uint8Array, others: Float64Array): Float64Array | undefined;
  /** Each value of `left` followed by that of `right`, which may be one value. */
  joinText?(left: Text, right: Text): Text | undefined;
  /** As `takeValues`. */
  takeText?(text: Text, positions: Positions): Text | undefined;
  /** As `castColumn`. It declines where that would throw. */
  cast(column: Column, target: CastTarget, allocate: Allocate): Column | undefined;
  /** As `distinctValues`. If something is `needed`, it declines unless it can give that too. */
  distinct(column: Column, needed?: 'shortIds' | 'order'): Distinct | undefined;
  /** As `groupRows` on two keys, from their numberings. `outer` has no -1 unless `dropna` is set. */
  pairs?(outer: Distinct, inner: Distinct, dropna: boolean): Distinct | undefined;
  /** The rising positions of some of the values, among which are all that equal a member. NaN may be left out. */
  candidates?<V extends Text | NumberArray>(members: V, values: V): Int32Array | undefined;
  /** Fills `into` with columns of numbers, row by row, or returns false. */
  interleave?(columns: readonly Column[], into: Float32Array | Float64Array): boolean;
  /** `(value - origin) / span * width + start`. */
  rescale?(values: Float64Array, origin: number, span: number, width: number, start: number): Float64Array | undefined;
  /** As `sortNumbers`. */
  sort(numbers: NumberArray, ascending: boolean, gapsFirst: boolean): Sorted | undefined;
  /** As `sortOrder`, rising and with the gaps last. */
  order(column: Column): Int32Array | undefined;
}

/**
 * The column kernels of a table's engine, if it has any.
 * @example groupRows([series.column], { kernels: kernelsOf(series) })
 */
export const kernelsOf = ({ engine }: { readonly engine: AnyEngine }): ColumnKernels | undefined =>
  engine.registry.kernels.get('columns') as ColumnKernels | undefined;
