import { BACKSLASH, codeUnitAt, escapedByte, QUOTE, SPACE } from './syntax.ts';

/** Writes the UTF-8 that a valid string body stands for, which is never longer, and returns where it ends. */
export function unescapeInto(into: Uint8Array, to: number, bytes: Uint8Array, start: number, end: number): number {
  for (let at = start; at < end;) {
    if (bytes[at] !== BACKSLASH) {
      into[to++] = bytes[at++];
      continue;
    }
    const simple = escapedByte(bytes[at + 1]);
    let point = simple >= 0 ? simple : codeUnitAt(bytes, at + 2);
    at += simple >= 0 ? 2 : 6;
    if (point >> 10 === 0x36) {
      point = 0x10000 + ((point & 0x3ff) << 10) + (codeUnitAt(bytes, at + 2) & 0x3ff);
      at += 6;
    }
    const following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    into[to++] = following === 0 ? point : (0xff80 >> following) | (point >> (6 * following));
    for (let shift = 6 * following - 6; shift >= 0; shift -= 6) into[to++] = 0x80 | ((point >> shift) & 0x3f);
  }
  return to;
}

/** Writes valid JSON without the white space between its tokens, and returns where it ends. */
export function compactInto(into: Uint8Array, to: number, bytes: Uint8Array, start: number, end: number): number {
  let quoted = false;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (quoted || byte > SPACE) into[to++] = byte;
    if (byte === QUOTE) quoted = !quoted;
    else if (byte === BACKSLASH) into[to++] = bytes[++at];
  }
  return to;
}
