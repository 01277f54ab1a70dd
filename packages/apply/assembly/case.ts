// Changes of case, in place in INPUT.
import { INPUT } from './areas';
import { boundOf } from './text';

/** Flips the case of the 26 letters from `first`. Returns whether all `size` bytes are ASCII. */
export function flipCase(size: i32, first: i32): bool {
  const end = INPUT + size;
  v128.store(end, i8x16.splat(0));
  let seen = i8x16.splat(0);
  for (let at = INPUT; at < end; at += 16) {
    const bytes = v128.load(at);
    const letters = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(<i8>first)), i8x16.splat(26));
    v128.store(at, v128.xor(bytes, v128.and(letters, i8x16.splat(0x20))));
    seen = v128.or(seen, bytes);
  }
  return i8x16.bitmask(seen) === 0;
}

/**
 * Replaces each wide character from byte `from` by its entry in `table`, a u16 for each code point that takes as
 * many bytes. Returns the place of the first whose entry is below 128, or `size`.
 */
export function mapWide(from: i32, size: i32, table: i32): i32 {
  for (let start = from; start < size; start += 16) {
    const bytes = v128.load(start, INPUT);
    let leads = i8x16.bitmask(i8x16.ge_u(bytes, i8x16.splat(<i8>0xc0))) & ((1 << min(size - start, 16)) - 1);
    for (; leads !== 0; leads &= leads - 1) {
      const at = start + ctz(leads);
      const lead = <i32>load<u8>(at, INPUT);
      const second = load<u8>(at, INPUT + 1) & 0x3f;
      if (lead < 0xe0) {
        const point = <i32>load<u16>(table + ((((lead & 0x1f) << 6) | second) << 1));
        if (point < 0x80) return at;
        store<u16>(at, 0x80c0 | (point >> 6) | ((point & 0x3f) << 8), INPUT);
      } else if (lead < 0xf0) {
        const third = load<u8>(at, INPUT + 2) & 0x3f;
        const point = <i32>load<u16>(table + ((((lead & 0xf) << 12) | ((<i32>second) << 6) | third) << 1));
        if (point < 0x80) return at;
        store<u16>(at, 0x80e0 | (point >> 12) | ((point & 0xfc0) << 2), INPUT);
        store<u8>(at, 0x80 | (point & 0x3f), INPUT + 2);
      } else if (lead !== 0xf0 || second !== 0x1f) {
        // U+1F000 to U+1FFFF, where the emoji are, has no letter or mark, and nothing with a case.
        return at;
      }
    }
  }
  return size;
}

function lettersAt(at: i32): v128 {
  return i8x16.lt_u(i8x16.sub(v128.or(v128.load(at), i8x16.splat(0x20)), i8x16.splat(0x61)), i8x16.splat(26));
}

/** In lower-case ASCII, raises the first letter of each value and, with `ofWords`, each that follows no letter. */
export function raiseInitials(count: i32, ofWords: bool): void {
  const base = INPUT - boundOf(0);
  // Backwards, so that no load waits for the store before it.
  for (let at = INPUT + ((boundOf(count) - boundOf(0)) & ~15); ofWords && at >= INPUT; at -= 16) {
    const initials = v128.andnot(lettersAt(at), lettersAt(at - 1));
    v128.store(at, v128.xor(v128.load(at), v128.and(initials, i8x16.splat(0x20))));
  }
  for (let i = 0; i < count; i++) {
    const first = <i32>load<u8>(base + boundOf(i));
    store<u8>(base + boundOf(i), first - ((<i32>(<u32>(first - 0x61) < 26)) << 5));
  }
}
