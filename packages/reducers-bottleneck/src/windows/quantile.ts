import type { NumberArray } from '@blockframe/core/kit';
import { interpolate } from '@blockframe/nanops';
import type { Interpolation } from '@blockframe/nanops';
import { RankSet } from './rank-set.ts';
import { sortedSegments } from './segments.ts';
import type { Segment } from './segments.ts';

/** A cut through the window's ranks has `below` members under it. A new row moves the quantile a step or two. */
function walkSegment(
  segment: Segment,
  window: number,
  least: number,
  q: number,
  interpolation: Interpolation,
  out: Float64Array,
): void {
  const { base, start, end, ranks, sorted } = segment;
  const members = new RankSet(sorted.length);
  let count = 0;
  let cut = 0;
  let below = 0;
  for (let row = base; row < end; row++) {
    const entering = ranks[row - base];
    if (entering >= 0) {
      members.add(entering);
      count++;
      below += +(entering < cut);
    }
    const leaving = row - base >= window ? ranks[row - base - window] : -1;
    if (leaving >= 0) {
      members.remove(leaving);
      count--;
      below -= +(leaving < cut);
    }
    if (row < start) continue;
    if (count < least) {
      out[row] = NaN;
      continue;
    }
    const position = q * (count - 1);
    const wanted = position | 0;
    for (; below > wanted; below--) cut = members.before(cut);
    for (cut = members.atOrAfter(cut); below < wanted; below++) cut = members.atOrAfter(cut + 1);
    const next = position === wanted ? cut : members.atOrAfter(cut + 1);
    out[row] = interpolate(sorted[cut], sorted[next], position, interpolation);
  }
}

export function movingQuantile(
  values: NumberArray,
  window: number,
  minCount: number,
  q: number,
  interpolation: Interpolation,
  simd: boolean,
): Float64Array {
  const out = new Float64Array(values.length);
  for (const segment of sortedSegments(values, window, simd))
    walkSegment(segment, window, Math.max(minCount, 1), q, interpolation, out);
  return out;
}
