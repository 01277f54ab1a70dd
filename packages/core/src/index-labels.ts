import { isFrame, makeFrame, makeSeries } from './engine/make.ts';
import { columnNamed } from './frame/names.ts';
import { drop } from './frame/select.ts';
import { columnLabels, labelsColumn, rangeLabels } from './labels.ts';
import type { Labels } from './labels.ts';
import { checkOptions } from './options.ts';
import { columnsOf, withColumns } from './rows.ts';
import type { Table } from './rows.ts';
import type { Column } from './column/column.ts';
import type { FrameData, SeriesData } from './types.ts';

/** So that `index` in a loop does not write a range out again and again. */
const writtenRanges = /* @__PURE__ */ new WeakMap<Labels, Column>();

/** The labels as a Series. */
export function indexOf(table: Table): SeriesData {
  const { labels } = table;
  const column = labels.column ?? writtenRanges.get(labels) ?? labelsColumn(labels);
  if (!labels.column) writtenRanges.set(labels, column);
  return makeSeries(table, column, undefined, labels.name);
}

/**
 * Makes a column the labels.
 * @example setIndex(df, 'id')
 */
export function setIndex(frame: FrameData, name: string, options: { drop?: boolean } = {}): FrameData {
  checkOptions('setIndex', options, ['drop']);
  const labels = columnLabels(columnNamed(frame, name), name);
  const rest = options.drop === false ? frame : drop(frame as FrameData<Record<string, unknown>>, name);
  return withColumns(rest, rest.data, labels);
}

/**
 * Labels the rows from 0. The old labels become the first column of a frame, unless `drop` is set.
 * @example resetIndex(df, { drop: true })
 */
export function resetIndex(table: Table, options: { drop?: boolean } = {}): Table {
  checkOptions('resetIndex', options, ['drop']);
  const labels = rangeLabels(table.labels.length);
  if (options.drop) return withColumns(table, columnsOf(table), labels);
  const names = isFrame(table) ? table.columns : [table.name ?? '0'];
  const name = table.labels.name ?? (names.includes('index') ? 'level_0' : 'index');
  return makeFrame(table, [name, ...names], [labelsColumn(table.labels), ...columnsOf(table)], labels);
}
