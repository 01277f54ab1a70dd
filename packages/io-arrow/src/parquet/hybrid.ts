// Parquet's mix of repeated and bit-packed runs. The libraries read and write it through arrays of one
// number a row; these loops go straight between it and our bitmaps and codes.
import { perArrayType, popcount, viewOf } from '@blockframe/core/kit';
import type { Codes, NumberArray } from '@blockframe/core/kit';
import { varint } from '../bytes.ts';

export const bitWidth = (largest: number): number => 32 - Math.clz32(largest);

/** The header of a run: of `count` repeats of the value after it, or of `count` bit-packed values. */
export function runHeader(count: number, packed: boolean): Uint8Array {
  return varint(packed ? 2 * Math.ceil(count / 8) + 1 : 2 * count);
}

const packWords = /* @__PURE__ */ perArrayType(
  (values: NumberArray, base: number, width: number, words: Int32Array) => {
    let word = 0;
    let used = 0;
    let next = 0;
    for (let i = 0; i < values.length; i++) {
      const code = (values[i] - base) | 0;
      word |= code << used;
      used += width;
      if (used < 32) continue;
      words[next++] = word;
      used -= 32;
      word = used === 0 ? 0 : code >>> (width - used);
    }
    words[next] = word;
  },
);

/** Each value less `base`, in `width` bits, padded to a multiple of eight values. */
export function packCodes(values: NumberArray, base: number, width: number): Uint8Array {
  const size = Math.ceil(values.length / 8) * width;
  const words = new Int32Array((size >>> 2) + 1);
  packWords(values, base, width, words);
  return new Uint8Array(words.buffer, 0, size);
}

/** Walks the runs in some bytes. */
class Runs {
  packed = false;
  /** The number of values in this run. */
  count = 0;
  /** The repeated value. */
  value = 0;
  /** Where the packed values start. */
  start = 0;
  private at = 0;
  private readonly bytes: Uint8Array;
  private readonly width: number;

  constructor(bytes: Uint8Array, width: number) {
    this.bytes = bytes;
    this.width = width;
  }

  /** Moves to the next run, and takes at most `wanted` values of it. */
  next(wanted: number): void {
    const { bytes, width } = this;
    let header = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      header |= (bytes[this.at] & 0x7f) << shift;
      more = bytes[this.at++] >= 0x80;
    }
    const length = header >>> 1;
    this.packed = (header & 1) === 1;
    this.count = Math.min(this.packed ? 8 * length : length, wanted);
    this.start = this.at;
    const needed = Math.ceil(((this.packed ? this.count : 1) * width) / 8);
    if (this.at + needed > bytes.length) throw new Error('a page ends early');
    this.value = 0;
    if (this.packed) this.at += length * width;
    else for (let shift = 0; shift < width; shift += 8) this.value |= bytes[this.at++] << shift;
  }

  /** One of this run's packed values, read by bytes. */
  valueAt(position: number): number {
    const { bytes, width } = this;
    const at = this.start + Math.floor((position * width) / 8);
    let bits = 0;
    for (let byte = Math.min(at + 4, bytes.length - 1); byte >= at; byte--) bits = 256 * bits + bytes[byte];
    return ((bits / (1 << ((position * width) & 7))) & (-1 >>> (32 - width))) >>> 0;
  }
}

/** Fills `into`, and returns a negative number if a value is above `last`. */
const unpackRuns = /* @__PURE__ */ perArrayType(
  (runs: Runs, view: DataView, width: number, into: Codes, last: number): number => {
    const mask = (-1 >>> (32 - width)) | 0;
    // Values of up to 25 bits in all lie within one unaligned word. Eight values end on a byte.
    const paired = width <= 12;
    const lastGroup = width > 25 ? -1 : view.byteLength - width - 4;
    let above = 0;
    for (let i = 0; i < into.length;) {
      runs.next(into.length - i);
      const first = i;
      const end = i + runs.count;
      if (!runs.packed) {
        if (runs.count > 0 && runs.value >>> 0 > last) return -1;
        if (runs.count > 32) into.fill(runs.value, i, (i = end));
        else for (const { value } = runs; i < end; i++) into[i] = value;
        continue;
      }
      for (let at = runs.start; i + 8 <= end && at <= lastGroup; at += width) {
        for (let bit = 0, stop = i + 8; i < stop; i += 2, bit += 2 * width) {
          const word = view.getInt32(at + (bit >>> 3), true) >> (bit & 7);
          const next = bit + width;
          const one = word & mask;
          const other = (paired ? word >> width : view.getInt32(at + (next >>> 3), true) >> (next & 7)) & mask;
          above |= (last - one) | (last - other);
          into[i] = one;
          into[i + 1] = other;
        }
      }
      for (; i < end; i++) if ((into[i] = runs.valueAt(i - first)) > last) return -1;
    }
    return above;
  },
);

/** Fills `into`, which is all zeros, with values of `width` bits that must be below `limit`. */
export function readCodes<A extends Codes>(bytes: Uint8Array, width: number, into: A, limit: number): A {
  if (!(width <= 32)) throw new Error(`a code has ${width} bits`);
  const above = width === 0 ? limit - 1 : unpackRuns(new Runs(bytes, width), viewOf(bytes), width, into, limit - 1);
  if (above < 0) throw new Error('a code is out of its range');
  return into;
}

function setBits(bitmap: Int32Array, start: number, end: number): void {
  for (let bit = start; bit < end;) {
    const count = Math.min(32 - (bit & 31), end - bit);
    bitmap[bit >>> 5] |= (-1 >>> (32 - count)) << bit;
    bit += count;
  }
}

/** Returns how many of the copied bits are set. */
function copyBits(bytes: Uint8Array, at: number, count: number, bitmap: Int32Array, start: number): number {
  const shift = start & 31;
  let ones = 0;
  for (let left = count, index = start >>> 5; left > 0; left -= 32, at += 4, index++) {
    let word = bytes[at];
    if (left >= 32) word |= (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
    else {
      for (let bit = 8; bit < left; bit += 8) word |= bytes[at + (bit >>> 3)] << bit;
      word &= ~(-1 << left);
    }
    if (word === 0) continue;
    ones += popcount(word);
    bitmap[index] |= word << shift;
    if (shift + Math.min(left, 32) > 32 && shift > 0) bitmap[index + 1] |= word >>> (32 - shift);
  }
  return ones;
}

/** Marks the present ones of `count` rows from `firstRow` on, and returns their number. */
export function readPresence(bytes: Uint8Array, count: number, bitmap: Int32Array, firstRow: number): number {
  const runs = new Runs(bytes, 1);
  let present = 0;
  for (let row = firstRow, end = firstRow + count; row < end; row += runs.count) {
    runs.next(end - row);
    if (runs.packed) present += copyBits(bytes, runs.start, runs.count, bitmap, row);
    else if (runs.value !== 0) {
      setBits(bitmap, row, row + runs.count);
      present += runs.count;
    }
  }
  return present;
}
