import type { Storage } from '../column/column.ts';
import type { Mask } from '../positions.ts';
import type { Comparisons, TableMethods } from '../table-methods.ts';
import type {
  CastValue,
  DtypeName,
  Frame,
  OpenSchema,
  Read,
  Series,
  SeriesData,
  Unchecked,
  ValueOf,
} from '../types.ts';
import type { ValueCountsOptions } from './distinct.ts';

/** One value, or one for each row. */
export type Operand<T> = T | null | SeriesData<T> | ArrayLike<T | null | undefined>;

/** The values that arithmetic works on. Booleans count as 0 and 1. */
export type Numeric = number | bigint | boolean;

type IsUnchecked<T> = 0 extends 1 & T ? true : false;
type OperandValue<O> = O extends SeriesData<infer T> ? T : O extends string ? O : O extends ArrayLike<infer V> ? V : O;
type Comparable<T> = T extends Numeric ? Numeric : T extends Date ? Date | string : T;
type Product<T, O> =
  IsUnchecked<T> extends true
    ? Unchecked
    : IsUnchecked<OperandValue<O>> extends true
      ? Unchecked
      : bigint extends T | ValueOf<OperandValue<O>>
        ? bigint
        : number;
type Sum<T, O> =
  IsUnchecked<T> extends true
    ? Unchecked
    : T extends Numeric
      ? Date extends OperandValue<O>
        ? Date
        : Product<T, O>
      : T;
type Difference<T, O> =
  IsUnchecked<T> extends true
    ? Unchecked
    : T extends Date
      ? OperandValue<O> extends Date
        ? number
        : Date
      : Product<T, O>;

/** The members that every Series has, whatever its engine's plugins. */
export interface SeriesCore<T, P>
  extends SeriesData<T, P>, TableMethods<P>, Comparisons<Operand<Comparable<T>>, Series<boolean, P>> {
  readonly dtype: string;
  /** How the values are stored, which never changes what they are. */
  readonly storage: Storage;
  [Symbol.iterator](): Iterator<Read<T>>;
  /** The value at a position; a negative one counts from the end. @example s.get(-1) */
  get(position: number): Read<T>;
  /** The value of the first row with this label. @example df.sum().at('price') */
  at(label: unknown): Read<T>;
  /** The values in a new array. A gap is NaN for numbers and null otherwise. @example s.toArray() */
  toArray(): Read<T>[];
  /** A frame of this one column. @example s.toFrame('price') */
  toFrame(name?: string): Frame<OpenSchema, P>;
  /** The same values under another name. @example s.rename('price') */
  rename(name: string | null): this;
  /** Labels the rows from 0; without `drop`, gives a frame with the old labels. @example counts.resetIndex() */
  resetIndex(options: { drop: true }): this;
  resetIndex(options?: { drop?: false }): Frame<OpenSchema, P>;
  /** Casts. A value that would change is an error, unless the dtype is a float. @example s.astype('int8') */
  astype<D extends DtypeName<P>>(dtype: D): Series<CastValue<D, T, P>, P>;
  /** The same values and dtype in another storage. @example s.asStorage('sparse') */
  asStorage(storage: Storage): this;
  /** The rows where the mask is true. @example s.filter(s.gt(0)) */
  filter(mask: Mask): this;
  /** Replaces gaps; the dtype widens if the value needs it. @example s.fillna(0) */
  fillna(value: T | SeriesData<T>): this;
  /** Without the gaps. @example s.dropna() */
  dropna(): this;
  /** The distinct values in order of first appearance. @example s.unique() */
  unique(): this;
  /** The number of distinct values. @example s.nunique() */
  nunique(options?: { dropna?: boolean }): number;
  /** How often each value occurs, most frequent first. @example s.valueCounts({ normalize: true }) */
  valueCounts(options?: ValueCountsOptions): Series<number, P>;
  /** Adds numbers, joins text, or moves dates on by milliseconds. @example price.add(tax) */
  add<O extends Operand<T extends string ? string : Numeric | Date>>(other: O): Series<Sum<T, O>, P>;
  /** Subtracts; two dates give a timedelta. @example end.sub(start) */
  sub<O extends Operand<Numeric | Date>>(this: SeriesData<Numeric | Date>, other: O): Series<Difference<T, O>, P>;
  /** Multiplies. Integers widen and never wrap. @example price.mul(quantity) */
  mul<O extends Operand<Numeric>>(this: SeriesData<Numeric>, other: O): Series<Product<T, O>, P>;
  /** Divides, giving floats. @example total.div(count) */
  div(this: SeriesData<Numeric>, other: Operand<Numeric>): Series<number, P>;
  /** The remainder, with the divisor's sign. @example id.mod(10) */
  mod<O extends Operand<Numeric>>(this: SeriesData<Numeric>, other: O): Series<Product<T, O>, P>;
  /** Raises to a power. @example side.pow(2) */
  pow<O extends Operand<Numeric>>(this: SeriesData<Numeric>, other: O): Series<Product<T, O>, P>;
  /** Absolute values. @example change.abs() */
  abs(this: SeriesData<Numeric>): Series<Product<T, number>, P>;
  /** True where both are; a gap counts as false. @example age.ge(18).and(age.lt(65)) */
  and(this: SeriesData<boolean>, other: Mask): Series<boolean, P>;
  /** True where either is; a gap counts as false. @example age.lt(18).or(age.ge(65)) */
  or(this: SeriesData<boolean>, other: Mask): Series<boolean, P>;
  /** Swaps true and false. @example paid.not() */
  not(this: SeriesData<boolean>): Series<boolean, P>;
}
