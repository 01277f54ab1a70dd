// The data is cut into blocks as long as the window, rounded down to even, so every window is a suffix of one block
// and a prefix of the next. One loop runs up a block for its prefixes and down it for the suffixes that the next
// block needs, so that neither chain of operations waits alone. Each block function reads suffixes from `earlier` and
// writes them to `later`. With `gaps` it returns the count of values in each lane, and without, a total of them.
import { countOfLanes, present } from '../reductions/lanes';
import { rowsBefore } from './pairs';
import { positionBlock } from './positions';
import { ARGMAX, ARGMIN, DEVIATION, MAX, MEAN, MIN, SUM, VARIANCE } from './statistics';
import { totalBlock } from './totals';
import { nextAnchor, varianceBlock } from './variance';

/** A suffix has at most three vectors for two rows. */
const SUFFIX_BYTES_A_ROW: usize = 24;

/** The distance from a value to its result. */
let toResult: usize = 0;
let suffixes: usize = 0;
let rowsInWindow: usize = 0;
let leastCount = 0;
let degreesLost: f64 = 0;
/** No window of the last scan with `gaps` had more of them. */
let mostGaps = 0;

/** Makes NaN, which has every bit set, of the results whose windows have too few values. */
function blankSparseWindows(from: usize, to: usize): void {
  const bytes = 8 * rowsInWindow;
  const shift = toResult;
  let lacking = leastCount;
  for (let at = from - bytes; at < from; at += 8) lacking -= i32(!isNaN(load<f64>(at)));
  let lack = i32x4.splat(lacking);
  let previous = i32x4.splat(0);
  for (let at = from; at < to; at += 16) {
    const change = i32x4.sub(present(v128.load(at)), present(v128.load(at - bytes)));
    lack = i32x4.add(lack, i32x4.add(change, rowsBefore(previous, change)));
    v128.store(at + shift, v128.or(v128.load(at + shift), i32x4.gt_s(lack, i32x4.splat(0))));
    previous = change;
  }
}

/** Returns where it stopped, which without `gaps` is at the first block that has one. Both flags are constants. */
function scanBlocks(statistic: i32, gaps: bool, from: usize, to: usize): usize {
  const window = rowsInWindow;
  const bytes = 8 * (window & ~1);
  const spreads = statistic === VARIANCE || statistic === DEVIATION;
  // Where one gap is too many, its NaN does the right thing by itself.
  const stops = !gaps && leastCount < <i32>window;
  let earlier = suffixes;
  let later = earlier + SUFFIX_BYTES_A_ROW * (window + 2);
  let fewest = i32x4.splat(i32.MAX_VALUE);
  // The first block only leaves its suffixes, and its results are written over.
  for (let block = from - bytes, out = from + toResult, first = true; block < to; first = false) {
    const next = spreads && gaps ? nextAnchor(block, bytes, first || !isNaN(load<f64>(block))) : block + bytes;
    const summary = spreads
      ? inline.always(
          varianceBlock(statistic === DEVIATION, gaps, block, next, out, bytes, window, degreesLost, earlier, later),
        )
      : statistic >= ARGMIN
        ? inline.always(positionBlock(statistic === ARGMAX, block, out, bytes, window, earlier, later))
        : inline.always(totalBlock(statistic, gaps, block, out, bytes, window, earlier, later));
    if (stops && v128.any_true(f64x2.ne(summary, summary))) return max(block, from);
    fewest = i32x4.min_s(fewest, summary);
    const spare = earlier;
    earlier = later;
    later = spare;
    block = next;
    out = next + toResult;
  }
  // A window has no more gaps than the blocks that it touches.
  if (gaps) mostGaps = (spreads ? 3 : 2) * (<i32>(bytes >> 3) - countOfLanes(fewest));
  return to;
}

/** Each pair of flags gets a loop of its own. */
function scanWith(statistic: i32, gaps: bool, from: usize, to: usize): usize {
  if (statistic === SUM && gaps) return inline.always(scanBlocks(SUM, true, from, to));
  if (statistic === SUM) return inline.always(scanBlocks(SUM, false, from, to));
  if (statistic === MEAN && gaps) return inline.always(scanBlocks(MEAN, true, from, to));
  if (statistic === MEAN) return inline.always(scanBlocks(MEAN, false, from, to));
  if (statistic === VARIANCE && gaps) return inline.always(scanBlocks(VARIANCE, true, from, to));
  if (statistic === VARIANCE) return inline.always(scanBlocks(VARIANCE, false, from, to));
  if (statistic === DEVIATION && gaps) return inline.always(scanBlocks(DEVIATION, true, from, to));
  if (statistic === DEVIATION) return inline.always(scanBlocks(DEVIATION, false, from, to));
  if (statistic === MIN) return inline.always(scanBlocks(MIN, true, from, to));
  if (statistic === MAX) return inline.always(scanBlocks(MAX, true, from, to));
  if (statistic === ARGMIN) return inline.always(scanBlocks(ARGMIN, true, from, to));
  return inline.always(scanBlocks(ARGMAX, true, from, to));
}

/** Writes the statistic of each window that ends from `data` up to `end`. A window of values or gaps lies before. */
export function scanWindows(
  statistic: i32,
  data: usize,
  end: usize,
  out: usize,
  work: usize,
  window: usize,
  least: i32,
  ddof: f64,
): void {
  toResult = out - data;
  suffixes = work;
  rowsInWindow = window;
  leastCount = least;
  degreesLost = ddof;
  const bytes = 8 * (window & ~1);
  memory.fill(end, 0, 2 * bytes);
  // The gaps before the first row should not slow the rest.
  const headEnd = isNaN(load<f64>(data - 8)) ? min(data + bytes, end) : data;
  let at = headEnd > data ? scanWith(statistic, true, data, headEnd) : data;
  if (at < end && statistic < MIN && least <= <i32>window) at = scanWith(statistic, false, at, end);
  if (at < end) {
    scanWith(statistic, true, at, end);
    if (<i32>window - mostGaps < least) blankSparseWindows(at, end);
  }
  if (headEnd > data) blankSparseWindows(data, headEnd);
}
