// Kernels that read a chunk at its own width and write a changed copy of it to `KEPT`.
import { addTo } from './lanes';
import { BELOW, COUNT, KEPT, SAMPLE } from './layout';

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

function replaceWith<T>(start: usize, length: usize, sought: v128, fill: v128, kind: i32): void {
  for (let at = start, out = KEPT; at < start + length * sizeof<T>(); at += 32, out += 32) {
    v128.store(out, v128.bitselect(fill, v128.load(at), inline.always(test<T>(at, sought, kind))));
    v128.store(out, v128.bitselect(fill, v128.load(at, 16), inline.always(test<T>(at + 16, sought, kind))), 16);
  }
}

/** Replaces each value that equals `old`, or each NaN if `old` is one. Both values must fit the type. */
export function replace<T>(start: usize, length: usize, old: f64, replacement: f64): void {
  const fill = v128.splat<T>(<T>replacement);
  if (isNaN(old)) inline.always(replaceWith<T>(start, length, fill, fill, GAP));
  else inline.always(replaceWith<T>(start, length, v128.splat<T>(<T>old), fill, EQUAL));
}

/** Each part of a dealt chunk has this many bytes. src/kernels/rearrange.ts mirrors it. */
const PART: usize = 10240;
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

/** An item goes to every part and only one of them grows, so no branch depends on which. The rest grows downwards. */
function dealWith<T>(at: usize, length: usize, pivot: f64, byRow: bool): i32 {
  const bound = v128.splat<T>(<T>pivot);
  const width = byRow ? 4 : sizeof<T>();
  const step = (16 / width) * sizeof<T>();
  const end = at + length * sizeof<T>();
  const lanes = i32x4(0, 1, 2, 3);
  let row = <i32>load<f64>(COUNT);
  let smaller = KEPT;
  let equal = KEPT + PART;
  let rest = KEPT + 3 * PART;
  while (at < end) {
    for (; sizeof<T>() >= 4 && at + step <= end; at += step, row += 4) {
      const ties = byRow ? inline.always(testFour<T>(at, bound, EQUAL)) : inline.always(test<T>(at, bound, EQUAL));
      if (v128.any_true(ties)) break;
      const less = byRow ? inline.always(testFour<T>(at, bound, LESS)) : inline.always(test<T>(at, bound, LESS));
      const mask = <usize>i32x4.bitmask(less);
      const items = i8x16.swizzle(
        byRow ? i32x4.add(i32x4.splat(row), lanes) : v128.load(at),
        v128.load(16 * mask, ORDERS),
      );
      v128.store(smaller, items);
      v128.store((rest -= 16), items);
      smaller += 4 * popcnt(mask);
      rest += 4 * popcnt(mask);
    }
    for (const stop = min(at + step, end); at < stop; at += sizeof<T>(), row++) {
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
  }
  addTo(COUNT, <f64>length);
  store<f64>(BELOW, <f64>((smaller - KEPT) / width));
  return <i32>((equal - KEPT - PART) / width);
}

/** Deals a chunk into three parts: below `pivot` (their number goes to `BELOW`), equal to it (returned), and the rest. */
export function deal<T>(start: usize, length: usize, pivot: f64, byRow: bool): i32 {
  if (load<f64>(COUNT) === 0) writeOrders();
  if (byRow) return inline.always(dealWith<T>(start, length, pivot, true));
  return inline.always(dealWith<T>(start, length, pivot, false));
}
