// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- ambient modules cannot be imported
/// <reference path="../libraries.d.ts" />
import { snappyUncompress } from 'hyparquet/src/snappy.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { CompressionCodec } from 'hyparquet/src/types.js';
import { snappyUncompressor } from 'hysnappy';
import { viewOf } from '../bytes.ts';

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

// The index of hyparquet-compressors starts WebAssembly on import, so each codec comes from its own module.
const LOADERS: Partial<Record<CompressionCodec, () => Decompress | Promise<Decompress>>> = {
  UNCOMPRESSED: () => (input) => input,
  SNAPPY: startSnappy,
  async GZIP() {
    const { gunzip } = await import('hyparquet-compressors/src/gzip.js');
    return (input, size) => gunzip(input, new Uint8Array(size));
  },
  async ZSTD() {
    const { decompress } = await import('fzstd');
    return (input, size) => decompress(input, new Uint8Array(size));
  },
  BROTLI: async () => (await import('hyparquet-compressors/src/brotli.js')).decompressBrotli,
  LZ4: async () => (await import('hyparquet-compressors/src/lz4.js')).decompressLz4,
  LZ4_RAW: async () => (await import('hyparquet-compressors/src/lz4.js')).decompressLz4Raw,
};

export async function loadCodecs(names: Iterable<CompressionCodec>): Promise<Codecs> {
  return new Map(await Promise.all([...new Set(names)].map(async (name) => [name, await LOADERS[name]?.()] as const)));
}
