import { hashWords, IdTable, perArrayType, TextCursor } from '@blockframe/core/kit';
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

/** Past this, codes take 4 bytes, and a dictionary of numbers hardly pays. */
const MOST_NUMBERS = 1 << 16;
const MOST_TEXTS = 1 << 17;
const STRIDE = 3;

class KeySet {
  level = 0;
  count = 0;
  private keys = new Int32Array(16 * STRIDE);
  private table = new IdTable();

  add(low: number, high: number, size: number): void {
    const hash = hashWords(low, high);
    const { slots, mask } = this.table;
    let slot = hash & mask;
    for (; slots[2 * slot + 1] !== 0; slot = (slot + 1) & mask) {
      const at = STRIDE * (slots[2 * slot + 1] - 1);
      if (slots[2 * slot] === hash && this.keys[at] === low && this.keys[at + 1] === high) return;
    }
    this.table.add(slot, hash);
    const at = STRIDE * this.count++;
    if (at === this.keys.length) {
      const grown = new Int32Array(4 * at);
      grown.set(this.keys);
      this.keys = grown;
    }
    this.keys[at] = low;
    this.keys[at + 1] = high;
    this.keys[at + 2] = size;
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
    const { keys } = this.finish();
    this.level++;
    this.count = 0;
    this.table = new IdTable();
    for (let at = 0; at < keys.length; at += STRIDE) this.sample(keys[at], keys[at + 1], keys[at + 2]);
  }
}

/** The hash is fixed, unlike core's, because samples from several threads must agree. */
export function sampleText(text: Text): DistinctSample {
  const set = new KeySet();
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
  const set = new KeySet();
  for (let i = 0; i < values.length; i++) {
    if (doubles && doubles[i] !== doubles[i]) continue;
    set.add(words[2 * i], words[2 * i + 1], 0);
    if (set.count > most) return null;
  }
  return set.finish();
}

const markWhole = /* @__PURE__ */ perArrayType((numbers: NumberArray, min: number, marks: Uint8Array): number => {
  let count = 0;
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    if (value !== value) continue;
    const place = (value - min) | 0;
    count += 1 - marks[place];
    marks[place] = 1;
  }
  return count;
});

/** The same sample as `sampleWords` gives, without hashing, for whole numbers in a short span. */
export function sampleWhole(numbers: NumberArray, min: number, max: number): DistinctSample | null {
  const marks = new Uint8Array(max - min + 1);
  const count = markWhole(numbers, min, marks);
  if (count > MOST_NUMBERS) return null;
  const keys = new Int32Array(STRIDE * count);
  const double = new Float64Array(1);
  const words = new Int32Array(double.buffer);
  for (let place = 0, at = 0; at < keys.length; place++) {
    double[0] = min + place;
    keys[at] = words[0];
    keys[at + 1] = words[1];
    at += STRIDE * marks[place];
  }
  return { level: 0, keys };
}

export function mergeDistinct(samples: readonly (DistinctSample | null)[], ofText: boolean): DistinctSample | null {
  if (samples.length === 1) return samples[0];
  if (samples.includes(null)) return null;
  const set = new KeySet();
  set.level = samples.reduce((level, sample) => Math.max(level, sample!.level), 0);
  for (const { keys } of samples as DistinctSample[]) {
    for (let at = 0; at < keys.length; at += STRIDE) {
      if (ofText) set.sample(keys[at], keys[at + 1], keys[at + 2]);
      else set.add(keys[at], keys[at + 1], 0);
    }
    if (!ofText && set.count > MOST_NUMBERS) return null;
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
