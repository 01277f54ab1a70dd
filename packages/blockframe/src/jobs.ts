import { runJob as runOnEngine } from '@blockframe/map-reduce/node';
import type { JobInput, NodeRunOptions } from '@blockframe/map-reduce/node';
import type { AnyJob } from '@blockframe/map-reduce';
import { engine } from './engine.ts';
import type { Frame } from './types.ts';

export { threadHandler } from '@blockframe/map-reduce/node';
export type { JobInput, NodeRunOptions };

type JobSource = AnyJob | string | URL;

/**
 * Runs a job on a frame or on files. The path of a job module runs on threads; a job itself runs inline.
 * @example await runJob('count-words.ts', 'logs/*.csv', { out: 'counts.parquet', memoryLimit: '2GB' })
 */
export function runJob(job: JobSource, input: JobInput, options: NodeRunOptions & { out: string | URL }): Promise<void>;
export function runJob(job: JobSource, input: JobInput, options?: NodeRunOptions): Promise<Frame>;
export function runJob(job: JobSource, input: JobInput, options: NodeRunOptions = {}): Promise<Frame | void> {
  const host = { from: import.meta.url, runtime: 'blockframe/node', engine: 'blockframe' };
  return runOnEngine(engine, job, input, { host, ...options });
}
