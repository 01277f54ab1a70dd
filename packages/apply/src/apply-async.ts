import type { Table, Unchecked } from '@blockframe/core';
import { BlockframeError, checkChoice, checkInteger, checkOptions, isFrame, quote } from '@blockframe/core/kit';
import { seriesSettings } from './apply.ts';
import { blockReader, inputReader } from './blocks.ts';
import { checkCallback } from './callback.ts';
import { BLOCK_ROWS } from './desk.ts';
import { selected } from './inputs.ts';
import { finishJob, rowJob, valueJob } from './jobs.ts';
import type { Job } from './loop.ts';
import { checkApplyOptions, FRAME_OPTIONS, VALUE_OPTIONS } from './options.ts';
import type { ApplyOptions, AsyncOptions, ValueOptions } from './options.ts';

const ASYNC_OPTIONS = ['concurrency', 'onProgress', 'signal', 'resultType'];
const DEFAULT_CONCURRENCY = 8;

/** Starts the calls in row order. After a failure it starts no more, and waits for those in flight. */
async function callAll(
  { callback, source, inputs, args, results, fail }: Job,
  options: AsyncOptions,
): Promise<unknown[]> {
  const { concurrency = DEFAULT_CONCURRENCY, onProgress, signal } = options;
  const { keep } = results;
  const total = inputs.length;
  const values = new Array<unknown>(total);
  const readBlock = blockReader(inputs, source);
  const failures: unknown[] = [];
  let read: (row: number) => unknown;
  let next = 0;
  let done = 0;
  const work = async (): Promise<void> => {
    while (next < total && failures.length === 0 && !signal?.aborted) {
      const call = next++;
      if (call % BLOCK_ROWS === 0) read = inputReader(inputs, readBlock(call));
      try {
        const value = await callback(read(call % BLOCK_ROWS), ...args);
        values[call] = keep ? keep(value) : value;
      } catch (cause) {
        failures.push(fail(cause, call));
        return;
      }
      done++;
      if (!signal?.aborted) onProgress?.({ done, total });
    }
  };
  const workers = Array.from({ length: Math.min(concurrency, total) }, () =>
    work().catch((error) => failures.push(error)),
  );
  await Promise.all(workers);
  if (failures.length > 0) throw failures[0];
  return values;
}

/** Rejects as soon as the signal aborts, even if a call in flight never settles. */
function unlessAborted<T>(start: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal!.reason);
    signal?.addEventListener('abort', abort, { once: true });
    start()
      .finally(() => signal?.removeEventListener('abort', abort))
      .then(resolve, reject);
  });
}

function checkAsyncOptions({ concurrency = DEFAULT_CONCURRENCY, onProgress, signal }: AsyncOptions): void {
  if (concurrency !== Infinity) checkInteger('concurrency', concurrency, 1);
  if (onProgress !== undefined) checkCallback('onProgress', onProgress);
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function') {
    throw new BlockframeError('BAD_OPTION', `signal must be an AbortSignal, not ${quote(signal)}.`);
  }
}

/**
 * Awaits a function for each value of a Series or row of a frame, a few at a time. Results keep the rows' order.
 * @example await applyAsync(df, (row) => geocode(row.address), { concurrency: 4, signal })
 */
export async function applyAsync(
  table: Table,
  operation: (input: Unchecked, ...args: Unchecked[]) => unknown,
  options: ApplyOptions & ValueOptions & AsyncOptions = {},
): Promise<Unchecked> {
  checkOptions('applyAsync', options, [
    ...new Set([...(isFrame(table) ? FRAME_OPTIONS : VALUE_OPTIONS), ...ASYNC_OPTIONS]),
  ]);
  checkApplyOptions(options);
  checkChoice('axis', options.axis ?? 1, [1]);
  checkAsyncOptions(options);
  const callback = checkCallback('applyAsync', operation);
  const job = isFrame(table)
    ? rowJob(selected(table, options.columns), callback, options)
    : valueJob(table, callback, seriesSettings(options));
  const values = await unlessAborted(() => callAll(job, options), options.signal);
  values.forEach((value, call) => job.results.set(call, value));
  return finishJob(job);
}
