// Loops over `count` doubles in INPUT. They may change a few beyond those.
import { INPUT } from './areas';

/** Whether each is NaN or a safe integer other than -0. */
export function allWhole(count: i32): bool {
  const end = INPUT + (count << 3);
  v128.store(end, f64x2.splat(0));
  const largest = f64x2.splat(9007199254740991);
  let misfits = f64x2.splat(0);
  for (let at = INPUT; at < end; at += 16) {
    const values = v128.load(at);
    const size = f64x2.abs(values);
    const unfit = v128.or(f64x2.lt(f64x2.floor(size), size), f64x2.gt(size, largest));
    misfits = v128.or(misfits, v128.or(unfit, i64x2.eq(values, f64x2.splat(-0.0))));
  }
  return !v128.any_true(misfits);
}

export function squareRoots(count: i32): void {
  for (let at = INPUT; at < INPUT + (count << 3); at += 32) {
    v128.store(at, f64x2.sqrt(v128.load(at)));
    v128.store(at, f64x2.sqrt(v128.load(at, 16)), 16);
  }
}

/** Rounds each down to a multiple of `step`. */
export function floorTo(count: i32, step: f64): void {
  const steps = f64x2.splat(step);
  for (let at = INPUT; at < INPUT + (count << 3); at += 16) {
    v128.store(at, f64x2.mul(f64x2.floor(f64x2.div(v128.load(at), steps)), steps));
  }
}
