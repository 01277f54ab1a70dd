import type { Text } from '../column/text.ts';
import { viewOf } from '../column/values.ts';
import { HASH_SEED, hashWords, IdTable } from './hash.ts';

/** What is kept of each distinct value: its first and last four bytes, its size, its start and its chunk. */
const FIELDS = 5;

function sameMiddle(view: DataView, start: number, other: DataView, otherStart: number, size: number): boolean {
  for (let at = 4; at < size - 4; at += 4) {
    if (view.getInt32(start + at, true) !== other.getInt32(otherStart + at, true)) return false;
  }
  return true;
}

/** Numbers text values in order of first appearance, and returns how many differ. */
export function numberText({ chunks, starts }: Text, ids: Int32Array): number {
  const table = new IdTable();
  const views = chunks.map(({ bytes }) => viewOf(bytes));
  let known = new Int32Array(3 * FIELDS);
  for (let chunk = 0; chunk < chunks.length; chunk++) {
    const { bytes, offsets } = chunks[chunk];
    const view = views[chunk];
    const firstRow = starts[chunk];
    for (let i = 0; i < offsets.length - 1; i++) {
      const start = offsets[i];
      const end = offsets[i + 1];
      const size = end - start;
      // Head, tail and size tell apart values of up to eight bytes with no loop.
      let head = 0;
      let tail = 0;
      if (size >= 4) {
        head = view.getInt32(start, true);
        tail = view.getInt32(end - 4, true);
      } else if (size > 0) head = bytes[start] | (bytes[start + (size >> 1)] << 8) | (bytes[end - 1] << 16);
      let hash = Math.imul(head ^ HASH_SEED, 0x9e3779b1) + size;
      for (let at = start + 4; at < end - 4; at += 4) {
        hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
      }
      hash = hashWords(tail, hash | 0);
      const { slots, mask } = table;
      for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
        let id = slots[2 * slot + 1] - 1;
        let at = FIELDS * id;
        if (id < 0) {
          at = FIELDS * (id = table.add(slot, hash));
          if (at === known.length) {
            const grown = new Int32Array(Math.min(4 * at, FIELDS * ids.length));
            grown.set(known);
            known = grown;
          }
          known[at] = head;
          known[at + 1] = tail;
          known[at + 2] = size;
          known[at + 3] = start;
          known[at + 4] = chunk;
        } else if (
          slots[2 * slot] !== hash ||
          ((known[at] ^ head) | (known[at + 1] ^ tail) | (known[at + 2] ^ size)) !== 0 ||
          (size > 8 && !sameMiddle(view, start, views[known[at + 4]], known[at + 3], size))
        ) {
          continue;
        }
        ids[firstRow + i] = id;
        break;
      }
    }
  }
  return table.count;
}
