// Strings cross to and from UTF-8 joined in batches: one call of the runtime beats any loop over characters.
import { decodeUtf8, isWellFormed } from '@blockframe/core/kit';
import type { Text } from '@blockframe/core/kit';
import { BLOCK_ROWS } from './desk.ts';
import { codePointCounts } from './text-bytes.ts';
import type { TextWriter } from './text-writer.ts';

/** Up to a block of strings as one. String `i` runs from `bounds[i] - bounds[0]` up to the next. */
export interface Batch {
  readonly text: string;
  readonly bounds: Int32Array;
}

/** A longer string would be a large object to V8, and each of those takes fresh pages. */
export const BATCH_UNITS = 60_000;

export const splitBatch = ({ text, bounds }: Batch): string[] =>
  Array.from(bounds.subarray(1), (end, i) => text.substring(bounds[i] - bounds[0], end - bounds[0]));

/** Undefined if the text is long, or has a character that takes two UTF-16 units. */
export function decodeBatch(values: Text): Batch | undefined {
  const [{ bytes, offsets }] = values.chunks;
  const size = offsets[offsets.length - 1] - offsets[0];
  if (values.chunks.length > 1 || size > 2 * BATCH_UNITS) return undefined;
  const text = decodeUtf8(bytes, offsets[0], offsets[0] + size);
  if (text.length === size) return { text, bounds: offsets };
  const counts = codePointCounts(values);
  if (!counts) return undefined;
  const bounds = new Int32Array(offsets.length);
  for (let i = 0; i < counts.length; i++) bounds[i + 1] = bounds[i] + counts[i];
  return bounds[counts.length] === text.length ? { text, bounds } : undefined;
}

const encoder = /* @__PURE__ */ new TextEncoder();

const makeScratch = (): Record<'bounds' | 'ends' | 'byteEnds', Int32Array> & { bytes: Uint8Array } => ({
  bytes: new Uint8Array(3 * BATCH_UNITS),
  bounds: new Int32Array(BLOCK_ROWS + 1),
  ends: new Int32Array(BLOCK_ROWS),
  byteEnds: new Int32Array(BATCH_UNITS + 1),
});
let scratch: ReturnType<typeof makeScratch> | undefined;

/** Notes how many bytes make each number of UTF-16 units, with -1 for one that ends inside a surrogate pair. */
function findByteEnds(bytes: Uint8Array, units: number, byteEnds: Int32Array): void {
  byteEnds.fill(-1, 1, units);
  for (let at = 0, unit = 0; at < bytes.length; at++) {
    // Two bits for each high nibble: the units that such a byte begins.
    unit += (0x95005555 >> ((bytes[at] >> 4) << 1)) & 3;
    byteEnds[unit] = at + 1;
  }
}

/** Writes a batch whose first bound is 0. False, with nothing written, if a string is not well formed. */
export function encodeBatch({ text, bounds }: Batch, writer: TextWriter): boolean {
  if (!isWellFormed(text)) return false;
  const { bytes: room, byteEnds, ends } = (scratch ??= makeScratch());
  const count = bounds.length - 1;
  const { used } = writer;
  const bytes = count === 1 ? encoder.encode(text) : room.subarray(0, encoder.encodeInto(text, room).written);
  if (count === 1) {
    ends[0] = used + bytes.length;
  } else if (bytes.length === text.length) {
    for (let i = 0; i < count; i++) ends[i] = used + bounds[i + 1];
  } else {
    findByteEnds(bytes, text.length, byteEnds);
    for (let i = 0; i < count; i++) {
      if (byteEnds[bounds[i + 1]] < 0) return false;
      ends[i] = used + byteEnds[bounds[i + 1]];
    }
  }
  writer.append(bytes, ends.subarray(0, count));
  return true;
}

/** Writes up to a block of strings, and returns how many: it stops before a batch that is not well formed. */
export function encodeStrings(strings: readonly string[], writer: TextWriter): number {
  const { bounds } = (scratch ??= makeScratch());
  let first = 0;
  while (first < strings.length) {
    let text = '';
    let next = first;
    do {
      text += strings[next++];
      bounds[next - first] = text.length;
    } while (next < strings.length && text.length + strings[next].length <= BATCH_UNITS);
    if (!encodeBatch({ text, bounds: bounds.subarray(0, next - first + 1) }, writer)) break;
    first = next;
  }
  return first;
}
