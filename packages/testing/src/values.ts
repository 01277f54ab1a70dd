import fc from 'fast-check';
import type { Arbitrary } from 'fast-check';

export const INTEGER_DTYPES = ['int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32'] as const;
export const FLOAT_DTYPES = ['float16', 'float32', 'float64'] as const;
export const NUMBER_DTYPES = [...INTEGER_DTYPES, ...FLOAT_DTYPES] as const;
export const BIGINT_DTYPES = ['bigint64', 'biguint64'] as const;
export const ORDERED_DTYPES = [
  ...NUMBER_DTYPES,
  ...BIGINT_DTYPES,
  'bool',
  'string',
  'category',
  'datetime',
  'timedelta',
] as const;
export const ALL_DTYPES = [...ORDERED_DTYPES, 'json', 'object'] as const;

export type TestDtype = (typeof ALL_DTYPES)[number];

const integers = (min: number, max: number): Arbitrary<number> =>
  fc.oneof(fc.integer({ min, max }), fc.integer({ min: Math.max(min, -9), max: 9 }), fc.constantFrom(min, max));

const floats = (any: Arbitrary<number>, largest: number, smallest: number): Arbitrary<number> =>
  fc.oneof(
    { weight: 4, arbitrary: fc.integer({ min: -800, max: 800 }).map((eighths) => eighths / 8) },
    { weight: 2, arbitrary: any },
    { weight: 1, arbitrary: fc.constantFrom(0, -0, Infinity, -Infinity, largest, -largest, smallest) },
  );

const halves = fc
  .tuple(fc.integer({ min: -2047, max: 2047 }), fc.integer({ min: -24, max: 5 }))
  .map(([steps, exponent]) => steps * 2 ** exponent);

const text = fc.oneof(
  fc.constantFrom(
    '',
    ' ',
    'a',
    'NA',
    'null',
    '007',
    '1',
    'é',
    '杉',
    '😀',
    '\uffff',
    '\ufeffa',
    'a,b',
    'a\nb',
    '"',
    '__proto__',
  ),
  fc.string({ maxLength: 6 }),
  fc.string({ unit: 'binary', maxLength: 50 }),
);

const json = fc
  .jsonValue({ maxDepth: 2 })
  .filter((value) => value !== null)
  .map((value) => JSON.parse(JSON.stringify(value)) as unknown);

const VALUES: Readonly<Record<TestDtype, Arbitrary<unknown>>> = {
  int8: integers(-128, 127),
  int16: integers(-32768, 32767),
  int32: integers(-(2 ** 31), 2 ** 31 - 1),
  int64: integers(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER),
  uint8: integers(0, 255),
  uint16: integers(0, 65535),
  uint32: integers(0, 2 ** 32 - 1),
  float16: floats(halves, 65504, 2 ** -24),
  float32: floats(fc.float({ noNaN: true }), (2 - 2 ** -23) * 2 ** 127, 2 ** -149),
  float64: floats(fc.double({ noNaN: true }), Number.MAX_VALUE, Number.MIN_VALUE),
  bigint64: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
  biguint64: fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }),
  bool: fc.boolean(),
  string: text,
  category: text,
  datetime: fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true }),
  timedelta: fc.integer({ min: -1e12, max: 1e12 }),
  json,
  object: fc.constantFrom<unknown>(new Map([[1, 2]]), new Set(), /x/, 1, 'a'),
};

/**
 * Present values of a dtype, with its extremes, infinities and -0 among them.
 * @example fc.array(valueOf('int8'))
 */
export const valueOf = (dtype: TestDtype): Arbitrary<unknown> => VALUES[dtype];

/**
 * What a gap of the dtype reads as.
 * @example gapOf('int8') // NaN
 */
export const gapOf = (dtype: TestDtype): number | null => (/^(u?int|float|timedelta)/.test(dtype) ? NaN : null);
