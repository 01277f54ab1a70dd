import { unclearedArray } from '@blockframe/core/kit';
import { viewOf } from '../bytes.ts';

const MAGIC = 0x184d2204;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
const STORED_BLOCK = 2 ** 31;
const SHORTEST_MATCH = 4;
/** Up to this length, a loop beats a call into the runtime. */
const SHORT = 96;
/** Short runs are copied in steps of this size, and what follows overwrites the excess. */
const STEP = 8;

const damaged = (): Error => new Error('an LZ4 buffer is damaged');

function copySteps(source: DataView, from: number, target: DataView, to: number, size: number): void {
  let done = 0;
  do {
    target.setInt32(to + done, source.getInt32(from + done, true), true);
    target.setInt32(to + done + 4, source.getInt32(from + done + 4, true), true);
  } while ((done += STEP) < size);
}

/** Expands a block into `output` at `to`, and returns where it ends. It may repeat bytes of the blocks before it. */
function expandBlock(block: Uint8Array, output: Uint8Array, to: number): number {
  const [source, target] = [viewOf(block), viewOf(output)];
  const [blockSize, outputSize] = [block.length, output.length];
  for (let at = 0; at < blockSize;) {
    const token = block[at++];
    let size = token >>> 4;
    if (size === 15)
      do size += block[at];
      while (block[at++] === 255);
    if (size <= SHORT && at + size + STEP <= blockSize && to + size + STEP <= outputSize) {
      copySteps(source, at, target, to, size);
    } else if (at + size <= blockSize && to + size <= outputSize) output.set(block.subarray(at, at + size), to);
    else throw damaged();
    to += size;
    at += size;
    if (at === blockSize) break;
    const distance = block[at] | (block[at + 1] << 8);
    const from = to - distance;
    at += 2;
    size = SHORTEST_MATCH + (token & 15);
    if ((token & 15) === 15)
      do size += block[at];
      while (block[at++] === 255);
    if (!(from >= 0 && distance > 0 && at <= blockSize && to + size <= outputSize)) throw damaged();
    // A match that overlaps its own output repeats it.
    if (size > SHORT)
      for (let done = 0; done < size; done += distance + done)
        output.copyWithin(to + done, from, from + Math.min(distance + done, size - done));
    else if (distance >= 4 && to + size + STEP <= outputSize) copySteps(target, from, target, to, size);
    else for (let i = 0; i < size; i++) output[to + i] = output[from + i];
    to += size;
  }
  return to;
}

/** One block with no frame, as in Parquet. */
export function decompressLz4Block(input: Uint8Array, size: number): Uint8Array {
  const output = unclearedArray(Uint8Array, size);
  if (expandBlock(input, output, 0) !== size) throw damaged();
  return output;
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
