import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { BlockframeError } from '@blockframe/core/kit';
import type { Tinypool } from 'tinypool';
import type { ChunkResult, ChunkTask } from '../prepare/chunk.ts';
import type { Crew } from '../prepare/runtime.ts';

/** A new thread has to compile the parsers again. One makes up for that over about this much input, several sooner. */
const WARM_UP_BYTES = 384 << 20;
/** One thread cuts the input for all, and cannot feed more than this. Each also costs about 100 MB. */
const MOST_BY_DEFAULT = 6;
/** Up to this many threads, the one that cuts has time for chunks too. */
const FEW_THREADS = 4;
/** Each has its next chunk at hand, since the cutting thread cannot answer while it works on one. */
const TASKS_PER_THREAD = 2;
const IDLE_MS = 2000;

const workerFile = (): URL => new URL('prepare-worker.js', import.meta.url);

/** For an input of `size` bytes. An application's bundle may lack the worker's file, and then has one thread. */
export function defaultThreads(size: number): number {
  const threads = Math.min(availableParallelism(), MOST_BY_DEFAULT);
  const repays = size * (threads - 1) >= WARM_UP_BYTES;
  return repays && existsSync(workerFile()) ? threads : 1;
}

/** Threads stay warm for a moment, for the next file. Idle ones never keep the process alive. */
const pools = new Map<number, { pool: Tinypool; users: number; timer?: NodeJS.Timeout }>();

async function borrowPool(size: number): Promise<[pool: Tinypool, giveBack: () => void]> {
  const { Tinypool } = await import('tinypool');
  const entry = pools.get(size) ?? {
    users: 0,
    pool: new Tinypool({
      filename: workerFile().href,
      minThreads: size,
      maxThreads: size,
      concurrentTasksPerWorker: TASKS_PER_THREAD,
      execArgv: [],
    }),
  };
  // A thread that dies fails its tasks, which is where that is reported.
  if (!pools.has(size)) entry.pool.on('error', () => undefined);
  pools.set(size, entry);
  clearTimeout(entry.timer);
  entry.users++;
  const retire = (): void => {
    pools.delete(size);
    void entry.pool.destroy();
  };
  return [entry.pool, () => void (--entry.users === 0 && (entry.timer = setTimeout(retire, IDLE_MS).unref()))];
}

/** `threads` in all, the calling one included where it has time to work. */
export async function hireCrew(threads: number): Promise<Crew & { dismiss(): Promise<void> }> {
  if (!existsSync(workerFile())) {
    throw new BlockframeError(
      'NO_WORKER',
      `Threads need ${workerFile().href}. Keep blockframe out of your bundle, or pass threads: 1.`,
    );
  }
  const helps = threads <= FEW_THREADS;
  const size = helps ? threads - 1 : threads;
  const [pool, giveBack] = await borrowPool(size);
  const running = new Set<Promise<unknown>>();
  return {
    depth: TASKS_PER_THREAD * threads + FEW_THREADS,
    offer(task, last) {
      if (helps && running.size >= (last ? 1 : TASKS_PER_THREAD) * size) return undefined;
      const given = task.block as { bytes: Uint8Array };
      // A CSV block has a buffer of its own. A JSON block is a view, which cannot be handed over.
      const block = task.recipe.kind === 'csv' ? given : { ...given, bytes: given.bytes.slice() };
      const outcome: Promise<ChunkResult | ChunkTask> = pool
        .run({ ...task, block }, { transferList: [block.bytes.buffer] as never })
        .catch((cause: Error) => {
          throw new BlockframeError('THREAD_FAILED', `A thread failed: ${cause.message}. Try fewer threads.`, {
            cause,
          });
        });
      const done: Promise<unknown> = outcome.catch(() => undefined).then(() => running.delete(done));
      running.add(done);
      return outcome;
    },
    async dismiss() {
      await Promise.all(running);
      giveBack();
    },
  };
}
