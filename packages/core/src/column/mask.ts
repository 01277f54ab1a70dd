// A mask has a byte a row, 0 or 1, so that these loops can take four rows in one word.
import { unclearedArray } from './values.ts';

/** The whole words of a mask; none if it is too short to repay a view, or starts in the middle of a word. */
function wordsOf(mask: Uint8Array): Int32Array {
  if (mask.length <= 256 || mask.byteOffset % 4) return new Int32Array(0);
  return new Int32Array(mask.buffer, mask.byteOffset, mask.length >> 2);
}

/** The number of 1s. */
export function countOnes(mask: Uint8Array): number {
  const words = wordsOf(mask);
  let count = 0;
  let w = 0;
  for (const end = words.length - 3; w < end; w += 4) {
    // The product's top byte is the sum of the word's bytes.
    count += Math.imul(words[w] + words[w + 1] + words[w + 2] + words[w + 3], 0x01010101) >>> 24;
  }
  for (let i = 4 * w; i < mask.length; i++) count += mask[i];
  return count;
}

/** The rows at which a mask is 1. */
export function rowsOfMask(mask: Uint8Array): Int32Array {
  const words = wordsOf(mask);
  const count = countOnes(mask);
  const rows = unclearedArray(Int32Array, count);
  let next = 0;
  let i = 0;
  // Every row is written and only a kept one advances, which leaves no branch to mispredict.
  for (const last = words.length && count - 4; next < last; i += 4) {
    const word = words[i >> 2];
    rows[next] = i;
    rows[(next += word & 1)] = i + 1;
    rows[(next += (word >> 8) & 1)] = i + 2;
    rows[(next += (word >> 16) & 1)] = i + 3;
    next += word >> 24;
  }
  for (; next < count; next += mask[i++]) rows[next] = i;
  return rows;
}

/** A new mask with 1 where both are, or with `either`, where one is. */
export function combineMasks(left: Uint8Array, right: Uint8Array, either: boolean): Uint8Array {
  const mask = new Uint8Array(left);
  const into = wordsOf(mask);
  const words = wordsOf(right);
  for (let w = 0; w < words.length; w++) into[w] = either ? into[w] | words[w] : into[w] & words[w];
  for (let i = 4 * words.length; i < mask.length; i++) mask[i] = either ? mask[i] | right[i] : mask[i] & right[i];
  return mask;
}

/** Swaps the 0s and 1s of a mask in place. */
export function invertMask(mask: Uint8Array): Uint8Array {
  const words = wordsOf(mask);
  for (let w = 0; w < words.length; w++) words[w] ^= 0x01010101;
  for (let i = 4 * words.length; i < mask.length; i++) mask[i] ^= 1;
  return mask;
}
