// Changes of case on UTF-8 bytes. The few values that need more than a swap of characters go through strings.
import {
  columnFromValues,
  concatValues,
  decodeText,
  decodeUtf8,
  makeText,
  sequence,
  takeValues,
  unclearedArray,
} from '@blockframe/core/kit';
import type { Text, TextChunk } from '@blockframe/core/kit';
import { eachWindow } from './text-windows.ts';
import { sharedWorkspace } from './workspace.ts';
import type { Workspace } from './workspace.ts';

const WORD = /(\p{L})([\p{L}\p{M}]*)/gu;

export const CASES = {
  lower: (text: string): string => text.toLowerCase(),
  upper: (text: string): string => text.toUpperCase(),
  capitalize: (text: string): string => {
    const lower = text.toLowerCase();
    const [first = ''] = lower;
    return first.toUpperCase() + lower.slice(first.length);
  },
  title: (text: string): string =>
    text.toLowerCase().replace(WORD, (_, first: string, rest: string) => first.toUpperCase() + rest),
};
export type Case = keyof typeof CASES;

/** In a table of cases, where 0 is a character that has not been met yet. */
const NO_SWAP = 1;

/** Enters the character at a byte of the input in its table. False if it has no single twin of the same size. */
function learn({ input, cases }: Workspace, at: number, name: 'lower' | 'upper'): boolean {
  if (input[at] >= 0xf0) return false;
  const isShort = input[at] < 0xe0;
  const character = decodeUtf8(input, at, at + (isShort ? 2 : 3));
  const changed = CASES[name](character);
  const point = changed.charCodeAt(0);
  // The lower case of sigma depends on its place in the word.
  const swaps = changed.length === 1 && point >= 0x80 && point < 0x800 === isShort && changed + character !== 'σΣ';
  cases[name][character.charCodeAt(0)] = swaps ? point : NO_SWAP;
  return swaps;
}

/** Changes the wide characters of a window, and passes `leave` each of its values that strings must do. */
function changeWide(work: Workspace, count: number, name: Case, leave: (value: number) => void): void {
  const { kernels, offsets, cases } = work;
  const size = offsets[count] - offsets[0];
  const swaps = name === 'lower' || name === 'upper';
  const table = cases[swaps ? name : 'none'].byteOffset;
  for (let at = 0, value = 0; (at = kernels.mapWide(at, size, table)) < size;) {
    if (swaps && learn(work, at, name)) continue;
    while (offsets[value + 1] - offsets[0] <= at) value++;
    leave(value);
    at = offsets[value + 1] - offsets[0];
  }
}

function changeChunk(work: Workspace, chunk: TextChunk, name: Case, leave: (value: number) => void): TextChunk | null {
  const { offsets } = chunk;
  const [start] = offsets;
  const bytes = unclearedArray(Uint8Array, offsets[offsets.length - 1] - start);
  const done = eachWindow(work, makeText([chunk]), (first, count, size) => {
    const isAscii = work.kernels.flipCase(size, (name === 'upper' ? 'a' : 'A').charCodeAt(0));
    if (!isAscii) changeWide(work, count, name, (value) => leave(first + value));
    if (name === 'capitalize' || name === 'title') work.kernels.raiseInitials(count, name === 'title');
    bytes.set(work.input.subarray(0, size), offsets[first] - start);
    return true;
  });
  return done ? { bytes, offsets: start === 0 ? offsets : offsets.map((offset) => offset - start) } : null;
}

/** The text in another case. Undefined leaves the whole job to strings. */
export function changeCase(text: Text, name: Case): Text | undefined {
  const work = sharedWorkspace();
  if (!work) return undefined;
  const left: number[] = [];
  const chunks: TextChunk[] = [];
  for (const [c, chunk] of text.chunks.entries()) {
    const changed = changeChunk(work, chunk, name, (value) => left.push(text.starts[c] + value));
    if (!changed || left.length > text.length / 4) return undefined;
    chunks.push(changed);
  }
  if (left.length === 0) return makeText(chunks);
  const redone = columnFromValues(decodeText(takeValues(text, Int32Array.from(left))).map(CASES[name]));
  const positions = sequence(text.length);
  left.forEach((value, i) => (positions[value] = text.length + i));
  return takeValues(concatValues([makeText(chunks), redone.values]) as Text, positions);
}
