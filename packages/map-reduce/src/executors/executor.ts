import type { EngineCore, FrameData, Options } from '@blockframe/core';
import type { AnyJob } from '../job.ts';
import type { Split } from '../stages/map.ts';

/** How far a stage has come. `done` and `total` are rows, but bytes for `scan`, the first pass over files. */
export interface Progress {
  readonly stage: 'scan' | 'map' | 'reduce';
  readonly done: number;
  readonly total: number;
}

export interface Monitoring {
  /** Stops the job, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Starts a Web Worker whose entry calls `serveJob`. */
export type WorkerFactory = () => Pick<Worker, 'postMessage' | 'terminate' | 'addEventListener'>;

/** A job itself, the path or `file:` URL of its module, or a way to start a Web Worker that serves it. */
export type JobSource = AnyJob | string | URL | WorkerFactory;

/** Where the code that runs beside a job module is found. */
export interface JobHost {
  /** The path or `file:` URL of a module from which the names below, and `blockframe` in a job, resolve. */
  readonly from: string;
  /** A module that exports `threadHandler`, as `@blockframe/map-reduce/node` does. */
  readonly runtime: string;
  /** A module whose export `engine` serves the jobs that name no engine of their own. */
  readonly engine?: string;
}

/** What `runJob` hands to an executor. */
export interface JobRequest extends Monitoring {
  /** The caller's engine, to which the result belongs. */
  readonly engine: EngineCore;
  /** A module is given by its absolute path. */
  readonly job: Exclude<JobSource, URL>;
  /** In Node alone. */
  readonly host?: JobHost;
  /** A frame, or paths and globs as the caller wrote them. */
  readonly input: FrameData | readonly string[];
  /** For the reader of the input files. */
  readonly readOptions: Options;
  /** The output path, as the caller wrote it. */
  readonly out?: string;
  readonly params: object;
  /** The executor's own options. */
  readonly options: Options;
  /** The job, loaded into this thread. */
  loadJob(): Promise<AnyJob>;
  /** The input, read in this thread. */
  splits(): AsyncIterable<Split> | Iterable<Split>;
}

/**
 * A way to run jobs. A plugin registers one in the slot `executors`, and `runJob` finds it by that name.
 * @example const cluster = (): Plugin => ({ name: 'cluster', executors: { cluster: { options: ['url'], run } } });
 */
export interface Executor {
  /** The names of the options that it adds to those of `runJob`. */
  readonly options: readonly string[];
  /** Whether it writes `request.out` itself, and then yields nothing. Otherwise `runJob` writes the parts. */
  readonly writesOutput?: boolean;
  /** Yields the result in order, as one or more parts with the same columns and dtypes: see `resultParts`. */
  run(request: JobRequest): AsyncIterable<FrameData>;
}
