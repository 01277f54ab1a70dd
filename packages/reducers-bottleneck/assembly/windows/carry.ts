function vectorGaps<T>(at: usize): v128 {
  const values = v128.load(at);
  return v128.ne<T>(values, values);
}

function fourGaps<T>(at: usize): v128 {
  return sizeof<T>() < 8 ? vectorGaps<T>(at) : i16x8.narrow_i32x4_s(vectorGaps<T>(at), vectorGaps<T>(at + 16));
}

function eightGaps<T>(at: usize): v128 {
  return i16x8.narrow_i32x4_s(inline.always(fourGaps<T>(at)), inline.always(fourGaps<T>(at + 4 * sizeof<T>())));
}

function sixteenGaps<T>(at: usize): u64 {
  const later = at + 8 * sizeof<T>();
  return i8x16.bitmask(i8x16.narrow_i16x8_s(inline.always(eightGaps<T>(at)), inline.always(eightGaps<T>(later))));
}

/** A bit for each NaN among 64 values, of which only the first `count` matter. */
function gapsAmong<T>(at: usize, count: usize): u64 {
  const step = 16 * sizeof<T>();
  const bits =
    inline.always(sixteenGaps<T>(at)) |
    (inline.always(sixteenGaps<T>(at + step)) << 16) |
    (inline.always(sixteenGaps<T>(at + 2 * step)) << 32) |
    (inline.always(sixteenGaps<T>(at + 3 * step)) << 48);
  return count < 64 ? bits & ~(u64.MAX_VALUE << count) : bits;
}

/** The gaps are visited one by one, so values cost nothing but the test. */
function carryForward<T>(start: usize, length: usize): void {
  for (let row: usize = 0; row < length; row += 64) {
    const word = start + row * sizeof<T>() - sizeof<T>();
    let gaps = inline.always(gapsAmong<T>(word + sizeof<T>(), length - row));
    for (; gaps; gaps &= gaps - 1) {
      const before = word + <usize>ctz(gaps) * sizeof<T>();
      store<T>(before, load<T>(before), sizeof<T>());
    }
  }
}

function carryBackward<T>(start: usize, length: usize): void {
  for (let row = (<isize>length - 1) & -64; row >= 0; row -= 64) {
    const word = start + row * sizeof<T>();
    for (let gaps = inline.always(gapsAmong<T>(word, length - row)); gaps;) {
      const place = clz(gaps) ^ 63;
      const at = word + <usize>place * sizeof<T>();
      store<T>(at, load<T>(at, sizeof<T>()));
      gaps ^= (<u64>1) << place;
    }
  }
}

function carryOn<T>(start: usize, length: usize, forward: bool, carried: f64): void {
  store<T>(forward ? start - sizeof<T>() : start + length * sizeof<T>(), <T>carried);
  if (forward) carryForward<T>(start, length);
  else carryBackward<T>(start, length);
}

/** Copies each float of `width` bytes over the NaNs beyond it, in place. `carried` comes from the chunk before. */
export function carry(start: usize, length: usize, width: i32, forward: bool, carried: f64): void {
  if (width === 8) carryOn<f64>(start, length, forward, carried);
  else carryOn<f32>(start, length, forward, carried);
}
