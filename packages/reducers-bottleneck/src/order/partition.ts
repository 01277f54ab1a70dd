import { BlockframeError } from '@blockframe/core';
import {
  checkInteger,
  checkOptions,
  layoutOf,
  makeColumn,
  perArrayType,
  sequence,
  sortKey,
  takeColumn,
} from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { overLanes } from '../lanes.ts';
import type { AxisOption, Like, Operand } from '../lanes.ts';

export interface PartitionOptions extends AxisOption {
  /** The position that gets the value it would have if all were sorted. */
  kth: number;
}

/**
 * Moves the values below `pivot` (with `orEqual`, up to it) to the front of a range, and returns where they end.
 * Every value is swapped and only a small one advances, so there is no branch to mispredict. NaN stays behind.
 */
const splitRange = /* @__PURE__ */ perArrayType(
  (
    values: NumberArray,
    rows: Int32Array | null,
    low: number,
    high: number,
    pivot: number,
    orEqual: boolean,
  ): number => {
    let front = low;
    for (let i = low; i < high; i++) {
      const value = values[i];
      values[i] = values[front];
      values[front] = value;
      if (rows !== null) {
        const row = rows[i];
        rows[i] = rows[front];
        rows[front] = row;
      }
      if (orEqual) front += +(value <= pivot);
      else front += +(value < pivot);
    }
    return front;
  },
);

const SAMPLED_FROM = 256;

/** A value from the range just past `kth` on the side with more values, so that the split drops most of them. */
function choosePivot(values: NumberArray, low: number, high: number, kth: number): number {
  const size = high - low;
  // A multiplicative hash of the range, so that no ordinary pattern in the data lines up with the picks.
  const pick = (draw: number): number =>
    values[low + Math.floor(((Math.imul(draw + size, 0x9e3779b1) >>> 0) / 2 ** 32) * size)];
  if (size < SAMPLED_FROM) return pick(low);
  const sample = new Float64Array(Math.floor(Math.sqrt(size)));
  for (let i = 0; i < sample.length; i++) sample[i] = pick(i);
  const share = (kth - low) / size;
  const margin = (share < 0.5 ? 1 : -1) * (1 + 2 * Math.sqrt(sample.length * share * (1 - share)));
  const place = Math.round(share * (sample.length - 1) + margin);
  select(sample, null, 0, sample.length, place);
  return sample[place];
}

/** Quickselect in place, which moves `rows` along with the values. NaN counts as the greatest value. */
function select(values: NumberArray, rows: Int32Array | null, low: number, high: number, kth: number): void {
  while (high - low > 1) {
    const pivot = choosePivot(values, low, high, kth);
    const isGap = pivot !== pivot;
    const smaller = splitRange(values, rows, low, high, isGap ? Infinity : pivot, isGap);
    if (kth < smaller) high = smaller;
    else if (isGap) return;
    else if (smaller > low) low = smaller;
    else {
      // The pivot was the least value: set its equals aside, or few-valued data would never shrink.
      low = splitRange(values, rows, low, high, pivot, true);
      if (kth < low) return;
    }
  }
}

function checkKth(kth: number, width: number): void {
  if (kth >= width) throw new BlockframeError('BAD_OPTION', `kth (${kth}) must be less than the length (${width}).`);
}

/** The positions that partition each run of `width` cells. */
function partitioningRows(cells: Column, width: number, kth: number): Int32Array {
  checkKth(kth, width);
  const rows = sequence(cells.length);
  const keys = sortKey(cells).slice();
  for (let start = 0; start < cells.length; start += width) select(keys, rows, start, start + width, start + kth);
  return rows;
}

function partitionCells(cells: Column, width: number, kth: number): Column {
  if (layoutOf(cells) !== 'numbers' || cells.codes || cells.presence)
    return takeColumn(cells, partitioningRows(cells, width, kth));
  checkKth(kth, width);
  const values = (cells.values as NumberArray).slice();
  for (let start = 0; start < cells.length; start += width) select(values, null, start, start + width, start + kth);
  return makeColumn({ ...cells, values });
}

function argpartitionCells(cells: Column, width: number, kth: number): Column {
  const rows = partitioningRows(cells, width, kth);
  if (width < rows.length) for (let i = 0; i < rows.length; i++) rows[i] %= width;
  return makeColumn({ dtype: 'int32', values: rows });
}

function overRuns(call: string, a: Operand, options: PartitionOptions, run: typeof partitionCells): unknown {
  checkOptions(call, options, ['kth', 'axis']);
  const kth = checkInteger('kth', options?.kth, 0);
  return overLanes(
    call,
    a,
    options.axis,
    (lane) => run(lane, lane.length, kth),
    (cells, width) => run(cells, width, kth),
  );
}

/**
 * A copy with the `kth` smallest value at `kth`, nothing greater before it and nothing smaller after. Gaps go last.
 * @example bn.partition(Int32Array.of(3, 1, 2), { kth: 1 }) // 1, 2, 3
 */
export const partition = <X extends Operand>(a: X, options: PartitionOptions): X =>
  overRuns('bn.partition', a, options, partitionCells) as X;

/**
 * The positions that would partition the values at `kth`.
 * @example bn.argpartition(Int32Array.of(3, 1, 2), { kth: 1 }) // 1, 2, 0
 */
export const argpartition = <X extends Operand>(a: X, options: PartitionOptions): Like<X, Int32Array> =>
  overRuns('bn.argpartition', a, options, argpartitionCells) as never;
