import { BlockframeError, cellName, escapeControls, isThenable, quote } from '@blockframe/core/kit';

export type Callback = (input: unknown, ...args: unknown[]) => unknown;

export function checkCallback(call: string, callback: unknown): Callback {
  if (typeof callback === 'function') return callback as Callback;
  throw new BlockframeError('BAD_INPUT', `${call} takes a function, not ${quote(callback)}.`);
}

export function checkArgs(args: unknown = []): readonly unknown[] {
  if (Array.isArray(args)) return args;
  throw new BlockframeError('BAD_OPTION', `args must be a list, not ${quote(args)}.`);
}

/** A promise is truthy and is no value, so it would pass every filter and fill a column with nothing of use. */
function refusePromise(): never {
  throw new BlockframeError('ASYNC_CALLBACK', 'The function returns a promise. Use applyAsync, and await its result.');
}

export const checkSettled = <T>(value: T): T => (isThenable(value) ? refusePromise() : value);

export function checkSynchronous(callback: Callback): void {
  if ((callback as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] === 'AsyncFunction') refusePromise();
}

/** What a callback threw, with its place. A callback of a whole column has no row. */
export function callbackError(cause: unknown, column: string | null, row?: number): BlockframeError {
  const place = row !== undefined ? cellName(column, row) : column === null ? 'Series' : `Column ${quote(column)}`;
  const reason = cause instanceof Error ? escapeControls(`${cause.name}: ${cause.message}`) : quote(cause);
  return new BlockframeError('CALLBACK_FAILED', `${place}: the function threw ${reason}`, {
    column: column ?? undefined,
    row,
    cause,
  });
}
