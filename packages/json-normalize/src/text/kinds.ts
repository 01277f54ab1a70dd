import type { Dtype } from '@blockframe/core';

// The kinds of value. They are told apart just finely enough that a column's set of kinds settles its dtype.
export const NULL = 0;
export const BOOL = 1;
/** An integer of up to nine digits. Each kind of integer is followed by its negative twin. */
export const SHORT = 2;
export const NEGATIVE_SHORT = 3;
/** Any other safe integer. */
const LONG = 4;
/** An integer beyond 2^53 that a signed 64-bit integer holds. */
const BIG = 6;
const UNSIGNED = 8;
export const HUGE = 9;
export const DECIMAL = 10;
export const STRING = 11;
export const ESCAPED_STRING = 12;
/** A string with half of a surrogate pair, which UTF-8 cannot hold. */
export const BROKEN_STRING = 13;
export const NESTED = 14;

export const KIND_BITS = 4;
export const KIND_MASK = 15;

const NEGATIVES = (1 << NEGATIVE_SHORT) | (2 << LONG) | (2 << BIG);
const SAFE_INTEGERS = (3 << SHORT) | (3 << LONG);
const INTEGERS = SAFE_INTEGERS | (3 << BIG) | (1 << UNSIGNED);

export type FieldDtype = Extract<Dtype, 'bool' | 'int64' | 'float64' | 'bigint64' | 'biguint64' | 'string' | 'json'>;

/** The dtype that holds, with nothing lost, values of the kinds whose bits are set. */
export function dtypeOfKinds(kinds: number): FieldDtype {
  const only = (allowed: number): boolean => (kinds & ~allowed & ~(1 << NULL)) === 0;
  if (only(0)) return 'float64';
  if (only(SAFE_INTEGERS)) return 'int64';
  if (only(SAFE_INTEGERS | (1 << DECIMAL))) return 'float64';
  if (only((1 << STRING) | (1 << ESCAPED_STRING))) return 'string';
  if (only(1 << BOOL)) return 'bool';
  if (only(INTEGERS & ~(1 << UNSIGNED))) return 'bigint64';
  return only(INTEGERS & ~NEGATIVES) ? 'biguint64' : 'json';
}

function atMost(bytes: Uint8Array, start: number, end: number, bound: string): boolean {
  if (end - start !== bound.length) return end - start < bound.length;
  let i = 0;
  while (i < bound.length && bytes[start + i] === bound.charCodeAt(i)) i++;
  return i === bound.length || bytes[start + i] < bound.charCodeAt(i);
}

/** The kind of an integer of ten digits or more; `start` is its first digit. */
export function kindOfLongInteger(bytes: Uint8Array, start: number, end: number, negative: boolean): number {
  if (atMost(bytes, start, end, '9007199254740991')) return LONG + +negative;
  if (atMost(bytes, start, end, negative ? '9223372036854775808' : '9223372036854775807')) return BIG + +negative;
  return !negative && atMost(bytes, start, end, '18446744073709551615') ? UNSIGNED : HUGE;
}
