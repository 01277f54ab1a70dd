import { isFrame } from '@blockframe/core';
import type { FrameData, Plugin } from '@blockframe/core';
import { BlockframeError, quote } from '@blockframe/core/kit';
import { checkMapped, needsReduce, resultParts } from '../result.ts';
import { tasksAtOnce } from '../running-options.ts';
import { EMPTY_SCHEMA, mergeSchemas } from '../schema.ts';
import type { Schema } from '../schema.ts';
import { rowsWithin, sliceFrame } from '../shuffle/blocks.ts';
import { packFrame } from '../shuffle/pack.ts';
import type { SpillStore } from '../shuffle/sort.ts';
import type { JobRequest } from './executor.ts';
import { Scheduler } from './scheduler.ts';
import type { Work, WorkerPool } from './scheduler.ts';
import { readBlocks } from './tasks.ts';
import type { Description, Limits, SplitSource, TaskOutput } from './tasks.ts';

/** One map task's input. */
export interface PlannedSplit extends Omit<Work, 'task'> {
  source(): SplitSource;
}

export interface CoordinatorOptions {
  readonly memoryLimit: number;
  readonly store?: SpillStore;
  /** Cuts input files into splits of at most about `bytes`. */
  splitFiles?(scheduler: Scheduler, bytes: number): Promise<PlannedSplit[]>;
}

/** Several tasks for each worker even out their speeds. */
export const TASKS_PER_WORKER = 8;
const PARTITIONS_PER_WORKER = 2;
/** Larger splits gain nothing, and a retry would lose more. */
const LARGEST_SPLIT = 1 << 24;
/** The share of the limit for output that waits in memory. It is copied once more on its way to a worker. */
const HELD_SHARE = 1 / 8;
/** The share for rows being worked on, of which sorting and the garbage collector's delay make several copies. */
const WORKING_SHARE = 1 / 8;

function splitFrame(frame: FrameData, workers: number, batchRows: number, bytes: number): PlannedSplit[] {
  const { length } = frame.labels;
  const wanted = Math.min(Math.ceil((length || 1) / (workers * TASKS_PER_WORKER)), rowsWithin(frame, bytes));
  // Whole batches, so that the mapper gets the same ones as it does inline.
  const step = batchRows === Infinity ? wanted : Math.ceil(wanted / batchRows) * batchRows;
  const splits: PlannedSplit[] = [];
  for (let firstRow = 0; firstRow < Math.max(length, 1); firstRow += step) {
    const rows = Math.min(step, length - firstRow);
    const source = (): SplitSource => ({ rows: packFrame(sliceFrame(frame, firstRow, firstRow + rows)), firstRow });
    splits.push({ weight: rows, rows, source });
  }
  return splits;
}

const BATCH_SLOTS = ['series', 'frame', 'groupBy', 'rolling', 'accessors', 'reducers', 'ufuncs', 'dtypes'] as const;

function checkEngine(callers: readonly Plugin[], { plugins }: Description): void {
  const absent = callers.find(
    (plugin) => plugins?.includes(plugin.name) === false && BATCH_SLOTS.some((slot) => plugin[slot]),
  );
  if (!absent) return;
  const message = `The workers' engine lacks plugin ${quote(absent.name)}. Name the engine in the job: defineJob({ engine, ... }).`;
  throw new BlockframeError('MISSING_PLUGIN', message);
}

const schemaOfAll = (outputs: readonly TaskOutput[]): Schema =>
  outputs.map(({ schema }) => schema).reduce(mergeSchemas, EMPTY_SCHEMA);

/** Runs a job on a pool of workers: map tasks, a reduce task for each partition, and a merge by key. */
export async function* coordinate(
  request: JobRequest,
  pool: WorkerPool,
  { memoryLimit, store, splitFiles }: CoordinatorOptions,
): AsyncGenerator<FrameData> {
  const { engine, input } = request;
  const scheduler = new Scheduler(pool, request);
  try {
    const [description] = await scheduler.runAll<Description>(null, [
      { weight: 0, task: () => ({ kind: 'describe' }) },
    ]);
    checkEngine((isFrame(input) ? input.engine : engine).plugins, description);
    const { outline } = description;
    const mappers = tasksAtOnce(outline.needs.map, pool.size, memoryLimit);
    const reducers = tasksAtOnce(outline.needs.reduce, pool.size, memoryLimit);
    const partitions = outline.reducer && reducers > 1 ? PARTITIONS_PER_WORKER * reducers : 1;
    const budget = (WORKING_SHARE * memoryLimit) / pool.size;
    let heldBytes = 0;
    const limits = (): Limits => ({
      budget,
      partitions,
      keepBytes: (HELD_SHARE * memoryLimit - heldBytes) / pool.size,
    });
    const hold = ({ keptBytes }: TaskOutput): void => void (heldBytes += keptBytes);

    const splitBytes = Math.min(budget / 4, LARGEST_SPLIT);
    const splits = isFrame(input)
      ? splitFrame(input, mappers, outline.mapper.batchRows, splitBytes)
      : await splitFiles!(scheduler, splitBytes);
    const mapWork = splits.map((split): Work => ({
      ...split,
      task: () => ({ kind: 'map', source: split.source(), ...limits() }),
    }));
    let outputs = await scheduler.runAll<TaskOutput>('map', mapWork, mappers, hold);
    const mapped = schemaOfAll(outputs);
    checkMapped(outline, mapped);

    let runs = [outputs.flatMap(({ blocks }) => blocks[0])];
    if (needsReduce(outline, mapped)) {
      const inputs = Array.from({ length: partitions }, (_, p) => ({
        blocks: outputs.flatMap(({ blocks }) => blocks[p]),
        rows: outputs.reduce((total, { rows }) => total + rows[p], 0),
      }));
      // The largest first, so that a heavy key does not start last.
      const filled = inputs.filter(({ rows }) => rows > 0).sort((a, b) => b.rows - a.rows);
      const reduceWork = filled.map(({ blocks, rows }): Work => ({
        weight: rows,
        rows,
        task: () => ({ kind: 'reduce', blocks, schema: mapped, ...limits() }),
      }));
      outputs = runs = [];
      outputs = await scheduler.runAll<TaskOutput>('reduce', reduceWork, reducers, (output, position) => {
        hold(output);
        for (const block of filled[position].blocks.splice(0)) if (typeof block === 'string') store!.remove(block);
      });
      runs = outputs.map(({ blocks }) => blocks[0]);
    }
    const origin = isFrame(input) ? input.engine : engine;
    const blocks = runs.map((run) => readBlocks(origin, run, store));
    for (const part of resultParts(origin, outline, schemaOfAll(outputs), blocks)) {
      request.signal?.throwIfAborted();
      yield part;
    }
  } finally {
    scheduler.close();
  }
}
