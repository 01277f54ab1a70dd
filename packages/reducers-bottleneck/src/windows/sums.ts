import { perArrayType } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';

// The data is cut into blocks as long as the window, so every window is a suffix of one block and a prefix of
// the next. Both are plain running totals: nothing is ever subtracted, and so a spike or an infinity is
// forgotten as soon as it leaves the window. `pick[+(x >= -Infinity)]` reads a gap as 0 with no branch to mispredict.

/** The flag is text so that each statistic gets a loop of its own. */
export const movingTotal = /* @__PURE__ */ perArrayType(
  (
    out: Float64Array,
    values: NumberArray,
    window: number,
    minCount: number,
    statistic: 'sum' | 'mean',
  ): Float64Array => {
    const length = values.length;
    const divides = statistic === 'mean';
    const pick = new Float64Array(2);
    const suffixes = new Float64Array(window < length ? window + 1 : 0);
    let count = 0;
    let prefix = 0;
    let lost = 0;
    // The first block may be all of a long expanding window, so its total is compensated (Knuth's two-sum).
    for (let i = 0; i < window; i++) {
      const present = +((pick[1] = values[i]) >= -Infinity);
      const value = pick[present];
      const before = prefix;
      prefix += value;
      const added = prefix - before;
      const error = before - (prefix - added) + (value - added);
      if (error === error) lost += error;
      count += present;
      // A conditional expression with NaN in it would make V8 box every result.
      if (count < minCount) out[i] = NaN;
      else out[i] = divides ? (prefix + lost) / count : prefix + lost;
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
        const total = suffixes[j + 1] + prefix;
        if (count < minCount) out[start + j] = NaN;
        else out[start + j] = divides ? total / count : total;
      }
    }
    return out;
  },
);
