import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { createEngine } from '@blockframe/core';
import type { EngineCore, FrameData } from '@blockframe/core';
import { makeFrame } from '@blockframe/core/kit';
import { io, read } from '@blockframe/io';
import { ioArrow } from '@blockframe/io-arrow';
import type { IpcCodec } from '@blockframe/io-arrow';
import {
  checkMapped,
  cutFrame,
  EMPTY_SCHEMA,
  frameBytes,
  mapSplit,
  mergeSchemas,
  needsReduce,
  partitionFrame,
  reduceGroups,
  schemaOf,
  sortBlocks,
  stackFrames,
  startRun,
} from '@blockframe/map-reduce';
import type { AnyJob, JobRun, Schema, Split } from '@blockframe/map-reduce';
import { blockFormat, diskStore, scratchFolder } from '@blockframe/map-reduce/node';
import { exportRows } from '../export-rows.ts';
import { checkAllReported, fileChanged } from '../input/file-changed.ts';
import { surveySplit } from '../input/survey.ts';
import { eachPayload, joinLines, packValue, SCHEMA, unpackValue } from '../rows.ts';
import type { Row } from '../rows.ts';
import type { FilePiece, FramePiece, MapStep, Pieces, ReduceStep, Step } from '../steps.ts';
import { parsePiece, scanPiece } from './read-piece.ts';

type Payloads = AsyncIterable<string[]>;
type Sources = AsyncIterable<[source: string, payloads: Payloads]>;

export interface Worker {
  readonly engine: EngineCore;
  readonly job: AnyJob;
  readonly ipc: IpcCodec;
}

async function* eachPiece<Piece>(pieces: Pieces<Piece>, sources: Sources): AsyncGenerator<[number, Piece, Payloads]> {
  const order = [...pieces.keys()];
  for await (const [source, payloads] of sources) {
    if (!pieces.has(source)) throw fileChanged();
    yield [order.indexOf(source), pieces.get(source)!, payloads];
  }
}

async function* splitsOf(
  { engine, ipc }: Worker,
  piece: FilePiece | FramePiece,
  payloads: Payloads,
  { blockBytes, keepsBadRows }: MapStep,
): AsyncGenerator<Split> {
  let { firstRow = 0 } = piece;
  if ('upload' in piece) {
    const bytes = await buffer(
      createReadStream(piece.upload, { start: piece.offset, end: piece.offset + piece.length - 1 }),
    );
    return yield { frame: ipc.decode(engine, bytes), firstRow };
  }
  const { path: file, format, options } = piece.file;
  const ignore = (): void => undefined;
  const onBadRow = keepsBadRows ? ignore : undefined;
  if (blockFormat(format, options)) {
    const more = { schema: piece.schema, onNotice: ignore, onBadRow };
    for await (const { frame } of parsePiece(engine, piece, payloads, blockBytes, more)) {
      yield { frame, file, firstRow };
      firstRow += frame.labels.length;
    }
    return;
  }
  const reader = engine.registry.formats.has(format) ? engine : createEngine(io(), ioArrow());
  const { columns, data, labels } = await read(reader, eachPayload(payloads), { ...options, name: file });
  yield { frame: makeFrame(engine, columns, data, labels), file };
}

/** All that a piece maps to, in blocks as large as memory allows, since each is then cut for every partition. */
async function* mappedBlocks(run: JobRun, splits: AsyncIterable<Split>, budget: number): AsyncGenerator<FrameData> {
  const waiting: FrameData[] = [];
  let bytes = 0;
  for await (const split of splits) {
    for await (const block of mapSplit(run, split, run.plan.combiner ? budget : budget / 4)) {
      waiting.push(block);
      if ((bytes += frameBytes(block)) < budget / 2) continue;
      yield stackFrames(waiting.splice(0));
      bytes = 0;
    }
  }
  if (waiting.length > 0) yield stackFrames(waiting);
}

/** With a signal, the stages let the event loop turn, and so the heartbeat go out. */
const runOf = ({ engine, job }: Worker, params: object): JobRun =>
  startRun(engine, job, { params, signal: new AbortController().signal });

/** Spark holds several copies of a row, so a large block goes in many. */
const ROW_BYTES = 1 << 22;

async function* map(worker: Worker, step: MapStep, sources: Sources): AsyncGenerator<Row> {
  const run = runOf(worker, step.params);
  const [parts, rowBytes] = step.parts.length > 0 ? [step.parts, ROW_BYTES] : [[0], step.resultBytes];
  for await (const [piece, input, payloads] of eachPiece(step.pieces, sources)) {
    let schema = EMPTY_SCHEMA;
    let seq = 0;
    for await (const block of mappedBlocks(run, splitsOf(worker, input, payloads, step), step.budget)) {
      schema = mergeSchemas(schema, schemaOf(block));
      for (const [partition, rows] of partitionFrame(block, run.plan, parts.length)) {
        for (const cut of cutFrame(rows, rowBytes)) {
          yield { part: parts[partition], piece, seq: seq++, payload: worker.ipc.encode(cut) };
        }
      }
    }
    // Every reduce task gets every schema, so that a group's dtypes do not depend on its partition.
    const payload = packValue(schema);
    for (const part of parts) yield { part, piece, seq: SCHEMA, payload };
  }
}

async function* reduce(worker: Worker, step: ReduceStep, sources: Sources): AsyncGenerator<Row> {
  const { engine, ipc } = worker;
  const run = runOf(worker, step.params);
  let mapped = EMPTY_SCHEMA;
  async function* blocksOf(payloads: Payloads): AsyncGenerator<FrameData> {
    for await (const bytes of eachPayload(payloads)) yield ipc.decode(engine, bytes);
  }
  for await (const [source, payloads] of sources) {
    const part = parseInt(source);
    if (source.endsWith('schemas')) {
      let reports = 0;
      for await (const bytes of eachPayload(payloads))
        mapped = mergeSchemas(reports++ > 0 ? mapped : EMPTY_SCHEMA, unpackValue<Schema>(bytes));
      checkAllReported(reports, step.pieceCount);
      checkMapped(run.plan, mapped);
      if (!needsReduce(run.plan, mapped)) yield { part, piece: 0, seq: SCHEMA, payload: packValue(mapped) };
      continue;
    }
    // The working folder is Spark's scratch space, which it clears even if this process is killed.
    const scratch = scratchFolder('.');
    try {
      const sorting = { budget: step.budget, store: diskStore(scratch.path), schema: mapped };
      let schema = EMPTY_SCHEMA;
      let seq = 0;
      for await (const block of reduceGroups(run, sortBlocks(blocksOf(payloads), run.plan, sorting), step)) {
        schema = mergeSchemas(schema, schemaOf(block));
        for (const cut of block.labels.length > 0 ? cutFrame(block, step.resultBytes) : []) {
          yield { part, piece: 0, seq: seq++, payload: ipc.encode(cut) };
        }
      }
      yield { part, piece: 0, seq: SCHEMA, payload: packValue(schema) };
    } finally {
      scratch.remove();
    }
  }
}

/** The rows that a step makes of one task's input. */
export async function* runStep(worker: Worker, step: Step, sources: Sources): AsyncGenerator<Row> {
  const report = (piece: number, payload: Uint8Array): Row => ({ part: 0, piece, seq: 0, payload });
  switch (step.kind) {
    case 'survey':
      for await (const [source, payloads] of sources) {
        const [id, offset] = source.split(':');
        if (!step.files.has(id)) throw fileChanged();
        const { file, dialect } = step.files.get(id)!;
        yield report(
          0,
          packValue([id, +offset, await surveySplit(file, joinLines(payloads), offset === '0', dialect)]),
        );
      }
      return;
    case 'scan':
      for await (const [piece, input, payloads] of eachPiece(step.pieces, sources)) {
        yield report(piece, packValue(await scanPiece(worker.engine, input, payloads, step)));
      }
      return;
    case 'map':
      return yield* map(worker, step, sources);
    case 'reduce':
      return yield* reduce(worker, step, sources);
    case 'export':
      for await (const [, payloads] of sources) {
        for await (const bytes of eachPayload(payloads)) {
          for (const row of exportRows(worker.ipc.decode(worker.engine, bytes), step.schema)) yield report(0, row);
        }
      }
  }
}
