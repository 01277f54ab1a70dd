import type { Frame, FrameData, GroupByData, OpenSchema } from '@blockframe/core';
import { checkOptions } from '@blockframe/core/kit';
import type { SortedGroupOptions } from '@blockframe/core/kit';
import type { Monitoring } from './executors/executor.ts';
import { runInline } from './executors/inline.ts';
import type { AnyJob, Dtypes, JobOptions, Stage } from './job.ts';
import { JOB_OPTIONS } from './plan.ts';
import { collectParts } from './result.ts';
import { checkMonitoring, MONITORING_OPTIONS } from './run-job.ts';
import { checkStage } from './running-options.ts';

export interface MapReduceOptions<Batch = Frame> extends JobOptions<Batch>, Monitoring {}

export interface ApplyChunkOptions extends Monitoring {
  /** The most rows in a batch, or null for no limit. By default 1024, but a function gets a whole group. */
  batchRows?: number | null;
  /** Checked casts of the returned columns. */
  dtypes?: Dtypes;
  /** The returned column that becomes the labels. */
  index?: string | readonly string[];
  /** Label the result from 0. */
  ignoreIndex?: boolean;
}

export interface GroupChunkOptions extends ApplyChunkOptions, Pick<JobOptions, 'orderCols' | 'ascending'> {}

const CHUNK_OPTIONS = ['batchRows', 'dtypes', 'index', 'ignoreIndex', ...MONITORING_OPTIONS];

async function runOnFrame<P>(
  frame: FrameData,
  { signal, onProgress, ...job }: AnyJob & Monitoring,
  groups?: SortedGroupOptions,
): Promise<Frame<OpenSchema, P>> {
  checkMonitoring({ signal, onProgress });
  const parts = runInline(frame.engine, job, [{ frame }], { signal, onProgress, groups });
  return (await collectParts(frame.engine, parts)) as Frame<OpenSchema, P>;
}

/**
 * Applies the mapper to batches of rows, groups what it returns, and applies the reducer to each group.
 * @example await mapReduce(df, splitWords, (group) => [{ word: group.col('word').get(0), n: group.length }])
 */
export async function mapReduce<S, P>(
  frame: FrameData<S, P>,
  mapper?: Stage<Frame<S, P>> | null,
  reducer?: Stage<Frame<OpenSchema, P>> | null,
  options: MapReduceOptions<Frame<OpenSchema, P>> = {},
): Promise<Frame<OpenSchema, P>> {
  checkOptions('mapReduce', options, [...JOB_OPTIONS, ...MONITORING_OPTIONS]);
  return runOnFrame(frame, { ...options, mapper, reducer } as AnyJob);
}

/**
 * Applies a function or a class to batches of rows, and joins what it returns.
 * @example await applyChunk(df, async (batch) => batch.assign({ score: await score(batch) }), { batchRows: 100 })
 */
export async function applyChunk<S, P>(
  frame: FrameData<S, P>,
  stage: Stage<Frame<S, P>>,
  options: ApplyChunkOptions = {},
): Promise<Frame<OpenSchema, P>> {
  checkOptions('applyChunk', options, CHUNK_OPTIONS);
  const { dtypes, index, ...rest } = options;
  return runOnFrame(frame, { ...rest, mapper: checkStage('stage', stage), mapperDtypes: dtypes, mapperIndex: index });
}

/**
 * Applies a function or a class to each group's rows, and joins what it returns.
 * @example await applyGroupChunks(df.groupby('user'), (group) => group.head(3), { orderCols: 'time' })
 */
export async function applyGroupChunks<S, P>(
  { frame, keys, sort, dropna }: GroupByData<S, P>,
  stage: Stage<Frame<S, P>>,
  options: GroupChunkOptions = {},
): Promise<Frame<OpenSchema, P>> {
  checkOptions('applyChunk', options, [...CHUNK_OPTIONS, 'orderCols', 'ascending']);
  const { dtypes, index, ...rest } = options;
  const reducing = { reducerBatchRows: rest.batchRows, reducerDtypes: dtypes, reducerIndex: index };
  return runOnFrame(
    frame,
    { ...rest, ...reducing, reducer: checkStage('stage', stage), groupCols: keys },
    { sort, dropna },
  );
}
