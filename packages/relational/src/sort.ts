import type { FrameData, SeriesData, Table } from '@blockframe/core';
import {
  BlockframeError,
  checkChoice,
  checkOptions,
  isFrame,
  isPlainDoubles,
  kernelsOf,
  labelsColumn,
  makeColumn,
  sortNumbers,
  sortOrder,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { flag } from './checks.ts';
import { columnsNamed, nameList } from './names.ts';
import type { OneOrMore } from './names.ts';
import { pickRows } from './pick-rows.ts';
import type { IgnoreIndex } from './pick-rows.ts';

export interface SortValuesOptions extends IgnoreIndex {
  /** One for all the keys, or one a key. True by default. */
  ascending?: OneOrMore<boolean>;
  /** Where gaps go, whatever the direction. Last by default. */
  naPosition?: 'first' | 'last';
}

function sortBy<T extends Table>(call: string, table: T, keys: readonly Column[], options: SortValuesOptions = {}): T {
  checkOptions(call, options, ['ascending', 'naPosition', 'ignoreIndex']);
  const directions = Array.isArray(options.ascending) ? options.ascending : keys.map(() => options.ascending);
  if (directions.length !== keys.length) {
    const message = `ascending has ${directions.length} values for ${keys.length} keys. Give one for all, or one a key.`;
    throw new BlockframeError('BAD_OPTION', message);
  }
  const ascending = directions.map((direction) => flag('ascending', direction, true));
  const naPosition = checkChoice('naPosition', options.naPosition ?? 'last', ['first', 'last']);
  const kernels = kernelsOf(table);
  const [key] = keys;
  if (keys.length > 1 || !isPlainDoubles(key)) {
    return pickRows(table, sortOrder(keys, { ascending, naPosition, kernels }), options);
  }
  // The sort leaves doubles in order, so that column need not be gathered.
  const { keys: values, order } = sortNumbers(
    key.values as Float64Array,
    ascending[0],
    naPosition === 'first',
    kernels,
  );
  if (!ascending[0]) for (let row = 0; row < values.length; row++) values[row] = -values[row];
  return pickRows(table, order, options, new Map([[key, makeColumn({ ...key, values })]]));
}

/**
 * Sorts a frame by columns, or a Series by its values. Ties keep their order.
 * @example sortValues(df, ['city', 'rain'], { ascending: [true, false] })
 */
export function sortValues<T extends FrameData>(frame: T, by: OneOrMore<string>, options?: SortValuesOptions): T;
export function sortValues<T extends SeriesData>(series: T, options?: SortValuesOptions): T;
export function sortValues(table: Table, first?: unknown, options?: SortValuesOptions): Table {
  if (!isFrame(table)) return sortBy('sortValues', table, [table.column], first as SortValuesOptions);
  return sortBy('sortValues', table, columnsNamed(table, nameList('sortValues', first)), options);
}

/**
 * Sorts the rows by their labels.
 * @example sortIndex(df.col('city').valueCounts())
 */
export const sortIndex = <T extends Table>(table: T, options?: SortValuesOptions): T =>
  sortBy('sortIndex', table, [labelsColumn(table.labels)], options);
