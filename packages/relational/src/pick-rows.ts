import type { Table } from '@blockframe/core';
import {
  columnLabels,
  columnsOf,
  kernelsOf,
  makeColumn,
  rangeLabels,
  takeColumns,
  takeLabels,
  withColumns,
} from '@blockframe/core/kit';
import type { Column, Labels } from '@blockframe/core/kit';
import { flag } from './checks.ts';

export interface IgnoreIndex {
  /** Label the result's rows from 0. */
  ignoreIndex?: boolean;
}

function pickLabels(labels: Labels, rows: Int32Array, ready?: ReadonlyMap<Column, Column>): Labels {
  const { column, start, name } = labels;
  const picked = column
    ? ready?.get(column)
    : start === 0 && makeColumn({ dtype: 'int64', values: new Float64Array(rows) });
  return picked ? columnLabels(picked, name) : takeLabels(labels, rows);
}

/** The rows at `rows`, none of them -1, with their labels or with new ones. `ready` has the result for columns that are done. */
export function pickRows<T extends Table>(
  table: T,
  rows: Int32Array,
  options: IgnoreIndex,
  ready?: ReadonlyMap<Column, Column>,
): T {
  const labels = flag('ignoreIndex', options.ignoreIndex, false)
    ? rangeLabels(rows.length)
    : pickLabels(table.labels, rows, ready);
  const columns = columnsOf(table);
  const taken = takeColumns(
    columns.filter((column) => !ready?.has(column)),
    rows,
    kernelsOf(table),
  ).values();
  return withColumns(
    table,
    columns.map((column) => ready?.get(column) ?? taken.next().value!),
    labels,
  );
}
