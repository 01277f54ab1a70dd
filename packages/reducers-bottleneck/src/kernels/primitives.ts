import type { NumberArray } from '@blockframe/core/kit';
import { plainKernels } from '@blockframe/nanops';
import type { Deviations, Kernels, Total } from '@blockframe/nanops';
import { runChunks } from './chunks.ts';
import { ADD_UP, COUNT_AT, COUNT_VALUES, DEVIATIONS, EXTREME, SQUARES, SQUARES_AT, SUM_AT } from './module.ts';
import { select } from './selection.ts';

function count(values: NumberArray): number {
  let present = 0;
  runChunks(COUNT_VALUES, values, 0, 0, 0, (found) => void (present += found));
  return present;
}

function total(values: NumberArray, whole: boolean, counted: boolean): Total {
  const { doubles } = runChunks(ADD_UP, values, +counted | (+whole << 1), 0, 0);
  // Lanes overflow in an order of their own, so the plain loop decides between infinity, NaN and a number.
  if (!Number.isFinite(doubles[SUM_AT])) return plainKernels.total(values, whole, counted);
  return { count: doubles[COUNT_AT], sum: doubles[SUM_AT] };
}

function deviations(values: NumberArray, centre: number): Deviations {
  const { doubles } = runChunks(DEVIATIONS, values, 0, centre, 0);
  return { count: doubles[COUNT_AT], sum: doubles[SUM_AT], squares: doubles[SQUARES_AT] };
}

function extreme(values: NumberArray, largest: boolean): number {
  let best = -1;
  runChunks(EXTREME, values, +largest, 0, 0, (found, start) => {
    if (found < 0) return;
    const at = start + found;
    if (best < 0 || (largest ? values[at] > values[best] : values[at] < values[best])) best = at;
  });
  return best;
}

export const simdKernels: Kernels = { count, total, deviations, extreme, select };

/** The sum of the squares; NaN if any value is. */
export const sumOfSquares = (values: NumberArray): number => runChunks(SQUARES, values, 0, 0, 0).doubles[SQUARES_AT];

/** Whether some value is NaN, or with `gap` false, whether some value is not. It stops at the first such chunk. */
export function someValue(values: NumberArray, gap: boolean): boolean {
  let found = false;
  runChunks(COUNT_VALUES, values, 0, 0, 0, (present, _, length) => (found = gap ? present < length : present > 0));
  return found;
}
