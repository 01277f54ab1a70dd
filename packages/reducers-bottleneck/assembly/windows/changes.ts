import { data, end, rowsInWindow, toResult } from './round';

/** Compares each value with the one that has just left its window. */
function change(relative: bool): void {
  const bytes = rowsInWindow << 3;
  const shift = toResult;
  const stop = end;
  const one = f64x2.splat(1);
  let at = data;
  do {
    const own = v128.load(at);
    const earlier = v128.load(at - bytes);
    v128.store(at + shift, relative ? f64x2.sub(f64x2.div(own, earlier), one) : f64x2.sub(own, earlier));
  } while ((at += 16) < stop);
}

export function diff(): void {
  inline.always(change(false));
}

export function pctChange(): void {
  inline.always(change(true));
}
