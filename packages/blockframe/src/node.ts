import type { ReadOptions } from '@blockframe/io';
import { readFile as readWith } from '@blockframe/io/node';
import { engine } from './engine.ts';
import type { Frame } from './types.ts';

export { writeFile } from '@blockframe/io/node';
export { prepare } from './node/prepare.ts';
export type { PrepareFileOptions } from './node/prepare.ts';

/**
 * Reads a file in the format that its extension names.
 * @example await readFile('events.csv.gz', { usecols: ['id'] })
 */
export const readFile = (path: string | URL, options?: ReadOptions): Promise<Frame> => readWith(engine, path, options);
export { runJob, threadHandler } from './jobs.ts';
export type { JobInput, NodeRunOptions } from './jobs.ts';
export { sparkExecutor, sparkPlugin } from '@blockframe/map-reduce-spark';
export type { SparkOptions } from '@blockframe/map-reduce-spark';
