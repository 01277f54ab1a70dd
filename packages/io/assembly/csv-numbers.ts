// The SIMD twin of core's NumberParser, for cells that are only a sign, digits and a decimal mark.

const MINUS: u8 = 45;
const ZERO: u8 = 48;

// As in src/csv/cell-kinds.ts.
const WHOLE = 1 << 0;
const FRACTION = 1 << 1;
const NEGATIVE = 1 << 4;

/** The 23 powers of ten that a double holds exactly. */
const POWERS: usize = 64;
/** Vectors that the loop loads once, because V8 builds a constant vector anew at each use. */
const VECTORS: usize = 256;
/** For 0 to 16 digits and a mark at each of 16 places or none, the shuffle that leaves only the digits. */
const SHUFFLES: usize = 8192;

export function prepareNumbers(): void {
  let power: f64 = 1;
  for (let exponent = 0; exponent < 23; exponent++, power *= 10) store<f64>(POWERS + 8 * exponent, power);
  v128.store(VECTORS, i8x16.splat(ZERO));
  v128.store(VECTORS, i8x16.splat(9), 16);
  v128.store(VECTORS, i16x8.splat(10 * 256 + 1), 32);
  v128.store(VECTORS, i32x4.splat((1 << 16) | 100), 48);
  v128.store(VECTORS, i32x4.splat((1 << 16) | 10000), 64);
  for (let size = 0; size <= 16; size++) {
    for (let mark = 0; mark <= 16; mark++) {
      for (let lane = 0; lane < 16; lane++) {
        const from = mark < 16 && lane <= mark ? lane - 1 : lane;
        store<i8>(SHUFFLES + 16 * (17 * size + mark) + lane, <i8>(from < 16 - size ? -1 : from));
      }
    }
  }
}

function highHalf(value: f64): f64 {
  return value * 134217729 - (value * 134217729 - value);
}

/** The double nearest to `mantissa / power`, or NaN if that is too near a tie to tell. */
function divideExactly(mantissa: u64, power: f64): f64 {
  const high = <f64>(<i64>(mantissa >> 11)) * 2048;
  const low = <f64>(<i32>(mantissa & 2047));
  const quotient = (high + low) / power;
  const product = quotient * power;
  const a = highHalf(quotient);
  const b = highHalf(power);
  const error = a * b - product + a * (power - b) + (quotient - a) * b + (quotient - a) * (power - b);
  const rest = (high - product + low - error) / power;
  const margin = quotient * 1e-27;
  return quotient + (rest + margin) === quotient + (rest - margin) ? quotient + rest : NaN;
}

/** A decimal of up to 19 significant digits that has a mark, or NaN. */
function longDecimal(at: usize, end: usize, mark: i32): f64 {
  let mantissa: u64 = 0;
  for (; at < end && <u32>load<u8>(at) - ZERO < 10 && mantissa < 1000000000000000000; at++) {
    mantissa = mantissa * 10 + (load<u8>(at) - ZERO);
  }
  if (at === end || <i32>load<u8>(at) !== mark || end - ++at > 22) return NaN;
  const power = load<f64>(POWERS + 8 * (end - at));
  for (; at + 8 <= end && mantissa < 100000000000; at += 8) {
    const word = load<u64>(at);
    if (((word + 0x4646464646464646) | (word - 0x3030303030303030)) & 0x8080808080808080) return NaN;
    const pairs = (((word & 0x0f0f0f0f0f0f0f0f) * (10 * 256 + 1)) >> 8) & 0x00ff00ff00ff00ff;
    const quads = ((pairs * (100 * 65536 + 1)) >> 16) & 0x0000ffff0000ffff;
    mantissa = mantissa * 100000000 + ((quads * 0x271000000001) >> 32);
  }
  for (; at < end; at++) {
    if (<u32>load<u8>(at) - ZERO > 9 || mantissa >= 1000000000000000000) return NaN;
    mantissa = mantissa * 10 + (load<u8>(at) - ZERO);
  }
  return divideExactly(mantissa, power);
}

/**
 * Reads one column's cells into `values`, an empty one as NaN, and lists at `others` the rows that it leaves to
 * the plain parser. Returns their number, and stores at `state` the kinds that it read and the number of gaps.
 */
export function numbers(
  cells: usize,
  stride: usize,
  rows: i32,
  quote: i32,
  mark: i32,
  values: usize,
  others: usize,
  state: usize,
): i32 {
  const zeros = v128.load(VECTORS);
  const nines = v128.load(VECTORS, 16);
  const tens = v128.load(VECTORS, 32);
  const hundreds = v128.load(VECTORS, 48);
  const myriads = v128.load(VECTORS, 64);
  let kinds = 0;
  let gaps = 0;
  let left = 0;
  for (let row = 0; row < rows; row++, cells += stride, values += 8) {
    let start = <usize>load<i32>(cells);
    let end = <usize>load<i32>(cells, 4);
    if (start === end) {
      store<f64>(values, NaN);
      gaps++;
      continue;
    }
    if (<i32>load<u8>(start) === quote) {
      start++;
      end--;
    }
    const negative = <i32>(load<u8>(start) === MINUS);
    start += negative;
    const size = <i32>(end - start);
    const padded = (<i32>(load<u8>(start) === ZERO)) & (<i32>(<u32>load<u8>(start, 1) - ZERO < 10));
    let value: f64 = NaN;
    let kind = FRACTION;
    if (size > 16) value = longDecimal(start, end, mark);
    else {
      const digits = i8x16.sub(v128.load(end - 16), zeros);
      const odd = ~i8x16.bitmask(i8x16.eq(i8x16.min_u(digits, nines), digits)) & (0xffff0000 >>> size) & 0xffff;
      const place = ctz(odd | 0x10000);
      const marked = <i32>(odd !== 0);
      const wrongMark = marked & (<i32>(<i32>load<u8>(end - 16 + place) !== mark));
      if (((odd & (odd - 1)) | wrongMark | (<i32>(size <= marked))) === 0) {
        const bare = i8x16.swizzle(digits, v128.load(16 * (17 * size + place), SHUFFLES));
        const quads = i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(bare, tens), 8), hundreds);
        const halves = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(quads, quads), myriads);
        // A scalar conversion would wait for the previous cell's division, whose register it shares.
        const doubles = f64x2.convert_low_i32x4_s(halves);
        const mantissa = f64x2.extract_lane(doubles, 0) * 1e8 + f64x2.extract_lane(doubles, 1);
        if (mantissa < 9007199254740992) value = mantissa / load<f64>(POWERS + 8 * ((place ^ 15) & -marked));
        kind = WHOLE << marked;
      }
    }
    if (padded | (<i32>(value !== value)) | (negative & (<i32>(value === 0)))) store<i32>(others + 4 * left++, row);
    else {
      store<u64>(values, reinterpret<u64>(value) | ((<u64>negative) << 63));
      kinds |= kind | (negative * NEGATIVE);
    }
  }
  store<i32>(state, kinds);
  store<i32>(state, gaps, 4);
  return left;
}
