const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** The most lists and objects that may enclose one another. A writer takes a deeper value for a cycle. */
export const MAX_JSON_DEPTH = 1000;

function reviveIntegers(marked: unknown, plain: unknown): unknown {
  if (typeof plain === 'number') return typeof marked === 'string' ? BigInt(marked) : plain;
  if (typeof plain !== 'object' || plain === null) return plain;
  const holder = plain as Record<string, unknown>;
  for (const key of Object.keys(holder)) holder[key] = reviveIntegers((marked as typeof holder)[key], holder[key]);
  return holder;
}

/** `JSON.parse`, except that an integer beyond 2^53 keeps its digits, as a bigint. */
export function parseJson(text: string): unknown {
  const plain: unknown = JSON.parse(text);
  if (text.length < 16 || !/\d{16}/.test(text)) return plain;
  // A second parse with those integers quoted: where it has text and the first has a number, they differ.
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
  return marked.length === text.length ? plain : reviveIntegers(JSON.parse(marked), plain);
}

/** Whether a value is an object literal, as opposed to a list or an instance of a class. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || prototype === Object.prototype || Object.getPrototypeOf(prototype) === null;
}

/** A finite double as text that reads back as itself: -0 keeps its sign, and a huge one is no integer literal. */
export function formatDouble(value: number): string {
  if (value === 0) return 1 / value < 0 ? '-0' : '0';
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
}

function stringifyAt(value: unknown, depth: number): string | undefined {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return JSON.stringify(value);
  if (typeof value === 'number') return Number.isFinite(value) ? formatDouble(value) : undefined;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? undefined : String(value);
  const list = Array.isArray(value);
  if (depth > MAX_JSON_DEPTH || (!list && !isRecord(value))) return undefined;
  const keys = list ? undefined : Object.keys(value);
  const count = (keys ?? (value as unknown[])).length;
  let text = '';
  for (let i = 0; i < count; i++) {
    const item = stringifyAt((value as Record<string, unknown>)[keys ? keys[i] : i], depth + 1);
    if (item === undefined) return undefined;
    text += (i > 0 ? ',' : '') + (keys ? `${JSON.stringify(keys[i])}:${item}` : item);
  }
  return list ? `[${text}]` : `{${text}}`;
}

/** Compact JSON that `parseJson` turns back into an equal value, or undefined if there is none. */
export const stringifyJson = (value: unknown): string | undefined => stringifyAt(value, 0);
