import { columnToArray, valueAt } from '../column/read.ts';
import { compareColumns } from '../elementwise/comparison.ts';
import { scalarColumn } from '../elementwise/fill.ts';
import { makeFrame } from '../engine/make.ts';
import { BlockframeError, quote } from '../errors.ts';
import { resolvePosition } from '../positions.ts';
import type { Frame, OpenSchema, Read, SeriesData } from '../types.ts';

/**
 * The value at a position; a negative one counts from the end.
 * @example get(series, -1)
 */
export const get = <T>(series: SeriesData<T>, position: number): Read<T> =>
  valueAt(series.column, resolvePosition(position, series.length)) as Read<T>;

/**
 * The value of the first row with this label.
 * @example at(df.sum(), 'price')
 */
export function at<T>(series: SeriesData<T>, label: unknown): Read<T> {
  const { column, start, length } = series.labels;
  const offset = Number.isInteger(label) ? (label as number) - start : -1;
  const row = column ? compareColumns('eq', column, scalarColumn(label, column)).indexOf(1) : offset;
  if (row < 0 || row >= length) throw new BlockframeError('UNKNOWN_LABEL', `No row has the label ${quote(label)}.`);
  return get(series, row);
}

/**
 * The values in a new array.
 * @example toArray(series([1, null])) // [1, NaN]
 */
export const toArray = <T>(series: SeriesData<T>): Read<T>[] => columnToArray(series.column) as Read<T>[];

/**
 * A frame of this one column.
 * @example toFrame(prices, 'price')
 */
export const toFrame = <P>(series: SeriesData<unknown, P>, name: string = series.name ?? '0'): Frame<OpenSchema, P> =>
  makeFrame(series, [name], [series.column], series.labels);
