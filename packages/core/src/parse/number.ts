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
    for (; at < end && (bytes[at] - ZERO) >>> 0 < 10; at++) mantissa = mantissa * 10 + (bytes[at] - ZERO);
    let digits = at - first;
    this.padded = digits > 1 && bytes[first] === ZERO;
    const integer = at === end;
    let exponent = 0;
    if (at < end && bytes[at] === this.decimalMark) {
      const fraction = ++at;
      for (; at < end && (bytes[at] - ZERO) >>> 0 < 10; at++) mantissa = mantissa * 10 + (bytes[at] - ZERO);
      exponent = fraction - at;
      digits -= exponent;
    }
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
    const safe = mantissa <= Number.MAX_SAFE_INTEGER;
    // One operation on two exact doubles rounds correctly; anything else goes to the runtime's parser.
    if (safe && Math.abs(exponent) < POWERS_OF_TEN.length) {
      const magnitude = exponent < 0 ? mantissa / POWERS_OF_TEN[-exponent] : mantissa * POWERS_OF_TEN[exponent];
      this.value = negative ? -magnitude : magnitude;
    } else {
      this.value = Number(decodeUtf8(bytes, start, end).replace(String.fromCharCode(this.decimalMark), '.'));
    }
    if (!integer || (negative && mantissa === 0)) return DECIMAL;
    return safe ? INTEGER : BIG_INTEGER;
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
