import { isTypedArray } from '../dtypes.ts';
import type { Column, Values } from './column.ts';
import { presenceBytes } from './presence.ts';
import { textByteLength } from './text.ts';
import { isText } from './values.ts';

/** An `object` value counts as its reference: what it points to is the caller's. */
const REFERENCE_BYTES = 8;

export function valuesBytes(values: Values): number {
  if (isTypedArray(values)) return values.byteLength;
  if (isText(values)) return textByteLength(values) + 4 * (values.length + values.chunks.length);
  return REFERENCE_BYTES * values.length;
}

/** The bytes of a column's values, codes and presence. A slice counts the part that it views. */
export function columnBytes(column: Column): number {
  const { codes, presence, ones } = column;
  const where = presence ? presenceBytes(presence.count, presence.length) : 0;
  if (ones) return presenceBytes(ones.count, ones.length) + where;
  return valuesBytes(column.values) + (codes?.byteLength ?? 0) + where;
}
