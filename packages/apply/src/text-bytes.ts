// Text operations on UTF-8 bytes, which make no JavaScript strings.
import { makeText, TextBuilder, textByteLength } from '@blockframe/core/kit';
import type { Text, TextChunk } from '@blockframe/core/kit';

const isContinuation = (byte: number): boolean => (byte & 0xc0) === 0x80;
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Runs `fill` for each chunk, with its part of a result that has one number a value. */
function perValue<A extends Int32Array | Uint8Array>(
  text: Text,
  into: A,
  fill: (chunk: TextChunk, part: A) => void,
): A {
  text.chunks.forEach((chunk, c) =>
    fill(chunk, into.subarray(text.starts[c], text.starts[c] + chunk.offsets.length - 1) as A),
  );
  return into;
}

function isAsciiChunk({ bytes, offsets }: TextChunk): boolean {
  const view = viewOf(bytes);
  const end = offsets[offsets.length - 1];
  let at = offsets[0];
  let seen = 0;
  for (; at + 4 <= end; at += 4) seen |= view.getInt32(at, true);
  for (; at < end; at++) seen |= bytes[at];
  return (seen & 0x80808080) === 0;
}

export const isAscii = (text: Text): boolean => text.chunks.every(isAsciiChunk);

/** The number of code points in each value. */
export function codePointCounts(text: Text): Int32Array {
  return perValue(text, new Int32Array(text.length), (chunk, counts) => {
    const { bytes, offsets } = chunk;
    for (let i = 0; i < counts.length; i++) counts[i] = offsets[i + 1] - offsets[i];
    if (isAsciiChunk(chunk)) return;
    for (let i = 0; i < counts.length; i++) {
      for (let at = offsets[i]; at < offsets[i + 1]; at++) if (isContinuation(bytes[at])) counts[i]--;
    }
  });
}

/** Flips the case of the 26 ASCII letters from `first`, four bytes at a time. The text must be ASCII. */
export function flipAsciiCase(text: Text, first: 'A' | 'a'): Text {
  // Adding these sets a byte's top bit if it is at least the first letter, or past the last.
  const toFirst = Math.imul(0x80 - first.charCodeAt(0), 0x01010101);
  const pastLast = Math.imul(0x80 - first.charCodeAt(0) - 26, 0x01010101);
  const flip = ({ bytes, offsets }: TextChunk): TextChunk => {
    const [start, end] = [offsets[0], offsets[offsets.length - 1]];
    const words = new Int32Array(Math.ceil((end - start) / 4));
    const flipped = new Uint8Array(words.buffer, 0, end - start);
    flipped.set(bytes.subarray(start, end));
    for (let i = 0; i < words.length; i++) {
      const word = words[i];
      words[i] = word ^ (((word + toFirst) & ~(word + pastLast) & 0x80808080) >>> 2);
    }
    return { bytes: flipped, offsets: start === 0 ? offsets : offsets.map((offset) => offset - start) };
  };
  return makeText(text.chunks.map(flip));
}

function matchesAt(bytes: Uint8Array, at: number, needle: Uint8Array): boolean {
  for (let i = 0; i < needle.length; i++) if (bytes[at + i] !== needle[i]) return false;
  return true;
}

function markEnds({ bytes, offsets }: TextChunk, needle: Uint8Array, atStart: boolean, found: Uint8Array): void {
  for (let i = 0; i < found.length; i++) {
    const latest = offsets[i + 1] - needle.length;
    found[i] = +(latest >= offsets[i] && matchesAt(bytes, atStart ? offsets[i] : latest, needle));
  }
}

/** Scans the chunk as one run of bytes, trying the needle's first and last byte at four places at once. */
function markAnywhere({ bytes, offsets }: TextChunk, needle: Uint8Array, found: Uint8Array): void {
  const view = viewOf(bytes);
  const span = needle.length - 1;
  const heads = Math.imul(needle[0], 0x01010101);
  const tails = Math.imul(needle[span], 0x01010101);
  const stop = offsets[found.length] - span;
  let value = 0;
  for (let at = offsets[0]; at < stop; at += 4) {
    if (at + 4 <= stop) {
      const differences = (view.getInt32(at, true) ^ heads) | (view.getInt32(at + span, true) ^ tails);
      const hasZeroByte = (differences - 0x01010101) & ~differences & 0x80808080;
      if (hasZeroByte === 0) continue;
    }
    for (let start = at; start < at + 4 && start < stop; start++) {
      if (!matchesAt(bytes, start, needle)) continue;
      while (offsets[value + 1] <= start) value++;
      if (start + span < offsets[value + 1]) found[value] = 1;
    }
  }
}

/** 1 for each value that has `needle` at its start, at its end or anywhere. */
export function findBytes(text: Text, needle: Uint8Array, where: 'start' | 'end' | 'anywhere'): Uint8Array {
  if (needle.length === 0) return new Uint8Array(text.length).fill(1);
  return perValue(text, new Uint8Array(text.length), (chunk, found) =>
    where === 'anywhere' ? markAnywhere(chunk, needle, found) : markEnds(chunk, needle, where === 'start', found),
  );
}

/** Each value with `needle`, which is not empty, replaced throughout, between the bytes `before` and `after`. */
export function replaceBytes(
  text: Text,
  needle: Uint8Array,
  replacement: Uint8Array,
  before: Uint8Array,
  after: Uint8Array,
): Text {
  const [head] = needle;
  const growth = Math.max(1, Math.ceil(replacement.length / needle.length));
  const margins = before.length + after.length;
  const builder = new TextBuilder(text.length, Math.ceil(1.25 * textByteLength(text)) + margins * text.length);
  for (const { bytes, offsets } of text.chunks) {
    for (let value = 1; value < offsets.length; value++) {
      const end = offsets[value];
      let at = offsets[value - 1];
      builder.reserve((end - at) * growth + margins);
      const into = builder.bytes;
      let { used } = builder;
      for (let i = 0; i < before.length; i++) into[used++] = before[i];
      while (at < end) {
        const byte = bytes[at];
        if (byte === head && at + needle.length <= end && matchesAt(bytes, at, needle)) {
          for (let i = 0; i < replacement.length; i++) into[used++] = replacement[i];
          at += needle.length;
        } else {
          into[used++] = byte;
          at++;
        }
      }
      for (let i = 0; i < after.length; i++) into[used++] = after[i];
      builder.commit(used);
    }
  }
  return builder.finish();
}

/** Whether JSON would escape any character of the text. */
export function needsEscapes(text: Text): boolean {
  return text.chunks.some(({ bytes, offsets }) => {
    const used = bytes.subarray(offsets[0], offsets.at(-1));
    for (let i = 0; i < used.length; i++) if (used[i] < 0x20 || used[i] === 0x22 || used[i] === 0x5c) return true;
    return false;
  });
}

/** Values are copied in steps of this many bytes, past their ends, which saves a loop over the last few. */
const COPY_STEP = 16;

/** Packs the ranges into `size` bytes, and turns `ends` into their new ends. */
function packRanges(source: Uint8Array, starts: Int32Array, ends: Int32Array, size: number): Uint8Array {
  const bytes = new Uint8Array(size + COPY_STEP);
  const from = viewOf(source);
  const into = viewOf(bytes);
  const lastSafeEnd = source.length - COPY_STEP;
  let used = 0;
  for (let i = 0; i < starts.length; i++) {
    const start = starts[i];
    const length = ends[i] - start;
    if (ends[i] > lastSafeEnd) bytes.set(source.subarray(start, ends[i]), used);
    else {
      for (let at = 0; at < length; at += COPY_STEP) {
        into.setInt32(used + at, from.getInt32(start + at, true), true);
        into.setInt32(used + at + 4, from.getInt32(start + at + 4, true), true);
        into.setInt32(used + at + 8, from.getInt32(start + at + 8, true), true);
        into.setInt32(used + at + 12, from.getInt32(start + at + 12, true), true);
      }
    }
    ends[i] = used += length;
  }
  return bytes.subarray(0, size);
}

/** Keeps the bytes from `starts[i]` up to `ends[i]` of each value, after `narrow` has moved those bounds inwards. */
function cutValues(text: Text, narrow: (chunk: TextChunk, starts: Int32Array, ends: Int32Array) => void): Text {
  const cut = (chunk: TextChunk): TextChunk => {
    const starts = chunk.offsets.slice(0, -1);
    const offsets = chunk.offsets.slice();
    const ends = offsets.subarray(1);
    narrow(chunk, starts, ends);
    let size = 0;
    for (let i = 0; i < starts.length; i++) size += ends[i] - starts[i];
    if (size === chunk.offsets[starts.length] - chunk.offsets[0]) return chunk;
    offsets[0] = 0;
    return { bytes: packRanges(chunk.bytes, starts, ends, size), offsets };
  };
  return makeText(text.chunks.map(cut));
}

/** The byte at which code point `index` of a value begins; a negative index counts from the end. */
function byteOf(bytes: Uint8Array, start: number, end: number, index: number): number {
  let at = index < 0 ? end : start;
  for (let left = index; left > 0 && at < end; left--) for (at++; at < end && isContinuation(bytes[at]);) at++;
  for (let left = index; left < 0 && at > start; left++) for (at--; isContinuation(bytes[at]);) at--;
  return at;
}

const asciiByteOf = (start: number, end: number, index: number): number =>
  index < 0 ? Math.max(end + index, start) : Math.min(start + index, end);

/** No value is longer, and sums with it stay small integers. */
const LONGEST = 2 ** 30 - 1;

/** Code points `from` up to `to` of each value, counted as `Array.prototype.slice` does. */
export function sliceCodePoints(text: Text, from: number, to: number): Text {
  const [first, last] = [from, to].map((index) => Math.max(-LONGEST, Math.min(index, LONGEST)) | 0);
  return cutValues(text, (chunk, starts, ends) => {
    const ascii = isAsciiChunk(chunk);
    for (let i = 0; i < starts.length; i++) {
      const start = starts[i];
      const end = ends[i];
      starts[i] = ascii ? asciiByteOf(start, end, first) : byteOf(chunk.bytes, start, end, first);
      ends[i] = Math.max(starts[i], ascii ? asciiByteOf(start, end, last) : byteOf(chunk.bytes, start, end, last));
    }
  });
}

/** Which characters to drop. `byFirstByte` is 1 for an ASCII one that goes, and for any byte of a wider one. */
interface Dropped {
  readonly byFirstByte: Uint8Array;
  hasWide(bytes: Uint8Array, start: number, end: number): boolean;
}

function droppedOf(characters: string): Dropped {
  const keyOf = (bytes: Uint8Array, start: number, end: number): number => {
    let key = 0;
    for (let at = start; at < end; at++) key = (key << 8) | bytes[at];
    return key;
  };
  const byFirstByte = new Uint8Array(256).fill(1, 0x80);
  const wide = new Set<number>();
  const encoded = new TextEncoder().encode(characters);
  for (let at = 0, next = 0; at < encoded.length; at = next) {
    next = byteOf(encoded, at, encoded.length, 1);
    byFirstByte[encoded[at]] = 1;
    wide.add(keyOf(encoded, at, next));
  }
  return { byFirstByte, hasWide: (bytes, start, end) => wide.has(keyOf(bytes, start, end)) };
}

function stripStarts(bytes: Uint8Array, starts: Int32Array, ends: Int32Array, { byFirstByte, hasWide }: Dropped): void {
  for (let i = 0; i < starts.length; i++) {
    let start = starts[i];
    while (start < ends[i] && byFirstByte[bytes[start]] === 1) {
      const next = bytes[start] < 0x80 ? start + 1 : byteOf(bytes, start, ends[i], 1);
      if (next > start + 1 && !hasWide(bytes, start, next)) break;
      starts[i] = start = next;
    }
  }
}

function stripEnds(bytes: Uint8Array, starts: Int32Array, ends: Int32Array, { byFirstByte, hasWide }: Dropped): void {
  for (let i = 0; i < starts.length; i++) {
    let end = ends[i];
    while (starts[i] < end && byFirstByte[bytes[end - 1]] === 1) {
      const previous = bytes[end - 1] < 0x80 ? end - 1 : byteOf(bytes, starts[i], end, -1);
      if (previous < end - 1 && !hasWide(bytes, previous, end)) break;
      ends[i] = end = previous;
    }
  }
}

/** What `String.prototype.trim` drops. */
const WHITE_SPACE =
  ' \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff';

/** Drops any of `characters` from one end of each value, or from both. */
export function stripCharacters(text: Text, side: 'left' | 'right' | 'both', characters: string = WHITE_SPACE): Text {
  const dropped = droppedOf(characters);
  return cutValues(text, ({ bytes }, starts, ends) => {
    if (side !== 'right') stripStarts(bytes, starts, ends, dropped);
    if (side !== 'left') stripEnds(bytes, starts, ends, dropped);
  });
}
