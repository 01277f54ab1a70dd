// Runs a network of src/windows/network.ts on many tiles at once: 8 of doubles, or 16 of floats. A slot holds one
// value of each tile.
import { midpoint } from '../reductions/lanes';
import { toFloats } from './floats';
import { data, end, least, rowsInWindow, toResult, work } from './round';

const SLOT_SHIFT = 6;
const SLOT_BYTES: usize = 1 << SLOT_SHIFT;

/**
 * Makes the gaps -Infinity and Infinity by turns, which leaves the median of any window among its middle three values.
 * A row's tally is the number of gaps up to it. `Bits` is the unsigned integer as wide as a value.
 */
function fillGaps<Bits extends number>(at: usize, rows: usize, tally: usize, infinity: Bits): void {
  const stop = tally + 4 * rows;
  let gaps: u32 = 0;
  do {
    const bits = load<Bits>(at);
    const isGap = bits << 1 > infinity << 1;
    store<u32>(tally, (gaps += u32(isGap)));
    const sign = (gaps as Bits) << ((8 * sizeof<Bits>() - 1) as Bits);
    store<Bits>(at, select<Bits>(sign | infinity, bits, isGap));
    at += sizeof<Bits>();
  } while ((tally += 4) < stop);
}

/** Turns a square of as many tiles and rows as a vector has lanes. */
function loadSquare<T>(at: usize, tileBytes: usize, slot: usize): void {
  const first = v128.load(at);
  const second = v128.load(at + tileBytes);
  if (sizeof<T>() === 8) {
    v128.store(slot, v128.shuffle<f64>(first, second, 0, 2));
    v128.store(slot, v128.shuffle<f64>(first, second, 1, 3), SLOT_BYTES);
    return;
  }
  const third = v128.load(at + 2 * tileBytes);
  const fourth = v128.load(at + 3 * tileBytes);
  const upperLeft = v128.shuffle<f32>(first, second, 0, 4, 1, 5);
  const upperRight = v128.shuffle<f32>(third, fourth, 0, 4, 1, 5);
  const lowerLeft = v128.shuffle<f32>(first, second, 2, 6, 3, 7);
  const lowerRight = v128.shuffle<f32>(third, fourth, 2, 6, 3, 7);
  v128.store(slot, v128.shuffle<f64>(upperLeft, upperRight, 0, 2));
  v128.store(slot, v128.shuffle<f64>(upperLeft, upperRight, 1, 3), SLOT_BYTES);
  v128.store(slot, v128.shuffle<f64>(lowerLeft, lowerRight, 0, 2), 2 * SLOT_BYTES);
  v128.store(slot, v128.shuffle<f64>(lowerLeft, lowerRight, 1, 3), 3 * SLOT_BYTES);
}

/** Fills the first slots with the rows of the tiles' windows, which start at `from`. */
function loadTiles<T>(from: usize, tile: usize, slots: usize): void {
  const lanes: usize = 16 / sizeof<T>();
  const slotsEnd = slots + (tile + rowsInWindow - 1) * SLOT_BYTES;
  for (let lane: usize = 0; lane < SLOT_BYTES; lane += 16, from += 16 * tile) {
    for (let at = from, slot = slots + lane; slot < slotsEnd; at += 16, slot += lanes * SLOT_BYTES)
      inline.always(loadSquare<T>(at, tile * sizeof<T>(), slot));
  }
}

function compareAll<T>(program: usize, programEnd: usize): void {
  do {
    const a = load<usize>(program);
    const b = load<usize>(program, 4);
    const lesser = load<usize>(program, 8);
    const greater = load<usize>(program, 12);
    const a0 = v128.load(a);
    const b0 = v128.load(b);
    const a1 = v128.load(a, 16);
    const b1 = v128.load(b, 16);
    const a2 = v128.load(a, 32);
    const b2 = v128.load(b, 32);
    const a3 = v128.load(a, 48);
    const b3 = v128.load(b, 48);
    v128.store(lesser, v128.pmin<T>(a0, b0));
    v128.store(lesser, v128.pmin<T>(a1, b1), 16);
    v128.store(lesser, v128.pmin<T>(a2, b2), 32);
    v128.store(lesser, v128.pmin<T>(a3, b3), 48);
    v128.store(greater, v128.pmax<T>(a0, b0));
    v128.store(greater, v128.pmax<T>(a1, b1), 16);
    v128.store(greater, v128.pmax<T>(a2, b2), 32);
    v128.store(greater, v128.pmax<T>(a3, b3), 48);
  } while ((program += 16) < programEnd);
}

function middleAt<T>(middle: usize, lane: usize): f64 {
  return <f64>load<T>(load<usize>(middle) + lane);
}

/** `tally` is that of the tile's first row, and `lane` the tile's place in a slot. */
function storeMedians<T>(rows: usize, lane: usize, tally: usize, out: usize): void {
  const windowBytes = rowsInWindow << 2;
  const mostGaps = <i32>rowsInWindow - least;
  const evenly = 1 + ((<i32>rowsInWindow) & 1);
  const stop = out + 8 * rows;
  let middles = work;
  if (mostGaps >= 0 && load<i32>(tally - windowBytes) === load<i32>(tally + 4 * (rows - 1))) {
    // With no gap, the middles are the first two of an even window and the second of an odd one.
    const lower = (rowsInWindow & 1) << 2;
    for (; out < stop; out += 8, middles += 12)
      store<f64>(out, inline.always(midpoint(middleAt<T>(middles + lower, lane), middleAt<T>(middles + 4, lane))));
    return;
  }
  for (; out < stop; out += 8, middles += 12, tally += 4) {
    const gaps = load<i32>(tally);
    const earlierGaps = load<i32>(tally - windowBytes);
    // The window's -Infinities may be one more than its Infinities, or one fewer.
    const twiceMiddle = evenly + (gaps & 1) - (earlierGaps & 1);
    const low = middleAt<T>(middles + 4 * (twiceMiddle >> 1), lane);
    const high = middleAt<T>(middles + 4 * ((twiceMiddle + 1) >> 1), lane);
    store<f64>(out, gaps - earlierGaps > mostGaps ? NaN : inline.always(midpoint(low, high)));
  }
}

/** `values` and `tallies` start a window before the first row. */
function findMedians<T>(values: usize, tallies: usize, tile: usize, programEnd: usize, slots: usize): void {
  const rows = (end - data) >> 3;
  if (sizeof<T>() === 8) fillGaps<u64>(values, rowsInWindow + rows, tallies, reinterpret<u64>(<f64>Infinity));
  else fillGaps<u32>(values, rowsInWindow + rows, tallies, reinterpret<u32>(<f32>Infinity));
  for (let row: usize = 0; row < rows;) {
    loadTiles<T>(values + (row + 1) * sizeof<T>(), tile, slots);
    compareAll<T>(work + 12 * tile, programEnd);
    for (let lane = slots; lane < slots + SLOT_BYTES && row < rows; lane += sizeof<T>(), row += tile)
      storeMedians<T>(
        min(tile, rows - row),
        lane - slots,
        tallies + 4 * (rowsInWindow + row),
        data + toResult + 8 * row,
      );
  }
}

/** The network's `size` numbers of slots lie at the start of the work area. */
export function moveMedian(tile: usize, size: usize): void {
  const doubles = data - (rowsInWindow << 3);
  const wordsBytes = ((end - doubles) >> 1) + 8;
  const programEnd = work + 4 * size;
  const tallies = programEnd + 16;
  const floats = tallies + wordsBytes;
  const slots = (floats + wordsBytes + SLOT_BYTES) & ~(SLOT_BYTES - 1);
  for (let at = work; at < programEnd; at += 16)
    v128.store(at, i32x4.add(i32x4.shl(v128.load(at), SLOT_SHIFT), i32x4.splat(<i32>slots)));
  if (toFloats(doubles, end, floats)) findMedians<f32>(floats, tallies, tile, programEnd, slots);
  else findMedians<f64>(doubles, tallies, tile, programEnd, slots);
}
