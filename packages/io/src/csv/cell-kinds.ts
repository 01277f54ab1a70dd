// What a cell can be, one bit each. A column's summary is the union over its cells.

export const WHOLE = 1 << 0;
export const FRACTION = 1 << 1;
export const BOOLEAN = 1 << 2;
/** `NA` and the like, blanks, or `""`: a gap among numbers, but text among text. */
export const GAP_WORD = 1 << 3;
export const NEGATIVE = 1 << 4;
/** An integer beyond 2^53. */
export const BIG = 1 << 5;
/** An integer beyond the signed 64 bits. */
export const UNSIGNED = 1 << 6;
/** Digits that a number would change: `007`, or an integer beyond 64 bits. */
export const CODE = 1 << 7;
/** A decimal mark, and one that could also group thousands, as in `1.234`. */
export const POINT = 1 << 8;
export const POINT_IN_DOUBT = 1 << 9;
export const COMMA_MARK = 1 << 10;
export const COMMA_IN_DOUBT = 1 << 11;
/** A number whose digits are in groups. */
export const GROUPED = 1 << 12;
export const DAY_FIRST = 1 << 13;
export const MONTH_FIRST = 1 << 14;
/** A date whose day and month could be swapped. */
export const DATE_IN_DOUBT = 1 << 15;
/** A date that reads the same either way. */
export const DATE = 1 << 16;
export const MICROSECONDS = 1 << 17;
export const NANOSECONDS = 1 << 18;
export const OTHER = 1 << 19;

export const NUMBERS = WHOLE | FRACTION | BIG;
export const POINTS = POINT | POINT_IN_DOUBT;
export const COMMAS = COMMA_MARK | COMMA_IN_DOUBT;
export const DATES = DAY_FIRST | MONTH_FIRST | DATE_IN_DOUBT | DATE;
/** The kinds that no number column can hold. */
export const WORDS = GROUPED | DATES | OTHER;
