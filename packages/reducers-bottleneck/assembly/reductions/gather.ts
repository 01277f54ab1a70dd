function gatherWith<T>(table: usize, codes: usize, length: usize, into: usize, bits: u64): void {
  const mask = (u64(1) << bits) - 1;
  const end = into + length * sizeof<T>();
  do {
    const four = load<u64>(codes);
    store<T>(into, load<T>(table + <usize>(four & mask) * sizeof<T>()));
    store<T>(into, load<T>(table + <usize>((four >> bits) & mask) * sizeof<T>()), sizeof<T>());
    store<T>(into, load<T>(table + <usize>((four >> (2 * bits)) & mask) * sizeof<T>()), 2 * sizeof<T>());
    store<T>(into, load<T>(table + <usize>((four >> (3 * bits)) & mask) * sizeof<T>()), 3 * sizeof<T>());
    codes += <usize>bits / 2;
  } while ((into += 4 * sizeof<T>()) < end);
}

/** Looks up codes of one or two bytes. It may go three codes too far, so the memory must span the widest table. */
export function gather<T>(table: usize, codes: usize, width: i32, length: usize, into: usize): void {
  if (width === 1) inline.always(gatherWith<T>(table, codes, length, into, 8));
  else inline.always(gatherWith<T>(table, codes, length, into, 16));
}
