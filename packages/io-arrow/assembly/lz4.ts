// LZ4 blocks, copied sixteen bytes at a time. Each area needs that much room after its end.

const SHORTEST_MATCH: usize = 4;

/** Expands the block from `at` to `end` at `to`, and returns where it ends; or 0 if it is damaged or passes `limit`. */
export function expand(at: usize, end: usize, first: usize, to: usize, limit: usize): usize {
  while (at < end) {
    const token = <usize>load<u8>(at++);
    let size = token >> 4;
    if (size === 15) for (let more: usize = 255; more === 255 && at <= end; size += more) more = load<u8>(at++);
    if (at + size > end || to + size > limit) return 0;
    v128.store(to, v128.load(at));
    for (let done: usize = 16; done < size; done += 16) v128.store(to + done, v128.load(at + done));
    to += size;
    at += size;
    if (at === end) break;
    const distance = <usize>load<u16>(at);
    at += 2;
    size = SHORTEST_MATCH + (token & 15);
    if ((token & 15) === 15) for (let more: usize = 255; more === 255 && at <= end; size += more) more = load<u8>(at++);
    if (distance - 1 >= to - first || at > end || to + size > limit) return 0;
    const from = to - distance;
    // A match that overlaps its own output repeats it, so no step may be longer than the distance.
    if (distance >= 16)
      for (let done: usize = 0; done < size; done += 16) v128.store(to + done, v128.load(from + done));
    else if (distance >= 8)
      for (let done: usize = 0; done < size; done += 8) store<u64>(to + done, load<u64>(from + done));
    else for (let done: usize = 0; done < size; done++) store<u8>(to + done, load<u8>(from + done));
    to += size;
  }
  return to;
}
