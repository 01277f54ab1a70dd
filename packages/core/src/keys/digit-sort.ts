// Sorts what no double can hold, text and bigints, by cutting each value into digits that one can.
import type { Column } from '../column/column.ts';
import { TextCursor } from '../column/text.ts';
import type { Text } from '../column/text.ts';
import { sequence, takeValues, unclearedArray } from '../column/values.ts';
import type { BigIntArray } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';
import { valueComparator } from './compare.ts';
import { sortNumbers } from './radix.ts';

/** Up to this many values, insertion is fastest. */
const FEW = 32;

interface Digits {
  read(positions: Int32Array, level: number): Float64Array;
  /** Whether values that tie up to this digit are equal. */
  isLast(digit: number, level: number): boolean;
}

function bigintDigits({ values, dtype }: Column): Digits {
  const { buffer, byteOffset, length } = values as BigIntArray;
  const words = new Uint32Array(buffer, byteOffset, 2 * length);
  const signBit = dtype === 'biguint64' ? 0 : 1 << 31;
  return {
    read(positions, level) {
      const digits = new Float64Array(positions.length);
      const flip = level === 0 ? signBit : 0;
      for (let i = 0; i < digits.length; i++) digits[i] = (words[2 * positions[i] + 1 - level] ^ flip) >>> 0;
      return digits;
    },
    isLast: (_, level) => level === 1,
  };
}

/** Numbers the bytes that occur, from 1. Digits in so small a base hold more bytes, and are more evenly spread. */
function alphabetOf({ chunks }: Text): { letters: Uint8Array; base: number } {
  const letters = new Uint8Array(256);
  for (const { bytes, offsets } of chunks) {
    const end = offsets[offsets.length - 1];
    let at = offsets[0];
    for (; at < end - 3; at += 4)
      letters[bytes[at]] = letters[bytes[at + 1]] = letters[bytes[at + 2]] = letters[bytes[at + 3]] = 1;
    for (; at < end; at++) letters[bytes[at]] = 1;
  }
  let base = 1;
  for (let byte = 0; byte < 256; byte++) if (letters[byte]) letters[byte] = base++;
  return { letters, base: Math.max(base, 2) };
}

/** `size` letters from `at` as a number. It reads on past `end`, which leaves no branch to mispredict. */
function readHalf(bytes: Uint8Array, at: number, end: number, size: number, letters: Uint8Array, base: number): number {
  let half = 0;
  for (const stop = at + size; at < stop; at++) {
    const letter = at < bytes.length ? letters[bytes[at]] : 0;
    half = (Math.imul(half, base) + (letter & ((at - end) >> 31))) | 0;
  }
  return half;
}

/** A value that ends within a digit is padded with zeros. */
function textDigits(text: Text): Digits {
  const { letters, base } = alphabetOf(text);
  // A digit is made of two halves, each within 26 bits.
  let half = 1;
  while (base ** (half + 1) <= 2 ** 26) half++;
  const scale = base ** half;
  const cursor = new TextCursor(text);
  return {
    read(positions, level) {
      const digits = unclearedArray(Float64Array, positions.length);
      for (let i = 0; i < digits.length; i++) {
        const { bytes, start, end } = cursor.seek(positions[i]);
        const from = start + 2 * half * level;
        digits[i] =
          readHalf(bytes, from, end, half, letters, base) * scale +
          readHalf(bytes, from + half, end, half, letters, base);
      }
      return digits;
    },
    isLast: (digit) => digit % base === 0,
  };
}

/** The first position from `start` whose key equals the next, or the length. */
function nextTie(keys: Float64Array, start: number): number {
  for (let i = start + 1; i < keys.length; i++) if (keys[i - 1] === keys[i]) return i - 1;
  return keys.length;
}

/**
 * The stable order of a dense column of text or bigints: by the first digit, then each tie by the next.
 * `repeats` gets a 1 at each place whose value equals the one before.
 */
export function orderByDigits(
  values: Column,
  ascending: boolean,
  kernels?: ColumnKernels,
  repeats?: Uint8Array,
): Int32Array {
  const compare = valueComparator(values);
  const sign = ascending ? 1 : -1;
  const order = sequence(values.length);
  let digits: Digits | undefined;
  const ties = [[0, order.length, 0]];
  while (ties.length > 0) {
    const [start, end, level] = ties.pop()!;
    if (end - start < FEW) {
      for (let i = start + 1; i < end; i++) {
        const position = order[i];
        let at = i;
        for (; at > start && sign * compare(order[at - 1], position) > 0; at--) order[at] = order[at - 1];
        order[at] = position;
      }
      if (repeats) for (let i = start + 1; i < end; i++) repeats[i] = +(compare(order[i - 1], order[i]) === 0);
      continue;
    }
    digits ??= ArrayBuffer.isView(values.values) ? bigintDigits(values) : textDigits(values.values as Text);
    const part = order.subarray(start, end);
    const { keys, order: sorted } = sortNumbers(digits.read(part, level), ascending, false, kernels);
    part.set(level === 0 ? sorted : takeValues(part, sorted));
    for (let from = nextTie(keys, 0), to; from < keys.length; from = nextTie(keys, to)) {
      for (to = from + 2; to < keys.length && keys[to] === keys[from];) to++;
      if (!digits.isLast(keys[from], level)) ties.push([start + from, start + to, level + 1]);
      else repeats?.fill(1, start + from + 1, start + to);
    }
  }
  return order;
}
