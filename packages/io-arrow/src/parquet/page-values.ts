import { concatBytes, DTYPES, makeColumn, makeText, TextBuilder, unclearedArray, viewOf } from '@blockframe/core/kit';
import type { Column, Text, TypedArray, ValueDtype, Values } from '@blockframe/core/kit';
import { deltaBinaryUnpack, deltaByteArray, deltaLengthByteArray } from 'hyparquet/src/delta.js';
import { byteStreamSplit } from 'hyparquet/src/encoding.js';
import type { Encoding, ParquetType, SchemaElement } from 'hyparquet/src/types.js';
import { sizeOf, unpackFlags, ValueCopier } from '../bytes.ts';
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

/** `count` values in the encoding `PLAIN`. */
export interface PlainPage {
  readonly bytes: Uint8Array;
  readonly count: number;
}

const countOf = (pages: readonly PlainPage[]): number => pages.reduce((total, page) => total + page.count, 0);

/** Each value follows its length. `offsets[0]` says where the first goes. */
function copyText({ bytes: page, count }: PlainPage, into: Uint8Array, offsets: Int32Array): void {
  const copier = new ValueCopier(page, into);
  for (let i = 1, from = 0, at = offsets[0]; i <= count; i++) {
    const size = copier.source.getInt32(from, true);
    from += 4;
    if (size < 0 || size > page.length - from || size > into.length - at) throw new Error('a page ends early');
    copier.copy(from, size, at);
    from += size;
    offsets[i] = at += size;
  }
}

function plainText(pages: readonly PlainPage[]): Text {
  const count = countOf(pages);
  const size = sizeOf(pages.map((page) => page.bytes)) - 4 * count;
  if (size < 0) throw new Error('a page ends early');
  const bytes = unclearedArray(Uint8Array, size);
  const offsets = new Int32Array(count + 1);
  let first = 0;
  for (const page of pages) {
    copyText(page, bytes, offsets.subarray(first));
    first += page.count;
  }
  bytes.fill(0, offsets[count]);
  return makeText([{ bytes, offsets }]);
}

function plainValues(pages: readonly PlainPage[], element: SchemaElement): Values {
  if (element.type === 'BOOLEAN') return concatBytes(pages.map(({ bytes, count }) => unpackFlags(bytes, count)));
  if (element.type === 'BYTE_ARRAY') return plainText(pages);
  const { array } = DTYPES[rawDtypeOf(element)];
  const width = array?.BYTES_PER_ELEMENT ?? (element.type === 'INT96' ? 12 : element.type_length!);
  if (!pages.every(({ bytes, count }) => count * width <= bytes.length)) throw new Error('a page ends early');
  const joined = concatBytes(pages.map(({ bytes, count }) => bytes.subarray(0, count * width)));
  return array ? new array(joined.buffer, 0, countOf(pages)) : fixedWidthText(joined, width, countOf(pages));
}

/** The values of several pages, copied once into a raw column. */
export const plainColumn = (pages: readonly PlainPage[], element: SchemaElement): Column =>
  makeColumn({ dtype: rawDtypeOf(element), values: plainValues(pages, element) });

function textOf(byteStrings: readonly Uint8Array[]): Text {
  const builder = new TextBuilder(byteStrings.length);
  for (const bytes of byteStrings) builder.pushBytes(bytes, 0, bytes.length);
  return builder.finish();
}

function decodeValues(page: Uint8Array, count: number, encoding: Encoding, element: SchemaElement): Values {
  if (encoding === 'RLE' && element.type === 'BOOLEAN') return readCodes(page.subarray(4), 1, new Uint8Array(count), 2);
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

/** The values in a page of any other encoding but a dictionary's, as a raw column that shares no memory with it. */
export function pageValues(page: Uint8Array, count: number, encoding: Encoding, element: SchemaElement): Column {
  return makeColumn({ dtype: rawDtypeOf(element), values: decodeValues(page, count, encoding, element) });
}
