import type { NumberArray } from '@blockframe/core/kit';
import { dealOut, KEYS, loadKeys, MOST, sortingMachine, SPLITS } from './sorting.ts';
import type { Sorter } from './sorting.ts';

const RANKS = KEYS + 8 * MOST + 320;
const WORK = RANKS + 8 * MOST + 320;

/** Short runs are ranked this many values at a time, which stay in the cache. */
const BATCH = 8192;
/** Ranks go back to their rows this many rows at a time, for the same reason. */
const STRETCH = 1 << 16;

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
  return machine.exports.rankRuns(KEYS, keys.length, width, RANKS, WORK, rules.upper, base, gapBase)
    ? new Float64Array(machine.buffer, RANKS, keys.length)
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

/** Within a bucket the rows rise, so each stretch of rows takes the next piece of every bucket. */
function backToRows(dealt: Float64Array, rows: Int32Array, bounds: Int32Array): Float64Array {
  const ranks = new Float64Array(dealt.length);
  const next = bounds.slice();
  for (let limit = STRETCH; limit < ranks.length + STRETCH; limit += STRETCH) {
    for (let bucket = 0; bucket < bounds.length; bucket++) {
      const end = bucket + 1 < bounds.length ? bounds[bucket + 1] : ranks.length;
      let at = next[bucket];
      for (; at < end && rows[at] < limit; at++) ranks[rows[at]] = dealt[at];
      next[bucket] = at;
    }
  }
  return ranks;
}

/** Deals the numbers into buckets by size, and ranks each bucket in the cache. */
function rankLong(machine: Sorter, numbers: NumberArray, base: number, rules: RankRules, splits: number): Float64Array {
  if (splits < 0) return raise(rules.bySorting(numbers, numbers.length), base - 1);
  const { length } = numbers;
  const dealt = { keys: new Float64Array(length), order: new Int32Array(length) };
  const bounds = dealOut(machine, numbers, 1, false, dealt);
  for (let bucket = 1; bucket < bounds.length; bucket++) {
    const keys = dealt.keys.subarray(bounds[bucket - 1], bounds[bucket]);
    const from = base + bounds[bucket - 1];
    if (isConstant(keys)) keys.fill(from + rules.upper * (keys.length - 1));
    else if (keys.length < MOST) keys.set(rankInCache(machine, keys, keys.length, from, rules));
    else keys.set(rankLong(machine, keys, from, rules, splits - 1));
  }
  if (rules.gapsApart) for (let at = bounds[bounds.length - 1]; at < length; at++) dealt.keys[at] = base + at;
  return backToRows(dealt.keys, dealt.order, bounds);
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
