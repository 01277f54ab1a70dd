import { isFrame } from '@blockframe/core';
import type { AnyEngine, FrameData } from '@blockframe/core';
import { BlockframeError } from '@blockframe/core/kit';
import { decompressed, sourceOf } from '@blockframe/io';
import type { ReadInput } from '@blockframe/io';
import { engine as bundled } from '../engine.ts';
import { frameInput } from './inputs/frame.ts';
import type { Input } from './inputs/input.ts';
import { BLOCK_BYTES, openSource } from './inputs/open.ts';
import { runPrepare } from './job.ts';
import type { Prepared } from './job.ts';
import { checkPrepareOptions } from './options.ts';
import type { PrepareOptions } from './options.ts';
import type { PrepareReport } from './report.ts';
import { memoryStore } from './runtime.ts';

/** A frame, or a file's content: text, bytes, a Blob, a File or a stream. */
export type PrepareInput = FrameData | ReadInput;

/** A source's own options, and the reader's. */
export function splitReadOptions(options: PrepareOptions): [source: Record<string, unknown>, rest: PrepareOptions] {
  const { compression, maxDecompressedBytes, ...read } = options.read ?? {};
  return [
    { compression, maxDecompressedBytes },
    { ...options, read },
  ];
}

export async function openInput(engine: AnyEngine, input: PrepareInput, options: PrepareOptions): Promise<Input> {
  if (isFrame(input)) {
    if (options.read || options.format)
      throw new BlockframeError('BAD_OPTION', 'A frame is already read, so it takes no read or format.');
    return frameInput(input, options.chunkBytes ?? BLOCK_BYTES, options.name);
  }
  const { name, size, byteLength, length } = Object(input) as Partial<File & Uint8Array>;
  const [sourceOptions, rest] = splitReadOptions(options);
  const plain = sourceOf(input, options.name ?? name);
  const source = decompressed(plain, sourceOptions);
  return openSource(engine, source, source === plain ? (size ?? byteLength ?? length ?? NaN) : NaN, rest);
}

/**
 * Reads a table, unpacks the columns that hold JSON, and shrinks it with no loss. It runs anywhere, in chunks.
 * `blockframe/node` has the same call for paths, with threads and an output file.
 * @example const { frame, bytesAfter } = await prepare(file, { onProgress: ({ fraction }) => show(fraction) });
 */
export async function prepare(
  input: PrepareInput,
  options: PrepareOptions & { reportOnly: true },
): Promise<PrepareReport>;
export async function prepare(input: PrepareInput, options?: PrepareOptions): Promise<Prepared>;
export async function prepare(input: PrepareInput, options: PrepareOptions = {}): Promise<PrepareReport> {
  checkPrepareOptions(options);
  const engine = options.engine ?? (isFrame(input) ? input.engine : bundled);
  const watched = options.onProgress ?? options.signal;
  const pause = (): Promise<void> => (watched ? new Promise((resolve) => setTimeout(resolve)) : Promise.resolve());
  return runPrepare(engine, await openInput(engine, input, options), options, { store: memoryStore(), pause });
}
