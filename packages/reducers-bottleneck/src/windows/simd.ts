import { unclearedArray } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { loadDoubles } from '../kernels/chunks.ts';
import { AREA, DATA, scratchMachine } from '../kernels/module.ts';
import type { Statistic } from './moving.ts';

/** In the order of the kernels' numbers. */
const KERNELS: readonly Statistic[] = ['sum', 'mean', 'var', 'std', 'min', 'max', 'argmin', 'argmax', 'median', 'rank'];

const LONGEST_WINDOW = 1 << 14;
/** The median and rank kernels take time in proportion to the window; past this, sorting wins. */
const LONGEST_ORDERED_WINDOW = 240;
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

/** Streams the values through the kernel. Undefined if there is none for this window or runtime. */
export function moveWithSimd(
  statistic: Statistic,
  values: NumberArray,
  window: number,
  minCount: number,
  ddof: number,
): Float64Array | undefined {
  const longest = statistic === 'median' || statistic === 'rank' ? LONGEST_ORDERED_WINDOW : LONGEST_WINDOW;
  const running = window > 1 && window <= longest && scratchMachine();
  if (!running) return undefined;
  const { exports, doubles } = running;
  const { length } = values;
  const kernel = KERNELS.indexOf(statistic);
  const fewest = statistic === 'var' || statistic === 'std' ? ddof + 1 : +(statistic !== 'sum');
  const least = Math.min(Math.max(minCount, fewest), window + 1);
  const step = Math.max(ROUND_ROWS, WINDOWS_A_ROUND * window);
  const out = unclearedArray(Float64Array, length);
  doubles.fill(NaN, INPUT - window, INPUT);
  for (let start = 0; start < length; start += step) {
    const rows = Math.min(step, length - start);
    loadRows(values, Math.max(start - window, 0), start + rows, start);
    exports.move(kernel, 8 * INPUT, 8 * OUTPUT, 8 * WORK, window, rows, least, ddof);
    out.set(doubles.subarray(OUTPUT, OUTPUT + rows), start);
  }
  return out;
}
