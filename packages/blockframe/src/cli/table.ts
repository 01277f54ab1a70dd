import { alignRows, escapeControls } from '@blockframe/core/kit';

const LONGEST_CELL = 40;
const EIGHTHS = ' ▏▎▍▌▋▊▉';

/** Text from the data, short and safe to print. */
export function cell(text: string): string {
  const characters = [...escapeControls(text.slice(0, 4 * LONGEST_CELL))];
  return characters.length > LONGEST_CELL ? `${characters.slice(0, LONGEST_CELL - 1).join('')}…` : characters.join('');
}

/** A name in `most` characters. Flattened names begin alike, so the end is what is kept most of. */
export function nameCell(name: string, most: number = LONGEST_CELL): string {
  const characters = [...escapeControls(name)];
  if (characters.length <= most) return characters.join('');
  const head = Math.floor(most / 4);
  return `${characters.slice(0, head).join('')}…${characters.slice(head + 1 - most).join('')}`;
}

/** The width of the terminal. A file or a pipe takes lines of any length. */
export const lineWidth = (): number => process.stdout.columns || Infinity;

export const count = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** A bar of up to `width` characters. Anything above nothing shows. */
export function bar(value: number, most: number, width: number): string {
  const eighths = value > 0 ? Math.max(Math.round((8 * width * value) / most), 1) : 0;
  return '█'.repeat(eighths >> 3) + EIGHTHS[eighths & 7].trim();
}

export const table = (rows: readonly string[][], aligns: string): string => alignRows(rows, aligns).join('\n');
