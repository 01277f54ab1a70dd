import { makeColumn } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { toSparse } from '../column/gaps.ts';
import { ticksToMs, toDoubles, valuePositions } from '../column/read.ts';
import { takeEntries } from '../column/take.ts';
import { presentRows } from '../column/presence.ts';
import { TextCursor } from '../column/text.ts';
import type { Text } from '../column/text.ts';
import { TICKS_PER_MS } from '../dtypes.ts';

export const MS_PER_DAY = 86_400_000;

const SPACE = 32;
const PLUS = 43;
const COMMA = 44;
const DASH = 45;
const POINT = 46;
const COLON = 58;
const LOWER_T = 116;
const LOWER_Z = 122;
const LOWER_CASE = 32;

export function daysInMonth(year: number, month: number): number {
  if (month === 2) return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
  return 30 + ((month + (month >> 3)) & 1);
}

/** Days from 1970-01-01 to a date of the Gregorian calendar; months count from 1. */
export function daysFromCivil(year: number, month: number, day: number): number {
  // Years that begin in March end with the leap day.
  const years = month <= 2 ? year - 1 : year;
  const dayOfYear = (((153 * ((month + 9) % 12) + 2) / 5) | 0) + day - 1;
  return 365 * years + (years >> 2) - Math.floor(years / 100) + Math.floor(years / 400) + dayOfYear - 719468;
}

/** Two digits as a number; a large negative one otherwise, so that sums with it stay negative. */
function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - 48;
  const ones = bytes[at + 1] - 48;
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? tens * 10 + ones : -100_000;
}

/** Minutes ahead of UTC for `Z`, `UTC`, `GMT`, `+02`, `+0200` or `+02:00`, after an optional space; else NaN. */
function offsetMinutes(bytes: Uint8Array, at: number, end: number): number {
  if (bytes[at] === SPACE) at++;
  const size = end - at;
  if (size === 1) return (bytes[at] | LOWER_CASE) === LOWER_Z ? 0 : NaN;
  if (bytes[at] !== PLUS && bytes[at] !== DASH) {
    const name = size >= 3 ? String.fromCharCode(bytes[at], bytes[at + 1], bytes[at + 2]) : '';
    if (name !== 'UTC' && name !== 'GMT') return NaN;
    return size === 3 ? 0 : bytes[at + 3] === PLUS || bytes[at + 3] === DASH ? offsetMinutes(bytes, at + 3, end) : NaN;
  }
  if (size !== 3 && size !== 5 && (size !== 6 || bytes[at + 3] !== COLON)) return NaN;
  const hours = twoDigits(bytes, at + 1);
  const minutes = size === 3 ? 0 : twoDigits(bytes, end - 2);
  if (hours >>> 0 > 23 || minutes >>> 0 > 59) return NaN;
  return (bytes[at] === DASH ? -1 : 1) * (hours * 60 + minutes);
}

/**
 * Reads ISO 8601 dates and timestamps from bytes. A time with no offset is UTC.
 * @example const parser = new IsoDateParser(); if (parser.parse(bytes, 0, 10)) use(parser.ms);
 */
export class IsoDateParser {
  /** Whole milliseconds since 1970. */
  ms = 0.5;
  /** Nanoseconds past `ms`. */
  nanos = 0;

  parse(bytes: Uint8Array, start: number, end: number): boolean {
    if (end - start < 10 || bytes[start + 4] !== DASH || bytes[start + 7] !== DASH) return false;
    const year = twoDigits(bytes, start) * 100 + twoDigits(bytes, start + 2);
    const month = twoDigits(bytes, start + 5);
    const day = twoDigits(bytes, start + 8);
    if (year < 0 || month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return false;
    this.ms = daysFromCivil(year, month, day) * MS_PER_DAY;
    this.nanos = 0;
    if (end - start === 10) return true;
    const between = bytes[start + 10];
    return (between === SPACE || (between | LOWER_CASE) === LOWER_T) && this.addTime(bytes, start + 11, end);
  }

  private addTime(bytes: Uint8Array, at: number, end: number): boolean {
    if (end - at < 5 || bytes[at + 2] !== COLON) return false;
    const hour = twoDigits(bytes, at);
    const minute = twoDigits(bytes, at + 3);
    let second = 0;
    let fraction = 0;
    at += 5;
    if (end - at >= 3 && bytes[at] === COLON) {
      second = twoDigits(bytes, at + 1);
      at += 3;
      if (at < end && (bytes[at] === POINT || bytes[at] === COMMA)) {
        const first = ++at;
        for (; at < end && at - first < 9 && (bytes[at] - 48) >>> 0 < 10; at++)
          fraction = fraction * 10 + bytes[at] - 48;
        if (at === first) return false;
        for (let digits = at - first; digits < 9; digits++) fraction *= 10;
      }
    }
    const offset = at === end ? 0 : offsetMinutes(bytes, at, end);
    if (hour >>> 0 > 23 || minute >>> 0 > 59 || second >>> 0 > 59 || offset !== offset) return false;
    this.nanos = fraction % 1_000_000;
    this.ms += ((hour * 60 + minute - offset) * 60 + second) * 1000 + (fraction - this.nanos) / 1_000_000;
    return true;
  }
}

/**
 * A datetime column in the coarsest unit that loses nothing, from whole milliseconds (NaN for a gap) and the
 * nanoseconds past each. `onMisfit` is told of a date that the unit cannot reach, and must throw.
 */
export function datetimeColumn(
  ms: Float64Array,
  nanos: Int32Array | null,
  onMisfit: (position: number) => never,
): Column {
  const coarse = makeColumn({ dtype: 'datetime', values: ms });
  if (!nanos?.some((past) => past !== 0)) return coarse;
  const unit = nanos.some((past) => past % 1000 !== 0) ? 'ns' : 'us';
  const perMs = TICKS_PER_MS[unit];
  const ticks = BigInt64Array.from(ms, (whole, position) => {
    const value = whole === whole ? BigInt(whole) * BigInt(perMs) + BigInt((nanos[position] * perMs) / 1e6) : 0n;
    return BigInt.asIntN(64, value) === value ? value : onMisfit(position);
  });
  const fine = makeColumn({ dtype: 'datetime', values: ticks, unit });
  const { presence } = toSparse(coarse);
  return presence ? takeEntries(fine, presentRows(presence), presence) : fine;
}

/** ISO text as a datetime column. `onMisfit` is told of the first other value, and must throw. */
export function parseDatetimes(text: Text, onMisfit: (position: number) => never): Column {
  const parser = new IsoDateParser();
  const at = new TextCursor(text);
  const ms = new Float64Array(text.length);
  let nanos: Int32Array | null = null;
  for (let i = 0; i < text.length; i++) {
    if (!parser.parse(at.seek(i).bytes, at.start, at.end)) onMisfit(i);
    ms[i] = parser.ms;
    if (parser.nanos !== 0) (nanos ??= new Int32Array(text.length))[i] = parser.nanos;
  }
  return datetimeColumn(ms, nanos, onMisfit);
}

/** Each row of a datetime column as ISO text with every digit of its unit, or null. */
export function formatDatetimes(column: Column): (string | null)[] {
  const { unit } = column;
  if (unit === 'ms') return Array.from(toDoubles(column), (ms) => new Date(ms).toJSON());
  return Array.from(valuePositions(column), (position) => {
    if (position < 0) return null;
    const ticks = (column.values as BigInt64Array)[position];
    const ms = ticksToMs(ticks, unit);
    const past = String(ticks - BigInt(ms) * BigInt(TICKS_PER_MS[unit])).padStart(unit === 'us' ? 3 : 6, '0');
    return `${new Date(ms).toISOString().slice(0, -1)}${past}Z`;
  });
}
