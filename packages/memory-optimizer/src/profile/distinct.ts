import { hashWords, perArrayType, popcount, TextCursor } from '@blockframe/core/kit';
import type { NumberArray, Text } from '@blockframe/core/kit';

/**
 * The distinct values of a column as 64-bit keys: the bits of a number, or a hash of text. Past a limit, text keeps
 * only the hashes whose lowest `level` bits are 0. Which those are depends on the values alone, so samples of any
 * chunks merge into the sample of the whole.
 */
export interface DistinctSample {
  readonly level: number;
  /** For each key: its low word, its high word and the bytes of its text. */
  readonly keys: Int32Array;
}

/** A dictionary of more numbers than this would not stay in the processor's cache. It holds 89 years of days. */
const MOST_NUMBERS = 1 << 15;
const MOST_TEXTS = 1 << 17;
const STRIDE = 3;

/** Room for one KeySet at a time. Each column of each chunk needs one, and fresh memory costs more than clearing it. */
let room: Int32Array | undefined;

/** Sized once for all that it may have to hold, since growing would cost more than the look-ups do. */
class KeySet {
  level = 0;
  count = 0;
  private readonly keys: Int32Array;
  /** For each key, where it ends in `keys`; 0 marks a free slot. */
  private readonly slots: Int32Array;

  constructor(most: number) {
    const slotCount = 2 << (32 - Math.clz32(most));
    const size = slotCount + STRIDE * most;
    if (!room || room.length < size) room = new Int32Array(size);
    this.slots = room.subarray(0, slotCount).fill(0);
    this.keys = room.subarray(slotCount, size);
  }

  add(low: number, high: number, size: number): void {
    const { keys, slots } = this;
    const mask = slots.length - 1;
    let slot = hashWords(low, high) & mask;
    for (let end = slots[slot]; end !== 0; end = slots[(slot = (slot + 1) & mask)]) {
      if (keys[end - STRIDE] === low && keys[end - STRIDE + 1] === high) return;
    }
    const at = STRIDE * this.count++;
    keys[at] = low;
    keys[at + 1] = high;
    keys[at + 2] = size;
    slots[slot] = at + STRIDE;
  }

  /** Adds a hash if it belongs to the sample, which it thins when that is full. */
  sample(low: number, high: number, size: number): void {
    if ((low & ((1 << this.level) - 1)) !== 0) return;
    this.add(low, high, size);
    if (this.count > MOST_TEXTS) this.thin();
  }

  finish(): DistinctSample {
    return { level: this.level, keys: this.keys.slice(0, STRIDE * this.count) };
  }

  private thin(): void {
    const keys = this.keys.slice();
    this.level++;
    this.count = 0;
    this.slots.fill(0);
    for (let at = 0; at < keys.length; at += STRIDE) this.sample(keys[at], keys[at + 1], keys[at + 2]);
  }
}

/** The hash is fixed, unlike core's, because samples from several threads must agree. */
export function sampleText(text: Text): DistinctSample {
  const set = new KeySet(Math.min(text.length, MOST_TEXTS + 1));
  const cursor = new TextCursor(text);
  for (let i = 0; i < text.length; i++) {
    const { bytes, start, end } = cursor.seek(i);
    let low = 0x2545f491 ^ (end - start);
    let high = 0x68e31da4;
    for (let at = start; at < end; at += 4) {
      let word = 0;
      if (at + 4 <= end) word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
      else for (let last = at; last < end; last++) word = (word << 8) | bytes[last];
      low = Math.imul(low ^ word, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high + low, 0x85ebca6b);
      high ^= high >>> 13;
    }
    low = Math.imul(low ^ high, 0xc2b2ae35);
    set.sample(low ^ (low >>> 16), high, end - start);
  }
  return set.finish();
}

/** Null if there are more than `most`. In `doubles`, NaN is a gap. */
export function sampleWords(values: Float64Array | BigInt64Array, most: number = MOST_NUMBERS): DistinctSample | null {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const doubles = values instanceof Float64Array ? values : null;
  const set = new KeySet(Math.min(values.length, most + 1));
  for (let i = 0; i < values.length; i++) {
    if (doubles && doubles[i] !== doubles[i]) continue;
    set.add(words[2 * i], words[2 * i + 1], 0);
    if (set.count > most) return null;
  }
  return set.finish();
}

const markWhole = /* @__PURE__ */ perArrayType((numbers: NumberArray, min: number, marks: Int32Array): void => {
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    if (value !== value) continue;
    const place = (value - min) | 0;
    marks[place >>> 5] |= 1 << place;
  }
});

const double = /* @__PURE__ */ new Float64Array(1);
const doubleWords = /* @__PURE__ */ new Int32Array(double.buffer);

/** The same sample as `sampleWords` gives, without hashing, for whole numbers in a short span. */
export function sampleWhole(numbers: NumberArray, min: number, max: number): DistinctSample | null {
  const marks = new Int32Array(((max - min) >>> 5) + 1);
  markWhole(numbers, min, marks);
  let count = 0;
  for (let w = 0; w < marks.length; w++) count += popcount(marks[w]);
  if (count > MOST_NUMBERS) return null;
  const keys = new Int32Array(STRIDE * count);
  for (let w = 0, at = 0; w < marks.length; w++) {
    for (let bits = marks[w]; bits !== 0; bits &= bits - 1, at += STRIDE) {
      double[0] = min + (32 * w + 31 - Math.clz32(bits & -bits));
      keys[at] = doubleWords[0];
      keys[at + 1] = doubleWords[1];
    }
  }
  return { level: 0, keys };
}

export function mergeDistinct(samples: readonly (DistinctSample | null)[], ofText: boolean): DistinctSample | null {
  if (samples.length === 1) return samples[0];
  if (samples.includes(null)) return null;
  const total = samples.reduce((count, sample) => count + sample!.keys.length / STRIDE, 0);
  const set = new KeySet(Math.min(total, (ofText ? MOST_TEXTS : MOST_NUMBERS) + 1));
  set.level = samples.reduce((level, sample) => Math.max(level, sample!.level), 0);
  for (const { keys } of samples as DistinctSample[]) {
    for (let at = 0; at < keys.length; at += STRIDE) {
      if (ofText) set.sample(keys[at], keys[at + 1], keys[at + 2]);
      else set.add(keys[at], keys[at + 1], 0);
      if (!ofText && set.count > MOST_NUMBERS) return null;
    }
  }
  return set.finish();
}

/**
 * How many distinct values there are, and the bytes of their text. Exact at level 0.
 * @example measureDistinct(profile.distinct).count
 */
export function measureDistinct({ level, keys }: DistinctSample): { count: number; bytes: number } {
  let bytes = 0;
  for (let at = 2; at < keys.length; at += STRIDE) bytes += keys[at];
  return { count: (keys.length / STRIDE) * 2 ** level, bytes: bytes * 2 ** level };
}
