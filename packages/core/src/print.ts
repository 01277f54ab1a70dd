import { dtypeOf } from './column/column.ts';
import type { Column } from './column/column.ts';
import { columnToArray } from './column/read.ts';
import { takeColumn } from './column/take.ts';
import { sequence } from './column/values.ts';
import { isNumeric } from './dtypes.ts';
import { escapeControls } from './errors.ts';
import { labelsColumn, takeLabels } from './labels.ts';
import type { Labels } from './labels.ts';
import { formatDatetimes } from './parse/iso-date.ts';
import { stringifyJson } from './parse/json-text.ts';
import type { FrameData, SeriesData } from './types.ts';

export const INSPECT = /* @__PURE__ */ Symbol.for('nodejs.util.inspect.custom');

const ALL_ROWS_UP_TO = 20;
const EDGE_ROWS = 5;
const LINE_WIDTH = 120;
const CELL_WIDTH = 32;
const ELLIPSIS = '…';

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/gu;

/** The number of terminal cells that text takes. */
const widthOf = (text: string): number => [...text.replace(/\p{Mn}/gu, '').replace(WIDE, '..')].length;

// eslint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;

/**
 * Rows of cells as lines in columns. `aligns` has an `l` or an `r` for each column. Colour codes take no room.
 * @example alignRows([['a', '1'], ['bc', '23']], 'lr') // ['a    1', 'bc  23']
 */
export function alignRows(rows: readonly (readonly string[])[], aligns: string): string[] {
  const sizes = rows.map((row) => row.map((cell) => widthOf(cell.replace(COLOUR, ''))));
  const widths = [...aligns].map((_, i) => sizes.reduce((widest, row) => Math.max(widest, row[i]), 0));
  return rows.map((row, line) => {
    const padded = row.map((cell, i) => {
      const room = ' '.repeat(widths[i] - sizes[line][i]);
      return aligns[i] === 'r' ? room + cell : cell + room;
    });
    return padded.join('  ').trimEnd();
  });
}

function shorten(text: string): string {
  const characters = [...escapeControls(text.slice(0, 4 * CELL_WIDTH))];
  return characters.length > CELL_WIDTH ? characters.slice(0, CELL_WIDTH - 1).join('') + ELLIPSIS : characters.join('');
}

function formatValue(value: unknown): string {
  if (typeof value === 'number') {
    if (Object.is(value, -0)) return '-0';
    const rounded = Number(Math.abs(value) < 1 ? value.toPrecision(6) : value.toFixed(6));
    // A fraction must not pass for a whole number.
    return String(Number.isInteger(rounded) ? value : rounded);
  }
  // Nor text for a gap or for nothing.
  if (value === 'null' || value === '') return `"${value}"`;
  if (typeof value !== 'object' || value === null) return String(value);
  return stringifyJson(value) ?? ('toString' in value ? String(value) : '[object]');
}

interface Strip {
  readonly lines: string[];
  readonly width: number;
}

/** One column of the printout, padded to one width. */
function strip(heading: readonly string[], cells: readonly string[], elided: boolean, alignRight: boolean): Strip {
  const body = elided ? [...cells.slice(0, EDGE_ROWS), ELLIPSIS, ...cells.slice(EDGE_ROWS)] : cells;
  const texts = [...heading, ...body].map(shorten);
  const width = Math.max(0, ...texts.map(widthOf));
  const pad = (text: string): string => ' '.repeat(width - widthOf(text));
  return { width, lines: texts.map((text) => (alignRight ? pad(text) + text : text + pad(text))) };
}

function formatTable(labels: Labels, data: readonly Column[], headings: (position: number) => string[]): string[] {
  const elided = labels.length > ALL_ROWS_UP_TO;
  const rows = sequence(elided ? 2 * EDGE_ROWS : labels.length).map((i) =>
    elided && i >= EDGE_ROWS ? labels.length - 2 * EDGE_ROWS + i : i,
  );
  const cellsOf = (shown: Column): string[] =>
    (shown.dtype === 'datetime' && !shown.custom ? formatDatetimes(shown) : columnToArray(shown)).map(formatValue);
  const strips = [strip(headings(-1), cellsOf(labelsColumn(takeLabels(labels, rows))), elided, false)];
  let width = strips[0].width;
  for (const [position, column] of data.entries()) {
    const next = strip(headings(position), cellsOf(takeColumn(column, rows)), elided, isNumeric(column.dtype));
    width += next.width + 2;
    if (width > LINE_WIDTH - 3) {
      strips.push({ width: 1, lines: next.lines.map(() => ELLIPSIS) });
      break;
    }
    strips.push(next);
  }
  return strips[0].lines.map((_, line) =>
    strips
      .map(({ lines }) => lines[line])
      .join('  ')
      .trimEnd(),
  );
}

export function formatFrame({ columns, data, labels }: FrameData): string {
  const lines = formatTable(labels, data, (i) => (i < 0 ? ['', labels.name ?? ''] : [columns[i], dtypeOf(data[i])]));
  return [...lines, `[${labels.length} rows x ${columns.length} columns]`].join('\n');
}

export function formatSeries({ column, labels, name }: SeriesData): string {
  const title = name === null ? '' : `${shorten(name)}: `;
  return [...formatTable(labels, [column], () => []), `[${title}${column.length} x ${dtypeOf(column)}]`].join('\n');
}
