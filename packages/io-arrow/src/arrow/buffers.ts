import {
  concatBytes,
  decodeHalves,
  gatherInto,
  holdsNaN,
  isText,
  perArrayType,
  popcount,
  presentBitmap,
  presentRows,
  scatterInto,
  takeValues,
  TextCursor,
  typeOfArray,
} from '@blockframe/core/kit';
import type { Column, NumberArray, Presence, Text, TypedArray } from '@blockframe/core/kit';
import { bytesOf } from '../bytes.ts';
import type { Field } from '../layout.ts';
import { machineValues } from '../machine-values.ts';

/** One array of a record batch: its node, and its buffers from the validity bitmap on. */
export interface ArrowArray {
  readonly length: number;
  readonly nullCount: number;
  readonly buffers: readonly Uint8Array[];
}

const markNumbers = /* @__PURE__ */ perArrayType((values: NumberArray, bitmap: Int32Array): Int32Array => {
  for (let start = 0; start < values.length; start += 32) {
    const count = Math.min(32, values.length - start);
    let word = 0;
    for (let bit = 0; bit < count; bit++) word |= +(values[start + bit] >= -Infinity) << bit;
    bitmap[start >>> 5] = word;
  }
  return bitmap;
});

/** Which of a dense column's floats are not NaN. */
function numbersBitmap({ dtype, values }: Column): Int32Array {
  const numbers = dtype === 'float16' ? decodeHalves(values as Uint16Array) : (values as NumberArray);
  return markNumbers(numbers, new Int32Array((numbers.length + 31) >>> 5));
}

function withValidity(column: Column, ...buffers: ArrayBufferView[]): ArrowArray {
  const { presence, codes, length } = column;
  const bitmap = presence ? presentBitmap(presence) : !codes && holdsNaN(column) ? numbersBitmap(column) : null;
  const present = presence?.count ?? bitmap?.reduce((count, word) => count + popcount(word), 0) ?? length;
  const validity = present < length ? bitmap! : new Uint8Array(0);
  return { length, nullCount: length - present, buffers: [validity, ...buffers].map(bytesOf) };
}

/** Arrow has a slot for every row, gaps included. */
function slotsOf(entries: TypedArray, presence: Presence | null): TypedArray {
  return presence ? scatterInto(new (typeOfArray(entries))(presence.length), entries, presentRows(presence)) : entries;
}

/** Undefined if the text is too long for 32-bit offsets. */
function textArray(column: Column): ArrowArray | undefined {
  const { codes, presence, length } = column;
  const text = column.values as Text;
  const at = new TextCursor(text);
  const rows = presence && presentRows(presence);
  const offsets = new Int32Array(length + 1);
  let size = 0;
  let filled = 0;
  for (let entry = 0, count = (codes ?? text).length; entry < count; entry++) {
    const row = rows ? rows[entry] : entry;
    if (row > filled) offsets.fill(size, filled + 1, row + 1);
    size += at.seek(codes ? codes[entry] : entry).end - at.start;
    offsets[(filled = row + 1)] = size;
  }
  if (size >= 2 ** 31) return undefined;
  const { chunks } = codes ? takeValues(text, codes) : text;
  const pieces = chunks.map(({ bytes, offsets }) => bytes.subarray(offsets[0], offsets.at(-1)));
  return withValidity(column, offsets.fill(size, filled + 1), pieces.length === 1 ? pieces[0] : concatBytes(pieces));
}

/** A column with no dictionary in the file. If it is sparse, it must hold no NaN. */
export function plainArray(column: Column, field: Field): ArrowArray | undefined {
  const { values, codes, presence } = column;
  if (isText(values)) return textArray(column);
  const entries = (codes ? takeValues(values, codes) : values) as TypedArray;
  return withValidity(column, machineValues(slotsOf(entries, presence), field));
}

/** `ids` holds the place of each of the column's values in the file's dictionary. */
export function codedArray(column: Column, ids: Int32Array): ArrowArray {
  const codes = column.codes!;
  return withValidity(column, slotsOf(gatherInto(new Int32Array(codes.length), ids, codes), column.presence));
}
