import { addExactly, present } from './lanes';

function addToGroup(slots: usize, id: i32, value: v128, ones: v128): void {
  inline.always(addExactly(slots + ((<usize>id) << 5), v128.and(f64x2.shuffle(value, ones, 0, 2), present(value))));
}

/**
 * Adds each double to the slot of its group: 32 bytes that hold the sum and the count, then their rounding
 * errors. Group -1 has the slot before `slots`.
 */
export function addToGroups(values: usize, ids: usize, length: usize, slots: usize): void {
  const ones = f64x2.splat(1);
  const end = ids + length * 4;
  // Eight ids are read before any store, since a processor may hold a load until it knows where earlier stores go.
  for (; ids + 32 <= end; ids += 32, values += 64) {
    const a = load<i64>(ids);
    const b = load<i64>(ids, 8);
    const c = load<i64>(ids, 16);
    const d = load<i64>(ids, 24);
    inline.always(addToGroup(slots, <i32>a, v128.load64_splat(values), ones));
    inline.always(addToGroup(slots, <i32>(a >> 32), v128.load64_splat(values, 8), ones));
    inline.always(addToGroup(slots, <i32>b, v128.load64_splat(values, 16), ones));
    inline.always(addToGroup(slots, <i32>(b >> 32), v128.load64_splat(values, 24), ones));
    inline.always(addToGroup(slots, <i32>c, v128.load64_splat(values, 32), ones));
    inline.always(addToGroup(slots, <i32>(c >> 32), v128.load64_splat(values, 40), ones));
    inline.always(addToGroup(slots, <i32>d, v128.load64_splat(values, 48), ones));
    inline.always(addToGroup(slots, <i32>(d >> 32), v128.load64_splat(values, 56), ones));
  }
  for (; ids < end; ids += 4, values += 8) addToGroup(slots, load<i32>(ids), v128.load64_splat(values), ones);
}
