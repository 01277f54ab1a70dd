import {
  castColumn,
  formatDouble,
  layoutOf,
  MS_PER_DAY,
  TextBuilder,
  TextCursor,
  textByteLength,
  toDoubles,
  viewOf,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import { APOSTROPHE, needsEscape } from './formulas.ts';
import { isBlank } from './record.ts';

/** How cells are spelled. */
export interface Style {
  readonly quote: number;
  /** 1 for each byte that makes a text cell need quotes. */
  readonly special: Uint8Array;
  readonly decimal: number;
  readonly escapeFormulas: boolean;
}

/** Values as the bytes of their cells. A gap has none. */
export interface Rendered {
  readonly cells: Text;
  /** 1 for each value that got an apostrophe; null if none did. */
  readonly escaped: Uint8Array | null;
}

const ZERO = 48;
const MINUS = 45;
const POINT = 46;
/** No double or date is spelled longer. */
const LONGEST = 32;

/** Writes `width` digits of a number below 2^31, with leading zeros. */
function writeDigits(bytes: Uint8Array, at: number, value: number, width: number): number {
  for (let i = at + width - 1; i >= at; i--) {
    const rest = (value / 10) | 0;
    bytes[i] = ZERO + value - 10 * rest;
    value = rest;
  }
  return at + width;
}

/** Writes a safe integer that is not negative. */
function writeWhole(bytes: Uint8Array, at: number, value: number): number {
  if (value >= 1e9) {
    const low = value % 1e9;
    return writeDigits(bytes, writeWhole(bytes, at, (value - low) / 1e9), low | 0, 9);
  }
  let width = 1;
  for (let bound = 10; bound <= value; bound *= 10) width++;
  return writeDigits(bytes, at, value | 0, width);
}

function writeAscii(bytes: Uint8Array, at: number, text: string, decimal: number): number {
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    bytes[at++] = code === POINT ? decimal : code;
  }
  return at;
}

/** Writes the shortest digits that read back as `magnitude`, with a decimal mark so that it stays a float. */
function writeFloat(bytes: Uint8Array, at: number, magnitude: number, decimal: number): number {
  const millionths = Math.round(magnitude * 1e6);
  // Up to 15 digits, no other decimal gives the same double.
  if (magnitude < 1e9 && millionths / 1e6 === magnitude) {
    const whole = Math.floor(magnitude);
    at = writeWhole(bytes, at, whole);
    bytes[at++] = decimal;
    let end = writeDigits(bytes, at, (millionths - whole * 1e6) | 0, 6);
    while (end > at + 1 && bytes[end - 1] === ZERO) end--;
    return end;
  }
  if (magnitude === Infinity) return writeAscii(bytes, at, 'inf', decimal);
  const text = formatDouble(magnitude);
  return writeAscii(bytes, at, Number.isSafeInteger(magnitude) ? `${text}.0` : text, decimal);
}

function renderNumbers(column: Column, { decimal }: Style): Text {
  const numbers = toDoubles(column);
  const floats = column.dtype.startsWith('float');
  const builder = new TextBuilder(numbers.length, 12 * numbers.length + LONGEST);
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    builder.reserve(LONGEST);
    const { bytes } = builder;
    let at = builder.used;
    if (value < 0 || (value === 0 && 1 / value < 0)) bytes[at++] = MINUS;
    const magnitude = Math.abs(value);
    if (!floats && Number.isSafeInteger(value)) at = writeWhole(bytes, at, magnitude);
    else if (value === value) at = writeFloat(bytes, at, magnitude, decimal);
    builder.commit(at);
  }
  return builder.finish();
}

function renderDates(ms: Float64Array): Text {
  const builder = new TextBuilder(ms.length, 24 * ms.length + LONGEST);
  const date = new Date(0);
  for (let i = 0; i < ms.length; i++) {
    builder.reserve(LONGEST);
    const { bytes, used } = builder;
    date.setTime(ms[i]);
    const year = date.getUTCFullYear();
    if (!(year >= 0 && year <= 9999)) {
      builder.pushString(date.toJSON() ?? '');
      continue;
    }
    const time = (ms[i] - Math.floor(ms[i] / MS_PER_DAY) * MS_PER_DAY) | 0;
    bytes[writeDigits(bytes, used, year, 4)] = MINUS;
    bytes[writeDigits(bytes, used + 5, date.getUTCMonth() + 1, 2)] = MINUS;
    bytes[writeDigits(bytes, used + 8, date.getUTCDate(), 2)] = 84; // T
    bytes[writeDigits(bytes, used + 11, (time / 3_600_000) | 0, 2)] = 58; // :
    bytes[writeDigits(bytes, used + 14, ((time / 60_000) | 0) % 60, 2)] = 58;
    bytes[writeDigits(bytes, used + 17, ((time / 1000) | 0) % 60, 2)] = POINT;
    bytes[writeDigits(bytes, used + 20, time % 1000, 3)] = 90; // Z
    builder.commit(used + 24);
  }
  return builder.finish();
}

function needsQuotes(bytes: Uint8Array, start: number, end: number, special: Uint8Array): boolean {
  if (start === end || isBlank(bytes[start]) || isBlank(bytes[end - 1])) return true;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    if (special[bytes[at]] | special[bytes[at + 1]] | special[bytes[at + 2]] | special[bytes[at + 3]]) return true;
  }
  for (; at < end; at++) if (special[bytes[at]] === 1) return true;
  return false;
}

/** Copies text with each quote doubled, four bytes at a time where none is a quote. */
class QuoteDoubler {
  private readonly quote: number;
  private from: Uint8Array | undefined;
  private into: Uint8Array | undefined;
  private source!: DataView;
  private target!: DataView;

  constructor(quote: number) {
    this.quote = quote;
  }

  /** Returns where the copy ends. */
  copy(from: Uint8Array, at: number, end: number, into: Uint8Array, to: number): number {
    if (from !== this.from) this.source = viewOf((this.from = from));
    if (into !== this.into) this.target = viewOf((this.into = into));
    const { quote, source, target } = this;
    const quotes = Math.imul(quote, 0x01010101);
    while (at < end) {
      for (; at + 4 <= end; at += 4, to += 4) {
        const word = source.getInt32(at, true);
        if (((word ^ quotes) - 0x01010101) & ~(word ^ quotes) & 0x80808080) break;
        target.setInt32(to, word, true);
      }
      for (const stop = Math.min(at + 4, end); at < stop; at++) {
        into[to] = from[at];
        into[to + 1] = quote;
        to += 1 + +(from[at] === quote);
      }
    }
    return to;
  }
}

function renderText(text: Text, { quote, special }: Style, escapeFormulas: boolean): Rendered {
  const at = new TextCursor(text);
  const copier = new QuoteDoubler(quote);
  let builder: TextBuilder | undefined;
  let escaped: Uint8Array | null = null;
  for (let i = 0; i < text.length; i++) {
    const { bytes, start, end } = at.seek(i);
    const quoted = needsQuotes(bytes, start, end, special);
    const escape = escapeFormulas && needsEscape(bytes, start, end);
    if (!quoted && !escape) {
      builder?.pushBytes(bytes, start, end);
      continue;
    }
    // Text that needs no change is not copied.
    if (!builder) {
      builder = new TextBuilder(text.length, Math.ceil(1.3 * textByteLength(text)) + 2 * text.length);
      for (let before = 0; before < i; before++) builder.pushBytes(at.seek(before).bytes, at.start, at.end);
    }
    builder.reserve(2 * (end - start) + 4);
    const into = builder.bytes;
    let used = builder.used;
    if (quoted) into[used++] = quote;
    if (escape) {
      into[used++] = APOSTROPHE;
      (escaped ??= new Uint8Array(text.length))[i] = 1;
    }
    used = copier.copy(bytes, start, end, into, used);
    if (quoted) into[used++] = quote;
    builder.commit(used);
  }
  return { cells: builder?.finish() ?? text, escaped };
}

/** The cells of a column with no presence and no dictionary, whose dtype is not `object`. */
export function renderValues(column: Column, style: Style): Rendered {
  const { dtype } = column;
  const layout = layoutOf(column);
  if (layout === 'text') return renderText(column.values as Text, style, style.escapeFormulas && dtype === 'string');
  if (layout === 'bigints') return { cells: castColumn(column, 'string').values as Text, escaped: null };
  if (dtype === 'datetime') return { cells: renderDates(column.values as Float64Array), escaped: null };
  return { cells: renderNumbers(column, style), escaped: null };
}
