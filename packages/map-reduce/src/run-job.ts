import { isFrame } from '@blockframe/core';
import type { EngineCore, Frame, FrameData, OpenSchema } from '@blockframe/core';
import { BlockframeError, checkOptions, lookUp, quote } from '@blockframe/core/kit';
import type { Executor, JobRequest, Monitoring, WorkerFactory } from './executors/executor.ts';
import { checkJob } from './job.ts';
import type { AnyJob } from './job.ts';
import { collectParts } from './result.ts';

export interface RunOptions extends Monitoring {
  /** An executor, or the name under which a plugin registered it. By default it follows from how the job is given. */
  executor?: string | Executor;
  /** Plain data for the stages, over the job's own `params`. */
  params?: object;
  /** The most workers; by default, one for each core. */
  threads?: number;
  /** An executor may add options of its own. */
  [option: string]: unknown;
}

export const MONITORING_OPTIONS = ['signal', 'onProgress'];

export function checkMonitoring({ signal, onProgress }: Monitoring): void {
  if (signal != null && typeof signal.throwIfAborted !== 'function') {
    throw new BlockframeError(
      'BAD_OPTION',
      `signal takes an AbortSignal, such as controller.signal, not ${quote(signal)}.`,
    );
  }
  if (onProgress != null && typeof onProgress !== 'function') {
    throw new BlockframeError('BAD_OPTION', `onProgress takes a function, not ${quote(onProgress)}.`);
  }
}

type CommonRequest = Pick<JobRequest, 'engine' | 'params' | 'options' | 'signal' | 'onProgress'>;

/** Checks a run's options, and parts the executor's own from the rest. */
export function readRunOptions(
  engine: EngineCore,
  runOptions: RunOptions,
  fallback: string | Executor,
  more: readonly string[] = [],
): { executor: Executor; common: CommonRequest } {
  const { executor: chosen = fallback, params = {}, signal, onProgress } = runOptions;
  const executor = (typeof chosen === 'string' ? lookUp(engine.registry, 'executors', chosen) : chosen) as Executor;
  checkOptions('runJob', runOptions, ['executor', 'params', ...MONITORING_OPTIONS, ...more, ...executor.options]);
  if (typeof params !== 'object' || params === null || Array.isArray(params)) {
    throw new BlockframeError('BAD_OPTION', `params takes { name: value }, not ${quote(params)}.`);
  }
  checkMonitoring(runOptions);
  signal?.throwIfAborted();
  const options = Object.fromEntries(executor.options.map((name) => [name, runOptions[name]]));
  return { executor, common: { engine, params, options, signal, onProgress } };
}

/**
 * Runs a job on a frame: inline, or on Web Workers if the job is a function that starts one.
 * For job modules, threads and files, see `runJob` in the `/node` entry.
 * @example await runJob(engine, () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }), df)
 */
export async function runJob<P>(
  engine: EngineCore<P>,
  job: AnyJob | WorkerFactory,
  input: FrameData,
  options: RunOptions = {},
): Promise<Frame<OpenSchema, P>> {
  if (!isFrame(input) || typeof job === 'string' || job instanceof URL) {
    const message =
      'This runJob takes a job and a frame. For a job module or files, import runJob from the /node entry.';
    throw new BlockframeError('BAD_INPUT', message);
  }
  const { executor, common } = readRunOptions(engine, options, typeof job === 'function' ? 'webWorkers' : 'inline');
  const loadJob = async (): Promise<AnyJob> => checkJob(job);
  const parts = executor.run({ ...common, job, input, readOptions: {}, loadJob, splits: () => [{ frame: input }] });
  return (await collectParts(input.engine, parts)) as Frame<OpenSchema, P>;
}
