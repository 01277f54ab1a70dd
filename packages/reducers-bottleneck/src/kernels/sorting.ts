import { sampleBounds, sortNumbers, takeValues } from '@blockframe/core/kit';
import type { NumberArray, Sorted } from '@blockframe/core/kit';
import { loadDoubles } from './chunks.ts';
import { scratchMachine, startScratch } from './module.ts';
import type { Scratch } from './module.ts';

// These mirror assembly/reductions/sorting.ts.
export const MOST = 1 << 16;
const COUNTS = 1 << 19;
export const KEYS = COUNTS + 16384;
const ITEMS = KEYS + 8 * MOST + 320;
export const SORTED_KEYS = ITEMS + 4 * MOST + 320;
export const SORTED_ITEMS = SORTED_KEYS + 8 * MOST + 320;
/** Ranking needs the most, at its deepest. Pages that no kernel touches take no memory. */
const MEMORY_BYTES = 12 << 20;

/** Fewer keys than this are sorted sooner than they are copied. */
const SHORTEST = 256;
/** Buckets of about this size are sorted within the cache. */
const BUCKET_LENGTH = 8192;
const MOST_BUCKETS = 1024;
/** What `loadDoubles` can widen at once. */
const LOAD_LENGTH = 16384;
/** How often a bucket that is too large is split again, before the plain sort takes it. */
export const SPLITS = 2;

export interface Sorter extends Scratch {
  readonly words: Int32Array;
}

let sorter: Sorter | null | undefined;

function startSorter(): Sorter | null {
  const machine = scratchMachine() && startScratch(MEMORY_BYTES);
  return machine && { ...machine, words: new Int32Array(machine.doubles.buffer) };
}

/** The memory for sorting and ranking, made on first use. */
export const sortingMachine = (): Sorter | null => (sorter === undefined ? (sorter = startSorter()) : sorter);

/** Copies up to `MOST` numbers to `KEYS`, as doubles. */
export function loadKeys(machine: Sorter, numbers: NumberArray): void {
  if (numbers instanceof Float64Array || numbers.length <= LOAD_LENGTH) return loadDoubles(numbers, KEYS, machine);
  for (let at = 0; at < numbers.length; at += LOAD_LENGTH)
    loadDoubles(numbers.subarray(at, at + LOAD_LENGTH), KEYS + 8 * at, machine);
}

/** Copies the kernel's results `from` up to `to` into `sorted`, at `at`. */
function copyOut({ doubles, words }: Sorter, from: number, to: number, sorted: Sorted, at: number): void {
  sorted.keys.set(doubles.subarray(SORTED_KEYS / 8 + from, SORTED_KEYS / 8 + to), at);
  sorted.order.set(words.subarray(SORTED_ITEMS / 4 + from, SORTED_ITEMS / 4 + to), at);
}

interface Dealer {
  /** The last bucket of numbers. That of the gaps follows it. */
  readonly last: number;
  /** The length of a chunk. */
  readonly step: number;
  /** Each bucket's share of the chunk: its size after `countChunk`, and its end after `fillBuckets`. */
  readonly counts: Int32Array;
  /** Loads and counts the chunk from `start`, and returns its length. */
  countChunk(start: number): number;
}

/** Buckets of equal width, for dealing the numbers a chunk at a time. */
export function dealerFor(machine: Sorter, numbers: NumberArray, sign: number): Dealer {
  const [min, max] = sampleBounds(numbers);
  const last = Math.min(MOST_BUCKETS, Math.floor(numbers.length / BUCKET_LENGTH));
  const scale = (sign * last) / (max - min || 1);
  const step = last > 256 ? MOST : MOST / 2;
  const countChunk = (start: number): number => {
    const chunk = numbers.subarray(start, start + step);
    loadKeys(machine, chunk);
    // With a scale of 0 or infinity, some products are NaN, and those would land out of order.
    machine.exports.countBuckets(chunk.length, sign > 0 ? min : max, (Number.isFinite(scale) && scale) || sign, last);
    return chunk.length;
  };
  return { last, step, counts: machine.words.subarray(COUNTS / 4, COUNTS / 4 + last + 2), countChunk };
}

/**
 * Deals the numbers into buckets by size, and returns where each but that of the gaps starts and ends. A chunk is
 * dealt within the cache and copied out in pieces, which is faster than writing each number to its far place.
 */
function dealOut(machine: Sorter, numbers: NumberArray, sign: number, gapsFirst: boolean, into: Sorted): Int32Array {
  const { length } = numbers;
  const { last, step, counts, countChunk } = dealerFor(machine, numbers, sign);
  const bounds = new Int32Array(last + 3);
  for (let start = 0; start < length; start += step) {
    countChunk(start);
    for (let bucket = 0; bucket < counts.length; bucket++) bounds[bucket + 1] += counts[bucket];
  }
  if (gapsFirst) bounds[0] = bounds[last + 2];
  for (let bucket = 0; bucket <= last; bucket++) bounds[bucket + 1] += bounds[bucket];
  const next = bounds.slice();
  if (gapsFirst) next[last + 1] = 0;
  for (let start = 0; start < length; start += step) {
    machine.exports.fillBuckets(length > step ? countChunk(start) : length, last, sign, start);
    for (let bucket = 0, from = 0; bucket < counts.length; from = counts[bucket++]) {
      if (counts[bucket] > from) copyOut(machine, from, counts[bucket], into, next[bucket]);
      next[bucket] += counts[bucket] - from;
    }
  }
  return bounds.subarray(0, last + 2);
}

function sortOn(machine: Sorter, numbers: NumberArray, ascending: boolean, gapsFirst: boolean, splits: number): Sorted {
  const sorted = { keys: new Float64Array(numbers.length), order: new Int32Array(numbers.length) };
  const bounds = dealOut(machine, numbers, ascending ? 1 : -1, gapsFirst, sorted);
  for (let bucket = 1; bucket < bounds.length; bucket++) {
    const [start, end] = [bounds[bucket - 1], bounds[bucket]];
    if (end - start < 2) continue;
    const [keys, order] = [sorted.keys.subarray(start, end), sorted.order.subarray(start, end)];
    const fits = keys.length <= MOST;
    if (fits) {
      machine.doubles.set(keys, KEYS / 8);
      machine.words.set(order, ITEMS / 4);
    }
    if (fits && machine.exports.sortBucket(0, keys.length, 0)) copyOut(machine, 0, keys.length, sorted, start);
    else if (!isRising(keys)) {
      const inner = fits || splits === 0 ? sortNumbers(keys) : sortOn(machine, keys, true, false, splits - 1);
      keys.set(inner.keys);
      order.set(takeValues(order, inner.order));
    }
  }
  return sorted;
}

function isRising(keys: Float64Array): boolean {
  for (let i = 1; i < keys.length; i++) if (keys[i - 1] > keys[i]) return false;
  return true;
}

/** As core's `sortNumbers`; undefined if the numbers are few or there are no kernels. */
export function sort(numbers: NumberArray, ascending: boolean = true, gapsFirst: boolean = false): Sorted | undefined {
  const machine = numbers.length >= SHORTEST && sortingMachine();
  return machine ? sortOn(machine, numbers, ascending, gapsFirst, SPLITS) : undefined;
}
