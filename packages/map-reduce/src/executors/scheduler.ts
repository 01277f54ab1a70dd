import { BlockframeError, escapeControls } from '@blockframe/core/kit';
import { checkCloneable } from '../shuffle/pack.ts';
import { unpackError } from '../stages/failure.ts';
import type { JobRequest, Progress } from './executor.ts';
import type { Broadcast, Task, TaskMessage, TaskReply } from './tasks.ts';

/** Threads or Web Workers. `run` rejects only when the worker died, and the pool then replaces it. */
export interface WorkerPool {
  readonly size: number;
  run(message: TaskMessage): Promise<TaskReply>;
}

/** A task, which is made only when its turn comes, and its share of the stage's progress. */
export interface Work {
  readonly weight: number;
  /** The rows that its stage will report having taken, if known. */
  readonly rows?: number;
  task(): Task;
}

const ATTEMPTS = 3;
/** How long tasks that were called off get to close their instances. */
const GRACE_MS = 2000;

/** Hands tasks to a pool: so many at once, again if their worker dies, and no more after a failure or an abort. */
export class Scheduler {
  private readonly pool: WorkerPool;
  private readonly request: JobRequest;
  private readonly channel: BroadcastChannel;
  private readonly rowListeners = new Map<number, (rows: number) => void>();
  private nextId = 0;

  constructor(pool: WorkerPool, request: JobRequest) {
    checkCloneable('params', request.params);
    this.pool = pool;
    this.request = request;
    this.channel = new BroadcastChannel(`blockframe-${crypto.getRandomValues(new Uint32Array(4)).join('-')}`);
    this.channel.onmessage = ({ data }: MessageEvent<Broadcast>) => {
      if (data !== 'stop') this.rowListeners.get(data.id)?.(data.rows);
    };
  }

  /** The results, in the order of the work. `onResult` sees each as it arrives. */
  async runAll<Result>(
    stage: Progress['stage'] | null,
    work: readonly Work[],
    atOnce: number = this.pool.size,
    onResult?: (result: Result, position: number) => void,
  ): Promise<Result[]> {
    const { signal, onProgress } = this.request;
    signal?.throwIfAborted();
    const failed = new AbortController();
    const stopped = new Promise((resolve) => failed.signal.addEventListener('abort', resolve));
    const abort = (): void => failed.abort(signal!.reason);
    signal?.addEventListener('abort', abort);

    const total = work.reduce((sum, { weight }) => sum + weight, 0);
    const credited = work.map(() => 0);
    let done = 0;
    const credit = (position: number, share: number): void => {
      const gain = Math.round(Math.min(share, 1) * work[position].weight) - credited[position];
      if (gain <= 0 || !stage || failed.signal.aborted) return;
      credited[position] += gain;
      try {
        onProgress?.({ stage, done: (done += gain), total });
      } catch (error) {
        failed.abort(error);
      }
    };

    const results: Result[] = [];
    let next = 0;
    const lane = async (): Promise<void> => {
      while (next < work.length && !failed.signal.aborted) {
        const position = next++;
        const onRows = (rows: number): void => credit(position, rows / (work[position].rows ?? Infinity));
        results[position] = (await this.attempt(work[position].task(), onRows, failed.signal)) as Result;
        onResult?.(results[position], position);
        credit(position, 1);
      }
    };
    const lanes = Promise.all(Array.from({ length: atOnce }, () => lane().catch((error) => failed.abort(error))));
    await Promise.race([lanes, stopped]);
    signal?.removeEventListener('abort', abort);
    if (failed.signal.aborted) await this.callOff(lanes);
    failed.signal.throwIfAborted();
    return results;
  }

  close(): void {
    this.channel.close();
  }

  private async attempt(task: Task, onRows: (rows: number) => void, stop: AbortSignal): Promise<unknown> {
    for (let attempt = 1; ; attempt++) {
      const id = this.nextId++;
      let taken = 0;
      this.rowListeners.set(id, (rows) => onRows((taken += rows)));
      const message = { task, params: this.request.params, channel: this.channel.name, id };
      const reply = await this.pool.run(message).catch((death: Error) => ({ death }));
      this.rowListeners.delete(id);
      if ('result' in reply) return reply.result;
      if ('error' in reply) throw unpackError(reply.error);
      if (attempt < ATTEMPTS && !stop.aborted) continue;
      const doing = task.kind === 'describe' ? 'while loading the job' : `in the same ${task.kind} task`;
      const text = `A worker died ${attempt} times ${doing}: ${escapeControls(String(reply.death?.message ?? reply.death))}`;
      throw new BlockframeError('WORKER_DIED', text, { cause: reply.death });
    }
  }

  /** Repeats itself, because a task that is only starting is not listening yet. */
  private async callOff(lanes: Promise<unknown>): Promise<void> {
    const stop = (): void => this.channel.postMessage('stop' satisfies Broadcast);
    stop();
    const repeat = setInterval(stop, 50);
    let timer: ReturnType<typeof setTimeout> | undefined;
    await Promise.race([lanes, new Promise((resolve) => (timer = setTimeout(resolve, GRACE_MS)))]);
    clearInterval(repeat);
    clearTimeout(timer);
  }
}
