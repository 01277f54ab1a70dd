import { typeOfArray, unclearedArray } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { CHUNK_BYTES, loadDoubles } from '../kernels/chunks.ts';
import { AREA, DATA, scratchMachine, typeOf } from '../kernels/module.ts';
import type { Statistic } from './moving.ts';
import { medianNetwork } from './network.ts';

const KERNELS = {
  sum: 'moveSum',
  mean: 'moveMean',
  var: 'moveVar',
  std: 'moveStd',
  min: 'moveMin',
  max: 'moveMax',
  argmin: 'moveArgmin',
  argmax: 'moveArgmax',
  median: 'moveMedian',
  rank: 'moveRank',
} as const;

export type Change = 'diff' | 'pctChange';
type Kernel = (typeof KERNELS)[Statistic] | Change;

/** What assembly/windows.ts exports. Addresses are in bytes. */
interface WindowExports extends Record<Kernel, (tile: number, size: number) => void> {
  carry(at: number, length: number, width: number, forward: boolean, carried: number): void;
  startRound(data: number, out: number, work: number, rows: number, window: number, least: number, ddof: number): void;
}

const LONGEST_WINDOW = 1 << 14;
/** The rank kernel takes time in proportion to the window; past this, sorting wins. */
const LONGEST_RANK_WINDOW = 511;
/** A longer window's network would not fit the work area. */
const LONGEST_MEDIAN_WINDOW = 511;
/** A round's input and output then stay in the second-level cache. */
const ROUND_ROWS = 1 << 14;
/** Each round scans one window more than it gives, so it should give several. */
const WINDOWS_A_ROUND = 4;

// Places in the scratch memory, in doubles. Kernels stray up to two windows to either side of their rows.
const INPUT = (DATA + AREA) / 8 + 2 * LONGEST_WINDOW;
const OUTPUT = INPUT + (WINDOWS_A_ROUND + 3) * LONGEST_WINDOW + 200;
const WORK = OUTPUT + (WINDOWS_A_ROUND + 1) * LONGEST_WINDOW + 200;

/** Copies the rows from `start` up to `end` so that the one at `first` lies at `INPUT`. */
function loadRows(values: NumberArray, start: number, end: number, first: number): void {
  for (let row = start; row < end; row += ROUND_ROWS) {
    const part = values.length <= ROUND_ROWS ? values : values.subarray(row, Math.min(row + ROUND_ROWS, end));
    loadDoubles(part, 8 * (INPUT + row - first));
  }
}

/** Streams the values through a kernel. Undefined if there is none for this window or runtime. */
function runRounds(
  kernel: Kernel,
  values: NumberArray,
  window: number,
  least: number,
  ddof: number,
): Float64Array | undefined {
  const running = window <= LONGEST_WINDOW && scratchMachine();
  if (!running) return undefined;
  const { doubles } = running;
  const exports = running.exports as unknown as WindowExports;
  const { length } = values;
  const step = Math.max(ROUND_ROWS, WINDOWS_A_ROUND * window);
  const network = kernel === 'moveMedian' ? medianNetwork(window) : undefined;
  const out = unclearedArray(Float64Array, length);
  doubles.fill(NaN, INPUT - window, INPUT);
  for (let start = 0; start < length; start += step) {
    const rows = Math.min(step, length - start);
    loadRows(values, Math.max(start - window, 0), start + rows, start);
    exports.startRound(8 * INPUT, 8 * OUTPUT, 8 * WORK, rows, window, least, ddof);
    if (network) new Int32Array(doubles.buffer, 8 * WORK).set(network.slots);
    exports[kernel](network?.tile ?? 0, network?.slots.length ?? 0);
    out.set(doubles.subarray(OUTPUT, OUTPUT + rows), start);
  }
  return out;
}

function suitsKernel(statistic: Statistic, window: number, length: number): boolean {
  // The network of a long window takes milliseconds to plan, which only long data repays.
  if (statistic === 'median' && window >= 128) return window <= LONGEST_MEDIAN_WINDOW && length >= 256 * window;
  return window > 1 && (statistic !== 'rank' || window <= LONGEST_RANK_WINDOW);
}

/** The statistic of the window that ends at each row. Undefined if no kernel suits. */
export function moveWithSimd(
  statistic: Statistic,
  values: NumberArray,
  window: number,
  minCount: number,
  ddof: number,
): Float64Array | undefined {
  if (!suitsKernel(statistic, window, values.length)) return undefined;
  const fewest = statistic === 'var' || statistic === 'std' ? ddof + 1 : +(statistic !== 'sum');
  return runRounds(KERNELS[statistic], values, window, Math.min(Math.max(minCount, fewest), window + 1), ddof);
}

/** Each value against the one `periods` rows before it. */
export const changeWithSimd = (change: Change, values: NumberArray, periods: number): Float64Array | undefined =>
  periods > 0 ? runRounds(change, values, periods, 0, 0) : undefined;

/** A copy of floats in which each number covers the NaNs that follow it, or those before it. */
export function carryWithSimd(values: NumberArray, forward: boolean): NumberArray {
  const { exports, views } = scratchMachine()!;
  const { length, BYTES_PER_ELEMENT: width } = values;
  const view = views[typeOf(values)];
  const step = CHUNK_BYTES / width;
  const out = unclearedArray(typeOfArray(values), length);
  for (let done = 0, carried = NaN; done < length; done += step) {
    const rows = Math.min(step, length - done);
    const start = forward ? done : length - done - rows;
    view.set(rows === length ? values : values.subarray(start, start + rows));
    (exports as unknown as WindowExports).carry(DATA, rows, width, forward, carried);
    carried = view[forward ? rows - 1 : 0];
    out.set(view.subarray(0, rows), start);
  }
  return out;
}
