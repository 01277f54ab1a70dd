// Ranks with no sort. The keys are dealt into twice as many buckets, so that most have one to themselves, and a
// key's rank is where its bucket starts plus how many of the next four keys are smaller.
import { boundsOf, findDigits } from './digits';
import { present } from './lanes';

/** A bucket with more keys than this is dealt again. */
const CROWD: u32 = 32;
const DEEPEST = 3;

// A key's standing is twice its rank from 0: the smaller keys and those that are not greater, each counted once
// for an average, or only one of them twice. `counted` picks the bits of the two comparisons that do this.
const SMALLER = 0x00ff;
const AT_MOST = 0xff00;
const BOTH = 0x5555;

function aligned(address: usize): usize {
  return (address + 127) & ~63;
}

function standingAmongFour(at: usize, key: v128, counted: i32): u32 {
  const first = v128.load(at);
  const second = v128.load(at, 16);
  const smaller = i16x8.narrow_i32x4_s(f64x2.lt(first, key), f64x2.lt(second, key));
  const atMost = i16x8.narrow_i32x4_s(f64x2.le(first, key), f64x2.le(second, key));
  return popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(smaller, atMost)) & counted);
}

/** Turns counts of 16 bits into their running sums. */
function addUpCounts(at: usize, end: usize): void {
  let before = i16x8.splat(0);
  for (; at < end; at += 16) {
    let sums = v128.load(at);
    sums = i16x8.add(sums, i64x2.shl(sums, 16));
    sums = i16x8.add(sums, i64x2.shl(sums, 32));
    const halves = i16x8.shuffle(sums, sums, 3, 3, 3, 3, 7, 7, 7, 7);
    const carried = i16x8.add(before, i64x2.shuffle(i64x2.splat(0), halves, 0, 2));
    v128.store(at, i16x8.add(sums, carried));
    before = i16x8.add(before, i16x8.add(halves, i64x2.shuffle(halves, halves, 1, 0)));
  }
}

function standInCrowd(keys: usize, length: usize, counted: i32, work: usize, depth: i32): bool {
  const bounds = boundsOf(keys, length);
  if (f64x2.extract_lane(bounds, 0) < f64x2.extract_lane(bounds, 1))
    return depth < DEEPEST && findStandings(keys, length, bounds, counted, work, depth + 1) >= 0;
  const standing = (length * popcnt(counted & AT_MOST)) / 4;
  for (let i: usize = 0; i < length; i++) store<u32>(work + i * 4, standing);
  return true;
}

/**
 * Leaves the standings at `work`, and after them each key's place, which has the NaNs last in their order.
 * Returns the number of NaNs, or -1 if it gives up.
 */
function findStandings(keys: usize, length: usize, bounds: v128, counted: i32, work: usize, depth: i32): i32 {
  const least = f64x2.extract_lane(bounds, 0);
  const most = f64x2.extract_lane(bounds, 1);
  const last = <u32>length * 2;
  const scale = least < most ? <f64>last / (most - least) : 1;
  if (scale === 0 || scale === Infinity || (least === most && !isFinite(least))) return -1;
  const size = length * 4;
  const places = aligned(work + size);
  const starts = aligned(places + size);
  const dealt = aligned(starts + size);
  const crowded = aligned(dealt + 2 * size);
  // Each digit gives way to its key's standing.
  findDigits(keys, work, length, least, scale, last);
  memory.fill(starts, 0, size + 32);
  for (let at: usize = 0; at < size; at += 4) {
    const counter = starts + load<u32>(work + at) * 2;
    const count = <u32>load<u16>(counter, 2);
    store<u16>(counter, count + 1, 2);
    store<u32>(places + at, count);
  }
  addUpCounts(starts, starts + size + 6);
  for (let at: usize = 0; at < size; at += 4) {
    const place = load<u32>(places + at) + <u32>load<u16>(starts + load<u32>(work + at) * 2);
    store<u32>(places + at, place);
    store<u64>(dealt + place * 8, load<u64>(keys + at * 2));
  }
  v128.store(dealt + 2 * size, f64x2.splat(NaN));
  v128.store(dealt + 2 * size, f64x2.splat(NaN), 16);
  // The bucket of the NaNs is made to look empty, and so never crowded.
  const numbers = load<u16>(starts + size, 2);
  store<u16>(starts + size, numbers, 4);
  // A key with more than three others in its bucket is listed for later, so that this loop calls nothing.
  let listed = crowded;
  for (let at: usize = 0; at < size; at += 4) {
    const bucket = load<u32>(starts + load<u32>(work + at) * 2);
    const start = bucket & 0xffff;
    const key = v128.load64_splat(keys + at * 2);
    store<u32>(work + at, 2 * start + inline.always(standingAmongFour(dealt + start * 8, key, counted)));
    if ((bucket >> 16) - start <= 4) continue;
    store<u32>(listed, at);
    store<u32>(listed, bucket, 4);
    listed += 8;
  }
  const inner = aligned(listed);
  const deeper = aligned(inner + size);
  for (let item = crowded; item < listed; item += 8) {
    const at = load<u32>(item);
    const start = <u32>load<u16>(item, 4);
    const end = <u32>load<u16>(item, 6);
    let standing = 2 * start;
    if (end - start <= CROWD) {
      const key = v128.load64_splat(keys + at * 2);
      for (let next = start; next < end; next += 4)
        standing += inline.always(standingAmongFour(dealt + next * 8, key, counted));
    } else {
      const place = load<u32>(places + at);
      if (place === start) {
        if (!standInCrowd(dealt + start * 8, end - start, counted, deeper, depth)) return -1;
        memory.copy(inner + start * 4, deeper, (end - start) * 4);
      }
      standing += load<u32>(inner + place * 4);
    }
    store<u32>(work + at, standing);
  }
  return <i32>length - numbers;
}

function pairOfWords(at: usize): v128 {
  return f64x2.convert_low_i32x4_s(v128.load64_zero(at));
}

/**
 * Writes over each run of `width` keys, which is less than 2^16, their ranks from `base`. A tie's rank is the share
 * `upper` of the way from its lowest to its highest. NaNs rank one after another from `gapBase`, which may be NaN.
 * False if the keys are too unevenly spread for digits of equal width.
 */
export function rankRuns(
  keys: usize,
  length: usize,
  width: usize,
  work: usize,
  upper: f64,
  base: f64,
  gapBase: f64,
): bool {
  const counted = upper === 0 ? SMALLER : upper === 1 ? AT_MOST : BOTH;
  const places = aligned(work + width * 4);
  const bases = f64x2.splat(base - upper);
  const gapBases = f64x2.splat(gapBase);
  const halves = f64x2.splat(0.5);
  for (const end = keys + length * 8; keys < end; keys += width * 8) {
    const gaps = findStandings(keys, width, boundsOf(keys, width), counted, work, 0);
    if (gaps < 0) return false;
    // An odd run writes over the first key of the next.
    const next = load<f64>(keys + width * 8);
    let at: usize = 0;
    if (gaps === 0) {
      do v128.store(keys + at * 2, f64x2.add(f64x2.mul(pairOfWords(work + at), halves), bases));
      while ((at += 8) < width * 4);
    } else {
      do {
        const ranks = f64x2.add(f64x2.mul(pairOfWords(work + at), halves), bases);
        const ofGaps = f64x2.add(pairOfWords(places + at), gapBases);
        v128.store(keys + at * 2, v128.bitselect(ranks, ofGaps, present(v128.load(keys + at * 2))));
      } while ((at += 8) < width * 4);
    }
    store<f64>(keys + width * 8, next);
  }
  return true;
}
