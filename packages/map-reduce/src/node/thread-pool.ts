import type { WorkerPool } from '../executors/scheduler.ts';

/** Starts `size` threads that run the default export of the module at `filename`. */
export async function startThreads(filename: string, size: number): Promise<WorkerPool & { close(): Promise<void> }> {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename,
    minThreads: size,
    maxThreads: size,
    // A thread that waits on an atomic runs none of the job's timers and sockets between tasks.
    useAtomics: false,
    // This flag is an error in a thread that starts from a file.
    execArgv: process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined,
  });
  // A thread that dies with no task loses nothing, and is replaced.
  pool.on('error', () => undefined);
  const watched = new WeakSet<object>();
  // The pool notices a thread that throws, but not one that exits, whose task would never settle.
  const watchThreads = (): void => {
    for (const thread of pool.threads.filter((thread) => !watched.has(thread))) {
      watched.add(thread);
      thread.once('exit', (code: number) => {
        if (pool.threads.includes(thread)) thread.emit('error', new Error(`Its thread exited with code ${code}.`));
      });
    }
  };
  watchThreads();
  return {
    size,
    run(message) {
      const reply = pool.run(message);
      watchThreads();
      return reply.finally(watchThreads);
    },
    close: () => pool.destroy(),
  };
}
