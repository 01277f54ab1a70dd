import { perArrayType } from '../codegen.ts';
import type { NumberArray } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';

/** One pass writes to this many places at once, which the cache can still follow. */
const FAN_OUT = 1024;
/** Up to this many keys fit the cache, and get a bucket or two each. */
const CACHED = 16384;
/** Up to this many keys, insertion is fastest. */
const FEW = 24;

/** The least and greatest finite values among a few, evenly spaced. */
export function sampleBounds(numbers: NumberArray): [number, number] {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0, step = (numbers.length >>> 7) | 1; i < numbers.length; i += step) {
    const value = numbers[i];
    if (!Number.isFinite(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return min > max ? [0, 0] : [min, max];
}

/** Gives each number a bucket from 1 to `last` by its size, and NaN the bucket `gap`. */
const chooseBuckets = /* @__PURE__ */ perArrayType(
  (
    numbers: NumberArray,
    origin: number,
    scale: number,
    last: number,
    gap: number,
    buckets: Uint16Array,
    counts: Int32Array,
  ) => {
    for (let i = 0; i < numbers.length; i++) {
      const place = (numbers[i] - origin) * scale;
      const inRange = place >= last ? last : place < 0 ? 1 : (place | 0) + 1;
      // Unlike a test for NaN, this comparison compiles to no branch.
      const bucket = gap + Math.imul(inRange - gap, +(place >= -Infinity));
      counts[(buckets[i] = bucket)]++;
    }
  },
);

const fillBuckets = /* @__PURE__ */ perArrayType(
  (
    numbers: NumberArray,
    sign: number,
    buckets: Uint16Array,
    next: Int32Array,
    keys: Float64Array,
    order: Int32Array,
  ) => {
    for (let i = 0; i < numbers.length; i++) {
      const at = next[buckets[i]]++;
      keys[at] = sign * numbers[i];
      order[at] = i;
    }
  },
);

function insertionSort(keys: Float64Array, order: Int32Array, start: number, end: number): void {
  for (let i = start + 1; i < end; i++) {
    const key = keys[i];
    if (keys[i - 1] <= key) continue;
    const item = order[i];
    let at = i;
    do {
      keys[at] = keys[at - 1];
      order[at] = order[at - 1];
    } while (--at > start && keys[at - 1] > key);
    keys[at] = key;
    order[at] = item;
  }
}

const double = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Rises with the value, roughly as its logarithm, and is finite. */
function magnitude(value: number): number {
  // Adding 0 turns -0 into 0.
  double.setFloat64(0, value + 0);
  const high = double.getInt32(0);
  return high ^ ((high >> 31) >>> 1);
}

interface Workspace {
  readonly keys: Float64Array;
  readonly order: Int32Array;
  readonly spareKeys: Float64Array;
  readonly spareOrder: Int32Array;
  readonly buckets: Uint16Array;
  readonly counts: Int32Array;
}

/** `lopsided` says that even buckets split these keys badly, so buckets by magnitude come next. */
function sortRange(space: Workspace, start: number, end: number, lopsided: boolean): void {
  const { keys, order, spareKeys, spareOrder, buckets, counts } = space;
  const size = end - start;
  if (size <= FEW) return insertionSort(keys, order, start, end);
  let min = keys[start];
  let max = min;
  for (let i = start; i < end; i++) {
    if (keys[i] < min) min = keys[i];
    if (keys[i] > max) max = keys[i];
  }
  if (min === max) return;
  const byMagnitude = (lopsided || max - min === Infinity) && magnitude(min) < magnitude(max);
  const origin = byMagnitude ? magnitude(min) : min;
  const range = (byMagnitude ? magnitude(max) : max) - origin;
  const last = size > CACHED ? FAN_OUT : size + (size >> 1);
  counts.fill(0, 0, last + 1);
  for (let i = 0; i < size; i++) {
    const key = (spareKeys[i] = keys[start + i]);
    spareOrder[i] = order[start + i];
    counts[(buckets[i] = ((((byMagnitude ? magnitude(key) : key) - origin) / range) * last) | 0)]++;
  }
  const crowded: number[] = [];
  for (let bucket = 0, at = start; bucket <= last; bucket++) {
    const count = counts[bucket];
    if (count > FEW) crowded.push(at, count);
    counts[bucket] = at;
    at += count;
  }
  for (let i = 0; i < size; i++) {
    const at = counts[buckets[i]]++;
    keys[at] = spareKeys[i];
    order[at] = spareOrder[i];
  }
  for (let i = 0; i < crowded.length; i += 2) {
    sortRange(space, crowded[i], crowded[i] + crowded[i + 1], !byMagnitude && 2 * crowded[i + 1] > size);
  }
  insertionSort(keys, order, start, end);
}

export interface Sorted {
  /** The numbers in `order`, negated if it is descending. */
  readonly keys: Float64Array;
  readonly order: Int32Array;
}

/** A stable radix sort, most significant part first. */
export function sortNumbers(
  numbers: NumberArray,
  ascending: boolean = true,
  gapsFirst: boolean = false,
  kernels?: ColumnKernels,
): Sorted {
  const sorted = kernels?.sort(numbers, ascending, gapsFirst);
  if (sorted) return sorted;
  const { length } = numbers;
  const [min, max] = sampleBounds(numbers);
  const sign = ascending ? 1 : -1;
  const last = Math.min(FAN_OUT, (length >>> 7) + 1);
  const buckets = new Uint16Array(length);
  const ends = new Int32Array(last + 2);
  const scale = (sign * last) / (max - min || 1);
  // With a scale of 0 or infinity, some products are NaN, and those would land out of order.
  const usable = scale !== 0 && Number.isFinite(scale);
  chooseBuckets(numbers, ascending ? min : max, usable ? scale : sign, last, gapsFirst ? 0 : last + 1, buckets, ends);
  let largest = 0;
  for (let bucket = 0, at = 0; bucket < ends.length; bucket++) {
    const count = ends[bucket];
    if (bucket > 0 && bucket <= last && count > largest) largest = count;
    ends[bucket] = at;
    at += count;
  }
  const keys = new Float64Array(length);
  const order = new Int32Array(length);
  fillBuckets(numbers, sign, buckets, ends, keys, order);
  const space: Workspace = {
    keys,
    order,
    spareKeys: new Float64Array(largest),
    spareOrder: new Int32Array(largest),
    buckets,
    counts: new Int32Array(2 * Math.min(largest, CACHED) + 1),
  };
  for (let bucket = 1; bucket <= last; bucket++) sortRange(space, ends[bucket - 1], ends[bucket], false);
  return { keys, order };
}

/** The positions of the numbers in stable order. */
export const orderOfNumbers = (numbers: NumberArray, ascending?: boolean, gapsFirst?: boolean): Int32Array =>
  sortNumbers(numbers, ascending, gapsFirst).order;
