// Streams text through the kernels of assembly/reductions/text.ts.
import { makeText, textByteLength, textWindow, unclearedArray } from '@blockframe/core/kit';
import type { Comparison, Positions, Text } from '@blockframe/core/kit';
import { DATA, scratchMachine } from './module.ts';

/** Fewer values than this are done sooner than they are copied. */
const SHORTEST = 64;
const WINDOW_VALUES = 2048;
/** A longer value leaves its column to the plain loops. */
const WINDOW_BYTES = 1 << 16;
/** Offsets are 32-bit, so a longer result needs the chunks of the plain loops. */
const MOST_BYTES = 2 ** 30;

// Places in the scratch memory. Each side is its offsets and then its bytes.
const WORDS = 4 * WINDOW_VALUES + 64;
const LEFT = DATA;
const RIGHT = LEFT + WORDS + WINDOW_BYTES + 64;
const ENDS = RIGHT + WORDS + WINDOW_BYTES + 64;
const OUTPUT = ENDS + WORDS;

/** Bits 0, 1 and 2 are the answers for less, equal and greater. */
const ACCEPTED: Readonly<Record<Comparison, number>> = { lt: 1, eq: 2, le: 3, gt: 4, ne: 5, ge: 6 };

class Windows {
  readonly exports = scratchMachine()!.exports;
  readonly bytes = new Uint8Array(scratchMachine()!.doubles.buffer);
  readonly words = new Int32Array(this.bytes.buffer);

  /** Copies up to `most` values from `start` to a side. Returns how many: none if the first is too long. */
  load(side: number, text: Text, start: number, most: number): number {
    const { bytes, offsets } = textWindow(text, start, Math.min(most, WINDOW_VALUES), WINDOW_BYTES);
    if (bytes.length > WINDOW_BYTES) return 0;
    this.words.set(offsets, side / 4);
    this.bytes.set(bytes, side + WORDS);
    return offsets.length - 1;
  }

  /** The address that a side's offsets count from. */
  base(side: number): number {
    return side + WORDS - this.words[side / 4];
  }

  /** Visits two sides a window at a time; `right` may be one value. False if a value is too long. */
  pair(left: Text, right: Text, most: number, visit: (start: number, count: number, step: number) => void): boolean {
    const one = right.length === 1;
    if (one && !this.load(RIGHT, right, 0, 1)) return false;
    for (let start = 0, count = 0; start < left.length; start += count) {
      count = this.load(LEFT, left, start, most);
      if (count > 0 && !one) count = this.load(RIGHT, right, start, count);
      if (count === 0) return false;
      visit(start, count, one ? 0 : 4);
    }
    return true;
  }

  /** Appends the `count` values that a kernel wrote to those before `start`. */
  append(bytes: Uint8Array, offsets: Int32Array, start: number, count: number): void {
    offsets.set(this.words.subarray(ENDS / 4, ENDS / 4 + count), start + 1);
    bytes.set(this.bytes.subarray(OUTPUT, OUTPUT + offsets[start + count] - offsets[start]), offsets[start]);
  }
}

let shared: Windows | undefined;

const windowsFor = ({ length }: { length: number }): Windows | undefined =>
  length >= SHORTEST && scratchMachine() ? (shared ??= new Windows()) : undefined;

const offsetsFor = (count: number): Int32Array => unclearedArray(Int32Array, count + 1).fill(0, 0, 1);

export function compareText(operator: Comparison, left: Text, right: Text): Uint8Array | undefined {
  const work = windowsFor(left);
  if (!work) return undefined;
  const mask = unclearedArray(Uint8Array, left.length);
  const compared = work.pair(left, right, WINDOW_VALUES, (start, count, step) => {
    work.exports.compareText(LEFT, work.base(LEFT), RIGHT, work.base(RIGHT), step, count, ACCEPTED[operator], OUTPUT);
    mask.set(work.bytes.subarray(OUTPUT, OUTPUT + count), start);
  });
  return compared ? mask : undefined;
}

export function joinText(left: Text, right: Text): Text | undefined {
  const work = windowsFor(left);
  const repeated = right.length === 1 ? textByteLength(right) : 0;
  const size = textByteLength(left) + (repeated * left.length || textByteLength(right));
  if (!work || size > MOST_BYTES) return undefined;
  const bytes = unclearedArray(Uint8Array, size);
  const offsets = offsetsFor(left.length);
  const joined = work.pair(left, right, Math.ceil(WINDOW_BYTES / (repeated + 1)), (start, count, step) => {
    work.exports.joinText(LEFT, work.base(LEFT), RIGHT, work.base(RIGHT), step, count, OUTPUT, ENDS, offsets[start]);
    work.append(bytes, offsets, start, count);
  });
  return joined ? makeText([{ bytes, offsets }]) : undefined;
}

/** It reads all the text between the positions, so they must rise, and not be far apart. */
export function takeText(text: Text, positions: Positions): Text | undefined {
  const work = windowsFor(positions);
  const most = textByteLength(text);
  const rises = positions.length <= text.length && positions[0] < positions[1] && positions[1] < positions[2];
  if (!work || !rises || most > Math.min(MOST_BYTES, 128 * positions.length)) return undefined;
  const room = unclearedArray(Uint8Array, most);
  const offsets = offsetsFor(positions.length);
  for (let start = 0, taken = 0; start < positions.length; start += taken) {
    const first = positions[start];
    const size = work.load(LEFT, text, first, WINDOW_VALUES);
    const count = Math.min(size, positions.length - start);
    work.words.set(positions.subarray(start, start + count), RIGHT / 4);
    taken = work.exports.takeText(LEFT, work.base(LEFT), first, size, RIGHT, count, OUTPUT, ENDS, offsets[start]);
    if (taken <= 0 || first <= positions[start - 1]) return undefined;
    work.append(room, offsets, start, taken);
  }
  return makeText([{ bytes: new Uint8Array(room.subarray(0, offsets[positions.length])), offsets }]);
}
