import type { EngineCore } from '@blockframe/core';
import { BlockframeError, quote } from '@blockframe/core/kit';
import type { AnyJob } from '../job.ts';
import { planJob } from '../plan.ts';
import type { JobPlan } from '../plan.ts';

/** One run of a job, as the stages in one thread or process see it. */
export interface JobRun {
  /** The engine whose methods the batches have. */
  readonly engine: EngineCore;
  readonly plan: JobPlan;
  readonly params: object;
  readonly signal?: AbortSignal;
  /** Called now and then with the rows that a mapper or a reducer has taken since the last call. */
  readonly onRows?: (stage: 'map' | 'reduce', rows: number) => void;
}

/**
 * What the stage runners take. `engine` serves unless the job names its own; `params` go over the job's.
 * @example const run = startRun(engine, job, { params: { minLength: 3 } });
 */
export function startRun(
  engine: EngineCore,
  job: AnyJob,
  { params = {}, signal, onRows }: Partial<Pick<JobRun, 'params' | 'signal' | 'onRows'>> = {},
): JobRun {
  const unknown = job.params && Object.keys(params).find((name) => !Object.hasOwn(job.params, name));
  if (unknown !== undefined) {
    const known = Object.keys(job.params).map(quote).join(', ') || 'none';
    throw new BlockframeError('BAD_OPTION', `The job has no param ${quote(unknown)}. It declares: ${known}.`);
  }
  return { engine: job.engine ?? engine, plan: planJob(job), params: { ...job.params, ...params }, signal, onRows };
}

const PAUSE_EVERY_MS = 50;

const nextTurn = (): Promise<void> => new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));

/** Reports progress, and lets the event loop turn now and then, since only then can an abort arrive. */
export class Pacer {
  private rows = 0;
  private lastPause = performance.now();
  private readonly run: JobRun;
  private readonly stage: 'map' | 'reduce' | null;

  constructor(run: JobRun, stage: 'map' | 'reduce' | null) {
    this.run = run;
    this.stage = stage;
  }

  /** Returns a promise when it is time to pause. */
  advance(rows: number): Promise<void> | undefined {
    const { signal, onRows } = this.run;
    if (!signal && !onRows) return undefined;
    signal?.throwIfAborted();
    this.rows += rows;
    return performance.now() - this.lastPause < PAUSE_EVERY_MS ? undefined : this.pause();
  }

  report(): void {
    if (this.stage && this.rows > 0) this.run.onRows?.(this.stage, this.rows);
    this.rows = 0;
  }

  private async pause(): Promise<void> {
    this.report();
    await nextTurn();
    this.lastPause = performance.now();
    this.run.signal?.throwIfAborted();
  }
}
