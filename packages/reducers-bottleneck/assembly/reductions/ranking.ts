// Ranks with no sort. The keys are dealt into twice as many buckets, so that most have one to themselves, and a
// key's rank is where its bucket starts plus how many of the next four keys are smaller.
import { boundsOf, findDigits } from './digits';
import { present } from './lanes';

/** A bucket with more keys than this is dealt again. */
const CROWD: u32 = 32;
const DEEPEST = 3;

// A standing is two counts in one word: of the smaller keys, and above it of those that are not greater.
const BOTH: u32 = 0x10001;

function aligned(address: usize): usize {
  return (address + 127) & ~63;
}

function standingAmongFour(at: usize, key: v128): u32 {
  const first = v128.load(at);
  const second = v128.load(at, 16);
  const smaller = i32x4.bitmask(i16x8.narrow_i32x4_s(f64x2.lt(first, key), f64x2.lt(second, key)));
  const atMost = i32x4.bitmask(i16x8.narrow_i32x4_s(f64x2.le(first, key), f64x2.le(second, key)));
  return popcnt(smaller) | (popcnt(atMost) << 16);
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

function standInCrowd(keys: usize, length: usize, standings: usize, work: usize, depth: i32): bool {
  const bounds = boundsOf(keys, length);
  if (f64x2.extract_lane(bounds, 0) < f64x2.extract_lane(bounds, 1))
    return depth < DEEPEST && findStandings(keys, length, bounds, standings, work, depth + 1);
  for (let i: usize = 0; i < length; i++) store<u32>(standings + i * 4, length << 16);
  return true;
}

/** The area `work` starts with each key's place, which puts the NaNs last in their order. */
function findStandings(keys: usize, length: usize, bounds: v128, standings: usize, work: usize, depth: i32): bool {
  const least = f64x2.extract_lane(bounds, 0);
  const most = f64x2.extract_lane(bounds, 1);
  const last = <u32>length * 2;
  const scale = least < most ? <f64>last / (most - least) : 1;
  if (scale === 0 || scale === Infinity || (least === most && !isFinite(least))) return false;
  const places = work;
  const starts = aligned(places + length * 4);
  const dealt = aligned(starts + last * 2);
  const inner = aligned(dealt + length * 8);
  // Each digit gives way to its key's standing.
  findDigits(keys, standings, length, least, scale, last);
  memory.fill(starts, 0, last * 2 + 32);
  for (let at: usize = 0; at < length * 4; at += 4) {
    const counter = starts + load<u32>(standings + at) * 2;
    const count = <u32>load<u16>(counter, 2);
    store<u16>(counter, count + 1, 2);
    store<u32>(places + at, count);
  }
  addUpCounts(starts, starts + last * 2 + 6);
  for (let at: usize = 0; at < length * 4; at += 4) {
    const place = load<u32>(places + at) + <u32>load<u16>(starts + load<u32>(standings + at) * 2);
    store<u32>(places + at, place);
    store<u64>(dealt + place * 8, load<u64>(keys + at * 2));
  }
  v128.store(dealt + length * 8, f64x2.splat(NaN));
  v128.store(dealt + length * 8, f64x2.splat(NaN), 16);
  // The bucket of the NaNs now looks empty, and so never crowded.
  store<u16>(starts + last * 2, load<u16>(starts + last * 2, 2), 4);
  for (let at: usize = 0; at < length * 4; at += 4) {
    const bucket = starts + load<u32>(standings + at) * 2;
    const start = <u32>load<u16>(bucket);
    const size = <u32>load<u16>(bucket, 2) - start;
    const key = v128.load64_splat(keys + at * 2);
    let standing = inline.always(standingAmongFour(dealt + start * 8, key));
    if (size > 4) {
      if (size <= CROWD) {
        for (let next = start + 4; next < start + size; next += 4)
          standing += inline.always(standingAmongFour(dealt + next * 8, key));
      } else {
        const place = load<u32>(places + at);
        const deeper = aligned(inner + length * 4 + 16);
        if (place === start && !standInCrowd(dealt + start * 8, size, deeper, aligned(deeper + size * 4), depth))
          return false;
        if (place === start) memory.copy(inner + start * 4, deeper, size * 4);
        standing = load<u32>(inner + place * 4);
      }
    }
    store<u32>(standings + at, standing + start * BOTH);
  }
  return true;
}

/**
 * Ranks each run of `width` keys, which is less than 2^16, from `base`. Ties get the highest of their ranks
 * times `upper`, plus the lowest times the rest of 1. NaNs rank one after another from `gapBase`, which may be NaN.
 * False if the keys are too unevenly spread for digits of equal width.
 */
export function rankRuns(
  keys: usize,
  length: usize,
  width: usize,
  ranks: usize,
  work: usize,
  upper: f64,
  base: f64,
  gapBase: f64,
): bool {
  const places = aligned(work + width * 4);
  const uppers = i32x4.splat(<i32>(2 * upper));
  const lowers = i32x4.splat(2 - <i32>(2 * upper));
  const bases = f64x2.splat(base - upper);
  const gapBases = f64x2.splat(gapBase);
  const halves = f64x2.splat(0.5);
  for (const end = keys + length * 8; keys < end; keys += width * 8, ranks += width * 8) {
    if (!findStandings(keys, width, boundsOf(keys, width), work, places, 0)) return false;
    for (let at: usize = 0; at < width * 4; at += 8) {
      const standings = v128.load64_zero(work + at);
      const smaller = i32x4.shr_u(i32x4.shl(standings, 16), 16);
      const doubled = i32x4.add(i32x4.mul(smaller, lowers), i32x4.mul(i32x4.shr_u(standings, 16), uppers));
      const own = f64x2.add(f64x2.mul(f64x2.convert_low_i32x4_s(doubled), halves), bases);
      const ofGaps = f64x2.add(f64x2.convert_low_i32x4_s(v128.load64_zero(places + at)), gapBases);
      v128.store(ranks + at * 2, v128.bitselect(own, ofGaps, present(v128.load(keys + at * 2))));
    }
  }
  return true;
}
