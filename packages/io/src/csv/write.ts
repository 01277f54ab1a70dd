import type { FrameData, NoticeHandler } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  checkChoice,
  checkOptions,
  columnFromValues,
  decodeUtf8,
  deliverNotices,
  DTYPES,
  labelsColumn,
  makeColumn,
  makeText,
  presentMask,
  presentRows,
  quote,
  sliceColumn,
  TextCursor,
  textByteLength,
  valuesOf,
  withoutDictionary,
  viewOf,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import { copyBytes } from '@blockframe/json-normalize/kit';
import { joinBytes } from '../decode.ts';
import { SEPARATORS } from './dialect.ts';
import { checkMarks, refuseOption } from './options.ts';
import { renderValues } from './render.ts';
import type { Rendered, Style } from './render.ts';

export interface ToCsvOptions {
  /** One ASCII character that no number, date or boolean has. */
  sep?: string;
  decimal?: '.' | ',';
  lineterminator?: '\n' | '\r\n';
  /** How a gap is spelled. By default it is an empty field. */
  naRep?: string;
  /** False leaves out the names. */
  header?: boolean;
  /** Whether the labels become the first column. By default they do, unless they are integers with no name. */
  index?: boolean;
  /** False writes text that a spreadsheet would run as it is, with no apostrophe before it. */
  escapeFormulas?: boolean;
  onNotice?: NoticeHandler;
}

const QUOTE = 34;
/** Rows are written in batches of about this many bytes. */
const BATCH_BYTES = 1 << 20;
/** A batch has a cost for each column, so that of a wide table is made larger. */
const FEWEST_ROWS = 512;
/** From this length, the runtime's copy of a cell is faster than a loop. */
const LONG_CELL = 128;
/** Views that copy words cost more than they save on fewer cells. */
const FEW_CELLS = 32;

/** A batch of one column: for each entry its row, and its place among the rendered values. */
interface Cells extends Rendered {
  readonly count: number;
  readonly rows: Int32Array | null;
  readonly codes: Column['codes'];
}

/** Making a table takes a tenth of the time of a short file, and there are at most two for each separator. */
const tables = /* @__PURE__ */ new Map<string, Uint8Array>();

/** 1 for each of these bytes. */
function tableOf(bytes: readonly number[]): Uint8Array {
  const key = String.fromCharCode(...bytes);
  if (!tables.has(key))
    tables.set(
      key,
      Uint8Array.from({ length: 256 }, (_, byte) => +bytes.includes(byte)),
    );
  return tables.get(key)!;
}

/** A column in a form that `renderValues` takes. */
function writable(column: Column, name: string): Column {
  const stored = makeColumn({ ...column, custom: null, categorical: false });
  if (stored.dtype === 'object') return castColumn(stored, 'string', name);
  if (stored.dtype !== 'bool') return stored;
  const words = columnFromValues(['false', 'true']);
  return makeColumn({ ...words, codes: withoutDictionary(stored).values as Uint8Array, presence: stored.presence });
}

/** Roughly, the bytes that a column's cells take. */
function weightOf({ values, codes, dtype, length }: Column): number {
  const each = dtype === 'string' || dtype === 'json' ? textByteLength(values as Text) / Math.max(values.length, 1) : 8;
  return length + each * (codes ?? values).length;
}

/** Turns the parts of a table into the bytes of one CSV file. */
export class CsvWriter {
  private readonly options: ToCsvOptions;
  private readonly sep: number;
  private readonly style: Style;
  /** For a header or a single column, where any usual separator could be taken for the file's own. */
  private readonly guardedStyle: Style;
  private readonly lineEnd: string;
  private names: readonly string[] | undefined;
  private labelled = false;
  /** Whether every line ends in one more separator. */
  private spare = false;
  private fields = 0;
  /** The first field in which `""` reads as a gap, or -1. */
  private gapField = -1;
  /** Rows of only gaps, which wait until it is known whether they are the last. */
  private waiting = 0;
  private escaped = 0;

  constructor(options: ToCsvOptions, usualSep: string = ',') {
    checkOptions('toCsv', options, [
      'sep',
      'decimal',
      'lineterminator',
      'naRep',
      'header',
      'index',
      'escapeFormulas',
      'onNotice',
    ]);
    const { sep = usualSep, decimal = '.', lineterminator = '\n', escapeFormulas = true } = options;
    checkMarks({ decimal: checkChoice('decimal', decimal, ['.', ',']), sep });
    if (!/^[^\da-z"'.:+-]$/i.test(sep)) refuseOption('sep', 'a character that no number, date or boolean has', sep);
    for (const flag of ['header', 'index', 'escapeFormulas'] as const)
      checkChoice(flag, options[flag] ?? true, [true, false]);
    if (typeof (options.naRep ?? '') !== 'string') refuseOption('naRep', 'text', options.naRep);
    this.options = options;
    this.sep = sep.charCodeAt(0);
    this.lineEnd = checkChoice('lineterminator', lineterminator, ['\n', '\r\n']);
    const styleFor = (marks: readonly number[]): Style => ({
      quote: QUOTE,
      special: tableOf([...marks, this.sep, QUOTE, 10, 13]),
      decimal: decimal.charCodeAt(0),
      escapeFormulas,
    });
    // A spreadsheet may split at these too, and a formula could follow.
    this.style = styleFor([9, 59]);
    // 0xef starts a byte order mark.
    this.guardedStyle = styleFor([...SEPARATORS, 0xef]);
  }

  *write(part: FrameData): Generator<Uint8Array> {
    const { labels } = part;
    const first = !this.names;
    if (first)
      this.labelled =
        this.options.index ?? (labels.name !== null || DTYPES[labels.column?.dtype ?? 'int64'].kind !== 'integer');
    const names = this.labelled ? [labels.name ?? 'index', ...part.columns] : part.columns;
    const source = this.labelled ? [labelsColumn(labels), ...part.data] : part.data;
    const columns = source.map((column, i) => writable(column, names[i]));
    const odd = this.names && (this.names.length !== names.length || names.some((name, i) => name !== this.names![i]));
    if (odd)
      throw new BlockframeError(
        'SCHEMA_MISMATCH',
        `Every part must have the first one's columns: ${this.names!.map(quote).join(', ')}.`,
      );
    if (first) this.start(names, source);
    if (names.length === 0) return;
    if (first && this.options.header !== false) yield this.headerLine(names);
    const style = names.length === 1 ? this.guardedStyle : this.style;
    const dictionaries = columns.map((column) =>
      column.codes && column.values.length <= column.codes.length ? renderValues(valuesOf(column), style) : undefined,
    );
    const weight = columns.reduce((total, column) => total + weightOf(column), 0);
    const rowsIn = (bytes: number): number => Math.floor((bytes * labels.length) / weight) || 1;
    const step = Math.max(rowsIn(BATCH_BYTES), Math.min(rowsIn(16 * BATCH_BYTES), FEWEST_ROWS));
    for (let start = 0; start < labels.length; start += step) {
      const end = Math.min(start + step, labels.length);
      const cells = columns.map((column, i) =>
        this.cellsOf(end - start < column.length ? sliceColumn(column, start, end) : column, style, dictionaries[i]),
      );
      const { waiting } = this;
      const bytes = this.lines(cells, end - start);
      if (bytes.length > 0 && waiting > 0) yield this.gapLines(waiting);
      if (bytes.length > 0) yield bytes;
    }
  }

  /** The last bytes. */
  *finish(): Generator<Uint8Array> {
    if (this.waiting > 0) {
      // Readers drop separator-only rows at the end, so the last row shows that it is one.
      yield this.gapLines(this.waiting - 1);
      yield new TextEncoder().encode(this.markedGapLine());
    }
    if (this.escaped === 0) return;
    const message = `Text cells that a spreadsheet would run as formulas got a leading apostrophe: ${this.escaped}.`;
    deliverNotices([{ code: 'FORMULAS_ESCAPED', message, option: 'escapeFormulas' }], this.options.onNotice);
  }

  private start(names: readonly string[], columns: readonly Column[]): void {
    this.names = names;
    this.gapField = columns.findIndex(
      ({ dtype, categorical }) => dtype !== 'string' && dtype !== 'object' && !categorical,
    );
    // In text `""` is a value, so a table of only text needs a spare field to show such a row of gaps.
    const gapAtEnd = (column: Column): boolean =>
      column.length > 0 && presentMask(sliceColumn(column, column.length - 1, column.length))[0] === 0;
    this.spare =
      !this.options.naRep &&
      this.gapField < 0 &&
      (columns.length === 1 ? columns[0].presence !== null : columns.every(gapAtEnd));
    this.fields = names.length + +this.spare;
  }

  private headerLine(names: readonly string[]): Uint8Array {
    const column = columnFromValues(names);
    // A name with half of a surrogate pair is spelled as JSON, which must not spread to the others.
    if (column.dtype !== 'string')
      return this.lines(
        names.map((name) => this.cellsOf(columnFromValues([name]), this.guardedStyle)),
        1,
      );
    const { cells, escaped } = this.cellsOf(column, this.guardedStyle);
    return this.lines(
      names.map((_, i) => ({ cells, escaped, count: 1, rows: null, codes: Uint32Array.of(i) })),
      1,
    );
  }

  private markedGapLine(): string {
    const field = this.gapField < 0 ? this.names!.length : this.gapField;
    const sep = String.fromCharCode(this.sep);
    return `${sep.repeat(field)}""${sep.repeat(Math.max(this.fields - field - 1, 0))}${this.lineEnd}`;
  }

  private gapLines(count: number): Uint8Array {
    const line =
      this.fields > 1 ? String.fromCharCode(this.sep).repeat(this.fields - 1) + this.lineEnd : this.markedGapLine();
    return new TextEncoder().encode(line.repeat(count));
  }

  private cellsOf(column: Column, style: Style, dictionary?: Rendered): Cells {
    const { presence, length } = column;
    const { cells, escaped } = dictionary ?? renderValues(valuesOf(withoutDictionary(column)), style);
    const codes = dictionary ? column.codes : null;
    const count = presence?.count ?? length;
    if (escaped) for (let i = 0; i < count; i++) this.escaped += escaped[codes ? codes[i] : i];
    const sparse = { cells, escaped, codes, count, rows: presence && presentRows(presence) };
    const { naRep } = this.options;
    return naRep ? withGapsAs(renderValues(columnFromValues([naRep]), style).cells, sparse, length) : sparse;
  }

  /** The lines start as nothing but separators, so a gap costs no work. Rows of gaps at the end are left waiting. */
  private lines(columns: readonly Cells[], length: number): Uint8Array {
    const { fields, lineEnd } = this;
    const places = new Int32Array(length);
    for (const column of columns) addSizes(column, places);
    let filled = length;
    while (filled > 0 && places[filled - 1] === 0) filled--;
    this.waiting = filled === 0 ? this.waiting + length : length - filled;
    // A line of one field must not be blank.
    const marked = fields === 1 ? this.markedGapLine() : '';
    const lineSize = (size: number): number =>
      size === 0 && marked ? marked.length : size + fields - 1 + lineEnd.length;
    let total = 0;
    for (let row = 0; row < filled; row++) total += lineSize(places[row]);
    const bytes = new Uint8Array(total).fill(this.sep);
    for (let row = 0, start = 0; row < filled; row++) {
      const end = start + lineSize(places[row]);
      const tail = places[row] === 0 && marked ? marked : lineEnd;
      for (let i = 0; i < tail.length; i++) bytes[end - tail.length + i] = tail.charCodeAt(i);
      places[row] = start;
      start = end;
    }
    columns.forEach((column, field) => placeCells(column, field, places, bytes));
    return bytes;
  }
}

function withGapsAs(gap: Text, { cells, escaped, codes, rows, count }: Cells, length: number): Cells {
  const filled = new Uint32Array(length).fill(cells.length);
  const at = new TextCursor(cells);
  for (let i = 0; i < count; i++) {
    const position = codes ? codes[i] : i;
    if (at.seek(position).end > at.start) filled[rows ? rows[i] : i] = position;
  }
  return { cells: makeText([...cells.chunks, ...gap.chunks]), escaped, codes: filled, rows: null, count: length };
}

function addSizes({ cells, codes, rows, count }: Cells, sizes: Int32Array): void {
  const at = new TextCursor(cells);
  for (let i = 0; i < count; i++) sizes[rows ? rows[i] : i] += at.seek(codes ? codes[i] : i).end - at.start;
}

/** `places` has where each line starts, plus the bytes of the cells that are in it so far. */
function placeCells({ cells, codes, rows, count }: Cells, field: number, places: Int32Array, into: Uint8Array): void {
  const at = new TextCursor(cells);
  const first = cells.chunks[0]?.bytes;
  const views = count > FEW_CELLS && first ? { from: viewOf(first), to: viewOf(into) } : undefined;
  for (let i = 0; i < count; i++) {
    const row = rows ? rows[i] : i;
    const { bytes, start, end } = at.seek(codes ? codes[i] : i);
    let to = places[row] + field;
    if (end - start >= LONG_CELL) into.set(bytes.subarray(start, end), to);
    else if (views && bytes === first && end - start >= 8) copyBytes(views.to, to, views.from, start, end - start);
    else for (let from = start; from < end;) into[to++] = bytes[from++];
    places[row] += end - start;
  }
}

/**
 * A frame as CSV text. Text that a spreadsheet would run gets a leading apostrophe, which `readCsv` removes.
 * @example toCsv(df, { sep: ';', decimal: ',' })
 */
export function toCsv(frame: FrameData, options: ToCsvOptions = {}): string {
  const writer = new CsvWriter(options);
  const bytes = joinBytes([...writer.write(frame), ...writer.finish()]);
  try {
    return decodeUtf8(bytes, 0, bytes.length);
  } catch (cause) {
    throw new BlockframeError(
      'LIMIT_EXCEEDED',
      `${bytes.length} bytes of CSV do not fit a string. Use writeFile or writeStream.`,
      { cause },
    );
  }
}

export async function* writeCsvParts(
  parts: AsyncIterable<FrameData> | Iterable<FrameData>,
  options: ToCsvOptions,
  usualSep: string,
): AsyncGenerator<Uint8Array> {
  const writer = new CsvWriter(options, usualSep);
  for await (const part of parts) yield* writer.write(part);
  yield* writer.finish();
}
