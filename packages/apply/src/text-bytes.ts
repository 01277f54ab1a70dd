// Text operations on UTF-8 bytes, which make no JavaScript strings. Undefined leaves the job to strings.
import { makeText } from '@blockframe/core/kit';
import type { Text, TextChunk } from '@blockframe/core/kit';
import { eachWindow, rewriteText } from './text-windows.ts';
import { sharedWorkspace } from './workspace.ts';

const encoder = /* @__PURE__ */ new TextEncoder();

/** The size of `text` once written to `area`, or -1 if it does not fit. */
function place(text: string, area: Uint8Array): number {
  const { read, written } = encoder.encodeInto(text, area);
  return read === text.length ? written : -1;
}

/** The number of code points in each value. */
export function codePointCounts(text: Text): Int32Array | undefined {
  const work = sharedWorkspace();
  if (!work) return undefined;
  const counts = new Int32Array(text.length);
  const done = eachWindow(work, text, (first, count) => {
    work.kernels.countPoints(count);
    counts.set(work.results.subarray(0, count), first);
    return true;
  });
  return done ? counts : undefined;
}

const CASE_WINDOW = 1 << 14;

/** Flips the case of the 26 letters from `first`, if the text is ASCII. */
export function flipAsciiCase(text: Text, first: 'A' | 'a'): Text | undefined {
  const work = sharedWorkspace();
  if (!work) return undefined;
  const chunks: TextChunk[] = [];
  for (const { bytes, offsets } of text.chunks) {
    const [start] = offsets;
    const flipped = new Uint8Array(offsets[offsets.length - 1] - start);
    for (let at = 0; at < flipped.length; at += CASE_WINDOW) {
      const size = Math.min(CASE_WINDOW, flipped.length - at);
      work.input.set(bytes.subarray(start + at, start + at + size));
      if (!work.kernels.flipCase(size, first.charCodeAt(0))) return undefined;
      flipped.set(work.input.subarray(0, size), at);
    }
    chunks.push({ bytes: flipped, offsets: start === 0 ? offsets : offsets.map((offset) => offset - start) });
  }
  return makeText(chunks);
}

/** 1 for each value that has `affix` at its start, or else at its end. */
export function findAffix(text: Text, affix: string, atStart: boolean): Uint8Array {
  const needle = encoder.encode(affix);
  const found = new Uint8Array(text.length);
  let next = 0;
  for (const { bytes, offsets } of text.chunks) {
    for (let i = 1; i < offsets.length; i++, next++) {
      const latest = offsets[i] - needle.length;
      if (latest < offsets[i - 1]) continue;
      const at = atStart ? offsets[i - 1] : latest;
      let same = 0;
      while (same < needle.length && bytes[at + same] === needle[same]) same++;
      found[next] = +(same === needle.length);
    }
  }
  return found;
}

/** 1 for each value that contains `needle`. */
export function findAnywhere(text: Text, needle: string): Uint8Array | undefined {
  const work = sharedWorkspace();
  const size = work ? place(needle, work.pattern) : -1;
  if (!work || size <= 0) return undefined;
  const found = new Uint8Array(text.length);
  const done = eachWindow(work, text, (first, count) => {
    work.kernels.contains(count, size);
    found.set(work.flags.subarray(0, count), first);
    return true;
  });
  return done ? found : undefined;
}

/** Each value with `needle` replaced throughout. With `asList`, it is then put between `["` and `"]`. */
export function replaceText(text: Text, needle: string, replacement: string, asList: boolean): Text | undefined {
  const work = sharedWorkspace();
  if (!work) return undefined;
  const size = place(needle, work.pattern);
  const newSize = place(replacement, work.replacement);
  if (size <= 0 || newSize < 0) return undefined;
  // One more leaves room for the brackets.
  const growth = Math.ceil(newSize / size) + 1;
  return rewriteText(work, text, (count, shift) => work.kernels.replace(count, shift, size, newSize, asList), growth);
}

/** No value is longer, and sums with it fit 32 bits. */
const LONGEST = 2 ** 30 - 1;

/** Code points `from` up to `to` of each value, counted as `Array.prototype.slice` does. */
export function sliceCodePoints(text: Text, from: number, to: number): Text | undefined {
  const work = sharedWorkspace();
  if (!work) return undefined;
  const [first, last] = [from, to].map((index) => Math.max(-LONGEST, Math.min(index, LONGEST)));
  return rewriteText(work, text, (count, shift) => work.kernels.slice(count, shift, first, last));
}

/** Drops any of `characters` from the left of each value, from the right, or from both. */
export function stripCharacters(text: Text, characters: string, left: boolean, right: boolean): Text | undefined {
  const work = sharedWorkspace();
  const size = work ? place(characters, work.pattern) : -1;
  if (!work || size < 0) return undefined;
  return rewriteText(work, text, (count, shift) => work.kernels.strip(count, shift, size, left, right));
}
