// The in-cache steps of a stable sort of doubles, each with an item. src/kernels/sorting.ts mirrors the layout.
import { boundsOf, findDigits } from './digits';

const MOST = 1 << 16;
const COUNTS: usize = 1 << 19;
const HIGH_COUNTS: usize = COUNTS + 8192;
/** Each step reads the keys and items here, and leaves them in the `SORTED` areas. The offsets spare cache sets. */
const KEYS: usize = COUNTS + 16384;
const ITEMS: usize = KEYS + 8 * MOST + 320;
const SORTED_KEYS: usize = ITEMS + 4 * MOST + 320;
const SORTED_ITEMS: usize = SORTED_KEYS + 8 * MOST + 320;
const DIGITS: usize = SORTED_ITEMS + 4 * MOST + 320;
const WORDS: usize = DIGITS + 4 * MOST + 320;

/** Insertion moves a key up to this far. */
const FEW: usize = 24;
const DEEPEST = 4;

function keyAt(i: usize): f64 {
  return load<f64>(i * 8, SORTED_KEYS);
}

/** Adds one to a count, and returns what it was. */
function take(counts: usize, digit: u32): usize {
  const count = load<u32>(counts + digit * 4);
  store<u32>(counts + digit * 4, count + 1);
  return count;
}

function countsToStarts(counts: usize, size: u32, start: u32): void {
  for (const end = counts + size * 4; counts < end; counts += 4) {
    const count = load<u32>(counts);
    store<u32>(counts, start);
    start += count;
  }
}

/** Counts the keys in each bucket. */
export function countBuckets(length: usize, origin: f64, scale: f64, last: u32): void {
  findDigits(KEYS, DIGITS, length, origin, scale, last);
  memory.fill(COUNTS, 0, (last + 2) * 4);
  for (let i: usize = 0; i < length; i++) take(COUNTS, load<u32>(i * 4, DIGITS));
}

/** After `countBuckets`: deals out the keys, times `sign`, and their rows. The counts become the buckets' ends. */
export function fillBuckets(length: usize, last: u32, sign: f64, row: u32): void {
  countsToStarts(COUNTS, last + 2, 0);
  for (let i: usize = 0; i < length; i++) {
    const key = sign * load<f64>(i * 8, KEYS);
    const at = take(COUNTS, load<u32>(i * 4, DIGITS));
    store<f64>(at * 8, key, SORTED_KEYS);
    store<u32>(at * 4, row + <u32>i, SORTED_ITEMS);
  }
}

/** Orders the keys by their digits, which have two halves of `bits` each: the low half first. */
function dealByDigits(start: usize, end: usize, bits: u32): void {
  const mask: u32 = (1 << bits) - 1;
  memory.fill(COUNTS, 0, 4 << bits);
  memory.fill(HIGH_COUNTS, 0, 4 << bits);
  for (let i = start; i < end; i++) {
    const digit = load<u32>(i * 4, DIGITS);
    take(COUNTS, digit & mask);
    take(HIGH_COUNTS, digit >> bits);
  }
  countsToStarts(COUNTS, mask + 1, <u32>start);
  countsToStarts(HIGH_COUNTS, mask + 1, <u32>start);
  for (let i = start; i < end; i++) {
    const digit = load<u32>(i * 4, DIGITS);
    store<u32>(take(COUNTS, digit & mask) * 4, ((digit >> bits) << 16) | (<u32>i), WORDS);
  }
  for (let i = start; i < end; i++) {
    const word = load<u32>(i * 4, WORDS);
    const key = load<f64>((word & 0xffff) * 8, KEYS);
    const item = load<u32>((word & 0xffff) * 4, ITEMS);
    const at = take(HIGH_COUNTS, word >> 16);
    store<f64>(at * 8, key, SORTED_KEYS);
    store<u32>(at * 4, item, SORTED_ITEMS);
  }
}

function insert(start: usize, at: usize): void {
  const key = keyAt(at);
  const item = load<u32>(at * 4, SORTED_ITEMS);
  do {
    store<f64>(at * 8, keyAt(at - 1), SORTED_KEYS);
    store<u32>(at * 4, load<u32>((at - 1) * 4, SORTED_ITEMS), SORTED_ITEMS);
  } while (--at > start && keyAt(at - 1) > key);
  store<f64>(at * 8, key, SORTED_KEYS);
  store<u32>(at * 4, item, SORTED_ITEMS);
}

function copyRange(keys: usize, items: usize, fromKeys: usize, fromItems: usize, start: usize, end: usize): void {
  memory.copy(keys + start * 8, fromKeys + start * 8, (end - start) * 8);
  memory.copy(items + start * 4, fromItems + start * 4, (end - start) * 4);
}

/** Sorts keys that have no NaN. False if they are too unevenly spread for digits of equal width. */
export function sortBucket(start: usize, end: usize, depth: i32): bool {
  const bounds = boundsOf(KEYS + start * 8, end - start);
  const least = f64x2.extract_lane(bounds, 0);
  const most = f64x2.extract_lane(bounds, 1);
  if (least === most) {
    copyRange(SORTED_KEYS, SORTED_ITEMS, KEYS, ITEMS, start, end);
    return true;
  }
  // With some sixteen digits for each key, few keys share one, and insertion seldom mispredicts.
  const bits = (37 - clz<u32>(<u32>(end - start))) >> 1;
  const last: u32 = (1 << (2 * bits)) - 1;
  const scale = <f64>last / (most - least);
  if (depth === DEEPEST || scale === 0 || scale === Infinity) return false;
  findDigits(KEYS + start * 8, DIGITS + start * 4, end - start, least, scale, last);
  dealByDigits(start, end, bits);
  for (let i = start + 1; i < end; i++) {
    const key = keyAt(i);
    if (keyAt(i - 1) <= key) continue;
    if (i - start < FEW || keyAt(i - FEW) <= key) {
      insert(start, i);
      continue;
    }
    // Many keys share this digit, so they are sorted as a bucket of their own.
    const digit = nearest((key - least) * scale);
    let from = i;
    while (from > start && nearest((keyAt(from - 1) - least) * scale) === digit) from--;
    while (i + 1 < end && nearest((keyAt(i + 1) - least) * scale) === digit) i++;
    copyRange(KEYS, ITEMS, SORTED_KEYS, SORTED_ITEMS, from, i + 1);
    if (!sortBucket(from, i + 1, depth + 1)) return false;
  }
  return true;
}
