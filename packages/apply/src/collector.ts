import {
  columnFromValues,
  columnToArray,
  encodeColumn,
  isWhole,
  makeColumn,
  plainAllocate,
  presenceFromRows,
  spreadColumn,
  unclearedArray,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Batch } from './batches.ts';
import type { Returned } from './desk.ts';
import { checkSettled } from './callback.ts';
import { allWhole } from './number-windows.ts';
import { StringCollector } from './string-collector.ts';

type Kind = 'none' | 'number' | 'boolean' | 'string' | 'mixed';

/**
 * Builds a column from values that come in row order, in the dtype that `series` would infer from all of
 * them. Numbers, booleans and text go straight into their buffers; a value of another kind widens to a list.
 */
export class Collector {
  private kind: Kind = 'none';
  private numbers: Float64Array | null = null;
  private whole = true;
  private flags: Uint8Array | null = null;
  private text: StringCollector | null = null;
  private list: unknown[] | null = null;
  /** For booleans and text: the row of each value, kept only from the first gap. */
  private rows: Int32Array | null = null;
  /** The values so far, or for numbers the rows so far. */
  private count = 0;
  private readonly length: number;

  constructor(length: number) {
    this.length = length;
  }

  /** Whether every value so far was missing. */
  isBlank(): boolean {
    return this.kind === 'none';
  }

  /** Rows that are passed over are gaps. */
  set(row: number, value: unknown): void {
    const { kind } = this;
    if (typeof value === 'number' && kind === 'number') {
      if (row > this.count) this.numbers!.fill(NaN, this.count, row);
      this.numbers![row] = value;
      this.count = row + 1;
      this.whole &&= isWhole(value) || value !== value;
    } else if (typeof value === 'string' && kind === 'string') {
      this.text!.push(value);
      this.notePresent(row);
    } else if (typeof value === 'boolean' && kind === 'boolean') {
      this.flags![this.count] = +value;
      this.notePresent(row);
    } else if (kind === 'mixed') {
      this.list![row] = checkSettled(value);
    } else if (value != null && value === value) {
      this.widen(value);
      this.set(row, value);
    }
  }

  /** Whether the next rows, if they are strings, are best added as a batch. */
  takesBatches(): boolean {
    return this.kind === 'string' && this.text!.takesBatches();
  }

  addBatch(start: number, batch: Batch): void {
    this.text!.pushBatch(batch);
    this.noteAllPresent(start, batch.bounds.length - 1);
  }

  /** Takes the rows from `start` in one go. */
  add(start: number, count: number, returned: Returned): void {
    const { numbers, flags, booleans, others, strings } = returned;
    // The first value decides the kind.
    for (let row = 0; row < count && this.kind === 'none'; row++) {
      const value = returned.at(row);
      if (value === value) this.widen(value);
    }
    if (this.kind === 'number' && !others && booleans === 0) {
      const block = numbers.length === count ? numbers : numbers.subarray(0, count);
      if (start > this.count) this.numbers!.fill(NaN, this.count, start);
      this.numbers!.set(block, start);
      this.count = start + count;
      this.whole &&= allWhole(block);
    } else if (this.kind === 'boolean' && booleans === count) {
      this.flags!.set(flags.subarray(0, count), this.count);
      this.noteAllPresent(start, count);
    } else if (this.kind === 'string' && strings === count) {
      this.text!.pushAll(others as string[]);
      this.noteAllPresent(start, count);
    } else if (this.kind !== 'none') {
      for (let row = 0; row < count; row++) this.set(start + row, returned.at(row));
    }
  }

  /** With `asObjects`, values of other kinds are left as they are, to be cast one by one. */
  finish(asObjects: boolean = false): Column {
    const { kind, length, count } = this;
    if (kind === 'none') return makeColumn({ dtype: 'float64', values: new Float64Array(length).fill(NaN) });
    if (kind === 'mixed') {
      return asObjects ? encodeColumn(this.list!, 'object', plainAllocate)! : columnFromValues(this.list!);
    }
    if (kind === 'number') {
      if (count < length) this.numbers!.fill(NaN, count);
      return makeColumn({ dtype: this.whole ? 'int64' : 'float64', values: this.numbers! });
    }
    const presence = count === length ? null : presenceFromRows(this.presentRows().subarray(0, count), length);
    if (kind === 'boolean') {
      return makeColumn({ dtype: 'bool', values: presence ? this.flags!.slice(0, count) : this.flags!, presence });
    }
    const column = spreadColumn(this.text!.finish(), presence);
    return column.dtype === 'string' || asObjects ? column : columnFromValues(columnToArray(column));
  }

  private notePresent(row: number): void {
    if (row !== this.count) this.presentRows()[this.count] = row;
    this.count++;
  }

  private noteAllPresent(start: number, count: number): void {
    if (start === this.count) this.count += count;
    else for (let row = start; row < start + count; row++) this.notePresent(row);
  }

  private presentRows(): Int32Array {
    if (!this.rows) {
      this.rows = new Int32Array(this.length);
      for (let row = 0; row < this.count; row++) this.rows[row] = row;
    }
    return this.rows;
  }

  private widen(value: unknown): void {
    const { length } = this;
    const type = this.kind === 'none' ? typeof value : 'mixed';
    // Plain buffers are recycled, where the engine's allocator may have to fault in fresh pages for each result.
    if (type === 'number') this.numbers = unclearedArray(Float64Array, length);
    else if (type === 'boolean') this.flags = unclearedArray(Uint8Array, length);
    else if (type === 'string') this.text = new StringCollector(length);
    else this.list = this.kind === 'none' ? new Array<unknown>(length) : columnToArray(this.finish(true));
    this.kind = this.list ? 'mixed' : (type as Kind);
  }
}
