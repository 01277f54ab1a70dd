import type { BigIntArray, TypedArray } from '@blockframe/core/kit';

const WORD = 2 ** 32;
const SAFE_HIGH_WORD = 2 ** 21;

/** A plain view of an array's bytes. Unlike a Node Buffer's, its `slice` copies. */
export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

export const wordsOf = (array: TypedArray): Int32Array =>
  new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4);

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export const sizeOf = (pieces: readonly Uint8Array[]): number => pieces.reduce((size, piece) => size + piece.length, 0);

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(sizeOf(pieces));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

/** Empties `pieces`. Small ones are joined, so that a sink is not called for each pad; large ones pass uncopied. */
export function* drain(pieces: Uint8Array[]): Generator<Uint8Array> {
  const small: Uint8Array[] = [];
  for (const piece of pieces.splice(0)) {
    if (piece.length < 1 << 16) small.push(piece);
    else yield* small.length > 0 ? [joinBytes(small.splice(0)), piece] : [piece];
  }
  if (small.length > 0) yield joinBytes(small);
}

/** Copies a value that is usually short, for which a loop beats a call into the runtime. Returns where it ends. */
export function copyShort(source: DataView, start: number, end: number, target: DataView, at: number): number {
  if (end - start > 256) {
    bytesOf(target).set(new Uint8Array(source.buffer, source.byteOffset + start, end - start), at);
    return at + end - start;
  }
  let from = start;
  let to = at;
  for (; from + 4 <= end; from += 4, to += 4) target.setInt32(to, source.getInt32(from, true), true);
  while (from < end) target.setUint8(to++, source.getUint8(from++));
  return to;
}

/** Seven bits a byte, the lowest first. */
export function varint(value: number): Uint8Array {
  const bytes = new Uint8Array(Math.ceil((32 - Math.clz32(value | 1)) / 7));
  for (let i = 0; i < bytes.length; i++) bytes[i] = (value >>> (7 * i)) | (i + 1 < bytes.length ? 0x80 : 0);
  return bytes;
}

/** `doubles` times `scale` as 64-bit integers, written word by word because making bigints is slow. NaN gives 0. */
export function toInt64(doubles: Float64Array, scale: number): BigInt64Array {
  const words = new Int32Array(2 * doubles.length);
  for (let i = 0; i < doubles.length; i++) {
    const whole = scale === 1 ? doubles[i] : Math.round(doubles[i] * scale);
    words[2 * i] = whole;
    words[2 * i + 1] = Math.floor(whole / WORD);
  }
  return new BigInt64Array(words.buffer);
}

export function allSafe(integers: BigIntArray): boolean {
  const words = wordsOf(integers);
  const lowest = integers instanceof BigInt64Array ? -SAFE_HIGH_WORD : 0;
  for (let i = 0; i < words.length; i += 2) {
    const high = words[i + 1];
    if (high >= SAFE_HIGH_WORD || high < lowest || (high === -SAFE_HIGH_WORD && words[i] === 0)) return false;
  }
  return true;
}

/** The nearest doubles. `into` may lie over `integers`, which saves fresh memory. */
export function fromInt64(integers: BigIntArray, into: Float64Array = new Float64Array(integers.length)): Float64Array {
  const words = wordsOf(integers);
  const signed = integers instanceof BigInt64Array;
  for (let i = 0; i < into.length; i++) {
    into[i] = (signed ? words[2 * i + 1] : words[2 * i + 1] >>> 0) * WORD + (words[2 * i] >>> 0);
  }
  return into;
}

/** Eight flags a byte, the first in the lowest bit. */
export function packFlags(flags: Uint8Array): Uint8Array {
  const bits = new Uint8Array((flags.length + 7) >>> 3);
  for (let i = 0; i < flags.length; i++) bits[i >>> 3] |= flags[i] << (i & 7);
  return bits;
}

export function unpackFlags(bits: Uint8Array, count: number): Uint8Array {
  if (8 * bits.length < count) throw new Error('a buffer of booleans is too short');
  const flags = new Uint8Array(count);
  for (let i = 0; i < count; i++) flags[i] = (bits[i >>> 3] >>> (i & 7)) & 1;
  return flags;
}
