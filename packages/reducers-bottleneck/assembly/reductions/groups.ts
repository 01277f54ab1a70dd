import { addExactly, present } from './lanes';

function addToGroup(slots: usize, id: i32, value: v128, ones: v128): void {
  inline.always(addExactly(slots + ((<usize>id) << 5), v128.and(f64x2.shuffle(value, ones, 0, 2), present(value))));
}

function addAll<Id>(values: usize, ids: usize, length: usize, slots: usize): void {
  const ones = f64x2.splat(1);
  const end = ids + length * sizeof<Id>();
  // Eight ids are read before any store, since a processor may hold a load until it knows where earlier stores go.
  for (; ids + 8 * sizeof<Id>() <= end; ids += 8 * sizeof<Id>(), values += 64) {
    const a = <i32>load<Id>(ids);
    const b = <i32>load<Id>(ids, 1 * sizeof<Id>());
    const c = <i32>load<Id>(ids, 2 * sizeof<Id>());
    const d = <i32>load<Id>(ids, 3 * sizeof<Id>());
    const e = <i32>load<Id>(ids, 4 * sizeof<Id>());
    const f = <i32>load<Id>(ids, 5 * sizeof<Id>());
    const g = <i32>load<Id>(ids, 6 * sizeof<Id>());
    const h = <i32>load<Id>(ids, 7 * sizeof<Id>());
    inline.always(addToGroup(slots, a, v128.load64_splat(values), ones));
    inline.always(addToGroup(slots, b, v128.load64_splat(values, 8), ones));
    inline.always(addToGroup(slots, c, v128.load64_splat(values, 16), ones));
    inline.always(addToGroup(slots, d, v128.load64_splat(values, 24), ones));
    inline.always(addToGroup(slots, e, v128.load64_splat(values, 32), ones));
    inline.always(addToGroup(slots, f, v128.load64_splat(values, 40), ones));
    inline.always(addToGroup(slots, g, v128.load64_splat(values, 48), ones));
    inline.always(addToGroup(slots, h, v128.load64_splat(values, 56), ones));
  }
  for (; ids < end; ids += sizeof<Id>(), values += 8) addToGroup(slots, load<Id>(ids), v128.load64_splat(values), ones);
}

/**
 * Adds each double to the slot of its group: 32 bytes that hold the sum and the count, then their rounding
 * errors. Group -1 has the slot before `slots`. An id takes `width` bytes.
 */
export function addToGroups(values: usize, ids: usize, width: i32, length: usize, slots: usize): void {
  if (width === 2) addAll<i16>(values, ids, length, slots);
  else addAll<i32>(values, ids, length, slots);
}
