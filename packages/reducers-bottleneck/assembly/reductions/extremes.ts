/** Bytes between looks at the best so far. The winner is then searched for in one such block. */
const BLOCK: usize = 1024;

/** The better of two in each lane. A NaN in `values` loses. */
function better<T>(best: v128, values: v128, largest: bool): v128 {
  if (isFloat<T>()) return largest ? v128.pmax<T>(best, values) : v128.pmin<T>(best, values);
  return largest ? v128.max<T>(best, values) : v128.min<T>(best, values);
}

/** The best lane, in every lane. */
function spread<T>(lanes: v128, largest: bool): v128 {
  let best = better<T>(lanes, i64x2.shuffle(lanes, lanes, 1, 0), largest);
  if (sizeof<T>() <= 4) best = better<T>(best, i32x4.shuffle(best, best, 1, 0, 3, 2), largest);
  if (sizeof<T>() <= 2) best = better<T>(best, v128.or(i32x4.shl(best, 16), i32x4.shr_u(best, 16)), largest);
  if (sizeof<T>() === 1) best = better<T>(best, v128.or(i16x8.shl(best, 8), i16x8.shr_u(best, 8)), largest);
  return best;
}

function findExtreme<T>(start: usize, length: usize, largest: bool): i32 {
  const end = start + length * sizeof<T>();
  const last = end - ((end - start) & 63);
  let best = v128.splat<T>(isFloat<T>() ? <T>(largest ? -Infinity : Infinity) : load<T>(start));
  let winner = start;
  let at = start;
  while (at < last) {
    const from = at;
    const stop = min(at + BLOCK, last);
    let a = best;
    let b = best;
    let c = best;
    let d = best;
    do {
      a = better<T>(a, v128.load(at), largest);
      b = better<T>(b, v128.load(at, 16), largest);
      c = better<T>(c, v128.load(at, 32), largest);
      d = better<T>(d, v128.load(at, 48), largest);
      at += 64;
    } while (at < stop);
    const lanes = better<T>(better<T>(a, b, largest), better<T>(c, d, largest), largest);
    if (v128.any_true(v128.ne<T>(lanes, best))) {
      best = spread<T>(lanes, largest);
      winner = from;
    }
  }
  let value = v128.extract_lane<T>(best, 0);
  for (; at < end; at += sizeof<T>()) {
    if (largest ? load<T>(at) > value : load<T>(at) < value) {
      value = load<T>(at);
      winner = at;
    }
  }
  best = v128.splat<T>(value);
  for (; winner + 32 <= end; winner += 32) {
    if (v128.any_true(v128.or(v128.eq<T>(v128.load(winner), best), v128.eq<T>(v128.load(winner, 16), best)))) break;
  }
  for (; winner < end; winner += sizeof<T>())
    if (load<T>(winner) === value) return <i32>((winner - start) / sizeof<T>());
  return -1;
}

/** The first position of the smallest or largest value, or -1 if all are NaN. */
export function extremeOf<T>(start: usize, length: usize, largest: bool): i32 {
  return largest
    ? inline.always(findExtreme<T>(start, length, true))
    : inline.always(findExtreme<T>(start, length, false));
}
