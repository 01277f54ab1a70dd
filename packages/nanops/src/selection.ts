import { perArrayType } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import type { Selection } from './kernels.ts';
import type { Interpolation } from './settings.ts';

/**
 * Moves the value of rank `k` to `values[k]`, with none larger before it and none smaller after it, among
 * `start` up to `end`. There must be no NaN. Pivots are random, so no order of the input makes it quadratic.
 */
function selectInPlace(values: Float64Array, start: number, end: number, k: number): void {
  while (end - start > 1) {
    const size = end - start;
    const pivot = values[start + (size > 32 ? Math.floor(Math.random() * size) : size >> 1)];
    // Every value is swapped and only a smaller one advances, which leaves no branch to mispredict.
    let split = start;
    for (let i = start; i < end; i++) {
      const value = values[i];
      values[i] = values[split];
      values[split] = value;
      split += +(value < pivot);
    }
    if (k < split) end = split;
    else if (split > start) start = split;
    else {
      for (let i = start; i < end; i++) {
        const value = values[i];
        values[i] = values[start];
        values[start] = value;
        start += +(value === pivot);
      }
      if (k < start) return;
    }
  }
}

const copyPresent = /* @__PURE__ */ perArrayType((values: NumberArray, into: Float64Array): number => {
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    into[count] = values[i];
    count += +(values[i] >= -Infinity);
  }
  return count;
});

/** Selects the middle one of the ascending `ranks`, then the others on its two sides. */
function selectAll(values: Float64Array, start: number, end: number, ranks: readonly number[]): void {
  if (ranks.length === 0) return;
  const middle = ranks.length >> 1;
  const k = ranks[middle];
  selectInPlace(values, start, end, k);
  selectAll(values, start, k, ranks.slice(0, middle));
  selectAll(values, k + 1, end, ranks.slice(middle + 1));
}

export function select(values: NumberArray, fractions: readonly number[]): Selection {
  const present = new Float64Array(values.length);
  const count = copyPresent(values, present);
  const ranks = fractions.flatMap((q) => [Math.floor((count - 1) * q), Math.ceil((count - 1) * q)]);
  selectAll(
    present,
    0,
    count,
    [...new Set(ranks)].sort((a, b) => a - b),
  );
  return { count, neighbours: ranks.map((rank) => (count > 0 ? present[rank] : NaN)) };
}

/** The quantile at a fractional `rank`, from the values at the whole ranks either side. It is never -0. */
export function interpolate(lower: number, upper: number, rank: number, interpolation: Interpolation): number {
  const share = rank - Math.floor(rank);
  if (lower === upper || interpolation === 'lower') return lower + 0;
  if (interpolation === 'higher') return upper + 0;
  if (interpolation === 'nearest') return (share < 0.5 || rank % 2 === 0.5 ? lower : upper) + 0;
  if (interpolation === 'midpoint')
    return Number.isFinite(lower + upper) ? (lower + upper) / 2 + 0 : lower / 2 + upper / 2;
  const step = upper - lower;
  if (!Number.isFinite(step)) return lower * (1 - share) + upper * share;
  return (share < 0.5 ? lower + step * share : upper - step * (1 - share)) + 0;
}

/** This few are put in order outright. */
const FEW = 12;
const ordered = /* @__PURE__ */ new Float64Array(FEW);

/** Puts each value at the place given by how many come before it, which takes no branch. */
function orderFew(values: Float64Array, start: number, end: number): void {
  for (let i = start; i < end; i++) {
    const value = values[i];
    let place = 0;
    for (let j = start; j < i; j++) place += +(values[j] <= value);
    for (let j = i + 1; j < end; j++) place += +(values[j] < value);
    ordered[place] = value;
  }
}

/** The quantile of `values[start .. end]`, which have no NaN and are reordered. */
export function quantileInPlace(
  values: Float64Array,
  start: number,
  end: number,
  q: number,
  interpolation: Interpolation,
): number {
  if (start === end) return NaN;
  const rank = (end - start - 1) * q;
  if (end - start <= FEW) {
    orderFew(values, start, end);
    return interpolate(ordered[Math.floor(rank)], ordered[Math.ceil(rank)], rank, interpolation);
  }
  const k = start + Math.floor(rank);
  selectInPlace(values, start, end, k);
  // The value that follows in order is the least of those after it.
  let upper = values[start + Math.ceil(rank)];
  if (rank > k - start) for (let i = k + 2; i < end; i++) if (values[i] < upper) upper = values[i];
  return interpolate(values[k], upper, rank, interpolation);
}
