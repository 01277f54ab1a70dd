// Pieces of columns, as doubles, lie `STRIDE` bytes apart. So do the four areas of a tile of rows: its results,
// its counts, what a fold keeps beside them, and the centres of deviations.
import { lostInSum, middleOf, present } from './lanes';
import { SORTED } from './layout';

/** Not a multiple of the page size, so that areas do not evict one another. */
const STRIDE: usize = 8 * 8192 + 320;

// src/kernels/rows.ts has the same stride, and numbers the folds and the endings the same.
const ADD = 0;
const ADD_EXACTLY = 1;
const MIN = 2;
const MAX = 3;
const ARGMIN = 4;
const ARGMAX = 5;
const DEVIATE = 6;
const ANY = 7;
const ALL = 8;
const MULTIPLY = 9;
const COUNT = 10;
const MULTIPLY_WHOLE = 11;
const AVERAGE = 12;

const DIVIDED = 1;
const ROOT = 2;
const STANDARD_ERROR = 3;

/** Two rows at a time stay in registers across the pieces. One past the last row is never read. */
function foldWith(from: usize, pieces: usize, column: i32, tile: usize, rows: usize, fold: i32): void {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const start = f64x2.splat(
    fold === MIN ? Infinity : fold === MAX ? -Infinity : fold === ALL || fold === MULTIPLY ? 1 : 0,
  );
  const locates = fold === ARGMIN || fold === ARGMAX;
  const keepsMore = locates || fold === ADD_EXACTLY || fold === DEVIATE;
  for (let at = tile; at < tile + rows * 8; at += 16, from += 16) {
    let results = column ? v128.load(at) : start;
    let counts = column ? v128.load(at, STRIDE) : zero;
    let beside = keepsMore && column ? v128.load(at, 2 * STRIDE) : zero;
    let place = locates ? f64x2.splat(column) : zero;
    const centres = fold === DEVIATE ? v128.load(at, 3 * STRIDE) : zero;
    let cell = from;
    let left = pieces;
    do {
      const values = v128.load(cell);
      const mask = present(values);
      if (fold === ADD_EXACTLY) {
        const sums = f64x2.add(results, v128.and(values, mask));
        beside = f64x2.add(beside, lostInSum(results, v128.and(values, mask), sums));
        results = sums;
      } else if (fold === MIN) results = f64x2.pmin(results, values);
      else if (fold === MAX) results = f64x2.pmax(results, values);
      else if (fold === ANY) results = v128.or(results, v128.and(one, v128.and(mask, f64x2.ne(values, zero))));
      else if (fold === ALL) results = v128.and(results, f64x2.ne(values, zero));
      else if (fold === MULTIPLY) results = f64x2.mul(results, v128.bitselect(values, one, mask));
      else if (fold === DEVIATE) {
        const deviations = v128.and(f64x2.sub(values, centres), mask);
        beside = f64x2.add(beside, deviations);
        results = f64x2.add(results, f64x2.mul(deviations, deviations));
      } else if (locates) {
        const beats = fold === ARGMIN ? f64x2.lt(values, beside) : f64x2.gt(values, beside);
        const wins = v128.or(beats, v128.and(mask, i64x2.eq(counts, zero)));
        beside = v128.bitselect(values, beside, wins);
        results = v128.bitselect(place, results, wins);
        place = f64x2.add(place, one);
      }
      counts = i64x2.sub(counts, mask);
      cell += STRIDE;
    } while (--left);
    v128.store(at, results);
    v128.store(at, counts, STRIDE);
    if (keepsMore) v128.store(at, beside, 2 * STRIDE);
  }
}

function asDoubles(counts: v128): v128 {
  return f64x2.convert_low_i32x4_s(i32x4.shuffle(counts, counts, 0, 2, 0, 2));
}

/**
 * The commonest fold takes eight rows at a time, a whole cache line of each piece. With `divided` it also finishes
 * the means, while the next rows are being added.
 */
function addPieces(from: usize, pieces: usize, column: i32, tile: usize, rows: usize, divided: bool): void {
  const zero = f64x2.splat(0);
  for (let at = tile; at < tile + rows * 8; at += 64, from += 64) {
    const tally = at + STRIDE;
    let sumsA = zero;
    let sumsB = zero;
    let sumsC = zero;
    let sumsD = zero;
    let countsA = zero;
    let countsB = zero;
    let countsC = zero;
    let countsD = zero;
    if (column) {
      sumsA = v128.load(at);
      countsA = v128.load(tally);
      sumsB = v128.load(at, 16);
      countsB = v128.load(tally, 16);
      sumsC = v128.load(at, 32);
      countsC = v128.load(tally, 32);
      sumsD = v128.load(at, 48);
      countsD = v128.load(tally, 48);
    }
    let cell = from;
    let left = pieces;
    do {
      const a = v128.load(cell);
      const b = v128.load(cell, 16);
      const c = v128.load(cell, 32);
      const d = v128.load(cell, 48);
      sumsA = f64x2.add(sumsA, v128.and(a, present(a)));
      sumsB = f64x2.add(sumsB, v128.and(b, present(b)));
      sumsC = f64x2.add(sumsC, v128.and(c, present(c)));
      sumsD = f64x2.add(sumsD, v128.and(d, present(d)));
      countsA = i64x2.sub(countsA, present(a));
      countsB = i64x2.sub(countsB, present(b));
      countsC = i64x2.sub(countsC, present(c));
      countsD = i64x2.sub(countsD, present(d));
      cell += STRIDE;
    } while (--left);
    if (divided) {
      sumsA = f64x2.div(sumsA, asDoubles(countsA));
      sumsB = f64x2.div(sumsB, asDoubles(countsB));
      sumsC = f64x2.div(sumsC, asDoubles(countsC));
      sumsD = f64x2.div(sumsD, asDoubles(countsD));
    }
    v128.store(at, sumsA);
    v128.store(tally, countsA);
    v128.store(at, sumsB, 16);
    v128.store(tally, countsB, 16);
    v128.store(at, sumsC, 32);
    v128.store(tally, countsC, 32);
    v128.store(at, sumsD, 48);
    v128.store(tally, countsD, 48);
  }
}

/** Folds `pieces` columns, the first of which is number `column` of the frame, into the tile. */
export function foldPieces(from: usize, pieces: usize, column: i32, tile: usize, rows: usize, fold: i32): void {
  if (fold === ADD || fold === AVERAGE) addPieces(from, pieces, column, tile, rows, fold === AVERAGE);
  if (fold === ADD_EXACTLY) inline.always(foldWith(from, pieces, column, tile, rows, ADD_EXACTLY));
  if (fold === MIN) inline.always(foldWith(from, pieces, column, tile, rows, MIN));
  if (fold === MAX) inline.always(foldWith(from, pieces, column, tile, rows, MAX));
  if (fold === ARGMIN) inline.always(foldWith(from, pieces, column, tile, rows, ARGMIN));
  if (fold === ARGMAX) inline.always(foldWith(from, pieces, column, tile, rows, ARGMAX));
  if (fold === DEVIATE) inline.always(foldWith(from, pieces, column, tile, rows, DEVIATE));
  if (fold === ANY) inline.always(foldWith(from, pieces, column, tile, rows, ANY));
  if (fold === ALL) inline.always(foldWith(from, pieces, column, tile, rows, ALL));
  if (fold === MULTIPLY || fold === MULTIPLY_WHOLE) inline.always(foldWith(from, pieces, column, tile, rows, MULTIPLY));
  if (fold === COUNT) inline.always(foldWith(from, pieces, column, tile, rows, COUNT));
}

/** Turns what a fold kept into results, which are NaN with fewer than `needed` values. */
export function finishTile(tile: usize, rows: usize, fold: i32, needed: f64, ddof: f64, ending: i32): void {
  const least = f64x2.splat(needed);
  const gaps = f64x2.splat(NaN);
  const lessened = f64x2.splat(ddof);
  let at = tile;
  do {
    const counts = asDoubles(v128.load(at, STRIDE));
    let results = fold === COUNT ? counts : v128.load(at);
    if (fold === ADD_EXACTLY) {
      const errors = v128.load(at, 2 * STRIDE);
      results = f64x2.add(results, v128.and(errors, present(errors)));
    } else if (fold === DEVIATE) {
      const sums = v128.load(at, 2 * STRIDE);
      const centred = f64x2.pmax(f64x2.sub(results, f64x2.mul(sums, f64x2.div(sums, counts))), f64x2.splat(0));
      // Squares that overflowed stay infinite, unless the deviations themselves are not finite.
      const overflowed = v128.and(f64x2.eq(results, f64x2.splat(Infinity)), present(f64x2.sub(sums, sums)));
      results = v128.bitselect(results, centred, overflowed);
    }
    // Integers give NaN only as an overflow times zero, which is zero.
    if (fold === MULTIPLY_WHOLE) results = v128.and(results, present(results));
    if (ending >= DIVIDED) results = f64x2.div(results, f64x2.sub(counts, lessened));
    if (ending >= ROOT) results = f64x2.sqrt(results);
    if (ending === STANDARD_ERROR) results = f64x2.div(results, f64x2.sqrt(counts));
    v128.store(at, v128.bitselect(results, gaps, f64x2.ge(counts, least)));
  } while ((at += 16) < tile + rows * 8);
}

/** Sorts two rows at a time by insertion, with no branch on a value. The medians take the place of the first piece. */
export function medianOfPieces(from: usize, pieces: usize, rows: usize, needed: f64): void {
  const one = f64x2.splat(1);
  const infinity = f64x2.splat(Infinity);
  for (let at = from; at < from + rows * 8; at += 16) {
    let counts = f64x2.splat(0);
    for (let cell = at, end = SORTED; end < SORTED + 16 * pieces; cell += STRIDE, end += 16) {
      const values = v128.load(cell);
      counts = f64x2.add(counts, v128.and(one, present(values)));
      // A gap stands in as an infinity.
      const entering = f64x2.pmin(infinity, values);
      let before = f64x2.neg(infinity);
      for (let place = SORTED; place < end; place += 16) {
        const own = v128.load(place);
        v128.store(place, f64x2.pmax(f64x2.pmin(own, entering), before));
        before = own;
      }
      v128.store(end, f64x2.pmax(entering, before));
    }
    store<f64>(at, inline.always(middleOf(SORTED, f64x2.extract_lane(counts, 0), needed)));
    store<f64>(at, inline.always(middleOf(SORTED + 8, f64x2.extract_lane(counts, 1), needed)), 8);
  }
}
