import type { ByteSource } from '@blockframe/core';
import { BlockframeError } from '@blockframe/core/kit';
import { inputError, joinBytes, plainBytes, toUtf8 } from '../decode.ts';
import type { TextInput } from '../decode.ts';

/** What `read` takes. A Node stream is an async iterable. */
export type ReadInput = TextInput | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string>;

export interface Source extends ByteSource {
  /** Present if the input can be read again. Like `chunks`, but a chunk is valid only until the next is asked for. */
  scan?(): AsyncIterable<Uint8Array>;
}

/** The default of `maxDecompressedBytes`. */
export const MAX_DECOMPRESSED_BYTES = 2 ** 36;
/** By default, output past `RATIO_FREE_BYTES` may be this many times its input. Tables reach 5 to 50, gzip 1,030. */
const MAX_RATIO = 500;
const RATIO_FREE_BYTES = 2 ** 26;

export async function collectBytes(chunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  for await (const chunk of chunks) pieces.push(chunk);
  return joinBytes(pieces);
}

/** Not every browser can iterate a stream. */
async function* streamChunks<T>(stream: ReadableStream<T>): AsyncGenerator<T> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

/** A web stream that pulls from `chunks`. */
export function toStream(chunks: AsyncIterable<Uint8Array>): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
}

/**
 * Any input of `read` as a source of bytes.
 * @example await splitCsv(sourceOf(file, file.name))
 */
export function sourceOf(input: ReadInput, name?: string): Source {
  const object = Object(input) as Partial<Blob & ReadableStream> & Partial<AsyncIterable<Uint8Array | string>>;
  if (object.stream) {
    const chunks = (): AsyncIterable<Uint8Array> => streamChunks((input as Blob).stream());
    return { name, chunks, scan: chunks, bytes: async () => new Uint8Array(await (input as Blob).arrayBuffer()) };
  }
  if (object.getReader || object[Symbol.asyncIterator]) {
    const chunks = async function* (): AsyncGenerator<Uint8Array> {
      const pieces = object.getReader ? streamChunks(input as ReadableStream) : (input as AsyncIterable<unknown>);
      for await (const piece of pieces)
        yield typeof piece === 'string' ? new TextEncoder().encode(piece) : plainBytes(piece);
    };
    return { name, chunks, bytes: () => collectBytes(chunks()) };
  }
  const bytes = typeof input === 'string' ? toUtf8(input) : plainBytes(input);
  const chunks = async function* (): AsyncGenerator<Uint8Array> {
    yield bytes;
  };
  return { name, chunks, scan: chunks, bytes: async () => bytes };
}

/** Turns a stream of gzip into its content. */
export type Inflate = (chunks: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;

const inflateByWebStream: Inflate = (chunks) =>
  streamChunks(toStream(chunks).pipeThrough(new DecompressionStream('gzip') as ReadableWritablePair));

/** The content of a gzip source, refused once it passes `limit` or, with none given, the default limits. */
export function gunzipped(source: ByteSource & Source, limit?: number, inflate: Inflate = inflateByWebStream): Source {
  const file = source.name;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let taken = 0;
    let given = 0;
    async function* counted(): AsyncGenerator<Uint8Array> {
      for await (const chunk of source.chunks()) {
        // In small steps, so that `taken` stays close to what the output came from.
        for (let at = 0; at < chunk.length; at += 1 << 14) {
          const step = chunk.subarray(at, at + (1 << 14));
          taken += step.length;
          yield step;
        }
      }
    }
    try {
      for await (const chunk of inflate(counted())) {
        given += chunk.length;
        const most = limit ?? Math.min(MAX_DECOMPRESSED_BYTES, Math.max(RATIO_FREE_BYTES, MAX_RATIO * taken));
        if (given > most) {
          const problem = `${taken} bytes of gzip expand to more than ${most}. If that is expected, raise maxDecompressedBytes.`;
          throw inputError('LIMIT_EXCEEDED', problem, { file });
        }
        yield plainBytes(chunk);
      }
    } catch (cause) {
      if (cause instanceof BlockframeError) throw cause;
      const problem = `The gzip data is truncated or damaged, or is not gzip (${(cause as Error).message}). Get the file again.`;
      throw inputError('BAD_GZIP', problem, { file, cause });
    }
  }
  return { name: file, chunks, scan: source.scan && chunks, bytes: () => collectBytes(chunks()) };
}
