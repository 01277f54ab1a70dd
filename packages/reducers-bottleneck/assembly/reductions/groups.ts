// Takes each double into the slot of its group. src/kernels/groups.ts numbers the steps and lays out the slots.
import { addExactly, lostInSum, present } from './lanes';

const SUM = 0;
const TWO_POWERS = 1;
const FOUR_POWERS = 2;
const CUMSUM = 3;
const CUMPROD = 4;
const CUMMIN = 5;
const CUMMAX = 6;

/** The slot is a centre, then the sums of the powers of the deviations from it. */
function addPowers(step: i32, slot: usize, value: v128, ones: v128): void {
  const deviation = v128.and(f64x2.sub(value, v128.load64_splat(slot)), present(value));
  const powers = f64x2.mul(deviation, f64x2.shuffle(ones, deviation, 0, 2));
  v128.store(slot, f64x2.add(v128.load(slot, 8), powers), 8);
  if (step === TWO_POWERS) return;
  v128.store(slot, f64x2.add(v128.load(slot, 24), f64x2.mul(powers, f64x2.mul(deviation, deviation))), 24);
}

/** The slot is the running value, then the rounding error of a sum. Returns the row's result. */
function advance(step: i32, slot: usize, value: v128, ones: v128): v128 {
  const before = v128.load64_splat(slot);
  if (step === CUMSUM) {
    const added = v128.and(value, present(value));
    const sum = f64x2.add(before, added);
    const error = f64x2.add(v128.load64_splat(slot, 8), inline.always(lostInSum(before, added, sum)));
    v128.store(slot, f64x2.shuffle(sum, error, 0, 2));
    return f64x2.add(sum, v128.and(error, present(error)));
  }
  let after = step === CUMMIN ? f64x2.pmin(before, value) : f64x2.pmax(before, value);
  if (step === CUMPROD) after = f64x2.mul(before, v128.bitselect(value, ones, present(value)));
  v128.store64_lane(slot, after, 0);
  return after;
}

function takeValue(step: i32, slots: usize, place: usize, at: usize, ones: v128): void {
  const slot = slots + place * (step === SUM ? 32 : step === TWO_POWERS ? 24 : step < CUMSUM ? 40 : 16);
  const value = v128.load64_splat(at);
  if (step === SUM) inline.always(addExactly(slot, v128.and(f64x2.shuffle(value, ones, 0, 2), present(value))));
  else if (step < CUMSUM) inline.always(addPowers(step, slot, value, ones));
  else v128.store64_lane(at, v128.bitselect(inline.always(advance(step, slot, value, ones)), value, present(value)), 0);
}

function takeValues(step: i32, values: usize, ids: usize, length: usize, slots: usize): void {
  const ones = f64x2.splat(1);
  const end = values + 8 * length;
  // Eight ids are read before any store, since a processor may hold a load until it knows where earlier stores go.
  do {
    const a = <usize>load<u16>(ids);
    const b = <usize>load<u16>(ids, 2);
    const c = <usize>load<u16>(ids, 4);
    const d = <usize>load<u16>(ids, 6);
    const e = <usize>load<u16>(ids, 8);
    const f = <usize>load<u16>(ids, 10);
    const g = <usize>load<u16>(ids, 12);
    const h = <usize>load<u16>(ids, 14);
    inline.always(takeValue(step, slots, a, values, ones));
    inline.always(takeValue(step, slots, b, values + 8, ones));
    inline.always(takeValue(step, slots, c, values + 16, ones));
    inline.always(takeValue(step, slots, d, values + 24, ones));
    inline.always(takeValue(step, slots, e, values + 32, ones));
    inline.always(takeValue(step, slots, f, values + 40, ones));
    inline.always(takeValue(step, slots, g, values + 48, ones));
    inline.always(takeValue(step, slots, h, values + 56, ones));
    ids += 16;
  } while ((values += 64) < end);
}

/**
 * Group `g` has slot `g + 1`. The ids have 16 bits, and are padded with -1 to a multiple of eight. A running
 * step writes its results over the values.
 */
export function stepGroups(step: i32, values: usize, ids: usize, length: usize, slots: usize): void {
  for (let at = ids; at < ids + 2 * length; at += 16) v128.store(at, i16x8.add(v128.load(at), i16x8.splat(1)));
  if (step === SUM) inline.always(takeValues(SUM, values, ids, length, slots));
  else if (step === TWO_POWERS) inline.always(takeValues(TWO_POWERS, values, ids, length, slots));
  else if (step === FOUR_POWERS) inline.always(takeValues(FOUR_POWERS, values, ids, length, slots));
  else if (step === CUMSUM) inline.always(takeValues(CUMSUM, values, ids, length, slots));
  else if (step === CUMPROD) inline.always(takeValues(CUMPROD, values, ids, length, slots));
  else if (step === CUMMIN) inline.always(takeValues(CUMMIN, values, ids, length, slots));
  else inline.always(takeValues(CUMMAX, values, ids, length, slots));
}
