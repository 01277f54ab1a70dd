import { BlockframeError } from '@blockframe/core';
import { checkInteger, checkOptions } from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { checkFlag, floatColumn, overLanes } from '../lanes.ts';
import type { AxisOption, KernelOption, Like, Operand } from '../lanes.ts';
import { moveExactly } from './exact.ts';
import { moveStatistic } from './moving.ts';
import type { Statistic } from './moving.ts';

export interface MoveOptions extends AxisOption, KernelOption {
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

export interface BnMoving {
  /** The sum of each window. @example bn.moveSum(Float64Array.of(1, 2, 3), { window: 2 }) // NaN, 3, 5 */
  moveSum: MoveFunction;
  /** The mean of each window. @example bn.moveMean(prices, { window: 20, minCount: 1 }) */
  moveMean: MoveFunction;
  /** The variance of each window. @example bn.moveVar(prices, { window: 20, ddof: 1 }) */
  moveVar: MoveFunction<MoveVarianceOptions>;
  /** The standard deviation of each window. @example bn.moveStd(prices, { window: 20, ddof: 1 }) */
  moveStd: MoveFunction<MoveVarianceOptions>;
  /** The least value of each window. @example bn.moveMin(prices, { window: 20 }) */
  moveMin: MoveFunction;
  /** The greatest value of each window. @example bn.moveMax(prices, { window: 20 }) */
  moveMax: MoveFunction;
  /** How many rows back each window's latest minimum lies. @example bn.moveArgmin(Float64Array.of(1, 2, 0), { window: 2 }) // NaN, 1, 0 */
  moveArgmin: MoveFunction;
  /** How many rows back each window's latest maximum lies. @example bn.moveArgmax(Float64Array.of(1, 2, 0), { window: 2 }) // NaN, 0, 1 */
  moveArgmax: MoveFunction;
  /** The median of each window. @example bn.moveMedian(prices, { window: 20 }) */
  moveMedian: MoveFunction;
  /** The rank of each value within the window that it ends, from -1 (the least) to 1 (the greatest). @example bn.moveRank(prices, { window: 20 }) */
  moveRank: MoveFunction;
}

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

function moveFunction(statistic: Statistic): MoveFunction<MoveVarianceOptions> {
  const call = `bn.move${statistic[0].toUpperCase()}${statistic.slice(1)}`;
  const known = [
    'window',
    'minCount',
    'axis',
    'useBottleneck',
    ...(statistic === 'var' || statistic === 'std' ? ['ddof'] : []),
  ];
  return (a, options) => {
    checkOptions(call, options, known);
    const window = checkInteger('window', options?.window, 1);
    const minCount = checkInteger('minCount', options.minCount ?? window, 1);
    const ddof = checkInteger('ddof', options.ddof ?? 0, 0);
    if (minCount > window)
      throw new BlockframeError('BAD_OPTION', `minCount (${minCount}) cannot exceed the window (${window}).`);
    const simd = checkFlag('useBottleneck', options.useBottleneck, true);
    const moveLane = (lane: Column, width: number): Column => {
      if (window > width) {
        const message = `${call}: the window (${window}) is longer than the data (${width}). rolling() allows that.`;
        throw new BlockframeError('BAD_OPTION', message);
      }
      const moved = moveExactly(statistic, lane, window, (values) => {
        const move = (part: NumberArray): Float64Array => moveStatistic(statistic, part, window, minCount, ddof, simd);
        return width === lane.length ? move(values) : moveAlongRows(values, width, window - 1, move);
      });
      return floatColumn(moved);
    };
    return overLanes(call, a, options.axis, (lane) => moveLane(lane, lane.length), moveLane) as never;
  };
}

export const bnMoving: BnMoving = {
  moveSum: /* @__PURE__ */ moveFunction('sum'),
  moveMean: /* @__PURE__ */ moveFunction('mean'),
  moveVar: /* @__PURE__ */ moveFunction('var'),
  moveStd: /* @__PURE__ */ moveFunction('std'),
  moveMin: /* @__PURE__ */ moveFunction('min'),
  moveMax: /* @__PURE__ */ moveFunction('max'),
  moveArgmin: /* @__PURE__ */ moveFunction('argmin'),
  moveArgmax: /* @__PURE__ */ moveFunction('argmax'),
  moveMedian: /* @__PURE__ */ moveFunction('median'),
  moveRank: /* @__PURE__ */ moveFunction('rank'),
};
