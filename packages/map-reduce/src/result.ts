import type { EngineCore, FrameData } from '@blockframe/core';
import {
  BlockframeError,
  columnFromInput,
  columnLabels,
  makeFrame,
  quote,
  rangeLabels,
  withColumns,
} from '@blockframe/core/kit';
import type { Labels } from '@blockframe/core/kit';
import type { JobOutline, StageOutline } from './plan.ts';
import { conform, stackFrames } from './schema.ts';
import type { Schema } from './schema.ts';
import { isTag } from './shuffle/group.ts';
import { mergeRuns } from './shuffle/merge.ts';

function checkNames(schema: Schema, stage: string, option: string, names: readonly string[]): void {
  const known = schema.columns.map(([name]) => name).filter((name) => !isTag(name));
  const column = names.find((name) => !known.includes(name) && name !== schema.labels?.name);
  if (column === undefined || schema.rows === 0) return;
  const listed = known.slice(0, 20).map(quote).join(', ') + (known.length > 20 ? ', …' : '');
  const message = `${option} names ${quote(column)}, but the ${stage} rows have no such column. They have: ${listed}.`;
  throw new BlockframeError('UNKNOWN_COLUMN', message, { column });
}

/**
 * Checks the names in a job's options against the schema of all its mapped rows. One batch cannot tell,
 * since records may leave a key out.
 * @example checkMapped(plan, schemas.reduce(mergeSchemas, EMPTY_SCHEMA))
 */
export function checkMapped({ groupCols, orderCols, mapper }: JobOutline, schema: Schema): void {
  checkNames(schema, 'mapped', 'groupCols', groupCols ?? []);
  checkNames(schema, 'mapped', 'orderCols', orderCols);
  checkNames(schema, 'mapped', 'mapperDtypes', Object.keys(mapper.dtypes));
}

/**
 * Whether the mapped rows go on to a reduce side. If there are none and no reducer, their columns are the result's.
 * @example if (!needsReduce(plan, mapped)) yield* resultParts(engine, plan, mapped, [blocks]);
 */
export const needsReduce = ({ reducer }: JobOutline, mapped: Schema): boolean =>
  reducer !== null && (mapped.rows > 0 || !reducer.leftOut);

function* conformAll(blocks: Iterable<FrameData>, schema: Schema): Generator<FrameData> {
  for (const block of blocks) yield conform(block, schema);
}

/** No rows, in the columns that the stage declares. */
function declaredFrame(engine: EngineCore, { dtypes, index }: StageOutline): FrameData {
  const empty = (name: string): FrameData['data'][number] => columnFromInput(engine, [], dtypes[name], name);
  const names = Object.keys(dtypes).filter((name) => name !== index);
  return makeFrame(
    engine,
    names,
    names.map(empty),
    index === null ? rangeLabels(0) : columnLabels(empty(index), index),
  );
}

/**
 * The result of a job, in one or more parts of the same columns and dtypes, from its last stage's blocks.
 * `schema` is merged from all of those. Each partition is one list of `runs`; several must be `tagged`.
 * @example for (const part of resultParts(engine, plan, schema, [blocks])) write(part);
 */
export function* resultParts(
  engine: EngineCore,
  outline: JobOutline,
  schema: Schema,
  runs: readonly Iterable<FrameData>[],
): Generator<FrameData> {
  const last = outline.reducer ?? outline.mapper;
  if (outline.reducer) checkNames(schema, 'reduced', 'reducerDtypes', Object.keys(last.dtypes));
  const all = schema.columns.map(([name]) => name);
  const names = all.filter((name) => !isTag(name));
  const target = outline.ignoreIndex ? { ...schema, labels: null } : schema;
  if (schema.rows === 0) {
    const empty = names.length > 0 ? conform(makeFrame(engine, [], []), target) : declaredFrame(engine, last);
    return yield withColumns(empty, empty.data, outline.ignoreIndex ? rangeLabels(0) : empty.labels);
  }
  const byTags = { groupCols: all.filter(isTag), orderCols: [], ascending: [] };
  let rows = 0;
  for (const block of mergeRuns(
    runs.map((run) => conformAll(run, target)),
    byTags,
  )) {
    const data = block.data.filter((_, i) => !isTag(all[i]));
    yield makeFrame(engine, names, data, block.labels.column ? block.labels : rangeLabels(block.labels.length, rows));
    rows += block.labels.length;
  }
}

/** Labels that count up by one become a range again, which costs no memory. */
function compactLabels(labels: Labels): Labels {
  const { column, length, name } = labels;
  if (column?.dtype !== 'int64' || column.codes || column.presence || column.custom || name !== null) return labels;
  const values = column.values as Float64Array;
  const start = values[0] ?? 0;
  for (let row = 0; row < length; row++) if (values[row] !== start + row) return labels;
  return rangeLabels(length, start);
}

/**
 * The parts of a result as one frame of `engine`.
 * @example await collectParts(engine, executor.run(request))
 */
export async function collectParts(
  engine: EngineCore,
  parts: AsyncIterable<FrameData> | Iterable<FrameData>,
): Promise<FrameData> {
  const frames: FrameData[] = [];
  for await (const part of parts) frames.push(part);
  const { columns, data, labels } = stackFrames(frames);
  return makeFrame(engine, columns, data, compactLabels(labels));
}
