// Kernels that change or reorder a chunk at its own width.
import { BELOW, COUNT, SAMPLE } from './layout';

const LESS = 0;
const EQUAL = 1;
const GAP = 2;

function test<T>(at: usize, bound: v128, kind: i32): v128 {
  const values = v128.load(at);
  return kind === LESS
    ? v128.lt<T>(values, bound)
    : kind === GAP
      ? v128.ne<T>(values, values)
      : v128.eq<T>(values, bound);
}

function testFour<T>(at: usize, bound: v128, kind: i32): v128 {
  const first = inline.always(test<T>(at, bound, kind));
  return sizeof<T>() < 8 ? first : i16x8.narrow_i32x4_s(first, inline.always(test<T>(at + 16, bound, kind)));
}

function replaceVector<T>(at: usize, sought: v128, fill: v128, kind: i32): void {
  v128.store(at, v128.bitselect(fill, v128.load(at), inline.always(test<T>(at, sought, kind))));
}

function replaceWith<T>(at: usize, length: usize, sought: v128, fill: v128, kind: i32): void {
  for (const end = at + length * sizeof<T>(); at < end; at += 64) {
    inline.always(replaceVector<T>(at, sought, fill, kind));
    inline.always(replaceVector<T>(at + 16, sought, fill, kind));
    inline.always(replaceVector<T>(at + 32, sought, fill, kind));
    inline.always(replaceVector<T>(at + 48, sought, fill, kind));
  }
}

/** In place, replaces each value that equals `old`, or each NaN if `old` is one. Both values must fit the type. */
export function replace<T>(start: usize, length: usize, old: f64, replacement: f64): void {
  const fill = v128.splat<T>(<T>replacement);
  if (isNaN(old)) inline.always(replaceWith<T>(start, length, fill, fill, GAP));
  else inline.always(replaceWith<T>(start, length, v128.splat<T>(<T>old), fill, EQUAL));
}

/** For each mask of four words, the order of bytes that puts the marked words first. */
const ORDERS = SAMPLE;

function writeOrders(): void {
  for (let mask: usize = 0; mask < 16; mask++) {
    let marked: usize = 0;
    let unmarked = popcnt(mask);
    for (let word: usize = 0; word < 4; word++) {
      const place = (mask >> word) & 1 ? marked++ : unmarked++;
      store<u32>(ORDERS + 16 * mask + 4 * place, 0x03020100 + 0x04040404 * word);
    }
  }
}

function put<T>(out: usize, at: usize, row: i32, byRow: bool): void {
  if (byRow) store<i32>(out, row);
  else store<T>(out, load<T>(at));
}

function testItems<T>(at: usize, bound: v128, kind: i32, byRow: bool): v128 {
  return byRow ? inline.always(testFour<T>(at, bound, kind)) : inline.always(test<T>(at, bound, kind));
}

/** Writes a vector of items after `smaller` and before `rest`, and returns the bytes of those below the bound. */
function dealVector<T>(at: usize, bound: v128, rows: v128, smaller: usize, rest: usize, byRow: bool): usize {
  const mask = <usize>i32x4.bitmask(inline.always(testItems<T>(at, bound, LESS, byRow)));
  const items = i8x16.swizzle(byRow ? rows : v128.load(at), v128.load(16 * mask, ORDERS));
  v128.store(smaller, items);
  v128.store(rest - 16, items);
  return 4 * popcnt(mask);
}

/** An item goes to every part and only one of them grows, so no branch depends on which. The rest grows downwards. */
function dealWith<T>(at: usize, length: usize, pivot: f64, into: usize, byRow: bool): i32 {
  const bound = v128.splat<T>(<T>pivot);
  const width = byRow ? 4 : sizeof<T>();
  const step = (16 / width) * sizeof<T>();
  const end = at + length * sizeof<T>();
  const ties = into + length * width;
  const fours = i32x4.splat(4 * i32(length > 0));
  let rows = i32x4.add(i32x4.splat(<i32>load<f64>(COUNT)), i32x4(0, 1, 2, 3));
  let smaller = into;
  let equal = ties;
  let rest = ties;
  while (at < end) {
    // The two parts must stay a vector apart, or each would write over the other.
    for (; sizeof<T>() >= 4 && at + 5 * step <= end; at += 4 * step) {
      const first = inline.always(
        v128.or(testItems<T>(at, bound, EQUAL, byRow), testItems<T>(at + step, bound, EQUAL, byRow)),
      );
      const second = inline.always(
        v128.or(testItems<T>(at + 2 * step, bound, EQUAL, byRow), testItems<T>(at + 3 * step, bound, EQUAL, byRow)),
      );
      if (v128.any_true(v128.or(first, second))) break;
      // Each vector narrows the space between the parts by its own size.
      const space = rest - smaller;
      smaller += inline.always(dealVector<T>(at, bound, rows, smaller, rest, byRow));
      rows = i32x4.add(rows, fours);
      smaller += inline.always(dealVector<T>(at + step, bound, rows, smaller, smaller + space - 16, byRow));
      rows = i32x4.add(rows, fours);
      smaller += inline.always(dealVector<T>(at + 2 * step, bound, rows, smaller, smaller + space - 32, byRow));
      rows = i32x4.add(rows, fours);
      smaller += inline.always(dealVector<T>(at + 3 * step, bound, rows, smaller, smaller + space - 48, byRow));
      rows = i32x4.add(rows, fours);
      rest = smaller + space - 64;
    }
    let row = i32x4.extract_lane(rows, 0);
    for (const stop = min(at + 4 * step, end); at < stop; at += sizeof<T>(), row++) {
      const value = v128.load_splat<T>(at);
      const less = width & i32x4.extract_lane(v128.lt<T>(value, bound), 0);
      const tie = width & i32x4.extract_lane(v128.eq<T>(value, bound), 0);
      put<T>(smaller, at, row, byRow);
      put<T>(equal, at, row, byRow);
      put<T>(rest - width, at, row, byRow);
      smaller += less;
      equal += tie;
      rest -= width - less - tie;
    }
    rows = i32x4.add(i32x4.splat(row), i32x4(0, 1, 2, 3));
  }
  memory.copy(smaller, ties, equal - ties);
  store<f64>(COUNT, load<f64>(COUNT) + <f64>length);
  store<f64>(BELOW, <f64>((smaller - into) / width));
  return <i32>((equal - ties) / width);
}

/**
 * Writes at `into` the values below `pivot` (their number goes to `BELOW`), its equals (whose number it returns) and
 * the rest; with `byRow`, their rows. It needs as much room again after them.
 */
export function deal<T>(start: usize, length: usize, pivot: f64, into: usize, byRow: bool): i32 {
  if (load<f64>(COUNT) === 0) writeOrders();
  if (byRow) return inline.always(dealWith<T>(start, length, pivot, into, true));
  return inline.always(dealWith<T>(start, length, pivot, into, false));
}
