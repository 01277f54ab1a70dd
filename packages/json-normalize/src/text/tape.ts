import { presenceBytes } from '@blockframe/core/kit';
import type { Field } from '../paths.ts';
import { KIND_BITS, KIND_MASK, NULL } from './kinds.ts';
import { grown, Pool } from './pool.ts';

/** A field is no longer interned once it has this many distinct texts and hardly any has come twice. */
const MANY_DISTINCT = 4096;
const TINY_CELLS = 64;

/** Takes the values of one field that are not null, in row order. */
export class Entries {
  /** A short integer or a boolean itself; for any other kind, the id of its text in the pool. */
  readonly payloads: Float64Array;
  readonly kinds: Uint8Array | null;
  /** The rows, as a bitmap or as a list: whichever the column will keep. */
  readonly rows: Int32Array;
  readonly bitmap: boolean;
  filled = 0;

  constructor(count: number, length: number, withKinds: boolean) {
    this.payloads = new Float64Array(count);
    this.kinds = withKinds ? new Uint8Array(count) : null;
    this.bitmap = presenceBytes(count, length) < 4 * count;
    this.rows = new Int32Array(this.bitmap ? (length + 31) >>> 5 : count);
  }
}

/** How many values each field has and of which kinds, and the fields in order of first appearance. */
export interface Census {
  readonly order: readonly number[];
  readonly counts: readonly number[];
  readonly kinds: readonly number[];
}

function countTags(cells: Int32Array, used: number, tallies: Int32Array, firstSeen: number[]): void {
  for (let at = 0; at < used; at += 2) if (tallies[cells[at]]++ === 0) firstSeen.push(cells[at]);
}

function scatter(cells: Int32Array, rowEnds: Int32Array, from: number, to: number, byField: readonly Entries[]): void {
  for (let row = from, at = from === 0 ? 0 : rowEnds[from - 1]; row < to; row++) {
    for (const end = rowEnds[row]; at < end; at += 2) {
      const tag = cells[at];
      if ((tag & KIND_MASK) === NULL) continue;
      const entries = byField[tag >> KIND_BITS];
      const place = entries.filled++;
      entries.payloads[place] = cells[at + 1];
      if (entries.bitmap) entries.rows[row >>> 5] |= 1 << row;
      else entries.rows[place] = row;
      if (entries.kinds !== null) entries.kinds[place] = tag & KIND_MASK;
    }
  }
}

/** Loops go in steps, so that a first call moves on to compiled code early. */
const STEP = 2048;

/** Cells of this many words are handed on to the next tape, since fresh ones cost a page fault for each 512 values. */
const isWorthReusing = (words: number): boolean => words >= 1 << 16 && words <= 1 << 23;
let spareCells: WeakRef<Int32Array> | undefined;

function takeCells(words: number): Int32Array {
  if (!isWorthReusing(words)) return new Int32Array(words);
  const spare = spareCells?.deref();
  spareCells = undefined;
  // The next chunk of an input is about as large as this one, and may be a little larger.
  return spare && spare.length >= words ? spare : new Int32Array(words + 2 * (words >> 4));
}

/**
 * The values of many documents in reading order. Columns are made only at the end, when each one's dtype and
 * size are known; until then a bad document is undone by moving one number back.
 */
export class Tape {
  /** Pairs of a tag (field and kind) and a payload. */
  cells: Int32Array;
  used = 0;
  rows = 0;
  readonly pool: Pool;
  private rowEnds: Int32Array;

  constructor(expectedValues: number) {
    const words = 2 * Math.max(Math.ceil(expectedValues), 8);
    this.cells = takeCells(words);
    this.rowEnds = new Int32Array(Math.max(words >> 4, 16));
    this.pool = new Pool(this.tiny);
  }

  get tiny(): boolean {
    return this.cells.length <= TINY_CELLS;
  }

  push(field: Field, kind: number, payload: number): void {
    const { used } = this;
    if (used === this.cells.length) this.cells = grown(this.cells, 2 * used);
    this.cells[used] = (field.id << KIND_BITS) | kind;
    this.cells[used + 1] = payload;
    this.used = used + 2;
  }

  /** Adds a text that may well have been seen before. */
  pushText(field: Field, kind: number, from: DataView, start: number, end: number): void {
    const { pool } = this;
    if (!field.interned) return this.push(field, kind, pool.push(from, start, end));
    const fresh = pool.count;
    const id = pool.intern(field.id, from, start, end);
    field.texts++;
    if (id === fresh && ++field.distinctTexts > MANY_DISTINCT) field.interned = field.distinctTexts < 0.9 * field.texts;
    this.push(field, kind, id);
  }

  endRow(): void {
    if (this.rows === this.rowEnds.length) this.rowEnds = grown(this.rowEnds, 4 * this.rows);
    this.rowEnds[this.rows++] = this.used;
  }

  /** Writes cells after the last row. They count once `endRows` is called. */
  copyCells(cells: Int32Array): void {
    const needed = this.used + cells.length;
    if (needed > this.cells.length) this.cells = grown(this.cells, 2 * needed);
    this.cells.set(cells, this.used);
  }

  endRows(ends: Int32Array): void {
    const rows = this.rows + ends.length;
    if (rows > this.rowEnds.length) this.rowEnds = grown(this.rowEnds, 4 * rows);
    this.rowEnds.set(ends, this.rows);
    this.rows = rows;
    this.undoRow();
  }

  /** Drops the cells after the last row. */
  undoRow(): void {
    this.used = this.rows === 0 ? 0 : this.rowEnds[this.rows - 1];
  }

  census(fieldCount: number): Census {
    const tallies = new Int32Array(fieldCount << KIND_BITS);
    const tags: number[] = [];
    countTags(this.cells, this.used, tallies, tags);
    const order: number[] = [];
    const counts = new Array<number>(fieldCount).fill(0);
    const kinds = counts.slice();
    for (const tag of tags) {
      const id = tag >> KIND_BITS;
      if (kinds[id] === 0) order.push(id);
      kinds[id] |= 1 << (tag & KIND_MASK);
      if ((tag & KIND_MASK) !== NULL) counts[id] += tallies[tag];
    }
    return { order, counts, kinds };
  }

  /** Hands each value to the entries of its field. The cells are then spent. */
  scatter(byField: readonly Entries[]): void {
    for (let row = 0; row < this.rows; row += STEP) {
      scatter(this.cells, this.rowEnds, row, Math.min(row + STEP, this.rows), byField);
    }
    if (isWorthReusing(this.cells.length)) spareCells = new WeakRef(this.cells);
  }
}
