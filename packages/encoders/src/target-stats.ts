import type { Slots } from './categories.ts';
import type { Training } from './kind.ts';

/** The target's count, sum and sum of squared deviations in each of some groups. */
export interface Moments {
  readonly counts: Float64Array;
  readonly sums: Float64Array;
  readonly squares: Float64Array;
}

/** What an estimator may know: the moments of each slot, and of all their rows. */
export interface TargetStats extends Moments {
  readonly rows: number;
  readonly total: number;
  /** The mean of all rows. */
  readonly prior: number;
  readonly variance: number;
  /** The number of slots with a row. */
  readonly groups: number;
}

export const emptyMoments = (size: number): Moments => ({
  counts: new Float64Array(size),
  sums: new Float64Array(size),
  squares: new Float64Array(size),
});

/** Deviations need a second pass, which keeps them accurate around a large mean; few estimators use them. */
export function momentsOf(ids: Slots, size: number, target: Float64Array, withSquares: boolean): Moments {
  const moments = emptyMoments(size);
  const { counts, sums, squares } = moments;
  for (let row = 0; row < ids.length; row++) {
    counts[ids[row]]++;
    sums[ids[row]] += target[row];
  }
  if (!withSquares) return moments;
  const means = sums.map((sum, id) => sum / counts[id]);
  for (let row = 0; row < ids.length; row++) squares[ids[row]] += (target[row] - means[ids[row]]) ** 2;
  return moments;
}

/** Adds group `source` of `from` to group `id` of `into`. */
export function mergeMoments(into: Moments, id: number, from: Moments, source: number): void {
  const added = from.counts[source];
  if (added === 0) return;
  const had = into.counts[id];
  const apart = had === 0 ? 0 : from.sums[source] / added - into.sums[id] / had;
  into.squares[id] += from.squares[source] + (apart * apart * had * added) / (had + added);
  into.counts[id] += added;
  into.sums[id] += from.sums[source];
}

export function summarise(moments: Moments): TargetStats {
  const all = emptyMoments(1);
  let groups = 0;
  for (let slot = 0; slot < moments.counts.length; slot++) {
    mergeMoments(all, 0, moments, slot);
    if (moments.counts[slot] > 0) groups++;
  }
  const [[rows], [total], [squares]] = [all.counts, all.sums, all.squares];
  return { ...moments, rows, total, prior: total / rows, variance: squares / (rows - 1), groups };
}

/** Rewrites each slot as `fold * size + slot`. */
export function slotsByFold(slots: Slots, size: number, { folds }: Training): Slots {
  for (let row = 0; row < slots.length; row++) slots[row] += folds[row] * size;
  return slots;
}

/** Adds up the other folds, as taking this one from the total would leave a trace of it in the rounding. */
export function outOfFold(byFold: Moments, size: number, fold: number): TargetStats {
  const moments = emptyMoments(size);
  for (let other = 0; other * size < byFold.counts.length; other++) {
    if (other !== fold)
      for (let slot = 0; slot < size; slot++) mergeMoments(moments, slot, byFold, other * size + slot);
  }
  return summarise(moments);
}
