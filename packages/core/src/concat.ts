import type { Column } from './column/column.ts';
import { concatColumns } from './column/concat.ts';
import { makeColumn } from './column/column.ts';
import { presenceFromRows } from './column/presence.ts';
import { sliceColumn } from './column/take.ts';
import { isFrame, isSeries, makeFrame, makeSeries } from './engine/make.ts';
import { BlockframeError } from './errors.ts';
import { positionOf } from './frame/names.ts';
import { checkAligned, concatLabels, rangeLabels } from './labels.ts';
import type { Labels } from './labels.ts';
import { checkChoice, checkOptions } from './options.ts';
import { columnsOf } from './rows.ts';
import type { Table } from './rows.ts';
import type { AnyEngine, FrameData, SeriesData } from './types.ts';

export interface ConcatOptions {
  /** 0 joins end to end; 1 side by side. */
  axis?: 0 | 1;
  /** Label the rows from 0. */
  ignoreIndex?: boolean;
  /** `outer` keeps every column, with gaps where a frame lacks it; `inner` those that all have. */
  join?: 'outer' | 'inner';
}

function stackFrames(engine: AnyEngine, frames: readonly FrameData[], labels: Labels, inner: boolean): FrameData {
  const models = new Map<string, Column>();
  for (const { columns, data } of frames) columns.forEach((name, i) => models.has(name) || models.set(name, data[i]));
  const names = [...models.keys()].filter((name) => !inner || frames.every((frame) => positionOf(frame, name) >= 0));
  const noRows = new Int32Array(0);
  const data = names.map((name) => {
    const empty = sliceColumn(models.get(name)!, 0, 0);
    const partOf = (frame: FrameData): Column =>
      frame.data[positionOf(frame, name)] ??
      makeColumn({ ...empty, presence: presenceFromRows(noRows, frame.labels.length) });
    return concatColumns(frames.map(partOf));
  });
  return makeFrame(engine, names, data, labels);
}

/**
 * Joins series or frames. Dtypes widen so that no value changes.
 * @example concat(engine, [january, february], { ignoreIndex: true })
 */
export function concat<T extends Table>(engine: AnyEngine, parts: readonly T[], options?: ConcatOptions): T;
export function concat(engine: AnyEngine, parts: readonly Table[], options: ConcatOptions = {}): Table {
  checkOptions('concat', options, ['axis', 'ignoreIndex', 'join']);
  const inner = checkChoice('join', options.join ?? 'outer', ['outer', 'inner']) === 'inner';
  if (!Array.isArray(parts) || parts.length === 0 || !parts.every((part) => isSeries(part) || isFrame(part))) {
    throw new BlockframeError('BAD_INPUT', 'concat takes a list of one or more series or frames.');
  }
  const tables: readonly Table[] = parts;
  if (checkChoice('axis', options.axis ?? 0, [0, 1]) === 1) {
    tables.forEach((part, i) => checkAligned(`Part ${i}`, part.labels, tables[0].labels));
    const names = tables.flatMap((part, i) => (isFrame(part) ? part.columns : (part.name ?? String(i))));
    return makeFrame(
      engine,
      options.ignoreIndex ? names.map((_, i) => String(i)) : names,
      tables.flatMap(columnsOf),
      tables[0].labels,
    );
  }
  const length = tables.reduce((total, part) => total + part.labels.length, 0);
  const labels = options.ignoreIndex ? rangeLabels(length) : concatLabels(tables.map((part) => part.labels));
  if (tables.every(isFrame)) return stackFrames(engine, tables, labels, inner);
  if (tables.some(isFrame))
    throw new BlockframeError('BAD_INPUT', 'concat cannot stack series with frames. Use toFrame().');
  const all = tables as readonly SeriesData[];
  const name = all.every((part) => part.name === all[0].name) ? all[0].name : null;
  return makeSeries(engine, concatColumns(all.map((part) => part.column)), labels, name);
}
