// Rules out most values of a text column as members by their size and ends alone, without hashing all their bytes.
import { rowsOfMask, sliceText, viewOf } from '@blockframe/core/kit';
import type { Text, TextChunk } from '@blockframe/core/kit';

const TRIAL_LENGTH = 1024;
const SKETCH_BITS = 14;

/** Equal values have equal sketches. Fills `mask` from the table, or if there is none, the table from the values. */
function sketchChunk({ bytes, offsets }: TextChunk, table: Uint8Array, mask: Uint8Array | null): void {
  const view = viewOf(bytes);
  for (let i = 1, start = offsets[0]; i < offsets.length; i++) {
    const end = offsets[i];
    let ends = 0;
    if (end - start >= 4) ends = Math.imul(view.getInt32(start, true), 0x85ebca6b) ^ view.getInt32(end - 4, true);
    else if (end > start) ends = (bytes[start] << 8) | (bytes[end - 1] << 16);
    const sketch = Math.imul(ends ^ (end - start), 0x9e3779b1) >>> (32 - SKETCH_BITS);
    if (mask) mask[i - 1] = table[sketch];
    else table[sketch] = 1;
    start = end;
  }
}

function rowsInTable({ chunks, starts, length }: Text, table: Uint8Array): Int32Array {
  const mask = new Uint8Array(length);
  chunks.forEach((chunk, c) => sketchChunk(chunk, table, mask.subarray(starts[c])));
  return rowsOfMask(mask);
}

/** The positions of the values that may be among `members`; undefined if that would rule out too few to pay. */
export function candidatesAmong(members: Text, values: Text): Int32Array | undefined {
  if (values.length < 8 * TRIAL_LENGTH || members.length > 2 ** SKETCH_BITS / 8) return undefined;
  const table = new Uint8Array(2 ** SKETCH_BITS);
  for (const chunk of members.chunks) sketchChunk(chunk, table, null);
  const passed = rowsInTable(sliceText(values, 0, TRIAL_LENGTH), table).length;
  return 6 * passed < TRIAL_LENGTH ? rowsInTable(values, table) : undefined;
}
