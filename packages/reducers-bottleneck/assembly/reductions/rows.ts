// A tile of rows has three areas of `stride` bytes at `tile`: its results, its counts and its rounding errors.
import { addExactly, pair, present } from './lanes';

export const ADD = 0;
export const ADD_EXACTLY = 1;
export const MIN = 2;
export const MAX = 3;

export function startTile(tile: usize, stride: usize, rows: usize, fold: i32): void {
  const start = f64x2.splat(fold === MIN ? Infinity : fold === MAX ? -Infinity : 0);
  for (let at = tile; at < tile + rows * 8; at += 16) v128.store(at, start);
  memory.fill(tile + stride, 0, rows * 8);
  if (fold === ADD_EXACTLY) memory.fill(tile + 2 * stride, 0, rows * 8);
}

@inline
function foldPair(at: usize, stride: usize, values: v128, fold: i32): void {
  const mask = present(values);
  v128.store(at + stride, i64x2.sub(v128.load(at + stride), mask));
  if (fold === ADD) v128.store(at, f64x2.add(v128.load(at), v128.and(values, mask)));
  else if (fold === ADD_EXACTLY) addExactly(at, at + 2 * stride, v128.and(values, mask));
  else v128.store(at, fold === MIN ? f64x2.pmin(v128.load(at), values) : f64x2.pmax(v128.load(at), values));
}

/** It works on four rows at a time, and so on up to three past the last, which nobody reads. */
@inline
function foldWith<T>(from: usize, rows: usize, tile: usize, stride: usize, fold: i32): void {
  for (let at = tile; at < tile + rows * 8; at += 32) {
    foldPair(at, stride, pair<T>(from, 0), fold);
    foldPair(at + 16, stride, pair<T>(from, 1), fold);
    from += 4 * sizeof<T>();
  }
}

export function foldColumn<T>(from: usize, rows: usize, tile: usize, stride: usize, fold: i32): void {
  if (fold === ADD) foldWith<T>(from, rows, tile, stride, ADD);
  else if (fold === ADD_EXACTLY) foldWith<T>(from, rows, tile, stride, ADD_EXACTLY);
  else if (fold === MIN) foldWith<T>(from, rows, tile, stride, MIN);
  else foldWith<T>(from, rows, tile, stride, MAX);
}

export function finishTile(tile: usize, stride: usize, rows: usize, fold: i32, needed: f64, mean: bool): void {
  const least = f64x2.splat(needed);
  const gaps = f64x2.splat(NaN);
  for (let at = tile; at < tile + rows * 8; at += 16) {
    const tally = v128.load(at + stride);
    const counts = f64x2.convert_low_i32x4_s(i32x4.shuffle(tally, tally, 0, 2, 0, 2));
    let results = v128.load(at);
    if (fold === ADD_EXACTLY) {
      const errors = v128.load(at + 2 * stride);
      results = f64x2.add(results, v128.and(errors, present(errors)));
    }
    if (mean) results = f64x2.div(results, counts);
    v128.store(at, v128.bitselect(results, gaps, f64x2.ge(counts, least)));
  }
}
