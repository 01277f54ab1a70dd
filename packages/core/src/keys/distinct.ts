import { perArrayType } from '../codegen.ts';
import { layoutOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { toNumbers } from '../column/read.ts';
import { TextCursor } from '../column/text.ts';
import type { Text } from '../column/text.ts';
import type { BigIntArray, NumberArray } from '../dtypes.ts';
import { hashBytes, hashWords, IdTable } from './hash.ts';

export interface Distinct {
  /** For each item, the number of its value in order of first appearance; -1 for a gap. */
  readonly ids: Int32Array;
  /** For each id, the first item that has it. */
  readonly firsts: Int32Array;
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

const numberByTable = /* @__PURE__ */ perArrayType(
  (numbers: NumberArray, min: number, table: Int32Array, ids: Int32Array): number => {
    let count = 0;
    for (let i = 0; i < numbers.length; i++) {
      const value = numbers[i];
      if (value !== value) ids[i] = -1;
      else ids[i] = (table[(value - min) | 0] ||= ++count) - 1;
    }
    return count;
  },
);

/** Numbers 64-bit items by their two words. Items whose id is already -1 are passed over. */
function numberByWords(words: Int32Array, ids: Int32Array): number {
  const table = new IdTable();
  const firsts: number[] = [];
  for (let i = 0; i < ids.length; i++) {
    if (ids[i] < 0) continue;
    const low = words[2 * i];
    const high = words[2 * i + 1];
    const hash = hashWords(low, high);
    const { slots, mask } = table;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const id = slots[2 * slot + 1] - 1;
      if (id < 0) firsts[(ids[i] = table.add(slot, hash))] = i;
      else if (slots[2 * slot] === hash && words[2 * firsts[id]] === low && words[2 * firsts[id] + 1] === high)
        ids[i] = id;
      else continue;
      break;
    }
  }
  return table.count;
}

function numberNumbers(numbers: NumberArray, ids: Int32Array, signedZeros: boolean): number {
  const bounds = wholeBounds(numbers, signedZeros);
  const span = bounds ? Math.max(bounds[1] - bounds[0] + 1, 0) : NaN;
  if (span <= 4 * numbers.length + 256) return numberByTable(numbers, bounds![0], new Int32Array(span), ids);
  const doubles = new Float64Array(numbers);
  for (let i = 0; i < doubles.length; i++) {
    if (doubles[i] !== doubles[i]) ids[i] = -1;
    else if (doubles[i] === 0 && !signedZeros) doubles[i] = 0;
  }
  return numberByWords(new Int32Array(doubles.buffer), ids);
}

function sameBytes(a: TextCursor, b: TextCursor): boolean {
  const { bytes, start } = a;
  const { bytes: others, start: otherStart } = b;
  const size = a.end - start;
  if (size !== b.end - otherStart) return false;
  for (let i = 0; i < size; i++) if (bytes[start + i] !== others[otherStart + i]) return false;
  return true;
}

function numberText(text: Text, ids: Int32Array): number {
  const table = new IdTable();
  const firsts: number[] = [];
  const at = new TextCursor(text);
  const known = new TextCursor(text);
  for (let i = 0; i < ids.length; i++) {
    const hash = hashBytes(at.seek(i).bytes, at.start, at.end);
    const { slots, mask } = table;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const id = slots[2 * slot + 1] - 1;
      if (id < 0) firsts[(ids[i] = table.add(slot, hash))] = i;
      else if (slots[2 * slot] === hash && sameBytes(at, known.seek(firsts[id]))) ids[i] = id;
      else continue;
      break;
    }
  }
  return table.count;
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
  else if (layout !== 'bigints') count = numberNumbers(toNumbers(column), ids, signedZeros);
  else {
    const { buffer, byteOffset, length } = column.values as BigIntArray;
    count = numberByWords(new Int32Array(buffer, byteOffset, 2 * length), ids);
  }
  return { ids, firsts: firstAppearances(ids, count) };
}
