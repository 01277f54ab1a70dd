import type { NumberArray } from '@blockframe/core/kit';
import { DATA, scratchMachine } from '../kernels/module.ts';

/** The kernels' numbers for the statistics. */
const KERNELS: Readonly<Record<string, number>> = {
  sum: 0,
  mean: 1,
  var: 2,
  std: 3,
  min: 4,
  max: 4,
  argmin: 5,
  argmax: 5,
  median: 6,
  rank: 7,
};

const LONGEST_WINDOW = 1 << 14;
/** The median and rank kernels take time in proportion to the window; past this, sorting wins. */
const LONGEST_ORDERED_WINDOW = 240;
/** A round's input and output then stay in the fastest cache. */
const ROWS_A_LANE = 1000;

// Places in the scratch memory, in doubles. The odd offset keeps input and output out of the same cache sets.
const INPUT = DATA / 8;
const OUTPUT = INPUT + 3 * LONGEST_WINDOW + 200;
const WORK = OUTPUT + 2 * LONGEST_WINDOW + 200;

/** Streams the values through the kernel. Undefined if there is none for this window or runtime. */
export function moveWithSimd(
  statistic: string,
  values: NumberArray,
  window: number,
  minCount: number,
  ddof: number,
): Float64Array | undefined {
  const kernel = KERNELS[statistic];
  const ordered = statistic === 'median' || statistic === 'rank';
  const running = window <= (ordered ? LONGEST_ORDERED_WINDOW : LONGEST_WINDOW) && scratchMachine();
  if (!running) return undefined;
  const { exports, doubles } = running;
  const spread = statistic === 'var' || statistic === 'std';
  const least = Math.max(minCount, spread ? ddof + 1 : +(statistic !== 'sum'));
  const extra = spread ? ddof : statistic.endsWith('min') ? -1 : 1;
  const step = 2 * Math.ceil(((ordered ? 8 : 1) * ROWS_A_LANE) / window) * window;
  const out = new Float64Array(values.length);
  doubles.fill(NaN, INPUT, INPUT + window);
  for (let start = 0; start < values.length; start += step) {
    const rows = Math.min(step, values.length - start);
    const behind = Math.min(start, window);
    doubles.set(values.subarray(start - behind, start + rows), INPUT + window - behind);
    // A last block may run on into stale data, whose results are not copied out.
    exports.move(
      kernel,
      8 * (INPUT + window),
      8 * OUTPUT,
      8 * WORK,
      window,
      Math.ceil(rows / (2 * window)),
      least,
      extra,
    );
    out.set(doubles.subarray(OUTPUT, OUTPUT + rows), start);
  }
  return out;
}
