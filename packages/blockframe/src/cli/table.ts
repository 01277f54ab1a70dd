import { alignRows, escapeControls } from '@blockframe/core/kit';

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

export const table = (rows: readonly string[][], aligns: string): string => alignRows(rows, aligns).join('\n');
