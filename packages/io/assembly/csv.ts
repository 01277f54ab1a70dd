// SIMD twins of the CSV reader's plain loops. They take only regular input and leave the rest to those loops.
// Every pointer is an address in the workspace that src/csv/workspace.ts lays out, with slack after each area.

import { prepareNumbers } from './csv-numbers';

export { numbers } from './csv-numbers';

const LF: u8 = 10;
const CR: u8 = 13;
const APOSTROPHE: u8 = 39;

/** 512 shuffles of 8 bytes, by a mask of quotes and, in bit 8, whether a pair is half read. */
const SHUFFLES: usize = 1024;
/** For each shuffle, the number of bytes that it keeps. */
const KEPT: usize = SHUFFLES + 512 * 8;
/** Vectors that loops load once, because V8 builds a constant vector anew at each use. */
const LFS: usize = KEPT + 512;
const CRS: usize = LFS + 16;

export function prepare(): void {
  v128.store(LFS, i8x16.splat(LF));
  v128.store(CRS, i8x16.splat(CR));
  prepareNumbers();
  for (let key: usize = 0; key < 512; key++) {
    let second = key >> 8;
    let kept: usize = 0;
    for (let lane: usize = 0; lane < 8; lane++) {
      const isQuote = (key >> lane) & 1;
      if (!(isQuote & second)) store<u8>(SHUFFLES + 8 * key + kept++, <u8>lane);
      second ^= isQuote;
    }
    store<u8>(KEPT + key, <u8>kept);
  }
}

function maskOf(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = i8x16.bitmask(a) | (i8x16.bitmask(b) << 16);
  const high = i8x16.bitmask(c) | (i8x16.bitmask(d) << 16);
  return (<u64>(<u32>low)) | ((<u64>(<u32>high)) << 32);
}

function breaksIn(bytes: v128, lfs: v128, crs: v128): v128 {
  return v128.or(i8x16.eq(bytes, lfs), i8x16.eq(bytes, crs));
}

/** Bit i is set if an odd number of bits up to i are. */
function prefixXor(bits: u64): u64 {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

/** Whether a row of one field that starts with this byte may be blank, or a Markdown code fence. */
function needsLook(first: u32, width: i32): bool {
  return first <= 32 || (width > 1 && (first === 96 || first === 126));
}

/**
 * Notes the bounds of each cell, and each row's line, up to the first row that is incomplete, too long, empty
 * or oddly quoted. Returns the number of rows, and stores the next address and line at `state`, where it also
 * finds the first. A row of no more than `emptyBytes` a field counts as empty.
 */
export function scan(
  state: usize,
  end: usize,
  sep: i32,
  quote: i32,
  width: i32,
  emptyBytes: i32,
  cells: usize,
  lines: usize,
  maxRows: i32,
): i32 {
  const seps = i8x16.splat(<i8>sep);
  const quotes = i8x16.splat(<i8>quote);
  const lfs = v128.load(LFS);
  const crs = v128.load(CRS);
  let rowStart = <usize>load<i32>(state);
  let cellStart = rowStart;
  let line = load<i32>(state, 4);
  let rowLine = line;
  let rows = 0;
  let column = 0;
  let inside: u64 = 0;
  let afterBoundary: u64 = 1;
  let afterClosing: u64 = 0;
  let regular = true;
  for (let base = rowStart; regular && base < end; base += 64) {
    const a = v128.load(base);
    const b = v128.load(base, 16);
    const c = v128.load(base, 32);
    const d = v128.load(base, 48);
    const quoteBits = maskOf(i8x16.eq(a, quotes), i8x16.eq(b, quotes), i8x16.eq(c, quotes), i8x16.eq(d, quotes));
    const sepBits = maskOf(i8x16.eq(a, seps), i8x16.eq(b, seps), i8x16.eq(c, seps), i8x16.eq(d, seps));
    const breakBits = maskOf(
      breaksIn(a, lfs, crs),
      breaksIn(b, lfs, crs),
      breaksIn(c, lfs, crs),
      breaksIn(d, lfs, crs),
    );
    const quoted = prefixXor(quoteBits) ^ inside;
    const opening = quoteBits & quoted;
    const closing = quoteBits & ~quoted;
    const delimiters = (sepBits | breakBits) & ~quoted;
    const boundaries = delimiters | closing;
    let stops = opening & ~((boundaries << 1) | afterBoundary);
    stops |= ((closing << 1) | afterClosing) & ~(delimiters | opening);
    const left = <u64>(end - base);
    if (left < 64) stops |= (<u64>1) << left;
    inside = <u64>((<i64>quoted) >> 63);
    afterBoundary = boundaries >> 63;
    afterClosing = closing >> 63;
    regular = stops === 0;

    for (let marks = (delimiters | breakBits) & ((stops & (0 - stops)) - 1); marks !== 0; marks &= marks - 1) {
      const bit = ctz(marks);
      const at = base + <usize>bit;
      const isBreak = (breakBits >> bit) & 1;
      if (isBreak) {
        if (load<u8>(at) === LF && load<u8>(at - 1) === CR && at > <usize>load<i32>(state)) continue;
        line++;
        if ((quoted >> bit) & 1) continue;
      }
      if (column < width) {
        store<i32>(cells, <i32>cellStart);
        store<i32>(cells, <i32>at, 4);
        cells += 8;
      } else if (at > cellStart) {
        regular = false;
        break;
      }
      column++;
      cellStart = at + 1;
      if (!isBreak) continue;
      const isCr = load<u8>(at) === CR;
      if (
        (column === 1 && needsLook(load<u8>(rowStart), width)) ||
        <i32>(cellStart - rowStart) <= column * (emptyBytes + 1) ||
        (isCr && cellStart === end)
      ) {
        regular = false;
        break;
      }
      for (; column < width; column++, cells += 8) store<i64>(cells, 0);
      if (isCr && load<u8>(cellStart) === LF) cellStart++;
      store<i32>(lines + 4 * rows, rowLine);
      rowLine = line;
      rowStart = cellStart;
      column = 0;
      if (++rows === maxRows) {
        regular = false;
        break;
      }
    }
  }
  store<i32>(state, <i32>rowStart);
  store<i32>(state, rowLine, 4);
  return rows;
}

/** Copies the inside of a quoted cell without the second quote of each pair. Returns the end of the copy. */
function unescape(from: usize, end: usize, into: usize, quotes: v128): usize {
  let second: usize = 0;
  for (; from < end; from += 16) {
    const bytes = v128.load(from);
    const left = min<usize>(end - from, 16);
    const mask = <usize>(i8x16.bitmask(i8x16.eq(bytes, quotes)) & ((1 << (<i32>left)) - 1));
    const low = (mask & 255) | (second << 8);
    const high = (mask >> 8) | ((popcnt(low) & 1) << 8);
    second = popcnt(high) & 1;
    v128.store64_lane(into, i8x16.swizzle(bytes, v128.load64_zero(8 * low, SHUFFLES)), 0);
    into += <usize>load<u8>(low, KEPT);
    v128.store64_lane(into, i8x16.swizzle(v128.load64_zero(from, 8), v128.load64_zero(8 * high, SHUFFLES)), 0);
    into += <usize>load<u8>(high, KEPT) - (16 - left);
  }
  return into;
}

/**
 * Copies one column's cells that are not empty to `text`, with their `offsets` and the rows `present`.
 * Returns their number, or -1 if one starts with an apostrophe, which may be an escape.
 */
export function gather(
  cells: usize,
  stride: usize,
  rows: i32,
  quote: i32,
  text: usize,
  offsets: usize,
  present: usize,
): i32 {
  const quotes = i8x16.splat(<i8>quote);
  let into = text;
  let count = 0;
  store<i32>(offsets, 0);
  for (let row = 0; row < rows; row++, cells += stride) {
    const start = <usize>load<i32>(cells);
    const end = <usize>load<i32>(cells, 4);
    if (start === end) continue;
    if (<i32>load<u8>(start) === quote) {
      if (load<u8>(start, 1) === APOSTROPHE) return -1;
      into = unescape(start + 1, end - 1, into, quotes);
    } else {
      if (load<u8>(start) === APOSTROPHE) return -1;
      v128.store(into, v128.load(start));
      v128.store(into, v128.load(start, 16), 16);
      for (let done: usize = 32; start + done < end; done += 16) v128.store(into + done, v128.load(start + done));
      into += end - start;
    }
    store<i32>(present + 4 * count, row);
    store<i32>(offsets + 4 * ++count, <i32>(into - text));
  }
  return count;
}

function sameBytes(a: usize, b: usize, size: i32): bool {
  for (; size > 16; size -= 16, a += 16, b += 16) {
    if (v128.any_true(v128.xor(v128.load(a), v128.load(b)))) return false;
  }
  return (i8x16.bitmask(i8x16.ne(v128.load(a), v128.load(b))) & ((1 << size) - 1)) === 0;
}

function hashOf(at: usize, size: i32): u32 {
  let hash = <u64>size;
  for (; size > 8; size -= 8, at += 8) hash = rotl<u64>((hash ^ load<u64>(at)) * 0x9e3779b97f4a7c15, 29);
  const unused: u64 = 64 - 8 * size;
  const last = size > 0 ? load<u64>(at) << unused : 0;
  hash = (hash ^ last ^ (last >> 32)) * 0x9e3779b97f4a7c15;
  return <u32>(((hash ^ (hash >> 32)) * 0xc2b2ae3d27d4eb4f) >> 40);
}

/** Colliding values are not worth a dictionary. */
const MAX_PROBES = 48;

/**
 * Turns gathered text into 16-bit `codes`, and leaves its distinct values at the start of `text` and `offsets`.
 * Returns their number; or -1, with the text unchanged, if there are more than `most`.
 */
export function intern(text: usize, offsets: usize, count: i32, most: i32, codes: usize, table: usize): i32 {
  const mask = (4 << (31 - clz(most))) - 1;
  const firsts = table + 2 * (mask + 1);
  memory.fill(table, 0, 2 * (mask + 1));
  let distinct = 0;
  let lastSize = -1;
  let lastCode = 0;
  for (let i = 0; i < count; i++) {
    const start = load<i32>(offsets + 4 * i);
    const size = load<i32>(offsets + 4 * i, 4) - start;
    if (size === lastSize && sameBytes(text + start, text + start - size, size)) {
      store<u16>(codes + 2 * i, <u16>lastCode);
      continue;
    }
    let slot = hashOf(text + start, size) & mask;
    let code = <i32>load<u16>(table + 2 * slot) - 1;
    for (let probes = 0; code >= 0; probes++) {
      const known = firsts + 8 * code;
      if (load<i32>(known, 4) === size && sameBytes(text + start, text + load<i32>(known), size)) break;
      if (probes === MAX_PROBES) return -1;
      slot = (slot + 1) & mask;
      code = <i32>load<u16>(table + 2 * slot) - 1;
    }
    if (code < 0) {
      if (distinct === most) return -1;
      code = distinct++;
      store<u16>(table + 2 * slot, <u16>distinct);
      store<i32>(firsts + 8 * code, start);
      store<i32>(firsts + 8 * code, size, 4);
    }
    store<u16>(codes + 2 * i, <u16>code);
    lastSize = size;
    lastCode = code;
  }
  let used = 0;
  for (let code = 0; code < distinct; code++) {
    const size = load<i32>(firsts + 8 * code, 4);
    memory.copy(text + used, text + load<i32>(firsts + 8 * code), size);
    used += size;
    store<i32>(offsets + 4 * code, used, 4);
  }
  return distinct;
}
