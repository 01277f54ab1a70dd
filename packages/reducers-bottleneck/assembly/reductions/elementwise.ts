// Row-by-row operations on two runs of doubles. They go up to 15 values past `length`.

// The operations, as src/kernels/elementwise.ts numbers them.
const EQ = 0;
const LT = 1;
const LE = 2;
const GT = 3;
const GE = 4;
const WITHIN = 5;

const ADD = 0;
const SUB = 1;
const MUL = 2;
const DIV = 3;
const MOD = 4;
const SQUARE = 5;

function testPair(test: i32, left: usize, right: usize, lower: v128, upper: v128): v128 {
  const a = v128.load(left);
  if (test === WITHIN) return v128.and(f64x2.le(lower, a), f64x2.le(a, upper));
  const b = v128.load(right);
  if (test === EQ) return f64x2.eq(a, b);
  if (test === LT) return f64x2.lt(a, b);
  if (test === LE) return f64x2.le(a, b);
  return test === GT ? f64x2.gt(a, b) : f64x2.ge(a, b);
}

/** Eight answers, in 16 bits each. Narrowing saturates, so a lane of all ones stays one. */
function testEight(test: i32, left: usize, right: usize, lower: v128, upper: v128): v128 {
  const a = inline.always(testPair(test, left, right, lower, upper));
  const b = inline.always(testPair(test, left + 16, right + 16, lower, upper));
  const c = inline.always(testPair(test, left + 32, right + 32, lower, upper));
  const d = inline.always(testPair(test, left + 48, right + 48, lower, upper));
  return i16x8.narrow_i32x4_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d));
}

function testAll(test: i32, left: usize, right: usize, into: usize, length: usize, x: f64, y: f64): void {
  const lower = f64x2.splat(x);
  const upper = f64x2.splat(y);
  const ones = i8x16.splat(1);
  const end = into + length;
  // V8 would build the constants again in each turn of a loop that tests first.
  do {
    const first = inline.always(testEight(test, left, right, lower, upper));
    const second = inline.always(testEight(test, left + 64, right + 64, lower, upper));
    v128.store(into, v128.and(i8x16.narrow_i16x8_s(first, second), ones));
    left += 128;
    right += 128;
  } while ((into += 16) < end);
}

/** Writes a byte a row: whether the test holds. `x` and `y` bound WITHIN. */
export function testRows(test: i32, left: usize, right: usize, into: usize, length: usize, x: f64, y: f64): void {
  if (test === EQ) inline.always(testAll(EQ, left, right, into, length, x, y));
  else if (test === LT) inline.always(testAll(LT, left, right, into, length, x, y));
  else if (test === LE) inline.always(testAll(LE, left, right, into, length, x, y));
  else if (test === GT) inline.always(testAll(GT, left, right, into, length, x, y));
  else if (test === GE) inline.always(testAll(GE, left, right, into, length, x, y));
  else inline.always(testAll(WITHIN, left, right, into, length, x, y));
}

function computePair(operation: i32, a: v128, b: v128, zero: v128): v128 {
  if (operation === ADD) return f64x2.add(a, b);
  if (operation === SUB) return f64x2.sub(a, b);
  if (operation === MUL) return f64x2.add(f64x2.mul(a, b), zero);
  if (operation === DIV) return f64x2.div(a, b);
  if (operation === MOD) return f64x2.add(f64x2.sub(a, f64x2.mul(f64x2.floor(f64x2.div(a, b)), b)), zero);
  return f64x2.mul(a, a);
}

function computeAll(operation: i32, left: usize, right: usize, into: usize, length: usize, whole: bool): bool {
  // Adding 0 turns -0, which is no integer, into 0; adding -0 changes nothing.
  const zero = f64x2.splat(whole ? 0.0 : -0.0);
  const limit = f64x2.splat(operation === MOD ? 4503599627370495.0 : 9007199254740991.0);
  let beyond = i64x2.splat(0);
  let at: usize = 0;
  do {
    // An odd last value is paired with itself, so that what lies past the end cannot count.
    const last = at + 8 === length * 8;
    const a = last ? v128.load64_splat(left + at) : v128.load(left + at);
    const b = last ? v128.load64_splat(right + at) : v128.load(right + at);
    const result = inline.always(computePair(operation, a, b, zero));
    v128.store(into + at, result);
    const size = operation === MOD ? f64x2.add(f64x2.abs(a), f64x2.abs(b)) : f64x2.abs(result);
    beyond = v128.or(beyond, f64x2.gt(size, limit));
  } while ((at += 16) < length * 8);
  return !v128.any_true(beyond);
}

/** Returns whether no result is beyond the safe integers; for MOD, whether the integers were small enough for it. */
export function computeRows(operation: i32, left: usize, right: usize, into: usize, length: usize, whole: bool): bool {
  if (operation === ADD) return inline.always(computeAll(ADD, left, right, into, length, whole));
  if (operation === SUB) return inline.always(computeAll(SUB, left, right, into, length, whole));
  if (operation === MUL) return inline.always(computeAll(MUL, left, right, into, length, whole));
  if (operation === DIV) return inline.always(computeAll(DIV, left, right, into, length, whole));
  if (operation === MOD) return inline.always(computeAll(MOD, left, right, into, length, whole));
  return inline.always(computeAll(SQUARE, left, right, into, length, whole));
}

/** Takes from `left` where the byte in `keep` is 1, and else from `right`. */
export function chooseRows(left: usize, right: usize, keep: usize, into: usize, length: usize): void {
  const first = i64x2(1, 256);
  let i: usize = 0;
  do {
    const kept = i64x2.eq(v128.and(v128.load16_splat(keep + i), first), first);
    v128.store(into + i * 8, v128.bitselect(v128.load(left + i * 8), v128.load(right + i * 8), kept));
  } while ((i += 2) < length);
}

/** Writes doubles as integers of `width` bytes. False if one is not a whole number from `min` to `max`. */
export function narrowRows(values: usize, length: usize, min: f64, max: f64, width: usize, into: usize): bool {
  const least = f64x2.splat(min);
  const most = f64x2.splat(max);
  // A whole number added to 1.5 * 2^52 stands in the low bits of the sum, with its sign.
  const shift = f64x2.splat(6755399441055744);
  const lowBytes =
    width === 1
      ? i8x16(0, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
      : width === 2
        ? i8x16(0, 1, 8, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
        : i8x16(0, 1, 2, 3, 8, 9, 10, 11, 0, 0, 0, 0, 0, 0, 0, 0);
  let fits = i64x2.splat(-1);
  let i: usize = 0;
  do {
    const pair = i + 1 === length ? v128.load64_splat(values + i * 8) : v128.load(values + i * 8);
    const shifted = f64x2.add(f64x2.pmin(f64x2.pmax(pair, least), most), shift);
    fits = v128.and(fits, f64x2.eq(f64x2.sub(shifted, shift), pair));
    v128.store64_lane(into + i * width, i8x16.swizzle(shifted, lowBytes), 0);
  } while ((i += 2) < length);
  return i64x2.all_true(fits);
}
