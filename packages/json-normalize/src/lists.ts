import { quote } from '@blockframe/core/kit';
import type { ListMode } from './options.ts';
import { Fault } from './text/syntax.ts';

export type ListReduction = Exclude<ListMode, 'keep' | 'spread'>;

function sumOf(numbers: readonly (number | bigint)[]): number | bigint {
  let sum = 0;
  let lost = 0;
  let size = 0;
  for (const item of numbers) {
    const value = Number(item);
    const next = sum + value;
    lost += Math.abs(sum) >= Math.abs(value) ? sum - next + value : value - next + sum;
    sum = next;
    size += Math.abs(value);
  }
  if (
    size > Number.MAX_SAFE_INTEGER &&
    numbers.every((item) => typeof item === 'bigint' || Number.isSafeInteger(item))
  ) {
    const exact = numbers.reduce<bigint>((total, item) => total + BigInt(item), 0n);
    return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
  }
  return Number.isFinite(sum) ? sum + lost : sum;
}

/** One number for a list, or NaN for a gap. Only `length` counts missing items, or takes any but numbers. */
export function reduceList(items: readonly unknown[], reduction: ListReduction, column: string): number | bigint {
  if (reduction === 'length') return items.length;
  const numbers = items.filter((item) => item != null && item === item) as (number | bigint)[];
  if (numbers.some((item) => typeof item !== 'number' && typeof item !== 'bigint')) {
    const wayOut = `Name the lists to reduce, as in lists: { column: '${reduction}' }`;
    throw new Fault(
      'NOT_NUMERIC',
      `the list ${quote(column)} holds more than numbers, so it has no ${reduction}. ${wayOut}`,
    );
  }
  if (reduction === 'sum') return sumOf(numbers);
  if (numbers.length === 0) return NaN;
  if (reduction === 'mean') return Number(sumOf(numbers)) / numbers.length;
  return numbers.reduce((best, item) => ((reduction === 'min' ? item < best : item > best) ? item : best));
}
