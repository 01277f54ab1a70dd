import type { Field } from '../paths.ts';
import { KIND_BITS, KIND_MASK, NULL } from './kinds.ts';
import { grown, Pool } from './pool.ts';

/** A field is no longer interned once it has this many distinct texts and most of its texts are distinct. */
const MANY_DISTINCT = 4096;

/** The values of one field that are not null, in row order. */
export interface Entries {
  readonly rows: Int32Array;
  readonly kinds: Uint8Array;
  /** A short integer or a boolean itself; for any other kind, the id of its text in the pool. */
  readonly payloads: Int32Array;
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

function scatter(cells: Int32Array, rowEnds: Int32Array, next: Int32Array, { rows, kinds, payloads }: Entries): void {
  for (let row = 0, at = 0; row < rowEnds.length; row++) {
    for (const end = rowEnds[row]; at < end; at += 2) {
      const tag = cells[at];
      if ((tag & KIND_MASK) === NULL) continue;
      const place = next[tag >> KIND_BITS]++;
      rows[place] = row;
      kinds[place] = tag & KIND_MASK;
      payloads[place] = cells[at + 1];
    }
  }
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
  readonly pool = new Pool();
  private rowEnds: Int32Array = new Int32Array(16);

  constructor(expectedValues: number) {
    this.cells = new Int32Array(2 * Math.max(Math.ceil(expectedValues), 8));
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
    if (id === fresh && ++field.distinctTexts > MANY_DISTINCT) field.interned = 2 * field.distinctTexts < field.texts;
    this.push(field, kind, id);
  }

  endRow(): void {
    if (this.rows === this.rowEnds.length) this.rowEnds = grown(this.rowEnds, 4 * this.rows);
    this.rowEnds[this.rows++] = this.used;
  }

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

  /** Sorts the values by field, and returns a way to get one field's. An unknown field has none. */
  sortByField({ counts }: Census): (id: number) => Entries {
    const ends = new Int32Array(counts.length);
    let total = 0;
    counts.forEach((count, id) => (ends[id] = (total += count) - count));
    const all = { rows: new Int32Array(total), kinds: new Uint8Array(total), payloads: new Int32Array(total) };
    scatter(this.cells, this.rowEnds.subarray(0, this.rows), ends, all);
    return (id) => {
      const end = ends[id] ?? 0;
      const start = end - (counts[id] ?? 0);
      return {
        rows: all.rows.subarray(start, end),
        kinds: all.kinds.subarray(start, end),
        payloads: all.payloads.subarray(start, end),
      };
    };
  }
}
