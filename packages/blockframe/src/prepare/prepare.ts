import { isFrame } from '@blockframe/core';
import { engine as bundled } from '../engine.ts';
import { openInput } from './inputs/open.ts';
import type { PrepareInput } from './inputs/open.ts';
import { runPrepare } from './job.ts';
import type { Prepared } from './job.ts';
import { checkPrepareOptions } from './options.ts';
import type { PrepareOptions } from './options.ts';
import type { PrepareReport } from './report.ts';
import { memoryStore } from './runtime.ts';

/**
 * Reads a table, unpacks the columns that hold JSON, and shrinks it with no loss. It runs anywhere, in chunks.
 * `blockframe/node` has the same call for paths, with threads and an output file.
 * @example const { frame, bytesAfter } = await prepare(file, { onProgress: ({ fraction }) => show(fraction) });
 */
export async function prepare(
  input: PrepareInput,
  options: PrepareOptions & { reportOnly: true },
): Promise<PrepareReport>;
export async function prepare(input: PrepareInput, options?: PrepareOptions): Promise<Prepared>;
export async function prepare(input: PrepareInput, options: PrepareOptions = {}): Promise<PrepareReport> {
  checkPrepareOptions(options);
  const engine = options.engine ?? (isFrame(input) ? input.engine : bundled);
  const watched = options.onProgress ?? options.signal;
  const pause = (): Promise<void> => (watched ? new Promise((resolve) => setTimeout(resolve)) : Promise.resolve());
  return runPrepare(engine, await openInput(engine, input, options), options, { store: memoryStore(), pause });
}
