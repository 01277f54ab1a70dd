import { perArrayType } from '../codegen.ts';
import { layoutOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { toNumbers } from '../column/read.ts';
import type { Text } from '../column/text.ts';
import type { BigIntArray, NumberArray } from '../dtypes.ts';
import { HASH_BATCH, hashWords, IdTable } from './hash.ts';
import { numberText } from './intern.ts';
import { sampleBounds } from './radix.ts';

export interface Distinct {
  /** For each item, the number of its value in order of first appearance; -1 for a gap. */
  readonly ids: Int32Array;
  /** For each id, the first item that has it. */
  readonly firsts: Int32Array;
  /** The same ids in half the bytes. Where these are given, `ids` is made only if it is read. */
  readonly shortIds?: Int16Array;
  /** The ids in key order, if that was found on the way. */
  readonly order?: Int32Array;
}

export type GroupIds = Int32Array | Int16Array;

/** The ids in the narrowest array that has them. */
export const idsOf = (groups: Distinct): GroupIds => groups.shortIds ?? groups.ids;

/** A numbering from ids of either width. */
export function distinctOf(ids: GroupIds, firsts: Int32Array): Distinct {
  if (ids instanceof Int32Array) return { ids, firsts };
  let wide: Int32Array | undefined;
  return {
    get ids() {
      return (wide ??= new Int32Array(ids));
    },
    firsts,
    shortIds: ids,
  };
}

/** The bounds of numbers that are all whole, NaN aside; else null. */
const wholeBounds = /* @__PURE__ */ perArrayType((numbers: NumberArray, signedZeros: boolean) => {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    if (value < min) min = value;
    if (value > max) max = value;
    if (Math.floor(value) < value || (signedZeros && value === 0 && 1 / value < 0)) return null;
  }
  return [min, max];
});

/** Numbers whole values from `min` on by their place in `table`. Returns -1 at one that has no place. */
const numberByTable = /* @__PURE__ */ perArrayType(
  (numbers: NumberArray, min: number, table: Int32Array, ids: Int32Array): number => {
    const span = table.length;
    const base = min | 0;
    let count = 0;
    for (let i = 0; i < numbers.length; i++) {
      const value = numbers[i];
      const slot = ((value | 0) - base) | 0;
      if ((value | 0) === value && slot >>> 0 < span) ids[i] = ((table[slot] ||= ++count) - 1) | 0;
      else if (value !== value) ids[i] = -1;
      else return -1;
    }
    return count;
  },
);

/** Whether a table with a place for each of `span` keys beats hashing `length` items. */
export const suitsTable = (span: number, length: number): boolean => span <= 4 * length + 256;

/** Numbers 64-bit items by their two words. Items whose id is already -1 are passed over. */
export function numberByWords(words: Int32Array, ids: Int32Array): number {
  const table = new IdTable(ids.length);
  // Given the high word, the hash tells every low word apart.
  const highs = new Int32Array(ids.length);
  const hashes = new Int32Array(HASH_BATCH);
  for (let from = 0; from < ids.length; from += HASH_BATCH) {
    const to = Math.min(from + HASH_BATCH, ids.length);
    for (let i = from; i < to; i++) hashes[i - from] = hashWords(words[2 * i], words[2 * i + 1]);
    table.prepare(hashes, from);
    for (let i = from; i < to; i++) {
      if (ids[i] < 0) continue;
      const hash = hashes[i - from];
      const { slots, mask } = table;
      for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
        const id = slots[2 * slot + 1] - 1;
        if (id < 0) highs[(ids[i] = table.add(slot, hash))] = words[2 * i + 1];
        else if (slots[2 * slot] === hash && highs[id] === words[2 * i + 1]) ids[i] = id;
        else continue;
        break;
      }
    }
  }
  return table.count;
}

function numberNumbers(numbers: NumberArray, ids: Int32Array, signedZeros: boolean): number {
  const tryTable = (min: number, max: number): number =>
    suitsTable(max - min, numbers.length) && (min | 0) === min && (max | 0) === max
      ? numberByTable(numbers, min, new Int32Array(max - min + 1), ids)
      : -1;
  let count = -1;
  if (numbers.length > 1024 && !signedZeros) {
    // Bounds guessed from a sample usually hold, which saves a pass.
    const [min, max] = sampleBounds(numbers);
    const margin = Math.ceil((max - min) / 8) + 64;
    count = tryTable(min - margin, max + margin);
  }
  const bounds = count < 0 && wholeBounds(numbers, signedZeros);
  if (bounds) count = tryTable(bounds[0], bounds[1]);
  if (count >= 0) return count;
  let doubles = numbers instanceof Float64Array ? numbers : new Float64Array(numbers);
  let negativeZero = false;
  for (let i = 0; i < doubles.length; i++) {
    ids[i] = +(doubles[i] >= -Infinity) - 1;
    if (Object.is(doubles[i], -0)) negativeZero = true;
  }
  if (negativeZero && !signedZeros) doubles = doubles.map((value) => value + 0);
  return numberByWords(new Int32Array(doubles.buffer, doubles.byteOffset, 2 * ids.length), ids);
}

function numberObjects(objects: readonly unknown[], ids: Int32Array): number {
  const known = new Map<unknown, number>();
  objects.forEach((object, i) => {
    if (!known.has(object)) known.set(object, known.size);
    ids[i] = known.get(object)!;
  });
  return known.size;
}

/** Where each of `count` ids, numbered in order of first appearance, first stands. */
export function firstAppearances(ids: Int32Array, count: number): Int32Array {
  const firsts = new Int32Array(count);
  for (let i = 0, next = 0; next < count; i++) if (ids[i] === next) firsts[next++] = i;
  return firsts;
}

/**
 * The one definition of key equality, over a dense column. Numbers are equal by value (0 equals -0 unless
 * `signedZeros`), text and `json` by their bytes, dates by their instant and objects by identity.
 */
export function distinctValues(column: Column, { signedZeros = false } = {}): Distinct {
  const ids = new Int32Array(column.length);
  const layout = layoutOf(column);
  let count: number;
  if (layout === 'text') count = numberText(column.values as Text, ids);
  else if (layout === 'objects') count = numberObjects(column.values as unknown[], ids);
  else if (layout !== 'bigints') count = numberNumbers(toNumbers(column), ids, signedZeros && column.dtype !== 'int64');
  else {
    const { buffer, byteOffset, length } = column.values as BigIntArray;
    count = numberByWords(new Int32Array(buffer, byteOffset, 2 * length), ids);
  }
  return { ids, firsts: firstAppearances(ids, count) };
}
