import { isFrame } from '@blockframe/core';
import type { EngineCore } from '@blockframe/core';
import { BlockframeError, checkInteger } from '@blockframe/core/kit';
import { checkJob } from '../job.ts';
import type { AnyJob } from '../job.ts';
import { coordinate } from './coordinator.ts';
import type { Executor, WorkerFactory } from './executor.ts';
import type { WorkerPool } from './scheduler.ts';
import { answerTask } from './tasks.ts';
import type { TaskMessage, TaskReply } from './tasks.ts';

/** With no disk to spill to, this only sizes the tasks and bounds the stages that state their memory. */
const NOMINAL_MEMORY = 2 ** 31;

/** One Web Worker, which takes one task at a time. */
class WebWorker {
  dead: Error | undefined;
  private readonly worker: ReturnType<WorkerFactory>;
  private readonly ready: Promise<unknown>;
  private waiter: { resolve(reply: TaskReply): void; reject(error: Error): void } | undefined;

  constructor(start: WorkerFactory) {
    this.worker = start();
    this.ready = this.reply();
    this.worker.addEventListener('message', ({ data }) => {
      if (data?.blockframe === 'closed') this.stop('It closed itself.');
      else if (data?.blockframe) this.waiter?.resolve(data.blockframe as TaskReply);
    });
    this.worker.addEventListener('error', (event) => {
      event.preventDefault();
      this.stop(event.message || 'Its script could not be loaded. Check the URL.');
    });
  }

  async run(message: TaskMessage): Promise<TaskReply> {
    await this.ready;
    this.worker.postMessage({ blockframe: message });
    return this.reply();
  }

  stop(reason: string): void {
    this.worker.terminate();
    this.waiter?.reject((this.dead = new Error(reason)));
  }

  private reply(): Promise<TaskReply> {
    return this.dead
      ? Promise.reject(this.dead)
      : new Promise((resolve, reject) => (this.waiter = { resolve, reject }));
  }
}

function startPool(start: WorkerFactory, size: number): WorkerPool & { close(): void } {
  const all: WebWorker[] = [];
  const idle: WebWorker[] = [];
  return {
    size,
    async run(message) {
      const worker = idle.pop() ?? all[all.push(new WebWorker(start)) - 1];
      const reply = await worker.run(message);
      idle.push(worker);
      return reply;
    },
    close: () => all.forEach((worker) => worker.stop('The job is over.')),
  };
}

/** The executor `webWorkers`, for a job that is given as a function that starts a worker. */
export const webWorkersExecutor: Executor = {
  options: ['threads'],
  async *run(request) {
    const { job, input, options } = request;
    if (typeof job !== 'function' || !isFrame(input)) {
      const message =
        'Web Workers take a frame, and as the job a function that starts a worker whose entry calls serveJob(job).';
      throw new BlockframeError('BAD_JOB', message);
    }
    const pool = startPool(
      job,
      checkInteger('threads', options.threads ?? globalThis.navigator?.hardwareConcurrency ?? 2, 1),
    );
    try {
      yield* coordinate(request, pool, { memoryLimit: NOMINAL_MEMORY });
    } finally {
      pool.close();
    }
  },
};

/**
 * Makes this Web Worker run the tasks of a job. Call it once, in the worker's entry.
 * @example import job from './count-words.ts'; serveJob(engine, job);
 */
export function serveJob(engine: EngineCore, job: AnyJob): void {
  checkJob(job);
  const scope = globalThis.self as unknown as MessagePort | undefined;
  if (!scope || 'document' in scope)
    throw new BlockframeError('BAD_JOB', "Call serveJob in a Web Worker's entry. Elsewhere, call runJob.");
  const send = (blockframe: unknown): void => scope.postMessage({ blockframe });
  scope.addEventListener('message', async ({ data }) => {
    if (data?.blockframe) send(await answerTask(engine, job, data.blockframe as TaskMessage));
  });
  // A page is not told when a worker closes itself, and would wait for ever.
  const close = scope.close.bind(scope);
  scope.close = () => {
    send('closed');
    close();
  };
  send('ready');
}
