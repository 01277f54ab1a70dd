import { col } from '@blockframe/core';
import type { Frame, GroupByData, OpenSchema, Options, Series, SeriesData } from '@blockframe/core';
import {
  BlockframeError,
  checkLength,
  columnFromInput,
  columnFromValues,
  concatColumns,
  isFrame,
  isSeries,
  isTypedArray,
  makeFrame,
  quote,
  sameLabels,
  scatterInto,
  sequence,
  takeColumn,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { cumulateGroups } from '@blockframe/nanops';
import type { Cumulative } from '@blockframe/nanops';
import { reduceByGroup } from './aggregate.ts';
import { groupingOf } from './grouping.ts';
import type { Grouping } from './grouping.ts';
import { readOutputs } from './outputs.ts';
import type { AggSpec, Output } from './outputs.ts';

export const CUMULATIVES: readonly Cumulative[] = ['cumsum', 'cumprod', 'cummin', 'cummax'];

const isList = (result: unknown): boolean => isSeries(result) || Array.isArray(result) || isTypedArray(result);

function transformByFunction(series: SeriesData, grouping: Grouping, change: (values: Series) => unknown): Column {
  const what = `The result for a group of column ${quote(series.name)}`;
  const results = grouping.map(series, (values) => {
    const result = change(values as Series);
    if (isFrame(result)) throw new BlockframeError('BAD_RESULT', `${what} is a DataFrame. Use apply for that.`);
    if (isList(result)) checkLength(what, (result as SeriesData).length, values.length);
    // A Series that was sorted, say, would put its values in the wrong rows.
    if (isSeries(result) && result.labels.column && !sameLabels(result.labels, values.labels)) {
      throw new BlockframeError('LABEL_MISMATCH', `${what} has other labels. To go by position, return its toArray().`);
    }
    return result;
  });
  if (!results.some(isList)) return grouping.spread(columnFromValues(results));
  const { rows, starts } = grouping.members;
  const parts = results.map((result, id) =>
    isList(result)
      ? columnFromInput(series.engine, result, undefined, series.name)
      : takeColumn(columnFromValues([result]), new Int32Array(starts[id + 1] - starts[id])),
  );
  return takeColumn(
    concatColumns(parts),
    scatterInto(new Int32Array(series.length).fill(-1), sequence(rows.length), rows),
  );
}

function transformColumn(series: SeriesData, grouping: Grouping, { aggfunc, options }: Output): Column {
  if (typeof aggfunc === 'function') return transformByFunction(series, grouping, aggfunc);
  const cumulative = CUMULATIVES.find((name) => name === aggfunc);
  if (cumulative) return cumulateGroups(cumulative, series, grouping.groups, options);
  return grouping.spread(reduceByGroup(series, grouping, aggfunc, options));
}

/**
 * Like `agg`, but each row gets its group's result. A function may also return a value for each row.
 * @example transform(groupby(df, 'city'), { rain: (rain) => rain.sub(rain.mean()) })
 */
export function transform<P>(grouped: GroupByData<unknown, P>, spec: AggSpec, options?: Options): Frame<OpenSchema, P> {
  const { frame } = grouped;
  const outputs = readOutputs(grouped, spec, options);
  const names = outputs.map(({ name }) => name);
  const data = outputs.map((output) => transformColumn(col(frame, output.column), groupingOf(grouped), output));
  return makeFrame(frame, names, data, frame.labels) as Frame<OpenSchema, P>;
}
