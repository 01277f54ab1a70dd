import {
  columnFromValues,
  columnToArray,
  encodeColumn,
  isWhole,
  makeColumn,
  plainAllocate,
  presenceFromRows,
  TextBuilder,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Returned } from './block-loop.ts';
import { checkSettled } from './callback.ts';
import { allWhole } from './number-windows.ts';

type Kind = 'none' | 'number' | 'boolean' | 'string' | 'mixed';

/** Pushes the values from `first` for as long as they are text, and returns where that ends. */
function pushStrings(text: TextBuilder, values: readonly unknown[], first: number): number {
  let next = first;
  for (; next < values.length; next++) {
    const value = values[next];
    if (typeof value !== 'string' || !text.pushString(value)) break;
  }
  return next;
}

/**
 * Builds a column from values that come in row order, in the dtype that `series` would infer from all of
 * them. Numbers, booleans and text go straight into their buffers; a value of another kind widens to a list.
 */
export class Collector {
  private kind: Kind = 'none';
  private numbers: Float64Array | null = null;
  private whole = true;
  private flags: Uint8Array | null = null;
  private text: TextBuilder | null = null;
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
    } else if (typeof value === 'string' && kind === 'string' && this.text!.pushString(value)) {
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

  /** While all is numbers: where those of the next rows can be written in place, before they are added. */
  room(start: number, count: number): Float64Array | undefined {
    return this.kind === 'number' ? this.numbers!.subarray(start, start + count) : undefined;
  }

  /** Takes the rows from `start` in one go. */
  add(start: number, count: number, { numbers, flags, booleans, others }: Returned): void {
    let row = 0;
    // The first value decides the kind.
    for (; row < count && this.kind === 'none'; row++) this.set(start + row, others?.[row] ?? numbers[row]);
    if (this.kind === 'number' && !others) {
      if (start > this.count) this.numbers!.fill(NaN, this.count, start);
      if (numbers.buffer !== this.numbers!.buffer) this.numbers!.set(numbers.subarray(0, count), start);
      this.count = start + count;
      this.whole &&= allWhole(numbers.subarray(0, count));
    } else if (this.kind === 'boolean' && booleans === count && this.count === start + row) {
      this.flags!.set(flags.subarray(0, count), start);
      this.count = start + count;
    } else {
      if (this.kind === 'string' && others && !this.rows && this.count === start + row) {
        const next = pushStrings(this.text!, others, row);
        this.count += next - row;
        row = next;
      }
      for (; row < count; row++) this.set(start + row, others?.[row] ?? numbers[row]);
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
      return makeColumn({ dtype: this.whole ? 'int64' : 'float64', values: this.numbers!.fill(NaN, count) });
    }
    const presence = count === length ? null : presenceFromRows(this.presentRows().subarray(0, count), length);
    if (kind === 'string') return makeColumn({ dtype: 'string', values: this.text!.finish(), presence });
    return makeColumn({ dtype: 'bool', values: presence ? this.flags!.slice(0, count) : this.flags!, presence });
  }

  private notePresent(row: number): void {
    if (row !== this.count) this.presentRows()[this.count] = row;
    this.count++;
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
    if (type === 'number') this.numbers = new Float64Array(length);
    else if (type === 'boolean') this.flags = new Uint8Array(length);
    else if (type === 'string') this.text = new TextBuilder(length, 8 * length);
    else this.list = this.kind === 'none' ? new Array<unknown>(length) : columnToArray(this.finish());
    this.kind = this.list ? 'mixed' : (type as Kind);
  }
}
