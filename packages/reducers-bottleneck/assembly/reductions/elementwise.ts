// Row-by-row operations on two runs of doubles, whose length is a multiple of 8.

// The operations, as src/kernels/elementwise.ts numbers them.
const EQ = 0;
const NE = 1;
const LT = 2;
const LE = 3;
const GT = 4;
const GE = 5;
const WITHIN = 6;

const ADD = 0;
const SUB = 1;
const MUL = 2;
const DIV = 3;
const MOD = 4;
const ABSOLUTE = 5;
const ROUND = 6;

function testPair(test: i32, a: v128, b: v128, lower: v128, upper: v128): v128 {
  if (test === WITHIN) return v128.and(f64x2.le(lower, a), f64x2.le(a, upper));
  if (test === EQ) return f64x2.eq(a, b);
  if (test === NE) return f64x2.ne(a, b);
  if (test === LT) return f64x2.lt(a, b);
  if (test === LE) return f64x2.le(a, b);
  return test === GT ? f64x2.gt(a, b) : f64x2.ge(a, b);
}

/** Eight rows a turn: V8 does a turn's loads first, and has no registers for more. */
function testAll(test: i32, left: usize, right: usize, into: usize, length: usize, x: f64, y: f64): void {
  const lower = f64x2.splat(x);
  const upper = f64x2.splat(y);
  const end = into + length;
  // V8 would build the constants again in each turn of a loop that tests first.
  do {
    const one = test === WITHIN;
    const a = inline.always(testPair(test, v128.load(left), one ? lower : v128.load(right), lower, upper));
    const b = inline.always(testPair(test, v128.load(left, 16), one ? lower : v128.load(right, 16), lower, upper));
    const c = inline.always(testPair(test, v128.load(left, 32), one ? lower : v128.load(right, 32), lower, upper));
    const d = inline.always(testPair(test, v128.load(left, 48), one ? lower : v128.load(right, 48), lower, upper));
    // Narrowing saturates, so a lane of all ones stays -1.
    const halves = i16x8.narrow_i32x4_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d));
    v128.store64_lane(into, i8x16.abs(i8x16.narrow_i16x8_s(halves, halves)), 0);
    left += 64;
    right += 64;
  } while ((into += 8) < end);
}

/** Writes a byte a row: whether the test holds. `x` and `y` bound WITHIN. */
export function testRows(test: i32, left: usize, right: usize, into: usize, length: usize, x: f64, y: f64): void {
  if (test === EQ) inline.always(testAll(EQ, left, right, into, length, x, y));
  else if (test === NE) inline.always(testAll(NE, left, right, into, length, x, y));
  else if (test === LT) inline.always(testAll(LT, left, right, into, length, x, y));
  else if (test === LE) inline.always(testAll(LE, left, right, into, length, x, y));
  else if (test === GT) inline.always(testAll(GT, left, right, into, length, x, y));
  else if (test === GE) inline.always(testAll(GE, left, right, into, length, x, y));
  else inline.always(testAll(WITHIN, left, right, into, length, x, y));
}

/** Stores two results, and returns the sizes that must stay within `limit` for whole results to be right. */
function computePair(operation: i32, left: usize, right: usize, into: usize, zero: v128, limit: v128): v128 {
  const a = v128.load(left);
  const b = v128.load(right);
  let result: v128;
  if (operation === ADD) result = f64x2.add(a, b);
  else if (operation === SUB) result = f64x2.sub(a, b);
  else if (operation === MUL) result = f64x2.add(f64x2.mul(a, b), zero);
  else if (operation === DIV) result = f64x2.div(a, b);
  else if (operation === MOD) result = f64x2.add(f64x2.sub(a, f64x2.mul(f64x2.floor(f64x2.div(a, b)), b)), zero);
  else if (operation === ABSOLUTE) result = f64x2.abs(a);
  else {
    const scaled = f64x2.mul(a, b);
    result = v128.bitselect(a, f64x2.div(f64x2.nearest(scaled), b), f64x2.ge(f64x2.abs(scaled), limit));
  }
  v128.store(into, result);
  return operation === MOD ? f64x2.add(f64x2.abs(a), f64x2.abs(b)) : f64x2.abs(result);
}

function computeAll(operation: i32, left: usize, right: usize, into: usize, length: usize, whole: bool): bool {
  // Adding 0 turns -0, which is no integer, into 0; adding -0 changes nothing.
  const zero = f64x2.splat(whole ? 0.0 : -0.0);
  const limit = f64x2.splat(
    operation === ROUND ? 2251799813685248.0 : operation === MOD ? 4503599627370495.0 : 9007199254740991.0,
  );
  const end = into + 8 * length;
  let largest = f64x2.splat(0);
  let alsoLargest = largest;
  do {
    const a = inline.always(computePair(operation, left, right, into, zero, limit));
    const b = inline.always(computePair(operation, left + 16, right + 16, into + 16, zero, limit));
    const c = inline.always(computePair(operation, left + 32, right + 32, into + 32, zero, limit));
    const d = inline.always(computePair(operation, left + 48, right + 48, into + 48, zero, limit));
    // `pmax` keeps its first operand when the second is NaN.
    if (whole) largest = f64x2.pmax(f64x2.pmax(largest, a), b);
    if (whole) alsoLargest = f64x2.pmax(f64x2.pmax(alsoLargest, c), d);
    left += 64;
    right += 64;
  } while ((into += 64) < end);
  return i64x2.all_true(f64x2.le(f64x2.pmax(largest, alsoLargest), limit));
}

/** With `whole`, returns whether no result is beyond the safe integers; for MOD, whether the integers were small enough. */
export function computeRows(operation: i32, left: usize, right: usize, into: usize, length: usize, whole: bool): bool {
  if (whole) {
    if (operation === ADD) return inline.always(computeAll(ADD, left, right, into, length, true));
    if (operation === SUB) return inline.always(computeAll(SUB, left, right, into, length, true));
    if (operation === MUL) return inline.always(computeAll(MUL, left, right, into, length, true));
    return inline.always(computeAll(MOD, left, right, into, length, true));
  }
  if (operation === ADD) return inline.always(computeAll(ADD, left, right, into, length, false));
  if (operation === SUB) return inline.always(computeAll(SUB, left, right, into, length, false));
  if (operation === MUL) return inline.always(computeAll(MUL, left, right, into, length, false));
  if (operation === DIV) return inline.always(computeAll(DIV, left, right, into, length, false));
  if (operation === ABSOLUTE) return inline.always(computeAll(ABSOLUTE, left, right, into, length, false));
  return inline.always(computeAll(ROUND, left, right, into, length, false));
}

/** `bit` picks the two bytes of `keep` that belong to this pair. */
function choosePair(left: usize, right: usize, into: usize, keep: v128, bit: v128): void {
  v128.store(into, v128.bitselect(v128.load(left), v128.load(right), i32x4.eq(v128.and(keep, bit), bit)));
}

/** Takes from `left` where the byte in `keep` is 1, and else from `right`. */
export function chooseRows(left: usize, right: usize, keep: usize, into: usize, length: usize): void {
  const first = i32x4(1, 1, 1 << 8, 1 << 8);
  const second = i32x4(1 << 16, 1 << 16, 1 << 24, 1 << 24);
  const end = keep + length;
  do {
    const four = v128.load32_splat(keep);
    inline.always(choosePair(left, right, into, four, first));
    inline.always(choosePair(left + 16, right + 16, into + 16, four, second));
    left += 32;
    right += 32;
    into += 32;
  } while ((keep += 4) < end);
}

/** Writes doubles as integers of `width` bytes. False if one is not a whole number from `min` to `max`. */
export function narrowRows(values: usize, length: usize, min: f64, max: f64, width: usize, into: usize): bool {
  const least = f64x2.splat(min);
  const most = f64x2.splat(max);
  // A whole number added to 1.5 * 2^52 stands in the low bits of the sum, with its sign.
  const shift = f64x2.splat(6755399441055744);
  const lowBytes =
    width === 1
      ? i8x16(0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
      : width === 2
        ? i8x16(0, 1, 4, 5, 8, 9, 12, 13, 0, 0, 0, 0, 0, 0, 0, 0)
        : i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const end = values + 8 * length;
  let fits = i64x2.splat(-1);
  do {
    const a = v128.load(values);
    const b = v128.load(values, 16);
    const shiftedA = f64x2.add(f64x2.pmin(f64x2.pmax(a, least), most), shift);
    const shiftedB = f64x2.add(f64x2.pmin(f64x2.pmax(b, least), most), shift);
    fits = v128.and(fits, v128.and(f64x2.eq(f64x2.sub(shiftedA, shift), a), f64x2.eq(f64x2.sub(shiftedB, shift), b)));
    v128.store(into, i8x16.swizzle(i32x4.shuffle(shiftedA, shiftedB, 0, 2, 4, 6), lowBytes));
    into += 4 * width;
  } while ((values += 32) < end);
  return i64x2.all_true(fits);
}
