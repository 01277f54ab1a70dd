// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- ambient modules cannot be imported
/// <reference path="../libraries.d.ts" />
import { viewOf } from '@blockframe/core/kit';
import type { AnyEngine, Frame, OpenSchema } from '@blockframe/core';
import type { DataType } from '@uwdata/flechette';
import { CompressionType, Endianness, Type } from '@uwdata/flechette/src/constants.js';
import { decodeIPC } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import type { Decompress } from '../codecs/decompressors.ts';
import { decompressLz4Frame } from '../codecs/lz4.ts';
import { plainZstd } from '../codecs/zstd.ts';
import { METADATA_KEY, WRITER } from '../metadata.ts';
import type { Reading } from '../reading.ts';
import { restoreFrame } from '../restore.ts';
import type { OpenFile } from '../restore.ts';
import { arrowColumn } from './arrays.ts';
import type { Batch } from './arrays.ts';
import { verifyFile, verifyStream } from './verify.ts';

type Decoded = ReturnType<typeof decodeIPC>;
type Messages = Decoded & { [List in 'records' | 'dictionaries']: NonNullable<Decoded[List]> };
type RecordBatch = Messages['records'][number];

const FILE_SIGNATURE = 'ARROW1';
const CONTINUATION = '\xff\xff\xff\xff';
const END_OF_STREAM = `${CONTINUATION}\0\0\0\0`;

/** A compressed buffer starts with its full size, or with -1 if it was left as it is. */
const SIZE_PREFIX = 8;

const padded = (size: number): number => Math.ceil(size / 8) * 8;

/** Counts a batch against the limit at once, and returns the step that decompresses it in place. */
function planDecompression(
  reading: Reading,
  batch: RecordBatch,
  holder: { body?: Uint8Array },
  zstd: Decompress,
): () => void {
  const { compression, regions } = batch;
  const body = holder.body!;
  if (regions.some(({ offset, length }) => offset < 0 || offset + length > body.length)) {
    throw new Error('a buffer lies outside its batch');
  }
  if (!compression) return () => {};
  const stated = regions.map(({ offset, length }) => length && Number(viewOf(body).getBigInt64(offset, true)));
  const sizes = stated.map((size, i) => (size === -1 ? regions[i].length - SIZE_PREFIX : size));
  // One by one, or a negative size would hide a huge one.
  for (const size of sizes) reading.spend(size);
  const total = sizes.reduce((sum, size) => sum + padded(size), 0);
  return () => {
    const whole = (holder.body = new Uint8Array(total));
    let end = 0;
    batch.compression = null;
    batch.regions = regions.map(({ offset, length }, i) => {
      const input = body.subarray(offset + SIZE_PREFIX, offset + length);
      const region = { offset: end, length: sizes[i] };
      const output = whole.subarray(end, end + sizes[i]);
      end += padded(sizes[i]);
      if (stated[i] <= 0) output.set(input.subarray(0, sizes[i]));
      else if (compression.codec === CompressionType.ZSTD) {
        const expanded = zstd(input, sizes[i]);
        if (expanded.length !== sizes[i]) throw new Error('a Zstandard buffer is damaged');
        output.set(expanded);
      } else decompressLz4Frame(input, output);
      return region;
    });
  };
}

/** An array takes a bit or more for each item, unless it is of nulls or runs, for which there is an allowance. */
function checkLengths({ nodes, regions, variadic = [] }: RecordBatch, body: Uint8Array, rows: number): void {
  if (variadic.some((count) => count > regions.length)) throw new Error('an array has more buffers than its batch');
  const longest = Math.max(rows, 8 * body.length, 1 << 22);
  if (nodes.some(({ length }) => length < 0 || length > longest)) throw new Error('an array is longer than its batch');
}

function decodeMessages(reading: Reading): Messages {
  const isFile = reading.textAt(0, 6) === FILE_SIGNATURE;
  if (!isFile && reading.textAt(0, 4) !== CONTINUATION) throw reading.wrongFormat();
  // A writer may leave out a stream's end mark, but then a cut between two batches would go unseen.
  const whole = isFile
    ? reading.bytes.length > 16 && reading.textAt(-6) === FILE_SIGNATURE
    : reading.textAt(-8) === END_OF_STREAM;
  if (!whole) throw reading.truncated();
  (isFile ? verifyFile : verifyStream)(reading.bytes);
  const messages = decodeIPC(reading.bytes.byteOffset % 8 === 0 ? reading.bytes : reading.bytes.slice()) as Messages;
  if (!messages.schema) throw reading.truncated();
  if (messages.schema.endianness === Endianness.Big) throw new Error('it is big-endian');
  // A file's dictionaries may stand anywhere in it; a stream's take effect in order.
  return isFile ? { ...messages, dictsBeforeRecord: undefined } : messages;
}

function decompressMessages(reading: Reading, { records, dictionaries }: Messages, zstd: Decompress): void {
  const steps = [
    ...records.map((batch) => planDecompression(reading, batch, batch, zstd)),
    ...dictionaries.map((dictionary) => planDecompression(reading, dictionary.data, dictionary, zstd)),
  ];
  for (const step of steps) step();
  for (const batch of records) checkLengths(batch, batch.body!, batch.length!);
  for (const { data, body } of dictionaries) checkLengths(data, body!, 0);
}

/** Stands in for the batches of a table that has none, so that its columns still get their types. */
function emptyBatch(type: DataType): Batch {
  const { values = Uint8Array, offsets } = (type.typeId === Type.Dictionary ? type.indices : type) as {
    values?: new (length: number) => unknown;
    offsets?: unknown;
  };
  const dictionary = type.typeId === Type.Dictionary && { data: [emptyBatch(type.dictionary)] };
  const children = (type as { children?: { type: DataType }[] }).children?.map((child) => emptyBatch(child.type));
  const empty = { type, length: 0, values: new values(0), offsets: offsets && new Int32Array(1), children, dictionary };
  return empty as unknown as Batch;
}

function openArrow(reading: Reading, messages: Messages, zstd: Decompress): OpenFile {
  decompressMessages(reading, messages, zstd);
  const { records } = messages;
  const { fields, metadata } = messages.schema!;
  const rows = reading.checkRows(records.reduce((total, batch) => total + batch.length!, 0));
  const table = createTable(messages, { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true });
  const marked = records.length > 0 && records.every((batch) => batch.metadata?.get('writer') === WRITER);
  return {
    names: fields.map((field) => field.name ?? ''),
    rows,
    metadata: metadata ?? new Map(),
    ours: marked && metadata?.has(METADATA_KEY) === true,
    // Lists, structs and runs become a JavaScript value for each row.
    sizeOf: (position) => ('children' in fields[position].type ? 8 * rows : 0),
    read(position, saved) {
      const field = fields[position];
      const batches = table.getChildAt(position).data as unknown as Batch[];
      return arrowColumn(
        batches.length > 0 ? batches : [emptyBatch(field.type)],
        field,
        saved?.dtype.startsWith('big') === true,
      );
    },
  };
}

/** For a caller that cannot wait for the faster Zstandard decoder. */
export function decodeArrowAtOnce<P>(engine: AnyEngine<P>, reading: Reading): Frame<OpenSchema, P> {
  return reading.attempt(() => restoreFrame(engine, reading, openArrow(reading, decodeMessages(reading), plainZstd)));
}

export async function decodeArrow<P>(engine: AnyEngine<P>, reading: Reading): Promise<Frame<OpenSchema, P>> {
  const messages = reading.attempt(() => decodeMessages(reading));
  const needsZstd = messages.records.some(({ compression }) => compression?.codec === CompressionType.ZSTD);
  const codecs = needsZstd ? await (await import('../codecs/decompressors.ts')).loadCodecs(['ZSTD']) : undefined;
  const zstd = codecs?.get('ZSTD') ?? plainZstd;
  return reading.attempt(() => restoreFrame(engine, reading, openArrow(reading, messages, zstd)));
}
