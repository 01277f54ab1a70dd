// What each reduction must give, worked out from plain arrays in exact arithmetic.
import fc from 'fast-check';
import type { Arbitrary } from 'fast-check';
import { columnCases } from '../columns.ts';
import type { ColumnCase, ColumnOptions } from '../columns.ts';
import { FLOAT_DTYPES, gapOf, valueOf } from '../values.ts';
import type { TestDtype } from '../values.ts';
import { toDouble, toUnits, UNIT_BITS } from './exact.ts';

export interface ReductionOptions {
  skipna?: boolean;
  minCount?: number;
  ddof?: number;
  q?: number;
  interpolation?: string;
}

/** The right answer, and how far from it rounding may leave a number or a date. */
export interface Expected {
  readonly value: unknown;
  readonly slack: number;
}

/** The value of a reduction that must throw. */
export const NO_ANSWER = Symbol('no answer');

const EPSILON = 2 ** -52;
const ONE = 1n << UNIT_BITS;

const exactly = (value: unknown): Expected => ({ value, slack: 0 });
const isGap = (value: unknown): boolean => value === null || value !== value;
const total = (terms: bigint[]): bigint => terms.reduce((sum, term) => sum + term, 0n);
const magnitude = (numbers: number[]): number => numbers.reduce((sum, value) => sum + Math.abs(value), 0);

/**
 * The order of values of one type; text goes by code point.
 * @example ['b', 'a'].sort(compareModel)
 */
export function compareModel(a: unknown, b: unknown): number {
  const key = (value: unknown): number =>
    (typeof value === 'string'
      ? [...value].map((letter) => letter.codePointAt(0)!.toString(16).padStart(6, '0')).join('')
      : value) as number;
  return key(a) < key(b) ? -1 : +(key(a) > key(b));
}

function sumModel(values: unknown[], dtype: TestDtype, divisor: number): Expected {
  const numbers = values.map(Number);
  const infinite = numbers.filter((value) => !Number.isFinite(value));
  if (infinite.length > 0) return exactly(infinite.reduce((sum, value) => sum + value));
  const sum = toDouble(total(values.map((value, i) => toUnits(typeof value === 'bigint' ? value : numbers[i]))), ONE);
  return { value: sum / divisor, slack: dtype.startsWith('float') ? (16 * EPSILON * magnitude(numbers)) / divisor : 0 };
}

function momentModel(name: string, numbers: number[], ddof: number): Expected {
  const n = numbers.length;
  if (n <= ({ skew: 2, kurt: 3 }[name] ?? ddof) || !numbers.every(Number.isFinite)) return exactly(NaN);
  const units = numbers.map(toUnits);
  const sum = total(units);
  const deviations = units.map((value) => BigInt(n) * value - sum);
  const moment = (power: bigint): number =>
    toDouble(total(deviations.map((deviation) => deviation ** power)), (BigInt(n) * ONE) ** power);
  const m2 = moment(2n);
  if (m2 === 0) return exactly(0);
  if (name === 'skew') return { value: (n * Math.sqrt(n - 1) * moment(3n)) / ((n - 2) * m2 ** 1.5), slack: 1e-12 * n };
  if (name === 'kurt')
    return {
      value: (((n + 1) * n * moment(4n)) / m2 ** 2 - 3 * (n - 1)) * ((n - 1) / (n - 2) / (n - 3)),
      slack: 1e-12 * n,
    };
  const value = name === 'var' ? m2 / (n - ddof) : Math.sqrt(m2 / (n - ddof) / (name === 'sem' ? n : 1));
  return { value, slack: 64 * EPSILON * value };
}

function quantileModel(numbers: number[], q: number, interpolation: string): Expected {
  const sorted = [...numbers].sort(compareModel);
  const rank = (sorted.length - 1) * q;
  const [lower, upper] = [sorted[Math.floor(rank)] ?? NaN, sorted[Math.ceil(rank)] ?? NaN];
  const nearest = rank % 1 === 0.5 ? 2 * Math.round(rank / 2) : Math.round(rank);
  const picked = { lower, higher: upper, nearest: sorted[nearest] ?? NaN }[interpolation];
  if (picked !== undefined || lower === upper) return exactly(picked ?? lower);
  const share = interpolation === 'midpoint' ? 0.5 : rank % 1;
  return {
    value: lower * (1 - share) + upper * share,
    slack: 2 * EPSILON * magnitude([lower, upper]) + Number.MIN_VALUE,
  };
}

function computedModel(name: string, values: unknown[], dtype: TestDtype, options: ReductionOptions): Expected {
  const numbers = values.map(Number);
  if (name === 'sum' && dtype.startsWith('big')) return exactly(total(values as bigint[]));
  if (name === 'sum' || name === 'mean') return sumModel(values, dtype, name === 'sum' ? 1 : values.length);
  if (name === 'prod')
    return exactly(!dtype.startsWith('float') && numbers.includes(0) ? 0 : numbers.reduce((a, b) => a * b, 1));
  if (name === 'median') return quantileModel(numbers, 0.5, 'midpoint');
  if (name === 'quantile') return quantileModel(numbers, options.q ?? 0.5, options.interpolation ?? 'linear');
  return momentModel(name, numbers, options.ddof ?? 1);
}

/**
 * What the named reduction gives for the values of a column, gaps included.
 * @example reductionModel('mean', [1, NaN, 3], 'float64').value // 2
 */
export function reductionModel(
  name: string,
  rows: unknown[],
  dtype: TestDtype,
  options: ReductionOptions = {},
): Expected {
  const { skipna = true, minCount = 0 } = options;
  const values = rows.filter((value) => !isGap(value));
  const short = values.length < minCount || (!skipna && values.length < rows.length);
  if (name === 'count' || name === 'size') return exactly((name === 'size' ? rows : values).length);
  if (name === 'any' || name === 'all')
    return exactly(name === 'all' ? values.every(Boolean) : short || values.some(Boolean));
  if (name === 'first' || name === 'last')
    return exactly((skipna ? values : rows).at(name === 'last' ? -1 : 0) ?? gapOf(dtype));
  if (/min$|max$/.test(name)) {
    const sign = name.endsWith('max') ? 1 : -1;
    const best = short
      ? undefined
      : values.reduce((kept, value) => (sign * compareModel(value, kept) > 0 ? value : kept), values[0]);
    return exactly(name.length === 3 ? (best ?? gapOf(dtype)) : best === undefined ? NO_ANSWER : rows.indexOf(best));
  }
  const { value, slack } = short
    ? exactly(name === 'sum' && dtype.startsWith('big') ? null : NaN)
    : computedModel(name, values, dtype, options);
  if (dtype !== 'datetime' || name === 'std') return { value, slack };
  return { value: value === value ? new Date(Math.floor(value as number)) : null, slack: Math.ceil(slack) };
}

/**
 * The running reduction of the values: at each row with a value, the reduction of the rows so far.
 * @example cumulativeModel('cumsum', [1, NaN, 3], 'int8').map(({ value }) => value) // [1, NaN, 4]
 */
export function cumulativeModel(
  name: string,
  rows: unknown[],
  dtype: TestDtype,
  options: ReductionOptions = {},
): Expected[] {
  return rows.map((value, row) =>
    reductionModel(name.slice(3), rows.slice(0, row + 1), dtype, isGap(value) ? { skipna: false } : options),
  );
}

/**
 * Whether a result is the expected one: of its type, and within its slack. The two zeros are equal.
 * @example meetsModel(series.sum(), reductionModel('sum', values, 'float64'))
 */
export function meetsModel(actual: unknown, { value, slack }: Expected): boolean {
  if (typeof actual !== typeof value || isGap(actual) || isGap(value)) return Object.is(actual, value);
  if (typeof value !== 'number' && !(value instanceof Date)) return actual === value;
  return (
    Number(actual) === Number(value) ||
    (Number.isFinite(Number(actual) - Number(value)) && Math.abs(Number(actual) - Number(value)) <= slack)
  );
}

/**
 * Like `columnCases`, with doubles whose fourth powers neither overflow nor vanish, some around a large mean.
 * @example fc.property(moderateCases(['float64', 'int8']), ...)
 */
export function moderateCases(dtypes: readonly TestDtype[], options: ColumnOptions = {}): Arbitrary<ColumnCase> {
  const moderate = valueOf('float32').filter((value) => Math.abs(value as number) < 1e30 || !Number.isFinite(value));
  const clustered = fc.integer({ min: -99, max: 99 }).map((step) => 1e9 + step / 1000);
  return fc.tuple(fc.constantFrom(...dtypes), fc.boolean()).chain(([dtype, cluster]) => {
    const value = dtype === FLOAT_DTYPES[2] ? (cluster ? clustered : moderate) : undefined;
    return columnCases({ ...options, dtypes: [dtype], value });
  });
}

const NUMBERS = [
  'int8',
  'int16',
  'int32',
  'int64',
  'uint8',
  'uint16',
  'uint32',
  ...FLOAT_DTYPES,
  'bool',
  'bigint64',
  'biguint64',
] as const;
const MEASURES = [...NUMBERS, 'timedelta', 'datetime'] as const;
const ORDERED = [...MEASURES, 'string', 'category'] as const;
const skipna = fc.constantFrom(true, true, false);
const skips = fc.record({ skipna }, { noNullPrototype: true });
const counts = fc.record({ skipna, minCount: fc.constantFrom(0, 0, 1, 4) });
const spreads = fc.record({ skipna, ddof: fc.nat(2) });
const shares = fc.record({
  q: fc.nat(40).map((step) => step / 40),
  interpolation: fc.constantFrom('linear', 'lower', 'higher', 'midpoint', 'nearest'),
});

/**
 * Each reduction with the dtypes and the options that it takes.
 * @example for (const [name, dtypes, options] of REDUCTION_CASES) test(name, ...)
 */
export const REDUCTION_CASES: readonly (readonly [string, readonly TestDtype[], Arbitrary<ReductionOptions>])[] = [
  ['sum', [...NUMBERS, 'timedelta'], counts],
  ['prod', NUMBERS, counts],
  ['count', [...ORDERED, 'json', 'object'], fc.constant({})],
  ['quantile', MEASURES, shares],
  ['std', MEASURES, spreads],
  ...['mean', 'median'].map((name) => [name, MEASURES, skips] as const),
  ...['var', 'sem'].map((name) => [name, NUMBERS, spreads] as const),
  ...['skew', 'kurt', 'any', 'all'].map((name) => [name, NUMBERS, skips] as const),
  ...['min', 'max'].map((name) => [name, ORDERED, counts] as const),
  ...['argmin', 'argmax', 'idxmin', 'idxmax'].map((name) => [name, ORDERED, skips] as const),
];
