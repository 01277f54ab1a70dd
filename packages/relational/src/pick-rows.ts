import type { Table } from '@blockframe/core';
import { columnsOf, rangeLabels, takeColumns, takeRows, withColumns } from '@blockframe/core/kit';
import { flag } from './checks.ts';

export interface IgnoreIndex {
  /** Label the result's rows from 0. */
  ignoreIndex?: boolean;
}

/** The rows at `rows`, with their labels or with new ones. */
export function pickRows<T extends Table>(table: T, rows: Int32Array, { ignoreIndex }: IgnoreIndex): T {
  if (!flag('ignoreIndex', ignoreIndex, false)) return takeRows(table, rows);
  return withColumns(table, takeColumns(columnsOf(table), rows), rangeLabels(rows.length));
}
