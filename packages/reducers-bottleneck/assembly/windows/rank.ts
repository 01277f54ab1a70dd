import { data, end, least, rowsInWindow, toResult } from './round';

/** For short windows, counts the smaller and the equal values outright. The lanes are neighbouring rows here. */
export function moveRank(): void {
  const bytes = rowsInWindow << 3;
  let out = data + toResult;
  const one = f64x2.splat(1);
  const fewest = f64x2.splat(least);
  let count = f64x2.splat(0);
  for (let at = data - bytes; at < data; at += 8) count = f64x2.add(count, f64x2.splat(<f64>!isNaN(load<f64>(at))));
  for (let at = data; at < end; at += 16, out += 16) {
    const own = v128.load(at);
    const left = v128.load(at - bytes);
    const change = f64x2.sub(v128.and(one, f64x2.eq(own, own)), v128.and(one, f64x2.eq(left, left)));
    count = f64x2.add(
      f64x2.splat(f64x2.extract_lane(count, 1)),
      f64x2.add(change, f64x2(0, f64x2.extract_lane(change, 0))),
    );
    let smaller = i64x2.splat(0);
    let greater = smaller;
    for (let other = at - bytes + 8; other < at; other += 8) {
      const value = v128.load(other);
      smaller = i64x2.sub(smaller, f64x2.lt(value, own));
      greater = i64x2.sub(greater, f64x2.gt(value, own));
    }
    const lead = i64x2.sub(smaller, greater);
    const scaled = f64x2.div(
      f64x2.convert_low_i32x4_s(i32x4.shuffle(lead, lead, 0, 2, 0, 2)),
      f64x2.pmax(one, f64x2.sub(count, one)),
    );
    v128.store(out, v128.or(scaled, v128.or(f64x2.lt(count, fewest), f64x2.ne(own, own))));
  }
}
