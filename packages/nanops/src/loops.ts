import { perArrayType } from '@blockframe/core/kit';
import type { BigIntArray, NumberArray, TypedArray } from '@blockframe/core/kit';
import type { Deviations, Kernels, Total } from './kernels.ts';
import { select } from './selection.ts';

// `value >= -Infinity` tests for a number with no branch, where V8 compiles `value === value` to a jump.
const count = /* @__PURE__ */ perArrayType((values: NumberArray): number => {
  let present = 0;
  for (let i = 0; i < values.length; i++) present += +(values[i] >= -Infinity);
  return present;
});

/** Keeps the rounding error of every addition (Knuth's two-sum), which makes a sum of integers exact. */
const addUp = /* @__PURE__ */ perArrayType((values: NumberArray, scale: number): Total => {
  let present = 0;
  let sum = 0;
  let error = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] * scale;
    if (value !== value) continue;
    const next = sum + value;
    const added = next - sum;
    error += sum - (next - added) + (value - added);
    sum = next;
    present++;
  }
  return [present, (sum + (error || 0)) / scale];
});

function total(values: NumberArray): Total {
  const result = addUp(values, 1);
  // A partial sum can overflow where the whole does not.
  return Number.isFinite(result[1]) ? result : addUp(values, 2 ** -64);
}

const deviations = /* @__PURE__ */ perArrayType((values: NumberArray, centre: number): Deviations => {
  let present = 0;
  let sum = 0;
  let squares = 0;
  let error = 0;
  for (let start = 0; start < values.length; start += 128) {
    const end = Math.min(start + 128, values.length);
    let block = 0;
    for (let i = start; i < end; i++) {
      const deviation = values[i] - centre;
      if (deviation !== deviation) continue;
      sum += deviation;
      block += deviation * deviation;
      present++;
    }
    const next = squares + block;
    error += block - (next - squares);
    squares = next;
  }
  return [present, sum, squares < Infinity ? squares + error : squares];
});

export const extreme = /* @__PURE__ */ perArrayType((values: TypedArray, largest: boolean): number => {
  let at = 0;
  while (at < values.length && values[at] !== values[at]) at++;
  if (at === values.length) return -1;
  let best = values[at];
  for (let i = at + 1; i < values.length; i++) {
    if (largest ? values[i] > best : values[i] < best) best = values[(at = i)];
  }
  return at;
});

const product = /* @__PURE__ */ perArrayType((values: NumberArray): number => {
  // Choosing the factor by its index leaves no branch to mispredict.
  const factors = Float64Array.of(1, 1);
  let result = 1;
  for (let i = 0; i < values.length; i++) {
    factors[1] = values[i];
    result *= factors[+(values[i] >= -Infinity)];
  }
  return result;
});

const some = /* @__PURE__ */ perArrayType((values: NumberArray, truth: boolean): boolean => {
  for (let i = 0; i < values.length; i++) if (truth ? Math.abs(values[i]) > 0 : values[i] === 0) return true;
  return false;
});

const powers = /* @__PURE__ */ perArrayType((values: NumberArray, centre: number): number[] => {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] !== values[i]) continue;
    const deviation = values[i] - centre;
    const square = deviation * deviation;
    first += deviation;
    second += square;
    third += square * deviation;
    fourth += square * square;
  }
  return [first, second, third, fourth];
});

const pairs = /* @__PURE__ */ perArrayType(
  (xs: NumberArray, ys: NumberArray, centreX: number, centreY: number): number[] => {
    let present = 0;
    let sumX = 0;
    let sumY = 0;
    let xx = 0;
    let yy = 0;
    let xy = 0;
    for (let i = 0; i < xs.length; i++) {
      const x = xs[i] - centreX;
      const y = ys[i] - centreY;
      if (x !== x || y !== y) continue;
      present++;
      sumX += x;
      sumY += y;
      xx += x * x;
      yy += y * y;
      xy += x * y;
    }
    return [present, sumX, sumY, xx, yy, xy];
  },
);

/** The primitives in plain JavaScript, which serve wherever no accelerator does. */
export const plainKernels: Kernels = { count, total, product, deviations, powers, pairs, extreme, some, select };

/** Adds the 32-bit halves as doubles, in runs short enough to stay exact, and so makes few bigints. */
export function bigintSum(values: BigIntArray): bigint {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const signed = values instanceof BigInt64Array;
  let sum = 0n;
  for (let start = 0; start < words.length; start += 1 << 21) {
    const end = Math.min(start + (1 << 21), words.length);
    let low = 0;
    let high = 0;
    for (let i = start; i < end; i += 2) {
      low += words[i] >>> 0;
      high += signed ? words[i + 1] : words[i + 1] >>> 0;
    }
    sum += (BigInt(high) << 32n) + BigInt(low);
  }
  return sum;
}
