// A SIMD short cut for documents made of what the plain scanner has already seen. It knows keys and texts only
// from a cache that the scanner fills, so a hit needs no validation. Numbers, and texts that do not repeat, it checks
// itself. A value that it cannot settle is deferred to the scanner, and a document with anything else in it is left
// to the scanner whole.
// Every pointer is an address in the workspace that src/text/workspace.ts lays out.

const SPACE: u32 = 32;
const QUOTE: u32 = 34;
const COMMA: u32 = 44;
const MINUS: u32 = 45;
const POINT: u32 = 46;
const ZERO: u32 = 48;
const COLON: u32 = 58;
const OPEN_LIST: u32 = 91;
const BACKSLASH: u32 = 92;
const OPEN_OBJECT: u32 = 123;
const CLOSE_OBJECT: u32 = 125;

// As in src/text/kinds.ts.
const NULL = 0;
const BOOL = 1;
const SHORT = 2;
const LONG = 4;
const DECIMAL = 10;
const STRING = 11;
const SHORT_DIGITS: usize = 9;
/** Any integer of this many digits is safe. */
const SAFE_DIGITS: usize = 15;

// Flags of a path.
const OPENS = 1;
const HAS_LIST_MODES = 2;
const TEXTS_DIFFER = 4;

/** Sixteen bytes of ones and sixteen of zeros: a load from within them masks any length. */
const MASKS: usize = 1024;
/** Vectors are loaded, because V8 builds a constant one anew at each use. */
const QUOTES: usize = MASKS + 32;
const BACKSLASHES: usize = QUOTES + 16;

const SLOT_BITS = 16;
const MOST_PROBES = 8;
/** An entry is its owner, its size, a tag, a payload, and then its text padded with zeros. */
const ENTRY_HEAD: usize = 16;
/** A run ends soon after this many deferred values, so that a fault in one wastes little. */
const RUN_DEFERRALS: usize = 64;

/** For each path: the last document that had it, its field's tag or -1, and its flags. */
let paths: usize = 0;
let slots: usize = 0;
let arena: usize = 0;
let seed: u64 = 0;
let stamp = 0;
let cell: usize = 0;
/** For each deferred value: its cell, its start, its end and its document. */
let deferral: usize = 0;
let deferralsEnd: usize = 0;
/** The texts of the values that the pool must keep, end to end; and for each, its cell and its end. */
let keptText: usize = 0;
let keptPiece: usize = 0;

/** Forgets every key and text. */
export function reset(pathsAt: usize, slotsAt: usize, arenaAt: usize, randomSeed: u32): void {
  v128.store(MASKS, i8x16.splat(-1));
  v128.store(QUOTES, i8x16.splat(<i8>QUOTE));
  v128.store(BACKSLASHES, i8x16.splat(<i8>BACKSLASH));
  paths = pathsAt;
  slots = slotsAt;
  arena = arenaAt;
  seed = randomSeed;
  stamp = 0;
  memory.fill(slots, 0, 4 * ((1 << SLOT_BITS) + MOST_PROBES));
}

/** Steps of the hot loop, which must cost no call. They are methods because TypeScript tools allow `@inline` only there. */
class Step {
  @inline
  static masked(at: usize, size: usize): v128 {
    return v128.and(v128.load(at), v128.load(MASKS + 16 - size));
  }

  @inline
  static mix(hash: u64, bytes: v128): u64 {
    const low = (hash ^ i64x2.extract_lane(bytes, 0)) * 0x9e3779b97f4a7c15;
    return (rotl<u64>(low, 29) ^ i64x2.extract_lane(bytes, 1)) * 0xc2b2ae3d27d4eb4f;
  }

  @inline
  static slotOf(hash: u64): usize {
    return slots + 4 * <usize>(hash >>> (64 - SLOT_BITS));
  }

  /** The entry of a text, or 0. A short text in its first slot is found with no loop. */
  @inline
  static find(owner: i32, start: usize, size: usize): usize {
    if (size <= 16) {
      const bytes = Step.masked(start, size);
      const entry = load<u32>(Step.slotOf(Step.mix(seed + ((<u64>owner) << 32), bytes)));
      if (entry === 0) return 0;
      const head = (<u64>(<u32>owner)) | ((<u64>size) << 32);
      if (load<u64>(entry) === head && !v128.any_true(v128.xor(v128.load(entry, ENTRY_HEAD), bytes))) return entry;
    }
    return search(owner, start, size);
  }

  @inline
  static token(at: usize): usize {
    for (let byte = <u32>load<u8>(at); byte <= SPACE; byte = load<u8>(++at)) {
      if (byte !== SPACE && byte !== 10 && byte !== 13 && byte !== 9) break;
    }
    return at;
  }

  /** The address of the closing quote, or `end` or more. */
  @inline
  static stringEnd(at: usize, end: usize): usize {
    do {
      const bytes = v128.load(at);
      const stops = i8x16.bitmask(v128.or(i8x16.eq(bytes, v128.load(QUOTES)), i8x16.eq(bytes, v128.load(BACKSLASHES))));
      if (stops === 0) at += 16;
      else {
        at += ctz(stops);
        if (load<u8>(at) === QUOTE) break;
        at += 2;
      }
    } while (at < end);
    return at;
  }

  @inline
  static endsValue(byte: u32): bool {
    return <bool>((<i32>(byte === COMMA)) | (<i32>(byte === CLOSE_OBJECT)) | (<i32>(byte <= SPACE)));
  }

  @inline
  static push(tag: i32, payload: i32): void {
    store<i32>(cell, tag);
    store<i32>(cell, payload, 4);
    cell += 8;
  }

  /** The cell's payload is left to the caller, who gives the text its place in the pool. */
  @inline
  static keep(tag: i32, start: usize, size: usize): void {
    for (let done: usize = 0; done < size; done += 16) v128.store(keptText + done, v128.load(start + done));
    keptText += size;
    store<u32>(keptPiece, cell);
    store<u32>(keptPiece, keptText, 4);
    keptPiece += 8;
    Step.push(tag, 0);
  }

  /** How many of eight bytes, each less the digit zero, are digits before the first that is not. */
  @inline
  static digitsIn(word: u64): usize {
    return <usize>(ctz(((word + 0x7676767676767676) | word) & 0x8080808080808080) >> 3);
  }

  @inline
  static digitsEnd(at: usize): usize {
    for (let count: usize = 8; count === 8; at += count) count = Step.digitsIn(load<u64>(at) ^ 0x3030303030303030);
    return at;
  }

  /** Takes an integer of up to eight digits, all at once, and returns its end; or returns 0. */
  @inline
  static takeInteger(start: usize, negative: i32, tag: i32): usize {
    const first = start + negative;
    const word = load<u64>(first) ^ 0x3030303030303030;
    const count = Step.digitsIn(word);
    const padded = (<i32>((word & 0xff) === 0)) & (<i32>(count + negative > 1));
    if (padded | (<i32>(count === 0)) | (<i32>!Step.endsValue(load<u8>(first + count)))) return 0;
    const digits = word << (64 - 8 * <u64>count);
    const pairs = ((digits * 2561) >> 8) & 0x00ff00ff00ff00ff;
    const fours = ((pairs * 6553601) >> 16) & 0x0000ffff0000ffff;
    const value = <i32>((fours * 42949672960001) >> 32);
    Step.push(tag | (SHORT + negative), negative ? -value : value);
    return first + count;
  }
}

function firstSlot(owner: i32, start: usize, size: usize): usize {
  let hash = seed + ((<u64>owner) << 32);
  for (; size > 16; size -= 16, start += 16) hash = Step.mix(hash, v128.load(start));
  return Step.slotOf(Step.mix(hash, Step.masked(start, size)));
}

function sameText(text: usize, start: usize, size: usize): bool {
  for (; size > 16; size -= 16, start += 16, text += 16) {
    if (v128.any_true(v128.xor(v128.load(text), v128.load(start)))) return false;
  }
  return !v128.any_true(v128.xor(v128.load(text), Step.masked(start, size)));
}

function search(owner: i32, start: usize, size: usize): usize {
  const first = firstSlot(owner, start, size);
  for (let slot = first; slot < first + 4 * MOST_PROBES; slot += 4) {
    const entry = load<u32>(slot);
    if (entry === 0) break;
    if (load<i32>(entry) === owner && load<u32>(entry, 4) === size && sameText(entry + ENTRY_HEAD, start, size))
      return entry;
  }
  return 0;
}

/** Caches a valid key or value, if its slots are not all taken. Returns the address of the arena's free part. */
export function remember(owner: i32, start: usize, size: usize, tag: i32, payload: i32): usize {
  if (search(owner, start, size) !== 0) return arena;
  const first = firstSlot(owner, start, size);
  let slot = first;
  while (slot < first + 4 * MOST_PROBES && load<u32>(slot) !== 0) slot += 4;
  if (slot === first + 4 * MOST_PROBES) return arena;
  store<u32>(slot, arena);
  v128.store(arena, i32x4(owner, <i32>size, tag, payload));
  arena += ENTRY_HEAD;
  for (; size > 16; size -= 16, start += 16, arena += 16) v128.store(arena, v128.load(start));
  v128.store(arena, Step.masked(start, size));
  return (arena += 16);
}

/** Where a list or an object ends, unless its strings hold brackets: then the scanner finds the guess wrong. */
function nestedEnd(at: usize, end: usize): usize {
  const opening = v128.load8_splat(at);
  const closing = i8x16.splat(load<u8>(at) + 2);
  for (let depth = 0; at < end; at += 16) {
    const opens = i8x16.bitmask(i8x16.eq(v128.load(at), opening));
    for (let closes = i8x16.bitmask(i8x16.eq(v128.load(at), closing)); closes !== 0; closes &= closes - 1) {
      if (--depth + popcnt(opens & ((closes & -closes) - 1)) === 0) return at + ctz(closes) + 1;
    }
    depth += popcnt(opens);
  }
  return end;
}

/** Takes a decimal with no exponent, or a safe integer of nine digits or more, and returns its end; or returns 0. */
function takeNumber(start: usize, negative: i32, tag: i32): usize {
  const first = start + negative;
  const whole = Step.digitsEnd(first);
  const digits = whole - first;
  const stop = load<u8>(whole) === POINT ? Step.digitsEnd(whole + 1) : whole;
  if (digits === 0 || (digits > 1 && load<u8>(first) === ZERO) || stop === whole + 1) return 0;
  if (!Step.endsValue(load<u8>(stop))) return 0;
  if (stop > whole) Step.keep(tag | DECIMAL, start, stop - start);
  else if (digits < SHORT_DIGITS || digits > SAFE_DIGITS) return 0;
  else if (digits > SHORT_DIGITS) Step.keep(tag | (LONG + negative), start, stop - start);
  else {
    let value = 0;
    for (let at = first; at < stop; at++) value = 10 * value + load<u8>(at) - ZERO;
    Step.push(tag | (SHORT + negative), negative ? -value : value);
  }
  return stop;
}

/** Takes a string with no escape, and returns its end; or returns 0. */
function takePlainString(start: usize, tag: i32): usize {
  // The zero that ends the window stops this too.
  let at = start + 1;
  let stops = 0;
  for (; stops === 0; at += stops === 0 ? 16 : ctz(stops)) {
    const bytes = v128.load(at);
    const marks = v128.or(i8x16.eq(bytes, v128.load(QUOTES)), i8x16.eq(bytes, v128.load(BACKSLASHES)));
    stops = i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(<i8>SPACE))));
  }
  if (load<u8>(at) !== QUOTE) return 0;
  Step.keep(tag | STRING, start + 1, at - start - 1);
  return at + 1;
}

/** Takes or defers any other value and returns its end; or returns 0. */
function takeValue(start: usize, end: usize, tag: i32): usize {
  const word = load<u32>(start);
  const byte = word & 0xff;
  let stop = start;
  if (byte === QUOTE || (byte | 32) === OPEN_OBJECT) {
    stop = byte === QUOTE ? Step.stringEnd(start + 1, end) + 1 : nestedEnd(start, end);
    if (stop >= end) return 0;
    const entry = Step.find(tag, start, stop - start);
    if (entry !== 0) {
      Step.push(load<i32>(entry, 8), load<i32>(entry, 12));
      return stop;
    }
  } else if (word === 0x65757274 || word === 0x6c6c756e) {
    // true and null
    Step.push(tag | (word === 0x65757274 ? BOOL : NULL), 1);
    return start + 4;
  } else if (word === 0x736c6166 && load<u8>(start, 4) === 0x65) {
    // false
    Step.push(tag | BOOL, 0);
    return start + 5;
  } else {
    if (byte === MINUS && (stop = Step.takeInteger(start, 1, tag)) !== 0) return stop;
    if ((stop = takeNumber(start, <i32>(byte === MINUS), tag)) !== 0) return stop;
    for (stop = start; !Step.endsValue(load<u8>(stop));) stop++;
  }
  if (deferral === deferralsEnd) return 0;
  v128.store(deferral, i32x4(<i32>cell, <i32>start, <i32>stop, stamp));
  deferral += 16;
  Step.push(tag, 0);
  return stop;
}

/** Returns the object's end, or 0. */
function takeObject(at: usize, end: usize, parent: i32): usize {
  at = Step.token(at + 1);
  if (load<u8>(at) === CLOSE_OBJECT) return at + 1;
  while (load<u8>(at) === QUOTE) {
    const keyEnd = Step.stringEnd(at + 1, end);
    if (keyEnd >= end) break;
    const key = Step.find(~parent, at + 1, keyEnd - at - 1);
    if (key === 0) break;
    const id = load<i32>(key, 8);
    const path = paths + 16 * id;
    if (load<i32>(path) === stamp) break;
    store<i32>(path, stamp);
    at = Step.token(keyEnd + 1);
    if (load<u8>(at) !== COLON) break;
    const start = Step.token(at + 1);
    const byte = <u32>load<u8>(start);
    const tag = load<i32>(path, 4);
    at = byte - ZERO < 10 && tag >= 0 ? Step.takeInteger(start, 0, tag) : 0;
    if (at === 0) {
      const flags = load<i32>(path, 8);
      if (byte === OPEN_OBJECT && flags & OPENS) at = takeObject(start, end, id);
      else if (tag >= 0 && !(byte === OPEN_LIST && flags & HAS_LIST_MODES)) {
        if (flags & TEXTS_DIFFER && byte === QUOTE) at = takePlainString(start, tag);
        if (at === 0) at = takeValue(start, end, tag);
      }
      if (at === 0) break;
    }
    at = Step.token(at);
    if (load<u8>(at) === CLOSE_OBJECT) return at + 1;
    if (load<u8>(at) !== COMMA) break;
    at = Step.token(at + 1);
  }
  return 0;
}

/**
 * Takes up to `count` documents and returns how many. Each has a start and an end at `bounds`, `stride` bytes
 * apart, to which `shift` is added. `rowEnds` gets `used` plus the numbers written to `cells` so far. `state`
 * gets the count of deferred values, the stamp of the first document, whether one was left to the scanner, and the
 * count of `pieces`.
 */
export function take(
  bounds: usize,
  stride: usize,
  count: i32,
  shift: usize,
  cells: usize,
  used: i32,
  rowEnds: usize,
  deferrals: usize,
  mostDeferrals: usize,
  texts: usize,
  pieces: usize,
  state: usize,
): i32 {
  keptText = texts;
  keptPiece = pieces;
  cell = cells;
  deferral = deferrals;
  deferralsEnd = deferrals + 16 * mostDeferrals;
  store<i32>(state, stamp + 1, 4);
  let taken = 0;
  let refused = false;
  let kept = deferrals;
  for (; taken < count && kept < deferrals + 16 * RUN_DEFERRALS; taken++, bounds += stride) {
    stamp++;
    const start = Step.token(load<u32>(bounds) + shift);
    const end = load<u32>(bounds, 4) + shift;
    const stop = load<u8>(start) === OPEN_OBJECT ? takeObject(start, end, 0) : 0;
    refused = stop !== end && (stop === 0 || stop > end || Step.token(stop) < end);
    if (refused) break;
    store<i32>(rowEnds + 4 * taken, used + <i32>((cell - cells) >> 2));
    kept = deferral;
  }
  store<u32>(state, (kept - deferrals) >> 4);
  store<i32>(state, refused, 8);
  store<u32>(state, (keptPiece - pieces) >> 3, 12);
  return taken;
}
