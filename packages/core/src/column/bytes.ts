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
export function columnBytes({ values, codes, presence }: Column): number {
  const where = presence ? presenceBytes(presence.count, presence.length) : 0;
  return valuesBytes(values) + (codes?.byteLength ?? 0) + where;
}
