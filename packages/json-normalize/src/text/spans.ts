import { decodeUtf8, parseJson } from '@blockframe/core/kit';
import { CLOSE_LIST, CLOSE_OBJECT, COMMA, LOWER_N, OPEN_LIST, OPEN_OBJECT, SAW_ESCAPE } from './syntax.ts';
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
const SHORT_KEY = 12;

/** The key whose body lies between these offsets. */
export function decodeKey(bytes: Uint8Array, start: number, end: number, escaped: boolean): string {
  if (escaped) return JSON.parse(decodeUtf8(bytes, start - 1, end + 1)) as string;
  if (end - start > SHORT_KEY) return decodeUtf8(bytes, start, end);
  let key = '';
  for (let at = start; at < end; at++) {
    if (bytes[at] >= 0x80) return decodeUtf8(bytes, start, end);
    key += String.fromCharCode(bytes[at]);
  }
  return key;
}

/**
 * The members of an object. A repeated key keeps its first place and its last value, as in `JSON.parse`.
 * @example membersOfSpan(object).get('id')
 */
export function membersOfSpan({ source, start: open }: JsonSpan): Map<string, JsonSpan> {
  const members = new Map<string, JsonSpan>();
  for (let at = source.token(open + 1); source.bytes[at] !== CLOSE_OBJECT;) {
    source.seen = 0;
    const keyEnd = source.skipString(at + 1);
    const key = decodeKey(source.bytes, at + 1, keyEnd - 1, (source.seen & SAW_ESCAPE) !== 0);
    const start = source.skipColon(keyEnd);
    const end = source.skipValue(start, 0);
    members.set(key, { source, start, end });
    at = nextItem(source, end);
  }
  return members;
}

/** The same value with each key once, and every number and string spelt as it was. */
export function withoutRepeatedKeys(span: JsonSpan): string {
  const shape = shapeOfSpan(span);
  if (shape === 'list') return `[${itemsOfSpan(span).map(withoutRepeatedKeys).join()}]`;
  if (shape !== 'object') return decodeUtf8(span.source.bytes, span.start, span.end);
  const members = [...membersOfSpan(span)];
  return `{${members.map(([key, value]) => `${JSON.stringify(key)}:${withoutRepeatedKeys(value)}`).join()}}`;
}
