import type { Storage } from '@blockframe/core';
import { codesType, DTYPES, presenceBytes } from '@blockframe/core/kit';
import type { TimeUnit, ValueDtype } from '@blockframe/core/kit';
import { measureDistinct } from './profile/distinct.ts';
import type { ColumnProfile, Extent } from './profile/profile.ts';

/** How a column is to be held. */
export interface Target {
  /** The dtype of the values, also those of a category. */
  readonly dtype: ValueDtype;
  readonly unit: TimeUnit;
  /** Whether users see the dtype `category`. It needs `dictionary`. */
  readonly categorical: boolean;
  readonly dictionary: boolean;
  /** Whether gaps are left out even where NaN could mark them. */
  readonly sparse: boolean;
  /** The sentinel that takes the place of gaps. */
  readonly fill: number | null;
}

export const widthOf = (dtype: ValueDtype): number => DTYPES[dtype].array?.BYTES_PER_ELEMENT ?? 8;
export const isTextDtype = (dtype: ValueDtype): boolean => dtype === 'string' || dtype === 'json';

/** Whether the target marks its gaps with NaN, and so has a value in every row. */
export function usesNaN({ dtype, unit, dictionary, sparse }: Target): boolean {
  const { kind, array } = DTYPES[dtype];
  return !dictionary && !sparse && (kind === 'float' || (array === Float64Array && unit === 'ms'));
}

export function plainTarget({ dtype, unit, categorical }: Pick<Target, 'dtype' | 'unit' | 'categorical'>): Target {
  return { dtype, unit, categorical, dictionary: categorical, sparse: false, fill: null };
}

function bytesOfValues(dtype: ValueDtype, count: number, textBytes: number): number {
  return isTextDtype(dtype) ? textBytes + 4 * (count + 1) : count * widthOf(dtype);
}

/** The bytes of a whole column that is held as the target says. */
export function bytesAs(target: Target, profile: ColumnProfile): number {
  const { rows, present, textBytes, distinct } = profile;
  const entries = target.fill !== null || usesNaN(target) ? rows : present;
  const where = presenceBytes(entries, rows);
  if (!target.dictionary) return where + bytesOfValues(target.dtype, entries, textBytes);
  const { count, bytes } = distinct ? measureDistinct(distinct) : { count: present, bytes: textBytes };
  const size = count + Number(entries > present);
  return where + entries * codesType(size).BYTES_PER_ELEMENT + bytesOfValues(target.dtype, size, bytes);
}

/**
 * The bytes of a column with no dictionary and no narrowing, whose gaps take the cheaper form. Unlike the sum over
 * its chunks, this does not depend on where they were cut.
 * @example plainBytes(extentOf(column))
 */
export function plainBytes({ dtype, unit, rows, present, textBytes }: Extent): number {
  const sparse = presenceBytes(present, rows) + bytesOfValues(dtype, present, textBytes);
  return usesNaN(plainTarget({ dtype, unit, categorical: false })) ? Math.min(sparse, rows * widthOf(dtype)) : sparse;
}

export function storageAs(target: Target, { rows, present }: Extent): Storage {
  if (present < rows && target.fill === null && !usesNaN(target)) return 'sparse';
  return target.dictionary ? 'dictionary' : 'dense';
}
