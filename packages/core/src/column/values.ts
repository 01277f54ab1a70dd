import { perArrayType } from '../codegen.ts';
import { isTypedArray } from '../dtypes.ts';
import type { ArrayType, NumberArray, TypedArray } from '../dtypes.ts';
import type { Positions, Values } from './column.ts';
import type { Presence } from './presence.ts';
import { TextBuilder } from './text-builder.ts';
import { makeText, sliceText, textByteLength, TextCursor } from './text.ts';
import type { Text, TextChunk } from './text.ts';

export const isText = (values: Values): values is Text => 'chunks' in values;
export const typeOfArray = <A extends TypedArray>(array: A): ArrayType<A> => array.constructor as ArrayType<A>;

/**
 * An array whose every element the caller will write. Where the runtime allows, it is not cleared first, which
 * saves a quarter of the time of a simple loop.
 */
export function unclearedArray<A extends TypedArray>(type: ArrayType<A>, length: number): A {
  const bytes = length * type.BYTES_PER_ELEMENT;
  const memory = bytes >= 2 ** 14 && bytes < 2 ** 31 && globalThis.Buffer?.allocUnsafeSlow(bytes);
  return memory ? new type(memory.buffer, 0, length) : new type(length);
}

/** `into[i] = from[positions[i]]`; no position may be -1. */
export const gatherInto = /* @__PURE__ */ perArrayType(
  <A extends TypedArray>(into: A, from: TypedArray, positions: Positions): A => {
    let i = 0;
    // V8 unrolls no loop, and checks the stack in each turn.
    for (const end = positions.length - 3; i < end; i += 4) {
      into[i] = from[positions[i]];
      into[i + 1] = from[positions[i + 1]];
      into[i + 2] = from[positions[i + 2]];
      into[i + 3] = from[positions[i + 3]];
    }
    for (; i < positions.length; i++) into[i] = from[positions[i]];
    return into;
  },
);

/** `into[positions[i]] = from[i]`. */
export const scatterInto = /* @__PURE__ */ perArrayType(
  <A extends TypedArray>(into: A, from: TypedArray, positions: Positions): A => {
    for (let i = 0; i < positions.length; i++) into[positions[i]] = from[i];
    return into;
  },
);

const scatterByBits = /* @__PURE__ */ perArrayType((into: NumberArray, entries: NumberArray, bitmap: Int32Array) => {
  for (let w = 0, next = 0; w < bitmap.length; w++) {
    for (let word = bitmap[w]; word !== 0; word &= word - 1)
      into[(w << 5) + 31 - Math.clz32(word & -word)] = entries[next++];
  }
  return into;
});

/** Writes each entry at its row. */
export const spreadInto = (into: NumberArray, entries: NumberArray, { rows, bitmap }: Presence): NumberArray =>
  rows ? scatterInto(into, entries, rows) : scatterByBits(into, entries, bitmap!);

/** 0, 1, ..., length - 1. */
export function sequence(length: number): Int32Array {
  const positions = new Int32Array(length);
  for (let i = 0; i < length; i++) positions[i] = i;
  return positions;
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The bytes of all pieces, in memory of their own. */
export const concatBytes = (pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> =>
  concatValues([new Uint8Array(0), ...pieces]) as Uint8Array<ArrayBuffer>;

/** Takes what `preload` reads, so that the reads are not optimised away. */
const preloaded = /* @__PURE__ */ new Uint8Array(1);

/**
 * Reads an array in order before `reads` scattered ones, which brings it into the cache several times faster
 * than they would.
 */
function preload(array: TypedArray, reads: number): void {
  if (reads < 1e5) return;
  const { buffer, byteOffset, byteLength } = array;
  const bytes = new Uint8Array(buffer, byteOffset, byteLength < Math.min(32 * reads, 2 ** 25) ? byteLength : 0);
  for (let at = 0; at < bytes.length; at += 64) preloaded[0] = bytes[at];
}

/** The offsets of the values at `positions` laid end to end; undefined if they are too long for one chunk. */
function takeOffsets(bounds: Int32Array, positions: Positions): Int32Array | undefined {
  const offsets = unclearedArray(Int32Array, positions.length + 1);
  let size = (offsets[0] = 0);
  preload(bounds, positions.length);
  for (let i = 0; i < positions.length; i++) {
    const position = positions[i];
    offsets[i + 1] = size = (size + bounds[position + 1] - bounds[position]) | 0;
    if (size >>> 30) return undefined;
  }
  return offsets;
}

function takeBytes(
  { bytes: source, offsets: bounds }: TextChunk,
  positions: Positions,
  offsets: Int32Array,
): Uint8Array {
  const bytes = unclearedArray(Uint8Array, offsets[positions.length]);
  preload(source, positions.length);
  const from = viewOf(source);
  const into = viewOf(bytes);
  const lastRead = source.length - 8;
  const lastWrite = bytes.length - 8;
  for (let i = 0; i < positions.length; i++) {
    let read = bounds[positions[i]];
    let write = offsets[i];
    const end = offsets[i + 1];
    const size = end - write;
    if (size > 128 || end > lastWrite || read + size > lastRead) {
      bytes.set(source.subarray(read, read + size), write);
      continue;
    }
    // Eight bytes at a time: the next value overwrites the excess.
    do {
      into.setInt32(write, from.getInt32(read, true), true);
      into.setInt32(write + 4, from.getInt32(read + 4, true), true);
      read += 8;
    } while ((write += 8) < end);
  }
  return bytes;
}

function takeText(text: Text, positions: Positions): Text {
  const [first] = text.chunks;
  const offsets = text.chunks.length === 1 && takeOffsets(first.offsets, positions);
  if (offsets) return makeText([{ bytes: takeBytes(first, positions, offsets), offsets }]);
  const at = new TextCursor(text);
  let size = 0;
  for (let i = 0; i < positions.length; i++) size += at.seek(positions[i]).end - at.start;
  const builder = new TextBuilder(positions.length, size);
  for (let i = 0; i < positions.length; i++) builder.pushBytes(at.seek(positions[i]).bytes, at.start, at.end);
  return builder.finish();
}

/** The values at `positions`, none of which may be -1. */
export function takeValues<V extends Values>(values: V, positions: Positions): V;
export function takeValues(values: Values, positions: Positions): Values {
  if (isTypedArray(values)) {
    const into = unclearedArray(typeOfArray(values), positions.length);
    preload(values, positions.length);
    return gatherInto(into, values, positions);
  }
  if (isText(values)) return takeText(values, positions);
  const taken = new Array<unknown>(positions.length);
  for (let i = 0; i < positions.length; i++) taken[i] = values[positions[i]];
  return taken;
}

export function sliceValues(values: Values, start: number, end: number): Values {
  if (isTypedArray(values)) return values.subarray(start, end);
  return isText(values) ? sliceText(values, start, end) : values.slice(start, end);
}

/** Chunks this large are shared, not copied; smaller ones would slow random access. */
const SHARED_CHUNK_BYTES = 1 << 20;

function concatText(parts: readonly Text[]): Text {
  const shared = makeText(parts.flatMap((part) => part.chunks));
  const size = textByteLength(shared);
  if (size >= Math.min(SHARED_CHUNK_BYTES * shared.chunks.length, 2 ** 30)) return shared;
  const bytes = unclearedArray(Uint8Array, size);
  const offsets = new Int32Array(shared.length + 1);
  let next = 0;
  for (const chunk of shared.chunks) {
    const shift = offsets[next] - chunk.offsets[0];
    bytes.set(chunk.bytes.subarray(chunk.offsets[0], chunk.offsets.at(-1)), offsets[next]);
    for (let i = 1; i < chunk.offsets.length; i++) offsets[++next] = chunk.offsets[i] + shift;
  }
  return makeText([{ bytes, offsets }]);
}

/** Joins one or more parts that are held alike. */
export function concatValues(parts: readonly Values[]): Values {
  const [first] = parts;
  if (isText(first)) return concatText(parts as Text[]);
  if (!isTypedArray(first)) return parts.flat();
  const joined = unclearedArray(
    typeOfArray(first),
    parts.reduce((total, part) => total + part.length, 0),
  );
  let at = 0;
  for (const part of parts) {
    joined.set(part as never, at);
    at += part.length;
  }
  return joined;
}
