import { dropna, filter } from './filter.ts';
import { resetIndex } from './index-labels.ts';
import {
  abs,
  add,
  asStorage,
  astype,
  div,
  eq,
  equals,
  fillna,
  ge,
  gt,
  isna,
  le,
  lt,
  mod,
  mul,
  ne,
  notna,
  pow,
  round,
  sub,
} from './operations.ts';
import type { PositionList } from './positions.ts';
import { head, slice, tail, take } from './rows.ts';
import type { Series, Unchecked, WithPlugins } from './types.ts';

/** The plain functions that are methods of both Series and DataFrame. */
export const TABLE_METHODS = {
  ...{ take, slice, head, tail, filter, dropna, resetIndex, equals },
  ...{ astype, asStorage, isna, notna, fillna, abs, round },
  ...{ add, sub, mul, div, mod, pow, eq, ne, lt, le, gt, ge },
};

/** The members that Series and DataFrame declare alike. */
export interface TableMethods<P> extends WithPlugins<P> {
  /** The labels of the rows. */
  readonly index: Series<Unchecked, P>;
  /** The rows at these positions. @example df.take([2, 0, -1]) */
  take(positions: PositionList): this;
  /** Rows from `start` up to `end`, with no copy of the values. @example df.slice(10, 20) */
  slice(start?: number, end?: number): this;
  /** The first rows, 5 by default. @example df.head(3) */
  head(count?: number): this;
  /** The last rows, 5 by default. @example df.tail(3) */
  tail(count?: number): this;
  /** Rounds half to even. @example prices.round(2) */
  round(decimals?: number): this;
  /** Whether labels, column names, dtypes, values and gaps are all the same. @example saved.equals(df) */
  equals(other: unknown): boolean;
  /** The table as `console.log` shows it. */
  toString(): string;
}

/** Comparisons that take an `Other` and give a `Result`. One with a gap is false, except that `ne` is true. */
export interface Comparisons<Other, Result> {
  /** Equal to. @example level.eq(3) */
  eq(other: Other): Result;
  /** Not equal to; true at a gap. @example level.ne(3) */
  ne(other: Other): Result;
  /** Less than. @example level.lt(3) */
  lt(other: Other): Result;
  /** At most. @example level.le(3) */
  le(other: Other): Result;
  /** Greater than. @example level.gt(3) */
  gt(other: Other): Result;
  /** At least. @example level.ge(3) */
  ge(other: Other): Result;
  /** True at each gap. @example level.isna() */
  isna(): Result;
  /** True at each value. @example level.notna() */
  notna(): Result;
}
