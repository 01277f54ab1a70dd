import { makeColumn, makeText, narrowCodes, presenceFromRows } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { isEscaped } from './formulas.ts';
import type { CsvLayout } from './layout.ts';
import type { Batch } from './rows.ts';

/** A batch gets a dictionary if it has this many values, and each distinct one stands 3 times on average. */
const DICTIONARY_VALUES = 192;
const REPEATS = 3;
/** After a batch with too many distinct values, this many are not tried. */
const REST = 7;

/** Reads one column's cells as text, batch by batch. */
export class TextCells {
  /** The number of formula escapes that were undone. */
  unescaped = 0;
  private rest = 0;
  private readonly layout: CsvLayout;
  private readonly field: number;

  constructor(layout: CsvLayout, field: number) {
    this.layout = layout;
    this.field = field;
  }

  read(batch: Batch): Column {
    return this.readByKernel(batch) ?? this.readPlainly(batch);
  }

  private readByKernel({ workspace, stride, rows }: Batch): Column | undefined {
    if (!workspace) return undefined;
    const { kernels, cells, text, offsets, present, codes, table } = workspace;
    const first = cells.byteOffset + 8 * this.field;
    const count = kernels.gather(
      first,
      4 * stride,
      rows,
      this.layout.dialect.quote,
      text.byteOffset,
      offsets.byteOffset,
      present.byteOffset,
    );
    if (count < 0) return undefined;
    let distinct = -1;
    if (count >= DICTIONARY_VALUES && this.rest-- <= 0) {
      distinct = kernels.intern(
        text.byteOffset,
        offsets.byteOffset,
        count,
        count / REPEATS,
        codes.byteOffset,
        table.byteOffset,
      );
      this.rest = distinct < 0 ? REST : 0;
    }
    const size = distinct < 0 ? count : distinct;
    return makeColumn({
      dtype: 'string',
      values: makeText([{ bytes: text.slice(0, offsets[size]), offsets: offsets.slice(0, size + 1) }]),
      codes: distinct < 0 ? null : narrowCodes(codes.subarray(0, count), distinct),
      presence: count === rows ? null : presenceFromRows(present.subarray(0, count), rows),
    });
  }

  private readPlainly({ bytes, cells, stride, rows }: Batch): Column {
    const {
      dialect: { quote },
      escapeFormulas,
    } = this.layout;
    let size = 0;
    let count = 0;
    for (let at = 2 * this.field; at < rows * stride; at += stride) {
      size += cells[at + 1] - cells[at];
      count += +(cells[at + 1] > cells[at]);
    }
    const text = new Uint8Array(size);
    const offsets = new Int32Array(count + 1);
    const present = new Int32Array(count < rows ? count : 0);
    let used = 0;
    for (let row = 0, at = 2 * this.field, entry = 0; row < rows; row++, at += stride) {
      if (cells[at] === cells[at + 1]) continue;
      const quoted = bytes[cells[at]] === quote;
      const end = cells[at + 1] - +quoted;
      let from = cells[at] + +quoted;
      if (escapeFormulas && bytes[from] !== quote && isEscaped(bytes, from, end)) {
        this.unescaped++;
        from++;
      }
      if (quoted) for (; from < end; from += bytes[from] === quote ? 2 : 1) text[used++] = bytes[from];
      else while (from < end) text[used++] = bytes[from++];
      if (count < rows) present[entry] = row;
      offsets[++entry] = used;
    }
    const values = makeText([{ bytes: used === size ? text : text.slice(0, used), offsets }]);
    return makeColumn({ dtype: 'string', values, presence: count < rows ? presenceFromRows(present, rows) : null });
  }
}
