import { BIG_INTEGER, DECIMAL, INTEGER, IsoDateParser, NOT_A_NUMBER, NumberParser } from '@blockframe/core/kit';
import * as kinds from './cell-kinds.ts';
import { COMMA } from './dialect.ts';
import type { CsvLayout } from './layout.ts';
import { isBlank, SPACE } from './record.ts';
import { knownWords } from './words.ts';

export const POINT = 46;
const MINUS = 45;
const SLASH = 47;
const ZERO = 48;
const NINE = 57;
const LOWER_I = 105;
const LOWER_CASE = 32;
const GROUP_MARKS = [COMMA, POINT, SPACE, 39];
/** No number with marks in it, and no date, is longer. */
const LONGEST = 64;

const isDigit = (byte: number): boolean => (byte - ZERO) >>> 0 < 10;

function skipDigits(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && isDigit(bytes[at])) at++;
  return at;
}

function smallNumber(bytes: Uint8Array, at: number, end: number): number {
  let value = 0;
  while (at < end) value = 10 * value + bytes[at++] - ZERO;
  return value;
}

/** The bytes of a group mark at `at`, or 0. A space stands for both no-break spaces too. */
function markLength(bytes: Uint8Array, at: number, mark: number): number {
  if (bytes[at] === mark) return 1;
  if (mark !== SPACE) return 0;
  if (bytes[at] === 0xc2 && bytes[at + 1] === 0xa0) return 2;
  return bytes[at] === 0xe2 && bytes[at + 1] === 0x80 && bytes[at + 2] === 0xaf ? 3 : 0;
}

/** Tells what one cell is, as bits of cell-kinds.ts, and reads its value. */
export class CellParser {
  value = 0.5;
  /** The magnitude of a big integer, in halves of 32 bits. */
  high = 0.5;
  low = 0.5;
  private readonly points = new NumberParser(POINT);
  readonly dates = new IsoDateParser();
  private readonly commas = new NumberParser(COMMA);
  private readonly words = knownWords();
  private readonly scratch = new Uint8Array(LONGEST);
  private readonly thousands: number;
  /** Whether the last number with a mark had a comma, which is then tried first. */
  private commaFirst = false;

  constructor({ thousands }: CsvLayout) {
    this.thousands = thousands?.charCodeAt(0) ?? 0;
  }

  parse(bytes: Uint8Array, start: number, end: number): number {
    while (start < end && isBlank(bytes[start])) start++;
    while (start < end && isBlank(bytes[end - 1])) end--;
    this.value = NaN;
    if (start === end) return kinds.GAP_WORD;
    // Of the letters, only the i of inf starts a number.
    if (bytes[start] <= NINE || (bytes[start] | LOWER_CASE) === LOWER_I) {
      const size = this.thousands && this.ungroup(bytes, start, end, this.thousands);
      const number = size ? this.parseNumber(this.scratch, 0, size) : this.parseNumber(bytes, start, end);
      if (number) return number;
    }
    const { gaps, trues, falses } = this.words;
    if (gaps.has(bytes, start, end)) return kinds.GAP_WORD;
    const truth = trues.has(bytes, start, end);
    if (truth || falses.has(bytes, start, end)) {
      this.value = +truth;
      return kinds.BOOLEAN;
    }
    if (!isDigit(bytes[start]) && bytes[start] !== MINUS) return kinds.OTHER;
    return (
      this.parseLocalDate(bytes, start, end, true) || (this.isGrouped(bytes, start, end) ? kinds.GROUPED : kinds.OTHER)
    );
  }

  /** Reads a cell of a date column into `dates`. `dayfirst` settles one that could be read either way. */
  parseDate(bytes: Uint8Array, start: number, end: number, dayfirst: boolean): number {
    while (start < end && isBlank(bytes[start])) start++;
    while (start < end && isBlank(bytes[end - 1])) end--;
    if (start === end || this.words.gaps.has(bytes, start, end)) return kinds.GAP_WORD;
    const kind = this.dates.parse(bytes, start, end) ? kinds.DATE : this.parseLocalDate(bytes, start, end, dayfirst);
    if (!kind) return kinds.OTHER;
    const { nanos } = this.dates;
    return kind | (nanos === 0 ? 0 : nanos % 1000 === 0 ? kinds.MICROSECONDS : kinds.NANOSECONDS);
  }

  private parseNumber(bytes: Uint8Array, start: number, end: number): number {
    let parser = this.commaFirst ? this.commas : this.points;
    let kind = parser.parse(bytes, start, end);
    if (kind === NOT_A_NUMBER) {
      parser = this.commaFirst ? this.points : this.commas;
      kind = parser.parse(bytes, start, end);
      if (kind === NOT_A_NUMBER) return 0;
      this.commaFirst = !this.commaFirst;
    }
    const value = (this.value = parser.value);
    const first = isDigit(bytes[start]) || bytes[start] === POINT || bytes[start] === COMMA ? start : start + 1;
    const common = (parser.padded ? kinds.CODE : 0) | (value < 0 ? kinds.NEGATIVE : 0);
    if (kind === INTEGER) return common | kinds.WHOLE;
    if (kind === BIG_INTEGER) return common | kinds.BIG | this.parseBig(bytes, first, end, value < 0);
    // An id such as 12e4567 is no infinity.
    if (kind === DECIMAL && !Number.isFinite(value) && isDigit(bytes[end - 1])) return kinds.FRACTION | kinds.CODE;
    const mark = skipDigits(bytes, first, end);
    if (mark === end || (bytes[mark] !== POINT && bytes[mark] !== COMMA)) return common | kinds.FRACTION;
    const inDoubt =
      end - mark === 4 &&
      mark > first &&
      mark - first <= 3 &&
      bytes[first] !== ZERO &&
      skipDigits(bytes, mark + 1, end) === end;
    if (bytes[mark] === POINT) return common | kinds.FRACTION | (inDoubt ? kinds.POINT_IN_DOUBT : kinds.POINT);
    return common | kinds.FRACTION | (inDoubt ? kinds.COMMA_IN_DOUBT : kinds.COMMA_MARK);
  }

  private parseBig(bytes: Uint8Array, at: number, end: number, negative: boolean): number {
    let wrapped = 0;
    for (; at < end; at++) wrapped = (Math.imul(wrapped, 10) + bytes[at] - ZERO) | 0;
    const low = wrapped >>> 0;
    // The rounded value is off by far less than 2^31.
    const high = Math.round((Math.abs(this.value) - low) / 2 ** 32);
    this.high = high;
    this.low = low;
    if (negative) return high < 2 ** 31 || (high === 2 ** 31 && low === 0) ? 0 : kinds.CODE;
    return high < 2 ** 31 ? 0 : high < 2 ** 32 ? kinds.UNSIGNED : kinds.CODE;
  }

  /** Copies a number to `scratch` without its group marks. Returns its size, or 0 if it has no valid groups. */
  private ungroup(bytes: Uint8Array, start: number, end: number, mark: number): number {
    const first = isDigit(bytes[start]) ? start : start + 1;
    let at = skipDigits(bytes, first, end);
    if (end - start > LONGEST || at === first || at - first > 3 || bytes[first] === ZERO) return 0;
    const { scratch } = this;
    let size = 0;
    let group = 0;
    for (let i = start; i < at; i++) scratch[size++] = bytes[i];
    while (at < end && markLength(bytes, at, mark) > 0) {
      at += markLength(bytes, at, mark);
      for (group = 0; at < end && isDigit(bytes[at]); group++) scratch[size++] = bytes[at++];
      // Indian numbers have groups of two before the last.
      if (group !== 2 && group !== 3) return 0;
    }
    while (at < end) scratch[size++] = bytes[at++];
    return group === 3 ? size : 0;
  }

  private isGrouped(bytes: Uint8Array, start: number, end: number): boolean {
    for (const mark of GROUP_MARKS) {
      const size = this.ungroup(bytes, start, end, mark);
      if (size && (mark === POINT ? this.commas : this.points).parse(this.scratch, 0, size)) return true;
      if (size && mark === SPACE && this.commas.parse(this.scratch, 0, size)) return true;
    }
    return false;
  }

  /** Reads `31/12/2024`, `12-31-2024`, `1.2.2024` or `2024/1/2`, with any ISO time after it, by spelling it as ISO. */
  private parseLocalDate(bytes: Uint8Array, start: number, end: number, dayfirst: boolean): number {
    const firstMark = skipDigits(bytes, start, end);
    const mark = bytes[firstMark];
    if (firstMark === end || end - start > LONGEST - 4 || (mark !== SLASH && mark !== POINT && mark !== MINUS))
      return 0;
    const secondMark = skipDigits(bytes, firstMark + 1, end);
    if (secondMark === end || secondMark - firstMark > 3 || bytes[secondMark] !== mark) return 0;
    const dateEnd = skipDigits(bytes, secondMark + 1, end);
    const yearFirst = firstMark - start === 4 && mark !== MINUS;
    if (yearFirst ? dateEnd - secondMark > 3 : firstMark - start > 2 || dateEnd - secondMark !== 5) return 0;
    const first = yearFirst ? smallNumber(bytes, secondMark + 1, dateEnd) : smallNumber(bytes, start, firstMark);
    const second = smallNumber(bytes, firstMark + 1, secondMark);
    const day = yearFirst || first > 12 || (second <= 12 && dayfirst) ? first : second;
    const month = first + second - day;
    const { scratch } = this;
    for (let i = 0; i < 4; i++) scratch[i] = bytes[(yearFirst ? start : secondMark + 1) + i];
    scratch[4] = scratch[7] = MINUS;
    scratch[5] = ZERO + month / 10;
    scratch[6] = ZERO + (month % 10);
    scratch[8] = ZERO + day / 10;
    scratch[9] = ZERO + (day % 10);
    let size = 10;
    for (let at = dateEnd; at < end; at++) {
      // An hour may have one digit.
      if (size === 11 && !isDigit(bytes[at + 1])) scratch[size++] = ZERO;
      scratch[size++] = bytes[at];
    }
    if (!this.dates.parse(scratch, 0, size)) return 0;
    if (yearFirst) return kinds.DATE;
    return first > 12
      ? kinds.DAY_FIRST
      : second > 12
        ? kinds.MONTH_FIRST
        : first === second
          ? kinds.DATE
          : kinds.DATE_IN_DOUBT;
  }
}
