import type { Text, TextChunk } from '../column/text.ts';
import { viewOf } from '../column/values.ts';
import { HASH_BATCH, HASH_SEED, hashWords, IdTable } from './hash.ts';

/**
 * What is kept of each distinct value: its first four bytes, its size, its start and its chunk. The last four bytes
 * need no check: where all else is equal, the hash tells them apart.
 */
const FIELDS = 4;

const heads = /* @__PURE__ */ new Int32Array(HASH_BATCH);
const hashes = /* @__PURE__ */ new Int32Array(HASH_BATCH);

function grown(known: Int32Array, most: number): Int32Array {
  const larger = new Int32Array(Math.min(8 * known.length, most));
  larger.set(known);
  return larger;
}

function sameMiddle(view: DataView, start: number, other: DataView, otherStart: number, size: number): boolean {
  for (let at = 4; at < size - 4; at += 4) {
    if (view.getInt32(start + at, true) !== other.getInt32(otherStart + at, true)) return false;
  }
  return true;
}

/** Hashes values `from` up to `to`. Head, tail and size tell apart values of up to eight bytes with no loop. */
function hashBatch({ bytes, offsets }: TextChunk, view: DataView, from: number, to: number): void {
  for (let i = from; i < to; i++) {
    const start = offsets[i];
    const end = offsets[i + 1];
    const size = (end - start) | 0;
    let head = 0;
    let tail = 0;
    if (size >= 4) {
      head = view.getInt32(start, true);
      tail = view.getInt32(end - 4, true);
    } else if (size > 0) head = bytes[start] | (bytes[start + (size >> 1)] << 8) | (bytes[end - 1] << 16);
    let hash = (Math.imul(head ^ HASH_SEED, 0x9e3779b1) + size) | 0;
    for (let at = start + 4; at < end - 4; at += 4) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
    }
    heads[i - from] = head;
    hashes[i - from] = hashWords(tail, hash);
  }
}

/** Numbers text values in order of first appearance, and returns how many differ. */
export function numberText({ chunks, starts }: Text, ids: Int32Array): number {
  const table = new IdTable(ids.length);
  const views = chunks.map(({ bytes }) => viewOf(bytes));
  let known: Int32Array = new Int32Array(FIELDS * Math.min(ids.length, 256));
  for (let chunk = 0; chunk < chunks.length; chunk++) {
    const { offsets } = chunks[chunk];
    const view = views[chunk];
    const firstRow = starts[chunk];
    for (let from = 0; from < offsets.length - 1; from += HASH_BATCH) {
      const to = Math.min(from + HASH_BATCH, offsets.length - 1);
      hashBatch(chunks[chunk], view, from, to);
      table.prepare(hashes, firstRow + from);
      for (let i = from; i < to; i++) {
        const hash = hashes[i - from];
        const start = offsets[i];
        const size = offsets[i + 1] - start;
        const { slots, mask } = table;
        for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
          let id = slots[2 * slot + 1] - 1;
          let at = FIELDS * id;
          if (id < 0) {
            at = FIELDS * (id = table.add(slot, hash));
            if (at === known.length) known = grown(known, FIELDS * ids.length);
            known[at] = heads[i - from];
            known[at + 1] = size;
            known[at + 2] = start;
            known[at + 3] = chunk;
          } else if (
            slots[2 * slot] !== hash ||
            known[at] !== heads[i - from] ||
            known[at + 1] !== size ||
            (size > 8 && !sameMiddle(view, start, views[known[at + 3]], known[at + 2], size))
          ) {
            continue;
          }
          ids[firstRow + i] = id;
          break;
        }
      }
    }
  }
  return table.count;
}
