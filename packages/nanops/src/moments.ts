import type { NumberArray } from '@blockframe/core/kit';
import type { Kernels } from './kernels.ts';

/** The sums of the second, third and fourth powers of the deviations from the mean. */
export interface Moments {
  count: number;
  m2: number;
  m3: number;
  m4: number;
}

/** The sum of squares about the mean, from the sums about a centre close to it. */
export function centredSquares(count: number, sum: number, squares: number): number {
  return squares === Infinity && Number.isFinite(sum) ? squares : Math.max(squares - sum * (sum / count), 0);
}

/** Moves the four power sums at `sums[at]` from their centre to the mean. */
export function centredMoments(count: number, sums: ArrayLike<number>, at: number): Moments {
  const offset = sums[at] / count;
  const second = sums[at + 1];
  const third = sums[at + 2];
  return {
    count,
    m2: centredSquares(count, sums[at], second),
    m3: third - offset * (3 * second - 2 * count * offset * offset),
    m4: sums[at + 3] - offset * (4 * third - offset * (6 * second - 3 * count * offset * offset)),
  };
}

/** Whether the centre was so far from the mean that moving to it would cancel more than two bits. */
export const isOffCentre = (count: number, sum: number, squares: number): boolean =>
  squares > 0 && Number.isFinite(sum) && sum * (sum / count) >= 0.75 * squares;

/** How often a pass is repeated about a better centre. The second is exact to rounding; the third finds a constant. */
export const MOST_PASSES = 3;

/** The mean of a few evenly spread values: nearly always close enough to the mean for one pass to do. */
export function guessCentre(values: NumberArray): number {
  const step = (values.length >>> 3) + 1;
  let centre = 0;
  let count = 0;
  for (let i = step >> 1; i < values.length; i += step) {
    const offset = values[i] - centre;
    if (offset - offset === 0) centre += offset / ++count;
  }
  return centre;
}

export interface Spread {
  readonly count: number;
  readonly mean: number;
  readonly m2: number;
}

/** The mean and the sum of squares about it, nearly always in one pass. */
export function measureSpread(values: NumberArray, kernels: Kernels): Spread {
  for (let centre = guessCentre(values), pass = 1; ; pass++) {
    const [count, sum, squares] = kernels.deviations(values, centre);
    centre += sum / count;
    if (pass === MOST_PASSES || !isOffCentre(count, sum, squares))
      return { count, mean: centre, m2: centredSquares(count, sum, squares) };
  }
}

export const varianceOf = ({ count, m2 }: Pick<Moments, 'count' | 'm2'>, ddof: number): number =>
  count > ddof ? m2 / (count - ddof) : NaN;

/** The adjusted Fisher-Pearson coefficient; 0 for a constant. */
export function skewOf({ count, m2, m3 }: Moments): number {
  if (count < 3) return NaN;
  return m2 === 0 ? 0 : ((count * Math.sqrt(count - 1)) / (count - 2)) * (m3 / m2 / Math.sqrt(m2));
}

/** The unbiased excess kurtosis; 0 for a constant. */
export function kurtosisOf({ count, m2, m4 }: Moments): number {
  if (count < 4) return NaN;
  const scale = (count - 1) / ((count - 2) * (count - 3));
  return m2 === 0 ? 0 : scale * (count * (count + 1) * (m4 / m2 / m2) - 3 * (count - 1));
}
