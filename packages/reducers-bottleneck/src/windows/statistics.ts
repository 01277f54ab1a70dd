import { BlockframeError, isSeries } from '@blockframe/core';
import type { SeriesData, Table } from '@blockframe/core';
import {
  cellName,
  checkChoice,
  checkNumeric,
  checkOptions,
  columnFromValues,
  eachColumn,
  lookUp,
  makeFrame,
  makeSeries,
  presentMask,
  sliceColumn,
  sliceLabels,
} from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { DEFAULTS, readSettings } from '@blockframe/nanops';
import type { Interpolation, Settings } from '@blockframe/nanops';
import { checkFlag, chosenPart, floatColumn, hasKernels } from '../lanes.ts';
import type { KernelOption } from '../lanes.ts';
import { moveExactly } from './exact.ts';
import { moveStatistic } from './moving.ts';
import type { Statistic } from './moving.ts';
import { movingQuantile } from './quantile.ts';
import { movingRank } from './rank.ts';
import type { Windows } from './rolling.ts';

/** A statistic of the windows that end at each row. */
type Moving = (values: NumberArray, window: number, minCount: number) => Float64Array;

/** A window that reaches ahead is the one that ends that many rows later, with gaps past the end. */
function move({ behind, ahead }: Windows, values: NumberArray, minCount: number, moving: Moving): Float64Array {
  if (values.length === 0) return new Float64Array(0);
  if (ahead === 0) return moving(values, behind + 1, minCount);
  const longer = new Float64Array(values.length + ahead).fill(NaN, values.length);
  longer.set(values);
  return moving(longer, behind + 1 + ahead, minCount).subarray(ahead);
}

export interface StatisticOptions extends KernelOption {
  /** Leave out a frame's columns that are not numbers or booleans. */
  numericOnly?: boolean;
}

const STATISTIC_OPTIONS = ['numericOnly', 'useBottleneck'];

function statistic(
  call: Statistic | 'quantile',
  windows: Windows,
  options: StatisticOptions | undefined,
  moving: Moving,
): Table {
  const size = windows.behind + 1 + windows.ahead;
  const moveAll = (values: NumberArray): Float64Array => move(windows, values, windows.minPeriods, moving);
  return eachColumn(chosenPart(windows.table, options?.numericOnly), (column, name) => {
    checkNumeric(`rolling ${call}`, column, name);
    return floatColumn(moveExactly(call === 'quantile' ? 'median' : call, column, size, moveAll));
  });
}

function movingFor({ table }: Windows, name: Statistic, { ddof, useBottleneck }: Settings = DEFAULTS): Moving {
  const accelerated = useBottleneck && hasKernels(table);
  return (values, window, least) => moveStatistic(name, values, window, least, ddof, accelerated);
}

const named =
  (name: Statistic) =>
  (windows: Windows, options?: StatisticOptions & { ddof?: number }): Table => {
    const known = name === 'var' || name === 'std' ? ['ddof', ...STATISTIC_OPTIONS] : STATISTIC_OPTIONS;
    return statistic(name, windows, options, movingFor(windows, name, readSettings(`rolling ${name}`, options, known)));
  };

function quantile(windows: Windows, q: number, options?: StatisticOptions & { interpolation?: Interpolation }): Table {
  const known = ['interpolation', ...STATISTIC_OPTIONS];
  checkOptions('rolling quantile', options, known);
  const settings = readSettings('rolling quantile', { ...options, q: q ?? null }, [...known, 'q']);
  const accelerated = settings.useBottleneck && hasKernels(windows.table);
  return statistic('quantile', windows, options, (values, window, least) =>
    movingQuantile(values, window, least, settings.q, settings.interpolation, accelerated),
  );
}

export interface RollingRankOptions extends StatisticOptions {
  method?: 'average' | 'min' | 'max';
  ascending?: boolean;
  pct?: boolean;
}

function rank(windows: Windows, options: RollingRankOptions = {}): Table {
  checkOptions('rolling rank', options, ['method', 'ascending', 'pct', ...STATISTIC_OPTIONS]);
  const { method = 'average' } = options;
  const ascending = checkFlag('ascending', options.ascending, true);
  const pct = checkFlag('pct', options.pct, false);
  const accelerated = checkFlag('useBottleneck', options.useBottleneck, true) && hasKernels(windows.table);
  const shareOfTies = { min: 0, average: 0.5, max: 1 }[checkChoice('method', method, ['average', 'min', 'max'])];
  const score = (smaller: number, equal: number, count: number): number =>
    ((ascending ? smaller : count - smaller - equal) + 1 + shareOfTies * (equal - 1)) / (pct ? count : 1);
  return statistic('rank', windows, options, (values, window, least) =>
    movingRank(values, window, least, windows.ahead, score, accelerated),
  );
}

/** Here `minPeriods` counts rows, gaps included, as in pandas. Any dtype will do. */
function count(windows: Windows, options?: StatisticOptions): Table {
  const settings = readSettings('rolling count', options, STATISTIC_OPTIONS);
  return eachColumn(chosenPart(windows.table, settings.numericOnly), (column) =>
    floatColumn(move(windows, presentMask(column), windows.minPeriods, movingFor(windows, 'sum', settings))),
  );
}

function reduceWindows(
  windows: Windows,
  column: Column,
  name: string | null,
  reduce: (window: SeriesData) => unknown,
): Column {
  const { table, behind, ahead, minPeriods } = windows;
  const counts = move(windows, presentMask(column), 0, movingFor(windows, 'sum'));
  const results = Array.from(counts, (present, row) => {
    if (present < minPeriods) return null;
    const [start, end] = [Math.max(row - behind, 0), Math.min(row + ahead + 1, column.length)];
    try {
      return reduce(makeSeries(table, sliceColumn(column, start, end), sliceLabels(table.labels, start, end), name));
    } catch (cause) {
      const message = `${cellName(name, row)}: the window's function threw: ${(cause as Error)?.message ?? cause}`;
      throw new BlockframeError('CALLBACK_FAILED', message, { column: name ?? undefined, row, cause });
    }
  });
  return columnFromValues(results);
}

function apply(windows: Windows, reduce: (window: SeriesData) => unknown, options?: never): Table {
  checkOptions('rolling apply', options, []);
  if (typeof reduce !== 'function')
    throw new BlockframeError('BAD_INPUT', 'rolling apply takes a function. For a name, use agg.');
  return eachColumn(windows.table, (column, name) => reduceWindows(windows, column, name, reduce));
}

/** The statistics that need no argument, each with an algorithm that does not revisit its windows. */
const BUILT_IN: Readonly<Record<string, (windows: Windows, options?: object) => Table>> = {
  sum: named('sum'),
  mean: named('mean'),
  var: named('var'),
  std: named('std'),
  min: named('min'),
  max: named('max'),
  median: named('median'),
  count,
  rank,
};

function agg(windows: Windows, names: string | readonly string[], options?: object): Table {
  const { table } = windows;
  if (typeof names === 'string') {
    if (Object.hasOwn(BUILT_IN, names)) return BUILT_IN[names](windows, options);
    const reducer = lookUp(table.engine.registry, 'reducers', names);
    return apply(windows, (window) => reducer.reduce(window, options as never));
  }
  if (!Array.isArray(names) || !isSeries(table)) {
    throw new BlockframeError('BAD_INPUT', "rolling agg takes a reducer's name or, on a Series, a list of names.");
  }
  const data = names.map((name) => (agg(windows, name, options) as SeriesData).column);
  return makeFrame(table, names, data, table.labels);
}

export const ROLLING_METHODS = { ...BUILT_IN, quantile, apply, agg };
