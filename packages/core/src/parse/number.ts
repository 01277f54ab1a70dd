import { decodeUtf8 } from '../column/text.ts';

export const NOT_A_NUMBER = 0;
/** A safe integer, written without a decimal mark or an exponent. */
export const INTEGER = 1;
export const DECIMAL = 2;
/** An integer beyond 2^53: `value` is rounded, so read the digits with `parseBigInteger`. */
export const BIG_INTEGER = 3;

export type NumberKind = typeof NOT_A_NUMBER | typeof INTEGER | typeof DECIMAL | typeof BIG_INTEGER;

const PLUS = 43;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const LOWER_E = 101;
const LOWER_I = 105;
const LOWER_CASE = 32;

/** The powers of ten that a double holds exactly. */
const POWERS_OF_TEN = /* @__PURE__ */ Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Below this, one more digit keeps a mantissa exact. */
const ROOM_FOR_A_DIGIT = 9e14;
/** Two doubles hold the digits of a mantissa and this many more exactly. */
const MOST_EXTRA_DIGITS = 15;
/** Up to here, scaling neither overflows nor loses bits to underflow. */
const MOST_EXPONENT = 250;
/** Far more than the relative error of `scaleExactly`. */
const MARGIN = 2 ** -90;

/** What rounding took from `a * b`, by Dekker's splitting into halves whose products are exact. */
function productError(a: number, b: number, product: number): number {
  const aHigh = a * 134217729 - (a * 134217729 - a);
  const bHigh = b * 134217729 - (b * 134217729 - b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** The double nearest to `(high + low) * 10 ** exponent`, or NaN if that is too near a tie to tell. */
function scaleExactly(high: number, low: number, exponent: number): number {
  if (exponent === 0) return high + low;
  for (let left = Math.abs(exponent); left > 0; left -= 22) {
    const power = POWERS_OF_TEN[Math.min(left, 22)];
    const sum = high + low;
    const rest = low - (sum - high);
    high = exponent > 0 ? sum * power : sum / power;
    if (exponent > 0) low = productError(sum, power, high) + rest * power;
    else low = (sum - high * power - productError(high, power, high * power) + rest) / power;
  }
  const above = high + (low + high * MARGIN);
  return above === high + (low - high * MARGIN) ? above : NaN;
}

const isBlank = (byte: number): boolean => byte === 32 || byte === 9;

/**
 * Reads decimal numbers from bytes, correctly rounded: `-1`, `+.5`, `5.`, `1E3`, `inf`, with blanks around.
 * @example const parser = new NumberParser(); if (parser.parse(bytes, 0, 3) !== NOT_A_NUMBER) use(parser.value);
 */
export class NumberParser {
  value = 0.5;
  /** Whether the last number had a leading zero, as a code such as `007` has. */
  padded = false;
  private readonly decimalMark: number;

  constructor(decimalMark: number = POINT) {
    this.decimalMark = decimalMark;
  }

  parse(bytes: Uint8Array, start: number, end: number): NumberKind {
    while (start < end && isBlank(bytes[start])) start++;
    while (start < end && isBlank(bytes[end - 1])) end--;
    if (start === end) return NOT_A_NUMBER;
    const negative = bytes[start] === MINUS;
    const first = negative || bytes[start] === PLUS ? start + 1 : start;
    let at = first;
    let mantissa = 0;
    // The digits that `mantissa` has no room for.
    let extra = 0;
    let extraDigits = 0;
    let mark = -1;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >>> 0 >= 10) {
        if (mark >= 0 || bytes[at] !== this.decimalMark) break;
        mark = at;
      } else if (mantissa < ROOM_FOR_A_DIGIT) mantissa = mantissa * 10 + digit;
      else {
        extra = extra * 10 + digit;
        extraDigits++;
      }
    }
    const digits = at - first - +(mark >= 0);
    this.padded = (mark < 0 ? at : mark) - first > 1 && bytes[first] === ZERO;
    const integer = at === end && mark < 0;
    let exponent = mark < 0 ? 0 : mark + 1 - at;
    if (digits === 0) return this.parseInfinity(bytes, first, end, negative);
    if (at < end) {
      if ((bytes[at++] | LOWER_CASE) !== LOWER_E || at === end) return NOT_A_NUMBER;
      const sign = bytes[at] === MINUS ? -1 : 1;
      if ((sign < 0 || bytes[at] === PLUS) && ++at === end) return NOT_A_NUMBER;
      let written = 0;
      for (; at < end && (bytes[at] - ZERO) >>> 0 < 10; at++) written = written * 10 + (bytes[at] - ZERO);
      if (at < end) return NOT_A_NUMBER;
      exponent += sign * written;
    }
    let magnitude = NaN;
    // One operation on two exact doubles rounds correctly.
    if (extraDigits === 0 && Math.abs(exponent) < POWERS_OF_TEN.length) {
      magnitude = exponent < 0 ? mantissa / POWERS_OF_TEN[-exponent] : mantissa * POWERS_OF_TEN[exponent];
    } else if (extraDigits <= MOST_EXTRA_DIGITS && Math.abs(exponent) <= MOST_EXPONENT) {
      const shift = POWERS_OF_TEN[extraDigits];
      magnitude = scaleExactly(mantissa * shift, productError(mantissa, shift, mantissa * shift) + extra, exponent);
    }
    if (magnitude !== magnitude) {
      magnitude = Number(decodeUtf8(bytes, first, end).replace(String.fromCharCode(this.decimalMark), '.'));
    }
    this.value = negative ? -magnitude : magnitude;
    if (!integer || (negative && mantissa === 0)) return DECIMAL;
    return magnitude <= Number.MAX_SAFE_INTEGER ? INTEGER : BIG_INTEGER;
  }

  private parseInfinity(bytes: Uint8Array, start: number, end: number, negative: boolean): NumberKind {
    if ((end - start !== 3 && end - start !== 8) || (bytes[start] | LOWER_CASE) !== LOWER_I) return NOT_A_NUMBER;
    if (!/^inf(inity)?$/i.test(decodeUtf8(bytes, start, end))) return NOT_A_NUMBER;
    this.value = negative ? -Infinity : Infinity;
    return DECIMAL;
  }
}

/** The exact value of bytes that `NumberParser` found to be an integer. */
export const parseBigInteger = (bytes: Uint8Array, start: number, end: number): bigint =>
  BigInt(decodeUtf8(bytes, start, end));

/** Text as a number, or as a bigint if it is an integer beyond 2^53; undefined if it is neither. */
export function parseNumberText(text: string): number | bigint | undefined {
  const bytes = new TextEncoder().encode(text);
  const parser = new NumberParser();
  const kind = parser.parse(bytes, 0, bytes.length);
  return kind === NOT_A_NUMBER ? undefined : kind === BIG_INTEGER ? BigInt(text) : parser.value;
}
