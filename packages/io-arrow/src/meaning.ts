import {
  columnToArray,
  concatBytes,
  DTYPES,
  encodeColumn,
  LAST_DATE_MS,
  makeColumn,
  mapValues,
  plainAllocate,
  TICKS_PER_MS,
  valuesOf,
  viewOf,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { BigIntArray, Column, NumberArray, Text, TimeUnit, ValueDtype } from '@blockframe/core/kit';
import { nearestDoubles } from './bytes.ts';
import { bigEndianInteger, decimalColumn } from './decimal.ts';
import { joinAsDoubles } from './join-numbers.ts';
import { asJsonIfValid, byteStrings, checkUtf8 } from './text.ts';

export type Tick = 'day' | 's' | TimeUnit;

/**
 * What a file's raw values stand for. Both readers first make a raw column, of machine numbers or of byte
 * strings in the layout of text, so that each conversion is written once.
 */
export type Meaning =
  | { readonly kind: 'raw' | 'text' | 'json' | 'binary' | 'uuid' | 'half' | 'int96' }
  | { readonly kind: 'integer'; readonly dtype: ValueDtype }
  | { readonly kind: 'instant' | 'duration'; readonly tick: Tick }
  | { readonly kind: 'decimal'; readonly scale: number; readonly littleEndian?: boolean };

const MS_PER_TICK: Readonly<Partial<Record<Tick, number>>> = { day: 86_400_000, s: 1000 };
const JULIAN_DAY_OF_1970 = 2_440_588;

/** Whether 64-bit integers of this meaning may be read as doubles. `exact` keeps plain ones as bigints. */
export const allowsDoubles = (meaning: Meaning, exact: boolean): boolean =>
  meaning.kind === 'raw'
    ? !exact
    : meaning.kind === 'duration' || (meaning.kind === 'instant' && meaning.tick !== 'us' && meaning.tick !== 'ns');

/** Doubles are converted in place: only `joinNumbers` makes them, in memory of their own. */
function toMilliseconds({ dtype, values }: Column, tick: Tick): Float64Array {
  const ticks =
    dtype === 'int64'
      ? (values as Float64Array)
      : dtype === 'bigint64'
        ? nearestDoubles(values as BigIntArray)
        : new Float64Array(values as NumberArray);
  const factor = MS_PER_TICK[tick] ?? 1;
  const divisor = TICKS_PER_MS[tick as TimeUnit] ?? 1;
  if (divisor > 1) for (let i = 0; i < ticks.length; i++) ticks[i] /= divisor;
  if (factor > 1) for (let i = 0; i < ticks.length; i++) ticks[i] *= factor;
  return ticks;
}

function instants(raw: Column, tick: Tick): Column {
  if (tick === 'us' || tick === 'ns') return makeColumn({ dtype: 'datetime', values: raw.values, unit: tick });
  const values = toMilliseconds(raw, tick);
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) > LAST_DATE_MS) throw new Error('a date is infinite, or beyond the year 275760');
  }
  return makeColumn({ dtype: 'datetime', values });
}

/** Spark's and Impala's timestamps: nanoseconds of the day, then the Julian day. */
function int96Instants(text: Text): Column {
  const nanoseconds = byteStrings(text).map((bytes) => {
    const view = viewOf(bytes);
    return BigInt(view.getInt32(8, true) - JULIAN_DAY_OF_1970) * 86_400_000_000_000n + view.getBigInt64(0, true);
  });
  // Years such as 9999 are beyond 64 bits of nanoseconds, and their writers count in microseconds.
  for (const [unit, step] of [['ns', 1n] as const, ['us', 1000n] as const]) {
    if (!nanoseconds.every((value) => BigInt.asIntN(64, value / step) * step === value)) continue;
    return makeColumn({ dtype: 'datetime', unit, values: BigInt64Array.from(nanoseconds, (value) => value / step) });
  }
  throw new Error('it has both nanoseconds and years outside 1678 to 2261');
}

function integers({ values }: Column, dtype: ValueDtype): Column {
  const array = new DTYPES[dtype].array!(values.length);
  array.set(values as never);
  return makeColumn({ dtype, values: array });
}

function unscaledDecimals({ dtype, values }: Column, littleEndian = false): bigint[] {
  if (dtype !== 'string') return Array.from(values as Int32Array, BigInt);
  return byteStrings(values as Text).map((bytes) => bigEndianInteger(littleEndian ? bytes.toReversed() : bytes));
}

function uuidText(bytes: Uint8Array): string {
  const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function halves({ chunks }: Text): Column {
  const bytes = concatBytes(chunks.map(({ bytes, offsets }) => bytes.subarray(offsets[0], offsets.at(-1))));
  return makeColumn({ dtype: 'float16', values: new Uint16Array(bytes.buffer) });
}

function convertValues(raw: Column, meaning: Meaning): Column {
  const text = raw.values as Text;
  switch (meaning.kind) {
    case 'integer':
      return integers(raw, meaning.dtype);
    case 'instant':
      return instants(raw, meaning.tick);
    case 'duration':
      return makeColumn({ dtype: 'timedelta', values: toMilliseconds(raw, meaning.tick) });
    case 'decimal':
      return decimalColumn(unscaledDecimals(raw, meaning.littleEndian), meaning.scale);
    case 'int96':
      return int96Instants(text);
    case 'half':
      return halves(text);
    case 'uuid':
      return encodeColumn(byteStrings(text).map(uuidText), 'string', plainAllocate)!;
    default:
      return makeColumn({ dtype: 'object', values: byteStrings(text).map((bytes) => bytes.slice()) });
  }
}

/** The column that a raw one stands for. 64-bit integers may still be bigints: see `narrowBigints`. */
export function interpret(raw: Column, meaning: Meaning): Column {
  if (meaning.kind === 'raw') return raw;
  if (meaning.kind === 'text' || meaning.kind === 'json') {
    checkUtf8(raw.values as Text);
    return meaning.kind === 'json' ? asJsonIfValid(raw) : raw;
  }
  if (meaning.kind === 'binary') return mapValues(withoutDictionary(raw), (values) => convertValues(values, meaning));
  const { dtype, values, unit } = convertValues(makeColumn({ dtype: raw.dtype, values: raw.values }), meaning);
  return makeColumn({ ...raw, dtype, values, unit });
}

/** `int64` where every value is a safe integer. */
export function narrowBigints(column: Column): Column {
  const doubles = DTYPES[column.dtype].kind === 'bigint' && joinAsDoubles([valuesOf(column)], column.values.length);
  return doubles ? makeColumn({ ...column, dtype: 'int64', values: doubles.values }) : column;
}

function isoText(ticks: bigint, unit: TimeUnit): string {
  const perMs = BigInt(TICKS_PER_MS[unit]);
  const rest = ((ticks % perMs) + perMs) % perMs;
  const finer = rest === 0n ? '' : String(perMs + rest).slice(1);
  return new Date(Number((ticks - rest) / perMs)).toISOString().replace('Z', `${finer}Z`);
}

/** A column's rows as they stand inside lists and structs: gaps are null, and dates are ISO 8601 text. */
export function nestedValues(column: Column): unknown[] {
  const dated = column.dtype === 'datetime';
  const asText = ({ values, unit }: Column): Column =>
    makeColumn({ dtype: 'object', values: Array.from(values as BigIntArray, (ticks) => isoText(BigInt(ticks), unit)) });
  return columnToArray(dated ? mapValues(column, asText) : column).map((value) => {
    if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) return Number(value);
    return value === value ? value : null;
  });
}

/** Lists and structs as `json`, or as `object` if they hold what JSON cannot: bytes or an infinity. */
export const nestedColumn = (rows: readonly unknown[]): Column =>
  encodeColumn(rows, 'json', plainAllocate) ?? encodeColumn(rows, 'object', plainAllocate)!;
