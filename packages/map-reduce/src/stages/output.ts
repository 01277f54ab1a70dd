import { isFrame, isSeries, setIndex } from '@blockframe/core';
import type { EngineCore, FrameData } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  columnFromInput,
  listsFromRecords,
  makeFrame,
  mapColumns,
  positionOf,
  quote,
  rangeLabels,
  resolveDtype,
} from '@blockframe/core/kit';
import type { StageOutline } from '../plan.ts';
import { stackFrames } from '../schema.ts';

/** Fewer records than this wait for those of later calls, because making columns has a fixed cost. */
const FEW_RECORDS = 256;
/** Output is handed on once it has this many rows, or this many frames. */
const FULL_ROWS = 4096;
const FULL_FRAMES = 1024;

/** Output rows, and which call returned them: `counts[i]` rows in turn came from `calls[i]`. */
export interface Output<Call> {
  readonly frame: FrameData;
  readonly calls: readonly Call[];
  readonly counts: readonly number[];
}

function checkRecord(record: unknown, row: number): object {
  if (typeof record === 'object' && record !== null && !Array.isArray(record) && !(Symbol.toStringTag in record)) {
    return record;
  }
  const what = isFrame(record) ? 'a frame' : record instanceof Promise ? 'a promise' : quote(record);
  throw new BlockframeError('BAD_RESULT', `Item ${row} of the list that it returned is ${what}, not a record.`);
}

const isMutable = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** Copies of a few records that no later change can reach. Undefined if their values nest, and so cannot wait. */
function snapshot(records: readonly unknown[]): object[] | undefined {
  const copies: object[] = [];
  for (let row = 0; row < records.length; row++) {
    const copy: Record<string, unknown> = { ...checkRecord(records[row], row) };
    for (const name in copy) {
      const value = copy[name];
      if (!isMutable(value)) continue;
      if (value.constructor === Date) copy[name] = new Date(value as Date);
      else if (Array.isArray(value) && !value.some(isMutable)) copy[name] = value.slice();
      else if (value.constructor === Object && !Object.values(value).some(isMutable)) copy[name] = { ...value };
      else return undefined;
    }
    copies.push(copy);
  }
  return copies;
}

/** Rows that `close()` returns would be lost. */
export function checkClosed(result: unknown): void {
  if (isFrame(result) || (Array.isArray(result) && result[0]?.constructor === Object)) {
    throw new BlockframeError(
      'BAD_RESULT',
      'close() returned rows. Return the last rows from call() when end is true.',
    );
  }
}

/** Gathers what a stage returns into frames of the dtypes and labels that the job asks for. */
export class StageOutput<Call> {
  private frames: FrameData[] = [];
  private records: object[] = [];
  private calls: Call[] = [];
  private counts: number[] = [];
  private rows = 0;
  private readonly engine: EngineCore;
  private readonly stage: StageOutline;
  private readonly blame: (call: Call, cause: unknown) => Error;

  constructor(engine: EngineCore, stage: StageOutline, blame: (call: Call, cause: unknown) => Error) {
    this.engine = engine;
    this.stage = stage;
    this.blame = blame;
    for (const dtype of Object.values(stage.dtypes)) resolveDtype(engine, dtype);
  }

  get isFull(): boolean {
    return this.rows >= FULL_ROWS || this.frames.length >= FULL_FRAMES;
  }

  add(result: unknown, call: Call): void {
    if (result == null) return;
    const waiting = Array.isArray(result) && result.length < FEW_RECORDS && this.blaming(call, snapshot, result);
    if (waiting) for (const record of waiting) this.records.push(record);
    else {
      this.convertRecords();
      this.frames.push(this.blaming(call, (rows) => this.frameOf(rows), result));
    }
    const count = waiting ? waiting.length : this.frames.at(-1)!.labels.length;
    if (count === 0) return;
    this.calls.push(call);
    this.counts.push(count);
    this.rows += count;
  }

  /** Everything since the last call, or undefined if the stage returned nothing. */
  take(): Output<Call> | undefined {
    this.convertRecords();
    if (this.frames.length === 0) return undefined;
    const output = { frame: stackFrames(this.frames), calls: this.calls, counts: this.counts };
    this.frames = [];
    this.calls = [];
    this.counts = [];
    this.rows = 0;
    return output;
  }

  private blaming<In, Out>(call: Call, convert: (result: In) => Out, result: In): Out {
    try {
      return convert(result);
    } catch (cause) {
      throw this.blame(call, cause);
    }
  }

  private frameOf(result: unknown): FrameData {
    const { engine } = this;
    const { dtypes } = this.stage;
    const dtypeFor = (name: string): string | undefined => (Object.hasOwn(dtypes, name) ? dtypes[name] : undefined);
    if (Array.isArray(result)) {
      checkRecord(result[0], 0);
      const lists = listsFromRecords(result);
      const data = [...lists].map(([name, list]) => columnFromInput(engine, list, dtypeFor(name), name));
      return this.labelled(makeFrame(engine, [...lists.keys()], data, rangeLabels(result.length)));
    }
    if (!isFrame(result)) {
      const what = isSeries(result) ? 'a Series' : quote(result);
      const hint = result?.constructor === Object ? ' Put a single record in a list: [{ ... }].' : '';
      const message = `It returned ${what}. Return a frame, a list of records or nothing.${hint}`;
      throw new BlockframeError('BAD_RESULT', message);
    }
    const own = result.engine === engine ? result : makeFrame(engine, result.columns, result.data, result.labels);
    if (!own.columns.some(dtypeFor)) return this.labelled(own);
    return this.labelled(
      mapColumns(own, (column, name) =>
        dtypeFor(name) ? castColumn(column, resolveDtype(engine, dtypeFor(name)), name) : column,
      ),
    );
  }

  private labelled(frame: FrameData): FrameData {
    const { index } = this.stage;
    if (index === null || (frame.labels.name === index && positionOf(frame, index) < 0)) return frame;
    return setIndex(frame, index);
  }

  private convertRecords(): void {
    const { records } = this;
    if (records.length === 0) return;
    this.records = [];
    try {
      this.frames.push(this.frameOf(records));
    } catch (cause) {
      throw this.culprit(records) ?? cause;
    }
  }

  /** Converts waiting records again call by call, to find the first whose own are at fault. */
  private culprit(records: readonly object[]): Error | undefined {
    let error: Error | undefined;
    for (let call = this.calls.length - 1, end = records.length; end > 0; end -= this.counts[call--]) {
      try {
        this.frameOf(records.slice(end - this.counts[call], end));
      } catch (cause) {
        error = this.blame(this.calls[call], cause);
      }
    }
    return error;
  }
}
