// Running sums, products and extremes of doubles, written over them. NaN is passed over, and stays.
import { lostInSum, present } from './lanes';
import { RUNNING_SUM } from './layout';

// src/kernels/running.ts numbers the steps the same.
const CUMSUM = 0;
const CUMPROD = 1;
const CUMMIN = 2;
const CUMMAX = 3;

/** The value that changes nothing, which is also where a run starts. */
function neutralOf(step: i32): v128 {
  return f64x2.splat(step === CUMSUM ? 0 : step === CUMPROD ? 1 : step === CUMMIN ? Infinity : -Infinity);
}

function withoutGaps(step: i32, values: v128, neutral: v128): v128 {
  if (step === CUMSUM) return v128.and(values, present(values));
  // An extreme passes over NaN by itself.
  return step === CUMPROD ? v128.bitselect(values, neutral, present(values)) : values;
}

function combine(step: i32, before: v128, values: v128): v128 {
  if (step === CUMSUM) return f64x2.add(before, values);
  if (step === CUMPROD) return f64x2.mul(before, values);
  return step === CUMMIN ? f64x2.pmin(before, values) : f64x2.pmax(before, values);
}

/** Writes the results, corrected by a sum's `errors`, over the values that are not NaN. */
function put(step: i32, at: usize, values: v128, results: v128, errors: v128): void {
  if (step === CUMSUM) results = f64x2.add(results, v128.and(errors, present(errors)));
  v128.store(at, v128.bitselect(results, values, present(values)));
}

function lowLane(lanes: v128): v128 {
  return f64x2.shuffle(lanes, lanes, 0, 0);
}

function highLane(lanes: v128): v128 {
  return f64x2.shuffle(lanes, lanes, 1, 1);
}

/** The steps keep their order, so the results are those of a plain loop to the last bit. */
function runDownWith(step: i32, at: usize, end: usize, first: bool): void {
  const neutral = inline.always(neutralOf(step));
  let running = first ? neutral : v128.load(RUNNING_SUM);
  let error = first ? f64x2.splat(0) : v128.load(RUNNING_SUM, 16);
  do {
    const values = v128.load(at);
    const taken = inline.always(withoutGaps(step, values, neutral));
    const before = running;
    const between = inline.always(combine(step, before, lowLane(taken)));
    running = inline.always(combine(step, between, highLane(taken)));
    const results = f64x2.shuffle(between, running, 0, 2);
    let errors = error;
    if (step === CUMSUM) {
      const lost = inline.always(lostInSum(f64x2.shuffle(before, between, 0, 2), taken, results));
      errors = f64x2.add(error, lowLane(lost));
      error = f64x2.add(errors, highLane(lost));
      errors = f64x2.shuffle(errors, error, 0, 2);
    }
    inline.always(put(step, at, values, results, errors));
  } while ((at += 16) < end);
  v128.store(RUNNING_SUM, running);
  v128.store(RUNNING_SUM, error, 16);
}

/** Along one chunk, going on from the chunk before unless this is the `first`. Only the last may have an odd length. */
export function runDown(step: i32, at: usize, length: usize, first: bool): void {
  if (step === CUMSUM) inline.always(runDownWith(CUMSUM, at, at + length * 8, first));
  if (step === CUMPROD) inline.always(runDownWith(CUMPROD, at, at + length * 8, first));
  if (step === CUMMIN) inline.always(runDownWith(CUMMIN, at, at + length * 8, first));
  if (step === CUMMAX) inline.always(runDownWith(CUMMAX, at, at + length * 8, first));
}

function runAcrossWith(step: i32, at: usize, end: usize, state: usize, first: bool): void {
  const neutral = inline.always(neutralOf(step));
  do {
    const values = v128.load(at);
    const taken = inline.always(withoutGaps(step, values, neutral));
    const before = first ? neutral : v128.load(state);
    const results = inline.always(combine(step, before, taken));
    let errors = f64x2.splat(0);
    if (step === CUMSUM) {
      errors = f64x2.add(first ? errors : v128.load(state, 16), inline.always(lostInSum(before, taken, results)));
      v128.store(state, errors, 16);
    }
    v128.store(state, results);
    inline.always(put(step, at, values, results, errors));
    state += step === CUMSUM ? 32 : 16;
  } while ((at += 16) < end);
}

/** One step of each of `length` rows, from the `state` that the column before left unless this is the `first`. */
export function runAcross(step: i32, at: usize, length: usize, state: usize, first: bool): void {
  if (step === CUMSUM) inline.always(runAcrossWith(CUMSUM, at, at + length * 8, state, first));
  if (step === CUMPROD) inline.always(runAcrossWith(CUMPROD, at, at + length * 8, state, first));
  if (step === CUMMIN) inline.always(runAcrossWith(CUMMIN, at, at + length * 8, state, first));
  if (step === CUMMAX) inline.always(runAcrossWith(CUMMAX, at, at + length * 8, state, first));
}
