import { missingOf, TICKS_PER_MS } from '../dtypes.ts';
import type { BigIntArray, NumberArray, TimeUnit } from '../dtypes.ts';
import { perArrayType } from '../codegen.ts';
import { parseJson } from '../parse/json-text.ts';
import { layoutOf, valuesOf } from './column.ts';
import type { Column, Positions } from './column.ts';
import { decodeHalves, halfTable } from './float16.ts';
import { entryAt, presentRows } from './presence.ts';
import { entriesOf } from './storage.ts';
import { decodeText, decodeUtf8, TextCursor } from './text.ts';
import type { Text } from './text.ts';
import { scatterInto, sequence, spreadInto, takeValues, unclearedArray } from './values.ts';

/** Whole milliseconds, rounded down as a Date is. */
export function ticksToMs(ticks: bigint, unit: TimeUnit): number {
  const perMs = BigInt(TICKS_PER_MS[unit]);
  return Number(ticks / perMs) - +(ticks % perMs < 0n);
}

function storedReader(column: Column): (position: number) => unknown {
  const { dtype, unit } = column;
  if (layoutOf(column) === 'text') {
    const at = new TextCursor(column.values as Text);
    const read = (position: number): string => decodeUtf8(at.seek(position).bytes, at.start, at.end);
    return dtype === 'json' ? (position) => parseJson(read(position)) : read;
  }
  const values = column.values as NumberArray;
  if (dtype === 'bool') return (position) => values[position] === 1;
  if (dtype === 'float16') return (position) => halfTable()[values[position]];
  if (dtype !== 'datetime') return (position) => values[position];
  if (unit !== 'ms') return (position) => new Date(ticksToMs((column.values as BigIntArray)[position], unit));
  return (position) => (Number.isNaN(values[position]) ? null : new Date(values[position]));
}

/** Reads `column.values` by position, as JavaScript values. Each call makes a new Date or JSON value. */
export function valueReader(column: Column): (position: number) => unknown {
  const read = storedReader(column);
  const { custom } = column;
  if (!custom) return read;
  return (position) => {
    const stored = read(position);
    return stored === null || stored !== stored ? null : custom.decode(stored);
  };
}

/** What a gap in this column reads as. */
export const gapOf = (column: Column): number | null => (column.custom ? null : missingOf(column.dtype));

/** One row's JavaScript value. For many rows, `columnToArray` is much faster. */
export function valueAt(column: Column, row: number): unknown {
  const entry = column.presence ? entryAt(column.presence, row) : row;
  if (entry < 0) return gapOf(column);
  if (column.ones) return +(entryAt(column.ones, entry) >= 0);
  return valueReader(column)(column.codes ? column.codes[entry] : entry);
}

/** For each row, the position of its value in `column.values`, or -1. A NaN value still has a position. */
export function valuePositions({ codes, presence, length }: Column): Positions {
  if (!presence) return codes ?? sequence(length);
  return scatterInto(new Int32Array(length).fill(-1), codes ?? sequence(presence.count), presentRows(presence));
}

const listNumbers = /* @__PURE__ */ perArrayType((values: NumberArray): number[] => {
  const list = new Array<number>(values.length);
  for (let i = 0; i < values.length; i++) list[i] = values[i];
  return list;
});

function listEntries(column: Column): unknown[] {
  const { codes, dtype, custom } = column;
  if (layoutOf(column) === 'text' && !custom) {
    // Decoding a whole dictionary pays only when most of it is in use.
    const whole = codes && codes.length >= column.values.length;
    const decoded = decodeText((whole ? column : entriesOf(column)).values as Text);
    const strings = whole ? takeValues(decoded, codes) : decoded;
    return dtype === 'json' ? strings.map(parseJson) : strings;
  }
  const read = valueReader(column);
  const list = new Array<unknown>((codes ?? column.values).length);
  for (let i = 0; i < list.length; i++) list[i] = read(codes ? codes[i] : i);
  return list;
}

/** A new array of every row's JavaScript value. */
export function columnToArray(column: Column): unknown[] {
  if (gapOf(column) !== null) return listNumbers(toNumbers(column));
  const entries = listEntries(column);
  if (!column.presence) return entries;
  const list = new Array<unknown>(column.length).fill(null);
  const rows = presentRows(column.presence);
  for (let i = 0; i < rows.length; i++) list[rows[i]] = entries[i];
  return list;
}

function valuesAsNumbers(column: Column): NumberArray {
  const layout = layoutOf(column);
  if (layout === 'halves') return decodeHalves(column.values as Uint16Array);
  if (layout !== 'bigints') return column.values as NumberArray;
  const values = column.values as BigIntArray;
  const doubles = new Float64Array(values.length);
  const ticks = column.dtype === 'datetime';
  for (let i = 0; i < values.length; i++) doubles[i] = ticks ? ticksToMs(values[i], column.unit) : Number(values[i]);
  return doubles;
}

/**
 * One number a row, with NaN for gaps, as narrow as the column allows; not for text or objects. Dates give
 * milliseconds and bigints are rounded. It may be the column's own array: do not change it.
 */
export function toNumbers(column: Column): NumberArray {
  const values = valuesAsNumbers(valuesOf(column));
  const entries = column.codes ? takeValues(values, column.codes) : values;
  if (!column.presence) return entries;
  return spreadInto(unclearedArray(Float64Array, column.length).fill(NaN), entries, column.presence);
}

/** `toNumbers`, always as doubles. It may be the column's own array: do not change it. */
export function toDoubles(column: Column): Float64Array {
  const numbers = toNumbers(column);
  return numbers instanceof Float64Array ? numbers : new Float64Array(numbers);
}
