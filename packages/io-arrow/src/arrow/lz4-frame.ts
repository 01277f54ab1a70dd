import lz4 from 'lz4js';
import { viewOf } from '../bytes.ts';

const MAGIC = 0x184d2204;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
const STORED_BLOCK = 2 ** 31;

/** Fills `output` from an LZ4 frame. The library's own walk misplaces block checksums, which Polars writes. */
export function decompressLz4Frame(input: Uint8Array, output: Uint8Array): void {
  const view = viewOf(input);
  if (view.getUint32(0, true) !== MAGIC) throw new Error('an LZ4 buffer is damaged');
  const flags = input[4];
  let at = flags & HAS_CONTENT_SIZE ? 15 : 7;
  let written = 0;
  for (let header; (header = view.getUint32(at, true)) !== 0 && written <= output.length;) {
    const block = input.subarray(at + 4, at + 4 + (header % STORED_BLOCK));
    if (header >= STORED_BLOCK) {
      output.set(block, written);
      written += block.length;
    } else written = lz4.decompressBlock(block, output, 0, block.length, written);
    at += 4 + block.length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
  if (written !== output.length) throw new Error('an LZ4 buffer is damaged');
}
