import { DTYPES } from '../dtypes.ts';
import type { ArrayType, CustomDtype, TimeUnit, TypedArray, ValueDtype } from '../dtypes.ts';
import { LONG_COLUMN, makeRoomFor } from './heap.ts';
import type { Presence } from './presence.ts';
import type { Text } from './text.ts';

export type Values = TypedArray | Text | readonly unknown[];
export type Codes = Uint8Array | Uint16Array | Uint32Array;
export type Storage = 'dense' | 'dictionary' | 'sparse';

/** Positions of rows, entries or values. -1 stands for a gap. */
export type Positions = Int32Array | Codes;

/** Makes a zeroed array. An engine's allocator may place it where kernels read it without a copy. */
export type Allocate = <A extends TypedArray>(type: ArrayType<A>, length: number) => A;

/**
 * Immutable data in up to three layers: rows -(presence)-> entries -(codes)-> values.
 *
 * A gap is a row with no entry, or a NaN among float values; there is no validity mask and no sentinel.
 * So narrow integers, booleans, bigints, text and objects with gaps are always sparse, and a loop over
 * their values never has to look for one.
 */
export interface Column {
  /** The dtype of the values. See `dtypeOf` for the name that users see. */
  readonly dtype: ValueDtype;
  /** The number of rows. */
  readonly length: number;
  /** `int64` and `timedelta` are doubles, `float16` is its bits, `bool` is 0 or 1, `json` is compact text. */
  readonly values: Values;
  /** For each entry, its place in `values`, which are then distinct and never NaN, though some may be unused. */
  readonly codes: Codes | null;
  /** The rows that have an entry; null when all do. */
  readonly presence: Presence | null;
  /** Whether users see the dtype `category`. Such a column has codes. */
  readonly categorical: boolean;
  /** For `datetime`: `ms` is held as whole doubles, finer units in a BigInt64Array. */
  readonly unit: TimeUnit;
  readonly custom: CustomDtype | null;
  /** Only in an `indicatorColumn`: the entries that are 1. Its `values` are then made on demand. */
  readonly ones?: Presence;
}

export type ColumnParts = Pick<Column, 'dtype' | 'values'> & Partial<Omit<Column, 'length' | 'ones'>>;

/**
 * The one constructor of columns, which gives them all the same hidden class. It copies nothing.
 * @example makeColumn({ dtype: 'int8', values: Int8Array.of(1, 2) })
 */
export function makeColumn(parts: ColumnParts): Column {
  const { dtype, values, codes = null, presence = null, categorical = false, unit = 'ms', custom = null } = parts;
  const length = presence ? presence.length : (codes ?? values).length;
  if (length > LONG_COLUMN) makeRoomFor(length);
  return { dtype, length, values, codes, presence, categorical, unit, custom };
}

export const plainAllocate: Allocate = (type, length) => new type(length);

/** The dtype's name as users see it. */
export const dtypeOf = (column: Column): string =>
  column.categorical ? 'category' : (column.custom?.name ?? column.dtype);

/** The outermost layer. A sparse column may have a dictionary too. */
export const storageOf = (column: Column): Storage =>
  column.presence || column.ones ? 'sparse' : column.codes ? 'dictionary' : 'dense';

/** Whether `values` is a Float64Array with one value a row. */
export const isPlainDoubles = (column: Column): boolean =>
  storageOf(column) === 'dense' && column.values instanceof Float64Array;

export type Layout = 'numbers' | 'halves' | 'bigints' | 'text' | 'objects';

/** How `column.values` is held, which is what most loops need to know. */
export function layoutOf({ dtype, unit }: Column): Layout {
  if (dtype === 'string' || dtype === 'json') return 'text';
  if (dtype === 'object') return 'objects';
  if (dtype === 'float16') return 'halves';
  return DTYPES[dtype].kind === 'bigint' || unit !== 'ms' ? 'bigints' : 'numbers';
}

/** Whether the values are floats, among which NaN marks a gap. */
export const holdsNaN = ({ values, dtype }: Column): boolean =>
  values instanceof Float64Array || dtype === 'float32' || dtype === 'float16';

/** The narrowest array for codes into `size` values. */
export function codesType(size: number): ArrayType<Codes> {
  return size <= 256 ? Uint8Array : size <= 65536 ? Uint16Array : Uint32Array;
}

/** A dense column of the values alone: each distinct one of a dictionary, each present one of a sparse column. */
export function valuesOf(column: Column): Column {
  if (!column.codes && !column.presence) return column;
  return makeColumn({ ...column, codes: null, presence: null, categorical: false });
}
