/** The JavaScript type of each dtype's values. */
export interface DtypeValues {
  int8: number;
  int16: number;
  int32: number;
  int64: number;
  uint8: number;
  uint16: number;
  uint32: number;
  float16: number;
  float32: number;
  float64: number;
  bigint64: bigint;
  biguint64: bigint;
  bool: boolean;
  string: string;
  datetime: Date;
  timedelta: number;
  json: JsonValue;
  object: unknown;
}

export type JsonValue = null | boolean | number | bigint | string | JsonValue[] | { [key: string]: JsonValue };

/** A dtype that values can have. `category` is not one: it marks a dictionary of one of these. */
export type ValueDtype = keyof DtypeValues;
export type Dtype = ValueDtype | 'category';
export type DtypeKind =
  'integer' | 'float' | 'bigint' | 'bool' | 'string' | 'datetime' | 'timedelta' | 'json' | 'object';
export type TimeUnit = 'ms' | 'us' | 'ns';

export type NumberArray =
  Int8Array | Int16Array | Int32Array | Uint8Array | Uint16Array | Uint32Array | Float32Array | Float64Array;
export type BigIntArray = BigInt64Array | BigUint64Array;
export type TypedArray = NumberArray | BigIntArray;

export interface ArrayType<A extends TypedArray = TypedArray> {
  new (length: number): A;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): A;
  readonly BYTES_PER_ELEMENT: number;
}

export interface DtypeInfo {
  readonly kind: DtypeKind;
  /** The array that holds the values; none for text and objects. */
  readonly array?: ArrayType;
  /** Bounds of the integer and bigint dtypes. */
  readonly min?: number | bigint;
  readonly max?: number | bigint;
}

export const DTYPES: Readonly<Record<ValueDtype, DtypeInfo>> = {
  int8: { kind: 'integer', array: Int8Array, min: -128, max: 127 },
  int16: { kind: 'integer', array: Int16Array, min: -32768, max: 32767 },
  int32: { kind: 'integer', array: Int32Array, min: -2147483648, max: 2147483647 },
  int64: { kind: 'integer', array: Float64Array, min: Number.MIN_SAFE_INTEGER, max: Number.MAX_SAFE_INTEGER },
  uint8: { kind: 'integer', array: Uint8Array, min: 0, max: 255 },
  uint16: { kind: 'integer', array: Uint16Array, min: 0, max: 65535 },
  uint32: { kind: 'integer', array: Uint32Array, min: 0, max: 4294967295 },
  float16: { kind: 'float', array: Uint16Array },
  float32: { kind: 'float', array: Float32Array },
  float64: { kind: 'float', array: Float64Array },
  bigint64: { kind: 'bigint', array: BigInt64Array, min: -(2n ** 63n), max: 2n ** 63n - 1n },
  biguint64: { kind: 'bigint', array: BigUint64Array, min: 0n, max: 2n ** 64n - 1n },
  bool: { kind: 'bool', array: Uint8Array },
  string: { kind: 'string' },
  datetime: { kind: 'datetime', array: Float64Array },
  timedelta: { kind: 'timedelta', array: Float64Array },
  json: { kind: 'json' },
  object: { kind: 'object' },
};

/** A `Date` reaches this far on either side of 1970. */
export const LAST_DATE_MS = 8.64e15;

export const TICKS_PER_MS: Readonly<Record<TimeUnit, number>> = { ms: 1, us: 1e3, ns: 1e6 };

const ARRAY_DTYPES: Readonly<Record<string, ValueDtype>> = {
  Int8Array: 'int8',
  Int16Array: 'int16',
  Int32Array: 'int32',
  Uint8Array: 'uint8',
  Uint8ClampedArray: 'uint8',
  Uint16Array: 'uint16',
  Uint32Array: 'uint32',
  Float16Array: 'float16',
  Float32Array: 'float32',
  Float64Array: 'float64',
  BigInt64Array: 'bigint64',
  BigUint64Array: 'biguint64',
};

/**
 * A plugin's dtype: values of any JavaScript type, stored as a built-in dtype.
 * @example { name: 'url', base: 'string', encode: (url: URL) => url.href, decode: (href: string) => new URL(href) }
 */
export interface CustomDtype {
  readonly name: string;
  readonly base: ValueDtype;
  encode(value: unknown): unknown;
  decode(stored: unknown): unknown;
}

export const isValueDtype = (name: string): name is ValueDtype => Object.hasOwn(DTYPES, name);
export const isTypedArray = (value: unknown): value is TypedArray => ArrayBuffer.isView(value) && 'length' in value;
export const dtypeOfArray = (array: TypedArray): ValueDtype => ARRAY_DTYPES[array[Symbol.toStringTag]];

/** Integers, floats and bigints: what pandas calls `number`. */
export function isNumeric(dtype: ValueDtype): boolean {
  const { kind } = DTYPES[dtype];
  return kind === 'integer' || kind === 'float' || kind === 'bigint';
}

/** What a gap of this dtype reads as. */
export function missingOf(dtype: ValueDtype): number | null {
  const { kind } = DTYPES[dtype];
  return kind === 'integer' || kind === 'float' || kind === 'timedelta' ? NaN : null;
}

/** `null`, `undefined`, `NaN` and an invalid Date all mean missing. */
export function isMissing(value: unknown): boolean {
  return value == null || value !== value || (value instanceof Date && Number.isNaN(value.getTime()));
}

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === 'function';
