import { useEffect, useState } from 'preact/hooks';
import { USUAL_SETTINGS } from '../settings.ts';
import type { Settings } from '../settings.ts';
import type { Failure, Recipe } from '../worker/protocol.ts';
import type { Summary } from '../worker/summary.ts';
import { useTask } from './use-task.ts';
import type { Task } from './use-task.ts';
import { WorkerClient } from './worker-client.ts';
import type { Watch } from './worker-client.ts';

export const SAMPLE_ROWS = 200_000;

export interface Source {
  /** Tells one opening of a file from the next. */
  readonly key: number;
  readonly file: File;
  readonly isSample: boolean;
}

export interface Dataset {
  readonly source: Source;
  readonly recipe: Recipe;
  readonly summary: Summary;
  readonly worker: WorkerClient;
}

export interface Attempt {
  readonly source: Source;
  readonly settings: Settings;
  /** The column whose dtype is being changed. */
  readonly column?: string;
}

export interface Loader {
  readonly dataset?: Dataset;
  /** What is being loaded, or has just failed to. */
  readonly attempt?: Attempt;
  readonly task: Task;
  open(file: File): void;
  openSample(): void;
  load(attempt: Attempt): void;
}

let serial = 0;

/** Each table is made in a worker of its own, so the open one stays whole if the next fails or is cancelled. */
async function datasetFor({ source, settings, column }: Attempt, watch: Watch): Promise<Dataset> {
  const worker = new WorkerClient();
  const recipe = { id: serial++, file: source.file, settings };
  try {
    return { source, recipe, worker, summary: await worker.call('summary', recipe, watch) };
  } catch (error) {
    worker.stop();
    // Other options can take away a column whose dtype was chosen.
    const { code, column: gone } = error as Failure;
    const dtypes = new Map(settings.dtypes);
    if (code !== 'UNKNOWN_COLUMN' || column !== undefined || !dtypes.delete(gone!)) throw error;
    return datasetFor({ source, settings: { ...settings, dtypes } }, watch);
  }
}

export function useDataset(): Loader {
  const [dataset, setDataset] = useState<Dataset>();
  const [attempt, setAttempt] = useState<Attempt>();
  const task = useTask();
  useEffect(() => () => dataset?.worker.stop(), [dataset]);

  const make = async (next: Attempt, watch: Watch): Promise<void> => {
    setAttempt(next);
    setDataset(await datasetFor(next, watch));
  };
  const fresh = (file: File, isSample: boolean): Attempt => ({
    source: { key: serial++, file, isSample },
    settings: USUAL_SETTINGS,
  });
  const load = (next: Attempt): void => task.start((watch) => make(next, watch));
  const openSample = (): void =>
    task.start(async (watch) => {
      setAttempt(undefined);
      const worker = new WorkerClient();
      const file = await worker.call('sample', SAMPLE_ROWS, watch).finally(() => worker.stop());
      await make(fresh(file, true), watch);
    });
  const active = task.progress ?? task.failure;
  return { dataset, attempt: active && attempt, task, load, openSample, open: (file) => load(fresh(file, false)) };
}
