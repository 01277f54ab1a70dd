import { perArrayType } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';

/**
 * Prefix and suffix scans as in sums.ts, which take the same time on any input. With `position`, the result is
 * how many rows back the latest extreme lies. The flags are text so that each pair gets a loop of its own.
 */
export const movingExtreme = /* @__PURE__ */ perArrayType(
  (
    out: Float64Array,
    values: NumberArray,
    window: number,
    minCount: number,
    side: 'min' | 'max',
    result: 'value' | 'position',
  ): Float64Array => {
    const length = values.length;
    const sign = side === 'max' ? 1 : -1;
    const byValue = result === 'value';
    const suffixes = new Float64Array(window + 1).fill(-Infinity);
    const suffixRows = new Int32Array(byValue ? 0 : window + 1).fill(-1);
    const least = Math.max(minCount, 1);
    let count = 0;
    for (let start = 0; start < length; start += window) {
      const before = start - window;
      let best = -Infinity;
      let row = -1;
      for (let j = start > 0 ? window - 1 : 0; j > 0; j--) {
        const value = sign * values[before + j];
        if (value > best || (row < 0 && value === value)) {
          best = value;
          row = before + j;
        }
        suffixes[j] = best;
        if (!byValue) suffixRows[j] = row;
      }
      const size = Math.min(window, length - start);
      best = -Infinity;
      row = -1;
      for (let j = 0; j < size; j++) {
        const value = sign * values[start + j];
        if (value >= best) {
          best = value;
          row = start + j;
        }
        count += +(value >= -Infinity);
        if (start > 0) count -= +(values[before + j] >= -Infinity);
        const earlier = suffixes[j + 1];
        if (count < least) out[start + j] = NaN;
        else if (earlier > best || row < 0) out[start + j] = byValue ? sign * earlier : start + j - suffixRows[j + 1];
        else out[start + j] = byValue ? sign * best : start + j - row;
      }
    }
    return out;
  },
);
