import { popcount } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { sortedSegments } from './segments.ts';
import type { Segment } from './segments.ts';

/** A row's result, from how many of its window's `count` values are smaller than it and how many equal, itself included. */
export type RankScore = (smaller: number, equal: number, count: number) => number;

/** A bitmap of ranks, with a Fenwick tree over its words to count the members below any rank. */
class RankCounts {
  private readonly words: Int32Array;
  private readonly tree: Int32Array;

  constructor(size: number) {
    this.words = new Int32Array((size >>> 5) + 1);
    this.tree = new Int32Array(this.words.length);
  }

  /** `change` is 1 to add a rank and -1 to remove it. */
  toggle(rank: number, change: number): void {
    const { tree } = this;
    this.words[rank >>> 5] ^= 1 << rank;
    for (let node = (rank >>> 5) + 1; node < tree.length; node += node & -node) tree[node] += change;
  }

  below(rank: number): number {
    let count = popcount(this.words[rank >>> 5] & ~(-1 << rank));
    for (let node = rank >>> 5; node > 0; node &= node - 1) count += this.tree[node];
    return count;
  }
}

function rankSegment(
  segment: Segment,
  window: number,
  least: number,
  lag: number,
  score: RankScore,
  out: Float64Array,
): void {
  const { base, start, end, ranks, sorted } = segment;
  const size = sorted.length;
  const tieStarts = new Int32Array(size);
  const tieEnds = new Int32Array(size);
  for (let rank = 0; rank < size; rank++) {
    tieStarts[rank] = rank > 0 && sorted[rank] === sorted[rank - 1] ? tieStarts[rank - 1] : rank;
    tieEnds[tieStarts[rank]] = rank + 1;
  }
  const members = new RankCounts(size);
  let count = 0;
  for (let at = 0; at < end - base; at++) {
    if (ranks[at] >= 0) {
      members.toggle(ranks[at], 1);
      count++;
    }
    if (at >= window && ranks[at - window] >= 0) {
      members.toggle(ranks[at - window], -1);
      count--;
    }
    if (base + at < start) continue;
    if (count < least || at < lag || ranks[at - lag] < 0) {
      out[base + at] = NaN;
      continue;
    }
    const first = tieStarts[ranks[at - lag]];
    const smaller = members.below(first);
    out[base + at] = score(smaller, tieEnds[first] === first + 1 ? 1 : members.below(tieEnds[first]) - smaller, count);
  }
}

/** Ranks the value `lag` rows before the end of each window. */
export function movingRank(
  values: NumberArray,
  window: number,
  minCount: number,
  lag: number,
  score: RankScore,
  simd: boolean,
): Float64Array {
  const out = new Float64Array(values.length);
  for (const segment of sortedSegments(values, window, simd)) rankSegment(segment, window, minCount, lag, score, out);
  return out;
}
