import type { EngineCore, Frame, FrameData, OpenSchema, Unchecked } from '@blockframe/core';
import { BlockframeError, quote } from '@blockframe/core/kit';
import { planJob } from './plan.ts';

/** What a stage returns: a frame, records or nothing. */
export type StageResult = FrameData | readonly object[] | null | undefined | void;

export interface StageContext<Params = Unchecked> {
  /** True exactly on the last batch of a mapper's task, or of a group. */
  readonly end: boolean;
  readonly params: Params;
  /** Aborted when the job is given up, for a stage that waits on something. */
  readonly signal: AbortSignal | undefined;
}

export type StageFunction<Batch = Frame, Params = Unchecked> = (
  batch: Batch,
  context: StageContext<Params>,
) => StageResult | PromiseLike<StageResult>;

export interface StageInstance<Batch = Frame, Params = Unchecked> {
  call: StageFunction<Batch, Params>;
  close?(): unknown;
}

/** A mapper, combiner or reducer: a function, or a class whose constructor gets the job's `params`. */
export type Stage<Batch = Frame, Params = Unchecked> =
  StageFunction<Batch, Params> | (new (params: Params) => StageInstance<Batch, Params>);

export type Dtypes = Readonly<Record<string, string>>;

/** How the rows are batched, grouped, typed and labelled. */
export interface JobOptions<Batch = Frame, Params = Unchecked> {
  /** The key; all the mapped columns if left out. */
  groupCols?: string | readonly string[];
  /** The order of a group's rows. Ties stay in input order. */
  orderCols?: string | readonly string[];
  /** One for all of `orderCols`, or one a column. */
  ascending?: boolean | readonly boolean[];
  /** Shrinks each task's mapped rows, group by group, before the shuffle. It takes and returns the mapper's shape. */
  combiner?: Stage<Batch, Params> | null;
  /** The most rows in a batch of a mapper or a class: 1024, or null for no limit. */
  batchRows?: number | null;
  mapperBatchRows?: number | null;
  /** Also cuts the groups of a reducer or combiner that is a plain function. */
  reducerBatchRows?: number | null;
  /** Checked casts of the mapper's and the combiner's columns. */
  mapperDtypes?: Dtypes;
  reducerDtypes?: Dtypes;
  /** The column that becomes the labels of the mapped rows. */
  mapperIndex?: string | readonly string[];
  reducerIndex?: string | readonly string[];
  /** Label the result from 0. */
  ignoreIndex?: boolean;
}

/** What a job module exports by default. */
export interface Job<Params = Unchecked, P = unknown> extends JobOptions<Frame<OpenSchema, P>, Params> {
  mapper?: Stage<Frame<OpenSchema, P>, Params> | null;
  reducer?: Stage<Frame<OpenSchema, P>, Params> | null;
  /** The defaults of what a run passes as `params`. */
  params?: Params;
  /** The engine whose methods the batches have. */
  engine?: EngineCore<P>;
}

/** A job of any engine and any parameters. */
export type AnyJob = Job<Unchecked, Unchecked>;

/**
 * Checks a job and types its stages. A module that exports one by default runs on any executor.
 * @example export default defineJob({ mapper: countWords, reducer: Total, groupCols: 'word' });
 */
export function defineJob<Params extends object = Record<string, Unchecked>, P = unknown>(
  job: Job<Params, NoInfer<P>> & { engine?: EngineCore<P> },
): Job<Params, P> {
  planJob(checkJob(job));
  return job;
}

/** Returns `job` if it is an object, as a job module's default export must be. */
export function checkJob(job: unknown): AnyJob {
  if (typeof job === 'object' && job !== null && !Array.isArray(job)) return job;
  const message = `A job is an object, not ${quote(job)}. In a job module, write: export default defineJob({ mapper, reducer }).`;
  throw new BlockframeError('BAD_JOB', message);
}
