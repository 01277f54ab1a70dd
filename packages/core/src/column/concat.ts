import { DTYPES, isNumeric, TICKS_PER_MS } from '../dtypes.ts';
import type { TimeUnit, ValueDtype } from '../dtypes.ts';
import { BlockframeError } from '../errors.ts';
import { columnFromValues } from './build.ts';
import { castColumn } from './cast.ts';
import { codesType, makeColumn, valuesOf } from './column.ts';
import type { Column } from './column.ts';
import { countPresent, toSparse } from './gaps.ts';
import { joinIndicators } from './indicator.ts';
import { presenceFromRows, presentRows } from './presence.ts';
import type { Presence } from './presence.ts';
import { columnToArray } from './read.ts';
import { compactDictionary, mapValues, toDense, toDictionary, withoutDictionary } from './storage.ts';
import { sliceColumn } from './take.ts';
import { concatValues, gatherInto, sequence } from './values.ts';

const NUMBERS_BY_WIDTH: readonly ValueDtype[] = [
  'uint8',
  'int8',
  'uint16',
  'int16',
  'uint32',
  'int32',
  'int64',
  'bigint64',
  'biguint64',
];

/** The narrowest dtype that holds every value of both, or undefined if that depends on the values. */
export function commonDtype(a: ValueDtype, b: ValueDtype): ValueDtype | undefined {
  if (a === b) return a;
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  const infos = [DTYPES[a], DTYPES[b]];
  if (infos.every(({ kind }) => kind !== 'float')) {
    return NUMBERS_BY_WIDTH.find((wide) =>
      infos.every(({ min, max }) => DTYPES[wide].min! <= min! && max! <= DTYPES[wide].max!),
    );
  }
  if (infos.some(({ kind }) => kind === 'bigint')) return undefined;
  return infos.every(({ kind }) => kind === 'float') && a !== 'float64' && b !== 'float64' ? 'float32' : 'float64';
}

/** A datetime column in a unit at least as fine as its own. */
export function toTimeUnit(column: Column, unit: TimeUnit): Column {
  if (column.unit === unit) return column;
  const factor = BigInt(TICKS_PER_MS[unit] / TICKS_PER_MS[column.unit]);
  return mapValues(toSparse(column), ({ values }, rowOf) => {
    const ticks = BigInt64Array.from(values as Float64Array, (value, position) => {
      const scaled = BigInt(value) * factor;
      if (BigInt.asIntN(64, scaled) === scaled) return scaled;
      const row = rowOf(position);
      const message = `Row ${row}: dates with nanoseconds reach from 1678 to 2261, and this one is outside.`;
      throw new BlockframeError('OUT_OF_RANGE', message, { row });
    });
    return makeColumn({ dtype: 'datetime', values: ticks, unit });
  });
}

export function finestUnit(columns: readonly Column[]): TimeUnit {
  return columns.reduce<TimeUnit>(
    (finest, { unit }) => (TICKS_PER_MS[unit] > TICKS_PER_MS[finest] ? unit : finest),
    'ms',
  );
}

function appendRows(rows: Int32Array, next: number, own: Int32Array, offset: number): number {
  for (let i = 0; i < own.length; i++) rows[next + i] = offset + own[i];
  return next + own.length;
}

function joinPresence(parts: readonly Column[]): Presence | null {
  if (parts.every((part) => !part.presence)) return null;
  const rows = new Int32Array(parts.reduce((total, part) => total + (part.presence?.count ?? part.length), 0));
  let next = 0;
  let offset = 0;
  for (const { presence, length } of parts) {
    next = appendRows(rows, next, presence ? presentRows(presence) : sequence(length), offset);
    offset += length;
  }
  return presenceFromRows(rows, offset);
}

function joinDictionaries(columns: readonly Column[]): Pick<Column, 'values' | 'codes'> {
  const [first] = columns;
  if (
    columns.every(
      (column) => column.values === first.values && column.codes?.constructor === first.codes?.constructor,
    ) &&
    first.codes
  ) {
    return { values: first.values, codes: concatValues(columns.map((column) => column.codes!)) as Column['codes'] };
  }
  const parts = columns.map((column) => {
    const part = toDictionary(column);
    return part.values.length > part.codes!.length ? compactDictionary(part) : part;
  });
  const all = makeColumn({ ...valuesOf(first), values: concatValues(parts.map((part) => part.values)) });
  const merged = toDictionary(all);
  const codes = new (codesType(merged.values.length))(parts.reduce((total, part) => total + part.codes!.length, 0));
  let entry = 0;
  let value = 0;
  for (const part of parts) {
    gatherInto(codes.subarray(entry), merged.codes!.subarray(value), part.codes!);
    entry += part.codes!.length;
    value += part.values.length;
  }
  return { values: merged.values, codes };
}

/** Joins columns whose values are held alike. They keep a dictionary if most of their entries had one. */
function joinAlike(columns: readonly Column[], categorical: boolean): Column {
  const indicator = joinIndicators(columns, () => joinPresence(columns));
  if (indicator) return indicator;
  const entries = (column: Column): number => (column.codes ?? column.values).length;
  const coded = columns.reduce((lead, column) => lead + (column.codes ? entries(column) : -entries(column)), 0) > 0;
  if (coded || categorical) {
    const parts = columns.map(toSparse);
    return makeColumn({ ...parts[0], ...joinDictionaries(parts), presence: joinPresence(parts), categorical });
  }
  const filled = columns.reduce((lead, column) => lead + 2 * entries(column) - column.length, 0) > 0;
  const parts = columns.map(filled && columns.some((column) => !column.presence) ? toDense : withoutDictionary);
  const values = concatValues(parts.map((part) => part.values));
  return makeColumn({ ...parts[0], values, presence: joinPresence(parts), categorical });
}

/**
 * One or more columns end to end, in a dtype that holds every value. A column of gaps alone has no say in
 * the dtype, and the result is a `category` if all the others are.
 */
export function concatColumns(columns: readonly Column[]): Column {
  if (columns.length === 1) return columns[0];
  const [first] = columns;
  const differs = (column: Column): boolean =>
    column.dtype !== first.dtype || column.custom !== first.custom || column.categorical !== first.categorical;
  const filled = columns.some(differs) ? columns.filter((column) => countPresent(column) > 0) : columns;
  const deciding = filled.length > 0 ? filled : [first];
  const [model] = deciding;
  const dtype = deciding.reduce<ValueDtype | undefined>(
    (common, column) => (column.custom === model.custom ? common && commonDtype(common, column.dtype) : undefined),
    model.dtype,
  );
  if (!dtype) return columnFromValues(columns.map(columnToArray).flat());
  const unit = finestUnit(deciding);
  const convert = (column: Column): Column =>
    toTimeUnit(column.dtype === dtype ? column : castColumn(column, dtype), unit);
  const speaks = new Set(deciding);
  const parts = columns.map((column) => {
    if (speaks.has(column)) return convert(column);
    const presence = presenceFromRows(new Int32Array(0), column.length);
    return makeColumn({ ...convert(sliceColumn(model, 0, 0)), presence });
  });
  return joinAlike(
    parts,
    deciding.every((column) => column.categorical),
  );
}
