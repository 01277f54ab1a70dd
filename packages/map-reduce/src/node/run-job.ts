import { resolve } from 'node:path';
import { isFrame } from '@blockframe/core';
import type { EngineCore, Frame, FrameData, OpenSchema, Options } from '@blockframe/core';
import { BlockframeError, listOf } from '@blockframe/core/kit';
import type { FileOptions, ReadOptions } from '@blockframe/io';
import { pathOf, writeFile } from '@blockframe/io/node';
import type { JobHost, JobRequest } from '../executors/executor.ts';
import { inlineExecutor } from '../executors/inline.ts';
import { checkJob } from '../job.ts';
import type { AnyJob } from '../job.ts';
import { collectParts } from '../result.ts';
import { readRunOptions } from '../run-job.ts';
import type { RunOptions } from '../run-job.ts';
import type { Size } from '../size.ts';
import type { Split } from '../stages/map.ts';
import { loadJob } from './bundle.ts';
import { readSplit, scanPiece, splitFiles } from './file-splits.ts';
import type { FilePiece, ScannedPiece } from './file-splits.ts';
import { checkOutput, forFormat } from './output-file.ts';
import { scratchFolder } from './scratch.ts';
import { threadsPlugin } from './threads.ts';

/** A frame, or paths and globs. */
export type JobInput = FrameData | string | URL | readonly (string | URL)[];

export interface NodeRunOptions extends RunOptions {
  /** Writes the result to this file, in the format that its extension names, and returns nothing. */
  out?: string | URL;
  /** As for `readFile`. */
  readOptions?: ReadOptions;
  /** As for `writeFile`. */
  writeOptions?: FileOptions;
  /** What the shuffle may hold before it spills to disk; by default, half of the machine's memory. */
  memoryLimit?: Size;
  /** Where it spills; by default, the system's temporary folder. */
  tempDir?: string;
  /** For a package that bundles this one: where the workers find it. */
  host?: JobHost;
}

const INLINE_SPLIT_BYTES = 1 << 26;

async function* readSplits(request: JobRequest): AsyncGenerator<Split> {
  const { engine, input } = request;
  if (isFrame(input)) return yield { frame: input };
  const scratch = scratchFolder();
  const folder = scratch.path;
  const scanAll = async (pieces: readonly FilePiece[]): Promise<ScannedPiece[]> => {
    const scanned: ScannedPiece[] = [];
    for (const piece of pieces) scanned.push(await scanPiece(engine, piece, folder));
    return scanned;
  };
  try {
    const splits = await splitFiles(request, { folder, splitBytes: () => INLINE_SPLIT_BYTES, scanAll });
    for (const split of splits) yield readSplit(engine, split, folder);
  } finally {
    scratch.remove();
  }
}

/**
 * Runs a job on a frame or on files. The path of a job module runs on threads; a job itself runs inline.
 * @example await runJob(engine, 'count-words.ts', 'logs/*.csv', { out: 'counts.parquet', memoryLimit: '2GB' })
 */
export function runJob(
  engine: EngineCore,
  job: AnyJob | string | URL,
  input: JobInput,
  options: NodeRunOptions & { out: string | URL },
): Promise<void>;
export function runJob<P>(
  engine: EngineCore<P>,
  job: AnyJob | string | URL,
  input: JobInput,
  options?: NodeRunOptions,
): Promise<Frame<OpenSchema, P>>;
export async function runJob(
  engine: EngineCore,
  source: AnyJob | string | URL,
  given: JobInput,
  options: NodeRunOptions = {},
): Promise<FrameData | void> {
  const job =
    typeof source === 'string' || source instanceof URL ? resolve(pathOf(source, 'A job module')) : checkJob(source);
  const input = isFrame(given)
    ? given
    : listOf(given).map((path) => pathOf(path, 'The input is a frame or files. A file'));
  if (!isFrame(input) && input.length === 0)
    throw new BlockframeError('BAD_INPUT', 'The list of input files is empty.');
  const { executor, common } = readRunOptions(
    engine.registry.executors.has('threads') ? engine : engine.use(threadsPlugin()),
    options,
    typeof job === 'string' ? 'threads' : inlineExecutor,
    ['out', 'readOptions', 'writeOptions', 'host'],
  );
  const { host = { from: import.meta.url, runtime: '@blockframe/map-reduce/node' }, writeOptions = {} } = options;
  const out = options.out === undefined ? undefined : pathOf(options.out, 'The output');
  const request: JobRequest = {
    ...common,
    engine,
    job,
    host,
    input,
    out,
    readOptions: (options.readOptions ?? {}) as Options,
    loadJob: async () => (typeof job === 'string' ? loadJob(job, host) : job),
    splits: () => readSplits(request),
  };
  if (out === undefined) return collectParts(isFrame(input) ? input.engine : engine, executor.run(request));
  if (executor.writesOutput) return void (await executor.run(request)[Symbol.asyncIterator]().next());
  checkOutput(engine, out, writeOptions);
  await writeFile(out, forFormat(engine, executor.run(request)), writeOptions);
}
