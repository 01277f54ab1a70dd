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
  toNumbers,
} from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { readSettings } from '@blockframe/nanops';
import type { Interpolation } from '@blockframe/nanops';
import { simd } from '../kernels/accelerator.ts';
import { floatColumn } from '../lanes.ts';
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

function statistic(call: string, windows: Windows, moving: Moving): Table {
  return eachColumn(windows.table, (column, name) => {
    checkNumeric(`rolling ${call}`, column, name);
    return floatColumn(move(windows, toNumbers(column), windows.minPeriods, moving));
  });
}

function movingFor({ table }: Windows, name: Statistic, ddof: number = 0): Moving {
  const accelerated = table.engine.registry.kernels.get('reductions') === simd;
  return (values, window, least) => moveStatistic(name, values, window, least, ddof, accelerated);
}

const named =
  (name: Statistic) =>
  (windows: Windows, options?: { ddof?: number }): Table => {
    const { ddof } = readSettings(`rolling ${name}`, options, name === 'var' || name === 'std' ? ['ddof'] : []);
    return statistic(name, windows, movingFor(windows, name, ddof));
  };

function quantile(windows: Windows, q: number, options?: { interpolation?: Interpolation }): Table {
  checkOptions('rolling quantile', options, ['interpolation']);
  const settings = readSettings('rolling quantile', { ...options, q: q ?? null }, ['interpolation', 'q']);
  return statistic('quantile', windows, (values, window, least) =>
    movingQuantile(values, window, least, settings.q, settings.interpolation),
  );
}

export interface RollingRankOptions {
  method?: 'average' | 'min' | 'max';
  ascending?: boolean;
  pct?: boolean;
}

function rank(windows: Windows, options: RollingRankOptions = {}): Table {
  checkOptions('rolling rank', options, ['method', 'ascending', 'pct']);
  const { method = 'average', ascending = true, pct = false } = options;
  const shareOfTies = { min: 0, average: 0.5, max: 1 }[checkChoice('method', method, ['average', 'min', 'max'])];
  const score = (smaller: number, equal: number, count: number): number =>
    ((ascending ? smaller : count - smaller - equal) + 1 + shareOfTies * (equal - 1)) / (pct ? count : 1);
  return statistic('rank', windows, (values, window, least) => movingRank(values, window, least, windows.ahead, score));
}

/** Here `minPeriods` counts rows, gaps included, as in pandas. Any dtype will do. */
function count(windows: Windows): Table {
  return eachColumn(windows.table, (column) =>
    floatColumn(move(windows, presentMask(column), windows.minPeriods, movingFor(windows, 'sum'))),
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

function apply(windows: Windows, reduce: (window: SeriesData) => unknown): Table {
  if (typeof reduce !== 'function')
    throw new BlockframeError('BAD_INPUT', 'rolling apply takes a function. For a name, use agg.');
  return eachColumn(windows.table, (column, name) => reduceWindows(windows, column, name, reduce));
}

/** The statistics that need no argument, each with an algorithm that does not revisit its windows. */
const BUILT_IN: Readonly<Record<string, (windows: Windows) => Table>> = {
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

function agg(windows: Windows, names: string | readonly string[]): Table {
  const { table } = windows;
  if (typeof names === 'string') {
    if (Object.hasOwn(BUILT_IN, names)) return BUILT_IN[names](windows);
    const reducer = lookUp(table.engine.registry, 'reducers', names);
    return apply(windows, (window) => reducer.reduce(window));
  }
  if (!Array.isArray(names) || !isSeries(table)) {
    throw new BlockframeError('BAD_INPUT', "rolling agg takes a reducer's name or, on a Series, a list of names.");
  }
  const data = names.map((name) => (agg(windows, name) as SeriesData).column);
  return makeFrame(table, names, data, table.labels);
}

export const ROLLING_METHODS = { ...BUILT_IN, quantile, apply, agg };
