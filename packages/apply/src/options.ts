import { checkChoice } from '@blockframe/core/kit';
import { checkArgs } from './callback.ts';
import { RESULT_TYPES } from './results.ts';
import type { ResultType } from './results.ts';

export interface CallOptions<Args extends readonly unknown[] = readonly unknown[], D = string> {
  /** Passed to the function after the value, the row or the column. */
  args?: Args;
  /** The dtype of the result; inferred from all the returned values if left out. */
  dtype?: D;
}

export interface ValueOptions<Args extends readonly unknown[] = readonly unknown[], D = string> extends CallOptions<
  Args,
  D
> {
  /** `'ignore'` leaves gaps as they are, without calling the function. */
  naAction?: 'ignore' | null;
  /** Promises that equal values give equal results, so a dictionary needs one call a value, and sparse gaps one in all. */
  pure?: boolean;
}

export interface RowOptions<
  Args extends readonly unknown[] = readonly unknown[],
  D = string,
  Name = string,
> extends CallOptions<Args, D> {
  /** The only columns that the function gets. */
  columns?: readonly Name[];
}

export interface AxisOptions {
  /** 0, the default, works on each column; 1 on each row. */
  axis?: 0 | 1;
}

export interface ApplyOptions extends RowOptions, AxisOptions {
  /** Passes a Float64Array copy, with gaps as NaN, in place of a Series or a record. */
  raw?: boolean;
  /** `expand` turns lists and records into columns, `reduce` never does, and `broadcast` keeps the frame's shape. */
  resultType?: ResultType;
}

export interface AsyncOptions {
  /** The most calls in flight at once; 8 by default. */
  concurrency?: number;
  /** Called after each call has finished. */
  onProgress?: (progress: { done: number; total: number }) => void;
  /** Stops new calls, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export const VALUE_OPTIONS: readonly string[] = ['args', 'dtype', 'naAction', 'pure'];
export const FRAME_OPTIONS: readonly string[] = ['axis', 'raw', 'resultType', 'args', 'dtype', 'columns'];

export function checkApplyOptions({ axis = 0, raw = false, resultType, args }: ApplyOptions): void {
  checkChoice('axis', axis, [0, 1]);
  checkChoice('raw', raw, [true, false]);
  if (resultType !== undefined) checkChoice('resultType', resultType, RESULT_TYPES);
  checkArgs(args);
}
