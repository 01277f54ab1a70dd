import type { NumberArray } from '@blockframe/core/kit';
import type { Statistic } from './moving.ts';
import { medianNetwork } from './network.ts';
import { loadWork, runRounds } from './rounds.ts';
import type { RoundKernel } from './rounds.ts';

const MOVING: Readonly<Record<Exclude<Statistic, 'median'>, RoundKernel>> = {
  sum: (exports) => exports.moveSum(),
  mean: (exports) => exports.moveMean(),
  var: (exports) => exports.moveVar(),
  std: (exports) => exports.moveStd(),
  min: (exports) => exports.moveMin(),
  max: (exports) => exports.moveMax(),
  argmin: (exports) => exports.moveArgmin(),
  argmax: (exports) => exports.moveArgmax(),
  rank: (exports) => exports.moveRank(),
};

/** These need no rows but a round's own, however long the data. */
const EXPANDING: Readonly<Partial<Record<Statistic, RoundKernel>>> = {
  sum: (exports, isFirst) => exports.expandSum(isFirst, false),
  mean: (exports, isFirst) => exports.expandSum(isFirst, true),
  var: (exports, isFirst) => exports.expandVariance(isFirst, false),
  std: (exports, isFirst) => exports.expandVariance(isFirst, true),
};

/** Past this, sorting beats the rank kernel, and the median's network would not fit the work area. */
const LONGEST_ORDERED_WINDOW = 511;
/** The network of a longer window takes milliseconds to plan, which only data of many windows repays. */
const LONGEST_QUICK_NETWORK = 127;
const WINDOWS_TO_REPAY = 256;

function movingKernel(statistic: Statistic, window: number, length: number): RoundKernel | undefined {
  if ((statistic === 'median' || statistic === 'rank') && (window < 2 || window > LONGEST_ORDERED_WINDOW))
    return undefined;
  if (statistic !== 'median') return MOVING[statistic];
  if (window > LONGEST_QUICK_NETWORK && length < WINDOWS_TO_REPAY * window) return undefined;
  return (exports) => {
    const { tile, slots } = medianNetwork(window);
    loadWork(slots);
    exports.moveMedian(tile, slots.length);
  };
}

/** The statistic of the window that ends at each row. Undefined if no kernel suits. */
export function moveWithSimd(
  statistic: Statistic,
  values: NumberArray,
  window: number,
  minCount: number,
  ddof: number,
): Float64Array | undefined {
  const fewest = statistic === 'var' || statistic === 'std' ? ddof + 1 : +(statistic !== 'sum');
  const least = Math.min(Math.max(minCount, fewest), window + 1);
  const expanding = window >= values.length && EXPANDING[statistic];
  if (expanding) return runRounds(expanding, values, 0, least, ddof);
  const kernel = movingKernel(statistic, window, values.length);
  return kernel && runRounds(kernel, values, window, least, ddof);
}
