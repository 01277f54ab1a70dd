import type { Notice } from '@blockframe/core';
import { quote } from '@blockframe/core/kit';
import { inputError } from '../decode.ts';
import * as kinds from './cell-kinds.ts';
import type { Cell, ColumnSummary } from './column-reader.ts';
import type { CsvColumn, CsvLayout } from './layout.ts';
import { doubtfulMark, hasDoubtfulDates, marksOf } from './settle.ts';
import type { CsvSummary, Reading } from './settle.ts';

type Doubt = [code: string, cell: Cell, problem: string, option: string];

/** A spreadsheet's error, a usual spelling of a gap, or a number with a stray sign. */
const NO_UNIT = /^(#\S+|n[./]?[ad]\.?|[-–—?.*]+|\P{L}*\d\P{L}*)$/iu;

const earliest = (...cells: (Cell | undefined)[]): Cell =>
  cells.filter((cell) => cell !== undefined).sort((a, b) => a.line - b.line)[0];

function markDoubt({ kinds: seen, firsts }: ColumnSummary, mark: number): Doubt {
  const [used, other] = mark === kinds.COMMAS ? ['","', '"."'] : ['"."', '","'];
  if (seen & kinds.POINTS && seen & kinds.COMMAS) {
    return [
      'AMBIGUOUS_NUMBER',
      firsts[mark],
      `is among numbers with ${other}. If one of the marks groups digits, name it in thousands`,
      'thousands',
    ];
  }
  if (seen & mark & (kinds.POINT | kinds.COMMA_MARK)) {
    return [
      'AMBIGUOUS_NUMBER',
      firsts[mark],
      `may be a number with a decimal mark. If so, pass decimal: ${used}`,
      'decimal',
    ];
  }
  return [
    'AMBIGUOUS_NUMBER',
    firsts[mark],
    `could have thousands or decimals. Pass thousands: ${used} or decimal: ${used}`,
    'thousands',
  ];
}

/** Why a column that looks like numbers or dates is text, if it does. */
function doubtOf(layout: CsvLayout, column: ColumnSummary, summary: CsvSummary, fileMarks: number): Doubt | undefined {
  const { kinds: seen, firsts, words } = column;
  if ((seen & ~kinds.GAP_WORD & ~kinds.DATES & ~(kinds.MICROSECONDS | kinds.NANOSECONDS)) === 0) {
    if (!hasDoubtfulDates(layout, seen)) return undefined;
    const cell = firsts[kinds.DATE_IN_DOUBT] ?? firsts[kinds.DATES];
    return ['AMBIGUOUS_DATE', cell, 'could have its day or its month first. Pass parseDates with dayfirst', 'dayfirst'];
  }
  if (!(seen & kinds.WORDS)) {
    const mark = !(seen & (kinds.CODE | kinds.BOOLEAN)) && doubtfulMark(layout, seen, fileMarks);
    return mark ? markDoubt(column, mark) : undefined;
  }
  const cell = earliest(firsts[kinds.OTHER], firsts[kinds.GROUPED], firsts[kinds.DATES]);
  if ((seen & kinds.WORDS) === kinds.GROUPED) {
    const mark = /\d(\D)\d{2,3}/.exec(cell.text)?.[1].replace(/\s/, ' ');
    return ['MIXED_COLUMN', cell, `has its digits in groups. Pass thousands: ${quote(mark)}`, 'thousands'];
  }
  const numbers = summary.rows - column.gaps - words;
  if (!(seen & kinds.NUMBERS) || seen & kinds.CODE || words > numbers) return undefined;
  if (words === 1 && cell.line === summary.firstLine && summary.wordyStart && !NO_UNIT.test(cell.text.trim())) {
    return [
      'UNITS_ROW',
      cell,
      `stands above numbers, like a unit or a second header row. Pass skiprows: [${cell.line - 1}] to leave its row out, skiprows: ${cell.line - 1} if that row has the names, or naValues if it is a gap`,
      'skiprows',
    ];
  }
  const others = words > 1 ? `, nor are ${words - 1} more cells` : '';
  return [
    'MIXED_COLUMN',
    cell,
    `is not a number${others}. To read such cells as gaps, name them in naValues`,
    'naValues',
  ];
}

function columnNotices(layout: CsvLayout, summary: CsvSummary, readings: readonly Reading[]): Notice[] {
  const fileMarks = marksOf(summary);
  const noticeOf = ({ name, dtype }: CsvColumn, i: number): Notice[] => {
    const column = summary.columns[i];
    const text = readings[i].dtype === 'string';
    const mark = dtype !== null && doubtfulMark(layout, column.kinds, fileMarks, dtype);
    if (mark) {
      const [code, { line, text: value }, problem] = markDoubt(column, mark);
      throw inputError(code, `${quote(value)} ${problem}.`, { file: layout.file, line, column: name });
    }
    const doubt = text && doubtOf(layout, column, summary, fileMarks);
    if (!doubt) return [];
    const [code, { line, text: value }, problem, option] = doubt;
    const message = `Column ${quote(name)} stays text: ${quote(value)} on line ${line} ${problem}.`;
    return [{ code, message, column: name, line, option, ambiguous: true }];
  };
  return layout.columns.flatMap(noticeOf);
}

/** All that there is to say about an input. An ambiguous value in a column of a given dtype is an error. */
export function noticesOf(layout: CsvLayout, summary: CsvSummary, readings: readonly Reading[]): Notice[] {
  const notices = [...layout.notices, ...columnNotices(layout, summary, readings)];
  const { rows, badRows, emptyTail, total, lastLine } = summary;
  if (
    layout.decimal === null &&
    summary.columns.some((column, i) => column.kinds & kinds.COMMAS && readings[i].dtype !== 'string')
  ) {
    notices.push({ code: 'DECIMAL_COMMA', message: 'The decimal mark is a comma.', option: 'decimal' });
  }
  if (total !== null && rows - emptyTail > 1 && readings.some(({ dtype }) => /int|float/.test(dtype))) {
    const message = `The last row, ${quote(total)} on line ${lastLine}, looks like totals or a footnote, and is read as data. nrows: ${rows - emptyTail - 1} leaves it out.`;
    notices.splice(layout.notices.length, 0, {
      code: 'TOTALS_ROW',
      message,
      line: lastLine,
      option: 'nrows',
      ambiguous: true,
    });
  }
  if (emptyTail > 0)
    notices.push({
      code: 'EMPTY_ROWS_SKIPPED',
      message: `Rows of only separators after the data were skipped: ${emptyTail}.`,
    });
  if (badRows > 0)
    notices.push({ code: 'BAD_ROWS', message: `Malformed rows were set aside: ${badRows}.`, option: 'onBadRow' });
  const unescaped = summary.columns.reduce((count, column) => count + column.unescaped, 0);
  if (unescaped > 0) {
    notices.push({
      code: 'FORMULAS_UNESCAPED',
      message: `Apostrophes that guarded against formulas were removed: ${unescaped}.`,
      option: 'escapeFormulas',
    });
  }
  return notices;
}
