import { BlockframeError } from '@blockframe/core';
import {
  checkInteger,
  checkOptions,
  layoutOf,
  makeColumn,
  perArrayType,
  sortKey,
  takeColumn,
  typeOfArray,
} from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { quantileInPlace } from '@blockframe/nanops';
import { simd } from '../kernels/accelerator.ts';
import { dealAround } from '../kernels/rearrange.ts';
import { shareOf } from '../kernels/selection.ts';
import { checkFlag, overLanes } from '../lanes.ts';
import type { AxisOption, KernelOption, Like, Operand } from '../lanes.ts';

export interface PartitionOptions extends AxisOption, KernelOption {
  /** The position that gets the value it would have if all were sorted. */
  kth: number;
}

// Selection finds the value of rank `kth`, and one more pass deals the values around it. A rank among the gaps
// takes Infinity as its pivot, which leaves just them behind it.

const valueOfRank = (present: Float64Array, count: number, kth: number): number =>
  quantileInPlace(present, 0, count, shareOf(kth, count), 'lower');

/** `dealAround` for each run of `width` values, on plain loops. */
const dealRuns = /* @__PURE__ */ perArrayType(
  (
    keys: NumberArray,
    out: NumberArray,
    width: number,
    kth: number,
    result: 'values' | 'positions',
    select: typeof valueOfRank,
  ): void => {
    const present = new Float64Array(width);
    for (let start = 0; start < keys.length; start += width) {
      let count = 0;
      for (let i = start; i < start + width; i++) count += +((present[count] = keys[i]) >= -Infinity);
      const pivot = kth < count ? select(present, count, kth) : Infinity;
      let front = start;
      let back = start + width - 1;
      let ties = 0;
      // Each value goes to all three places and only one advances, which leaves no branch to mispredict.
      for (let i = start; i < start + width; i++) {
        const key = keys[i];
        const item = result === 'values' ? key : i - start;
        out[front] = out[back] = present[ties] = item;
        const less = +(key < pivot);
        const atMost = +(key <= pivot);
        front += less;
        ties += atMost - less;
        back -= 1 - atMost;
      }
      for (let i = 0; i < ties; i++) out[front + i] = present[i];
    }
  },
);

interface Request {
  readonly kth: number;
  readonly accelerated: boolean;
}

function deal(
  keys: NumberArray,
  width: number,
  { kth, accelerated }: Request,
  result: 'values' | 'positions',
): NumberArray {
  if (kth >= width) throw new BlockframeError('BAD_OPTION', `kth (${kth}) must be less than the length (${width}).`);
  if (accelerated && width === keys.length && simd.kernelsFor(keys))
    return dealAround(keys, kth, result === 'positions');
  const out = result === 'values' ? new (typeOfArray(keys))(keys.length) : new Int32Array(keys.length);
  dealRuns(keys, out, width, kth, result, valueOfRank);
  return out;
}

function partitionCells(cells: Column, width: number, request: Request): Column {
  if (layoutOf(cells) === 'numbers' && !cells.codes && !cells.presence)
    return makeColumn({ ...cells, values: deal(cells.values as NumberArray, width, request, 'values') });
  const rows = deal(sortKey(cells), width, request, 'positions') as Int32Array;
  for (let i = width; i < rows.length; i++) rows[i] += i - (i % width);
  return takeColumn(cells, rows);
}

const argpartitionCells = (cells: Column, width: number, request: Request): Column =>
  makeColumn({ dtype: 'int32', values: deal(sortKey(cells), width, request, 'positions') });

function overRuns(call: string, a: Operand, options: PartitionOptions, run: typeof partitionCells): unknown {
  checkOptions(call, options, ['kth', 'axis', 'useBottleneck']);
  const kth = checkInteger('kth', options?.kth, 0);
  const request = { kth, accelerated: checkFlag('useBottleneck', options.useBottleneck, true) };
  const onRows = (cells: Column, width: number): Column => run(cells, width, request);
  return overLanes(call, a, options.axis, (lane) => onRows(lane, lane.length), onRows);
}

/**
 * A copy with the `kth` smallest value at `kth`, nothing greater before it and nothing smaller after. A gap counts as the greatest.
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
