import { astype } from '@blockframe/core';
import type { SeriesData, Table, Unchecked } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  checkChoice,
  checkOptions,
  columnFromValues,
  eachColumn,
  encodeColumn,
  groupRows,
  isRecord,
  isSeries,
  labelsColumn,
  makeSeries,
  matchRows,
  plainAllocate,
  presentMask,
  quote,
  takeColumn,
  valueAt,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Callback } from './callback.ts';
import { repeatResults, runJob, valueJob } from './jobs.ts';
import { VALUE_OPTIONS } from './options.ts';
import type { ValueOptions } from './options.ts';
import { applyUfunc, findUfunc } from './ufuncs.ts';

/** What `map` looks values up in. A Series is looked up by its labels. */
export type Lookup = ReadonlyMap<unknown, unknown> | SeriesData | Readonly<Record<string, unknown>>;

function seriesKeys({ labels }: SeriesData): Column {
  const keys = labelsColumn(labels);
  const repeat = groupRows([keys]).ids.findIndex((id, row) => id !== row);
  if (repeat < 0) return keys;
  const message = `The Series to map by has the label ${quote(valueAt(keys, repeat))} twice. Keep one row for each label.`;
  throw new BlockframeError('BAD_INPUT', message, { row: repeat });
}

/** The lookup's values, and which of them each of `wanted` gets. */
function match(lookup: unknown, wanted: Column): [values: Column, rows: Int32Array] {
  if (isSeries(lookup)) return [lookup.column, matchRows(seriesKeys(lookup), wanted)];
  if (lookup instanceof Map) {
    const keys = [...lookup.keys()];
    const keyColumn = wanted.dtype === 'object' ? encodeColumn(keys, 'object', plainAllocate)! : columnFromValues(keys);
    return [columnFromValues([...lookup.values()]), matchRows(keyColumn, wanted)];
  }
  if (isRecord(lookup)) {
    return [
      columnFromValues(Object.values(lookup)),
      matchRows(columnFromValues(Object.keys(lookup)), castColumn(wanted, 'string')),
    ];
  }
  throw new BlockframeError('BAD_INPUT', `map takes a function, a Map, a record or a Series, not ${quote(lookup)}.`);
}

function lookUpColumn(column: Column, lookup: unknown, skipsGaps: boolean): Column {
  const { ids, firsts } = groupRows([column]);
  const wanted = takeColumn(column, firsts);
  const [values, rows] = match(lookup, wanted);
  const gap = skipsGaps ? presentMask(wanted).indexOf(0) : -1;
  if (gap >= 0) rows[gap] = -1;
  return repeatResults(takeColumn(values, rows), ids);
}

/**
 * Replaces each value by a function's result, or by its entry in a lookup; one that has none becomes a gap.
 * @example map(df.col('country'), { NO: 'Norway', NA: 'Namibia' })
 */
export function map(
  table: Table,
  mapper: Lookup | ((value: Unchecked, ...args: Unchecked[]) => unknown),
  options: ValueOptions = {},
): Unchecked {
  checkOptions('map', options, VALUE_OPTIONS);
  const { naAction = null, dtype } = options;
  const skipsGaps = checkChoice('naAction', naAction, [null, 'ignore']) === 'ignore';
  const ufunc = typeof mapper === 'function' ? findUfunc(table.engine, mapper) : undefined;
  if (typeof mapper === 'function' && !ufunc) {
    return eachColumn(table, (column, name) => {
      const job = valueJob(makeSeries(table, column, table.labels, name), { ...options, resultType: 'reduce' });
      return (runJob(job, mapper as Callback) as SeriesData).column;
    });
  }
  const result = ufunc
    ? applyUfunc(table, ufunc)
    : eachColumn(table, (column) => lookUpColumn(column, mapper, skipsGaps));
  return dtype === undefined ? result : astype(result, dtype);
}
