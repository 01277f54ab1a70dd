import {
  checkChoice,
  gapOf,
  groupSizes,
  kernelsOf,
  lookUp,
  takeColumn,
  takeValues,
  valueAt,
} from '@blockframe/core/kit';
import type { Options, Reducer, SeriesData } from '@blockframe/core';
import { resultColumn } from './dtype-rules.ts';
import { distinctWithin, modeRows } from './mode.ts';
import { ARGMAX, ARGMIN, endValue, endValues, IDXMAX, IDXMIN, MAX, MIN } from './picks.ts';
import { reduce, reduceGroups, reduceSample } from './reduce.ts';
import type { Reduction } from './reduction.ts';
import { acceleratorOf, Sample } from './sample.ts';
import { DEFAULTS, readSettings, REDUCE_OPTIONS } from './settings.ts';
import type { Settings } from './settings.ts';
import { ALL, ANY, COUNT, KURT, MEAN, MEDIAN, PROD, QUANTILE, SEM, SIZE, SKEW, STD, SUM, VAR } from './statistics.ts';

/** In the order in which several of them best share their passes: those that count on the way come first. */
export const REDUCTIONS = [
  MEAN,
  SUM,
  VAR,
  STD,
  SEM,
  SKEW,
  KURT,
  MEDIAN,
  QUANTILE,
  COUNT,
  SIZE,
  PROD,
  MIN,
  MAX,
  ANY,
  ALL,
  ARGMIN,
  ARGMAX,
  IDXMIN,
  IDXMAX,
];

const NAMES = /* @__PURE__ */ REDUCTIONS.map(({ name }) => name);

/** The reduction of this name, for an accelerator's own functions to run through `reduce`. */
export function reductionNamed(name: string): Reduction {
  return REDUCTIONS[NAMES.indexOf(checkChoice('The reduction', name, NAMES))];
}

/** Every name is that of a reducer. Those that are not among the reductions run on their own. */
function reduceTogether(series: SeriesData, names: readonly string[]): unknown[] {
  const sample = new Sample(series.column, series.name, acceleratorOf(series.engine, DEFAULTS));
  const results = REDUCTIONS.map(
    (reduction) => names.includes(reduction.name) && reduceSample(reduction, sample, DEFAULTS, series.labels),
  );
  return names.map((name) =>
    NAMES.includes(name) ? results[NAMES.indexOf(name)] : series.engine.registry.reducers.get(name)!.reduce(series),
  );
}

function reducerOf(reduction: Reduction): Reducer {
  const read = (options?: Options): Settings => readSettings(reduction.name, options, reduction.options);
  return {
    reduce: (series, options) => reduce(reduction, series, read(options)),
    reduceTogether,
    reduceGroups: (series, groups, options) => reduceGroups(reduction, series, groups, read(options)),
  };
}

function endReducer(name: 'first' | 'last'): Reducer {
  const read = (options?: Options): Settings => readSettings(name, options, REDUCE_OPTIONS);
  return {
    reduce: ({ column }, options) => endValue(column, name === 'last', read(options)),
    reduceGroups: (series, groups, options) => endValues(series, groups, name === 'last', read(options)),
  };
}

const dropsGaps = (call: string, options?: Options): boolean =>
  readSettings(call, options, ['dropna', 'numericOnly']).dropna;

const nunique: Reducer = {
  reduce: (series, options) =>
    distinctWithin(series.column, null, dropsGaps('nunique', options), kernelsOf(series)).firsts.length,
  reduceGroups(series, { ids, firsts }, options) {
    const pairs = distinctWithin(series.column, ids, dropsGaps('nunique', options), kernelsOf(series));
    return resultColumn(new Float64Array(groupSizes({ ids: takeValues(ids, pairs.firsts), firsts })), 'int64');
  },
};

/** A reducer gives one value, so of several modes it takes the smallest. */
const mode: Reducer = {
  reduce(series, options) {
    const { column } = series;
    const [row] = modeRows(column, null, 1, dropsGaps('mode', options), kernelsOf(series));
    return row === undefined ? gapOf(column) : valueAt(column, row);
  },
  reduceGroups(series, { ids, firsts }, options) {
    const { column } = series;
    const rows = new Int32Array(firsts.length).fill(-1);
    for (const row of modeRows(column, ids, rows.length, dropsGaps('mode', options), kernelsOf(series)).reverse())
      rows[ids[row]] = row;
    return takeColumn(column, rows);
  },
};

export function namedReducers(): Record<string, Reducer> {
  const reducers = Object.fromEntries(REDUCTIONS.map((reduction) => [reduction.name, reducerOf(reduction)]));
  return { ...reducers, first: endReducer('first'), last: endReducer('last'), nunique, mode };
}

/**
 * Several named reductions of one Series, with their default options. They decode it once and share their passes.
 * @example reduceMany(series([1, 2, 3]), ['count', 'mean', 'std']) // [3, 2, 1]
 */
export function reduceMany(series: SeriesData, names: readonly string[]): unknown[] {
  for (const name of names) if (!NAMES.includes(name)) lookUp(series.engine.registry, 'reducers', name);
  return reduceTogether(series, names);
}
