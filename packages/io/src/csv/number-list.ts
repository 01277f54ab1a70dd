import { concatValues, makeColumn, presenceFromRows, sliceColumn, toDense } from '@blockframe/core/kit';
import type { Allocate, Column } from '@blockframe/core/kit';

/** Values are collected in slabs that grow up to this size. */
const SLAB_VALUES = 1 << 16;
/** A column stays sparse if at most one row in this many has a value. */
const SPARSE_SHARE = 8;
/** Fewer rows say too little about a column's gaps. */
const SPARSE_PROOF_ROWS = 64;

/** Up to this length, a column gains nothing from an engine's allocator. */
const SHORT_COLUMN = 1024;

const NONE = /* @__PURE__ */ new Float64Array(0);

/** Collects batches of doubles, in which NaN is a gap. If the first batch is nearly all gaps, it keeps only values. */
export class NumberList {
  private readonly pieces: Float64Array[] = [];
  private slab: Float64Array = NONE;
  private used = 0;
  private count = 0;
  private length = 0;
  /** The row of each value, if only values are kept. */
  private rows: Int32Array | undefined;

  /** `gaps` is the number of NaN among the values, which are copied. */
  add(values: Float64Array, gaps: number): void {
    const present = values.length - gaps;
    if (this.length === 0 && values.length >= SPARSE_PROOF_ROWS && present * SPARSE_SHARE <= values.length)
      this.rows = new Int32Array(0);
    const size = this.rows ? present : values.length;
    if (this.used + size > this.slab.length) {
      if (this.used > 0) this.pieces.push(this.slab.subarray(0, this.used));
      this.slab = new Float64Array(size + Math.min(this.count, SLAB_VALUES));
      this.used = 0;
    }
    if (this.rows) this.addPresent(values, present);
    else this.slab.set(values, this.used);
    this.used += size;
    this.count += size;
    this.length += values.length;
  }

  private addPresent(values: Float64Array, present: number): void {
    const { slab, used, count, length } = this;
    if (count + present > this.rows!.length) {
      const grown = new Int32Array(2 * count + present);
      grown.set(this.rows!);
      this.rows = grown;
    }
    const rows = this.rows!;
    // Every row is written, and a gap overwritten, because a branch on gaps would be mispredicted.
    for (let row = 0, next = 0; next < present; row++) {
      const value = values[row];
      slab[used + next] = value;
      rows[count + next] = length + row;
      next += +(value >= -Infinity);
    }
  }

  /** The first `length` rows as a column. */
  finish(dtype: 'int64' | 'float64', length: number, allocate: Allocate): Column {
    const whole = !this.rows && this.pieces.length === 0 && this.slab.length === length;
    if (whole && length > 0 && length <= SHORT_COLUMN) return makeColumn({ dtype, values: this.slab });
    const pieces = [...this.pieces, this.slab.subarray(0, this.used)];
    if (this.rows) {
      const presence = presenceFromRows(this.rows.subarray(0, this.count), this.length);
      const column = sliceColumn(makeColumn({ dtype, values: concatValues(pieces), presence }), 0, length);
      return this.count * SPARSE_SHARE > length ? toDense(column) : column;
    }
    const values = allocate(Float64Array, length);
    let filled = 0;
    for (const piece of pieces) {
      values.set(piece.subarray(0, length - filled), filled);
      filled = Math.min(filled + piece.length, length);
    }
    return makeColumn({ dtype, values });
  }
}
