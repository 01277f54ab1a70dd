import type { Series, Table } from '@blockframe/core';
import {
  checkChoice,
  checkOptions,
  columnsOf,
  groupRows,
  groupSizes,
  idsOf,
  isFrame,
  kernelsOf,
  makeSeries,
  maskColumn,
  rowsOfMask,
} from '@blockframe/core/kit';
import { columnsNamed, nameList } from './names.ts';
import type { OneOrMore } from './names.ts';
import { pickRows } from './pick-rows.ts';
import type { IgnoreIndex } from './pick-rows.ts';

export interface DuplicatedOptions<Name = string> {
  /** The columns to compare; all by default. */
  subset?: OneOrMore<Name>;
  /** Which of equal rows is no duplicate: the `first` (the default), the `last`, or with `false` none. */
  keep?: 'first' | 'last' | false;
}

export type DropDuplicatesOptions<Name = string> = DuplicatedOptions<Name> & IgnoreIndex;

/** The rows that are no duplicates, ascending. */
function keptRows(table: Table, { subset, keep = 'first' }: DuplicatedOptions): Int32Array {
  checkChoice('keep', keep, ['first', 'last', false]);
  const keys =
    isFrame(table) && subset !== undefined ? columnsNamed(table, nameList('subset', subset)) : columnsOf(table);
  const kept = new Uint8Array(keep === 'first' && keys.length > 0 ? 0 : table.labels.length);
  if (keys.length === 0) return rowsOfMask(kept.fill(1));
  const groups = groupRows(keys, { kernels: kernelsOf(table) });
  const { firsts } = groups;
  if (keep === 'first') return firsts;
  if (keep === 'last') {
    const ids = idsOf(groups);
    for (let row = 0; row < ids.length; row++) firsts[ids[row]] = row;
    for (let group = 0; group < firsts.length; group++) kept[firsts[group]] = 1;
  } else {
    const sizes = groupSizes(groups);
    for (let group = 0; group < firsts.length; group++) kept[firsts[group]] = +(sizes[group] === 1);
  }
  return rowsOfMask(kept);
}

const optionsOf = (table: Table): string[] => (isFrame(table) ? ['subset', 'keep'] : ['keep']);

/**
 * True for each row that repeats another. Gaps equal each other.
 * @example duplicated(df, { subset: 'id' })
 */
export function duplicated<T extends Table>(table: T, options: DuplicatedOptions = {}): Series<boolean, T['$plugins']> {
  checkOptions('duplicated', options, optionsOf(table));
  const mask = new Uint8Array(table.labels.length).fill(1);
  const kept = keptRows(table, options);
  for (let i = 0; i < kept.length; i++) mask[kept[i]] = 0;
  const source: Table = table;
  return makeSeries<boolean, T['$plugins']>(
    table,
    maskColumn(mask),
    table.labels,
    isFrame(source) ? null : source.name,
  );
}

/**
 * Drops the rows that repeat another.
 * @example dropDuplicates(df, { subset: 'id', keep: 'last' })
 */
export function dropDuplicates<T extends Table>(table: T, options: DropDuplicatesOptions = {}): T {
  checkOptions('dropDuplicates', options, [...optionsOf(table), 'ignoreIndex']);
  const rows = keptRows(table, options);
  return rows.length === table.labels.length && !options.ignoreIndex ? table : pickRows(table, rows, options);
}
