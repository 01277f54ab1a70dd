import type { ReadOptions } from '@blockframe/io';
import { readFile as readWith } from '@blockframe/io/node';
import { engine } from './engine.ts';
import { prepareFile } from './node/prepare.ts';
import type { PrepareFileOptions } from './node/prepare.ts';
import type { PrepareInput } from './prepare/inputs/open.ts';
import type { Prepared } from './prepare/job.ts';
import type { PrepareReport } from './prepare/report.ts';
import type { Frame } from './types.ts';

export { writeFile } from '@blockframe/io/node';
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

/**
 * Reads a file, unpacks the columns that hold JSON, shrinks the table with no loss, and returns it or writes it.
 * A string is a path. Large inputs go through in chunks, on threads.
 * @example const { rows, bytesAfter } = await prepare('events.csv', { out: 'events.parquet' });
 */
export function prepare(
  input: URL | PrepareInput,
  options: PrepareFileOptions & ({ out: string | URL } | { reportOnly: true }),
): Promise<PrepareReport>;
export function prepare(
  input: URL | PrepareInput,
  options?: PrepareFileOptions & { out?: undefined },
): Promise<Prepared>;
export function prepare(input: URL | PrepareInput, options?: PrepareFileOptions): Promise<PrepareReport>;
export function prepare(input: URL | PrepareInput, options: PrepareFileOptions = {}): Promise<PrepareReport> {
  return prepareFile(engine, input, options);
}
