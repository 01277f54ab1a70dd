import { gatherInto, halfTable, toNumbers, typeOfArray, valuesOf } from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';

/** Fewer entries than this are decoded into an array of their own. */
const SHORTEST = 1 << 14;

let spare: WeakRef<ArrayBuffer> | undefined;

/**
 * The entries of a long dictionary or float16 column, in a buffer that is used again until the collector takes it,
 * since a fresh one costs more than the decoding does.
 */
export function decode(column: Column): NumberArray | undefined {
  const codes = column.codes ?? (column.dtype === 'float16' ? (column.values as Uint16Array) : null);
  if (!codes || codes.length < SHORTEST) return undefined;
  const table = column.codes ? toNumbers(valuesOf(column)) : halfTable();
  const bytes = codes.length * table.BYTES_PER_ELEMENT;
  let buffer = spare?.deref();
  if (!buffer || buffer.byteLength < bytes)
    spare = new WeakRef((buffer = new ArrayBuffer(Math.max(bytes, 2 * (buffer?.byteLength ?? 0)))));
  return gatherInto(new (typeOfArray(table))(buffer, 0, codes.length), table, codes);
}
