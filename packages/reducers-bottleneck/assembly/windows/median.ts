// Runs a network of src/windows/network.ts on eight tiles at once. A slot holds one double of each tile.
import { midpoint } from '../reductions/lanes';
import { data, end, least, rowsInWindow, toResult, work } from './round';

const TILES: usize = 8;
const SLOT_BYTES: usize = 8 * TILES;

/**
 * Makes the gaps -Infinity and Infinity by turns, which leaves the median of any window among its middle three values.
 * A row's tally is the number of gaps up to it.
 */
function fillGaps(from: usize, to: usize, tallies: usize): void {
  let gaps: u64 = 0;
  for (let at = from; at < to; at += 8, tallies += 4) {
    const bits = load<u64>(at);
    const isGap = bits << 1 > 0xffe0000000000000;
    gaps += u64(isGap);
    store<u64>(at, select<u64>((gaps << 63) | 0x7ff0000000000000, bits, isGap));
    store<u32>(tallies, <u32>gaps);
  }
}

/** Two rows of two tiles at a time. */
function loadTiles(from: usize, tileBytes: usize, bytes: usize, slots: usize): void {
  for (let lane: usize = 0; lane < SLOT_BYTES; lane += 16, from += 2 * tileBytes) {
    for (let at = from, slot = slots + lane; at < from + bytes; at += 16, slot += 2 * SLOT_BYTES) {
      const first = v128.load(at);
      const second = v128.load(at + tileBytes);
      v128.store(slot, v128.shuffle<f64>(first, second, 0, 2));
      v128.store(slot, v128.shuffle<f64>(first, second, 1, 3), SLOT_BYTES);
    }
  }
}

function compareAll(program: usize, programEnd: usize): void {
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
    v128.store(lesser, f64x2.pmin(a0, b0));
    v128.store(lesser, f64x2.pmin(a1, b1), 16);
    v128.store(lesser, f64x2.pmin(a2, b2), 32);
    v128.store(lesser, f64x2.pmin(a3, b3), 48);
    v128.store(greater, f64x2.pmax(a0, b0));
    v128.store(greater, f64x2.pmax(a1, b1), 16);
    v128.store(greater, f64x2.pmax(a2, b2), 32);
    v128.store(greater, f64x2.pmax(a3, b3), 48);
  } while ((program += 16) < programEnd);
}

/** `tally` is that of the tile's first row, and `lane` the tile's place in a slot. */
function storeMedians(middles: usize, middlesEnd: usize, lane: usize, tally: usize, out: usize): void {
  const window = <i32>rowsInWindow;
  const mostGaps = window - least;
  const lowest = (window - 2) >> 1;
  do {
    const gaps = load<i32>(tally);
    const earlierGaps = load<i32>(tally - 4 * window);
    // The window's -Infinities may be one more than its Infinities, or one fewer.
    const twiceMiddle = window - 1 + (gaps & 1) - (earlierGaps & 1) - 2 * lowest;
    const low = load<f64>(load<usize>(middles + 4 * (twiceMiddle >> 1)) + lane);
    const high = load<f64>(load<usize>(middles + 4 * ((twiceMiddle + 1) >> 1)) + lane);
    store<f64>(out, inline.always(midpoint(low, high)));
    if (gaps - earlierGaps > mostGaps) store<f64>(out, NaN);
    tally += 4;
    out += 8;
  } while ((middles += 12) < middlesEnd);
}

/** The network's `size` numbers of slots lie at the start of the work area. */
export function moveMedian(tile: usize, size: usize): void {
  const bytes = rowsInWindow << 3;
  const program = work + 12 * tile;
  const programEnd = work + 4 * size;
  const tallies = programEnd + 16 + (bytes >> 1);
  const slots = (tallies + ((end - data) >> 1) + 4 * tile + SLOT_BYTES) & ~(SLOT_BYTES - 1);
  for (let at = work; at < programEnd; at += 16)
    v128.store(at, i32x4.add(i32x4.shl(v128.load(at), 6), i32x4.splat(<i32>slots)));
  fillGaps(data - bytes, end, tallies - (bytes >> 1));
  for (let at = data; at < end;) {
    loadTiles(at - bytes + 8, 8 * tile, 8 * tile + bytes - 8, slots);
    compareAll(program, programEnd);
    for (let lane: usize = 0; lane < SLOT_BYTES && at < end; lane += 8, at += 8 * tile)
      storeMedians(work, program, lane, tallies + ((at - data) >> 1), at + toResult);
  }
}
