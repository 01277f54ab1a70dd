import { isFrame } from '@blockframe/core';
import type { EngineCore, FrameData } from '@blockframe/core';
import { makeFrame } from '@blockframe/core/kit';
import type { SortedGroupOptions } from '@blockframe/core/kit';
import type { AnyJob } from '../job.ts';
import { checkMapped, needsReduce, resultParts } from '../result.ts';
import { EMPTY_SCHEMA, mergeSchemas, schemaOf, stackFrames } from '../schema.ts';
import { groupBlocks, groupOrder } from '../shuffle/group.ts';
import { mapSplit } from '../stages/map.ts';
import type { Split } from '../stages/map.ts';
import { reduceGroups } from '../stages/reduce.ts';
import { startRun } from '../stages/run.ts';
import type { Executor, Monitoring } from './executor.ts';

interface InlineOptions extends Monitoring {
  params?: object;
  /** As `groupby` set them. */
  groups?: SortedGroupOptions;
}

/** Runs a job in this thread and in memory, one task for each split. */
export async function* runInline(
  engine: EngineCore,
  job: AnyJob,
  splits: readonly Split[],
  { params, signal, onProgress, groups }: InlineOptions,
): AsyncGenerator<FrameData> {
  let total = splits.reduce((rows, { frame }) => rows + frame.labels.length, 0);
  let done = 0;
  const onRows =
    onProgress && ((stage: 'map' | 'reduce', rows: number) => onProgress({ stage, done: (done += rows), total }));
  const run = startRun(engine, job, { params, signal, onRows });
  let blocks: FrameData[] = [];
  const { mapper, reducer } = run.plan;
  const [first] = splits;
  const unchanged = mapper.leftOut && mapper.index === null && Object.keys(mapper.dtypes).length === 0;
  // A frame that goes straight to the reducer need not have its labels written out first.
  const direct =
    unchanged &&
    reducer !== null &&
    first?.frame.engine === run.engine &&
    first.file === undefined &&
    splits.length === 1;
  if (direct) blocks.push(first.frame);
  else for (const split of splits) for await (const block of mapSplit(run, split)) blocks.push(block);
  let schema = blocks.map(schemaOf).reduce(mergeSchemas, EMPTY_SCHEMA);
  checkMapped(run.plan, schema);
  if (needsReduce(run.plan, schema)) {
    const mapped = schema.rows > 0 ? stackFrames(blocks) : makeFrame(run.engine, [], []);
    const order = groupOrder(mapped, run.plan, groups);
    blocks = [];
    total = order.rows.length;
    done = 0;
    for await (const block of reduceGroups(run, groupBlocks(mapped, run.plan, order, direct))) blocks.push(block);
    schema = blocks.map(schemaOf).reduce(mergeSchemas, EMPTY_SCHEMA);
  }
  yield* resultParts(engine, run.plan, schema, [blocks]);
}

/** The executor `inline`: any closure, in any runtime. */
export const inlineExecutor: Executor = {
  options: [],
  async *run(request) {
    const job = await request.loadJob();
    const splits: Split[] = [];
    for await (const split of request.splits()) splits.push(split);
    yield* runInline(isFrame(request.input) ? request.input.engine : request.engine, job, splits, request);
  },
};
