import type { NumberArray } from '@blockframe/core/kit';
import { plainKernels } from '@blockframe/nanops';
import type { Deviations, Kernels, Total } from '@blockframe/nanops';
import { countValues, loadDoubles, runChunks } from './chunks.ts';
import {
  AREA,
  DATA,
  MULTIPLY,
  POWERS,
  PRODUCTS_AT,
  scratchMachine,
  SOME,
  ADD_UP,
  COUNT_AT,
  COUNT_VALUES,
  DEVIATIONS,
  EXTREME,
  SQUARES,
  SQUARES_AT,
  SUM_AT,
} from './module.ts';
import { cumulate } from './running.ts';
import { select } from './selection.ts';

function total(values: NumberArray, whole: boolean, counted: boolean): Total {
  const { doubles } = runChunks(ADD_UP, values, +counted | (+whole << 1), 0, 0);
  // Lanes overflow in an order of their own, so the plain loop decides between infinity, NaN and a number.
  if (!Number.isFinite(doubles[SUM_AT])) return plainKernels.total(values, whole, counted);
  return [doubles[COUNT_AT], doubles[SUM_AT]];
}

const product = (values: NumberArray): number => runChunks(MULTIPLY, values, 0, 0, 0).doubles[SUM_AT];

function deviations(values: NumberArray, centre: number): Deviations {
  const { doubles } = runChunks(DEVIATIONS, values, 0, centre, 0);
  return [doubles[COUNT_AT], doubles[SUM_AT], doubles[SQUARES_AT]];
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

function some(values: NumberArray, truth: boolean): boolean {
  let found = false;
  runChunks(SOME, values, +truth, 0, 0, (matched) => (found = matched > 0));
  return found;
}

/** Adds a chunk's sums of products to `sums`. */
function collect(sums: number[], doubles: Float64Array): void {
  for (let i = 0; i < sums.length; i++) sums[i] += doubles[PRODUCTS_AT + i];
}

/** Short runs, each summed apart, keep the rounding errors small. */
const RUN_LENGTH = 4096;

function powers(values: NumberArray, centre: number): number[] {
  const sums = [0, 0, 0, 0];
  runChunks(
    POWERS,
    values,
    0,
    centre,
    0,
    (_result, _start, _length, { doubles }) => collect(sums, doubles),
    RUN_LENGTH,
  );
  return sums;
}

function pairs(xs: NumberArray, ys: NumberArray, centreX: number, centreY: number): number[] {
  const { exports, doubles } = scratchMachine()!;
  const sums = [0, 0, 0, 0, 0, 0];
  for (let start = 0; start < xs.length; start += RUN_LENGTH) {
    loadDoubles(xs.subarray(start, start + RUN_LENGTH), DATA + AREA);
    loadDoubles(ys.subarray(start, start + RUN_LENGTH), DATA + 2 * AREA);
    exports.sumPairs(DATA + AREA, DATA + 2 * AREA, Math.min(RUN_LENGTH, xs.length - start), centreX, centreY);
    collect(sums, doubles);
  }
  return sums;
}

export const simdKernels: Kernels = {
  count: countValues,
  total,
  product,
  deviations,
  powers,
  pairs,
  extreme,
  some,
  select,
  cumulate,
};

/** The sum of the squares; NaN if any value is. */
export const sumOfSquares = (values: NumberArray): number => runChunks(SQUARES, values, 0, 0, 0).doubles[SQUARES_AT];

/** Whether some value is NaN, or with `gap` false, whether some value is not. It stops at the first such chunk. */
export function someValue(values: NumberArray, gap: boolean): boolean {
  let found = false;
  runChunks(COUNT_VALUES, values, 0, 0, 0, (present, _, length) => (found = gap ? present < length : present > 0));
  return found;
}
