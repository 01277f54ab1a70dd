import type { Notice } from '@blockframe/core';
import { decodeUtf8, quote } from '@blockframe/core/kit';
import { isEscaped } from './formulas.ts';
import { fieldText, SPACE } from './record.ts';
import { cellsOf, looksNumeric, modeOf, textOf } from './sample.ts';
import type { Sample, SampleRow } from './sample.ts';

export interface HeaderChoice {
  /** The header's place among the sample's rows. Those above it are titles or export details. */
  readonly row: number;
  /** Whether nothing but the number of fields speaks for it. */
  readonly doubtful: boolean;
}

const FIRST_ROW: HeaderChoice = { row: 0, doubtful: false };
const HASH = 35;
const MOST_TITLE_ROWS = 50;
const ROWS_FOR_TYPES = 10;

/** Whether `cells` are words over a column of numbers. */
function headsNumbers(sample: Sample, cells: readonly string[], below: readonly SampleRow[]): boolean {
  if (cells.some(looksNumeric)) return false;
  const rows = below.slice(0, ROWS_FOR_TYPES).map((row) => cellsOf(sample, row));
  return cells.some(
    (cell, i) => cell !== '' && 2 * rows.filter((row) => looksNumeric(row[i] ?? '')).length > rows.length,
  );
}

/** Lines such as `Exported,2024-05-01`, as wide as the table, which a blank line sets apart. */
function belowDetails(sample: Sample): HeaderChoice {
  const { rows } = sample;
  const row = rows.findIndex(({ afterGap }, i) => i > 0 && afterGap);
  if (row < 0 || row > MOST_TITLE_ROWS) return FIRST_ROW;
  const first = cellsOf(sample, rows[0]);
  if (!first.some((cell) => looksNumeric(cell) || /:( |$)/.test(cell))) return FIRST_ROW;
  return headsNumbers(sample, cellsOf(sample, rows[row]), rows.slice(row + 1)) ? { row, doubtful: true } : FIRST_ROW;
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
  const typed = headsNumbers(sample, cells, below);
  const words = !cells.some(looksNumeric);
  const titles = rows.slice(0, row);
  if (widest(row) > 1) {
    // Rows of several fields could be a header and its data, unless the wide row is plainly a header.
    const detailed =
      titles.some((title) => extentOf(title) === 1) || cellsOf(sample, rows[0]).some((cell) => /\d|:/.test(cell));
    if (typed && (detailed || header.afterGap || rows[0].count < header.count))
      return { row, doubtful: !detailed && !header.afterGap };
    return words && header.afterGap ? { row, doubtful: !detailed } : belowDetails(sample);
  }
  if (typed || (words && header.afterGap)) return { row, doubtful: false };
  // Otherwise this may be one column whose values hold the separator, or a header with only its first name.
  const sentence = /\S\s+\S/.test(textOf(sample, rows[0]));
  if (below.slice(0, -1).some((later) => !agreeing.includes(later)) && !sentence) return FIRST_ROW;
  return words || header.afterGap || (sentence && !looksNumeric(cells[0])) ? { row, doubtful: true } : FIRST_ROW;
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
