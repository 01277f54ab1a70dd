import { escapeControls } from '@blockframe/core/kit';
import Table from 'cli-table3';

const EDGES =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const NO_BORDERS = { ...Object.fromEntries(EDGES.split(' ').map((edge) => [edge, ''])), middle: '  ' };
const LONGEST_CELL = 40;
const EIGHTHS = ' ▏▎▍▌▋▊▉';

/** Text from the data, short and safe to print. */
export function cell(text: string): string {
  const characters = [...escapeControls(text.slice(0, 4 * LONGEST_CELL))];
  return characters.length > LONGEST_CELL ? `${characters.slice(0, LONGEST_CELL - 1).join('')}…` : characters.join('');
}

export const count = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** A bar of up to `width` characters. Anything above nothing shows. */
export function bar(value: number, most: number, width: number): string {
  const eighths = value > 0 ? Math.max(Math.round((8 * width * value) / most), 1) : 0;
  return '█'.repeat(eighths >> 3) + EIGHTHS[eighths & 7].trim();
}

/** Rows with no borders. `aligns` has an `l` or an `r` for each column. */
export function table(rows: readonly string[][], aligns: string): string {
  const laidOut = new Table({
    chars: NO_BORDERS,
    style: { 'padding-left': 0, 'padding-right': 0, border: [], head: [] },
    colAligns: [...aligns].map((align) => (align === 'r' ? 'right' : 'left')),
  });
  // One row of tall cells, because the library's layout takes time in the square of the rows.
  laidOut.push(rows[0].map((_, i) => rows.map((row) => row[i]).join('\n')));
  return laidOut.toString().replace(/ +$/gm, '');
}
