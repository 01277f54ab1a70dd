import { unclearedArray, viewOf } from '@blockframe/core/kit';
import { expandByKernel } from './lz4-kernel.ts';

const MAGIC = 0x184d2204;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
const STORED_BLOCK = 2 ** 31;
const SHORTEST_MATCH = 4;
/** Up to this length, a loop beats a call into the runtime. */
const SHORT = 32;

const damaged = (): Error => new Error('an LZ4 buffer is damaged');

/** Expands a block into `output` at `to`, and returns where it ends. It may repeat bytes of the blocks before it. */
export function expandPlainly(block: Uint8Array, output: Uint8Array, to: number): number {
  for (let at = 0; at < block.length;) {
    const token = block[at++];
    let size = token >>> 4;
    if (size === 15)
      do size += block[at];
      while (block[at++] === 255);
    if (!(at + size <= block.length && to + size <= output.length)) throw damaged();
    if (size > SHORT) output.set(block.subarray(at, at + size), to);
    else for (let i = 0; i < size; i++) output[to + i] = block[at + i];
    to += size;
    at += size;
    if (at === block.length) break;
    const from = to - (block[at] | (block[at + 1] << 8));
    at += 2;
    size = SHORTEST_MATCH + (token & 15);
    if ((token & 15) === 15)
      do size += block[at];
      while (block[at++] === 255);
    if (!(from >= 0 && from < to && at <= block.length && to + size <= output.length)) throw damaged();
    // A match that overlaps its own output repeats it.
    if (size > SHORT && from + size <= to) output.copyWithin(to, from, from + size);
    else for (let i = 0; i < size; i++) output[to + i] = output[from + i];
    to += size;
  }
  return to;
}

const expandBlock: typeof expandPlainly = (block, output, to) =>
  expandByKernel(block, output, to) ?? expandPlainly(block, output, to);

function expandAll(blocks: readonly Uint8Array[], size: number): Uint8Array {
  const output = unclearedArray(Uint8Array, size);
  if (blocks.reduce((to, block) => expandBlock(block, output, to), 0) !== size) throw damaged();
  return output;
}

/** One block with no frame, as in Parquet. */
export const decompressLz4Block = (input: Uint8Array, size: number): Uint8Array => expandAll([input], size);

/** Parquet's older LZ4 codec: Hadoop's blocks, each after its full and its stored size; or else one bare block. */
export function decompressHadoopLz4(input: Uint8Array, size: number): Uint8Array {
  const view = viewOf(input);
  const blocks: Uint8Array[] = [];
  let at = 0;
  let stated = 0;
  while (at + 8 <= input.length) {
    stated += view.getUint32(at);
    const start = at + 8;
    at = start + view.getUint32(at + 4);
    blocks.push(input.subarray(start, at));
  }
  return expandAll(at === input.length && stated === size ? blocks : [input], size);
}

/** Fills `output` from an LZ4 frame, as in Arrow. */
export function decompressLz4Frame(input: Uint8Array, output: Uint8Array): void {
  const view = viewOf(input);
  if (view.getUint32(0, true) !== MAGIC) throw damaged();
  const flags = input[4];
  let at = flags & HAS_CONTENT_SIZE ? 15 : 7;
  let written = 0;
  for (let header; (header = view.getUint32(at, true)) !== 0 && written <= output.length;) {
    const block = input.subarray(at + 4, at + 4 + (header % STORED_BLOCK));
    if (header >= STORED_BLOCK) {
      output.set(block, written);
      written += block.length;
    } else written = expandBlock(block, output, written);
    at += 4 + block.length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
  if (written !== output.length) throw damaged();
}
