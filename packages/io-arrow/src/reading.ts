import { BlockframeError, checkInteger, checkOptions, escapeControls, quote } from '@blockframe/core/kit';
import type { ByteSource } from '@blockframe/core';
import { bytesOf } from './bytes.ts';

export interface ReadOptions {
  /** Read only these columns, in this order. */
  columns?: readonly string[];
  /** Refuse a file that expands to more than this many bytes. By default 1 GiB or 1,000 times its size, whichever is more. */
  maxDecompressedBytes?: number;
}

export type FormatName = 'Arrow' | 'Parquet';

/** A column of one repeated value rightly takes almost no room, so any file may expand to 1 GiB. */
const defaultLimit = (fileSize: number): number => Math.max(2 ** 30, 1000 * fileSize);

const MAX_ROWS = 2 ** 31 - 1;

/** What a file that starts with these bytes is, and what to do with it. */
const SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^PAR1/, 'a Parquet file. Use readParquet, or the extension .parquet'],
  [/^(ARROW1|\xff{4})/, 'an Arrow file. Use readArrow, or the extension .arrow'],
  [/^PARE/, 'an encrypted Parquet file. Save it again without encryption'],
  [/^FEA1/, 'in the first Feather format. Save it again with a current pandas or pyarrow'],
  [/^PK/, 'a zip archive or a spreadsheet. Unpack it, or export it as CSV'],
  [/^ORC/, 'an ORC file. Export it as Parquet'],
  [/^$/, 'empty. Copy or export it again'],
];

/** One file being read: its bytes, what is wanted of it, and how its faults are reported. */
export class Reading {
  readonly bytes: Uint8Array;
  readonly columns: readonly string[] | undefined;
  /** What messages call the input. */
  readonly subject: string;
  /** Set for bytes that this program has just written, whose values need no second look. */
  trusted = false;
  private readonly format: FormatName;
  private readonly file: string | undefined;
  private readonly limit: number;
  private spent = 0;

  constructor(format: FormatName, input: Uint8Array | ArrayBuffer, options: ReadOptions = {}, source?: ByteSource) {
    checkOptions(`read${format}`, options, ['columns', 'maxDecompressedBytes']);
    const isView = ArrayBuffer.isView(input);
    if (!isView && typeof input?.byteLength !== 'number') {
      const message = `read${format} takes a Uint8Array or an ArrayBuffer, not ${quote(input)}. For a path, use readFile.`;
      throw new BlockframeError('BAD_INPUT', message);
    }
    const { columns, maxDecompressedBytes: limit = source?.maxDecompressedBytes ?? defaultLimit(input.byteLength) } =
      options;
    const file = source?.name;
    if (columns !== undefined && !Array.isArray(columns)) {
      throw new BlockframeError('BAD_OPTION', `columns must be a list of names, not ${quote(columns)}.`);
    }
    this.bytes = isView ? bytesOf(input) : new Uint8Array(input);
    this.columns = columns;
    this.subject = file === undefined ? 'The input' : escapeControls(file);
    this.format = format;
    this.file = file;
    this.limit = limit === Infinity ? limit : checkInteger('maxDecompressedBytes', limit, 1);
  }

  /** Some bytes as Latin-1 text, to compare with a signature. */
  textAt(start: number, end?: number): string {
    return String.fromCharCode(...this.bytes.subarray(start, end));
  }

  error(code: string, problem: string, column?: string, cause?: unknown): BlockframeError {
    return new BlockframeError(code, `${this.subject} ${problem}`, { file: this.file, column, cause });
  }

  wrongFormat(): BlockframeError {
    const head = this.textAt(0, 8);
    const known = SIGNATURES.find(([signature]) => signature.test(head))?.[1];
    const advice = known ? `It is ${known}.` : 'Check which format it was saved in.';
    return this.error('WRONG_FORMAT', `is not in the ${this.format} format. ${advice}`);
  }

  truncated(): BlockframeError {
    return this.error(
      'TRUNCATED_FILE',
      `is truncated: it starts as ${this.format}, but its end is missing. Copy or export it again.`,
    );
  }

  checkRows(rows: number): number {
    if (rows > MAX_ROWS)
      throw this.error('LIMIT_EXCEEDED', `has ${rows} rows, and a frame holds ${MAX_ROWS}. Split it.`);
    if (!(rows >= 0)) throw new Error('the number of rows is negative');
    return rows;
  }

  /** Refuses the file if `size` more bytes would pass the limit. */
  expect(size: number): void {
    if (!(size >= 0)) throw new Error('a size is negative');
    if (this.spent + size <= this.limit) return;
    const problem = `expands to more than ${this.limit} bytes. Read fewer columns, or raise maxDecompressedBytes.`;
    throw this.error('LIMIT_EXCEEDED', problem);
  }

  /** Counts bytes against the limit, before they are allocated. */
  spend(size: number): void {
    this.expect(size);
    this.spent += size;
  }

  /** Runs a step, and reports whatever a decoder throws as a fault of the file. */
  attempt<T>(step: () => T, column?: string): T {
    try {
      return step();
    } catch (cause) {
      if (cause instanceof BlockframeError) throw cause;
      const reason = escapeControls(String((cause as Error).message).slice(0, 200));
      const place = column === undefined ? `as ${this.format}` : `in column ${quote(column)}`;
      const wayOut = column === undefined ? '' : ', or leave the column out with the columns option';
      throw this.error('BAD_FILE', `cannot be read ${place}: ${reason}. Export it again${wayOut}.`, column, cause);
    }
  }
}
