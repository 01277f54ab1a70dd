import {
  BlockframeError,
  castColumn,
  cellName,
  decodeUtf8,
  formatDouble,
  isMissing,
  isRecord,
  layoutOf,
  MAX_JSON_DEPTH,
  quote,
  stringifyJson,
  TextBuilder,
  textByteLength,
  TextCursor,
  toDoubles,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';

const QUOTE = 34;
const MINUS = 45;
const ZERO = 48;
const BACKSLASH = 92;

/** JSON has no word for infinity. This is a valid number, and too large for any double. */
const formatNumber = (value: number): string =>
  Number.isFinite(value) ? formatDouble(value) : value > 0 ? '1e999' : '-1e999';

function pushNumbers(builder: TextBuilder, numbers: Float64Array): void {
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    let rest = Math.abs(value) | 0;
    if (rest !== Math.abs(value) || Object.is(value, -0)) {
      builder.pushString(formatNumber(value));
      continue;
    }
    builder.reserve(11);
    const { bytes, used } = builder;
    bytes[used] = MINUS;
    let end = used + +(value < 0) + 1;
    for (let bound = 10; bound <= rest; bound *= 10) end++;
    let at = end;
    do {
      const tens = (rest / 10) | 0;
      bytes[--at] = ZERO + rest - 10 * tens;
      rest = tens;
    } while (rest > 0);
    builder.commit(end);
  }
}

function pushStrings(builder: TextBuilder, text: Text): void {
  const cursor = new TextCursor(text);
  for (let i = 0; i < text.length; i++) {
    const { bytes: from, start, end } = cursor.seek(i);
    builder.reserve(2 * (end - start) + 2);
    const { bytes } = builder;
    let to = builder.used;
    let at = start;
    bytes[to++] = QUOTE;
    for (; at < end && from[at] >= 32; at++) {
      if (from[at] === QUOTE || from[at] === BACKSLASH) bytes[to++] = BACKSLASH;
      bytes[to++] = from[at];
    }
    bytes[to++] = QUOTE;
    if (at === end) builder.commit(to);
    else builder.pushString(JSON.stringify(decodeUtf8(from, start, end)));
  }
}

/** As `JSON.stringify` would write it, but undefined for what that would drop or write as `{}`. */
function objectText(value: unknown, depth: number): string | undefined {
  if (isMissing(value)) return 'null';
  if (typeof value === 'number') return formatNumber(value);
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object') return stringifyJson(value);
  if (depth > MAX_JSON_DEPTH) return undefined;
  const { toJSON } = value as { toJSON?: () => unknown };
  if (typeof toJSON === 'function') return objectText(toJSON.call(value), depth + 1);
  const list = Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
  if (!list && !isRecord(value)) return undefined;
  const parts: string[] = [];
  for (const [key, item] of list ? (value as unknown[]).entries() : Object.entries(value)) {
    const text = objectText(item, depth + 1);
    if (text === undefined) return undefined;
    parts.push(list ? text : `${JSON.stringify(key)}:${text}`);
  }
  return list ? `[${parts.join()}]` : `{${parts.join()}}`;
}

/** The JSON text of each value of a dense column with no gaps. `rowOf` names the row of a value that has none. */
export function cellText(column: Column, name: string, rowOf: (position: number) => number): Text {
  const stored = { ...column, custom: null };
  const { dtype, values, length } = stored;
  if (dtype === 'json') return values as Text;
  const strings = dtype === 'datetime' ? castColumn(stored, 'string').values : dtype === 'string' ? values : undefined;
  const builder = new TextBuilder(length, strings ? textByteLength(strings as Text) + 4 * length + 64 : 8 * length);
  if (strings) pushStrings(builder, strings as Text);
  else if (dtype === 'bool') for (const value of values as Uint8Array) builder.pushString(value ? 'true' : 'false');
  else if (layoutOf(stored) === 'bigints')
    for (const value of values as BigInt64Array) builder.pushString(String(value));
  else if (dtype !== 'object') pushNumbers(builder, toDoubles(stored));
  else {
    (values as unknown[]).forEach((value, position) => {
      const text = objectText(value, 0);
      if (text !== undefined) return void builder.pushString(text);
      const row = rowOf(position);
      const message = `${cellName(name, row)}: ${quote(value)} has no JSON form. Convert it, or drop the column.`;
      throw new BlockframeError('NOT_JSON', message, { column: name, row });
    });
  }
  return builder.finish();
}
