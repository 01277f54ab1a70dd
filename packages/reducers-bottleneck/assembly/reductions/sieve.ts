// Rules out values as members of a set by a sketch of 15 bits, which equal values share.

/** The sign counts for nothing, so that the two zeros are alike. */
function sketchOfDouble(at: usize): usize {
  return <usize>((rotl<u64>(load<u64>(at) << 1, 31) * 0x9e3779b97f4a7c15) >> 49);
}

/** From the size and the first and last eight bytes. */
function sketchOf(start: usize, size: u32): usize {
  const spare = <u64>(64 - 8 * min<u32>(size, 8));
  const ends = (load<u64>(start) << spare) * 0xd6e8feb86659fd93 + (load<u64>(start + size - 8) >> spare);
  return <usize>((((ends & -(<u64>(size !== 0))) + size) * 0x9e3779b97f4a7c15) >> 49);
}

/** Sets the byte of `table` for each value, whose bytes are at `base` plus its offset. */
export function markSketches(offsets: usize, base: usize, count: usize, table: usize): void {
  for (const end = offsets + 4 * count; offsets < end; offsets += 4) {
    store<u8>(table + sketchOf(base + load<u32>(offsets), load<u32>(offsets, 4) - load<u32>(offsets)), 1);
  }
}

/** Lists the values whose byte of `table` is set, counting from `row`, and returns how many they are. */
export function sieveText(offsets: usize, base: usize, count: usize, table: usize, row: i32, into: usize): usize {
  const end = offsets + 4 * count;
  let offset = load<u32>(offsets);
  let found: usize = 0;
  do {
    const next = load<u32>(offsets, 4);
    if (load<u8>(table + inline.always(sketchOf(base + offset, next - offset)))) store<i32>(into + 4 * found++, row);
    offset = next;
    row++;
  } while ((offsets += 4) < end);
  return found;
}

/** `markSketches` for doubles. */
export function markDoubles(values: usize, count: usize, table: usize): void {
  for (const end = values + 8 * count; values < end; values += 8) store<u8>(table + sketchOfDouble(values), 1);
}

/** `sieveText` for doubles. */
export function sieveDoubles(values: usize, count: usize, table: usize, row: i32, into: usize): usize {
  const end = values + 8 * count;
  let found: usize = 0;
  do {
    if (load<u8>(table + inline.always(sketchOfDouble(values)))) store<i32>(into + 4 * found++, row);
    row++;
  } while ((values += 8) < end);
  return found;
}
