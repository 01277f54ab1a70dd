import { perArrayType } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';

/**
 * Prefix and suffix totals as in sums.ts, of the deviations from an anchor and of the squares about their own mean
 * (the update of Youngs and Cramer). The anchor is a value of the very windows that use it, so a large mean costs
 * no digits, and an outlier outside them has no say.
 */
export const movingVariance = /* @__PURE__ */ perArrayType(
  (
    out: Float64Array,
    values: NumberArray,
    window: number,
    minCount: number,
    ddof: number,
    root: boolean,
  ): Float64Array => {
    const length = values.length;
    const pick = new Float64Array(2);
    const suffixes = new Float64Array(window < length ? 2 * window + 2 : 0);
    const least = Math.max(minCount, ddof + 1);
    let count = 0;
    for (let start = 0; start < length; start += window) {
      const size = Math.min(window, length - start);
      const before = start - window;
      let first = 0;
      while (first < size && values[start + first] !== values[start + first]) first++;
      // Windows that end before this block's first value are anchored on the last value of the block before.
      for (let from = 0, to = first > 0 ? first : size; from < size; from = to, to = size) {
        let at = start + from;
        while (at > 0 && at > before && values[at] !== values[at]) at--;
        const anchor = values[at];
        let sum = 0;
        let squares = 0;
        let seen = 0;
        for (let j = start > 0 ? window - 1 : 0; j > from; j--) {
          const value = values[before + j];
          const present = +(value >= -Infinity);
          pick[1] = value - anchor;
          const deviation = pick[present];
          const lead = seen * deviation - present * sum;
          seen += present;
          suffixes[2 * j] = sum += deviation;
          suffixes[2 * j + 1] = squares += (lead / (seen * (seen - 1) + +(seen < 2))) * lead;
        }
        sum = squares = seen = 0;
        for (let j = from; j < to; j++) {
          const value = values[start + j];
          const present = +(value >= -Infinity);
          pick[1] = value - anchor;
          const deviation = pick[present];
          const lead = seen * deviation - present * sum;
          seen += present;
          sum += deviation;
          squares += (lead / (seen * (seen - 1) + +(seen < 2))) * lead;
          count += present;
          // An infinity in either sum makes the window NaN.
          let total = squares + 0 * sum;
          if (start > 0) {
            count -= +(values[before + j] >= -Infinity);
            const earlier = count - seen;
            const apart = earlier * sum - seen * suffixes[2 * j + 2];
            total += suffixes[2 * j + 3] + 0 * suffixes[2 * j + 2] + (apart / (earlier * seen * count || 1)) * apart;
          }
          const variance = total / (count - ddof);
          if (count < least) out[start + j] = NaN;
          else out[start + j] = root ? Math.sqrt(variance) : variance;
        }
      }
    }
    return out;
  },
);
