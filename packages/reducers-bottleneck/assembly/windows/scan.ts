// The data is cut into blocks as long as the window, rounded down to even, so every window is a suffix of one block
// and a prefix of the next. One loop runs up a block for its prefixes and down it for the suffixes that the next
// block needs, so that neither chain of operations waits alone. Each block function reads suffixes from `earlier` and
// writes them to `later`. With `gaps` it returns the count of values in each lane, and without, a total of them.
// Their loops test at the end, or V8 would move constants back into them.
import { countOfLanes, present } from '../reductions/lanes';
import { rowsBefore } from './pairs';
import { positionBlock } from './positions';
import { data, ddof, end, least, rowsInWindow, toResult, work } from './round';
import { ARGMAX, ARGMIN, DEVIATION, MIN, VARIANCE } from './statistics';
import { totalBlock } from './totals';
import { nextAnchor, varianceBlock } from './variance';

/** A suffix has at most three vectors for two rows. */
const SUFFIX_BYTES_A_ROW: usize = 24;

/** No window of the last scan with `gaps` had more of them. */
let mostGaps = 0;

/** Makes NaN, which has every bit set, of the results whose windows have too few values. */
function blankSparseWindows(from: usize, to: usize): void {
  const bytes = rowsInWindow << 3;
  const shift = toResult;
  let lacking = least;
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

/** Returns where it stopped, which without `gaps` is at the first block that has one. The flags are constants. */
function scanBlocks(statistic: i32, gaps: bool, odd: bool, from: usize, to: usize): usize {
  const window = rowsInWindow;
  const bytes = (window & ~1) << 3;
  const spreads = statistic === VARIANCE || statistic === DEVIATION;
  // Where one gap is too many, its NaN does the right thing by itself.
  const stops = !gaps && least < <i32>window;
  let earlier = work;
  let later = earlier + SUFFIX_BYTES_A_ROW * (window + 2);
  let fewest = i32x4.splat(i32.MAX_VALUE);
  // The first block only leaves its suffixes, and its results are written over.
  for (let block = from - bytes, out = from + toResult, first = true; block < to; first = false) {
    const next = spreads && gaps ? nextAnchor(block, bytes, first || !isNaN(load<f64>(block))) : block + bytes;
    const summary = spreads
      ? inline.always(
          varianceBlock(statistic === DEVIATION, gaps, odd, block, next, out, bytes, window, ddof, earlier, later),
        )
      : statistic >= ARGMIN
        ? inline.always(positionBlock(statistic === ARGMAX, odd, block, out, bytes, earlier, later))
        : inline.always(totalBlock(statistic, gaps, odd, block, out, bytes, window, earlier, later));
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

/** A loop for each parity of the window. */
function scanRows(statistic: i32, gaps: bool, from: usize, to: usize): usize {
  if (rowsInWindow & 1) return inline.always(scanBlocks(statistic, gaps, true, from, to));
  return inline.always(scanBlocks(statistic, gaps, false, from, to));
}

/** Writes the results of a round. `statistic` is a constant where this is inlined. */
export function scan(statistic: i32): void {
  const bytes: usize = (rowsInWindow & ~1) << 3;
  memory.fill(end, 0, 2 * bytes);
  // The gaps before the first row should not slow the rest.
  const headEnd = isNaN(load<f64>(data - 8)) ? min(data + bytes, end) : data;
  for (let at = data; at < end;) {
    const inHead = at < headEnd;
    if (!inHead && statistic < MIN && least <= <i32>rowsInWindow)
      at = inline.always(scanRows(statistic, false, at, end));
    if (at === end) break;
    const from = at;
    at = inline.always(scanRows(statistic, true, from, inHead ? headEnd : end));
    if (!inHead && <i32>rowsInWindow - mostGaps < least) blankSparseWindows(from, end);
  }
  if (headEnd > data) blankSparseWindows(data, headEnd);
}
