import { lostInSum } from './lanes';

const ROOT_HALF_BITS: i64 = 0x3fe6a09e667f3bcd;
const ONE_BITS: i64 = 0x3ff0000000000000;
const TWO_52: f64 = 4503599627370496;
/** ln 2 in two parts. The first ends in so many zeros that its product with an exponent is exact. */
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

function line(at: v128, slope: v128, start: f64): v128 {
  return f64x2.add(f64x2.mul(at, slope), f64x2.splat(start));
}

/** 2z/3 + 2z²/5 + ..., as far as matters for z under 0.03. The odd and even terms are summed side by side. */
function series(z: v128): v128 {
  const square = f64x2.mul(z, z);
  const odd = line(
    square,
    line(square, line(square, line(square, f64x2.splat(2 / 19.0), 2 / 15.0), 2 / 11.0), 2 / 7.0),
    2 / 3.0,
  );
  const even = line(
    square,
    line(square, line(square, line(square, f64x2.splat(2 / 21.0), 2 / 17.0), 2 / 13.0), 2 / 9.0),
    2 / 5.0,
  );
  return f64x2.add(f64x2.mul(z, odd), f64x2.mul(square, even));
}

/** With 1 + x = 2^k (1 + f) and s = f / (2 + f), the logarithm of 1 + f is 2 artanh s, or f - s (f - series(s²)). */
function logOfPair(x: v128, one: v128): v128 {
  const sum = f64x2.add(one, x);
  const bits = i64x2.add(sum, i64x2.splat(ONE_BITS - ROOT_HALF_BITS));
  const k = f64x2.sub(v128.or(i64x2.shr_u(bits, 52), f64x2.splat(TWO_52)), f64x2.splat(TWO_52 + 1023));
  const mantissa = i64x2.add(i64x2.shr_u(i64x2.shl(bits, 12), 12), i64x2.splat(ROOT_HALF_BITS));
  const f = f64x2.sub(mantissa, one);
  const s = f64x2.div(f, f64x2.add(f, f64x2.add(one, one)));
  const lost = f64x2.div(inline.always(lostInSum(one, x, sum)), sum);
  const small = f64x2.add(f64x2.mul(k, f64x2.splat(LN2_LOW)), lost);
  const rest = f64x2.sub(small, f64x2.mul(s, f64x2.sub(f, inline.always(series(f64x2.mul(s, s))))));
  const result = f64x2.add(f64x2.mul(k, f64x2.splat(LN2_HIGH)), f64x2.add(f, rest));
  // Zeros, infinity and NaN are their own results.
  return v128.bitselect(result, x, f64x2.gt(f64x2.abs(x), f64x2.sub(x, x)));
}

/** Replaces an even number of doubles by log(1 + x). False if one is -1 or less. */
export function log1pRows(values: usize, length: usize): bool {
  const one = f64x2.splat(1);
  const end = values + 8 * length;
  let least = one;
  do {
    const x = v128.load(values);
    least = f64x2.pmin(least, x);
    v128.store(values, inline.always(logOfPair(x, one)));
  } while ((values += 16) < end);
  return i64x2.all_true(f64x2.gt(least, f64x2.neg(one)));
}

/** Replaces an even number of doubles by `(x - origin) / span * width + start`. */
export function rescaleRows(values: usize, length: usize, origin: f64, span: f64, width: f64, start: f64): void {
  const end = values + 8 * length;
  do {
    const share = f64x2.div(f64x2.sub(v128.load(values), f64x2.splat(origin)), f64x2.splat(span));
    v128.store(values, inline.always(line(share, f64x2.splat(width), start)));
  } while ((values += 16) < end);
}
