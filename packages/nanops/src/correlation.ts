import { checkAligned, checkLength, isFrame, isSeries, makeColumn, makeFrame, toNumbers } from '@blockframe/core/kit';
import type { AnyEngine, Frame, FrameData } from '@blockframe/core';
import type { NumberArray } from '@blockframe/core/kit';
import { checkKind, NUMBERS } from './dtype-rules.ts';
import { chosenColumns, columnOf, namesAsLabels } from './inputs.ts';
import type { Vector } from './inputs.ts';
import type { Kernels } from './kernels.ts';
import { plainKernels } from './loops.ts';
import { centredSquares, guessCentre, isOffCentre, MOST_PASSES } from './moments.ts';
import { acceleratorOf } from './sample.ts';
import { readSettings } from './settings.ts';
import type { CountOptions, Settings } from './settings.ts';

export interface PairOptions extends Omit<CountOptions, 'axis'> {
  /** With fewer complete pairs than this, the result is missing. */
  minPeriods?: number;
  /** For `cov`: the divisor is the count less this. 1 by default. */
  ddof?: number;
}

/** Sums of products of deviations from the means, over the complete pairs. */
interface Comoments {
  readonly count: number;
  readonly xx: number;
  readonly yy: number;
  readonly xy: number;
}

function comoments(xs: NumberArray, ys: NumberArray, kernels: Kernels): Comoments {
  for (let centreX = guessCentre(xs), centreY = guessCentre(ys), pass = 1; ; pass++) {
    const [count, sumX, sumY, xx, yy, xy] = kernels.pairs(xs, ys, centreX, centreY);
    centreX += sumX / count;
    centreY += sumY / count;
    const offCentre = Number.isFinite(sumX + sumY) && (isOffCentre(count, sumX, xx) || isOffCentre(count, sumY, yy));
    if (offCentre && pass < MOST_PASSES) continue;
    return {
      count,
      xx: centredSquares(count, sumX, xx),
      yy: centredSquares(count, sumY, yy),
      xy: xy - sumX * (sumY / count),
    };
  }
}

function correlationOf({ xx, yy, xy }: Comoments): number {
  // One root rounds less than two, but its operand can leave the range of doubles.
  const scale = xx * yy > 1e-300 && xx * yy < Infinity ? Math.sqrt(xx * yy) : Math.sqrt(xx) * Math.sqrt(yy);
  return scale > 0 ? Math.max(-1, Math.min(1, xy / scale)) : NaN;
}

function ofPair(
  call: 'corr' | 'cov',
  xs: NumberArray,
  ys: NumberArray,
  settings: Settings,
  engine?: AnyEngine,
): number {
  const { minPeriods, ddof } = settings;
  const sums = comoments(xs, ys, (engine && acceleratorOf(engine, settings)?.kernelsFor(xs)) ?? plainKernels);
  if (sums.count < minPeriods) return NaN;
  return call === 'corr' ? correlationOf(sums) : sums.count > ddof ? sums.xy / (sums.count - ddof) : NaN;
}

function ofFrame(call: 'corr' | 'cov', frame: FrameData, settings: Settings): FrameData {
  const { columns, data } = chosenColumns(call, frame, NUMBERS, settings);
  const arrays = data.map(toNumbers);
  const matrix = data.map(() => new Float64Array(data.length));
  arrays.forEach((xs, i) => {
    for (let j = 0; j <= i; j++) matrix[i][j] = matrix[j][i] = ofPair(call, xs, arrays[j], settings, frame.engine);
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
      return toNumbers(column);
    });
    checkLength('The other Series', ys.length, xs.length);
    if (isSeries(input) && isSeries(other)) checkAligned('The other Series', other.labels, input.labels);
    return ofPair(call, xs, ys, readSettings(call, options, known), isSeries(input) ? input.engine : undefined);
  }) as PairFunction;
}

/**
 * Pearson's correlation, over the rows where both have a value.
 * @example corr([1, 2, 3], [2, 4, 6]) // 1
 */
export const corr = /* @__PURE__ */ pairFunction('corr', ['minPeriods', 'numericOnly', 'useBottleneck']);

/**
 * The covariance, over the rows where both have a value.
 * @example cov([1, 2, 3], [2, 4, 6]) // 2
 */
export const cov = /* @__PURE__ */ pairFunction('cov', ['minPeriods', 'numericOnly', 'useBottleneck', 'ddof']);
