import type { Notice } from '@blockframe/core';
import type { TimeUnit } from '@blockframe/core/kit';
import * as kinds from './cell-kinds.ts';
import { mustBeText } from './column-reader.ts';
import type { Cell, ColumnSummary } from './column-reader.ts';
import { COMMA, SEMICOLON } from './dialect.ts';
import type { CsvColumn, CsvLayout } from './layout.ts';

/** How one column is read. */
export interface Reading {
  readonly dtype: string;
  readonly unit: TimeUnit;
  readonly dayfirst: boolean;
}

/** What was seen in a block, or in several. It is small, plain data. */
export interface CsvSummary {
  readonly columns: readonly ColumnSummary[];
  readonly rows: number;
  readonly badRows: number;
  /** The line of the first row, or 0. */
  readonly firstLine: number;
  /** Whether that row has no number. */
  readonly wordyStart: boolean;
  /** The line of the last row that has a value, or 0, and the number of rows after it. */
  readonly lastLine: number;
  readonly emptyTail: number;
  /** The label of that row, if it reads like a total. */
  readonly total: string | null;
}

/** What all the blocks of an input add up to. It is plain data. */
export interface CsvSchema {
  /** For each of the layout's columns. */
  readonly columns: readonly Reading[];
  readonly rows: number;
  /** Separator-only rows after this line are left out. */
  readonly lastLine: number;
  readonly notices: readonly Notice[];
}

function mergeColumns(parts: readonly ColumnSummary[]): ColumnSummary {
  const merged: ColumnSummary = { kinds: 0, gaps: 0, words: 0, unescaped: 0, firsts: {} };
  for (const part of parts) {
    merged.kinds |= part.kinds;
    merged.gaps += part.gaps;
    merged.words += part.words;
    merged.unescaped += part.unescaped;
    for (const [kind, cell] of Object.entries(part.firsts)) {
      const known: Cell | undefined = merged.firsts[+kind];
      if (!known || cell.line < known.line) merged.firsts[+kind] = cell;
    }
  }
  return merged;
}

/** One summary for consecutive blocks. */
export function mergeSummaries(layout: CsvLayout, parts: readonly CsvSummary[]): CsvSummary {
  if (parts.length === 1) return parts[0];
  const sum = (of: readonly CsvSummary[], key: 'rows' | 'badRows' | 'emptyTail'): number =>
    of.reduce((total, part) => total + part[key], 0);
  const first = parts.find(({ rows }) => rows > 0);
  const last = parts.findLastIndex(({ lastLine }) => lastLine > 0);
  return {
    columns: layout.columns.map((_, i) => mergeColumns(parts.map(({ columns }) => columns[i]))),
    rows: sum(parts, 'rows'),
    badRows: sum(parts, 'badRows'),
    firstLine: first?.firstLine ?? 0,
    wordyStart: first?.wordyStart ?? false,
    lastLine: parts[last]?.lastLine ?? 0,
    emptyTail: sum(parts.slice(Math.max(last, 0)), 'emptyTail'),
    total: parts[last]?.total ?? null,
  };
}

/** The decimal mark of a number that has group marks too, as in `1.234,5`; else 0. */
function markAmongGroups({ firsts }: ColumnSummary): number {
  const mark = /\d[^\d]\d{3}([.,])\d{1,2}$/.exec(firsts[kinds.GROUPED]?.text ?? '')?.[1];
  return mark === undefined ? 0 : mark === '.' ? kinds.POINT : kinds.COMMA_MARK;
}

/** The sure decimal marks among the columns that could be numbers. */
export function marksOf({ columns }: CsvSummary): number {
  let marks = 0;
  for (const column of columns) {
    if (column.kinds & (kinds.DATES | kinds.OTHER)) continue;
    marks |= column.kinds | (column.kinds & kinds.GROUPED && markAmongGroups(column));
  }
  return marks & (kinds.POINT | kinds.COMMA_MARK);
}

/** The mark, as `POINTS` or `COMMAS`, that keeps a column from being read as numbers; else 0. */
export function doubtfulMark(
  { decimal, dialect: { sep } }: CsvLayout,
  seen: number,
  fileMarks: number,
  dtype: string | null = null,
): number {
  if (decimal === ',') return seen & kinds.POINTS ? kinds.POINTS : 0;
  if (seen & kinds.COMMAS) {
    if (decimal === '.' || sep === COMMA || seen & kinds.POINTS) return kinds.COMMAS;
    if (fileMarks === kinds.COMMA_MARK) return 0;
    // Where points serve too, `1,2` may be a list; but semicolons are chosen for the sake of decimal commas.
    return sep === SEMICOLON && seen & kinds.COMMA_MARK ? 0 : kinds.COMMAS;
  }
  if ((seen & kinds.POINTS) !== kinds.POINT_IN_DOUBT || decimal !== null || sep === COMMA) return 0;
  // Where semicolons are usual, `1.234` is over a thousand. Asking for floats says that it has decimals.
  const unproven = sep === SEMICOLON && fileMarks === 0 && !dtype?.startsWith('float');
  return unproven || fileMarks & kinds.COMMA_MARK ? kinds.POINTS : 0;
}

/** Whether nothing tells a column's days from its months, or its dates disagree. */
export function hasDoubtfulDates({ dayfirst }: CsvLayout, seen: number): boolean {
  const order = seen & (kinds.DAY_FIRST | kinds.MONTH_FIRST);
  return (
    dayfirst === null &&
    (order === 0 ? (seen & kinds.DATE_IN_DOUBT) !== 0 : order === (kinds.DAY_FIRST | kinds.MONTH_FIRST))
  );
}

function inferredDtype(layout: CsvLayout, seen: number, fileMarks: number): string {
  if (mustBeText(seen) || seen === kinds.GAP_WORD || doubtfulMark(layout, seen, fileMarks)) return 'string';
  if (seen & kinds.BOOLEAN) return 'bool';
  if (!(seen & kinds.BIG)) return seen & kinds.FRACTION || !(seen & kinds.WHOLE) ? 'float64' : 'int64';
  if (seen & kinds.FRACTION) return 'string';
  return !(seen & kinds.UNSIGNED) ? 'bigint64' : seen & kinds.NEGATIVE ? 'string' : 'biguint64';
}

function readingOf(layout: CsvLayout, column: CsvColumn, seen: number, fileMarks: number): Reading {
  const asked = column.dtype === 'datetime' && hasDoubtfulDates(layout, seen) ? 'string' : column.dtype;
  const dtype = asked ?? (column.text ? 'string' : inferredDtype(layout, seen, fileMarks));
  const dated = column.dtype !== null && dtype !== 'string';
  return {
    dtype,
    unit: dated && seen & kinds.NANOSECONDS ? 'ns' : dated && seen & kinds.MICROSECONDS ? 'us' : 'ms',
    dayfirst: layout.dayfirst ?? !(dated && seen & kinds.MONTH_FIRST),
  };
}

/** How each column is read, if the summary covers all the input. */
export function readingsOf(layout: CsvLayout, summary: CsvSummary): Reading[] {
  const fileMarks = marksOf(summary);
  return layout.columns.map((column, i) => readingOf(layout, column, summary.columns[i].kinds, fileMarks));
}

/** The separator-only rows at the end of a block that are also at the end of the input. */
export const droppedRows = (summary: CsvSummary, { lastLine }: Pick<CsvSchema, 'lastLine'>): number =>
  summary.lastLine === lastLine || summary.firstLine > lastLine ? summary.emptyTail : 0;
