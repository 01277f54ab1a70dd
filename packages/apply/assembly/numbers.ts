// Loops over `count` doubles in INPUT. They may change a few beyond those.
import { INPUT, OUTPUT, RESULTS } from './areas';

/** Adding this leaves an integer in the low half of a double. */
const SHIFTER: f64 = 6755399441055744;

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

/** Writes each to RESULTS as an i32. False if that changes one. */
export function narrow(count: i32): bool {
  v128.store(INPUT + (count << 3), f64x2.splat(0));
  let changes = f64x2.splat(0);
  for (let at = 0; at < count << 2; at += 8) {
    const values = v128.load(at << 1, INPUT);
    const shifted = f64x2.add(values, f64x2.splat(SHIFTER));
    const integers = v128.shuffle<i32>(shifted, shifted, 0, 2, 0, 2);
    v128.store64_lane(at, integers, 0, RESULTS);
    changes = v128.or(changes, v128.xor(values, f64x2.convert_low_i32x4_s(integers)));
  }
  return !v128.any_true(changes);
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

/** Replaces each integer by the double at its distance from `base` in OUTPUT, held to 0 and `last`. NaN goes to 0. */
export function lookUp(count: i32, base: f64, last: f64): void {
  for (let at = INPUT; at < INPUT + (count << 3); at += 16) {
    const distances = f64x2.sub(v128.load(at), f64x2.splat(base));
    const held = f64x2.pmin(f64x2.splat(last), f64x2.pmax(f64x2.splat(0), distances));
    const slots = f64x2.add(held, f64x2.splat(SHIFTER));
    store<f64>(at, load<f64>(i32x4.extract_lane(slots, 0) << 3, OUTPUT));
    store<f64>(at, load<f64>(i32x4.extract_lane(slots, 2) << 3, OUTPUT), 8);
  }
}

/** The largest size among them, leaving out NaN. */
export function largestSize(count: i32): f64 {
  memory.fill(INPUT + (count << 3), 0, 32);
  let even = f64x2.splat(0);
  let odd = even;
  for (let at = INPUT; at < INPUT + (count << 3); at += 32) {
    even = f64x2.pmax(even, f64x2.abs(v128.load(at)));
    odd = f64x2.pmax(odd, f64x2.abs(v128.load(at, 16)));
  }
  const both = f64x2.pmax(even, odd);
  return max(f64x2.extract_lane(both, 0), f64x2.extract_lane(both, 1));
}
