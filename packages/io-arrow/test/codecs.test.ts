import { readFileSync } from 'node:fs';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadCodecs } from '../src/codecs/decompressors.ts';
import { bf } from './formats.ts';

const TEXT = Buffer.from(Array.from({ length: 99 }, (_, i) => i * i).join());
const decoderOf = async (name) => (await loadCodecs([name])).get(name)!;

const lz4Block = [0xf0, 255, TEXT.length - 270, ...TEXT];
const hadoopSizes = (full, stored) => [full, stored].flatMap((size) => [24, 16, 8, 0].map((by) => (size >> by) & 255));
/** A frame of one stored block. */
const zstdFrame = [0x28, 0xb5, 0x2f, 0xfd, 0, 0, ((TEXT.length << 3) | 1) & 255, TEXT.length >> 5, 0, ...TEXT];

describe.each(["Node's", 'portable'])('%s decoders', (kind) => {
  const load = (name) => {
    if (kind === 'portable') {
      const builtin = vi.spyOn(process, 'getBuiltinModule').mockReturnValue({} as never);
      onTestFinished(() => builtin.mockRestore());
    }
    return decoderOf(name);
  };

  test.each([
    ['GZIP', gzipSync(TEXT)],
    ['GZIP', [...gzipSync(TEXT.subarray(0, 50)), ...gzipSync(TEXT.subarray(50))]],
    ['BROTLI', brotliCompressSync(TEXT)],
    ['ZSTD', zstdFrame],
    ['LZ4_RAW', lz4Block],
    ['LZ4', lz4Block],
    ['LZ4', [...hadoopSizes(TEXT.length, lz4Block.length), ...lz4Block]],
  ])('%s that is cut off is called damaged', async (name, stored) => {
    const decompress = await load(name);
    const bytes = Uint8Array.from(stored);
    expect([...decompress(bytes, TEXT.length)]).toEqual([...TEXT]);
    const damaged = `its ${name} data is damaged`;
    for (const size of [3, 8, bytes.length >> 1, bytes.length - 9])
      expect(() => decompress(bytes.subarray(0, size), TEXT.length)).toThrow(damaged);
  });

  test('gzip with a changed byte is refused by its checksum', async () => {
    const decompress = await load('GZIP');
    const bytes = gzipSync(TEXT, { level: 0 });
    bytes[40] ^= 1;
    expect(() => decompress(bytes, TEXT.length)).toThrow('damaged');
  });
});

test("Hadoop's LZ4 blocks are put end to end, and a negative size is refused", async () => {
  const decompress = await decoderOf('LZ4');
  const blocks = Uint8Array.of(...hadoopSizes(2, 3), 0x20, 1, 2, ...hadoopSizes(1, 2), 0x10, 3);
  expect([...decompress(blocks, 3)]).toEqual([1, 2, 3]);
  expect(() => decompress(Uint8Array.of(...hadoopSizes(0, -8), 0), 3)).toThrow('damaged');
});

test('a negative size in an Arrow batch does not hide a huge one from the limit', async () => {
  const bytes = readFileSync(new URL('fixtures/foreign/pandas.feather', import.meta.url));
  const frameStart = Buffer.of(0x04, 0x22, 0x4d, 0x18);
  const last = bytes.lastIndexOf(frameStart);
  bytes.writeBigInt64LE(2n ** 31n, bytes.lastIndexOf(frameStart, last - 1) - 8);
  bytes.writeBigInt64LE(-(2n ** 31n), last - 8);
  await expect(bf.readArrow(bytes)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
});
