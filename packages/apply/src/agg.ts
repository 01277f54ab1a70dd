import type { Table, Unchecked } from '@blockframe/core';
import { BlockframeError, checkOptions, isFrame, isSeries, sameLabels } from '@blockframe/core/kit';
import { dispatch } from './apply.ts';
import type { Operations } from './apply.ts';
import { checkCallback } from './callback.ts';
import { checkApplyOptions } from './options.ts';
import type { AxisOptions } from './options.ts';

export interface AggOptions extends AxisOptions {
  /** Passed to each function after the Series or the row. */
  args?: readonly unknown[];
}

function checkAggOptions(call: string, table: Table, options: AggOptions): void {
  checkOptions(call, options, isFrame(table) ? ['axis', 'args'] : ['args']);
  checkApplyOptions(options);
}

/**
 * Reduces with one or more reducers' names or functions. A function gets a whole Series, or on axis 1 a row.
 * @example agg(df, { price: ['min', 'max'], quantity: 'sum' })
 */
export function agg(table: Table, operations: Operations, options: AggOptions = {}): Unchecked {
  checkAggOptions('agg', table, options);
  return dispatch(table, operations, options, 'series');
}

/**
 * Like `agg`, for functions that keep the rows and their labels. Any other result is an error.
 * @example transform(df, (column) => column.sub(column.mean()))
 */
export function transform(table: Table, operations: Operations, options: AggOptions = {}): Unchecked {
  checkAggOptions('transform', table, options);
  const result = dispatch(table, operations, { ...options, resultType: 'expand' }, 'series');
  if ((isFrame(result) || (isSeries(result) && isSeries(table))) && sameLabels(result.labels, table.labels))
    return result;
  const wayOut = 'Use agg to reduce, or map for a function of one value.';
  throw new BlockframeError(
    'BAD_RESULT',
    `transform needs a result with the same rows and labels as its input. ${wayOut}`,
  );
}

/**
 * Calls a function with the whole table, so that it can stand in a chain of methods.
 * @example pipe(df, dropOutliers, { args: [3] })
 */
export function pipe<T extends Table, Result, Args extends readonly unknown[] = []>(
  table: T,
  callback: (table: T, ...args: Args) => Result,
  options: { args?: Args } = {},
): Result {
  checkOptions('pipe', options, ['args']);
  checkCallback('pipe', callback);
  checkApplyOptions(options);
  return callback(table, ...(options.args ?? ([] as readonly unknown[] as Args)));
}
