import { unclearedArray } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { loadDoubles } from '../kernels/chunks.ts';
import { AREA, DATA, scratchMachine } from '../kernels/module.ts';

type Scan = `move${'Sum' | 'Mean' | 'Var' | 'Std' | 'Min' | 'Max' | 'Argmin' | 'Argmax' | 'Rank'}`;

/** What assembly/windows.ts exports. Addresses are in bytes. */
export interface WindowExports extends Record<Scan | 'diff' | 'pctChange', () => void> {
  startRound(data: number, out: number, work: number, rows: number, window: number, least: number, ddof: number): void;
  moveMedian(tile: number, size: number): void;
  expandSum(isFirst: boolean, divides: boolean): void;
  expandVariance(isFirst: boolean, root: boolean): void;
  carry(at: number, length: number, width: number, forward: boolean, carried: number): void;
}

/** Writes the results of one round. */
export type RoundKernel = (exports: WindowExports, isFirst: boolean) => void;

const LONGEST_WINDOW = 1 << 14;
/** A round's input and output then stay in the second-level cache. */
const ROUND_ROWS = 1 << 14;
/** Each round scans one window more than it gives, so it should give several. */
const WINDOWS_A_ROUND = 4;

// Places in the scratch memory, in doubles. Kernels stray up to two windows to either side of their rows.
const INPUT = (DATA + AREA) / 8 + 2 * LONGEST_WINDOW;
const OUTPUT = INPUT + (WINDOWS_A_ROUND + 3) * LONGEST_WINDOW + 200;
const WORK = OUTPUT + (WINDOWS_A_ROUND + 1) * LONGEST_WINDOW + 200;

/** Puts a kernel's instructions at the start of its work area. */
export const loadWork = (words: Int32Array): void => new Int32Array(scratchMachine()!.buffer, 8 * WORK).set(words);

/** Copies the rows from `start` up to `end` so that the one at `first` lies at `INPUT`. */
function loadRows(values: NumberArray, start: number, end: number, first: number): void {
  for (let row = start; row < end; row += ROUND_ROWS) {
    const part = values.length <= ROUND_ROWS ? values : values.subarray(row, Math.min(row + ROUND_ROWS, end));
    loadDoubles(part, 8 * (INPUT + row - first));
  }
}

/**
 * Streams the values through a kernel, each round with the `window` rows before it. Undefined if the window is too
 * long, or the runtime has no kernels.
 */
export function runRounds(
  kernel: RoundKernel,
  values: NumberArray,
  window: number,
  least: number = 0,
  ddof: number = 0,
): Float64Array | undefined {
  const running = window <= LONGEST_WINDOW && scratchMachine();
  if (!running) return undefined;
  const { doubles } = running;
  const exports = running.exports as unknown as WindowExports;
  const { length } = values;
  const step = Math.max(ROUND_ROWS, WINDOWS_A_ROUND * window);
  const out = unclearedArray(Float64Array, length);
  doubles.fill(NaN, INPUT - window, INPUT);
  for (let start = 0; start < length; start += step) {
    const rows = Math.min(step, length - start);
    loadRows(values, Math.max(start - window, 0), start + rows, start);
    exports.startRound(8 * INPUT, 8 * OUTPUT, 8 * WORK, rows, window, least, ddof);
    kernel(exports, start === 0);
    out.set(doubles.subarray(OUTPUT, OUTPUT + rows), start);
  }
  return out;
}
