import type { Table } from '@blockframe/core';
import { columnsOf, rangeLabels, takeColumns, takeLabels, withColumns } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { flag } from './checks.ts';

export interface IgnoreIndex {
  /** Label the result's rows from 0. */
  ignoreIndex?: boolean;
}

/** The rows at `rows`, with their labels or with new ones. `ready` has the result for columns that are done. */
export function pickRows<T extends Table>(
  table: T,
  rows: Int32Array,
  options: IgnoreIndex,
  ready?: ReadonlyMap<Column, Column>,
): T {
  const labels = flag('ignoreIndex', options.ignoreIndex, false)
    ? rangeLabels(rows.length)
    : takeLabels(table.labels, rows);
  const columns = columnsOf(table);
  const taken = takeColumns(
    columns.filter((column) => !ready?.has(column)),
    rows,
  ).values();
  return withColumns(
    table,
    columns.map((column) => ready?.get(column) ?? taken.next().value!),
    labels,
  );
}
