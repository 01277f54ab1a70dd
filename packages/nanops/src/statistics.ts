import { columnFromValues, gapsColumn, withoutDictionary } from '@blockframe/core/kit';
import type { BigIntArray, Column } from '@blockframe/core/kit';
import {
  AMOUNTS,
  ANY_KIND,
  centreDtype,
  MEASURES,
  NUMBERS,
  resultColumn,
  resultValue,
  totalDtype,
} from './dtype-rules.ts';
import { bigintSum } from './loops.ts';
import { kurtosisOf, skewOf, varianceOf } from './moments.ts';
import type { Moments } from './moments.ts';
import type { Reduction } from './reduction.ts';
import type { Sample } from './sample.ts';
import { COUNT_OPTIONS, countNeeded, needsCount, REDUCE_OPTIONS, SPREAD_OPTIONS, SUM_OPTIONS } from './settings.ts';
import type { Settings } from './settings.ts';
import type { Sweep } from './sweep.ts';

type Traits = Omit<Reduction, 'reduce' | 'sweep'>;

/** Whether the sample has too few values for a result. */
export const isShort = (sample: Sample, settings: Settings): boolean =>
  needsCount(settings) && sample.count() < countNeeded(sample.column.length, settings);

/** Every reduction gets the same fields in the same order, so that the code that runs them sees one shape. */
export function defineReduction(traits: Traits, reduce: Reduction['reduce'], sweep: Reduction['sweep']): Reduction {
  const { name, options, kinds, primitive, locates, dtype } = traits;
  return { name, options, kinds, primitive, locates, dtype, reduce, sweep };
}

/** A reduction that computes a number, and gives a gap where too few rows have a value. */
function statistic(
  traits: Traits,
  ofSample: (sample: Sample, settings: Settings) => number,
  ofGroups: (sweep: Sweep, settings: Settings) => Float64Array,
): Reduction {
  return defineReduction(
    traits,
    (sample, settings) => {
      const result = ofSample(sample, settings);
      return resultValue(isShort(sample, settings) ? NaN : result, traits.dtype(sample.kind));
    },
    (sweep, settings) => {
      const results = ofGroups(sweep, settings);
      sweep.eachShortGroup(settings, (group) => (results[group] = NaN));
      return resultColumn(results, traits.dtype(sweep.kind));
    },
  );
}

export const bigintsOf = (column: Column): BigIntArray => withoutDictionary(column).values as BigIntArray;

function bigintSums(sweep: Sweep): bigint[] {
  const [{ column, ids }] = sweep.parts;
  const values = bigintsOf(column);
  const sums = new Array<bigint>(sweep.size).fill(0n);
  for (let i = 0; i < ids.length; i++) if (ids[i] >= 0) sums[ids[i]] += values[i];
  return sums;
}

export const SUM = /* @__PURE__ */ defineReduction(
  { name: 'sum', options: SUM_OPTIONS, kinds: AMOUNTS, primitive: 'total', dtype: totalDtype },
  (sample, settings) => {
    if (sample.kind === 'bigint') return isShort(sample, settings) ? null : bigintSum(bigintsOf(sample.column));
    const sum = sample.sum(needsCount(settings));
    return isShort(sample, settings) ? NaN : sum;
  },
  (sweep, settings) => {
    const exact = sweep.kind === 'bigint';
    const sums: Float64Array | unknown[] = exact ? bigintSums(sweep) : sweep.sums();
    sweep.eachShortGroup(settings, (group) => (sums[group] = NaN));
    if (!Array.isArray(sums)) return resultColumn(sums, totalDtype(sweep.kind));
    return sums.some((sum) => sum === sum) ? columnFromValues(sums) : gapsColumn('bigint64', sums.length);
  },
);

export const MEAN = /* @__PURE__ */ statistic(
  { name: 'mean', options: REDUCE_OPTIONS, kinds: MEASURES, primitive: 'total', dtype: centreDtype },
  (sample) =>
    (sample.kind === 'bigint' ? Number(bigintSum(bigintsOf(sample.column))) : sample.sum(true)) / sample.count(),
  (sweep) =>
    sweep.kind === 'bigint'
      ? Float64Array.from(bigintSums(sweep), (sum, group) => Number(sum) / sweep.counts()[group])
      : sweep.means(),
);

/** Integers give NaN only as an overflow times zero, which is zero; and they have no -0. */
const wholeProduct = (result: number): number => result || 0;

export const PROD = /* @__PURE__ */ statistic(
  { name: 'prod', options: SUM_OPTIONS, kinds: NUMBERS, primitive: 'product', dtype: totalDtype },
  ({ kind, kernels, values }) => (kind === 'float' ? kernels.product(values) : wholeProduct(kernels.product(values))),
  (sweep) => (sweep.kind === 'float' ? sweep.products() : sweep.products().map(wholeProduct)),
);

export const COUNT = /* @__PURE__ */ statistic(
  { name: 'count', options: COUNT_OPTIONS, kinds: ANY_KIND, primitive: 'count', dtype: () => 'int64' },
  (sample) => sample.count(),
  (sweep) => sweep.counts(),
);

export const SIZE = /* @__PURE__ */ statistic(
  { name: 'size', options: COUNT_OPTIONS, kinds: ANY_KIND, dtype: () => 'int64' },
  (sample) => sample.column.length,
  (sweep) => new Float64Array(sweep.lengths()),
);

function spread(name: 'var' | 'std' | 'sem', finish: (variance: number, count: number) => number): Reduction {
  const of = (moments: Pick<Moments, 'count' | 'm2'>, ddof: number): number =>
    finish(varianceOf(moments, ddof), moments.count);
  return statistic(
    {
      name,
      options: SPREAD_OPTIONS,
      kinds: name === 'std' ? MEASURES : NUMBERS,
      primitive: 'deviations',
      dtype: (kind) => (centreDtype(kind) === 'float64' ? 'float64' : 'timedelta'),
    },
    (sample, { ddof }) => of(sample.spread(), ddof),
    (sweep, { ddof }) => sweep.moments(2, (moments) => of(moments, ddof)),
  );
}

export const VAR = /* @__PURE__ */ spread('var', (variance) => variance);
export const STD = /* @__PURE__ */ spread('std', Math.sqrt);
export const SEM = /* @__PURE__ */ spread('sem', (variance, count) => Math.sqrt(variance) / Math.sqrt(count));

function shape(name: string, finish: (moments: Moments) => number): Reduction {
  return statistic(
    { name, options: REDUCE_OPTIONS, kinds: NUMBERS, primitive: 'powers', dtype: centreDtype },
    (sample) => finish(sample.moments()),
    (sweep) => sweep.moments(4, finish),
  );
}

export const SKEW = /* @__PURE__ */ shape('skew', skewOf);
export const KURT = /* @__PURE__ */ shape('kurt', kurtosisOf);

const HALF = [0.5];

export const MEDIAN = /* @__PURE__ */ statistic(
  { name: 'median', options: REDUCE_OPTIONS, kinds: MEASURES, primitive: 'select', dtype: centreDtype },
  (sample) => sample.quantiles(HALF, 'midpoint')[0],
  (sweep) => sweep.quantiles(0.5, 'midpoint'),
);

export const QUANTILE = /* @__PURE__ */ statistic(
  {
    name: 'quantile',
    options: [...COUNT_OPTIONS, 'interpolation', 'q'],
    kinds: MEASURES,
    primitive: 'select',
    dtype: centreDtype,
  },
  (sample, { q, interpolation }) => sample.quantiles([q], interpolation)[0],
  (sweep, { q, interpolation }) => sweep.quantiles(q, interpolation),
);

/** As in pandas, a gap that is not skipped is true. */
function truthTest(name: string, truth: boolean): Reduction {
  return defineReduction(
    {
      name,
      options: REDUCE_OPTIONS,
      kinds: AMOUNTS,
      primitive: 'some',
      dtype: () => 'bool',
    },
    (sample, settings) =>
      truth
        ? sample.kernels.some(sample.values, true) || isShort(sample, settings)
        : !sample.kernels.some(sample.values, false),
    (sweep, settings) => {
      const results = sweep.truths(truth);
      if (truth) sweep.eachShortGroup(settings, (group) => (results[group] = 1));
      return resultColumn(results, 'bool');
    },
  );
}

export const ANY = /* @__PURE__ */ truthTest('any', true);
export const ALL = /* @__PURE__ */ truthTest('all', false);
