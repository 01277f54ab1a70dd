import type { FrameData, Series, SeriesData } from '@blockframe/core';
import {
  checkOptions,
  columnBytes,
  columnFromValues,
  columnLabels,
  isFrame,
  makeColumn,
  makeSeries,
} from '@blockframe/core/kit';

export interface MemoryUsageOptions {
  /** `false` leaves out the labels. */
  index?: boolean;
}

/**
 * The bytes that a Series holds, or those of each column of a frame. Labels other than a range count too: for a
 * frame, in a first entry `Index`.
 * @example memoryUsage(series(Int16Array.of(1, 2, 3))) // 6
 */
export function memoryUsage(series: SeriesData, options?: MemoryUsageOptions): number;
export function memoryUsage<P>(frame: FrameData<unknown, P>, options?: MemoryUsageOptions): Series<number, P>;
export function memoryUsage(table: SeriesData | FrameData, options?: MemoryUsageOptions): number | Series<number> {
  checkOptions('memoryUsage', options, ['index']);
  const labels = options?.index === false || !table.labels.column ? [] : [table.labels.column];
  if (!isFrame(table)) return [...labels, table.column].reduce((total, column) => total + columnBytes(column), 0);
  const names = columnFromValues([...labels.map(() => 'Index'), ...table.columns]);
  const values = Float64Array.from([...labels, ...table.data], columnBytes);
  return makeSeries<number>(table, makeColumn({ dtype: 'int64', values }), columnLabels(names));
}

const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/**
 * Bytes as people read them.
 * @example formatBytes(1536) // '1.5 KiB'
 */
export function formatBytes(bytes: number): string {
  let power = 0;
  while (power < UNITS.length - 1 && Math.abs(bytes) >= 1023.95 * 1024 ** power) power++;
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${UNITS[power]}`;
}
