import { DTYPES } from '../dtypes.ts';
import type { ValueDtype } from '../dtypes.ts';

const WHOLE = 1;
const DECIMAL = 2;
const BIGINT = 4;
const BOOL = 8;
const STRING = 16;
const DATE = 32;
const OTHER = 64;

/** Whether `int64` holds the number: a safe integer, and not -0. */
export const isWhole = (value: number): boolean => Number.isSafeInteger(value) && (value !== 0 || 1 / value > 0);

/** The dtype for integers between these bounds, or undefined if 64 bits cannot hold them. */
export function bigintDtype(min: bigint | number, max: bigint | number): ValueDtype | undefined {
  return (['bigint64', 'biguint64'] as const).find((dtype) => min >= DTYPES[dtype].min! && max <= DTYPES[dtype].max!);
}

/** The dtype that all of the values suggest. `string` and `json` can still fail when they are encoded. */
export function inferDtype(values: readonly unknown[]): ValueDtype {
  let seen = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value === 'number') seen |= isWhole(value) ? WHOLE : value === value ? DECIMAL : 0;
    else if (typeof value === 'string') seen |= STRING;
    else if (typeof value === 'boolean') seen |= BOOL;
    else if (typeof value === 'bigint') seen |= BIGINT;
    else if (value != null) seen |= value instanceof Date ? DATE : OTHER;
  }
  if (seen === WHOLE) return 'int64';
  if ((seen & ~(WHOLE | DECIMAL)) === 0) return 'float64';
  if (seen === STRING) return 'string';
  if (seen === BOOL) return 'bool';
  if (seen === DATE) return 'datetime';
  if ((seen & ~WHOLE) !== BIGINT) return 'json';
  let min: bigint | number = 0;
  let max: bigint | number = 0;
  for (const value of values as readonly (bigint | number)[]) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return bigintDtype(min, max) ?? 'json';
}
