import { DTYPES, isMissing, isNumeric, LAST_DATE_MS } from '../dtypes.ts';
import type { BigIntArray, CustomDtype, Dtype, NumberArray, ValueDtype } from '../dtypes.ts';
import { perArrayType } from '../codegen.ts';
import { BlockframeError, cellName, quote } from '../errors.ts';
import { formatDatetimes, parseDatetimes } from '../parse/iso-date.ts';
import { NOT_A_NUMBER, NumberParser, parseNumberText } from '../parse/number.ts';
import { columnFromValues, encodeColumn } from './build.ts';
import { layoutOf, makeColumn, plainAllocate } from './column.ts';
import type { Allocate, Column } from './column.ts';
import { encodeHalves } from './float16.ts';
import { countPresent, gapsColumn, toSparse } from './gaps.ts';
import { columnToArray, toNumbers, valueAt } from './read.ts';
import { mapValues, toDense, toDictionary, withoutDictionary } from './storage.ts';
import { isWellFormed } from './text-builder.ts';
import { stringifyJson } from '../parse/json-text.ts';
import { TextCursor } from './text.ts';
import type { Text } from './text.ts';

export type CastTarget = Dtype | CustomDtype;

/** Throws for the value at a position. */
type Refuse = (position: number) => never;

/** The first number that is not whole or is out of bounds, or -1. NaN is a gap, and passes. */
const firstMisfit = /* @__PURE__ */ perArrayType((numbers: NumberArray, min: number, max: number): number => {
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    if (value < min || value > max || Math.floor(value) < value) return i;
  }
  return -1;
});

function castNumbers(source: Column, dtype: ValueDtype, refuse: Refuse, allocate: Allocate): Column {
  const { kind, array, min = -LAST_DATE_MS, max = LAST_DATE_MS } = DTYPES[dtype];
  const numbers = toNumbers(source);
  if (dtype === 'float16') return makeColumn({ dtype, values: encodeHalves(numbers) });
  const exact = kind !== 'float' && (kind !== 'timedelta' || DTYPES[source.dtype].kind === 'bigint');
  if (exact) {
    const misfit = kind === 'bool' ? firstMisfit(numbers, 0, 1) : firstMisfit(numbers, Number(min), Number(max));
    if (misfit >= 0) refuse(misfit);
  }
  const keepsNaN = kind === 'float' || array === Float64Array;
  const entries = keepsNaN ? source : toSparse(source);
  const present = entries === source ? numbers : toNumbers(makeColumn({ ...entries, presence: null }));
  const values = allocate(array!, present.length) as NumberArray;
  values.set(present);
  // Adding 0 turns -0 into 0.
  if (exact && keepsNaN) for (let i = 0; i < values.length; i++) values[i] += 0;
  return makeColumn({ dtype, values, presence: entries.presence });
}

function castToBigints(source: Column, dtype: ValueDtype, refuse: Refuse): Column {
  const { min, max } = DTYPES[dtype];
  const items = layoutOf(source) === 'bigints' && source.unit === 'ms' ? (source.values as BigIntArray) : null;
  const list = Array.from(items ?? (source.dtype === 'object' ? columnToArray(source) : toNumbers(source)));
  list.forEach((item, position) => {
    const whole = typeof item === 'bigint' || Number.isInteger(item);
    if (whole ? (item as bigint) < min! || (item as bigint) > max! : !isMissing(item)) refuse(position);
  });
  return encodeColumn(list, dtype, plainAllocate)!;
}

function textOf(value: unknown): string | null {
  if (isMissing(value)) return null;
  if (value instanceof Date) return value.toISOString();
  if (typeof value === 'object') return stringifyJson(value) ?? String(value);
  return Object.is(value, -0) ? '-0' : String(value);
}

function castToText(source: Column, refuse: Refuse): Column {
  const texts = source.dtype === 'datetime' ? formatDatetimes(source) : columnToArray(source).map(textOf);
  return encodeColumn(texts, 'string', plainAllocate) ?? refuse(texts.findIndex((text) => !isWellFormed(text ?? '')));
}

/** A value of a text, `json` or `object` column as a number or a bigint; undefined if it is neither. */
function numberOf(value: unknown, dtype: ValueDtype): number | bigint | undefined {
  if (isMissing(value)) return NaN;
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  if (typeof value === 'boolean' || value instanceof Date) return Number(value);
  if (typeof value !== 'string') return undefined;
  if (dtype === 'bool' && /^(true|false)$/i.test(value)) return +(value.length === 4);
  return parseNumberText(value);
}

function parseDoubles(text: Text, refuse: Refuse): Column {
  const values = new Float64Array(text.length);
  const at = new TextCursor(text);
  const parser = new NumberParser();
  for (let i = 0; i < values.length; i++) {
    if (parser.parse(at.seek(i).bytes, at.start, at.end) === NOT_A_NUMBER) refuse(i);
    values[i] = parser.value;
  }
  return makeColumn({ dtype: 'float64', values });
}

function castParsed(source: Column, dtype: ValueDtype, refuse: Refuse, allocate: Allocate): Column {
  if (source.dtype === 'string' && isNumeric(dtype) && DTYPES[dtype].kind !== 'bigint')
    return castNumbers(parseDoubles(source.values as Text, refuse), dtype, refuse, allocate);
  const list = source.dtype === 'string' && dtype === 'datetime' ? undefined : columnToArray(source);
  if (!list || (dtype === 'datetime' && list.some((value) => typeof value === 'string'))) {
    const text = source.dtype === 'string' ? source : castToText(source, refuse);
    return mapValues(text, (values, rowOf) => parseDatetimes(values.values as Text, (at) => refuse(rowOf(at))));
  }
  const numbers = list.map((value, position) => numberOf(value, dtype) ?? refuse(position));
  if (DTYPES[dtype].kind === 'bigint')
    return castToBigints(makeColumn({ dtype: 'object', values: numbers }), dtype, refuse);
  const doubles = makeColumn({ dtype: 'float64', values: Float64Array.from(numbers, Number) });
  return castNumbers(doubles, dtype, refuse, allocate);
}

function castValues(source: Column, dtype: ValueDtype, refuse: Refuse, allocate: Allocate): Column {
  if (source.length === 0) return gapsColumn(dtype, 0);
  if (dtype === 'string') return castToText(source, refuse);
  if (dtype === 'json' || dtype === 'object') {
    const list = columnToArray(source);
    const unfit = (value: unknown): boolean => !isMissing(value) && stringifyJson(value) === undefined;
    return encodeColumn(list, dtype, allocate) ?? refuse(list.findIndex(unfit));
  }
  const layout = layoutOf(source);
  if (layout === 'text' || layout === 'objects') return castParsed(source, dtype, refuse, allocate);
  // A date as a number is its milliseconds, so a finer one would lose digits.
  if (source.unit !== 'ms' && isNumeric(dtype)) {
    const perMs = source.unit === 'us' ? 1000n : 1_000_000n;
    const finer = (source.values as BigIntArray).findIndex((ticks) => ticks % perMs !== 0n);
    if (finer >= 0) refuse(finer);
  }
  if (DTYPES[dtype].kind === 'bigint') return castToBigints(source, dtype, refuse);
  return castNumbers(source, dtype, refuse, allocate);
}

/** Stores JavaScript values as a plugin's dtype. */
export function encodeCustom(values: readonly unknown[], custom: CustomDtype, name: string | null): Column {
  const stored = values.map((value, row) => {
    try {
      return isMissing(value) ? null : custom.encode(value);
    } catch (cause) {
      const message = `${cellName(name, row)}: ${quote(value)} is not a valid ${custom.name}.`;
      throw new BlockframeError('BAD_CAST', message, { column: name ?? undefined, row, cause });
    }
  });
  return makeColumn({ ...castColumn(columnFromValues(stored), custom.base, name), custom });
}

/**
 * The column in another dtype. A value that would change is an error that names its row and `name`,
 * unless the target is a float dtype. A plugin's dtype is cast from the values that it stores.
 * @example castColumn(column, 'int8', 'age')
 */
export function castColumn(
  column: Column,
  target: CastTarget,
  name: string | null = null,
  allocate: Allocate = plainAllocate,
): Column {
  if (typeof target === 'object') {
    return column.custom === target ? column : encodeCustom(columnToArray(column), target, name);
  }
  if (target === 'category') {
    // Gaps alone are inferred as float64, but categories are far more often text.
    const untyped = column.dtype === 'float64' && !column.categorical && countPresent(column) === 0;
    return makeColumn({ ...toDictionary(untyped ? gapsColumn('string', column.length) : column), categorical: true });
  }
  const source = column.custom && target !== 'object' ? makeColumn({ ...column, custom: null }) : column;
  if (source.dtype === target && !source.custom) return source.categorical ? withoutDictionary(source) : source;
  const cast = mapValues(source, (values, rowOf) => {
    const refuse: Refuse = (position) => {
      const row = rowOf(position);
      const value = quote(valueAt(source, row));
      const message = `${cellName(name, row)}: ${value} does not fit ${target}. Choose a dtype that holds it, or replace the value.`;
      throw new BlockframeError('BAD_CAST', message, { column: name ?? undefined, row });
    };
    return castValues(values, target, refuse, allocate);
  });
  // A column that was sparse only because its dtype has no NaN is faster dense, once it can be.
  return cast.presence && 2 * cast.presence.count > cast.length && !cast.codes ? toDense(cast) : cast;
}
