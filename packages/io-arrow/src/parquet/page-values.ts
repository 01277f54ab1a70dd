import { DTYPES, makeColumn, makeText, TextBuilder } from '@blockframe/core/kit';
import type { Column, Text, TypedArray, ValueDtype, Values } from '@blockframe/core/kit';
import { deltaBinaryUnpack, deltaByteArray, deltaLengthByteArray } from 'hyparquet/src/delta.js';
import { byteStreamSplit } from 'hyparquet/src/encoding.js';
import type { Encoding, ParquetType, SchemaElement } from 'hyparquet/src/types.js';
import { unpackFlags, viewOf } from '../bytes.ts';
import { fixedWidthText } from '../text.ts';
import { readCodes } from './hybrid.ts';

const RAW_DTYPES: Readonly<Partial<Record<ParquetType, ValueDtype>>> = {
  BOOLEAN: 'bool',
  INT32: 'int32',
  INT64: 'bigint64',
  FLOAT: 'float32',
  DOUBLE: 'float64',
};

/** Byte strings of every kind are held as text until they are interpreted. */
export const rawDtypeOf = ({ type }: SchemaElement): ValueDtype => RAW_DTYPES[type!] ?? 'string';

/** The least room that a value takes once read: a byte string needs at least its offset. */
export const valueBytesOf = (element: SchemaElement): number =>
  DTYPES[rawDtypeOf(element)].array?.BYTES_PER_ELEMENT ?? 4;

/** Each value follows its length. */
function plainText(page: Uint8Array, count: number): Text {
  if (4 * count > page.length) throw new Error('a page ends early');
  const bytes = new Uint8Array(page.length - 4 * count);
  const offsets = new Int32Array(count + 1);
  const [source, target] = [viewOf(page), viewOf(bytes)];
  let at = 0;
  for (let i = 1, from = 0; i <= count; i++) {
    const size = source.getUint32(from, true);
    const end = (from += 4) + size;
    if (at + size > bytes.length) throw new Error('a page ends early');
    offsets[i] = at + size;
    if (size > 128) {
      bytes.set(page.subarray(from, end), at);
      at += size;
      from = end;
    }
    for (; from + 4 <= end; from += 4, at += 4) target.setInt32(at, source.getInt32(from, true), true);
    while (from < end) bytes[at++] = page[from++];
  }
  return makeText([{ bytes, offsets }]);
}

function plainValues(page: Uint8Array, count: number, element: SchemaElement): Values {
  if (element.type === 'BOOLEAN') return unpackFlags(page, count);
  if (element.type === 'BYTE_ARRAY') return plainText(page, count);
  const { array } = DTYPES[rawDtypeOf(element)];
  if (!array) return fixedWidthText(page.slice(), element.type === 'INT96' ? 12 : element.type_length!, count);
  const size = count * array.BYTES_PER_ELEMENT;
  if (size > page.length) throw new Error('a page ends early');
  return new array(page.slice(0, size).buffer, 0, count);
}

function textOf(byteStrings: readonly Uint8Array[]): Text {
  const builder = new TextBuilder(byteStrings.length);
  for (const bytes of byteStrings) builder.pushBytes(bytes, 0, bytes.length);
  return builder.finish();
}

function decodeValues(page: Uint8Array, count: number, encoding: Encoding, element: SchemaElement): Values {
  if (encoding === 'PLAIN' || count === 0) return plainValues(page, count, element);
  if (encoding === 'RLE' && element.type === 'BOOLEAN') return readCodes(page.subarray(4), 1, new Uint8Array(count));
  const reader = { view: viewOf(page), offset: 0 };
  if (encoding === 'BYTE_STREAM_SPLIT') {
    const values = byteStreamSplit(reader, count, element.type!, element.type_length);
    return Array.isArray(values) ? textOf(values) : (values as TypedArray);
  }
  if (encoding === 'DELTA_BINARY_PACKED') {
    const integers = element.type === 'INT32' ? new Int32Array(count) : new BigInt64Array(count);
    deltaBinaryUnpack(reader, count, integers);
    return integers;
  }
  if (encoding === 'DELTA_BYTE_ARRAY' || encoding === 'DELTA_LENGTH_BYTE_ARRAY') {
    const byteStrings = new Array<Uint8Array>(count);
    (encoding === 'DELTA_BYTE_ARRAY' ? deltaByteArray : deltaLengthByteArray)(reader, count, byteStrings);
    return textOf(byteStrings);
  }
  throw new Error(`the encoding ${encoding} is not supported`);
}

/** The values in a page that has no dictionary, as a raw column that shares no memory with it. */
export function pageValues(page: Uint8Array, count: number, encoding: Encoding, element: SchemaElement): Column {
  return makeColumn({ dtype: rawDtypeOf(element), values: decodeValues(page, count, encoding, element) });
}
