import { checkAligned, checkLength, isFrame, isSeries, makeColumn, makeFrame, toDoubles } from '@blockframe/core/kit';
import type { Frame, FrameData } from '@blockframe/core';
import { checkKind, NUMBERS } from './dtype-rules.ts';
import { chosenColumns, columnOf, namesAsLabels } from './inputs.ts';
import type { Vector } from './inputs.ts';
import { centredSquares, guessCentre, isOffCentre, MOST_PASSES } from './moments.ts';
import { readSettings } from './settings.ts';
import type { Settings } from './settings.ts';

export interface PairOptions {
  /** With fewer complete pairs than this, the result is missing. */
  minPeriods?: number;
  /** For `cov`: the divisor is the count less this. 1 by default. */
  ddof?: number;
  /** Leave out a frame's columns that are not numbers or booleans. */
  numericOnly?: boolean;
}

/** Sums of products of deviations from the means, over the complete pairs. */
interface Comoments {
  readonly count: number;
  readonly xx: number;
  readonly yy: number;
  readonly xy: number;
}

function comoments(xs: Float64Array, ys: Float64Array, centreX: number, centreY: number, pass: number): Comoments {
  let count = 0;
  let sumX = 0;
  let sumY = 0;
  let xx = 0;
  let yy = 0;
  let xy = 0;
  for (let i = 0; i < xs.length; i++) {
    const x = xs[i] - centreX;
    const y = ys[i] - centreY;
    if (x !== x || y !== y) continue;
    count++;
    sumX += x;
    sumY += y;
    xx += x * x;
    yy += y * y;
    xy += x * y;
  }
  if (
    pass < MOST_PASSES &&
    Number.isFinite(sumX + sumY) &&
    (isOffCentre(count, sumX, xx) || isOffCentre(count, sumY, yy))
  ) {
    return comoments(xs, ys, centreX + sumX / count, centreY + sumY / count, pass + 1);
  }
  return {
    count,
    xx: centredSquares(count, sumX, xx),
    yy: centredSquares(count, sumY, yy),
    xy: xy - sumX * (sumY / count),
  };
}

function correlationOf({ xx, yy, xy }: Comoments): number {
  // One root rounds less than two, but its operand can leave the range of doubles.
  const scale = xx * yy > 1e-300 && xx * yy < Infinity ? Math.sqrt(xx * yy) : Math.sqrt(xx) * Math.sqrt(yy);
  return scale > 0 ? Math.max(-1, Math.min(1, xy / scale)) : NaN;
}

function ofPair(call: 'corr' | 'cov', xs: Float64Array, ys: Float64Array, { minPeriods, ddof }: Settings): number {
  const sums = comoments(xs, ys, guessCentre(xs), guessCentre(ys), 1);
  if (sums.count < minPeriods) return NaN;
  return call === 'corr' ? correlationOf(sums) : sums.count > ddof ? sums.xy / (sums.count - ddof) : NaN;
}

function ofFrame(call: 'corr' | 'cov', frame: FrameData, settings: Settings): FrameData {
  const { columns, data } = chosenColumns(call, frame, NUMBERS, settings);
  const arrays = data.map(toDoubles);
  const matrix = data.map(() => new Float64Array(data.length));
  arrays.forEach((xs, i) => {
    for (let j = 0; j <= i; j++) matrix[i][j] = matrix[j][i] = ofPair(call, xs, arrays[j], settings);
  });
  return makeFrame(
    frame,
    columns,
    matrix.map((values) => makeColumn({ dtype: 'float64', values })),
    namesAsLabels(columns),
  );
}

/** A statistic of two lists or series, or of each pair of a frame's columns. */
export interface PairFunction {
  <P>(frame: FrameData<unknown, P>, options?: PairOptions): Frame<Record<string, number>, P>;
  (values: Vector, other: Vector, options?: PairOptions): number;
}

function pairFunction(call: 'corr' | 'cov', known: readonly string[]): PairFunction {
  return ((input: unknown, other?: object, options?: PairOptions) => {
    if (isFrame(input)) return ofFrame(call, input, readSettings(call, other, known));
    const [xs, ys] = [input, other].map((side) => {
      const column = columnOf(call, side);
      checkKind(call, column, isSeries(side) ? side.name : null, NUMBERS);
      return toDoubles(column);
    });
    checkLength('The other Series', ys.length, xs.length);
    if (isSeries(input) && isSeries(other)) checkAligned('The other Series', other.labels, input.labels);
    return ofPair(call, xs, ys, readSettings(call, options, known));
  }) as PairFunction;
}

/**
 * Pearson's correlation, over the rows where both have a value.
 * @example corr([1, 2, 3], [2, 4, 6]) // 1
 */
export const corr = /* @__PURE__ */ pairFunction('corr', ['minPeriods', 'numericOnly']);

/**
 * The covariance, over the rows where both have a value.
 * @example cov([1, 2, 3], [2, 4, 6]) // 2
 */
export const cov = /* @__PURE__ */ pairFunction('cov', ['minPeriods', 'numericOnly', 'ddof']);
