import type { Block, Frame, FrameData, SeriesData, Storage } from '@blockframe/core';
import {
  alignRows,
  columnBytes,
  countPresent,
  dtypeOf,
  escapeControls,
  isFrame,
  makeFrame,
  storageOf,
} from '@blockframe/core/kit';
import { formatBytes } from './memory-usage.ts';

export interface ColumnInfo {
  readonly name: string;
  readonly dtype: string;
  readonly storage: Storage;
  /** The rows that are not gaps. */
  readonly present: number;
  readonly bytes: number;
}

export interface DtypeUsage {
  readonly dtype: string;
  readonly columns: number;
  readonly bytes: number;
}

/** Where a table's memory goes. It is plain data, and prints as a table. */
export interface MemoryInfo {
  readonly rows: number;
  /** The columns and the labels together. */
  readonly bytes: number;
  readonly indexBytes: number;
  readonly columns: readonly ColumnInfo[];
  /** The largest first. */
  readonly dtypes: readonly DtypeUsage[];
  readonly blocks: readonly Block[];
  toString(): string;
}

function formatInfo({ rows, bytes, columns, dtypes, blocks }: MemoryInfo): string {
  const byColumn = columns.map((c) => [
    escapeControls(c.name),
    c.dtype,
    c.storage,
    `${c.present}`,
    formatBytes(c.bytes),
  ]);
  const byDtype = dtypes.map((usage) => [usage.dtype, `${usage.columns}`, formatBytes(usage.bytes)]);
  return [
    `${rows} rows x ${columns.length} columns in ${blocks.length} blocks: ${formatBytes(bytes)}`,
    '',
    ...alignRows([['column', 'dtype', 'storage', 'present', 'memory'], ...byColumn], 'lllrr'),
    '',
    ...alignRows([['dtype', 'columns', 'memory'], ...byDtype], 'lrr'),
  ].join('\n');
}

function usageByDtype(columns: readonly ColumnInfo[]): DtypeUsage[] {
  const usages = new Map<string, DtypeUsage>();
  for (const { dtype, bytes } of columns) {
    const sofar = usages.get(dtype) ?? { columns: 0, bytes: 0 };
    usages.set(dtype, { dtype, columns: sofar.columns + 1, bytes: sofar.bytes + bytes });
  }
  return [...usages.values()].sort((a, b) => b.bytes - a.bytes);
}

/**
 * Exact memory by column, by dtype and by block.
 * @example console.log(info(df)); info(df).dtypes[0].bytes
 */
export function info(table: SeriesData | FrameData): MemoryInfo {
  const frame = (isFrame(table) ? table : makeFrame(table, [table.name ?? ''], [table.column], table.labels)) as Frame;
  const columns = frame.data.map((column, i) => ({
    name: frame.columns[i],
    dtype: dtypeOf(column),
    storage: storageOf(column),
    present: countPresent(column),
    bytes: columnBytes(column),
  }));
  const indexBytes = frame.labels.column ? columnBytes(frame.labels.column) : 0;
  const bytes = columns.reduce((total, column) => total + column.bytes, indexBytes);
  const report = {
    rows: frame.labels.length,
    bytes,
    indexBytes,
    columns,
    dtypes: usageByDtype(columns),
    blocks: frame.blocks,
  };
  const printer = { value: () => formatInfo(report) };
  return Object.defineProperties(report, { toString: printer, [Symbol.for('nodejs.util.inspect.custom')]: printer });
}
