import type { FrameData } from '@blockframe/core';
import {
  decodeUtf8,
  layoutOf,
  rowsByGroup,
  TextCursor,
  toDoubles,
  valuePositions,
  valuesOf,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import type { Grouping } from '../plan.ts';
import { takeFrame } from './blocks.ts';
import { keyNames, keysOf } from './group.ts';

// Two tasks may infer different dtypes for one key column. So a hash depends on the value alone: 1 hashes
// alike as int8, float64, bigint64 and json, and "a" as string, category and json. A gap hashes to 0.

const encoder = /* @__PURE__ */ new TextEncoder();
const scratch = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Keeps 0 as 0. */
function scramble(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

function hashText(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash;
}

function hashString(text: string): number {
  const bytes = encoder.encode(text);
  return hashText(bytes, 0, bytes.length);
}

function hashNumber(value: number): number {
  if (value !== value) return 0;
  // Adding 0 turns -0 into 0.
  scratch.setFloat64(0, value + 0);
  return scramble(scratch.getInt32(0) + 1) ^ scratch.getInt32(4);
}

function hashJson(bytes: Uint8Array, start: number, end: number): number {
  if ('[{'.includes(String.fromCharCode(bytes[start]))) return hashText(bytes, start, end);
  const value: unknown = JSON.parse(decodeUtf8(bytes, start, end));
  return typeof value === 'string' ? hashString(value) : hashNumber(Number(value));
}

function hashValues(values: Column): Int32Array {
  const hashes = new Int32Array(values.length);
  if (layoutOf(values) === 'text') {
    const hash = values.dtype === 'json' ? hashJson : hashText;
    const at = new TextCursor(values.values as Text);
    for (let i = 0; i < hashes.length; i++) hashes[i] = hash(at.seek(i).bytes, at.start, at.end);
  } else {
    const numbers = toDoubles(values);
    for (let i = 0; i < hashes.length; i++) hashes[i] = hashNumber(numbers[i]);
  }
  return hashes;
}

/**
 * Each row's partition, from 0 to `count - 1`. Equal keys get the same one in every process, whatever their
 * dtype's width, their storage and the order of the columns.
 * @example partitionIds(block, plan, 8)
 */
export function partitionIds(frame: FrameData, grouping: Grouping, count: number): Int32Array {
  const names = keyNames(frame, grouping);
  const ids = new Int32Array(frame.labels.length);
  keysOf(frame, names).forEach((key, k) => {
    const column = key.values.length > key.length ? withoutDictionary(key) : key;
    const hashes = hashValues(valuesOf(column));
    const positions = valuePositions(column);
    const salt = hashString(names[k] ?? '') | 1;
    for (let row = 0; row < ids.length; row++) {
      if (positions[row] >= 0) ids[row] += scramble(Math.imul(hashes[positions[row]], salt));
    }
  });
  for (let row = 0; row < ids.length; row++) ids[row] = (ids[row] >>> 1) % count;
  return ids;
}

/**
 * A block's rows by partition, in their order. Partitions that get no rows are left out.
 * @example for (const [partition, rows] of partitionFrame(block, plan, 8)) send(partition, rows);
 */
export function* partitionFrame(frame: FrameData, grouping: Grouping, count: number): Generator<[number, FrameData]> {
  if (frame.labels.length === 0) return;
  if (count === 1) return yield [0, frame];
  const { rows, starts } = rowsByGroup({ ids: partitionIds(frame, grouping, count), firsts: new Int32Array(count) });
  for (let partition = 0; partition < count; partition++) {
    const own = rows.subarray(starts[partition], starts[partition + 1]);
    if (own.length > 0) yield [partition, takeFrame(frame, own)];
  }
}
