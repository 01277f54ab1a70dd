import type { Column, Positions } from './column/column.ts';
import { sliceColumn, takeColumns } from './column/take.ts';
import { kernelsOf } from './engine/kernels.ts';
import { isFrame, makeFrame, makeSeries } from './engine/make.ts';
import { sliceLabels, takeLabels } from './labels.ts';
import type { Labels } from './labels.ts';
import { resolveBounds, resolvePositions } from './positions.ts';
import type { PositionList } from './positions.ts';
import type { FrameData, SeriesData } from './types.ts';

/** A Series or a DataFrame: operations on rows are the same for both. */
export type Table = SeriesData | FrameData;

export const columnsOf = (table: Table): readonly Column[] => (isFrame(table) ? table.data : [table.column]);

/** A table of the same kind and names with other columns, and perhaps other labels. */
export function withColumns<T extends Table>(table: T, data: readonly Column[], labels: Labels = table.labels): T {
  const source: Table = table;
  const result = isFrame(source)
    ? makeFrame(source, source.columns, data, labels)
    : makeSeries(source, data[0], labels, source.name);
  return result as Table as T;
}

/** The rows at positions that are known to be valid, with their labels. A row of -1 gives gaps. */
export const takeRows = <T extends Table>(table: T, rows: Positions): T =>
  withColumns(table, takeColumns(columnsOf(table), rows, kernelsOf(table)), takeLabels(table.labels, rows));

/**
 * The rows at the given positions.
 * @example take(df, [2, 0, -1])
 */
export const take = <T extends Table>(table: T, positions: PositionList): T =>
  takeRows(table, resolvePositions(positions, table.labels.length));

/**
 * Rows from `start` up to `end`, as a view of the same values.
 * @example slice(df, 10, 20)
 */
export function slice<T extends Table>(table: T, start: number = 0, end: number = Infinity): T {
  const [from, to] = resolveBounds(start, end, table.labels.length);
  const data = columnsOf(table).map((column) => sliceColumn(column, from, to));
  return withColumns(table, data, sliceLabels(table.labels, from, to));
}

/**
 * The first `count` rows; with a negative count, all but the last ones.
 * @example head(df, 3)
 */
export const head = <T extends Table>(table: T, count: number = 5): T => slice(table, 0, count);

/**
 * The last `count` rows; with a negative count, all but the first ones.
 * @example tail(df, 3)
 */
export const tail = <T extends Table>(table: T, count: number = 5): T => slice(table, count === 0 ? Infinity : -count);
