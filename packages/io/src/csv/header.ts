import type { Notice } from '@blockframe/core';
import { decodeUtf8, quote } from '@blockframe/core/kit';
import { isEscaped } from './formulas.ts';
import { fieldText, SPACE } from './record.ts';
import { cellsOf, looksNumeric, modeOf, textOf } from './sample.ts';
import type { Sample, SampleRow } from './sample.ts';

export interface HeaderChoice {
  /** The header's place among the sample's rows. Those above it are titles or export details. */
  readonly row: number;
  /** `likely` earns a warning. `ambiguous` is an error, since what is above may as well be the header or a part of it. */
  readonly certainty: 'sure' | 'likely' | 'ambiguous';
}

const FIRST_ROW: HeaderChoice = { row: 0, certainty: 'sure' };
const HASH = 35;
const MOST_TITLE_ROWS = 50;
const ROWS_FOR_TYPES = 10;
/** A year or a date, either of which can name a column of plain numbers. */
const PERIOD = /^((19|20)\d\d([-/]\d\d?){0,2}|\d\d?([-/.])\d\d?\4\d{2,4})$/;
/** A year, or a label with its colon, which a title has more often than a name does. */
const DETAIL = /\b(19|20)\d\d\b|:( |$)/;
/** In a row with a cell a line: a date, a long number, or a label with its colon and then a value. */
const SURE_DETAIL = /\d[-/.]\d+[-/.]\d|(^|\n)\d{5,}(\n|$)|^.+:\n[^:\n]+\n*$/;

const rowsOf = (sample: Sample, rows: readonly SampleRow[]): string[][] =>
  rows.slice(0, ROWS_FOR_TYPES).map((row) => cellsOf(sample, row));

/** Whether `cells` could be names: none is a number, unless it is a period above values that are not. */
const couldName = (cells: readonly string[], below: readonly string[][]): boolean =>
  cells.every((cell, i) => !looksNumeric(cell) || (PERIOD.test(cell) && !below.some((row) => PERIOD.test(row[i]))));

/** Whether a column of numbers stands under one of the cells. */
const headsNumbers = (cells: readonly string[], below: readonly string[][]): boolean =>
  cells.some((cell, i) => cell !== '' && 2 * below.filter((row) => looksNumeric(row[i] ?? '')).length > below.length);

const styleOf = (cell: string): string => [/^\p{Ll}/u, /\p{Ll}/u, /\d/, /[@/]/].map((mark) => +mark.test(cell)).join();

/** Whether one of the cells is spelled unlike the values under it, which are all alike, or is not among their few. */
const headsText = (cells: readonly string[], below: readonly string[][]): boolean =>
  cells.some((cell, i) => {
    const values = below.map((row) => row[i]).filter(Boolean);
    const styles = new Set(values.map(styleOf));
    if (cell === '' || values.length < 2 || values.includes(cell)) return false;
    return (styles.size === 1 && !styles.has(styleOf(cell))) || 2 * new Set(values).size < values.length;
  });

/** Whether a space follows each of a row's separators, as in a sentence, though not in the table. */
function isProse({ bytes, dialect }: Sample, { bounds, extent }: SampleRow): boolean {
  const starts = bounds.filter((_, i) => i > 0 && i < 2 * extent && i % 2 === 0);
  return !dialect.spaced && starts.length > 0 && starts.every((start) => bytes[start] === SPACE);
}

/** Lines as wide as the table: `Report, May 2024`, or `Exported,2024-05-01` if a blank line sets it apart. */
function belowDetails(sample: Sample): HeaderChoice {
  const { rows } = sample;
  const prose = isProse(sample, rows[0]);
  const gap = rows.findIndex(({ afterGap }, i) => i > 0 && afterGap);
  if (!prose && (gap < 0 || rows[0].extent > Math.max(2, rows[gap].extent - 1))) return FIRST_ROW;
  const first = cellsOf(sample, rows[0]);
  const detailed = first.some((cell) => looksNumeric(cell) || DETAIL.test(cell));
  const row = prose && detailed && gap !== 2 ? 1 : gap;
  if (row < 0 || row > MOST_TITLE_ROWS || row === rows.length - 1 || !(detailed || (prose && row === 1)))
    return FIRST_ROW;
  // Under a header, a row of separators is a row of gaps. It takes more than a year or a colon to say otherwise.
  const blank = /^[ \r\n]*$/.test(decodeUtf8(sample.bytes, rows[row - 1].next, rows[row].start));
  if (!blank && !prose && !SURE_DETAIL.test(first.join('\n'))) return FIRST_ROW;
  const cells = cellsOf(sample, rows[row]);
  const below = rowsOf(sample, rows.slice(row + 1));
  // Blank lines between all rows set nothing apart.
  if (!couldName(cells, below) || (row === gap && rows[row + 1].afterGap)) return FIRST_ROW;
  const pattern = (of: readonly string[]): string => of.map((cell) => +looksNumeric(cell)).join();
  const dataAbove = rowsOf(sample, rows.slice(1, row)).some((above) => pattern(above) === pattern(below[0]));
  if (dataAbove && cells.length > 2) return FIRST_ROW;
  if (headsNumbers(cells, below)) return { row, certainty: detailed ? 'likely' : 'ambiguous' };
  if (gap !== 1 || !detailed) return FIRST_ROW;
  return { row, certainty: headsText(cells, below) ? 'likely' : 'ambiguous' };
}

/** Whether a row has several labels with holes among them, as merged cells above a header leave. */
function spansColumns(sample: Sample, row: SampleRow): boolean {
  const labels = cellsOf(sample, row).filter((cell) => cell !== '');
  return labels.length > 1 && labels.length < row.extent && !labels.some((label) => label.includes(':'));
}

const choices = /* @__PURE__ */ new WeakMap<Sample['rows'], HeaderChoice>();

/** The first row is the header unless it is narrower than most, and a row that looks like a header follows. */
export function findHeader(sample: Sample): HeaderChoice {
  if (!choices.has(sample.rows)) choices.set(sample.rows, chooseHeader(sample));
  return choices.get(sample.rows)!;
}

function chooseHeader(sample: Sample): HeaderChoice {
  const { rows, bytes } = sample;
  if (rows.length < 3) return FIRST_ROW;
  const usualCount = modeOf(rows.map(({ count }) => count));
  const isRemark = ({ start, count }: SampleRow): boolean =>
    bytes[start] === HASH && bytes[start + 1] === SPACE && count !== usualCount;
  const extentOf = (row: SampleRow): number => (isRemark(row) ? Math.min(row.extent, 1) : row.extent);
  // The later half of the sample is the least likely to hold titles, and a footer is narrow too.
  const later = rows.slice(rows.length >> 1).map(({ extent }) => extent);
  const usual = modeOf(later.filter((extent) => extent > 1));
  const widest = (from: number): number => Math.max(...rows.slice(0, from).map(extentOf));
  const enough = Math.max(usual, 2);
  let row = rows.findIndex((candidate) => extentOf(candidate) >= enough);
  // A header is wider than rows whose last cells are empty.
  if (row === 0 && rows[0].extent < usualCount) row = rows.findIndex(({ extent }) => extent === usualCount);
  if (row < 0 && usual === 0) row = rows.findIndex((candidate) => extentOf(candidate) > 1);
  if (row <= 0 || row > MOST_TITLE_ROWS || row === rows.length - 1 || rows[row].fault) return belowDetails(sample);

  const header = rows[row];
  const below = rows.slice(row + 1);
  const agreeing = below.filter(({ count, extent }) => count >= header.extent && extent <= header.count);
  const cells = cellsOf(sample, header).slice(0, header.extent);
  if (2 * agreeing.length < below.length || cells.every(looksNumeric) || widest(row) >= header.extent)
    return belowDetails(sample);
  const values = rowsOf(sample, below);
  const words = couldName(cells, values);
  const typed = words && headsNumbers(cells, values);
  const choose = (certainty: HeaderChoice['certainty']): HeaderChoice => ({ row, certainty });
  if (widest(row) > 1) {
    if (!typed && !(words && header.afterGap)) return belowDetails(sample);
    if (!header.afterGap && spansColumns(sample, rows[row - 1])) return choose('ambiguous');
    // Rows of several fields could be a header and its data, with rows that are too long after them.
    const detailed =
      extentOf(rows[0]) === 1 ||
      isProse(sample, rows[0]) ||
      cellsOf(sample, rows[0]).some((cell) => looksNumeric(cell) || DETAIL.test(cell));
    if (detailed || (typed && header.afterGap)) return choose('sure');
    if (header.afterGap) return choose(headsText(cells, values) ? 'likely' : 'ambiguous');
    if (rows[0].count >= header.count) return belowDetails(sample);
    const isDetail = (title: SampleRow): boolean => extentOf(title) === 1 || DETAIL.test(textOf(sample, title));
    return choose(rows.slice(1, row).some(isDetail) ? 'likely' : 'ambiguous');
  }
  if (typed || (words && header.afterGap)) return choose('sure');
  // Otherwise this may be one column whose values hold the separator, or a header with only its first name.
  const sentence = /\S\s+\S/.test(textOf(sample, rows[0]));
  if (below.slice(0, -1).some((later) => !agreeing.includes(later)) && !sentence) return FIRST_ROW;
  if (!words) return header.afterGap || (sentence && !looksNumeric(cells[0])) ? choose('ambiguous') : FIRST_ROW;
  return choose(headsText(cells, values) || (sentence && !sample.dialect.spaced) ? 'likely' : 'ambiguous');
}

/** The names in a header row: trimmed unless quoted, and made distinct as in pandas. */
export function headerNames(
  sample: Sample,
  { bounds, line }: SampleRow,
  width: number,
  unescape: boolean,
  notices: Notice[],
): string[] {
  const { bytes, dialect } = sample;
  const written = Array.from({ length: width }, (_, i) => {
    const [start, end] = [bounds[2 * i], bounds[2 * i + 1]];
    const quoted = start < end && bytes[start] === dialect.quote;
    const name = quoted ? fieldText(bytes, start, end, dialect.quote) : decodeUtf8(bytes, start, end).trim();
    return (unescape && isEscaped(bytes, start + +quoted, end) ? name.slice(1) : name) || `Unnamed: ${i}`;
  });
  const taken = new Set(written);
  if (taken.size === width) return written;
  const repeats = new Map<string, number>();
  return written.map((name) => {
    let suffix = repeats.get(name) ?? 0;
    while (suffix > 0 && taken.has(`${name}.${suffix}`)) suffix++;
    repeats.set(name, suffix + 1);
    if (suffix === 0) return name;
    const column = `${name}.${suffix}`;
    taken.add(column);
    notices.push({
      code: 'REPEATED_NAME',
      message: `The header repeats ${quote(name)}; the later column is ${quote(column)}.`,
      column,
      line,
      option: 'names',
    });
    return column;
  });
}
