import { astype } from '@blockframe/core';
import type { Table, Unchecked } from '@blockframe/core';
import { BlockframeError, checkOptions, isFrame, isSeries, quote } from '@blockframe/core/kit';
import { applyByName } from './by-name.ts';
import type { Callback } from './callback.ts';
import { applyToColumns, callOnColumn } from './columns.ts';
import { selected } from './inputs.ts';
import { rowJob, runJob, valueJob } from './jobs.ts';
import { checkApplyOptions, FRAME_OPTIONS, VALUE_OPTIONS } from './options.ts';
import type { ApplyOptions, ValueOptions } from './options.ts';
import { applySeveral, isSeveral } from './several.ts';
import { applyUfunc, findUfunc } from './ufuncs.ts';

/** A function, or the name of a reducer, a ufunc or a method. */
export type Operation = string | ((input: Unchecked, ...args: Unchecked[]) => unknown);
export type Operations = Operation | readonly Operation[] | { readonly [name: string]: Operations | undefined };

type Settings = ApplyOptions & ValueOptions;

function cast(result: unknown, { dtype }: Settings): unknown {
  return dtype !== undefined && (isSeries(result) || isFrame(result)) ? astype(result, dtype) : result;
}

/**
 * Every case of `apply`, `agg` and `transform`, in pandas's order. They differ in what a function gets from
 * a Series: each value, or the whole of it.
 */
export function dispatch(table: Table, operation: unknown, options: Settings, gets: 'value' | 'series'): unknown {
  const { axis = 0, args = [] } = options;

  // 1. A list or a record of functions.
  if (isSeveral(operation)) {
    const inner = { args, axis, raw: options.raw, naAction: options.naAction, pure: options.pure };
    const each = isFrame(table) ? 'series' : gets;
    return cast(
      applySeveral(table, operation, axis, (part, one) => dispatch(part, one, inner, each), args.length === 0),
      options,
    );
  }

  // 2. The name of a reducer, a ufunc or a method.
  if (typeof operation === 'string') return cast(applyByName(table, operation, axis, args), options);
  if (typeof operation !== 'function') {
    const message = `Expected a function, a name, or a list or record of them, not ${quote(operation)}.`;
    throw new BlockframeError('BAD_INPUT', message);
  }

  // 3. A ufunc, which runs over the stored values with no callback.
  const ufunc = findUfunc(table.engine, operation);
  if (ufunc) return cast(applyUfunc(table, ufunc), options);

  // 4. A function of a Series.
  const callback = operation as Callback;
  if (!isFrame(table)) {
    return gets === 'value'
      ? runJob(valueJob(table, callback, options))
      : callOnColumn(callback, table, table.name, args);
  }

  // 5. A function of each column or row. `raw` decides what goes in, and `resultType` (broadcast among them) what
  // comes out. An empty frame needs no case of its own: there is no call for a row or a column that is not there.
  return axis === 0
    ? cast(applyToColumns(table, callback, options), options)
    : runJob(rowJob(table, callback, options));
}

/**
 * Calls a function with each value of a Series, or each column or row of a frame. The method has precise types.
 * @example apply(df, (row) => row.price * row.quantity, { axis: 1 })
 */
export function apply(table: Table, operation: Operations, options: Settings = {}): Unchecked {
  checkOptions('apply', options, isFrame(table) ? FRAME_OPTIONS : [...VALUE_OPTIONS, 'resultType']);
  checkApplyOptions(isFrame(table) ? options : seriesSettings(options));
  return dispatch(isFrame(table) ? selected(table, options.columns) : table, operation, options, 'value');
}

/** A Series has no columns to broadcast to. */
export function seriesSettings(options: Settings): Settings {
  if (options.resultType !== 'broadcast') return options;
  throw new BlockframeError('BAD_OPTION', 'On a Series, resultType must be "expand" or "reduce", not "broadcast".');
}
