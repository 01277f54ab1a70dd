// Text operations on a window of UTF-8 values. Value i is bytes OFFSETS[i] - OFFSETS[0] up to the next of INPUT.
// A kernel that makes text writes it to OUTPUT, writes each value's end plus `shift` to RESULTS, and returns the size.
import { INPUT, OFFSETS, OUTPUT, PATTERN, REPLACEMENT, RESULTS, TABLE } from './areas';

export function boundOf(value: i32): i32 {
  return load<i32>(value << 2, OFFSETS);
}

function isContinuation(at: i32): bool {
  return load<i8>(at) < -64;
}

function isAscii(end: i32): bool {
  v128.store(end, i8x16.splat(0));
  let seen = i8x16.splat(0);
  for (let at = INPUT; at < end; at += 16) seen = v128.or(seen, v128.load(at));
  return i8x16.bitmask(seen) === 0;
}

/** Steps of the hot loops, which must cost no call. TypeScript tools allow `@inline` only on methods. */
class Step {
  /** Most values fit the first two vectors, which leaves no loop to mispredict. */
  @inline static copy(into: i32, start: i32, end: i32): i32 {
    v128.store(into, v128.load(start));
    v128.store(into, v128.load(start, 16), 16);
    for (let at = 32; at < end - start; at += 16) v128.store(into + at, v128.load(start + at));
    return into + end - start;
  }

  @inline static asciiByteOf(start: i32, end: i32, index: i32): i32 {
    return index < 0 ? max(end + index, start) : min(start + index, end);
  }

  @inline static matches(at: i32, other: i32, size: i32): bool {
    let i = 0;
    while (i < size && load<u8>(at + i) === load<u8>(other + i)) i++;
    return i === size;
  }

  /** The first place from `at` where PATTERN lies wholly before `end`, or `end`. Its ends are tried at 32 places at once. */
  @inline static find(at: i32, end: i32, size: i32, heads: v128, tails: v128): i32 {
    const stop = end - size + 1;
    while (at < stop) {
      const last = at + size - 1;
      const low = v128.and(i8x16.eq(v128.load(at), heads), i8x16.eq(v128.load(last), tails));
      const high = v128.and(i8x16.eq(v128.load(at, 16), heads), i8x16.eq(v128.load(last, 16), tails));
      const skipped = ctz(i8x16.bitmask(low) | (i8x16.bitmask(high) << 16));
      at += skipped;
      if (skipped === 32 || at >= stop) continue;
      if (size <= 2 || Step.matches(at, PATTERN, size)) return at;
      at++;
    }
    return end;
  }
}

/** Writes the number of code points of each value to RESULTS. */
export function countPoints(count: i32): void {
  const base = INPUT - boundOf(0);
  for (let at = 0; at < count << 2; at += 16) {
    v128.store(at, i32x4.sub(v128.load(at, OFFSETS + 4), v128.load(at, OFFSETS)), RESULTS);
  }
  if (isAscii(base + boundOf(count))) return;
  for (let i = 0; i < count; i++) {
    const end = base + boundOf(i + 1);
    let points = 0;
    for (let at = base + boundOf(i); at < end; at += 16) {
      const leads = i8x16.bitmask(i8x16.ge_s(v128.load(at), i8x16.splat(-64)));
      points += popcnt(leads & ((1 << min(end - at, 16)) - 1));
    }
    store<i32>(i << 2, points, RESULTS);
  }
}

/** The byte at which code point `index` of a value begins; a negative index counts from the end. */
function byteOf(start: i32, end: i32, index: i32): i32 {
  let at = index < 0 ? end : start;
  for (let left = index; left > 0 && at < end; left--) for (at++; at < end && isContinuation(at);) at++;
  for (let left = index; left < 0 && at > start; left++) for (at--; isContinuation(at);) at--;
  return at;
}

/** Keeps code points `from` up to `to`. */
export function slice(count: i32, shift: i32, from: i32, to: i32): i32 {
  const base = INPUT - boundOf(0);
  const ascii = isAscii(base + boundOf(count));
  let into = OUTPUT;
  for (let i = 0; i < count; i++) {
    const start = base + boundOf(i);
    const end = base + boundOf(i + 1);
    const first = ascii ? Step.asciiByteOf(start, end, from) : byteOf(start, end, from);
    const last = ascii ? Step.asciiByteOf(start, end, to) : byteOf(start, end, to);
    into = Step.copy(into, first, max(first, last));
    store<i32>(i << 2, into - OUTPUT + shift, RESULTS);
  }
  return into - OUTPUT;
}

/** Whether the character from `start` up to `end` is among the `size` bytes of PATTERN. */
function isListed(start: i32, end: i32, size: i32): bool {
  for (let at = PATTERN; at < PATTERN + size; at++) if (Step.matches(at, start, end - start)) return true;
  return false;
}

/** Where a value starts without the characters of PATTERN. */
function stripStart(start: i32, end: i32, size: i32): i32 {
  while (start < end) {
    const next = byteOf(start, end, 1);
    if (!isListed(start, next, size)) break;
    start = next;
  }
  return start;
}

function stripEnd(start: i32, end: i32, size: i32): i32 {
  while (start < end) {
    const previous = byteOf(start, end, -1);
    if (!isListed(previous, end, size)) break;
    end = previous;
  }
  return end;
}

/** Drops the characters of PATTERN, which has `size` bytes, from the `left` and the `right`. */
export function strip(count: i32, shift: i32, size: i32, left: bool, right: bool): i32 {
  // For each side, a table of the bytes that such a character can have there.
  memory.fill(TABLE, 0, 512);
  for (let at = 0; at < size; at++) {
    store<bool>(load<u8>(at, PATTERN), left, TABLE);
    store<bool>(load<u8>(at, PATTERN), right, TABLE + 256);
  }
  const base = INPUT - boundOf(0);
  // Only wide characters need calls, and a loop with no call keeps its variables in registers.
  if (!isAscii(base + boundOf(count))) return stripAny(count, shift, size);
  let into = OUTPUT;
  for (let i = 0; i < count; i++) {
    let start = base + boundOf(i);
    let end = base + boundOf(i + 1);
    while (load<u8>(load<u8>(start), TABLE) !== 0 && start < end) start++;
    while (load<u8>(load<u8>(end - 1), TABLE + 256) !== 0 && start < end) end--;
    into = Step.copy(into, start, end);
    store<i32>(i << 2, into - OUTPUT + shift, RESULTS);
  }
  return into - OUTPUT;
}

function stripAny(count: i32, shift: i32, size: i32): i32 {
  const base = INPUT - boundOf(0);
  let into = OUTPUT;
  for (let i = 0; i < count; i++) {
    let start = base + boundOf(i);
    let end = base + boundOf(i + 1);
    if (load<bool>(load<u8>(start), TABLE)) start = stripStart(start, end, size);
    if (load<bool>(load<u8>(end - 1), TABLE + 256)) end = stripEnd(start, end, size);
    into = Step.copy(into, start, end);
    store<i32>(i << 2, into - OUTPUT + shift, RESULTS);
  }
  return into - OUTPUT;
}

/** Writes a byte for each value to RESULTS: whether it contains PATTERN, which has `size` bytes. */
export function contains(count: i32, size: i32): void {
  const base = INPUT - boundOf(0);
  const heads = v128.load8_splat(PATTERN);
  const tails = v128.load8_splat(PATTERN + size - 1);
  for (let i = 0; i < count; i++) {
    const end = base + boundOf(i + 1);
    store<bool>(i, Step.find(base + boundOf(i), end, size, heads, tails) < end, RESULTS);
  }
}

/** Writes a byte for each value to RESULTS: whether it begins, or else ends, with PATTERN, which has `size` bytes. */
export function hasAffix(count: i32, size: i32, atStart: bool): void {
  const base = INPUT - boundOf(0);
  const head = v128.load(PATTERN);
  const wanted = (1 << min(size, 16)) - 1;
  for (let i = 0; i < count; i++) {
    const start = base + boundOf(i);
    const latest = base + boundOf(i + 1) - size;
    const at = atStart ? start : latest;
    const found = i32(latest >= start) & i32((i8x16.bitmask(i8x16.eq(v128.load(at), head)) & wanted) === wanted);
    store<bool>(i, size > 16 ? found !== 0 && Step.matches(at, PATTERN, size) : found !== 0, RESULTS);
  }
}

function needsEscapes(end: i32): bool {
  v128.store(end, i8x16.splat(0x20));
  let found = i8x16.splat(0);
  for (let at = INPUT; at < end; at += 16) {
    const bytes = v128.load(at);
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(0x22)), i8x16.eq(bytes, i8x16.splat(0x5c)));
    found = v128.or(found, v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(0x20))));
  }
  return v128.any_true(found);
}

/** The bytes `["` and `"]`. */
const LIST_START: u16 = 0x225b;
const LIST_END: u16 = 0x5d22;

/** Replaces PATTERN by REPLACEMENT. With `asList`, wraps each value as a JSON list, or gives -1 if one needs escapes. */
export function replace(count: i32, shift: i32, size: i32, newSize: i32, asList: bool): i32 {
  const base = INPUT - boundOf(0);
  if (asList && needsEscapes(base + boundOf(count))) return -1;
  const heads = v128.load8_splat(PATTERN);
  const tails = v128.load8_splat(PATTERN + size - 1);
  const margin = asList ? 2 : 0;
  let into = OUTPUT;
  for (let i = 0; i < count; i++) {
    const end = base + boundOf(i + 1);
    store<u16>(into, LIST_START);
    into += margin;
    for (let at = base + boundOf(i); ;) {
      const match = Step.find(at, end, size, heads, tails);
      into = Step.copy(into, at, match);
      if (match === end) break;
      into = Step.copy(into, REPLACEMENT, REPLACEMENT + newSize);
      at = match + size;
    }
    store<u16>(into, LIST_END);
    into += margin;
    store<i32>(i << 2, into - OUTPUT + shift, RESULTS);
  }
  return into - OUTPUT;
}

/** The bytes `","`. */
const LIST_COMMA: u32 = 0x222c22;

/** Makes each value a JSON list of its runs of other than white space, or gives -1 if one is wide or needs escapes. */
export function listWords(count: i32, shift: i32): i32 {
  const base = INPUT - boundOf(0);
  let into = OUTPUT;
  for (let i = 0; i < count; i++) {
    const end = base + boundOf(i + 1);
    const list = into;
    store<u16>(into, LIST_START);
    into += 2;
    for (let at = base + boundOf(i); at < end; at++) {
      const word = at;
      for (let plain = 16; plain === 16 && at < end; at += plain) {
        const bytes = v128.load(at);
        const marks = v128.or(i8x16.eq(bytes, i8x16.splat(0x22)), i8x16.eq(bytes, i8x16.splat(0x5c)));
        plain = ctz(i8x16.bitmask(v128.or(marks, i8x16.le_s(bytes, i8x16.splat(0x20)))) | 0x10000);
      }
      if (at < end && load<u8>(at) !== 0x20 && <u32>(<i32>load<u8>(at) - 9) > 4) return -1;
      if (at === word) continue;
      into = Step.copy(into, word, min(at, end));
      store<u32>(into, LIST_COMMA);
      into += 3;
    }
    // The bracket replaces the last `,"`, or the first quote of an empty list.
    into = max(into - 2, list + 1);
    store<u8>(into++, 0x5d);
    store<i32>(i << 2, into - OUTPUT + shift, RESULTS);
  }
  return into - OUTPUT;
}
