import { readFileSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { AnyEngine, Frame, OpenSchema } from '@blockframe/core';
import { inputError, plainBytes } from '../decode.ts';
import { fileError } from './file-error.ts';
import { decompressed, readSource } from './formats.ts';
import type { ReadOptions } from './formats.ts';
import { pathOf } from './path.ts';
import { collectBytes } from './source.ts';
import type { Inflate, Source } from './source.ts';

const CHUNK_BYTES = 1 << 21;

/** The most that Node reads in one call. */
const MOST_AT_ONCE = 2 ** 31 - 1;

const inflateByZlib: Inflate = (chunks) => pipeline(chunks, createGunzip({ chunkSize: 1 << 18 }), () => undefined);

/** The next chunk is read on another thread while the caller works on this one. */
async function* readChunks(
  file: string,
  size: number,
  reuse: boolean,
  firstSize: number = size,
): AsyncGenerator<Uint8Array> {
  try {
    const handle = await open(file);
    const buffers: Uint8Array[] = [];
    const readInto = (turn: number, most: number): Promise<Uint8Array> => {
      if (!reuse || !buffers[turn]) buffers[turn] = plainBytes(Buffer.allocUnsafeSlow(most));
      const reading = handle
        .read(buffers[turn], 0, most, null)
        .then(({ buffer, bytesRead }) => buffer.subarray(0, bytesRead));
      // It is awaited later, or never if the caller stops.
      reading.catch(() => undefined);
      return reading;
    };
    try {
      let chunk = await readInto(0, firstSize);
      for (let turn = 1; chunk.length > 0; turn ^= 1) {
        const next = readInto(turn, size);
        yield chunk;
        chunk = await next;
      }
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw fileError(error, 'read', file);
  }
}

/** For a short file, handing the work to another thread takes longer than doing it. */
function readAtOnce(file: string): Uint8Array {
  try {
    return plainBytes(readFileSync(file));
  } catch (error) {
    throw fileError(error, 'read', file);
  }
}

/**
 * A file's bytes, decompressed if its name ends in `.gz`.
 * @example for await (const chunk of fileSource('events.csv.gz').chunks()) count += chunk.length;
 */
export function fileSource(path: string | URL, options: ReadOptions = {}): Source {
  const file = pathOf(path);
  const stamp = (): { size: number; mtimeMs: number; isFile(): boolean } => {
    try {
      return statSync(file);
    } catch (error) {
      throw fileError(error, 'read', file);
    }
  };
  const first = stamp();
  const size = first.isFile() && first.size > 0 ? Math.min(first.size, CHUNK_BYTES) : 1 << 16;
  // A file that is read in one piece needs no copy.
  const whole = first.size > size && first.size <= MOST_AT_ONCE ? first.size : size;
  let passes = 0;
  const readPass = (reuse: boolean): AsyncIterable<Uint8Array> => {
    const now = passes++ > 0 && first.isFile() ? stamp() : first;
    if (now.size === first.size && now.mtimeMs === first.mtimeMs) return readChunks(file, size, reuse);
    throw inputError('FILE_CHANGED', 'The file changed while it was being read. Read it again.', { file });
  };
  const source: Source = {
    name: file,
    chunks: () => readPass(false),
    scan: first.isFile() ? () => readPass(true) : undefined,
    bytes: async () =>
      first.isFile() && first.size <= CHUNK_BYTES
        ? readAtOnce(file)
        : collectBytes(readChunks(file, size, false, whole)),
  };
  return decompressed(source, options, inflateByZlib);
}

/**
 * Reads a file in the format that its extension names.
 * @example await readFile(engine, 'events.csv.gz', { usecols: ['id'] })
 */
export async function readFile<P>(
  engine: AnyEngine<P>,
  path: string | URL,
  options: ReadOptions = {},
): Promise<Frame<OpenSchema, P>> {
  return readSource(engine, fileSource(path, options), options);
}
