import type { FrameData, SeriesData, Table } from '@blockframe/core';
import { columnFromValues, isFrame, lookUp, makeSeries } from '@blockframe/core/kit';
import type { Options } from '@blockframe/core';
import { columnSeries, gatherColumns, nameLabels } from './columns.ts';
import type { Callback } from './callback.ts';
import { rowJob, runJob } from './jobs.ts';
import { applyUfunc } from './ufuncs.ts';

function methodOf(table: Table, name: string): ((...args: unknown[]) => unknown) | undefined {
  const method: unknown = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(table), name)?.value;
  return typeof method === 'function' && name !== 'constructor' ? method.bind(table) : undefined;
}

function seriesByName(series: SeriesData, name: string, args: readonly unknown[]): unknown {
  const { registry } = series.engine;
  const method = methodOf(series, name);
  if (method) return method(...args);
  if (name === 'size' && !registry.reducers.has(name)) return series.length;
  return lookUp(registry, 'reducers', name).reduce(series, args[0] as Options | undefined);
}

/** For a name that frames have no method of: each row becomes a Series. */
function rowsByName(frame: FrameData, name: string, args: readonly unknown[]): Table {
  const labels = nameLabels(frame.columns);
  const ofRow = (row: Record<string, unknown>): unknown =>
    seriesByName(makeSeries(frame, columnFromValues(frame.columns.map((column) => row[column])), labels), name, args);
  return runJob(rowJob(frame, ofRow as Callback, {}));
}

/** Runs the ufunc, the method or the registered reducer of this name. */
export function applyByName(table: Table, name: string, axis: 0 | 1, args: readonly unknown[]): unknown {
  const { registry } = table.engine;
  const ufunc = registry.ufuncs.get(name);
  if (ufunc) return applyUfunc(table, ufunc);
  if (!isFrame(table)) return seriesByName(table, name, args);
  const method = methodOf(table, name);
  if (method && axis === 0) return method(...args);
  if (method && registry.reducers.has(name)) return method({ ...(args[0] as Options), axis });
  if (name !== 'size' && !methodOf(makeSeries(table, columnFromValues([])), name)) lookUp(registry, 'reducers', name);
  if (axis === 1) return rowsByName(table, name, args);
  return gatherColumns(
    table,
    columnSeries(table).map((series) => seriesByName(series, name, args)),
    {},
  );
}
