// The reduction kernels. `type` numbers the typed arrays as src/kernels/module.ts does.
import { extremeOf } from './reductions/extremes';
import { AREA, BELOW, COUNT, KEPT } from './reductions/layout';
import { addTo, widen } from './reductions/lanes';
import { multiply, sumPowers } from './reductions/products';
import { deal, replace } from './reductions/rearrange';
import { someIs } from './reductions/truth';
import { filter } from './reductions/filter';
import { gather } from './reductions/gather';
import { selectRank } from './reductions/selection';
import { clearSums, countFloats, sumFloats, sumIntegers, sumSquares } from './reductions/sums';

export { chooseRows, computeRows, narrowRows, testRows } from './reductions/elementwise';
export { stepGroups } from './reductions/groups';
export { interleave } from './reductions/interleave';
export { rescaleRows } from './reductions/scaling';
export { markDoubles, markSketches, sieveDoubles, sieveText } from './reductions/sieve';
export { findSlots, numberSlots, numberText, pairSlots } from './reductions/numbering';
export { compareText, joinText, takeText } from './reductions/text';
export { sumPairs } from './reductions/products';
export { finishTile, foldPieces, medianOfPieces } from './reductions/rows';
export { countBuckets, fillBuckets, sortBucket } from './reductions/sorting';
export { nextUp } from './reductions/filter';
export { runAcross, runDown } from './reductions/running';
export { rankRuns } from './reductions/ranking';
export * from './windows';

// The operations, as src/kernels/module.ts numbers them.
const COUNT_VALUES = 0;
const ADD_UP = 1;
const DEVIATIONS = 2;
const SQUARES = 3;
const EXTREME = 4;
const FILTER = 5;
const WIDEN = 6;
const POWERS = 7;
const GATHER = 9;
const REPLACE = 10;
const DEAL = 11;
const SELECT = 12;
const MULTIPLY = 13;

function countOf<T>(at: usize, length: usize): i32 {
  if (isFloat<T>()) return countFloats<T>(at, length);
  return <i32>length;
}

function runOn<T>(operation: i32, at: usize, length: usize, flags: i32, x: f64, y: f64): i32 {
  if (operation === ADD_UP) {
    if (isFloat<T>()) sumFloats<T>(at, length, (flags & 1) !== 0, (flags & 2) !== 0);
    else sumIntegers<T>(at, length);
  } else if (operation === DEVIATIONS) inline.always(sumSquares<T>(at, length, x, true));
  else if (operation === SQUARES) inline.always(sumSquares<T>(at, length, 0, false));
  else if (operation === EXTREME) return extremeOf<T>(at, length, flags !== 0);
  else if (operation === COUNT_VALUES) return countOf<T>(at, length);
  else if (operation === FILTER) {
    const count = <f64>countOf<T>(at, length);
    addTo(COUNT, count);
    addTo(BELOW, count);
    return filter<T>(at, length, x, y, flags ? KEPT : 0);
  } else if (operation === WIDEN) widen<T>(at, length, flags);
  else if (operation === POWERS) sumPowers<T>(at, length, x);
  else if (operation === GATHER) gather<T>(at, <usize>x, flags, length, <usize>y);
  else if (operation === REPLACE) replace<T>(at, length, x, y);
  else if (operation === MULTIPLY) multiply<T>(at, length);
  else if (operation === DEAL) return deal<T>(at, length, x, <usize>y, flags !== 0);
  else if (operation === SELECT) return i32(selectRank<T>(at, <i32>length, <i32>x, flags, at + AREA, at + 2 * AREA));
  else return i32(someIs<T>(at, length, flags !== 0));
  return 0;
}

/** Runs an operation on one chunk. The sums go on from the chunk before, unless this is the `first`. */
export function run(operation: i32, type: i32, at: usize, length: usize, first: bool, flags: i32, x: f64, y: f64): i32 {
  if (first) clearSums();
  if (type === 0) return runOn<f64>(operation, at, length, flags, x, y);
  if (type === 1) return runOn<f32>(operation, at, length, flags, x, y);
  if (type === 2) return runOn<i32>(operation, at, length, flags, x, y);
  if (type === 3) return runOn<u32>(operation, at, length, flags, x, y);
  if (type === 4) return runOn<i16>(operation, at, length, flags, x, y);
  if (type === 5) return runOn<u16>(operation, at, length, flags, x, y);
  if (type === 6) return runOn<i8>(operation, at, length, flags, x, y);
  return runOn<u8>(operation, at, length, flags, x, y);
}
