import type { AnyEngine, SeriesData, Unchecked } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  checkChoice,
  checkInteger,
  checkNumeric,
  checkOptions,
  codesType,
  columnFromValues,
  isTypedArray,
  makeColumn,
  mapValues,
  perArrayType,
  presenceFromBitmap,
  quote,
  sequence,
  spreadColumn,
  takeColumn,
  toDoubles,
  toNumbers,
  withColumn,
} from '@blockframe/core/kit';
import type { Codes, Column, NumberArray } from '@blockframe/core/kit';
import { count, max, min, quantile } from '@blockframe/nanops';
import { integerColumn } from './aggregate.ts';
import { checkSeries, flag } from './checks.ts';

export interface QcutOptions {
  /** A label for each bin, or `false` for the bins' numbers. By default, text such as `(0, 10]`. */
  labels?: readonly unknown[] | false;
  /** The decimals of the edges in default labels; 3, or as many more as tell them apart. */
  precision?: number;
  /** Whether equal edges are an error (the default) or become one. */
  duplicates?: 'raise' | 'drop';
  /** Return `[bins, edges]`, so that other data can be cut at the same edges. */
  retbins?: boolean;
}

export interface CutOptions extends QcutOptions {
  /** Whether a bin includes its right edge (the default) or its left. */
  right?: boolean;
  /** Let the first bin include its left edge too. */
  includeLowest?: boolean;
}

const QCUT_OPTIONS = ['labels', 'precision', 'duplicates', 'retbins'];
const MAX_BINS = 1_000_000;

/** Writes the bins of the numbers that have one, marks those in `bitmap`, and returns how many they are. */
const findBins = /* @__PURE__ */ perArrayType(
  (
    numbers: NumberArray,
    edges: Float64Array,
    side: string,
    lowest: number,
    codes: Codes,
    bitmap: Int32Array,
  ): number => {
    const bins = edges.length - 1;
    const first = edges[0];
    const last = edges[bins];
    const right = side === 'right';
    let count = 0;
    // Comparisons become numbers, which leaves no branch to mispredict.
    for (let i = 0; i < numbers.length; i++) {
      const value = numbers[i];
      let bin = 0;
      for (let span = bins; span > 1; span -= span >> 1) {
        const edge = edges[bin + (span >> 1)];
        bin += (span >> 1) & -(right ? +(value > edge) : +(value >= edge));
      }
      const inside = right
        ? (+(value > first) | +(value === lowest)) & +(value <= last)
        : +(value >= first) & +(value < last);
      codes[count] = bin;
      count += inside;
      bitmap[i >>> 5] |= inside << i;
    }
    return count;
  },
);

function intervalLabels(edges: readonly number[], precision: number, right: boolean, includeLowest: boolean): string[] {
  // Below 1, the precision counts from the first digit that is not 0.
  const round = (edge: number, digits: number): string =>
    String(Number(Math.abs(edge) < 1 ? edge.toPrecision(Math.max(digits, 1)) : edge.toFixed(digits)));
  let texts = edges.map(String);
  for (let digits = precision; digits < 18; digits++) {
    const rounded = edges.map((edge) => round(edge, digits));
    if (new Set(rounded).size < edges.length) continue;
    texts = rounded;
    break;
  }
  const opening = (bin: number): string => (!right || (includeLowest && bin === 0) ? '[' : '(');
  return texts.slice(1).map((upper, bin) => `${opening(bin)}${texts[bin]}, ${upper}${right ? ']' : ')'}`);
}

function checkedEdges(given: readonly number[], duplicates: unknown): number[] {
  if (given.some((edge, i) => typeof edge !== 'number' || edge !== edge || edge < given[i - 1])) {
    throw new BlockframeError('BAD_INPUT', 'The edges of bins must be numbers in ascending order.');
  }
  const edges = [...new Set(given)];
  if (checkChoice('duplicates', duplicates ?? 'raise', ['raise', 'drop']) === 'raise' && edges.length < given.length) {
    const repeated = quote(given.find((edge, i) => edge === given[i + 1]));
    throw new BlockframeError(
      'BAD_INPUT',
      `Two edges are ${repeated}. Ask for fewer bins, or pass duplicates: 'drop'.`,
    );
  }
  if (edges.length >= 2) return edges;
  throw new BlockframeError('BAD_INPUT', `Bins need two different edges or more, not ${edges.length}.`);
}

function labelColumn(edges: readonly number[], options: CutOptions, right: boolean, includeLowest: boolean): Column {
  const count = edges.length - 1;
  const precision = checkInteger('precision', options.precision ?? 3, 0);
  const { labels = intervalLabels(edges, precision, right, includeLowest) } = options;
  if (labels === false) return integerColumn(sequence(count));
  if (Array.isArray(labels) && labels.length === count) return castColumn(columnFromValues(labels), 'category');
  throw new BlockframeError('BAD_OPTION', `labels must be false, or a list with one for each of the ${count} bins.`);
}

function cutAt(series: SeriesData, given: readonly number[], options: CutOptions): unknown {
  const edges = checkedEdges(given, options.duplicates);
  const [right, includeLowest] = [
    flag('right', options.right, true),
    flag('includeLowest', options.includeLowest, false),
  ];
  const labels = labelColumn(edges, options, right, includeLowest);
  const bins = mapValues(series.column, (values) => {
    const codes = new (codesType(labels.length))(values.length);
    const bitmap = new Int32Array((values.length + 31) >>> 5);
    const lowest = includeLowest ? edges[0] : NaN;
    const count = findBins(toNumbers(values), new Float64Array(edges), right ? 'right' : 'left', lowest, codes, bitmap);
    const presence = presenceFromBitmap(bitmap, values.length);
    const found = count < codes.length ? codes.slice(0, count) : codes;
    // Labels that all differ are the dictionary as they stand.
    if (labels.values.length === labels.length) return makeColumn({ ...labels, codes: found, presence });
    return spreadColumn(takeColumn(labels, found), presence);
  });
  const result = withColumn(series, bins);
  return flag('retbins', options.retbins, false) ? [result, edges] : result;
}

/** The series as numbers that nanops reduces, once it is known to have some. */
function measurable(call: string, series: SeriesData, needsValues: boolean): SeriesData<number> {
  checkSeries(call, series);
  checkNumeric(call, series.column, series.name);
  if (needsValues && count(series) === 0) {
    throw new BlockframeError('BAD_INPUT', `${call} cannot find edges in a Series with no values. Give cut the edges.`);
  }
  const { dtype, categorical } = series.column;
  const plain = !needsValues || (!categorical && !dtype.startsWith('big') && dtype !== 'bool');
  return withColumn(series, plain ? series.column : makeColumn({ dtype: 'float64', values: toDoubles(series.column) }));
}

function evenSteps(name: string, count: unknown, from: number, to: number): number[] {
  const bins = checkInteger(name, count, 1);
  if (bins > MAX_BINS) throw new BlockframeError('TOO_LARGE', `${name} is ${bins}; the limit is ${MAX_BINS} bins.`);
  return Array.from({ length: bins + 1 }, (_, i) => (i === bins ? to : from + i * ((to - from) / bins)));
}

/** As in pandas, the open end moves out by a thousandth of the range, to take in the extreme value. */
function evenEdges(series: SeriesData<number>, count: unknown, right: boolean): number[] {
  const [least, greatest] = [min(series), max(series)];
  if (!Number.isFinite(greatest - least)) {
    throw new BlockframeError(
      'BAD_INPUT',
      'cut cannot divide an infinite range evenly. Give the edges, or clip first.',
    );
  }
  if (least === greatest) {
    const margin = 0.001 * (Math.abs(least) || 1);
    return evenSteps('bins', count, least - margin, greatest + margin);
  }
  const edges = evenSteps('bins', count, least, greatest);
  const margin = (extreme: number): number => Math.max(0.001 * (greatest - least), Math.abs(extreme) * Number.EPSILON);
  if (right) edges[0] -= margin(least);
  else edges[edges.length - 1] += margin(greatest);
  return edges;
}

/** A share such as 21/23 is rounded, which must not move an edge off the value that it falls on. */
function quantileEdges(series: SeriesData<number>, shares: readonly number[]): number[] {
  const edges: number[] = quantile(series, shares).toArray();
  const last = count(series) - 1;
  const justMisses = (share: number): boolean => {
    const miss = Math.abs(share * last - Math.round(share * last));
    return miss > 0 && miss <= 4 * Number.EPSILON * last;
  };
  const missed = shares.flatMap((share, i) => (justMisses(share) ? i : []));
  if (missed.length === 0) return edges;
  const nearest = quantile(
    series,
    missed.map((i) => shares[i]),
    { interpolation: 'nearest' },
  ).toArray();
  missed.forEach((i, at) => (edges[i] = nearest[at]));
  return edges;
}

const listed = (bins: unknown): number[] | null =>
  Array.isArray(bins) || isTypedArray(bins) ? Array.from(bins as ArrayLike<number>) : null;

/**
 * The bin of each number, as a category. `bins` is the edges, or a number of bins of equal width.
 * @example cut(engine, df.col('age'), [0, 18, 65, 120], { labels: ['child', 'adult', 'senior'] })
 */
export function cut(
  engine: AnyEngine,
  series: SeriesData,
  bins: number | ArrayLike<number>,
  options?: CutOptions,
): Unchecked;
export function cut(_: AnyEngine, series: SeriesData, bins: unknown, options: CutOptions = {}): unknown {
  checkOptions('cut', options, [...QCUT_OPTIONS, 'right', 'includeLowest']);
  const edges = listed(bins);
  const numbers = measurable('cut', series, !edges);
  return cutAt(numbers, edges ?? evenEdges(numbers, bins, options.right !== false), options);
}

/**
 * Like `cut`, with edges at quantiles. `q` is their shares, or a number of bins with equal counts.
 * @example qcut(engine, df.col('income'), 4, { labels: false })
 */
export function qcut(
  engine: AnyEngine,
  series: SeriesData,
  q: number | ArrayLike<number>,
  options?: QcutOptions,
): Unchecked;
export function qcut(_: AnyEngine, series: SeriesData, q: unknown, options: QcutOptions = {}): unknown {
  checkOptions('qcut', options, QCUT_OPTIONS);
  const numbers = measurable('qcut', series, true);
  const shares = listed(q) ?? evenSteps('q', q, 0, 1);
  return cutAt(numbers, quantileEdges(numbers, shares), { ...options, includeLowest: true });
}
