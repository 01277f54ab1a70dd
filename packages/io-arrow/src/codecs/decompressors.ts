// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- ambient modules cannot be imported
/// <reference path="../libraries.d.ts" />
import { viewOf } from '@blockframe/core/kit';
import { snappyUncompress } from 'hyparquet/src/snappy.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { CompressionCodec } from 'hyparquet/src/types.js';
import { snappyUncompressor } from 'hysnappy';
import { bytesOf } from '../bytes.ts';
import { decompressHadoopLz4, decompressLz4Block } from './lz4.ts';

export type Decompress = (input: Uint8Array, size: number) => Uint8Array;
export type Codecs = ReadonlyMap<CompressionCodec, Decompress | undefined>;

/** Each file gets its own instance, since a damaged page can leave one in any state. */
function startSnappy(): Decompress {
  try {
    const uncompress = snappyUncompressor();
    return (input, size) => {
      if (readVarInt({ view: viewOf(input), offset: 0 }) !== size) throw new Error('a Snappy page is damaged');
      return uncompress(input, size);
    };
  } catch {
    // WebAssembly is missing or forbidden.
    return (input, size) => {
      const output = new Uint8Array(size);
      snappyUncompress(input, output);
      return output;
    };
  }
}

type Loader = () => Decompress | Promise<Decompress>;

/** Node's own decoder, where there is one. It writes into one buffer, and stops at the stated size. */
function nodeOr(name: 'gunzipSync' | 'brotliDecompressSync' | 'zstdDecompressSync', portable: Loader): Loader {
  return () => {
    const native = globalThis.process?.getBuiltinModule?.('node:zlib')[name as 'gunzipSync'];
    if (!native) return portable();
    return (input, size) => bytesOf(native(input, { chunkSize: size + 64, maxOutputLength: size }));
  };
}

// The index of hyparquet-compressors starts WebAssembly on import, so each codec comes from its own module.
const LOADERS: Partial<Record<CompressionCodec, Loader>> = {
  UNCOMPRESSED: () => (input) => input,
  SNAPPY: startSnappy,
  GZIP: nodeOr('gunzipSync', async () => (await import('./gzip.ts')).plainGzip),
  ZSTD: nodeOr('zstdDecompressSync', async () => (await import('./zstd.ts')).startZstd()),
  BROTLI: nodeOr(
    'brotliDecompressSync',
    async () => (await import('hyparquet-compressors/src/brotli.js')).decompressBrotli,
  ),
  LZ4: () => decompressHadoopLz4,
  LZ4_RAW: () => decompressLz4Block,
};

/** The decoders' own messages, such as "Cannot create a Buffer larger than 800 bytes", do not name the cause. */
async function loadCodec(name: CompressionCodec): Promise<Decompress | undefined> {
  const decompress = await LOADERS[name]?.();
  if (!decompress || name === 'UNCOMPRESSED') return decompress;
  return (input, size) => {
    try {
      const output = decompress(input, size);
      if (output.length !== size) throw new Error('it does not have the size that it states');
      return output;
    } catch (cause) {
      throw new Error(`its ${name} data is damaged`, { cause });
    }
  };
}

export async function loadCodecs(names: Iterable<CompressionCodec>): Promise<Codecs> {
  return new Map(await Promise.all([...new Set(names)].map(async (name) => [name, await loadCodec(name)] as const)));
}
