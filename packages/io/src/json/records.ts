import {
  compactDictionary,
  presentRows,
  sliceColumn,
  toSparse,
  valuesOf,
  withoutDictionary,
  viewOf,
} from '@blockframe/core/kit';
import type { Codes, Column, Text } from '@blockframe/core/kit';
import { copyBytes } from '@blockframe/json-normalize/kit';
import { joinBytes } from '../decode.ts';
import { cellText } from './cells.ts';
import { OPEN_OBJECT } from './layout.ts';

const CLOSE_OBJECT = 125;
const NULL_BYTES = 4;

/** Makes an object of members that were each written after a comma, and returns where it ends. */
export function closeRecord(bytes: Uint8Array, start: number, end: number): number {
  bytes[start] = OPEN_OBJECT;
  const last = Math.max(end, start + 1);
  bytes[last] = CLOSE_OBJECT;
  return last + 1;
}

/** The JSON text of one column within a batch of rows. */
interface Cells {
  readonly count: number;
  readonly rows: Int32Array | null;
  readonly codes: Codes | null;
  readonly view: DataView;
  readonly offsets: Int32Array;
}

/** From this size, the runtime's copy is faster than a loop. */
const LONG_RUN = 256;

/** Writes rows as JSON objects. It goes column by column, so that a gap costs no work of its own. */
export class RecordEncoder {
  private readonly names: readonly string[];
  /** `,"a":null,"b":null`: each key, and each run of gaps, is one copy from here. */
  private readonly template: Uint8Array;
  /** Where each column's member starts in the template, and then its end. */
  private readonly starts: Int32Array;

  constructor(names: readonly string[]) {
    this.names = names;
    const members = names.map((name) => `,${JSON.stringify(name)}:null`);
    const encoder = new TextEncoder();
    const template = (this.template = encoder.encode(members.join('')));
    const ascii = template.length === members.reduce((size, member) => size + member.length, 0);
    const starts = (this.starts = new Int32Array(names.length + 1));
    members.forEach((member, i) => (starts[i + 1] = starts[i] + (ascii ? member : encoder.encode(member)).length));
  }

  /** The size of a record of gaps alone, with every key. */
  get emptySize(): number {
    return this.template.length;
  }

  private cellsOf(column: Column, name: string, firstRow: number): Cells {
    const sparse = toSparse(column);
    const few = sparse.codes && sparse.values.length > sparse.codes.length;
    const plain = few ? withoutDictionary(sparse) : sparse.dtype === 'object' ? compactDictionary(sparse) : sparse;
    const { codes, presence } = plain;
    const rows = presence && presentRows(presence);
    const text = cellText(valuesOf(plain), name, (position) => {
      const entry = codes ? codes.indexOf(position) : position;
      return firstRow + (rows ? rows[entry] : entry);
    });
    const { bytes, offsets } = oneChunk(text);
    return { count: (codes ?? text).length, rows, codes, view: viewOf(bytes), offsets };
  }

  /**
   * Rows `start` up to `end`, each followed by `ending`. With `nulls`, gaps are written too.
   * `rowOffset` is added to the row of an error.
   */
  encode(
    data: readonly Column[],
    start: number,
    end: number,
    nulls: boolean,
    ending: number,
    rowOffset: number,
  ): Uint8Array {
    const { starts, template } = this;
    const length = end - start;
    const columns = data.map((column, c) =>
      this.cellsOf(sliceColumn(column, start, end), this.names[c], rowOffset + start),
    );
    const sizes = new Int32Array(length).fill(nulls ? template.length : 0);
    columns.forEach((cells, c) => addSizes(sizes, cells, (nulls ? 0 : starts[c + 1] - starts[c]) - NULL_BYTES));
    const firsts = new Int32Array(length);
    let total = 0;
    for (let row = 0; row < length; row++) {
      firsts[row] = total;
      total += Math.max(sizes[row], 1) + 2;
    }
    const bytes = new Uint8Array(total);
    const into = viewOf(bytes);
    const from = viewOf(template);
    const cursors = firsts.slice();
    // For each row, how much of the template it has passed.
    const passed = sizes.fill(0);
    const copyTemplate = (row: number, begin: number, stop: number): void => {
      if (stop - begin < LONG_RUN) copyBytes(into, cursors[row], from, begin, stop - begin);
      else bytes.set(template.subarray(begin, stop), cursors[row]);
      cursors[row] += stop - begin;
    };
    columns.forEach(({ count, rows, codes, view, offsets }, c) => {
      for (let entry = 0; entry < count; entry++) {
        const row = rows ? rows[entry] : entry;
        const value = codes ? codes[entry] : entry;
        copyTemplate(row, nulls ? passed[row] : starts[c], starts[c + 1] - NULL_BYTES);
        passed[row] = starts[c + 1];
        copyBytes(into, cursors[row], view, offsets[value], offsets[value + 1] - offsets[value]);
        cursors[row] += offsets[value + 1] - offsets[value];
      }
    });
    for (let row = 0; row < length; row++) {
      if (nulls) copyTemplate(row, passed[row], template.length);
      bytes[closeRecord(bytes, firsts[row], cursors[row])] = ending;
    }
    return bytes;
  }
}

function addSizes(sizes: Int32Array, { count, rows, codes, offsets }: Cells, extra: number): void {
  for (let entry = 0; entry < count; entry++) {
    const value = codes ? codes[entry] : entry;
    sizes[rows ? rows[entry] : entry] += offsets[value + 1] - offsets[value] + extra;
  }
}

function oneChunk(text: Text): Text['chunks'][number] {
  if (text.chunks.length === 1) return text.chunks[0];
  const offsets = new Int32Array(text.length + 1);
  let next = 0;
  const pieces = text.chunks.map((chunk) => {
    for (let i = 1; i < chunk.offsets.length; i++, next++)
      offsets[next + 1] = offsets[next] + chunk.offsets[i] - chunk.offsets[i - 1];
    return chunk.bytes.subarray(chunk.offsets[0], chunk.offsets.at(-1));
  });
  return { bytes: joinBytes(pieces), offsets };
}
