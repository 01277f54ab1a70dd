/** Replaces doubles by `(x - origin) / span * width + start`. It rounds `length` up to an even number. */
export function rescaleRows(values: usize, length: usize, origin: f64, span: f64, width: f64, start: f64): void {
  const end = values + 8 * length;
  do {
    const share = f64x2.div(f64x2.sub(v128.load(values), f64x2.splat(origin)), f64x2.splat(span));
    v128.store(values, f64x2.add(f64x2.mul(share, f64x2.splat(width)), f64x2.splat(start)));
  } while ((values += 16) < end);
}
