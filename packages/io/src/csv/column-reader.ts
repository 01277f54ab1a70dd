import { gapsColumn, quote } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { inputError } from '../decode.ts';
import * as kinds from './cell-kinds.ts';
import { CellParser, POINT } from './cell-parser.ts';
import { COMMA } from './dialect.ts';
import { isEscaped } from './formulas.ts';
import type { CsvColumn, CsvLayout } from './layout.ts';
import { NumberList } from './number-list.ts';
import { fieldText, NO_MARK } from './record.ts';
import { RowScanner } from './rows.ts';
import type { Batch } from './rows.ts';
import { TextCells } from './text-cells.ts';
import { WordSet } from './words.ts';

export interface Cell {
  readonly line: number;
  readonly text: string;
}

/** What the cells of one column were. */
export interface ColumnSummary {
  /** The union of their kinds. */
  kinds: number;
  /** The number of cells that are gaps, and of those that are neither gaps, numbers nor booleans. */
  gaps: number;
  words: number;
  unescaped: number;
  /** The first cell of each kind that a message may have to name. */
  firsts: Record<number, Cell>;
}

const NAMED_KINDS = [kinds.OTHER, kinds.GROUPED, kinds.DATES, kinds.DATE_IN_DOUBT, kinds.POINTS, kinds.COMMAS];
const NAMED = kinds.WORDS | kinds.POINTS | kinds.COMMAS;
const EXAMPLE_BYTES = 256;
const FIRST_LOOKS = 4;

/** Whether cells of these kinds can only be text, whatever follows. */
export function mustBeText(seen: number): boolean {
  return (seen & (kinds.WORDS | kinds.CODE)) !== 0 || ((seen & kinds.BOOLEAN) !== 0 && (seen & kinds.NUMBERS) !== 0);
}

/** What all readers of a column share: its summary, its gaps and its errors. */
export class ColumnCells {
  readonly summary: ColumnSummary = { kinds: 0, gaps: 0, words: 0, unescaped: 0, firsts: {} };
  readonly layout: CsvLayout;
  readonly column: CsvColumn;
  readonly parser: CellParser;
  private readonly gapWords: WordSet | undefined;
  private texts: TextCells | undefined;

  constructor(layout: CsvLayout, column: CsvColumn, parser: CellParser) {
    this.layout = layout;
    this.column = column;
    this.parser = parser;
    const mark = String.fromCharCode(layout.dialect.quote);
    const spellings = column.naValues.flatMap((word) => [word, mark + word.replaceAll(mark, mark + mark) + mark]);
    if (layout.dialect.allQuoted) spellings.push(mark + mark);
    this.gapWords = spellings.length > 0 ? new WordSet(spellings) : undefined;
  }

  /** Empties the cells that `naValues` names. */
  clearGaps({ bytes, cells, stride, rows }: Batch): void {
    if (!this.gapWords) return;
    for (let at = 2 * this.column.field; at < rows * stride; at += stride) {
      if (this.gapWords.has(bytes, cells[at], cells[at + 1])) cells[at + 1] = cells[at];
    }
  }

  readText(batch: Batch): Column {
    const piece = (this.texts ??= new TextCells(this.layout, this.column.field)).read(batch);
    // Cells that `readNumbers` saw too are counted by both.
    this.summary.unescaped = Math.max(this.summary.unescaped, this.texts.unescaped);
    return piece;
  }

  cellAt({ bytes, cells, stride, lines, firstLine }: Batch, row: number): Cell {
    const at = row * stride + 2 * this.column.field;
    const end = Math.min(cells[at + 1], cells[at] + EXAMPLE_BYTES);
    return { line: firstLine + lines[row], text: fieldText(bytes, cells[at], end, this.layout.dialect.quote) };
  }

  refuse(batch: Batch, row: number, cause?: unknown): never {
    const { name, dtype } = this.column;
    const { line, text } = this.cellAt(batch, row);
    const problem = `${quote(text)} does not fit ${dtype}. Choose a dtype that holds it, or name the value in naValues.`;
    throw inputError('BAD_CAST', problem, { file: this.layout.file, line, column: name, cause });
  }

  note(kind: number, batch: Batch, row: number): void {
    const { summary } = this;
    if (kind & NAMED & ~summary.kinds) {
      for (const named of NAMED_KINDS) if (kind & named) summary.firsts[named] ??= this.cellAt(batch, row);
    }
    summary.kinds |= kind;
    if (kind & kinds.WORDS) summary.words++;
    else if (kind === kinds.GAP_WORD) summary.gaps++;
  }

  /** A batch as numbers, valid until the next column is read. A cell of one of the kinds `refused` is an error. */
  readNumbers(batch: Batch, refused: number): Float64Array {
    const { workspace, stride, rows } = batch;
    const values = workspace?.values.subarray(0, rows) ?? new Float64Array(rows);
    let row = 0;
    // Until a mark is sure, each number with one needs a closer look. The first rows usually settle it.
    for (; row < rows && (!workspace || (row < FIRST_LOOKS && !this.sureMark())); row++)
      values[row] = this.readNumber(batch, row, refused);
    if (!workspace) return values;
    const { kernels, cells, present: others, state } = workspace;
    const cellsAt = cells.byteOffset + 4 * stride * row + 8 * this.column.field;
    const mark = this.sureMark() || NO_MARK;
    const left = kernels.numbers(
      cellsAt,
      4 * stride,
      rows - row,
      this.layout.dialect.quote,
      mark,
      values.byteOffset + 8 * row,
      others.byteOffset,
      state.byteOffset,
    );
    this.summary.kinds |= state[0];
    this.summary.gaps += state[1];
    for (let i = 0; i < left; i++) values[row + others[i]] = this.readNumber(batch, row + others[i], refused);
    return values;
  }

  /** The decimal mark that this column has shown beyond doubt, so that more of it tells nothing new; or 0. */
  private sureMark(): number {
    const seen = this.summary.kinds;
    const { thousands, decimal, dialect } = this.layout;
    const points = decimal === '.' || (decimal === null && dialect.sep === COMMA) ? kinds.POINTS : kinds.POINT;
    return seen & points && thousands !== '.' ? POINT : seen & kinds.COMMA_MARK && thousands !== ',' ? COMMA : 0;
  }

  private readNumber(batch: Batch, row: number, refused: number): number {
    const { bytes, cells, stride } = batch;
    const { parser, summary, layout } = this;
    const at = row * stride + 2 * this.column.field;
    if (cells[at] === cells[at + 1]) {
      summary.gaps++;
      return NaN;
    }
    const quoted = +(bytes[cells[at]] === layout.dialect.quote);
    const start = cells[at] + quoted;
    const end = cells[at + 1] - quoted;
    const kind = parser.parse(bytes, start, end);
    if (kind & refused) this.refuse(batch, row);
    if (kind === kinds.OTHER && layout.escapeFormulas && bytes[start] !== layout.dialect.quote)
      summary.unescaped += +isEscaped(bytes, start, end);
    this.note(kind, batch, row);
    return parser.value;
  }
}

/** Reads a column whose dtype is not known yet: as numbers until a cell rules that out, then as text. */
export class InferringReader {
  readonly cells: ColumnCells;
  /** All rows so far, as one or the other. Neither is set once text has followed numbers. */
  numbers: NumberList | undefined = new NumberList();
  texts: Column[] | undefined;
  private rows = 0;

  constructor(cells: ColumnCells) {
    this.cells = cells;
  }

  read(batch: Batch): void {
    const { cells } = this;
    const { kinds: before, gaps } = cells.summary;
    const values = cells.readNumbers(batch, 0);
    if (this.numbers && mustBeText(cells.summary.kinds)) {
      this.numbers = undefined;
      if (before === 0) this.texts = this.rows > 0 ? [gapsColumn('string', this.rows)] : [];
    }
    this.numbers?.add(values, cells.summary.gaps - gaps);
    this.texts?.push(cells.readText(batch));
    this.rows += batch.rows;
  }
}

/** This many of the first cells, and most of them, must be words. */
const PROOF_CELLS = 8;

/** For each column, whether the first rows show it to be ordinary text, of which there is nothing to report. */
export function provenText(layout: CsvLayout, firstRows: Uint8Array): boolean[] {
  const parser = new CellParser(layout);
  const readers = layout.columns.map((column) => new ColumnCells(layout, column, parser));
  const onBatch = (batch: Batch): void => {
    for (const cells of readers) {
      cells.clearGaps(batch);
      cells.readNumbers(batch, 0);
    }
  };
  const scanner = new RowScanner(layout, layout.dataLine, { onBatch, onBadRow: () => undefined });
  scanner.push(firstRows, true);
  return readers.map(
    ({ summary: { kinds: seen, words, gaps } }) =>
      (seen & kinds.WORDS) === kinds.OTHER && words >= PROOF_CELLS && 2 * words > scanner.rows - gaps,
  );
}
