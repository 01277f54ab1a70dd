import { codesType, concatValues, isText, makeColumn, takeColumn, TextCursor, viewOf } from '@blockframe/core/kit';
import type { Codes, Column, Text } from '@blockframe/core/kit';
import { parquetHeader } from 'hyparquet/src/column.js';
import type { ColumnMetaData, Encoding, PageHeader, SchemaElement } from 'hyparquet/src/types.js';
import { lookUpCodes } from '../dictionary.ts';
import type { Reading } from '../reading.ts';
import type { Codecs } from '../codecs/decompressors.ts';
import { readCodes } from './hybrid.ts';
import { pageValues, plainColumn, valueBytesOf } from './page-values.ts';
import type { PlainPage } from './page-values.ts';

const GATHERED_BYTES = 1 << 26;

/** One leaf of the schema, and what to do with the levels that place its values. */
export interface Leaf {
  readonly element: SchemaElement;
  readonly repeated: boolean;
  readonly optional: boolean;
  /** Whether its 64-bit integers may be read as doubles. */
  readonly narrow: boolean;
  /** Takes the encoded levels of a page with `count` of them, and returns how many values the page has. */
  readLevels(repetitions: Uint8Array, definitions: Uint8Array, count: number): number;
  /** Whether a dictionary is kept: always, or if its values stand twice on average. */
  readonly keepsCodes: boolean;
  readonly keepsRepeats: boolean;
}

interface DataPage {
  readonly count: number;
  readonly encoding: Encoding;
  readonly repetitions: Uint8Array;
  readonly definitions: Uint8Array;
  readonly values: Uint8Array;
}

type Inflate = (body: Uint8Array, size: number) => Uint8Array;

/** Version 1 compresses the levels with the values, each after its size; version 2 puts them before. */
function splitPage(header: PageHeader, body: Uint8Array, leaf: Leaf, inflate: Inflate): DataPage {
  const second = header.data_page_header_v2;
  let rest = second ? body : inflate(body, header.uncompressed_page_size);
  const take = (size: number): Uint8Array => {
    const taken = rest.subarray(0, size);
    rest = rest.subarray(size);
    return taken;
  };
  if (second) {
    const repetitions = take(second.repetition_levels_byte_length);
    const definitions = take(second.definition_levels_byte_length);
    const size = header.uncompressed_page_size - repetitions.length - definitions.length;
    const values = second.is_compressed ? inflate(rest, size) : rest;
    return { count: second.num_values, encoding: second.encoding, repetitions, definitions, values };
  }
  const first = header.data_page_header!;
  const takeLevels = (present: boolean, encoding: Encoding): Uint8Array => {
    if (present && encoding !== 'RLE') throw new Error(`levels in the encoding ${encoding} are not supported`);
    return take(present ? viewOf(take(4)).getUint32(0, true) : 0);
  };
  const repetitions = takeLevels(leaf.repeated, first.repetition_level_encoding);
  const definitions = takeLevels(leaf.optional, first.definition_level_encoding);
  return { count: first.num_values, encoding: first.encoding, repetitions, definitions, values: rest };
}

function expandedSize(dictionary: Text, codes: Codes): number {
  const at = new TextCursor(dictionary);
  let size = 0;
  for (let i = 0; i < codes.length; i++) size += at.seek(codes[i]).end - at.start || 0;
  return size;
}

/**
 * The present values of one leaf in one row group, as raw columns to be put end to end. Numbers whose dictionary
 * is not to be kept still have the file's own, which `joinNumbers` spells out.
 */
export function readChunk(reading: Reading, codecs: Codecs, chunk: ColumnMetaData, leaf: Leaf): Column[] {
  const { bytes } = reading;
  const decompress = codecs.get(chunk.codec);
  if (!decompress) throw new Error(`the codec ${chunk.codec} is not supported`);
  const inflate: Inflate = (body, size) => {
    const page = size === 0 ? body.subarray(0, 0) : decompress(body, size);
    if (page.length !== size) throw new Error('a page does not have the size that it states');
    return page;
  };
  const pieces: Column[] = [];
  const codes: Codes[] = [];
  let dictionary: Column | undefined;
  const plain: PlainPage[] = [];
  let plainBytes = 0;
  /** Pages of one kind gather, so that their values are copied once. */
  const closePages = (): void => {
    if (plain.length > 0) pieces.push(plainColumn(plain.splice(0), leaf.element));
    plainBytes = 0;
    if (codes.length === 0) return;
    const joined = (codes.length === 1 ? codes.pop() : concatValues(codes.splice(0))) as Codes;
    const { values } = dictionary!;
    const keep = leaf.keepsCodes || (leaf.keepsRepeats && 2 * values.length <= joined.length);
    if (keep) pieces.push(lookUpCodes(dictionary!, joined));
    else if (isText(values)) {
      reading.spend(expandedSize(values, joined));
      pieces.push(takeColumn(dictionary!, joined));
    } else pieces.push(makeColumn({ ...dictionary!, codes: joined }));
  };
  const valueBytes = valueBytesOf(leaf.element);
  // Some writers give 0 for a dictionary page that is not there, or for the data pages of an empty chunk.
  const starts = [chunk.dictionary_page_offset, chunk.data_page_offset].map(Number).filter((offset) => offset > 0);
  const reader = { view: viewOf(bytes), offset: Math.min(...starts) };
  for (let left = Number(chunk.num_values); left > 0;) {
    const header = parquetHeader(reader);
    const end = reader.offset + header.compressed_page_size;
    if (!(end >= reader.offset && end <= bytes.length)) throw new Error('a page lies outside the file');
    const body = bytes.subarray(reader.offset, end);
    reader.offset = end;
    reading.spend(header.uncompressed_page_size);
    if (header.type === 'DICTIONARY_PAGE') {
      const page = inflate(body, header.uncompressed_page_size);
      dictionary = plainColumn([{ bytes: page, count: header.dictionary_page_header!.num_values }], leaf.element);
    } else if (header.type !== 'INDEX_PAGE') {
      const { count, encoding, repetitions, definitions, values } = splitPage(header, body, leaf, inflate);
      if (!(count >= 0 && count <= left)) throw new Error('a page has more values than its column');
      left -= count;
      const present = leaf.readLevels(repetitions, definitions, count);
      // Runs and deltas expand too, whatever the codec.
      reading.spend(Math.max(present * valueBytes - values.length, 0));
      if (present === 0) continue;
      if (encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY') {
        if (!dictionary) throw new Error('its dictionary is missing');
        if (plain.length > 0) closePages();
        const size = dictionary.length;
        codes.push(readCodes(values.subarray(1), values[0], new (codesType(size))(present), size));
      } else if (encoding === 'PLAIN') {
        if (codes.length > 0 || plainBytes + values.length > GATHERED_BYTES) closePages();
        plain.push({ bytes: values, count: present });
        plainBytes += values.length;
      } else {
        closePages();
        pieces.push(pageValues(values, present, encoding, leaf.element));
      }
    }
  }
  closePages();
  return pieces;
}
