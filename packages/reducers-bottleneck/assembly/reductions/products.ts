// Products: of the values, and of their deviations for skewness, kurtosis and correlation.
import { addTo, countOfLanes, firstPair, present, sumOfLanes } from './lanes';
import { COUNT, PRODUCTS, SUM } from './layout';

/** Puts the sums of the first four powers of `value - centre` in `PRODUCTS`. */
export function sumPowers<T>(at: usize, length: usize, centre: f64): void {
  const end = at + length * sizeof<T>();
  const centres = f64x2.splat(centre);
  let first = f64x2.splat(0);
  let second = first;
  let third = first;
  let fourth = first;
  for (; at < end; at += 2 * sizeof<T>()) {
    const values = firstPair<T>(at);
    let deviations = v128.and(f64x2.sub(values, centres), present(values));
    if (at + sizeof<T>() === end) deviations = f64x2.replace_lane(deviations, 1, 0);
    const squares = f64x2.mul(deviations, deviations);
    first = f64x2.add(first, deviations);
    second = f64x2.add(second, squares);
    third = f64x2.add(third, f64x2.mul(squares, deviations));
    fourth = f64x2.add(fourth, f64x2.mul(squares, squares));
  }
  store<f64>(PRODUCTS, sumOfLanes(first));
  store<f64>(PRODUCTS + 8, sumOfLanes(second));
  store<f64>(PRODUCTS + 16, sumOfLanes(third));
  store<f64>(PRODUCTS + 24, sumOfLanes(fourth));
}

/** Over the complete pairs of two runs of doubles, puts in `PRODUCTS` the count and the sums of x, y, xx, yy and xy. */
export function sumPairs(xs: usize, ys: usize, length: usize, centreX: f64, centreY: f64): void {
  store<f64>(xs + length * 8, NaN);
  const centresX = f64x2.splat(centreX);
  const centresY = f64x2.splat(centreY);
  let counts = i64x2.splat(0);
  let sumX = f64x2.splat(0);
  let sumY = sumX;
  let xx = sumX;
  let yy = sumX;
  let xy = sumX;
  for (let offset: usize = 0; offset < length * 8; offset += 16) {
    let x = f64x2.sub(v128.load(xs + offset), centresX);
    let y = f64x2.sub(v128.load(ys + offset), centresY);
    const complete = v128.and(present(x), present(y));
    x = v128.and(x, complete);
    y = v128.and(y, complete);
    counts = i64x2.sub(counts, complete);
    sumX = f64x2.add(sumX, x);
    sumY = f64x2.add(sumY, y);
    xx = f64x2.add(xx, f64x2.mul(x, x));
    yy = f64x2.add(yy, f64x2.mul(y, y));
    xy = f64x2.add(xy, f64x2.mul(x, y));
  }
  store<f64>(PRODUCTS, <f64>countOfLanes(counts));
  store<f64>(PRODUCTS + 8, sumOfLanes(sumX));
  store<f64>(PRODUCTS + 16, sumOfLanes(sumY));
  store<f64>(PRODUCTS + 24, sumOfLanes(xx));
  store<f64>(PRODUCTS + 32, sumOfLanes(yy));
  store<f64>(PRODUCTS + 40, sumOfLanes(xy));
}

/** Multiplies `SUM` by each value in turn: in any other order, the product would round and overflow differently. */
export function multiply<T>(at: usize, length: usize): void {
  const end = at + length * sizeof<T>();
  const ones = f64x2.splat(f64(length > 0));
  let product = load<f64>(COUNT) === 0 ? 1 : load<f64>(SUM);
  for (; at < end; at += 2 * sizeof<T>()) {
    const values = firstPair<T>(at);
    const factors = v128.bitselect(values, ones, present(values));
    product *= f64x2.extract_lane(factors, 0);
    if (at + sizeof<T>() < end) product *= f64x2.extract_lane(factors, 1);
  }
  addTo(COUNT, <f64>length);
  store<f64>(SUM, product);
}
