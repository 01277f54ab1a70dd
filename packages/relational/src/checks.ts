import { BlockframeError, checkChoice, isSeries, quote } from '@blockframe/core/kit';

/**
 * The most rows that a merge, melt or sample may give, and the most cells that a pivot may fill.
 * @example if (left.length * right.length <= MAX_ROWS) left.merge(right, { how: 'cross' });
 */
export const MAX_ROWS = 250_000_000;

export function checkRowLimit(call: string, count: number, wayOut: string, unit: string = 'rows'): void {
  if (count <= MAX_ROWS) return;
  const [wanted, limit] = [count, MAX_ROWS].map((number) => number.toLocaleString('en-US'));
  throw new BlockframeError('TOO_LARGE', `${call} would give ${wanted} ${unit}; the limit is ${limit}. ${wayOut}`);
}

/** A boolean option. Text such as `'desc'` would otherwise pass for true. */
export const flag = (option: string, value: unknown, fallback: boolean): boolean =>
  checkChoice(option, value ?? fallback, [true, false]);

export function checkSeries(call: string, value: unknown): void {
  if (!isSeries(value)) throw new BlockframeError('BAD_INPUT', `${call} takes a Series, not ${quote(value)}.`);
}

export function checkFunction(call: string, value: unknown): void {
  if (typeof value === 'function') return;
  throw new BlockframeError('BAD_INPUT', `${call} takes a function, not ${quote(value)}.`);
}
