// Loops over windows of text. A side is the address of its offsets and the `base` that they count from. `step` is 4,
// or 0 if the right side is one value. Reads and writes go up to 15 bytes past a value.

/** Negative, 0 or positive, in the order of the bytes. It chooses by masks, as V8 makes a branch of `select`. */
function compareValues(a: usize, aSize: i32, b: usize, bSize: i32): i32 {
  const longer = aSize - bSize;
  const shared = bSize + (longer & (longer >> 31));
  let at = 0;
  let alike: i32;
  do at += alike = ctz(~i8x16.bitmask(i8x16.eq(v128.load(a + at), v128.load(b + at))));
  while ((alike & 16 & ((at - shared) >> 31)) !== 0);
  const differs = (at - shared) >> 31;
  return ((<i32>load<u8>(a + at) - <i32>load<u8>(b + at)) & differs) | (longer & ~differs);
}

/** The commonest test, for a value that fits one vector, takes a third of the work. */
function findValue(bounds: usize, base: usize, sought: v128, size: i32, differs: i32, into: usize, end: usize): void {
  const own = (1 << size) - 1;
  let start = load<i32>(bounds);
  do {
    const next = load<i32>(bounds, 4);
    const unlike = i8x16.bitmask(i8x16.ne(v128.load(base + start), sought)) & own;
    store<u8>(into, i32((unlike | ((next - start) ^ size)) === 0) ^ differs);
    start = next;
    bounds += 4;
  } while (++into < end);
}

/** Writes a byte a row. Bits 0, 1 and 2 of `accepted` are the answers for less, equal and greater. */
export function compareText(
  left: usize,
  leftBase: usize,
  right: usize,
  rightBase: usize,
  step: usize,
  count: usize,
  accepted: i32,
  into: usize,
): void {
  const end = into + count;
  const size = load<i32>(right, 4) - load<i32>(right);
  if (step === 0 && size <= 16 && (accepted === 2 || accepted === 5))
    return findValue(left, leftBase, v128.load(rightBase + load<i32>(right)), size, accepted & 1, into, end);
  for (; into < end; into++, left += 4, right += step) {
    const a = load<i32>(left);
    const b = load<i32>(right);
    const order = inline.always(
      compareValues(leftBase + a, load<i32>(left, 4) - a, rightBase + b, load<i32>(right, 4) - b),
    );
    store<u8>(into, (accepted >> (i32(order >= 0) + i32(order > 0))) & 1);
  }
}

/** Copies the value whose offsets are at `bounds`, and returns the end of the copy. */
function copyValue(bounds: usize, base: usize, into: usize): usize {
  let from = base + load<i32>(bounds);
  const end = into + base + load<i32>(bounds, 4) - from;
  do {
    v128.store(into, v128.load(from));
    from += 16;
  } while ((into += 16) < end);
  return end;
}

/** Writes each left value and then its right one to `bytes`, and their ends, from `shift` on, to `ends`. */
export function joinText(
  left: usize,
  leftBase: usize,
  right: usize,
  rightBase: usize,
  step: usize,
  count: usize,
  bytes: usize,
  ends: usize,
  shift: usize,
): void {
  let into = bytes;
  for (const end = ends + 4 * count; ends < end; ends += 4, left += 4, right += step) {
    into = inline.always(copyValue(left, leftBase, into));
    into = inline.always(copyValue(right, rightBase, into));
    store<i32>(ends, into - bytes + shift);
  }
}

/**
 * Copies the values at `count` rising positions, as `joinText` does, until one lies past the window, which holds
 * `size` values from the position `first`. Returns how many it copied, or -1 if the positions do not rise.
 */
export function takeText(
  bounds: usize,
  base: usize,
  first: i32,
  size: i32,
  positions: usize,
  count: i32,
  bytes: usize,
  ends: usize,
  shift: usize,
): i32 {
  let into = bytes;
  let taken = 0;
  for (let previous = -1; taken < count; taken++) {
    const place = load<i32>(positions + 4 * taken) - first;
    if (place <= previous) return -1;
    if (place >= size) break;
    previous = place;
    into = inline.always(copyValue(bounds + 4 * place, base, into));
    store<i32>(ends + 4 * taken, into - bytes + shift);
  }
  return taken;
}
