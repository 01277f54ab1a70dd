import { present } from '../reductions/lanes';
import { better, countIn, isAsGood, rowsBefore } from './pairs';

/** `place` where the values are as good as `best`, and else 0, which comes before every place. */
function placeIfAsGood(place: v128, values: v128, best: v128, greatest: bool): v128 {
  return v128.and(place, inline.always(isAsGood(values, best, greatest)));
}

/** Places are whole doubles below 2 ** 21, whose upper words compare as they do, and on more of the processor's units. */
function laterOf(a: v128, b: v128): v128 {
  return i32x4.max_s(a, b);
}

/**
 * One block of the distances to the latest extreme; see scan.ts. A suffix is its extreme and that one's place, which
 * counts from 1 at the start of the block before.
 */
export function positionBlock(
  greatest: bool,
  odd: bool,
  block: usize,
  out: usize,
  bytes: usize,
  earlier: usize,
  later: usize,
): v128 {
  const two = f64x2.splat(2);
  let best = f64x2.splat(greatest ? -Infinity : Infinity);
  let winner = f64x2.splat(0);
  let count = winner;
  let place = f64x2.add(f64x2.splat(<f64>(bytes >> 3)), f64x2(1, 2));
  let suffixBest = best;
  let suffixWinner = winner;
  let suffixPlace = place;
  let previousBest = v128.load(earlier);
  let previousWinner = v128.load(earlier, 16);
  later += 2 * bytes;
  v128.store(later, best);
  v128.store(later, winner, 16);
  let at = block;
  let back = block + bytes;
  do {
    const last = v128.load((back -= 16));
    // A first value wins even if it is the infinity that the search starts from.
    const keeps = v128.andnot(inline.always(isAsGood(suffixBest, last, greatest)), i64x2.eq(count, i64x2.splat(0)));
    suffixPlace = f64x2.sub(suffixPlace, two);
    suffixWinner = v128.bitselect(suffixPlace, suffixWinner, v128.andnot(present(last), keeps));
    count = countIn(count, last);
    v128.store((later -= 32), (suffixBest = inline.always(better(suffixBest, last, greatest))));
    v128.store(later, suffixWinner, 16);

    const values = v128.load(at);
    winner = laterOf(winner, inline.always(placeIfAsGood(place, values, best, greatest)));
    best = inline.always(better(best, values, greatest));

    const rival = v128.load(earlier, 32);
    const halfBest = inline.always(better(best, rival, greatest));
    const halfWinner = laterOf(v128.load(earlier, 48), inline.always(placeIfAsGood(winner, best, rival, greatest)));
    let ownBest = halfBest;
    let ownWinner = halfWinner;
    if (odd) {
      const longer = v128.load(earlier);
      ownBest = inline.always(better(best, longer, greatest));
      ownWinner = laterOf(v128.load(earlier, 16), inline.always(placeIfAsGood(winner, best, longer, greatest)));
    }
    const otherBest = rowsBefore(previousBest, halfBest);
    const latest = laterOf(
      inline.always(placeIfAsGood(ownWinner, ownBest, otherBest, greatest)),
      inline.always(placeIfAsGood(rowsBefore(previousWinner, halfWinner), otherBest, ownBest, greatest)),
    );
    v128.store(out, f64x2.sub(place, latest));
    place = f64x2.add(place, two);
    previousBest = halfBest;
    previousWinner = halfWinner;
    at += 16;
    out += 16;
    earlier += 32;
  } while (back > block);
  return count;
}
