// Sorting and ranking both begin by giving each double a digit: a whole number that rises with it.

/** A whole number added to this stands in the low bits of the sum. */
const TWO_52: f64 = 4503599627370496;

/** The least key and the greatest, NaN aside. */
export function boundsOf(keys: usize, length: usize): v128 {
  const end = keys + length * 8;
  let least = f64x2.splat(Infinity);
  let most = f64x2.splat(-Infinity);
  let otherLeast = least;
  let otherMost = most;
  for (; keys + 32 <= end; keys += 32) {
    const first = v128.load(keys);
    const second = v128.load(keys, 16);
    least = f64x2.pmin(least, first);
    most = f64x2.pmax(most, first);
    otherLeast = f64x2.pmin(otherLeast, second);
    otherMost = f64x2.pmax(otherMost, second);
  }
  least = f64x2.pmin(least, otherLeast);
  most = f64x2.pmax(most, otherMost);
  for (; keys < end; keys += 8) {
    least = f64x2.pmin(least, v128.load64_splat(keys));
    most = f64x2.pmax(most, v128.load64_splat(keys));
  }
  const first = f64x2.shuffle(least, most, 0, 2);
  const second = f64x2.shuffle(least, most, 1, 3);
  return f64x2.shuffle(f64x2.pmin(first, second), f64x2.pmax(first, second), 0, 3);
}

function digitPair(keys: v128, origin: v128, scale: v128, zero: v128, last: v128, gap: v128): v128 {
  // Clamping leaves NaN as it is, and the last step takes `gap` in its place.
  const place = f64x2.pmin(f64x2.pmax(f64x2.mul(f64x2.sub(keys, origin), scale), zero), last);
  return f64x2.pmin(gap, place);
}

/** Gives each key a digit from 0 to `last` by its size, and NaN the digit after. It may write three digits too many. */
export function findDigits(keys: usize, digits: usize, length: usize, origin: f64, scale: f64, last: u32): void {
  const end = keys + length * 8;
  const origins = f64x2.splat(origin);
  const scales = f64x2.splat(scale);
  const lasts = f64x2.splat(last);
  const gaps = f64x2.splat(last + 1);
  // Made from variables, or the engine would build the constants again at every use.
  const zeros = f64x2.sub(lasts, lasts);
  const rounders = f64x2.add(zeros, f64x2.splat(TWO_52));
  do {
    const first = inline.always(digitPair(v128.load(keys), origins, scales, zeros, lasts, gaps));
    const second = inline.always(digitPair(v128.load(keys, 16), origins, scales, zeros, lasts, gaps));
    v128.store(digits, i32x4.shuffle(f64x2.add(first, rounders), f64x2.add(second, rounders), 0, 2, 4, 6));
    digits += 16;
  } while ((keys += 32) < end);
}
