import { layoutOf, presentMask, sortKey, toNumbers, valuePositions } from '@blockframe/core/kit';
import type { BigIntArray, Column, NumberArray } from '@blockframe/core/kit';
import type { Statistic } from './moving.ts';

/** Halves of 64-bit integers are this far apart. Two million of either kind add up exactly. */
const HALF = 2 ** 32;
const SAMPLE_SIZE = 101;

/** A number for each row of a bigint column, NaN for a gap. */
function fromBigints(column: Column, convert: (value: bigint) => bigint): Float64Array {
  const [present, positions] = [presentMask(column), valuePositions(column)];
  const values = column.values as BigIntArray;
  const out = new Float64Array(column.length);
  for (let row = 0; row < out.length; row++) out[row] = present[row] ? Number(convert(values[positions[row]])) : NaN;
  return out;
}

function largestSize(values: NumberArray): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  return largest;
}

/** The upper and lower halves of integers whose sums could round on the way. Undefined if none can. */
function halvesOf(column: Column, numbers: NumberArray, window: number): [Float64Array, Float64Array] | undefined {
  const isBig = layoutOf(column) === 'bigints';
  if ((!isBig && column.dtype !== 'int64') || largestSize(numbers) * window < 2 ** 53) return undefined;
  if (isBig) return [fromBigints(column, (value) => value >> 32n), fromBigints(column, (value) => value & 0xffffffffn)];
  const upper = (numbers as Float64Array).map((value) => Math.floor(value / HALF));
  return [upper, upper.map((high, row) => numbers[row] - high * HALF)];
}

/** Bigints less a middling one, so that the digits that they share cost a variance none of its own. */
function centred(column: Column): Float64Array {
  const values = column.values as BigIntArray;
  const step = Math.ceil(values.length / SAMPLE_SIZE);
  const sample = values.filter((_, i) => i % step === 0).sort();
  const middle = sample[sample.length >> 1];
  return fromBigints(column, (value) => value - middle);
}

/** Runs `move` on numbers that stand for the column, chosen so that large integers lose nothing on the way. */
export function moveExactly(
  statistic: Statistic,
  column: Column,
  window: number,
  move: (values: NumberArray) => Float64Array,
): Float64Array {
  if (layoutOf(column) === 'bigints') {
    if (statistic === 'rank' || statistic.startsWith('arg')) return move(sortKey(column));
    if (statistic === 'var' || statistic === 'std') return move(centred(column));
  }
  const numbers = toNumbers(column);
  const halves = statistic === 'sum' && halvesOf(column, numbers, window);
  if (!halves) return move(numbers);
  const [upper, lower] = halves.map((half) => move(half));
  return upper.map((high, row) => high * HALF + lower[row]);
}
