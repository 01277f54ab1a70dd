// For short windows, counts the smaller and the greater values outright. The lanes are neighbouring rows.
import { present } from '../reductions/lanes';
import { toFloats } from './floats';
import { rowsBefore } from './pairs';
import { data, end, least, rowsInWindow, toResult, work } from './round';

/** Rows are ranked in groups of eight, whose counts of smaller values and then of greater ones go to the work area. */
const GROUP: usize = 8;
const GREATER = 32;
const COUNTS_BYTES = 64;

/** One less than the number of values in the window before the current group, and in its last window. */
let othersBefore: f64 = 0;
let othersAfter: f64 = 0;

/** Counts for two vectors of rows, which keeps four chains of additions going. */
function countAround<T>(rows: usize, into: usize): void {
  const first = v128.load(rows);
  const second = v128.load(rows, 16);
  let firstSmaller = i32x4.splat(0);
  let firstGreater = firstSmaller;
  let secondSmaller = firstSmaller;
  let secondGreater = firstSmaller;
  let at = rows - (rowsInWindow - 1) * sizeof<T>();
  do {
    const others = v128.load(at);
    const laterOthers = v128.load(at, 16);
    firstSmaller = i32x4.sub(firstSmaller, v128.lt<T>(others, first));
    firstGreater = i32x4.sub(firstGreater, v128.gt<T>(others, first));
    secondSmaller = i32x4.sub(secondSmaller, v128.lt<T>(laterOthers, second));
    secondGreater = i32x4.sub(secondGreater, v128.gt<T>(laterOthers, second));
  } while ((at += sizeof<T>()) < rows);
  if (sizeof<T>() === 8) {
    v128.store(into, v128.shuffle<i32>(firstSmaller, secondSmaller, 0, 2, 4, 6));
    v128.store(into, v128.shuffle<i32>(firstGreater, secondGreater, 0, 2, 4, 6), GREATER);
  } else {
    v128.store(into, firstSmaller);
    v128.store(into, secondSmaller, 16);
    v128.store(into, firstGreater, GREATER);
    v128.store(into, secondGreater, GREATER + 16);
  }
}

function countsAt(at: usize): v128 {
  return f64x2.convert_low_i32x4_s(v128.load64_zero(at));
}

/** Scores a group from its counts. Returns whether any row has an equal. */
function scoreGroup(group: usize, counts: usize): bool {
  const bytes = rowsInWindow << 3;
  const one = f64x2.splat(1);
  let others = f64x2.splat(othersBefore);
  let previous = f64x2.splat(0);
  let tied = previous;
  const fewest = f64x2.splat(least - 1);
  const shift = toResult;
  let at = group;
  do {
    const isValue = present(v128.load(at));
    const change = f64x2.sub(v128.and(one, isValue), v128.and(one, present(v128.load(at - bytes))));
    others = f64x2.add(others, f64x2.add(change, rowsBefore(previous, change)));
    previous = change;
    const smaller = countsAt(counts);
    const greater = countsAt(counts + GREATER);
    tied = v128.or(tied, v128.and(isValue, f64x2.lt(f64x2.add(smaller, greater), others)));
    const score = f64x2.div(f64x2.sub(smaller, greater), f64x2.pmax(one, others));
    const isScored = v128.and(isValue, f64x2.ge(others, fewest));
    v128.store(at + shift, v128.or(score, v128.not(isScored)));
    counts += 8;
  } while ((at += 16) < group + 8 * GROUP);
  othersAfter = f64x2.extract_lane(others, 1);
  return v128.any_true(tied);
}

/**
 * Rounding to floats can only make ties. A group that has one is counted
 * again as doubles, and where many have, the floats are seldom tried.
 */
export function moveRank(): void {
  const bytes = rowsInWindow << 3;
  const counts = work;
  let floats = counts + COUNTS_BYTES + (bytes >> 1);
  const exact = toFloats(data - bytes, end, counts + COUNTS_BYTES);
  othersAfter = -1;
  for (let at = data - bytes; at < data; at += 8) othersAfter += f64(!isNaN(load<f64>(at)));
  for (let at = data, credit = 8; at < end; at += 8 * GROUP, floats += 4 * GROUP) {
    othersBefore = othersAfter;
    credit++;
    if (credit > 0) {
      countAround<f32>(floats, counts);
      if (!scoreGroup(at, counts) || exact) continue;
      credit = min(credit, 64) - 16;
    }
    countAround<f64>(at, counts);
    countAround<f64>(at + 32, counts + 16);
    scoreGroup(at, counts);
  }
}
