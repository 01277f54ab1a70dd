// Feeds text to the kernels of assembly/text.ts, a cache-sized window at a time.
import { makeText } from '@blockframe/core/kit';
import type { Text, TextChunk } from '@blockframe/core/kit';
import { OUTPUT_BYTES, WINDOW_VALUES } from './workspace.ts';
import type { Workspace } from './workspace.ts';

const WINDOW_BYTES = 1 << 15;

/** Loads each window and calls `visit`. False if that gives up, or if a value grown by `growth` would not fit. */
export function eachWindow(
  work: Workspace,
  text: Text,
  visit: (first: number, count: number, size: number) => boolean,
  growth: number = 1,
): boolean {
  const longest = Math.min(work.input.length, OUTPUT_BYTES / growth);
  const most = Math.min(WINDOW_BYTES, longest);
  return text.chunks.every(({ bytes, offsets }, c) => {
    for (let first = 0, count = WINDOW_VALUES; first < offsets.length - 1; first += count) {
      count = Math.min(2 * count, WINDOW_VALUES, offsets.length - 1 - first);
      while (count > 1 && offsets[first + count] - offsets[first] > most) count >>= 1;
      const size = offsets[first + count] - offsets[first];
      if (size > longest) return false;
      work.input.set(bytes.subarray(offsets[first], offsets[first + count]));
      work.offsets.set(offsets.subarray(first, first + count + 1));
      if (!visit(text.starts[c] + first, count, size)) return false;
    }
    return true;
  });
}

/** A chunk is closed at this size, so that its buffer is one that malloc reuses. */
const CHUNK_BYTES = 30 << 20;
/** The room that a buffer gets beyond its expected size, and the most that it keeps unused. */
const EXTRA_ROOM = 1.02;
const MOST_SLACK = 1.05;

function resized(bytes: Uint8Array, used: number, size: number): Uint8Array {
  const copy = new Uint8Array(size);
  copy.set(bytes.subarray(0, used));
  return copy;
}

/** The text that `kernel` makes of each window. Undefined if it returns -1, or a value is too long for it. */
export function rewriteText(
  work: Workspace,
  text: Text,
  kernel: (count: number, shift: number) => number,
  growth?: number,
): Text | undefined {
  const chunks: TextChunk[] = [];

  const ends = new Int32Array(text.length + 1);
  let bytes: Uint8Array = new Uint8Array(0);
  let used = 0;
  let start = 0;
  const visit = (first: number, count: number): boolean => {
    const size = kernel(count, used);
    if (size < 0) return false;
    const next = first + count;
    const isLast = next === text.length;
    if (used + size > bytes.length) {
      // Expecting the later values to be like the earlier ones mostly saves both growing and trimming.
      const expected = ((used + size) / (next - start)) * (text.length - start) * EXTRA_ROOM;
      const room = Math.min(Math.max(Math.ceil(expected), 2 * used), CHUNK_BYTES + OUTPUT_BYTES);
      bytes = resized(bytes, used, isLast ? used + size : room);
    }
    bytes.set(new Uint8Array(work.output.buffer, work.output.byteOffset, size), used);
    ends.set(work.results.subarray(0, count), first + 1);
    used += size;
    if (isLast || used >= CHUNK_BYTES - OUTPUT_BYTES) {
      const offsets = start === 0 && isLast ? ends : ends.slice(start, next + 1);
      offsets[0] = 0;
      chunks.push({ bytes: bytes.length > used * MOST_SLACK ? resized(bytes, used, used) : bytes, offsets });
      [bytes, used, start] = [new Uint8Array(0), 0, next];
    }
    return true;
  };
  return eachWindow(work, text, visit, growth) ? makeText(chunks) : undefined;
}
