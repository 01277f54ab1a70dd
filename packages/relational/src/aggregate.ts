import { col } from '@blockframe/core';
import type { Frame, GroupByData, OpenSchema, Options, Series, SeriesData } from '@blockframe/core';
import {
  BlockframeError,
  columnFromValues,
  groupSizes,
  isFrame,
  isSeries,
  lookUp,
  makeColumn,
  makeFrame,
  quote,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { groupingOf } from './grouping.ts';
import type { Grouping } from './grouping.ts';
import { readOutputs } from './outputs.ts';
import type { Aggfunc, AggSpec } from './outputs.ts';

/** Counts or positions as an `int64` column. */
export const integerColumn = (integers: ArrayLike<number>): Column =>
  makeColumn({ dtype: 'int64', values: new Float64Array(integers) });

/** One value for each group, by id. */
export function reduceByGroup(series: SeriesData, grouping: Grouping, aggfunc: Aggfunc, options?: Options): Column {
  if (typeof aggfunc === 'string') {
    const reducer = lookUp(series.engine.registry, 'reducers', aggfunc);
    return (
      reducer.reduceGroups?.(series, grouping.groups, options) ??
      columnFromValues(grouping.map(series, (values) => reducer.reduce(values, options)))
    );
  }
  const results = grouping.map(series, (values) => aggfunc(values as Series));
  if (results.some((result) => isSeries(result) || isFrame(result))) {
    const message = `The function for column ${quote(series.name)} must return one value a group. For more, use transform or apply.`;
    throw new BlockframeError('BAD_RESULT', message, { column: series.name ?? undefined });
  }
  return columnFromValues(results);
}

/** A frame with a row a group: the keys, then columns that are given by id. */
export function groupTable<P>(
  grouped: GroupByData<unknown, P>,
  names: readonly string[],
  columns: readonly Column[],
): Frame<OpenSchema, P> {
  const grouping = groupingOf(grouped);
  const data = [...grouping.arrangedKeys(), ...grouping.arrange(columns)];
  return makeFrame(grouped.frame, [...grouped.keys, ...names], data) as Frame<OpenSchema, P>;
}

/**
 * Reduces each group to a row: the keys, then a column for each output. `options` go to the reducers.
 * @example agg(groupby(df, 'city'), { rain: ['min', 'max'], days: { column: 'day', aggfunc: 'nunique' } })
 */
export function agg<P>(grouped: GroupByData<unknown, P>, spec: AggSpec, options?: Options): Frame<OpenSchema, P> {
  const outputs = readOutputs(grouped, spec, options);
  const clash = outputs.find(({ name }) => grouped.keys.includes(name));
  if (clash) {
    const message = `An output would be named ${quote(clash.name)}, as a key is. Name it: { other: { column, aggfunc } }.`;
    throw new BlockframeError('DUPLICATE_COLUMN', message, { column: clash.name });
  }
  const columns = outputs.map((output) =>
    reduceByGroup(col(grouped.frame, output.column), groupingOf(grouped), output.aggfunc, output.options),
  );
  return groupTable(
    grouped,
    outputs.map(({ name }) => name),
    columns,
  );
}

/**
 * The keys, and in a column `size` the number of rows in each group.
 * @example size(groupby(df, 'city'))
 */
export const size = <P>(grouped: GroupByData<unknown, P>): Frame<OpenSchema, P> =>
  groupTable(grouped, ['size'], [integerColumn(groupSizes(groupingOf(grouped).groups))]);
