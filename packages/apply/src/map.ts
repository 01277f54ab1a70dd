import { astype } from '@blockframe/core';
import type { SeriesData, Table, Unchecked } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  checkChoice,
  checkOptions,
  columnFromDoubles,
  columnFromValues,
  computeColumns,
  DTYPES,
  eachColumn,
  encodeColumn,
  groupRows,
  isRecord,
  isSeries,
  labelsColumn,
  makeColumn,
  makeSeries,
  matchRows,
  plainAllocate,
  presentMask,
  quote,
  suitsTable,
  takeColumn,
  toNumbers,
  valuesOf,
  valueAt,
} from '@blockframe/core/kit';
import type { Column, Positions } from '@blockframe/core/kit';
import type { Callback } from './callback.ts';
import { repeatResults, runJob, valueJob } from './jobs.ts';
import { readTable } from './number-windows.ts';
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

/** Values as the keys of a record. Adding 0 turns -0 into 0, for which it may stand among distinct values. */
function asKeys(column: Column): Column {
  const isFloat = DTYPES[column.dtype].kind === 'float' && !column.custom;
  return castColumn(isFloat ? computeColumns('add', column, columnFromValues([0])) : column, 'string');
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
    return [columnFromValues(Object.values(lookup)), matchRows(columnFromValues(Object.keys(lookup)), asKeys(wanted))];
  }
  throw new BlockframeError('BAD_INPUT', `map takes a function, a Map, a record or a Series, not ${quote(lookup)}.`);
}

/** A Map from integers that lie close together to numbers takes one pass, through a table with a place for each. */
function lookUpIntegers(column: Column, lookup: unknown): Column | undefined {
  const isPlain = !column.codes && !column.presence && !column.custom && DTYPES[column.dtype].kind === 'integer';
  if (!isPlain || !(lookup instanceof Map) || lookup.size === 0) return undefined;
  let [least, most] = [Infinity, -Infinity];
  for (const [key, value] of lookup) {
    if (typeof key !== 'number' || (key | 0) !== key || typeof value !== 'number') return undefined;
    least = Math.min(least, key);
    most = Math.max(most, key);
  }
  if (!suitsTable(most - least, lookup.size + column.length / 4)) return undefined;
  const table = new Float64Array(most - least + 3).fill(NaN);
  for (const [key, value] of lookup) table[key - least + 1] = value;
  const values = readTable(toNumbers(column), table, least - 1);
  return makeColumn({ dtype: columnFromDoubles(table).dtype, values });
}

/** The values to look up, and which of them each row has. */
function distinctOf(column: Column): [values: Column, ids: Positions] {
  if (column.codes && !column.presence && column.values.length <= column.length)
    return [valuesOf(column), column.codes];
  const { ids, firsts } = groupRows([column]);
  return [takeColumn(column, firsts), ids];
}

function lookUpColumn(column: Column, lookup: unknown, skipsGaps: boolean): Column {
  const [wanted, ids] = distinctOf(column);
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
      const job = valueJob(makeSeries(table, column, table.labels, name), mapper as Callback, {
        ...options,
        resultType: 'reduce',
      });
      return (runJob(job) as SeriesData).column;
    });
  }
  const result = ufunc
    ? applyUfunc(table, ufunc)
    : eachColumn(table, (column) => lookUpIntegers(column, mapper) ?? lookUpColumn(column, mapper, skipsGaps));
  return dtype === undefined ? result : astype(result, dtype);
}
