import type { FrameData } from '@blockframe/core';
import {
  BlockframeError,
  columnLabels,
  labelsColumn,
  makeFrame,
  positionOf,
  quote,
  rangeLabels,
  withColumns,
} from '@blockframe/core/kit';
import { isFilled, stackFrames } from '../schema.ts';
import { frameBytes, sliceBatch } from '../shuffle/blocks.ts';
import { groupFrame } from '../shuffle/group.ts';
import type { StagePlace } from './failure.ts';
import { reduceGroups } from './reduce.ts';
import type { JobRun } from './run.ts';
import { runStage } from './runner.ts';
import type { Call } from './runner.ts';

/** The rows of one map task. */
export interface Split {
  readonly frame: FrameData;
  /** The position of its first row in the input frame or in its file, for messages. */
  readonly firstRow?: number;
  /** The file that it was read from. The positions of a file's rows are not labels. */
  readonly file?: string;
}

interface MapCall extends Call {
  readonly start: number;
}

function* batchesOf(frame: FrameData, batchRows: number): Generator<MapCall> {
  const { length } = frame.labels;
  for (let start = 0; start < length; start += batchRows) {
    yield {
      batch: sliceBatch(frame, start, Math.min(start + batchRows, length)),
      end: start + batchRows >= length,
      start,
    };
  }
}

async function* mapRows(run: JobRun, { frame, firstRow = 0, file }: Split): AsyncGenerator<FrameData> {
  const { mapper } = run.plan;
  const unlabelled = file !== undefined && !frame.labels.column;
  // Written out, the input's labels can be told from the 0, 1, 2, ... of a frame that the mapper makes.
  const labels = unlabelled ? frame.labels : columnLabels(labelsColumn(frame.labels), frame.labels.name);
  const input = makeFrame(run.engine, frame.columns, frame.data, labels);
  if (mapper.leftOut && frame.labels.length === 0) return yield input;
  const placeOf = ({ batch: rows, start }: MapCall): StagePlace => {
    const first = firstRow + start;
    const range = `rows ${first} to ${first + rows.labels.length - 1}`;
    const batch = Math.floor(first / mapper.batchRows);
    return file === undefined
      ? { text: `batch ${batch} (${range})`, batch }
      : { text: `the batch of ${range} of ${quote(file)}`, batch, file };
  };
  for await (const { frame: block } of runStage(run, mapper, [batchesOf(input, mapper.batchRows)], placeOf)) {
    const positions = unlabelled && block.labels.name === null && block.labels.column?.dtype === 'int64';
    yield positions ? withColumns(block, block.data, rangeLabels(block.labels.length)) : block;
  }
}

/** A column of `frame` that has values and that `other` lacks. */
const columnBeyond = (frame: FrameData, other: FrameData): string | undefined =>
  frame.columns.find((name, i) => positionOf(other, name) < 0 && isFilled(frame.data[i]));

async function combine(run: JobRun, mapped: FrameData): Promise<FrameData[]> {
  if (!run.plan.combiner || mapped.labels.length === 0) return [mapped];
  const blocks: FrameData[] = [];
  for await (const block of reduceGroups(run, [groupFrame(mapped, run.plan)], { stage: 'combiner' }))
    blocks.push(block);
  if (blocks.length === 0) return [];
  const combined = stackFrames(blocks);
  const lost = columnBeyond(mapped, combined);
  const column = lost ?? columnBeyond(combined, mapped);
  if (column === undefined) return [combined];
  const message = `The combiner ${lost === undefined ? 'added' : 'left out'} column ${quote(column)}. It must return the columns that the mapper does.`;
  throw new BlockframeError('BAD_RESULT', message, { column });
}

/**
 * The map side of one task: one mapper instance over the split's batches, then the combiner. The output comes
 * in blocks of about `blockBytes`, each with dtypes of its own.
 * @example for await (const block of mapSplit(run, { frame }, 2 ** 24)) send(partitionFrame(block, run.plan, 8));
 */
export async function* mapSplit(run: JobRun, split: Split, blockBytes: number = Infinity): AsyncGenerator<FrameData> {
  let waiting: FrameData[] = [];
  let bytes = 0;
  const flush = (): Promise<FrameData[]> => {
    const mapped = stackFrames(waiting);
    waiting = [];
    bytes = 0;
    return combine(run, mapped);
  };
  for await (const block of mapRows(run, split)) {
    waiting.push(block);
    bytes += frameBytes(block);
    if (bytes >= blockBytes) yield* await flush();
  }
  if (waiting.length > 0) yield* await flush();
}
