import { availableParallelism, totalmem } from 'node:os';
import { pathToFileURL } from 'node:url';
import type { Plugin } from '@blockframe/core';
import { BlockframeError, checkInteger, literal } from '@blockframe/core/kit';
import { coordinate, TASKS_PER_WORKER } from '../executors/coordinator.ts';
import type { CoordinatorOptions } from '../executors/coordinator.ts';
import type { Executor, JobRequest } from '../executors/executor.ts';
import type { Work } from '../executors/scheduler.ts';
import { parseSize } from '../size.ts';
import { bundleJob } from './bundle.ts';
import { pieceBytes, splitFiles } from './file-splits.ts';
import type { ScannedPiece } from './file-splits.ts';
import { diskStore, scratchFolder, writeScratch } from './scratch.ts';
import { startThreads } from './thread-pool.ts';

const MOST_THREADS = 1024;
/** Below this, a split costs more to hand out than to parse. */
const SMALLEST_SPLIT = 1 << 14;

/** Half of what the machine, or the container, has. */
const defaultMemoryLimit = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;

function fileSplitter(request: JobRequest, folder: string, threads: number): CoordinatorOptions['splitFiles'] {
  return async (scheduler, mostBytes) => {
    const splits = await splitFiles(request, {
      folder,
      splitBytes: (inputBytes) =>
        Math.min(mostBytes, Math.max(inputBytes / (threads * TASKS_PER_WORKER), SMALLEST_SPLIT)),
      scanAll: (pieces) => {
        const work = pieces.map((stored): Work => ({
          weight: pieceBytes(stored),
          task: () => ({ kind: 'scan', stored }),
        }));
        return scheduler.runAll<ScannedPiece>('scan', work);
      },
    });
    return splits.map((stored) => ({ weight: stored.rows, rows: stored.rows, source: () => ({ stored }) }));
  };
}

/** The executor `threads`: a job module on every core, with a shuffle that spills to disk. */
export const threadsExecutor: Executor = {
  options: ['threads', 'memoryLimit', 'tempDir'],
  async *run(request) {
    const { job: file, host, options } = request;
    if (typeof file !== 'string' || !host) {
      const message =
        'Closures cannot travel to a thread. Put the job in a module, with export default defineJob({ ... }), and pass its path to the runJob of the /node entry.';
      throw new BlockframeError('BAD_JOB', message);
    }
    const threads = checkInteger('threads', options.threads ?? availableParallelism(), 1);
    if (threads > MOST_THREADS)
      throw new BlockframeError('BAD_OPTION', `threads can be at most ${MOST_THREADS}, not ${threads}.`);
    const memoryLimit = parseSize('memoryLimit', options.memoryLimit ?? defaultMemoryLimit());
    const scratch = scratchFolder(options.tempDir as string | undefined);
    try {
      const folder = scratch.path;
      const main = [
        `import { threadHandler } from ${literal(host.runtime)};`,
        `export default threadHandler(${JSON.stringify({ file, folder })}, loadJob, engine);`,
      ].join('\n');
      const bundle = pathToFileURL(writeScratch(folder, await bundleJob(file, { host, main }), '.mjs'));
      // Turned on before the bundle loads, source maps make stacks name the job's own files.
      const entry = `process.setSourceMapsEnabled(true); export default (await import(${literal(bundle.href)})).default;`;
      const pool = await startThreads(writeScratch(folder, entry, '.mjs'), threads);
      try {
        yield* coordinate(request, pool, {
          memoryLimit,
          store: diskStore(folder),
          splitFiles: fileSplitter(request, folder, threads),
        });
      } finally {
        await pool.close();
      }
    } finally {
      scratch.remove();
    }
  },
};

/**
 * Registers the executor `threads`. The `runJob` of this entry adds it to an engine that lacks it.
 * @example const bf = createEngine(mapReducePlugin(), threadsPlugin());
 */
export const threadsPlugin = (): Plugin => ({ name: 'map-reduce-threads', executors: { threads: threadsExecutor } });
