import type {
  EngineCore,
  Frame,
  FrameData,
  FrameMethods,
  OpenSchema,
  Plugin,
  Unchecked,
  WithPlugins,
} from '@blockframe/core';
import type { WorkerFactory } from './executors/executor.ts';
import { inlineExecutor } from './executors/inline.ts';
import { serveJob, webWorkersExecutor } from './executors/web-workers.ts';
import { defineJob } from './job.ts';
import type { AnyJob, Job, Stage } from './job.ts';
import { applyChunk, applyGroupChunks, mapReduce } from './map-reduce.ts';
import type { ApplyChunkOptions, GroupChunkOptions, MapReduceOptions } from './map-reduce.ts';
import { runJob } from './run-job.ts';
import type { RunOptions } from './run-job.ts';
import { withRunningOptions } from './running-options.ts';
import type { RunningOptions } from './running-options.ts';

export interface MapReduceFrame extends FrameMethods {
  /**
   * Applies the mapper to batches of rows, groups what it returns, and applies the reducer to each group.
   * @example await df.mapReduce(splitWords, (group) => [{ word: group.col('word').get(0), n: group.length }])
   */
  mapReduce(
    mapper?: Stage<Frame<this['$schema'], this['$plugins']>> | null,
    reducer?: Stage<Frame<OpenSchema, this['$plugins']>> | null,
    options?: MapReduceOptions<Frame<OpenSchema, this['$plugins']>>,
  ): Promise<Frame<OpenSchema, this['$plugins']>>;
  /**
   * Applies a function or a class to batches of rows, and joins what it returns.
   * @example await df.applyChunk(async (batch) => batch.assign({ score: await score(batch) }), { batchRows: 100 })
   */
  applyChunk(
    stage: Stage<Frame<this['$schema'], this['$plugins']>>,
    options?: ApplyChunkOptions,
  ): Promise<Frame<OpenSchema, this['$plugins']>>;
}

export interface MapReduceGroupBy extends FrameMethods {
  /**
   * Applies a function or a class to each group's rows, and joins what it returns.
   * @example await df.groupby('user').applyChunk((group) => group.head(3), { orderCols: 'time' })
   */
  applyChunk(
    stage: Stage<Frame<this['$schema'], this['$plugins']>>,
    options?: GroupChunkOptions,
  ): Promise<Frame<OpenSchema, this['$plugins']>>;
}

export interface MapReduceFunctions extends WithPlugins {
  /**
   * Checks a job and types its stages. A module that exports one by default runs on any executor.
   * @example export default defineJob({ mapper: countWords, reducer: Total, groupCols: 'word' });
   */
  defineJob<Params extends object = Record<string, Unchecked>, P = this['$plugins']>(
    job: Job<Params, NoInfer<P>> & { engine?: EngineCore<P> },
  ): Job<Params, P>;
  /**
   * A copy of a stage that says what one running instance needs, so that an executor runs only as many as fit.
   * @example const mapper = withRunningOptions({ cpu: 2, memory: '1GB' }, embedText);
   */
  withRunningOptions<S extends Stage<Unchecked>>(options: RunningOptions, stage: S): S;
  /**
   * Runs a job on a frame: inline, or on Web Workers if the job is a function that starts one.
   * @example await runJob(() => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }), df)
   */
  runJob(
    job: AnyJob | WorkerFactory,
    input: FrameData,
    options?: RunOptions,
  ): Promise<Frame<OpenSchema, this['$plugins']>>;
  /**
   * Makes this Web Worker run the tasks of a job. Call it once, in the worker's entry.
   * @example import job from './count-words.ts'; serveJob(job);
   */
  serveJob(job: AnyJob): void;
}

export interface MapReduceTypes {
  frame: MapReduceFrame;
  groupBy: MapReduceGroupBy;
  functions: MapReduceFunctions;
}

/**
 * Adds `mapReduce`, `applyChunk`, jobs, and the executors `inline` and `webWorkers`.
 * @example const bf = createEngine(mapReducePlugin());
 */
export const mapReducePlugin = (): Plugin<MapReduceTypes> => ({
  name: 'map-reduce',
  frame: { mapReduce, applyChunk },
  groupBy: { applyChunk: applyGroupChunks },
  functions: { runJob, serveJob },
  constants: { defineJob, withRunningOptions },
  executors: { inline: inlineExecutor, webWorkers: webWorkersExecutor },
});
