// Numbers keys in order of first appearance, with ids of 16 bits. src/kernels/numbering.ts mirrors the layout.

/** How many keys there are so far, and how many bytes of text are kept. */
const COUNT: usize = 0;
const KEPT_BYTES: usize = 4;
/** Sixteen bytes of ones, then sixteen of zeros. */
const MASKS: usize = 16;
/** For each slot an id, or -2 while it is free. */
const TABLE: usize = 1 << 20;
const FIRSTS: usize = TABLE + (1 << 18);
/** For each text key 32 bytes: its first 16, its size, and where the rest is kept. */
const KEYS: usize = FIRSTS + (1 << 17);
const TAILS: usize = KEYS + (1 << 20);
const TAIL_BYTES: usize = 1 << 21;

const MOST_KEYS = 32767;
const FREE = -2;
const GAP_SLOT = 65535;
const TEXT_SLOTS: u32 = 1 << 17;
/** A whole number added to this stands in the low bits of the sum. */
const TWO_52: f64 = 4503599627370496;

/** Gives a free slot the next id; -1 if there are too many. */
function addKey(slot: usize, row: i32): i32 {
  const id = load<i32>(COUNT);
  if (id === MOST_KEYS) return -1;
  store<i32>(COUNT, id + 1);
  store<i16>(slot * 2, id, TABLE);
  store<i32>(id * 4, row, FIRSTS);
  return id;
}

/** The nearest slot of each value, plus 2^52. `pmin` and `pmax` give their first operand if either is NaN. */
function nearestSlots(values: v128, shift: v128, first: v128, last: v128): v128 {
  return f64x2.pmin(f64x2.pmax(f64x2.add(values, shift), first), last);
}

/** All ones where a value is not that of its slot, unless it is NaN. */
function missesSlot(values: v128, slots: v128, shift: v128): v128 {
  const exact = f64x2.sub(slots, shift);
  return v128.or(f64x2.lt(exact, values), f64x2.gt(exact, values));
}

/**
 * Writes each double's distance from `least` in 16 bits. False if one is no whole number within reach.
 * The doubles are padded with NaN to a multiple of four.
 */
export function findSlots(values: usize, length: usize, least: f64, slots: usize): bool {
  const shift = f64x2.splat(TWO_52 - least);
  const first = f64x2.splat(TWO_52);
  const last = f64x2.splat(TWO_52 + GAP_SLOT - 1);
  const gap = f64x2.splat(TWO_52 + GAP_SLOT);
  let missed = f64x2.splat(0);
  const end = values + length * 8;
  // V8 would build the constants again in each turn of a loop that tests first.
  do {
    const a = v128.load(values);
    const b = v128.load(values, 16);
    const nearA = inline.always(nearestSlots(a, shift, first, last));
    const nearB = inline.always(nearestSlots(b, shift, first, last));
    missed = v128.or(
      missed,
      v128.or(inline.always(missesSlot(a, nearA, shift)), inline.always(missesSlot(b, nearB, shift))),
    );
    const four = i32x4.shuffle(f64x2.pmin(gap, nearA), f64x2.pmin(gap, nearB), 0, 2, 4, 6);
    v128.store64_lane(slots, i16x8.narrow_i32x4_u(four, four), 0);
    slots += 8;
  } while ((values += 32) < end);
  return !v128.any_true(missed);
}

/** Writes the slot of each pair of ids over the inner one. With `dropna`, a pair with a -1 gets the gap's. */
export function pairSlots(outer: usize, inner: usize, length: usize, width: i32, dropna: bool): void {
  const widths = i16x8.splat(<i16>width);
  const ones = i16x8.splat(1);
  const drops = i16x8.splat(-(<i16>dropna));
  const end = inner + length * 2;
  do {
    const first = v128.load(outer);
    const second = v128.load(inner);
    const slots = i16x8.add(i16x8.mul(first, widths), i16x8.add(second, ones));
    v128.store(inner, v128.or(slots, v128.and(drops, i16x8.shr_s(v128.or(first, second), 15))));
    outer += 16;
  } while ((inner += 16) < end);
}

function idOfSlot(slot: usize): u64 {
  return load<u16>(slot * 2, TABLE);
}

/** Replaces slots by their ids. `row` is that of the first. False once there are too many keys. */
export function numberSlots(slots: usize, length: usize, row: i32): bool {
  const end = slots + length * 2;
  for (let at = slots; at < end; at += 8) {
    const four =
      idOfSlot(load<u16>(at)) |
      (idOfSlot(load<u16>(at, 2)) << 16) |
      (idOfSlot(load<u16>(at, 4)) << 32) |
      (idOfSlot(load<u16>(at, 6)) << 48);
    // Only a free slot has its top bit set and its lowest clear.
    if (((four >> 15) & ~four & 0x0001000100010001) === 0) {
      store<u64>(at, four);
      continue;
    }
    for (let one = at; one < at + 8; one += 2) {
      const slot = <usize>load<u16>(one);
      const free = load<i16>(slot * 2, TABLE) === FREE;
      if (free && inline.always(addKey(slot, row + <i32>((one - slots) >> 1))) < 0) return false;
      store<i16>(one, load<i16>(slot * 2, TABLE));
    }
  }
  return true;
}

/** Up to 16 bytes, and zeros after them. */
function blockAt(at: usize, size: u32): v128 {
  return shortBlockAt(at, min<u32>(size, 16));
}

function shortBlockAt(at: usize, size: u32): v128 {
  return v128.and(v128.load(at), v128.load(16 - size, MASKS));
}

function mix(hash: u64, block: v128): u64 {
  hash = (hash ^ i64x2.extract_lane(block, 0)) * 0x9e3779b97f4a7c15;
  return (hash ^ (hash >> 32) ^ i64x2.extract_lane(block, 1)) * 0xd6e8feb86659fd93;
}

function sameTail(start: usize, size: u32, tail: usize): bool {
  for (let at: u32 = 16; at < size; at += 16) {
    if (v128.any_true(v128.xor(blockAt(start + at, size - at), v128.load(tail + at - 16)))) return false;
  }
  return true;
}

function addText(slot: usize, row: i32, start: usize, size: u32): i32 {
  let kept = load<usize>(KEPT_BYTES);
  const id = kept + size > TAIL_BYTES ? -1 : addKey(slot, row);
  if (id < 0) return id;
  v128.store(id * 32, blockAt(start, size), KEYS);
  store<u32>(id * 32, size, KEYS + 16);
  store<usize>(id * 32, TAILS + kept, KEYS + 20);
  for (let at: u32 = 16; at < size; at += 16, kept += 16) v128.store(kept, blockAt(start + at, size - at), TAILS);
  store<usize>(KEPT_BYTES, kept);
  return id;
}

function hashOfHead(head: v128, size: u32, seed: i32): u64 {
  return inline.always(mix(((<u64>size) << 32) + <u64>seed, head));
}

/**
 * Numbers values from `i` on while they are short and their first slot has them, and returns where that ends.
 * With no call in it, this loop keeps everything in registers.
 */
function numberKnownText(base: usize, offsets: usize, i: usize, length: usize, seed: i32, ids: usize): usize {
  let offset = load<u32>(offsets + i * 4);
  do {
    const size = load<u32>(offsets + i * 4, 4) - offset;
    if (size > 16) break;
    const head = inline.always(shortBlockAt(base + offset, size));
    const id = <i32>load<i16>(<usize>(inline.always(hashOfHead(head, size, seed)) >> 47) * 2, TABLE);
    if (id === FREE) break;
    if (v128.any_true(v128.xor(head, v128.load(id * 32, KEYS))) || load<u32>(id * 32, KEYS + 16) !== size) break;
    store<i16>(ids + i * 2, id);
    offset += size;
  } while (++i < length);
  return i;
}

/** Numbers text values, whose bytes are at `base` plus their offsets. False once there are too many to keep. */
export function numberText(base: usize, offsets: usize, length: usize, seed: i32, row: i32, ids: usize): bool {
  v128.store(MASKS, i8x16.splat(-1));
  v128.store(MASKS, i8x16.splat(0), 16);
  for (let i: usize = 0; i < length; i++) {
    const offset = load<u32>(offsets + i * 4);
    const size = load<u32>(offsets + i * 4, 4) - offset;
    const start = base + offset;
    const head = inline.always(blockAt(start, size));
    let hash = inline.always(hashOfHead(head, size, seed));
    for (let at: u32 = 16; at < size; at += 16) hash = mix(hash ^ (hash >> 29), blockAt(start + at, size - at));
    for (let slot = <u32>(hash >> 47); ; slot = (slot + 1) & (TEXT_SLOTS - 1)) {
      let id = <i32>load<i16>(slot * 2, TABLE);
      if (id === FREE) {
        id = addText(slot, row + <i32>i, start, size);
        if (id < 0) return false;
      } else if (
        v128.any_true(v128.xor(head, v128.load(id * 32, KEYS))) ||
        load<u32>(id * 32, KEYS + 16) !== size ||
        (size > 16 && !sameTail(start, size, load<usize>(id * 32, KEYS + 20)))
      ) {
        continue;
      }
      store<i16>(ids + i * 2, id);
      break;
    }
    if (size <= 16 && i + 1 < length) i = numberKnownText(base, offsets, i + 1, length, seed, ids) - 1;
  }
  return true;
}
