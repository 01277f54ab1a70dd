import type { FrameData } from '@blockframe/core';
import {
  columnBytes,
  compactDictionary,
  mapColumns,
  rangeLabels,
  sliceColumn,
  sliceLabels,
  takeColumns,
  takeLabels,
  withColumns,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { Column, Labels, Positions } from '@blockframe/core/kit';

/** What an `object` value is taken to weigh, since its size cannot be known. */
const OBJECT_BYTES = 256;

const weigh = (column: Column): number =>
  columnBytes(column) + (column.dtype === 'object' ? OBJECT_BYTES * column.values.length : 0);

/**
 * The bytes of a frame's columns and labels.
 * @example if (frameBytes(block) > limit) spill(block);
 */
export function frameBytes({ data, labels }: FrameData): number {
  return data.reduce((bytes, column) => bytes + weigh(column), labels.column ? weigh(labels.column) : 0);
}

/** Rows between bounds that are known to be valid. */
export function sliceFrame(frame: FrameData, start: number, end: number): FrameData {
  const data = frame.data.map((column) => sliceColumn(column, start, end));
  return withColumns(frame, data, sliceLabels(frame.labels, start, end));
}

const isOversized = ({ codes, values, length }: Column): boolean => codes !== null && values.length > 256 + 16 * length;

/** Rows for a stage. Some operations go over a whole dictionary, which batch after batch would take quadratic time. */
export function sliceBatch(frame: FrameData, start: number, end: number): FrameData {
  const batch = sliceFrame(frame, start, end);
  if (!batch.data.some(isOversized)) return batch;
  const shrink = (column: Column): Column => (column.categorical ? compactDictionary : withoutDictionary)(column);
  return mapColumns(batch, (column) => (isOversized(column) ? shrink(column) : column));
}

/** Rows that had no labels of their own do not gain any. */
export const takeOwnLabels = (labels: Labels, rows: Positions): Labels =>
  labels.column ? takeLabels(labels, rows) : rangeLabels(rows.length);

export const takeFrame = (frame: FrameData, rows: Positions): FrameData =>
  withColumns(frame, takeColumns(frame.data, rows), takeOwnLabels(frame.labels, rows));

/** How many of a frame's rows take about `bytes`; at least one. */
export const rowsWithin = (frame: FrameData, bytes: number): number =>
  Math.max(1, Math.floor((frame.labels.length * bytes) / Math.max(frameBytes(frame), 1)));

/**
 * A frame in slices of about `bytes`. One without rows gives itself.
 * @example for (const block of cutFrame(frame, 2 ** 20)) send(packFrame(block));
 */
export function* cutFrame(frame: FrameData, bytes: number): Generator<FrameData> {
  const { length } = frame.labels;
  const rows = rowsWithin(frame, bytes);
  if (!(rows < length)) yield frame;
  else
    for (let start = 0; start < length; start += rows) yield sliceFrame(frame, start, Math.min(start + rows, length));
}
