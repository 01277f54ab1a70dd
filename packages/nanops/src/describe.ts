import {
  checkChoice,
  checkOptions,
  factorize,
  groupSizes,
  isFrame,
  isSeries,
  listOf,
  makeColumn,
  makeFrame,
  makeSeries,
  valueAt,
} from '@blockframe/core/kit';
import type { Frame, FrameData, OpenSchema, Series, SeriesData, Unchecked } from '@blockframe/core';
import type { Column } from '@blockframe/core/kit';
import { centreDtype, isOfKind, MEASURES, resultValue } from './dtype-rules.ts';
import { columnOf, namesAsLabels } from './inputs.ts';
import type { Vector } from './inputs.ts';
import type { Accelerator } from './kernels.ts';
import { extreme } from './loops.ts';
import { columnOfResults } from './reduce.ts';
import { acceleratorOf, Sample } from './sample.ts';
import { checkFraction, DEFAULTS } from './settings.ts';
import { MEAN, STD } from './statistics.ts';

export interface DescribeOptions {
  /** The quantiles to give; the quartiles by default. */
  percentiles?: readonly number[];
  /** `all` describes every column. By default a frame's numbers and dates are, or if it has none, the rest. */
  include?: 'all';
}

type Description = Record<string, unknown>;

const isMeasure = (column: Column): boolean => isOfKind(column, MEASURES) && column.dtype !== 'bool';

function describeLabels(column: Column): Description {
  const distinct = factorize(column);
  const sizes = groupSizes(distinct);
  const top = extreme(sizes, true);
  const count = sizes.reduce((total, size) => total + size, 0);
  return {
    count,
    unique: sizes.length,
    top: top < 0 ? null : valueAt(column, distinct.firsts[top]),
    freq: sizes[top] ?? NaN,
  };
}

function describeColumn(column: Column, percentiles: readonly number[], accelerator?: Accelerator): Description {
  if (!isMeasure(column)) return describeLabels(column);
  const sample = new Sample(column, null, accelerator);
  const mean = MEAN.reduce(sample, DEFAULTS);
  const description: Description = { count: sample.count(), mean };
  if (sample.kind !== 'datetime') description.std = STD.reduce(sample, DEFAULTS);
  const names = ['min', ...percentiles.map((q) => `${+(100 * q).toPrecision(12)}%`), 'max'];
  sample
    .quantiles([0, ...percentiles, 1], 'linear')
    .forEach((value, i) => (description[names[i]] = resultValue(value, centreDtype(sample.kind))));
  return description;
}

function columnOfDescription(description: Description, names: readonly string[]): Column {
  const values = names.map((name) => description[name] ?? NaN);
  return values.every((value) => typeof value === 'number')
    ? makeColumn({ dtype: 'float64', values: new Float64Array(values) })
    : columnOfResults(values);
}

/**
 * Count, mean, spread and quartiles; for text and booleans, the count, the distinct values and the most frequent.
 * @example describe([1, 2, 3]).mean // 2
 */
export function describe<P>(frame: FrameData<unknown, P>, options?: DescribeOptions): Frame<OpenSchema, P>;
export function describe<P>(series: SeriesData<unknown, P>, options?: DescribeOptions): Series<Unchecked, P>;
export function describe(values: Vector, options?: DescribeOptions): Record<string, Unchecked>;
export function describe(input: unknown, options: DescribeOptions = {}): unknown {
  checkOptions('describe', options, ['percentiles', 'include']);
  const percentiles = listOf(options.percentiles ?? [0.25, 0.5, 0.75])
    .map(checkFraction)
    .sort((a, b) => a - b);
  const all = checkChoice('include', options.include, ['all', undefined]) === 'all';
  if (!isFrame(input) && !isSeries(input)) return describeColumn(columnOf('describe', input), percentiles);
  const accelerator = acceleratorOf(input.engine, DEFAULTS);
  if (isSeries(input)) {
    const description = describeColumn(input.column, percentiles, accelerator);
    const names = Object.keys(description);
    return makeSeries(input, columnOfDescription(description, names), namesAsLabels(names), input.name);
  }
  const everyColumn = all || !input.data.some(isMeasure);
  const isKept = (_: unknown, i: number): boolean => everyColumn || isMeasure(input.data[i]);
  const descriptions = input.data.filter(isKept).map((column) => describeColumn(column, percentiles, accelerator));
  // As in pandas, the shorter descriptions set the order of the rows.
  const names = [
    ...new Set(
      descriptions
        .map(Object.keys)
        .sort((a, b) => a.length - b.length)
        .flat(),
    ),
  ];
  const data = descriptions.map((description) => columnOfDescription(description, names));
  return makeFrame(input, input.columns.filter(isKept), data, namesAsLabels(names));
}
