import { JsonSource, skipSpace } from '@blockframe/json-normalize/kit';
import { CR, LF } from '../decode.ts';

/** One document a line; documents of any number of lines, one after another; or the items of one list. */
export type JsonLayout = 'lines' | 'sequence' | 'list';

export const OPEN_LIST = 91;
export const OPEN_OBJECT = 123;

/** The bytes at the start of the input that decide its layout. */
export const LAYOUT_BYTES = 1 << 16;

/** The offset of the next line break, or the length. */
export function lineEnd({ bytes, view, length }: JsonSource, at: number): number {
  for (; ; at++) {
    // Four bytes at once, until one of them is a carriage return or less.
    for (; at + 4 <= length; at += 4) {
      const word = view.getInt32(at, true);
      if (((word - 0x0e0e0e0e) & ~word & 0x80808080) !== 0) break;
    }
    while (at < length && bytes[at] > CR) at++;
    if (at === length || bytes[at] === LF || bytes[at] === CR) return at;
  }
}

/** The layout of input that starts with `head`. `lines` says which way to lean when its first line is too long to tell. */
export function layoutOf(head: Uint8Array, lines: boolean): JsonLayout {
  const source = new JsonSource(head.subarray(0, LAYOUT_BYTES));
  const { bytes, length } = source;
  const start = skipSpace(bytes, 0);
  const firstEnd = lineEnd(source, start);
  const second = skipSpace(bytes, firstEnd);
  if (bytes[start] === OPEN_LIST) {
    const ofRecords = bytes[skipSpace(bytes, start + 1)] === OPEN_OBJECT;
    return !ofRecords && second < length && !source.check(start, firstEnd) ? 'lines' : 'list';
  }
  if (second === length) return lines ? 'lines' : 'sequence';
  if (bytes[start] !== OPEN_OBJECT || !source.check(start, firstEnd)) return 'lines';
  // The first line is no whole document: either it is malformed, or its document goes on in the next line.
  const fault = source.check(start, length);
  if (!fault) return 'sequence';
  const secondEnd = lineEnd(source, second);
  const secondIsRecord = bytes[second] === OPEN_OBJECT && !source.check(second, secondEnd);
  return fault.at > (secondIsRecord ? skipSpace(bytes, secondEnd) : second) ? 'sequence' : 'lines';
}
