import { isMissing, quote } from '@blockframe/core/kit';
import type { ListMode } from './options.ts';
import { Fault } from './text/syntax.ts';

export type ListReduction = Exclude<ListMode, 'keep' | 'spread'>;

/** A sum whose doubles may have dropped digits, worked out again exactly if its items are all integers. */
function exactSum(items: readonly unknown[], rounded: number): number | bigint {
  const numbers = items.filter((item) => !isMissing(item)) as (number | bigint)[];
  if (!numbers.every((item) => typeof item === 'bigint' || Number.isSafeInteger(item))) return rounded;
  const exact = numbers.reduce<bigint>((total, item) => total + BigInt(item), 0n);
  return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
}

function notNumbers(reduction: ListReduction, column: string): Fault {
  const wayOut = `Name the lists to reduce, as in lists: { column: '${reduction}' }`;
  return new Fault(
    'NOT_NUMERIC',
    `the list ${quote(column)} holds more than numbers, so it has no ${reduction}. ${wayOut}`,
  );
}

/** One number for a list, or NaN for a gap. Only `length` counts missing items, or takes any but numbers. */
export function reduceList(items: readonly unknown[], reduction: ListReduction, column: string): number | bigint {
  if (reduction === 'length') return items.length;
  const ordering = reduction === 'min' || reduction === 'max';
  let best: number | bigint = NaN;
  let count = 0;
  let sum = 0;
  let lost = 0;
  let size = 0;
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (item == null || item !== item) continue;
    if (typeof item !== 'number' && typeof item !== 'bigint') throw notNumbers(reduction, column);
    if (ordering && (count === 0 || (reduction === 'min' ? item < best : item > best))) best = item;
    count++;
    const value = typeof item === 'number' ? item : Number(item);
    const next = sum + value;
    lost += Math.abs(sum) >= Math.abs(value) ? sum - next + value : value - next + sum;
    sum = next;
    size += Math.abs(value);
  }
  if (ordering) return best;
  if (Number.isFinite(sum)) sum += lost;
  const total = size > Number.MAX_SAFE_INTEGER ? exactSum(items, sum) : sum;
  return reduction === 'sum' ? total : Number(total) / count;
}
