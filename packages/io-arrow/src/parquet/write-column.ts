import {
  compactDictionary,
  distinctValues,
  DTYPES,
  entriesBefore,
  isText,
  makeColumn,
  perArrayType,
  presentBitmap,
  sliceValues,
  textByteLength,
  toDictionary,
  toSparse,
  unclearedArray,
  valuesBytes,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { Column, NumberArray, Text, TypedArray, Values } from '@blockframe/core/kit';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { bytesOf, sizeOf, ValueCopier } from '../bytes.ts';
import type { Field } from '../layout.ts';
import { machineValues } from '../machine-values.ts';
import { bitWidth, packCodes, runHeader } from './hybrid.ts';
import { compressPieces } from '../codecs/snappy.ts';

export type Codec = 'snappy' | 'none';

type PageHeader = Parameters<typeof writePageHeader>[1];

/** What the footer must say of one column's pages in a row group. */
export interface ColumnChunk {
  readonly size: number;
  readonly uncompressedSize: number;
  /** The size of the dictionary page that comes first; 0 without one. */
  readonly dictionarySize: number;
  readonly gaps: number;
}

/** The values of a page fit the processor's cache, and a reader needs little memory for one. */
const PAGE_BYTES = 1 << 19;
const SAMPLE_VALUES = 1 << 12;
const MAX_PAGE_ROWS = 1 << 20;

/** Each value after its length. */
function plainText(text: Text): Uint8Array {
  const page = unclearedArray(Uint8Array, textByteLength(text) + 4 * text.length);
  let at = 0;
  for (const { bytes, offsets } of text.chunks) {
    const copier = new ValueCopier(bytes, page);
    for (let i = 1; i < offsets.length; i++) {
      const size = offsets[i] - offsets[i - 1];
      copier.target.setInt32(at, size, true);
      copier.copy(offsets[i - 1], size, at + 4);
      at += 4 + size;
    }
  }
  return page;
}

function plainValues(values: Values, field: Field): Uint8Array {
  if (isText(values)) return plainText(values);
  const array = values as TypedArray;
  const narrow = DTYPES[field.dtype].kind === 'integer' && array.BYTES_PER_ELEMENT < 4;
  return bytesOf(narrow ? new Int32Array(array as NumberArray) : machineValues(array, field));
}

/** The least and greatest value, or null as soon as they are further apart than `span`. */
const closeBounds = /* @__PURE__ */ perArrayType((values: NumberArray, span: number): [number, number] | null => {
  let min = values[0];
  let max = min;
  for (let i = 1; i < values.length; i++) {
    const value = values[i];
    if (value >= min && value <= max) continue;
    if (value < min) min = value;
    else max = value;
    if (max - min > span) return null;
  }
  return [min, max];
});

interface Coding {
  readonly dictionary: Values;
  readonly codes: NumberArray;
  /** Taken from each of `codes`. */
  readonly base: number;
}

/** Parquet has no integer below 32 bits, so close integers are coded against the range that they span. */
function codingOf({ dtype, values, codes }: Column): Coding | undefined {
  if (codes) return { dictionary: values, codes, base: 0 };
  const { kind, array } = DTYPES[dtype];
  if (kind !== 'integer' || values.length < 64) return undefined;
  const bounds = closeBounds(values as NumberArray, Math.min(values.length / 4, 65535));
  if (!bounds) return undefined;
  const [min, max] = bounds;
  const dictionary = new array!(max - min + 1) as NumberArray;
  for (let i = 0; i < dictionary.length; i++) dictionary[i] = min + i;
  return { dictionary, codes: values as NumberArray, base: min };
}

/** Whether the start of a text column repeats itself so much that a dictionary will be smaller. */
function repeats({ dtype, values }: Column): boolean {
  if (!isText(values) || values.length < 4 * SAMPLE_VALUES) return false;
  const sample = makeColumn({ dtype, values: sliceValues(values, 0, SAMPLE_VALUES) });
  return 2 * distinctValues(sample).firsts.length < SAMPLE_VALUES;
}

function storedForm(source: Column): Column {
  const column = !source.codes && repeats(source) ? toDictionary(source) : source;
  const { codes, values, dtype } = column;
  if (!codes) return toSparse(column);
  if (dtype === 'bool' || codes.length === 0) return withoutDictionary(column);
  const used = values.length > codes.length ? compactDictionary(column) : column;
  // A dictionary is one page, whose size must fit 31 bits even if compression enlarges it.
  return valuesBytes(used.values) < 2 ** 30 ? used : withoutDictionary(used);
}

/** Definition levels, after their size. A presence bitmap is already a bit-packed run of them. */
function levels(bitmap: Uint8Array | null, start: number, end: number): Uint8Array[] {
  const header = runHeader(end - start, bitmap !== null);
  const run = bitmap ? bitmap.subarray(start / 8, Math.ceil(end / 8)) : Uint8Array.of(1);
  return [bytesOf(Int32Array.of(header.length + run.length)), header, run];
}

/** Adds the column's pages to `output`. */
export function writeColumn(source: Column, field: Field, codec: Codec, output: Uint8Array[]): ColumnChunk {
  let size = 0;
  let uncompressedSize = 0;
  const writePage = (page: Uint8Array[], header: Omit<PageHeader, `${string}_page_size`>): void => {
    const body = codec === 'snappy' ? compressPieces(page) : page;
    const writer = new ByteWriter(40);
    writePageHeader(writer, { ...header, uncompressed_page_size: sizeOf(page), compressed_page_size: sizeOf(body) });
    output.push(writer.getBytes(), ...body);
    size += writer.offset + sizeOf(body);
    uncompressedSize += writer.offset + sizeOf(page);
  };

  const column = storedForm(source);
  const { presence, length } = column;
  const coding = codingOf(column);
  if (coding) {
    const header = { num_values: coding.dictionary.length, encoding: 'PLAIN' } as const;
    writePage([plainValues(coding.dictionary, field)], { type: 'DICTIONARY_PAGE', dictionary_page_header: header });
  }
  const dictionarySize = size;
  const width = coding ? Math.max(bitWidth(coding.dictionary.length - 1), 1) : 0;
  const bitmap = presence && bytesOf(presentBitmap(presence));
  const total = coding ? (coding.codes.length * width) / 8 : valuesBytes(column.values);
  const step = 8 * Math.ceil(Math.min((length * PAGE_BYTES) / (total + 1) + 1, MAX_PAGE_ROWS) / 8);
  let start = 0;
  do {
    const end = Math.min(start + step, length);
    const [from, to] = presence ? [entriesBefore(presence, start), entriesBefore(presence, end)] : [start, end];
    const values = coding
      ? [
          Uint8Array.of(width),
          runHeader(to - from, true),
          packCodes(coding.codes.subarray(from, to), coding.base, width),
        ]
      : [plainValues(sliceValues(column.values, from, to), field)];
    writePage([...levels(bitmap, start, end), ...values], {
      type: 'DATA_PAGE',
      data_page_header: {
        num_values: end - start,
        encoding: coding ? 'RLE_DICTIONARY' : 'PLAIN',
        definition_level_encoding: 'RLE',
        repetition_level_encoding: 'RLE',
      },
    });
    start = end;
  } while (start < length);
  return { size, uncompressedSize, dictionarySize, gaps: presence ? length - presence.count : 0 };
}
