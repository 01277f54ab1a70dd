import { layoutOf, orderByDigits, seldomRepeats, suitsTable, takeValues } from '@blockframe/core/kit';
import type { Column, ColumnKernels, Distinct, NumberArray, Sorted } from '@blockframe/core/kit';
import { sort } from './sorting.ts';

/**
 * Gives each row its distance from the first row with its key, which for most is the 0 that it has, and a gap -1.
 * Moves those first rows to the start of `order`, and returns how many there are.
 */
function markRepeats(keys: Float64Array, order: Int32Array, distances: Int32Array): number {
  let count = 0;
  for (let i = 0; i < keys.length; i++) {
    const row = order[i];
    if (i > 0 && keys[i] === keys[i - 1]) distances[row] = row - order[count - 1];
    else if (keys[i] === keys[i]) order[count++] = row;
    else distances[row] = -1;
  }
  return count;
}

/** Turns the distances into ids, in place, and fills `firsts`. */
function resolveRepeats(ids: Int32Array, firsts: Int32Array): Int32Array {
  for (let row = 0, next = 0; row < ids.length; row++) {
    if (ids[row] === 0) firsts[(ids[row] = next++)] = row;
    else if (ids[row] > 0) ids[row] = ids[row - ids[row]];
  }
  return firsts;
}

/** The plain loops' tables win while they fit the cache, for whole numbers that lie close, and for a heavy skew. */
function sortingBeatsTables(numbers: NumberArray): boolean {
  if (numbers.length < 1 << 17) return false;
  const step = numbers.length >>> 7;
  const sample = new Float64Array(128)
    .map((_, i) => numbers[i * step])
    .filter(Number.isFinite)
    .sort();
  const span = sample[sample.length - 1] - sample[0];
  if (sample.every(Number.isInteger) && suitsTable(span, numbers.length)) return false;
  return 256 * (sample[(3 * sample.length) >> 2] - sample[sample.length >> 2]) > span;
}

/** Text in order, with its ranks for keys. */
function sortText(column: Column): Sorted {
  const repeats = new Uint8Array(column.length);
  const order = orderByDigits(column, true, { sort } as ColumnKernels, repeats);
  const keys = new Float64Array(order.length);
  for (let i = 0, rank = 0; i < keys.length; i++) keys[i] = rank += 1 - repeats[i];
  return { keys, order };
}

/**
 * Numbers a dense column of numbers or text that seldom repeat by sorting, which goes through memory in order
 * where a large hash table would miss the cache each time. `ordered` says that the order of the keys is wanted too.
 */
export function numberBySorting(column: Column, ordered: boolean): Distinct | undefined {
  const isText = layoutOf(column) === 'text';
  const numbers = column.values as NumberArray;
  if (!(ordered || (!isText && sortingBeatsTables(numbers))) || !seldomRepeats(column)) return undefined;
  const sorted = isText ? sortText(column) : sort(numbers);
  if (!sorted) return undefined;
  const { keys, order } = sorted;
  const ids = new Int32Array(keys.length);
  const count = markRepeats(keys, order, ids);
  const firsts = resolveRepeats(ids, new Int32Array(count));
  let byKey = count === ids.length ? order : undefined;
  return {
    ids,
    firsts,
    get order() {
      return (byKey ??= takeValues(ids, order.subarray(0, count)));
    },
  };
}
