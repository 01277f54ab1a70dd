export { formatBytes } from '@blockframe/memory-optimizer';

const whole = new Intl.NumberFormat('en');
const rounded = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const formatCount = (count: number): string => whole.format(count);
export const formatRounded = (value: number): string => rounded.format(value);
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Never rounds some to none, or most to all. */
export function formatShare(part: number, total: number): string {
  const percent = part === 0 ? 0 : (100 * part) / total;
  if (percent > 0 && percent < 0.1) return '<0.1%';
  if (percent > 99.9 && percent < 100) return '>99.9%';
  return `${Number(percent.toFixed(1))}%`;
}

export function formatDuration(ms: number): string {
  if (ms >= 1000) return `${formatRounded(ms / 1000)} s`;
  return ms >= 1 ? `${formatRounded(ms)} ms` : `${formatRounded(ms * 1000)} µs`;
}

export const keepStart = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** Flattened names share their start, so the end is what tells them apart. */
export const keepEnd = (text: string, length: number): string =>
  text.length > length ? `…${text.slice(1 - length)}` : text;

export const isNumberDtype = (dtype: string): boolean => /^(big)?u?int|^float|^timedelta/.test(dtype);
