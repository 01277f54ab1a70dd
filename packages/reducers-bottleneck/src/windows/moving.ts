import { unclearedArray } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { movingExtreme } from './extremes.ts';
import { movingQuantile } from './quantile.ts';
import { movingRank } from './rank.ts';
import { moveWithSimd } from './simd.ts';
import { movingTotal } from './sums.ts';
import { movingVariance } from './variance.ts';

/** `simd` lets a loop that sorts do so on the kernels. */
type PlainLoop = (values: NumberArray, window: number, minCount: number, ddof: number, simd: boolean) => Float64Array;

/** The average rank, scaled to run from -1 to 1. */
const scaledRank = (smaller: number, equal: number, count: number): number =>
  count === 1 ? 0 : (2 * smaller + equal - 1) / (count - 1) - 1;

const roomFor = ({ length }: NumberArray): Float64Array => unclearedArray(Float64Array, length);

const PLAIN_LOOPS = {
  sum: (values, window, least) => movingTotal(roomFor(values), values, window, least, 'sum'),
  mean: (values, window, least) => movingTotal(roomFor(values), values, window, least, 'mean'),
  var: (values, window, least, ddof) => movingVariance(roomFor(values), values, window, least, ddof, false),
  std: (values, window, least, ddof) => movingVariance(roomFor(values), values, window, least, ddof, true),
  min: (values, window, least) => movingExtreme(roomFor(values), values, window, least, 'min', 'value'),
  max: (values, window, least) => movingExtreme(roomFor(values), values, window, least, 'max', 'value'),
  argmin: (values, window, least) => movingExtreme(roomFor(values), values, window, least, 'min', 'position'),
  argmax: (values, window, least) => movingExtreme(roomFor(values), values, window, least, 'max', 'position'),
  median: (values, window, least, _, simd) => movingQuantile(values, window, least, 0.5, 'midpoint', simd),
  rank: (values, window, least, _, simd) => movingRank(values, window, least, 0, scaledRank, simd),
} satisfies Record<string, PlainLoop>;

export type Statistic = keyof typeof PLAIN_LOOPS;

/** The statistic of the window that ends at each row: by a SIMD kernel where one fits, else by its plain loop. */
export function moveStatistic(
  statistic: Statistic,
  values: NumberArray,
  window: number,
  minCount: number,
  ddof: number,
  simd: boolean,
): Float64Array {
  const accelerated = simd ? moveWithSimd(statistic, values, window, minCount, ddof) : undefined;
  return accelerated ?? PLAIN_LOOPS[statistic](values, window, minCount, ddof, simd);
}
