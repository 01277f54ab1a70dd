import { present } from '../reductions/lanes';

/** Rounds doubles to floats, which compare twice as fast, and tells whether all of them stayed as they were. */
export function toFloats(from: usize, to: usize, into: usize): bool {
  let changed = i64x2.splat(0);
  for (let at = from; at < to; at += 16, into += 8) {
    const values = v128.load(at);
    const floats = f32x4.demote_f64x2_zero(values);
    v128.store64_lane(into, floats, 0);
    changed = v128.or(changed, v128.and(f64x2.ne(f64x2.promote_low_f32x4(floats), values), present(values)));
  }
  return !v128.any_true(changed);
}
