// The pass under selection: it counts the values on either side of a window, and keeps those inside.
import { addTo } from './lanes';
import { BELOW } from './layout';

/** The least double above `value`; above infinity, NaN, which no value reaches. */
export function nextUp(value: f64): f64 {
  const bits = reinterpret<i64>(value + 0);
  return reinterpret<f64>(bits < 0 ? bits - 1 : bits + 1);
}

/** The least value of the type that reaches `bound`, if the type has one. */
function roundedUp<T>(bound: f64): T {
  if (isInteger<T>()) return <T>min(max(ceil(bound), <f64>least<T>()), <f64>greatest<T>());
  if (sizeof<T>() === 8 || !(<f64>(<f32>bound) < bound)) return <T>bound;
  const bits = reinterpret<i32>(<f32>bound + 0);
  return <T>reinterpret<f32>(bits < 0 ? bits - 1 : bits + 1);
}

function greatest<T>(): i64 {
  const bits = 8 * sizeof<T>() - i32(isSigned<T>());
  return (i64(1) << bits) - 1;
}

function least<T>(): i64 {
  return isSigned<T>() ? ~greatest<T>() : 0;
}

/** For integers this marks the lanes that do not reach the bound, which takes one instruction fewer. */
function test<T>(values: v128, bound: v128): v128 {
  return isFloat<T>() ? v128.ge<T>(values, bound) : v128.lt<T>(values, bound);
}

function narrowed<T>(a: v128, b: v128, c: v128, d: v128, bound: v128): v128 {
  const first = i16x8.narrow_i32x4_s(test<T>(a, bound), test<T>(b, bound));
  const second = i16x8.narrow_i32x4_s(test<T>(c, bound), test<T>(d, bound));
  return sizeof<T>() === 8 ? i16x8.narrow_i32x4_s(first, second) : i8x16.narrow_i16x8_s(first, second);
}

/** One bit for each of the values of up to 32 bits in four vectors. */
function bitsOf<T>(a: v128, b: v128, c: v128, d: v128, bound: v128): u64 {
  if (sizeof<T>() === 4) return <u64>(<u32>i8x16.bitmask(inline.always(narrowed<T>(a, b, c, d, bound))));
  const lanes: u64 = 16 / sizeof<T>();
  const first = v128.bitmask<T>(test<T>(a, bound)) | (v128.bitmask<T>(test<T>(b, bound)) << (<i32>lanes));
  const second = v128.bitmask<T>(test<T>(c, bound)) | (v128.bitmask<T>(test<T>(d, bound)) << (<i32>lanes));
  return u64(<u32>first) | (u64(<u32>second) << (2 * lanes));
}

/** The bits of `bitsOf` that stand for values: none if the bound is beyond every integer of the type. */
function reachable<T>(bound: f64): u64 {
  return isFloat<T>() || bound <= <f64>greatest<T>() ? ~u64(0) >> (64 - 64 / sizeof<T>()) : 0;
}

/**
 * Counts the values from `low` up to but not including `high`, and copies them to `into` unless that is 0.
 * Adds the number that are at least `low` to `BELOW`, negated. No value reaches NaN.
 */
export function filter<T>(start: usize, length: usize, low: f64, high: f64, into: usize): i32 {
  const end = start + length * sizeof<T>();
  const last = end - ((end - start) & 63);
  const lows = v128.splat<T>(roundedUp<T>(low));
  const highs = v128.splat<T>(roundedUp<T>(high));
  const lowBits = reachable<T>(low);
  const highBits = reachable<T>(high);
  let reached: u64 = 0;
  let kept = 0;
  let at = start;
  while (at < last) {
    // One bit a value, so that only the kept values cost more than their comparisons.
    const from = at;
    const stop = min(at + 64 * sizeof<T>(), last);
    let fromLow: u64 = 0;
    let fromHigh: u64 = 0;
    let shift: u64 = 0;
    do {
      const a = v128.load(at);
      const b = v128.load(at, 16);
      const c = v128.load(at, 32);
      const d = v128.load(at, 48);
      if (sizeof<T>() === 8) {
        const both = inline.always(i8x16.narrow_i16x8_s(narrowed<T>(a, b, c, d, lows), narrowed<T>(a, b, c, d, highs)));
        const bits = <u64>(<u32>i8x16.bitmask(both));
        fromLow |= (bits & 255) << shift;
        fromHigh |= (bits >> 8) << shift;
      } else {
        const first = inline.always(bitsOf<T>(a, b, c, d, lows));
        const second = inline.always(bitsOf<T>(a, b, c, d, highs));
        fromLow |= (isFloat<T>() ? first : ~first & lowBits) << shift;
        fromHigh |= (isFloat<T>() ? second : ~second & highBits) << shift;
      }
      shift += 64 / sizeof<T>();
      at += 64;
    } while (at < stop);
    let inside = fromLow & ~fromHigh;
    reached += popcnt(fromLow);
    kept += <i32>popcnt(inside);
    if (!into) continue;
    for (; inside; inside &= inside - 1) {
      store<T>(into, load<T>(from + <usize>ctz(inside) * sizeof<T>()));
      into += sizeof<T>();
    }
  }
  for (; at < end; at += sizeof<T>()) {
    const value = <f64>load<T>(at);
    reached += u64(value >= low);
    const inside = i32(value >= low) & i32(!(value >= high));
    kept += inside;
    if (!into) continue;
    store<T>(into, load<T>(at));
    into += inside * sizeof<T>();
  }
  addTo(BELOW, -(<f64>reached));
  return kept;
}
