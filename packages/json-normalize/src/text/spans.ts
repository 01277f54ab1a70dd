import { decodeUtf8, parseJson } from '@blockframe/core/kit';
import { CLOSE_LIST, CLOSE_OBJECT, COMMA, LOWER_N, OPEN_LIST, OPEN_OBJECT } from './syntax.ts';
import type { JsonSource } from './syntax.ts';

/** Where one valid JSON value lies. It starts at the value's first byte. */
export interface JsonSpan {
  readonly source: JsonSource;
  readonly start: number;
  readonly end: number;
}

export type JsonShape = 'object' | 'list' | 'null' | 'scalar';

/**
 * What a value is, by its first byte.
 * @example shapeOfSpan({ source, start: 0, end: 2 }) // 'list'
 */
export function shapeOfSpan({ source, start }: JsonSpan): JsonShape {
  const byte = source.bytes[start];
  return byte === OPEN_OBJECT ? 'object' : byte === OPEN_LIST ? 'list' : byte === LOWER_N ? 'null' : 'scalar';
}

/**
 * The JavaScript value of a span.
 * @example parseSpan({ source, start: 0, end: 2 }) // []
 */
export const parseSpan = ({ source, start, end }: JsonSpan): unknown => parseJson(decodeUtf8(source.bytes, start, end));

/** From the end of a valid item or member to the start of the next, or to the closing bracket. */
export function nextItem(source: JsonSource, end: number): number {
  const at = source.token(end);
  return source.bytes[at] === COMMA ? source.token(at + 1) : at;
}

/**
 * The items of a list.
 * @example itemsOfSpan(list).map(parseSpan)
 */
export function itemsOfSpan({ source, start: open }: JsonSpan): JsonSpan[] {
  const items: JsonSpan[] = [];
  for (let start = source.token(open + 1); source.bytes[start] !== CLOSE_LIST;) {
    const end = source.skipValue(start, 0);
    items.push({ source, start, end });
    start = nextItem(source, end);
  }
  return items;
}

/** Up to this length, a loop beats a call to the decoder. */
const SHORT_TEXT = 12;

function textAt(bytes: Uint8Array, start: number, end: number): string {
  if (end - start > SHORT_TEXT) return decodeUtf8(bytes, start, end);
  let text = '';
  for (let at = start; at < end; at++) {
    if (bytes[at] >= 0x80) return decodeUtf8(bytes, start, end);
    text += String.fromCharCode(bytes[at]);
  }
  return text;
}

/** The key whose body lies between these offsets. */
export function decodeKey(bytes: Uint8Array, start: number, end: number): string {
  const key = textAt(bytes, start, end);
  return key.includes('\\') ? (JSON.parse(`"${key}"`) as string) : key;
}

/**
 * The members of an object. A repeated key keeps its first place and its last value, as in `JSON.parse`.
 * @example membersOfSpan(object).get('id')
 */
export function membersOfSpan({ source, start: open }: JsonSpan): Map<string, JsonSpan> {
  const members = new Map<string, JsonSpan>();
  for (let at = source.token(open + 1); source.bytes[at] !== CLOSE_OBJECT;) {
    const keyEnd = source.skipString(at + 1);
    const key = decodeKey(source.bytes, at + 1, keyEnd - 1);
    const start = source.skipColon(keyEnd);
    const end = source.skipValue(start, 0);
    members.set(key, { source, start, end });
    at = nextItem(source, end);
  }
  return members;
}

/**
 * The members of an object, or the items of a list under their positions, one at a time and with any repeats.
 * @example for (const [key, value] of entriesOfSpan(object)) console.log(key, parseSpan(value));
 */
export function* entriesOfSpan({ source, start: open }: JsonSpan): Generator<[string, JsonSpan]> {
  const { bytes } = source;
  for (let at = source.token(open + 1), i = 0; bytes[at] !== CLOSE_OBJECT && bytes[at] !== CLOSE_LIST; i++) {
    const keyEnd = bytes[open] === OPEN_OBJECT ? source.skipString(at + 1) : 0;
    const start = keyEnd ? source.skipColon(keyEnd) : at;
    const end = source.skipValue(start, 0);
    yield [keyEnd ? decodeKey(bytes, at + 1, keyEnd - 1) : String(i), { source, start, end }];
    at = nextItem(source, end);
  }
}

/** The same value with each key once, and every number and string spelt as it was. */
export function withoutRepeatedKeys({ source, start }: JsonSpan): string {
  const { bytes } = source;
  let at = start;
  // One pass, and text joined by +, which copies nothing: so depth does not multiply the work.
  const rewrite = (): string => {
    const open = at;
    if (bytes[open] !== OPEN_LIST && bytes[open] !== OPEN_OBJECT) {
      at = source.skipValue(open, 0);
      return textAt(bytes, open, at);
    }
    const members = new Map<string, string>();
    let text = '';
    for (
      at = source.token(open + 1);
      bytes[at] !== CLOSE_LIST && bytes[at] !== CLOSE_OBJECT;
      at = nextItem(source, at)
    ) {
      if (bytes[open] === OPEN_LIST) text += (text && ',') + rewrite();
      else {
        const keyEnd = source.skipString(at + 1);
        const key = decodeKey(bytes, at + 1, keyEnd - 1);
        at = source.skipColon(keyEnd);
        members.set(key, rewrite());
      }
    }
    at++;
    for (const [key, value] of members) text += `${text && ','}${JSON.stringify(key)}:${value}`;
    return bytes[open] === OPEN_LIST ? `[${text}]` : `{${text}}`;
  };
  return rewrite();
}
