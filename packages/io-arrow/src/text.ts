import {
  decodeText,
  encodeColumn,
  isUtf8,
  makeColumn,
  makeText,
  mapValues,
  plainAllocate,
  TextCursor,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;

/** Byte strings of one width, in the layout of text. Nothing is copied. */
export function fixedWidthText(bytes: Uint8Array, width: number, count: number): Text {
  if (!(width * count <= bytes.length)) throw new Error('a buffer of values is too short');
  const offsets = new Int32Array(count + 1);
  for (let i = 0; i <= count; i++) offsets[i] = i * width;
  return makeText([{ bytes, offsets }]);
}

/** A view of each value's bytes. */
export function byteStrings(text: Text): Uint8Array[] {
  const at = new TextCursor(text);
  return Array.from({ length: text.length }, (_, i) => at.seek(i).bytes.subarray(at.start, at.end));
}

/** Throws unless each value is UTF-8, which the rest of the engine takes for granted. */
export function checkUtf8(text: Text): void {
  for (const { bytes, offsets } of text.chunks) {
    const end = offsets[offsets.length - 1];
    let valid = isUtf8(bytes.subarray(offsets[0], end));
    // No value may start inside a character.
    for (let i = 1; valid && offsets[i] < end; i++) valid = (bytes[offsets[i]] & 0xc0) !== 0x80;
    if (!valid) throw new Error('a value is not UTF-8 text');
  }
}

/** Throws unless each value is a JSON document, so that damage shows now and not where the value is used. */
export function checkJson(text: Text): void {
  for (const document of decodeText(text)) JSON.parse(document);
}

/** A text column as `json` if every value is a JSON document, else as it is. */
export function asJsonIfValid(column: Column): Column {
  const compact = (text: string): string | null =>
    JSON.parse(text) === null ? null : text.replace(STRING_OR_SPACE, '$1');
  try {
    return mapValues(column, ({ values }) => {
      const documents = encodeColumn(decodeText(values as Text).map(compact), 'string', plainAllocate)!;
      return makeColumn({ ...documents, dtype: 'json' });
    });
  } catch (error) {
    if (error instanceof SyntaxError) return column;
    throw error;
  }
}
