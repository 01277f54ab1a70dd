import type { FrameData } from '@blockframe/core';
import { concatColumns, makeFrame, quote, rangeLabels, takeColumns, valueAt, withColumns } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Grouping } from '../plan.ts';
import { stackFrames } from '../schema.ts';
import { sliceBatch, sliceFrame } from '../shuffle/blocks.ts';
import { keyNames, keysOf, tagName } from '../shuffle/group.ts';
import type { GroupedBlock } from '../shuffle/group.ts';
import type { StagePlace } from './failure.ts';
import type { Output } from './output.ts';
import type { JobRun } from './run.ts';
import { runStage } from './runner.ts';
import type { Call } from './runner.ts';

/** A batch that is the rows of `source` from `start`. */
interface GroupCall extends Call {
  readonly source: FrameData;
  readonly start: number;
}

/** Cuts blocks of grouped rows into batches. A block's last group is held until the next shows where it ends. */
class BatchCutter {
  private held: FrameData[] = [];
  private heldRows = 0;
  /** The rows of the current group that have gone out. */
  private sent = 0;
  private readonly batchRows: number;

  constructor(batchRows: number) {
    this.batchRows = batchRows;
  }

  *cut({ frame, starts, continues, complete }: GroupedBlock): Generator<GroupCall> {
    if (!continues) yield* this.release(true);
    const groups = starts.length - 1;
    for (let group = 0; group < groups; group++) {
      const end = starts[group + 1];
      const ends = complete || group < groups - 1;
      if (ends && this.held.length === 0) {
        for (let start = starts[group]; start < end; start += this.batchRows) yield this.call(frame, start, end);
        continue;
      }
      this.held.push(sliceFrame(frame, starts[group], end));
      this.heldRows += end - starts[group];
      yield* this.release(ends);
    }
  }

  *release(ends: boolean): Generator<GroupCall> {
    const kept = ends ? 0 : this.batchRows;
    if (this.heldRows <= kept) return;
    const source = stackFrames(this.held);
    const end = this.heldRows;
    this.held = [];
    let start = 0;
    for (; end - start > kept; start += this.batchRows) yield this.call(source, start, end);
    this.heldRows = ends ? 0 : end - start;
    if (!ends) this.held.push(sliceFrame(source, start, end));
  }

  private call(source: FrameData, start: number, groupEnd: number): GroupCall {
    const stop = Math.min(start + this.batchRows, groupEnd);
    const rows = sliceBatch(source, start, stop);
    // Rows without labels are numbered within their group, which is the same under every executor.
    const batch = rows.labels.column ? rows : withColumns(rows, rows.data, rangeLabels(stop - start, this.sent));
    const end = stop === groupEnd;
    this.sent = end ? 0 : this.sent + stop - start;
    return { batch, end, source, start };
  }
}

async function* batchLists(
  blocks: AsyncIterable<GroupedBlock> | Iterable<GroupedBlock>,
  batchRows: number,
): AsyncGenerator<Iterable<GroupCall>> {
  const cutter = new BatchCutter(batchRows);
  for await (const block of blocks) yield cutter.cut(block);
  yield cutter.release(true);
}

/** The output, with the key of the group that gave each row in further columns. */
function tagWithKeys({ frame, calls, counts }: Output<GroupCall>, grouping: Grouping): FrameData {
  const rows = new Int32Array(frame.labels.length);
  const parts: Column[][] = [];
  for (let call = 0, from = 0, to = 0; call < calls.length; call++) {
    const { source, start } = calls[call];
    rows.fill(start, to, (to += counts[call]));
    if (calls[call + 1]?.source === source) continue;
    parts.push(takeColumns(keysOf(source, keyNames(source, grouping)), rows.subarray(from, to)));
    from = to;
  }
  const keys = (parts[0] ?? []).map((_, k) => concatColumns(parts.map((part) => part[k])));
  return makeFrame(
    frame,
    [...frame.columns, ...keys.map((_, k) => tagName(k))],
    [...frame.data, ...keys],
    frame.labels,
  );
}

export interface ReduceOptions {
  stage?: 'reducer' | 'combiner';
  /** Adds each row's key, by which `resultParts` puts the output of several partitions in order. */
  tagged?: boolean;
}

/**
 * Runs the reducer over rows that are grouped and in order, with one instance for each group.
 * @example for await (const block of reduceGroups(run, [groupFrame(mapped, run.plan)])) parts.push(block);
 */
export async function* reduceGroups(
  run: JobRun,
  blocks: AsyncIterable<GroupedBlock> | Iterable<GroupedBlock>,
  { stage = 'reducer', tagged = false }: ReduceOptions = {},
): AsyncGenerator<FrameData> {
  const outline = run.plan[stage]!;
  const placeOf = ({ batch }: GroupCall): StagePlace => {
    const names = keyNames(batch, run.plan);
    const key = keysOf(batch, names).map((column) => valueAt(column, 0));
    return { text: `the key { ${names.map((name, k) => `${quote(name)}: ${quote(key[k])}`).join(', ')} }`, key };
  };
  for await (const output of runStage(run, outline, batchLists(blocks, outline.batchRows), placeOf)) {
    yield tagged ? tagWithKeys(output, run.plan) : output.frame;
  }
}
