// Text operations on UTF-8 bytes, which make no JavaScript strings. Undefined leaves the job to strings.
import { unclearedArray } from '@blockframe/core/kit';
import type { Text } from '@blockframe/core/kit';
import { eachWindow, rewriteText } from './text-windows.ts';
import { sharedWorkspace } from './workspace.ts';
import type { Kernels } from './workspace.ts';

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
  const counts = unclearedArray(Int32Array, text.length);
  const done = eachWindow(work, text, (first, count) => {
    work.kernels.countPoints(count);
    counts.set(work.results.subarray(0, count), first);
    return true;
  });
  return done ? counts : undefined;
}

/** A byte for each value, from a kernel that gets the size of `needle` and of the window, and may give up. */
function flagValues(
  text: Text,
  needle: string,
  kernel: (kernels: Kernels, count: number, needleSize: number, size: number) => boolean | void,
): Uint8Array | undefined {
  const work = sharedWorkspace();
  const needleSize = work ? place(needle, work.pattern) : -1;
  if (!work || needleSize <= 0) return undefined;
  const found = unclearedArray(Uint8Array, text.length);
  const done = eachWindow(work, text, (first, count, size) => {
    if (kernel(work.kernels, count, needleSize, size) === false) return false;
    found.set(work.flags.subarray(0, count), first);
    return true;
  });
  return done ? found : undefined;
}

/** 1 for each value that has `affix` at its start, or else at its end. */
export const findAffix = (text: Text, affix: string, atStart: boolean): Uint8Array | undefined =>
  flagValues(text, affix, (kernels, count, size) => kernels.hasAffix(count, size, atStart));

/** 1 for each value that contains `needle`. */
export const findAnywhere = (text: Text, needle: string): Uint8Array | undefined =>
  flagValues(text, needle, (kernels, count, size) => kernels.contains(count, size));

/** The same in any case, for a needle of ASCII. */
export function findInAnyCase(text: Text, needle: string): Uint8Array | undefined {
  if (/[^ -~]/.test(needle)) return undefined;
  // The Kelvin sign and the long s are the only wide characters that fold to ASCII.
  const needsAscii = /[ks]/i.test(needle);
  return flagValues(text, needle.toLowerCase(), (kernels, count, needleSize, size) => {
    const isAscii = kernels.flipCase(size, 'A'.charCodeAt(0));
    return isAscii || !needsAscii ? kernels.contains(count, needleSize) : false;
  });
}

/** Each value as a JSON list of its words. */
export function listWords(text: Text): Text | undefined {
  const work = sharedWorkspace();
  return work ? rewriteText(work, text, (count, shift) => work.kernels.listWords(count, shift), 3) : undefined;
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
