import { perArrayType } from '../codegen.ts';
import { isTypedArray } from '../dtypes.ts';
import type { NumberArray, TypedArray } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';
import { holdsNaN, makeColumn, storageOf } from './column.ts';
import type { Column, Positions } from './column.ts';
import { indicatorColumn, onesTaker, takeOnes } from './indicator.ts';
import {
  entriesBefore,
  entryAt,
  popcount,
  presenceFromBitmap,
  presenceFromRows,
  presentBitmap,
  presentRows,
  slicePresence,
} from './presence.ts';
import type { Presence } from './presence.ts';
import { gatherInto, isText, sliceValues, takeValues, typeOfArray, unclearedArray } from './values.ts';

/** Rows `start` up to `end`, as a view of the same values. */
export function sliceColumn(column: Column, start: number, end: number): Column {
  if (start === 0 && end === column.length) return column;
  const from = column.presence ? entriesBefore(column.presence, start) : start;
  const to = column.presence ? entriesBefore(column.presence, end) : end;
  const presence = column.presence && slicePresence(column.presence, start, end);
  if (column.ones) return indicatorColumn(slicePresence(column.ones, from, to), to - from, presence);
  if (column.codes) return makeColumn({ ...column, presence, codes: column.codes.subarray(from, to) });
  return makeColumn({ ...column, presence, values: sliceValues(column.values, from, to) });
}

/** The given entries of a column, at the rows that `presence` names. */
export function takeEntries(
  column: Column,
  entries: Positions,
  presence: Presence | null,
  kernels?: ColumnKernels,
): Column {
  if (column.ones) return indicatorColumn(takeOnes(column.ones, entries), entries.length, presence);
  if (column.codes) return makeColumn({ ...column, presence, codes: takeValues(column.codes, entries) });
  const { values } = column;
  const taken = isText(values) ? kernels?.takeText?.(values, entries) : undefined;
  return makeColumn({ ...column, presence, values: taken ?? takeValues(values, entries) });
}

const gatherWithNaN = /* @__PURE__ */ perArrayType((into: NumberArray, from: NumberArray, rows: Positions) => {
  // Choosing by index leaves no branch to mispredict.
  const choices = Float64Array.of(0, NaN);
  for (let i = 0; i < rows.length; i++) {
    const gap = rows[i] >>> 31;
    choices[0] = from[rows[i] + gap];
    into[i] = choices[gap];
  }
  return into;
});

/** For each word of a bitmap, the bits that are set in the words before it. */
function runningCounts(bitmap: Int32Array): Int32Array {
  const before = new Int32Array(bitmap.length);
  for (let w = 1; w < bitmap.length; w++) before[w] = before[w - 1] + popcount(bitmap[w - 1]);
  return before;
}

const bitsBefore = (bitmap: Int32Array, before: Int32Array, bit: number): number =>
  before[bit >>> 5] + popcount(bitmap[bit >>> 5] & ~(-1 << bit));

/** The first bit of the word after a bitmap of `length` bits. */
const spareBit = (length: number): number => (length + 31) & -32;

/** The place among `rows` of each of `length` rows, or the spare bit. Null if a row is taken twice. */
function placesOf(rows: Positions, length: number): Int32Array | null {
  const nowhere = spareBit(rows.length);
  const places = new Int32Array(length).fill(nowhere);
  for (let i = 0; i < rows.length; i++) {
    if (rows[i] < 0) continue;
    if (places[rows[i]] !== nowhere) return null;
    places[rows[i]] = i;
  }
  return places;
}

/** Sends each entry to its place among `length` rows, so that a sparse column costs only as much as it holds. */
function moveEntries(column: Column, places: Int32Array, length: number): Column {
  const moved = takeValues(places, presentRows(column.presence!));
  const words = spareBit(length) >>> 5;
  const bitmap = new Int32Array(words + 1);
  for (let entry = 0; entry < moved.length; entry++) bitmap[moved[entry] >>> 5] |= 1 << moved[entry];
  const before = runningCounts(bitmap);
  const entries = new Int32Array(before[words] + 1);
  for (let entry = 0; entry < moved.length; entry++) entries[bitsBefore(bitmap, before, moved[entry])] = entry;
  return takeEntries(column, entries.subarray(0, -1), presenceFromBitmap(bitmap.slice(0, words), length));
}

/** Fills `entries`, and `kept` with the places in `rows` that they come from; returns how many there are. */
function findEntries(presence: Presence | null, rows: Positions, entries: Int32Array, kept: Int32Array): number {
  let count = 0;
  if (!presence || rows.length * 64 < presence.length) {
    for (let i = 0; i < rows.length; i++) {
      const entry = presence && rows[i] >= 0 ? entryAt(presence, rows[i]) : rows[i];
      if (entry < 0) continue;
      entries[count] = entry;
      kept[count++] = i;
    }
    return count;
  }
  // With many rows to find, a running count for every word repays its cost.
  const bitmap = presentBitmap(presence);
  const before = runningCounts(bitmap);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (row < 0 || (bitmap[row >>> 5] & (1 << row)) === 0) continue;
    entries[count] = bitsBefore(bitmap, before, row);
    kept[count++] = i;
  }
  return count;
}

/** Making a buffer costs as much as gathering some 500 values, so this many short columns of a wide frame share one. */
const COLUMNS_A_BUFFER = 32;

/** Takes numbers into a part of the buffer that `unused` holds for their type. */
function takeIntoBlock(values: TypedArray, rows: Positions, unused: Map<unknown, TypedArray>): TypedArray {
  const type = typeOfArray(values);
  let room = unused.get(type);
  if (!room?.length) room = new type(COLUMNS_A_BUFFER * rows.length);
  unused.set(type, room.subarray(rows.length));
  return gatherInto(room.subarray(0, rows.length), values, rows);
}

/** The same rows of several columns, each in its own storage. A row of -1 gives a gap. */
export function takeColumns(columns: readonly Column[], rows: Positions, kernels?: ColumnKernels): Column[] {
  const hasGaps = rows instanceof Int32Array && rows.indexOf(-1) >= 0;
  let entries: Int32Array | undefined;
  let kept: Int32Array | undefined;
  const indicators = hasGaps ? [] : columns.filter((column) => column.ones && !column.presence);
  const many = indicators.length > 0 && indicators.length * rows.length > 8 * indicators[0].length;
  const taker =
    many && indicators.every(({ length }) => length === indicators[0].length) && onesTaker(rows, indicators[0].length);
  const isThin = ({ presence }: Column): boolean => presence !== null && 2 * presence.count < rows.length;
  const thin = columns.filter(isThin);
  const longest = thin.reduce((most, { length }) => Math.max(most, length), 0);
  const places = thin.length * rows.length > 2 * longest && placesOf(rows, longest);
  const unused =
    !hasGaps && columns.length > 4 * COLUMNS_A_BUFFER && rows.length < 1024 && new Map<unknown, TypedArray>();
  return columns.map((column) => {
    if (unused && storageOf(column) === 'dense' && isTypedArray(column.values))
      return makeColumn({ ...column, values: takeIntoBlock(column.values, rows, unused) });
    if (places && isThin(column)) return moveEntries(column, places, rows.length);
    if (taker && column.ones && !column.presence) return indicatorColumn(taker(column.ones), rows.length, null);
    if (!column.presence && !hasGaps) return takeEntries(column, rows, null, kernels);
    if (!column.presence && !column.codes && holdsNaN(column) && column.dtype !== 'float16' && column.length > 0) {
      const values = column.values as NumberArray;
      return makeColumn({
        ...column,
        values: gatherWithNaN(unclearedArray(typeOfArray(values), rows.length), values, rows),
      });
    }
    entries ??= new Int32Array(rows.length);
    kept ??= new Int32Array(rows.length);
    const count = findEntries(column.presence, rows, entries, kept);
    return takeEntries(
      column,
      entries.subarray(0, count),
      presenceFromRows(kept.subarray(0, count), rows.length),
      kernels,
    );
  });
}

/** The rows at `rows`, in the same storage. A row of -1 gives a gap. */
export const takeColumn = (column: Column, rows: Positions): Column => takeColumns([column], rows)[0];
