import { perArrayType } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';

// The data is cut into blocks as long as the window, so every window is a suffix of one block and a prefix of
// the next. Both are plain running totals: nothing is ever subtracted, and so a spike or an infinity is
// forgotten as soon as it leaves the window. `pick[+(x >= -Infinity)]` reads a gap as 0 with no branch to mispredict.

/** `divisors[count]` divides the total of a window with that many values, and is NaN where they are too few. */
const sumBlocks = /* @__PURE__ */ perArrayType(
  (values: NumberArray, window: number, divisors: Float64Array): Float64Array => {
    const length = values.length;
    const out = new Float64Array(length);
    const pick = new Float64Array(2);
    const suffixes = new Float64Array(window < length ? window + 1 : 0);
    let count = 0;
    let prefix = 0;
    let lost = 0;
    // The first block may be all of a long expanding window, so its total is compensated.
    for (let i = 0; i < window; i++) {
      const value = values[i];
      if (value === value) {
        const total = prefix + value;
        if (total - total === 0)
          lost += Math.abs(prefix) >= Math.abs(value) ? prefix - total + value : value - total + prefix;
        prefix = total;
        count++;
      }
      out[i] = (prefix + lost) / divisors[count];
    }
    for (let start = window; start < length; start += window) {
      const before = start - window;
      let suffix = 0;
      for (let j = window - 1; j > 0; j--) {
        const value = values[before + j];
        pick[1] = value;
        suffixes[j] = suffix += pick[+(value >= -Infinity)];
      }
      const size = Math.min(window, length - start);
      prefix = 0;
      for (let j = 0; j < size; j++) {
        const value = values[start + j];
        const leaving = values[before + j];
        const present = +(value >= -Infinity);
        pick[1] = value;
        prefix += pick[present];
        count += present - +(leaving >= -Infinity);
        out[start + j] = (suffixes[j + 1] + prefix) / divisors[count];
      }
    }
    return out;
  },
);

/** For each number of values that a window can have, `divisor` of it, or NaN below `minCount`. */
function divisorsByCount(window: number, minCount: number, divisor: (count: number) => number): Float64Array {
  const divisors = new Float64Array(window + 1).fill(NaN);
  for (let count = minCount; count <= window; count++) divisors[count] = divisor(count);
  return divisors;
}

export const movingSum = (values: NumberArray, window: number, minCount: number): Float64Array =>
  sumBlocks(
    values,
    window,
    divisorsByCount(window, minCount, () => 1),
  );

export const movingMean = (values: NumberArray, window: number, minCount: number): Float64Array =>
  sumBlocks(
    values,
    window,
    divisorsByCount(window, minCount, (count) => count),
  );
