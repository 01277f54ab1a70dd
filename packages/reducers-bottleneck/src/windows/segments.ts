import { sortNumbers } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { columnKernels } from '../kernels/columns.ts';

/** A stretch of the data, sorted once, so that a window within it is just a set of small integers. */
export interface Segment {
  /** The row of `ranks[0]`: a window's length before `start`. */
  readonly base: number;
  /** The rows whose windows this segment serves. */
  readonly start: number;
  readonly end: number;
  /** Each row's place in `sorted`; -1 for a gap. */
  readonly ranks: Int32Array;
  readonly sorted: Float64Array;
}

/** Longer segments repeat less of their neighbour, but scatter a window's ranks more thinly. */
const WINDOWS_A_SEGMENT = 12;
const LEAST_ROWS = 512;

export function* sortedSegments(values: NumberArray, window: number, simd: boolean): Generator<Segment> {
  const step = Math.max(WINDOWS_A_SEGMENT * window, LEAST_ROWS);
  const most = Math.min(step + window, values.length);
  const present = new Float64Array(most + 1);
  const rows = new Int32Array(most + 1);
  const ranks = new Int32Array(most);
  for (let start = 0; start < values.length; start += step) {
    const base = Math.max(start - window, 0);
    const end = Math.min(start + step, values.length);
    present.set(values.subarray(base, end));
    let count = 0;
    for (let i = 0; i < end - base; i++) {
      const value = present[i];
      present[count] = value;
      rows[count] = i;
      count += +(value >= -Infinity);
    }
    const { keys: sorted, order } = sortNumbers(
      present.subarray(0, count),
      true,
      false,
      simd ? columnKernels : undefined,
    );
    ranks.fill(-1);
    for (let rank = 0; rank < count; rank++) ranks[rows[order[rank]]] = rank;
    yield { base, start, end, ranks, sorted };
  }
}
