import { isFrame } from '@blockframe/core';
import type { AnyEngine, FrameData } from '@blockframe/core';
import { BlockframeError, lookUp, quote } from '@blockframe/core/kit';
import { decompressed, formatOf, sourceOf } from '@blockframe/io';
import type { ReadInput, Source } from '@blockframe/io';
import type { PrepareOptions } from '../options.ts';
import { csvInput } from './csv.ts';
import { frameInput } from './frame.ts';
import type { Input } from './input.ts';
import { jsonInput } from './json.ts';

/** Each column costs something in each chunk, so chunks are as large as progress and memory allow. */
const BLOCK_BYTES = 1 << 24;
/** Up to this size a CSV is one chunk, unless progress is watched. That spares cutting it and joining the parts. */
const UNCUT_BYTES = 1 << 27;

/** An input over a source of `size` bytes (NaN if unknown). A stream that cannot be read twice is read into memory. */
export async function openSource(
  engine: AnyEngine,
  given: Source,
  size: number,
  options: PrepareOptions,
): Promise<Input> {
  const { chunkBytes: blockBytes = BLOCK_BYTES, read = {} } = options;
  const file = given.name;
  const format = options.format ?? (file === undefined ? 'csv' : formatOf(engine, file));
  const reader = lookUp(engine.registry, 'formats', format);
  const bytes = given.scan ? undefined : await given.bytes();
  const source = bytes ? sourceOf(bytes, file) : given;
  if (format === 'csv' || format === 'tsv') {
    const dtypes = options.optimize?.dtypes ?? {};
    const total = bytes?.length ?? size;
    const uncut = options.chunkBytes === undefined && !options.onProgress && total <= UNCUT_BYTES;
    return csvInput(engine, source, read, {
      format,
      blockBytes: uncut ? Math.max(total, blockBytes) : blockBytes,
      size: total,
      dtypes,
    });
  }
  if (format === 'json' || format === 'ndjson') {
    const { columns: _columns, prefix: _prefix, ...flatten } = options.json ?? {};
    const all = { lines: format === 'ndjson', maxLevel: Infinity, ...flatten, ...read };
    return jsonInput(engine, source, all, { blockBytes, size: bytes?.length ?? size });
  }
  if (!reader.read)
    throw new BlockframeError('UNSUPPORTED_FORMAT', `The format ${quote(format)} has no reader. Choose another.`);
  return frameInput(await reader.read(engine, source, read), blockBytes, file);
}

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
