import { BlockframeError } from '@blockframe/core';
import { checkInteger, checkOptions, toNumbers } from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { floatColumn, overLanes } from '../lanes.ts';
import type { AxisOption, Like, Operand } from '../lanes.ts';
import { movingExtreme } from './extremes.ts';
import { movingMedian } from './quantile.ts';
import { movingRank } from './rank.ts';
import { movingMean, movingSum } from './sums.ts';
import { movingVariance } from './variance.ts';

export interface MoveOptions extends AxisOption {
  /** The number of rows in a window; at most the length of the data. */
  window: number;
  /** A window with fewer values gives NaN. By default, `window`. */
  minCount?: number;
}

export interface MoveVarianceOptions extends MoveOptions {
  /** Taken from the count in the divisor; 0 by default. */
  ddof?: number;
}

export type MoveFunction<Options = MoveOptions> = <X extends Operand>(a: X, options: Options) => Like<X, Float64Array>;

type Statistic = (values: NumberArray, window: number, minCount: number, ddof: number) => Float64Array;

/** All the rows in one pass: gaps between them keep a window from reaching into the row before. */
function moveAlongRows(
  cells: NumberArray,
  width: number,
  spacing: number,
  move: (values: NumberArray) => Float64Array,
): Float64Array {
  const rows = cells.length / width;
  const stride = width + spacing;
  const spaced = new Float64Array(rows * stride).fill(NaN);
  for (let row = 0; row < rows; row++)
    for (let i = 0; i < width; i++) spaced[row * stride + i] = cells[row * width + i];
  const moved = move(spaced);
  for (let row = 1; row < rows; row++) for (let i = 0; i < width; i++) moved[row * width + i] = moved[row * stride + i];
  return moved.subarray(0, cells.length);
}

function moveFunction(
  name: string,
  statistic: Statistic,
  extraOptions: readonly string[] = [],
): MoveFunction<MoveVarianceOptions> {
  const call = `bn.${name}`;
  const known = ['window', 'minCount', 'axis', ...extraOptions];
  return (a, options) => {
    checkOptions(call, options, known);
    const window = checkInteger('window', options?.window, 1);
    const minCount = checkInteger('minCount', options.minCount ?? window, 1);
    const ddof = checkInteger('ddof', options.ddof ?? 0, 0);
    if (minCount > window)
      throw new BlockframeError('BAD_OPTION', `minCount (${minCount}) cannot exceed the window (${window}).`);
    const move = (values: NumberArray): Float64Array => statistic(values, window, minCount, ddof);
    const numbersOf = (lane: Column, length: number): NumberArray => {
      if (window <= length) return toNumbers(lane);
      throw new BlockframeError(
        'BAD_OPTION',
        `${call}: the window (${window}) is longer than the data (${length}). rolling() allows that.`,
      );
    };
    return overLanes(
      call,
      a,
      options.axis,
      (lane) => floatColumn(move(numbersOf(lane, lane.length))),
      (cells, width) => floatColumn(moveAlongRows(numbersOf(cells, width), width, window - 1, move)),
    ) as never;
  };
}

/** The average rank, scaled to run from -1 to 1. */
const scaledRank = (smaller: number, equal: number, count: number): number =>
  count === 1 ? 0 : (2 * smaller + equal - 1) / (count - 1) - 1;

/**
 * The sum of each window.
 * @example bn.moveSum(Float64Array.of(1, 2, 3), { window: 2 }) // NaN, 3, 5
 */
export const moveSum: MoveFunction = /* @__PURE__ */ moveFunction('moveSum', movingSum);

/**
 * The mean of each window.
 * @example bn.moveMean(prices, { window: 20, minCount: 1 })
 */
export const moveMean: MoveFunction = /* @__PURE__ */ moveFunction('moveMean', movingMean);

/**
 * The variance of each window.
 * @example bn.moveVar(prices, { window: 20, ddof: 1 })
 */
export const moveVar = /* @__PURE__ */ moveFunction(
  'moveVar',
  (a, window, least, ddof) => movingVariance(a, window, least, ddof, false),
  ['ddof'],
);

/**
 * The standard deviation of each window.
 * @example bn.moveStd(prices, { window: 20, ddof: 1 })
 */
export const moveStd = /* @__PURE__ */ moveFunction(
  'moveStd',
  (a, window, least, ddof) => movingVariance(a, window, least, ddof, true),
  ['ddof'],
);

/**
 * The least value of each window.
 * @example bn.moveMin(prices, { window: 20 })
 */
export const moveMin: MoveFunction = /* @__PURE__ */ moveFunction('moveMin', (a, window, least) =>
  movingExtreme(a, window, least, 'min', 'value'),
);

/**
 * The greatest value of each window.
 * @example bn.moveMax(prices, { window: 20 })
 */
export const moveMax: MoveFunction = /* @__PURE__ */ moveFunction('moveMax', (a, window, least) =>
  movingExtreme(a, window, least, 'max', 'value'),
);

/**
 * How many rows back each window's latest minimum lies.
 * @example bn.moveArgmin(Float64Array.of(1, 2, 0), { window: 2 }) // NaN, 1, 0
 */
export const moveArgmin: MoveFunction = /* @__PURE__ */ moveFunction('moveArgmin', (a, window, least) =>
  movingExtreme(a, window, least, 'min', 'position'),
);

/**
 * How many rows back each window's latest maximum lies.
 * @example bn.moveArgmax(Float64Array.of(1, 2, 0), { window: 2 }) // NaN, 0, 1
 */
export const moveArgmax: MoveFunction = /* @__PURE__ */ moveFunction('moveArgmax', (a, window, least) =>
  movingExtreme(a, window, least, 'max', 'position'),
);

/**
 * The median of each window.
 * @example bn.moveMedian(prices, { window: 20 })
 */
export const moveMedian: MoveFunction = /* @__PURE__ */ moveFunction('moveMedian', movingMedian);

/**
 * The rank of each value within the window that it ends, from -1 (the least) to 1 (the greatest).
 * @example bn.moveRank(prices, { window: 20 })
 */
export const moveRank: MoveFunction = /* @__PURE__ */ moveFunction('moveRank', (a, window, least) =>
  movingRank(a, window, least, 0, scaledRank),
);
