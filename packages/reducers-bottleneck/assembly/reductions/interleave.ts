/** Writes two rows of two neighbouring columns. */
function turnSquare<T>(left: v128, right: v128, into: usize, rowBytes: usize): void {
  const first = f64x2.shuffle(left, right, 0, 2);
  const second = f64x2.shuffle(left, right, 1, 3);
  if (sizeof<T>() === 8) {
    v128.store(into, first);
    v128.store(into + rowBytes, second);
  } else {
    v128.store64_lane(into, f32x4.demote_f64x2_zero(first), 0);
    v128.store64_lane(into + rowBytes, f32x4.demote_f64x2_zero(second), 0);
  }
}

function turnAll<T>(from: usize, columnBytes: usize, width: usize, rows: usize, into: usize): void {
  const rowBytes = width * sizeof<T>();
  for (let next: usize = 0; next < width; next += 2) {
    // An odd last column goes with the one before it.
    const column = min(next, width - 2);
    let left = from + column * columnBytes;
    let at = into + column * sizeof<T>();
    const end = left + 8 * rows;
    do {
      const right = left + columnBytes;
      inline.always(turnSquare<T>(v128.load(left), v128.load(right), at, rowBytes));
      inline.always(turnSquare<T>(v128.load(left, 16), v128.load(right, 16), at + 2 * rowBytes, rowBytes));
      at += 4 * rowBytes;
    } while ((left += 32) < end);
  }
}

/** Lays two or more columns of doubles out row by row, as floats of `size` bytes. It rounds `rows` up to a multiple of 4. */
export function interleave(from: usize, columnBytes: usize, width: usize, rows: usize, size: i32, into: usize): void {
  if (size === 8) turnAll<f64>(from, columnBytes, width, rows, into);
  else turnAll<f32>(from, columnBytes, width, rows, into);
}
