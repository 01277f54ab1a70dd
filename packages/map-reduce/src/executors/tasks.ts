import type { EngineCore, FrameData } from '@blockframe/core';
import type { AnyJob } from '../job.ts';
import type { JobOutline } from '../plan.ts';
import { EMPTY_SCHEMA, mergeSchemas, schemaOf } from '../schema.ts';
import type { Schema } from '../schema.ts';
import { cutFrame, frameBytes } from '../shuffle/blocks.ts';
import { packFrame, unpackFrame } from '../shuffle/pack.ts';
import type { PackedFrame } from '../shuffle/pack.ts';
import { partitionFrame } from '../shuffle/partition.ts';
import { sortBlocks } from '../shuffle/sort.ts';
import type { SpillStore } from '../shuffle/sort.ts';
import { packError } from '../stages/failure.ts';
import type { PackedError } from '../stages/failure.ts';
import { mapSplit } from '../stages/map.ts';
import type { Split } from '../stages/map.ts';
import { reduceGroups } from '../stages/reduce.ts';
import { Pacer, startRun } from '../stages/run.ts';
import type { JobRun } from '../stages/run.ts';

/** A block in memory, or its name in the spill store. */
export type StoredBlock = PackedFrame | string;

/** Rows of the input frame, or what a worker's `readSplit` takes. */
export type SplitSource = { readonly rows: PackedFrame; readonly firstRow: number } | { readonly stored: unknown };

export interface Limits {
  /** The bytes of rows that the task works on at a time. */
  readonly budget: number;
  /** The bytes of output that it may hand back in memory. The rest is spilled. */
  readonly keepBytes: number;
  readonly partitions: number;
}

/** What a worker is asked to do. A task changes nothing that another reads, so it can be run again. */
export type Task =
  | { readonly kind: 'describe' }
  | { readonly kind: 'scan'; readonly stored: unknown }
  | ({ readonly kind: 'map'; readonly source: SplitSource } & Limits)
  | ({ readonly kind: 'reduce'; readonly blocks: readonly StoredBlock[]; readonly schema: Schema } & Limits);

export interface TaskMessage {
  readonly task: Task;
  readonly params: object;
  /** The BroadcastChannel on which the job is called off and progress is reported. */
  readonly channel: string;
  readonly id: number;
}

export interface Description {
  readonly outline: JobOutline;
  /** The plugins of the worker's engine, unless the job names that engine itself. */
  readonly plugins: readonly string[] | null;
}

export interface TaskOutput {
  /** For each partition, its blocks in order. */
  readonly blocks: StoredBlock[][];
  readonly rows: number[];
  readonly schema: Schema;
  readonly keptBytes: number;
}

export type TaskReply = { readonly result: unknown } | { readonly error: PackedError };
export type Broadcast = 'stop' | { readonly id: number; readonly rows: number };

/** What a worker has besides the job. */
export interface WorkerFacilities {
  readonly store?: SpillStore;
  scan?(stored: unknown): Promise<unknown>;
  readSplit?(stored: unknown): Promise<Split>;
}

export function* readBlocks(
  engine: EngineCore,
  blocks: readonly StoredBlock[],
  store?: SpillStore,
): Generator<FrameData> {
  for (const block of blocks) yield unpackFrame(engine, typeof block === 'string' ? store!.read(block) : block);
}

async function storeOutput(
  output: AsyncIterable<FrameData>,
  route: (block: FrameData) => Iterable<[partition: number, rows: FrameData]>,
  { keepBytes, partitions }: Limits,
  store: SpillStore | undefined,
): Promise<TaskOutput> {
  const blocks = Array.from({ length: partitions }, (): StoredBlock[] => []);
  const counts = blocks.map(() => 0);
  let schema = EMPTY_SCHEMA;
  let keptBytes = 0;
  for await (const block of output) {
    schema = mergeSchemas(schema, schemaOf(block));
    for (const [partition, rows] of route(block)) {
      const bytes = frameBytes(rows);
      const spills = store && keptBytes + bytes > keepBytes;
      blocks[partition].push(spills ? store.write(packFrame(rows)) : packFrame(rows));
      counts[partition] += rows.labels.length;
      if (!spills) keptBytes += bytes;
    }
  }
  return { blocks, rows: counts, schema, keptBytes };
}

async function* paced(run: JobRun, blocks: Iterable<FrameData>): AsyncGenerator<FrameData> {
  const pacer = new Pacer(run, null);
  for (const block of blocks) {
    await pacer.advance(0);
    yield block;
  }
}

async function runTask(job: AnyJob, run: JobRun, task: Task, facilities: WorkerFacilities): Promise<unknown> {
  const { engine, plan } = run;
  const { store } = facilities;
  if (task.kind === 'describe') {
    const { code, ...outline } = plan;
    return { outline, plugins: job.engine ? null : engine.plugins.map(({ name }) => name) } satisfies Description;
  }
  if (task.kind === 'scan') return facilities.scan!(task.stored);
  const { budget, partitions } = task;
  if (task.kind === 'map') {
    const { source } = task;
    const split =
      'rows' in source
        ? { frame: unpackFrame(engine, source.rows), firstRow: source.firstRow }
        : await facilities.readSplit!(source.stored);
    // A combiner does more the more it sees; without one, small blocks keep the memory in use low.
    const mapped = mapSplit(run, split, plan.combiner ? budget : budget / 4);
    return storeOutput(mapped, (block) => partitionFrame(block, plan, partitions), task, store);
  }
  const blocks = paced(run, readBlocks(engine, task.blocks, store));
  const sorted = sortBlocks(blocks, plan, { budget, store, schema: task.schema });
  const reduced = reduceGroups(run, sorted, { tagged: partitions > 1 });
  // The final merge holds one block of each partition.
  const cut = (block: FrameData): [number, FrameData][] => [...cutFrame(block, budget / 4)].map((rows) => [0, rows]);
  return storeOutput(reduced, cut, task, store);
}

/** Runs one task in a worker. It never rejects, so a rejection that the coordinator sees is a dead worker. */
export async function answerTask(
  engine: EngineCore,
  job: AnyJob,
  { task, params, channel: name, id }: TaskMessage,
  facilities: WorkerFacilities = {},
): Promise<TaskReply> {
  const stop = new AbortController();
  const channel = new BroadcastChannel(name);
  channel.onmessage = ({ data }: MessageEvent<Broadcast>) => data === 'stop' && stop.abort();
  const onRows = (_: string, rows: number): void => channel.postMessage({ id, rows } satisfies Broadcast);
  try {
    return {
      result: await runTask(job, startRun(engine, job, { params, signal: stop.signal, onRows }), task, facilities),
    };
  } catch (error) {
    return { error: packError(error) };
  } finally {
    channel.close();
  }
}
