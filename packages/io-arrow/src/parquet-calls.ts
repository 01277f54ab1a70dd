import { checkChoice, checkOptions, concatBytes } from '@blockframe/core/kit';
import type { AnyEngine, FileFormat, Frame, FrameData, OpenSchema } from '@blockframe/core';
import type { RowGroup } from './parquet/row-group.ts';
import type { Codec } from './parquet/write-column.ts';
import { Reading } from './reading.ts';
import type { ReadOptions } from './reading.ts';

export interface ParquetOptions {
  /** How pages are compressed. By default `snappy`. */
  codec?: Codec;
}

function codecOf(call: string, options: ParquetOptions): Codec {
  checkOptions(call, options, ['codec']);
  return checkChoice('codec', options.codec ?? 'snappy', ['snappy', 'none']);
}

async function* streamParquet(
  parts: AsyncIterable<FrameData> | Iterable<FrameData>,
  options: ParquetOptions,
): AsyncGenerator<Uint8Array> {
  const codec = codecOf('toParquet', options);
  const { joinRowGroups, rowGroupsOf } = await import('./parquet/write.ts');
  yield* joinRowGroups(rowGroupsOf(parts, codec));
}

/**
 * Reads a Parquet file.
 * @example await readParquet(engine, bytes, { columns: ['id'] })
 */
export async function readParquet<P>(
  engine: AnyEngine<P>,
  bytes: Uint8Array | ArrayBuffer,
  options?: ReadOptions,
): Promise<Frame<OpenSchema, P>> {
  return (await import('./parquet/read.ts')).decodeParquet(engine, new Reading('Parquet', bytes, options));
}

/**
 * The frame as a Parquet file, with its dtypes, gaps, labels and storage.
 * @example await toParquet(df)
 */
export async function toParquet(frame: FrameData, options: ParquetOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  const pieces: Uint8Array[] = [];
  for await (const piece of streamParquet([frame], options)) pieces.push(piece);
  return concatBytes(pieces);
}

/**
 * Encodes one part of a table, on any thread, for `assembleParquet`.
 * @example const group = await encodeRowGroup(part); port.postMessage(group, [group.bytes.buffer]);
 */
export async function encodeRowGroup(frame: FrameData, options: ParquetOptions = {}): Promise<RowGroup> {
  const codec = codecOf('encodeRowGroup', options);
  return (await import('./parquet/write.ts')).wholeRowGroup(frame, codec);
}

/**
 * The bytes of a Parquet file of these row groups, in their order. Each is passed on as it comes.
 * @example for await (const bytes of assembleParquet(groups)) await file.write(bytes);
 */
export async function* assembleParquet(
  groups: AsyncIterable<RowGroup> | Iterable<RowGroup>,
): AsyncGenerator<Uint8Array> {
  yield* (await import('./parquet/write.ts')).joinRowGroups(groups);
}

export const parquetFormat: FileFormat = {
  extensions: ['.parquet'],
  async read(engine, source, options) {
    const [{ decodeParquet }, bytes] = await Promise.all([import('./parquet/read.ts'), source.bytes()]);
    return decodeParquet(engine, new Reading('Parquet', bytes, options, source));
  },
  write: streamParquet,
};
