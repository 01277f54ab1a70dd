// Text operations on UTF-8 bytes, which make no JavaScript strings.
import { decodeUtf8, makeText, TextBuilder, textByteLength } from '@blockframe/core/kit';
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

/** 1 for each value that has `needle` at its start, at its end or anywhere. */
export function findBytes(text: Text, needle: Uint8Array, where: 'start' | 'end' | 'anywhere'): Uint8Array {
  if (needle.length === 0) return new Uint8Array(text.length).fill(1);
  const [head] = needle;
  const tail = needle[needle.length - 1];
  const span = needle.length - 1;
  const fromStart = where !== 'end';
  const toEnd = where !== 'start';
  return perValue(text, new Uint8Array(text.length), ({ bytes, offsets }, found) => {
    for (let i = 0; i < found.length; i++) {
      const latest = offsets[i + 1] - needle.length;
      if (latest < offsets[i]) continue;
      const last = toEnd ? latest : offsets[i];
      for (let at = fromStart ? offsets[i] : latest; at <= last; at++) {
        if (((bytes[at] ^ head) | (bytes[at + span] ^ tail)) !== 0 || !matchesAt(bytes, at, needle)) continue;
        found[i] = 1;
        break;
      }
    }
  });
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
    const source = chunk.bytes;
    const bytes = new Uint8Array(size);
    const [from, into] = [viewOf(source), viewOf(bytes)];
    let used = (offsets[0] = 0);
    for (let i = 0; i < starts.length; i++) {
      const end = ends[i];
      let at = starts[i];
      for (; at + 4 <= end; at += 4, used += 4) into.setInt32(used, from.getInt32(at, true), true);
      while (at < end) bytes[used++] = source[at++];
      ends[i] = used;
    }
    return { bytes, offsets };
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

/** Drops the characters for which `drops` holds from one end of each value, or from both. */
export function stripEnds(text: Text, drops: (character: string) => boolean, side: 'left' | 'right' | 'both'): Text {
  const dropsByte = Uint8Array.from({ length: 256 }, (_, byte) => +(byte >= 0x80 || drops(String.fromCharCode(byte))));
  const known = new Map<number, boolean>();
  const dropsWide = (bytes: Uint8Array, start: number, end: number): boolean => {
    let key = 0;
    for (let at = start; at < end; at++) key = (key << 8) | bytes[at];
    if (!known.has(key)) known.set(key, drops(decodeUtf8(bytes, start, end)));
    return known.get(key)!;
  };
  const left = side !== 'right';
  const right = side !== 'left';
  return cutValues(text, ({ bytes }, starts, ends) => {
    for (let i = 0; i < starts.length; i++) {
      let start = starts[i];
      let end = ends[i];
      while (left && start < end && dropsByte[bytes[start]] === 1) {
        const next = bytes[start] < 0x80 ? start + 1 : byteOf(bytes, start, end, 1);
        if (next > start + 1 && !dropsWide(bytes, start, next)) break;
        start = next;
      }
      while (right && start < end && dropsByte[bytes[end - 1]] === 1) {
        const previous = bytes[end - 1] < 0x80 ? end - 1 : byteOf(bytes, start, end, -1);
        if (previous < end - 1 && !dropsWide(bytes, previous, end)) break;
        end = previous;
      }
      starts[i] = start;
      ends[i] = end;
    }
  });
}
