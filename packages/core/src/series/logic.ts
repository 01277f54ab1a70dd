import { combineMasks, invertMask } from '../column/mask.ts';
import { maskColumn } from '../elementwise/comparison.ts';
import { withColumn } from '../engine/make.ts';
import { resolveMask } from '../positions.ts';
import type { Mask } from '../positions.ts';
import { mapValues } from '../column/storage.ts';
import { toNumbers } from '../column/read.ts';
import type { Series, SeriesData } from '../types.ts';

function combine<P>(series: SeriesData<boolean, P>, other: Mask, either: boolean): Series<boolean, P> {
  const [left, right] = [series, other].map((side) => resolveMask(side, series.labels));
  return withColumn<boolean, P>(series, maskColumn(combineMasks(left, right, either)));
}

/**
 * True where both masks are. A gap counts as false.
 * @example and(age.ge(18), age.lt(65))
 */
export const and = <P>(series: SeriesData<boolean, P>, other: Mask): Series<boolean, P> =>
  combine(series, other, false);

/**
 * True where either mask is. A gap counts as false.
 * @example or(age.lt(18), age.ge(65))
 */
export const or = <P>(series: SeriesData<boolean, P>, other: Mask): Series<boolean, P> => combine(series, other, true);

/**
 * Swaps true and false. A gap stays a gap.
 * @example not(age.isna())
 */
export function not<P>(series: SeriesData<boolean, P>): Series<boolean, P> {
  resolveMask(series, series.labels);
  if (series.column.dtype !== 'bool') return withColumn<boolean, P>(series, series.column);
  const swapped = mapValues(series.column, (values) => maskColumn(invertMask(new Uint8Array(toNumbers(values)))));
  return withColumn<boolean, P>(series, swapped);
}
