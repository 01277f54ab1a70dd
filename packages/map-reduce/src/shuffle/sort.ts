import type { FrameData } from '@blockframe/core';
import type { Grouping } from '../plan.ts';
import { conform, EMPTY_SCHEMA, mergeSchemas, schemaOf, stackFrames } from '../schema.ts';
import type { Schema } from '../schema.ts';
import { cutFrame, frameBytes, rowsWithin, takeFrame } from './blocks.ts';
import { groupFrame, groupOrder } from './group.ts';
import type { GroupedBlock } from './group.ts';
import { markGroups, mergeRuns } from './merge.ts';
import { packFrame, unpackFrame } from './pack.ts';
import type { PackedFrame } from './pack.ts';

/** Where blocks wait that do not fit in memory. A name that one thread wrote can be read by another. */
export interface SpillStore {
  write(block: PackedFrame): string;
  read(name: string): PackedFrame;
  remove(name: string): void;
}

export interface SortOptions {
  /** The bytes of rows to sort at a time. The sort needs about three times as much. */
  budget: number;
  /** Without one, everything is sorted in memory. */
  store?: SpillStore;
  /** The schema of all the job's mapped rows. Without it, the blocks' own are merged, at some cost. */
  schema?: Schema;
  signal?: AbortSignal;
}

/** The most runs that are merged at once. */
const FAN_IN = 32;
/** What ordering takes for each row, besides the row. */
const SORT_BYTES_PER_ROW = 16;

/** Sorted runs of blocks in a store. A block is removed as it is read. */
class SpilledRuns {
  runs: string[][] = [];
  private origin: FrameData | undefined;
  private readonly store: SpillStore;
  private readonly blockBytes: number;
  private readonly grouping: Grouping;

  constructor(store: SpillStore, blockBytes: number, grouping: Grouping) {
    this.store = store;
    this.blockBytes = blockBytes;
    this.grouping = grouping;
  }

  /** Sorts the rows and writes them a block at a time, so that no second copy of them all is made. */
  add(frame: FrameData): void {
    const { rows } = groupOrder(frame, this.grouping);
    const step = rowsWithin(frame, this.blockBytes);
    const run: string[] = [];
    for (let at = 0; at < rows.length; at += step) run.push(this.write(takeFrame(frame, rows.subarray(at, at + step))));
    this.origin ??= takeFrame(frame, rows.subarray(0, 0));
    this.runs.push(run);
  }

  *read(run: readonly string[], schema: Schema): Generator<FrameData> {
    for (const name of run) {
      const block = unpackFrame(this.origin!.engine, this.store.read(name));
      this.store.remove(name);
      yield conform(block, schema);
    }
  }

  *merged(schema: Schema): Generator<FrameData> {
    const merge = (runs: string[][]): Iterable<FrameData> =>
      mergeRuns(
        runs.map((run) => this.read(run, schema)),
        this.grouping,
      );
    // Neighbours are merged, which keeps ties in input order, and only as many as the last merge requires.
    for (let at = 0; this.runs.length > FAN_IN; at++) {
      if (at >= this.runs.length - 1) at = 0;
      const longer: string[] = [];
      for (const rows of merge(this.runs.splice(at, Math.min(FAN_IN, this.runs.length - FAN_IN + 1)))) {
        for (const block of cutFrame(rows, this.blockBytes)) longer.push(this.write(block));
      }
      this.runs.splice(at, 0, longer);
    }
    yield* merge(this.runs);
  }

  private write(block: FrameData): string {
    return this.store.write(packFrame(block));
  }
}

/** Whether rows that were sorted in one schema are also in order in a wider one. */
function keepsOrder(narrow: Schema, wide: Schema): boolean {
  const types = new Map(narrow.columns);
  return wide.columns.every(([name, { dtype }], i) => {
    const own = types.get(name);
    return !own?.filled || (narrow.columns[i]?.[0] === name && (dtype !== 'json' || own.dtype === 'json'));
  });
}

/**
 * Groups and orders one partition's blocks, which must come in input order. Past the budget it writes
 * sorted runs to the store and merges them.
 * @example reduceGroups(run, sortBlocks(blocks, run.plan, { budget: 2 ** 25, store, schema }))
 */
export async function* sortBlocks(
  blocks: AsyncIterable<FrameData> | Iterable<FrameData>,
  grouping: Grouping,
  { budget, store, schema: given, signal }: SortOptions,
): AsyncGenerator<GroupedBlock> {
  const spilled = store && new SpilledRuns(store, budget / FAN_IN, grouping);
  const runSchemas: Schema[] = [];
  let schema = given ?? EMPTY_SCHEMA;
  let waiting: FrameData[] = [];
  let bytes = 0;
  const takeWaiting = (): FrameData => {
    const rows = stackFrames(waiting.map((block) => conform(block, schema)));
    waiting = [];
    bytes = 0;
    return rows;
  };
  for await (const block of blocks) {
    signal?.throwIfAborted();
    if (spilled && bytes > budget) {
      spilled.add(takeWaiting());
      runSchemas.push(schema);
    }
    if (!given) schema = mergeSchemas(schema, schemaOf(block));
    waiting.push(block);
    bytes += frameBytes(block) + SORT_BYTES_PER_ROW * block.labels.length;
  }
  if (waiting.length === 0) return;
  if (!spilled?.runs.length) return yield groupFrame(takeWaiting(), grouping);
  const early = spilled.runs.splice(0);
  early.forEach((run, i) => {
    if (keepsOrder(runSchemas[i], schema)) spilled.runs.push(run);
    else spilled.add(stackFrames([...spilled.read(run, schema)]));
  });
  spilled.add(takeWaiting());
  yield* markGroups(spilled.merged(schema), grouping);
}
