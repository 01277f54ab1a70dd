import type { NumberArray } from '@blockframe/core/kit';
import { dealerFor, KEYS, loadKeys, MOST, SORTED_ITEMS, SORTED_KEYS, sortingMachine, SPLITS } from './sorting.ts';
import type { Sorter } from './sorting.ts';

const WORK = KEYS + 8 * MOST + 320;

/** Short runs are ranked this many values at a time, which stay in the cache. */
const BATCH = 8192;

export interface RankRules {
  /** A tie's rank is this far from its lowest to its highest: 0, 0.5 or 1. */
  readonly upper: number;
  /** Whether NaNs rank last, one after another. Otherwise they stay NaN. */
  readonly gapsApart: boolean;
  /** The same ranks another way, for keys that are too unevenly spread for the kernel. */
  bySorting(keys: NumberArray, width: number): Float64Array;
}

/** Ranks runs that fit the kernel, from `base`. The result is a view that lasts until the next call. */
function rankInCache(machine: Sorter, keys: NumberArray, width: number, base: number, rules: RankRules): Float64Array {
  loadKeys(machine, keys);
  const gapBase = rules.gapsApart ? base : NaN;
  return machine.exports.rankRuns(KEYS, keys.length, width, WORK, rules.upper, base, gapBase)
    ? new Float64Array(machine.buffer, KEYS, keys.length)
    : raise(rules.bySorting(keys, width), base - 1);
}

function isConstant(keys: Float64Array): boolean {
  for (let i = 1; i < keys.length; i++) if (keys[i] !== keys[0]) return false;
  return true;
}

function raise(ranks: Float64Array, amount: number): Float64Array {
  for (let i = 0; i < ranks.length; i++) ranks[i] += amount;
  return ranks;
}

/** Numbers that were dealt into buckets, each chunk on its own. */
interface Dealt {
  readonly keys: Float64Array;
  /** Each key's row within its chunk. */
  readonly rows: Uint16Array;
  readonly step: number;
  /** For each chunk, where each of its buckets starts, and where the last ends. */
  readonly bounds: readonly Int32Array[];
}

function dealChunks(machine: Sorter, numbers: NumberArray): Dealt {
  const { last, step, counts, countChunk } = dealerFor(machine, numbers, 1);
  const [keys, rows] = [new Float64Array(numbers.length), new Uint16Array(numbers.length)];
  const bounds: Int32Array[] = [];
  for (let start = 0; start < numbers.length; start += step) {
    const length = countChunk(start);
    machine.exports.fillBuckets(length, last, 1, 0);
    keys.set(new Float64Array(machine.buffer, SORTED_KEYS, length), start);
    rows.set(new Int32Array(machine.buffer, SORTED_ITEMS, length), start);
    const starts = new Int32Array(counts.length + 1);
    starts.set(counts, 1);
    bounds.push(starts);
  }
  return { keys, rows, step, bounds };
}

/** Copies a bucket's piece of each chunk into `whole`, or with `back`, the other way. */
function copyPieces({ keys, step, bounds }: Dealt, bucket: number, whole: Float64Array, back: boolean): void {
  for (let chunk = 0, at = 0; chunk < bounds.length; chunk++) {
    const start = chunk * step + bounds[chunk][bucket];
    const size = bounds[chunk][bucket + 1] - bounds[chunk][bucket];
    if (back) keys.set(whole.subarray(at, at + size), start);
    else whole.set(keys.subarray(start, start + size), at);
    at += size;
  }
}

function backToRows({ keys, rows, step }: Dealt, spare: Float64Array): Float64Array {
  for (let start = 0; start < keys.length; start += step) {
    const end = Math.min(start + step, keys.length);
    for (let i = start; i < end; i++) spare[rows[i]] = keys[i];
    keys.set(spare.subarray(0, end - start), start);
  }
  return keys;
}

/** Deals the numbers into buckets by size, and ranks each bucket in the cache. The ranks take the place of the keys. */
function rankLong(machine: Sorter, numbers: NumberArray, base: number, rules: RankRules, splits: number): Float64Array {
  if (splits < 0) return raise(rules.bySorting(numbers, numbers.length), base - 1);
  const dealt = dealChunks(machine, numbers);
  const spare = new Float64Array(MOST);
  const gaps = dealt.bounds[0].length - 2;
  for (let bucket = 0; bucket < gaps + +rules.gapsApart; bucket++) {
    const size = dealt.bounds.reduce((sum, starts) => sum + starts[bucket + 1] - starts[bucket], 0);
    let ranks: Float64Array = size < MOST ? spare.subarray(0, size) : new Float64Array(size);
    if (bucket === gaps) for (let i = 0; i < size; i++) ranks[i] = base + i;
    else {
      copyPieces(dealt, bucket, ranks, false);
      if (isConstant(ranks)) ranks.fill(base + rules.upper * (size - 1));
      else if (size < MOST) ranks = rankInCache(machine, ranks, size, base, rules);
      else ranks = rankLong(machine, ranks, base, rules, splits - 1);
    }
    copyPieces(dealt, bucket, ranks, true);
    base += size;
  }
  return backToRows(dealt, spare);
}

/** Rising ranks from 1 within each run of `width` numbers; undefined if there are no kernels for that. */
export function rankNumbers(numbers: NumberArray, width: number, rules: RankRules): Float64Array | undefined {
  const { length } = numbers;
  const machine = length > 0 && sortingMachine();
  if (!machine) return undefined;
  if (width >= MOST) return width === length ? rankLong(machine, numbers, 1, rules, SPLITS) : undefined;
  const step = width * Math.ceil(BATCH / width);
  if (length <= step) return new Float64Array(rankInCache(machine, numbers, width, 1, rules));
  const ranks = new Float64Array(length);
  for (let start = 0; start < length; start += step)
    ranks.set(rankInCache(machine, numbers.subarray(start, start + step), width, 1, rules), start);
  return ranks;
}
