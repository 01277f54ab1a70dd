import { hashWords, unclearedArray } from '@blockframe/core/kit';

const wordsOf = ({ buffer, byteOffset, length }: Float64Array): Int32Array =>
  new Int32Array(buffer, byteOffset, 2 * length);

/** The sign counts for nothing, so that the two zeros hash alike. */
const hashOf = (low: number, high: number): number => hashWords(low, high << 1);

/** From `slot` on, the one that has the value or is free. */
function probe(slots: Float64Array, slot: number, value: number): number {
  while (slots[slot] < value || slots[slot] > value) slot = (slot + 1) & (slots.length - 1);
  return slot;
}

/** An open-addressed table of doubles, in which NaN marks a free slot. */
export class NumberSet {
  private readonly slots: Float64Array;
  private readonly shift: number;

  constructor(members: Float64Array) {
    // A small table is kept nearly empty, because each collision costs a mispredicted branch.
    const size = Math.max(2 * members.length, Math.min(64 * members.length, 4096), 2);
    const shift = (this.shift = Math.clz32(size - 1));
    const slots = (this.slots = new Float64Array(2 ** (32 - shift)).fill(NaN));
    const words = wordsOf(members);
    members.forEach((member, i) => {
      if (member === member) slots[probe(slots, hashOf(words[2 * i], words[2 * i + 1]) >>> shift, member)] = member;
    });
  }

  /** 1 for each value that is a member, and `atGap` for NaN. */
  test(values: Float64Array, atGap: number): Uint8Array {
    const found = findInSlots(values, wordsOf(values), this.slots, this.shift);
    if (atGap) for (let i = 0; i < found.length; i++) found[i] |= +(values[i] >= -Infinity) ^ 1;
    return found;
  }
}

function findInSlots(values: Float64Array, words: Int32Array, slots: Float64Array, shift: number): Uint8Array {
  const found = unclearedArray(Uint8Array, values.length);
  for (let i = 0; i < found.length; i++) {
    const value = values[i];
    const slot = hashOf(words[i << 1], words[(i << 1) | 1]) >>> shift;
    // Only a collision takes the branch: NaN and the value itself differ from it by nothing above 0.
    const key = Math.abs(slots[slot] - value) > 0 ? slots[probe(slots, slot, value)] : slots[slot];
    found[i] = +(key >= value);
  }
  return found;
}
