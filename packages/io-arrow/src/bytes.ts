import { concatBytes, unclearedArray, viewOf } from '@blockframe/core/kit';
import type { BigIntArray, TypedArray } from '@blockframe/core/kit';

const WORD = 2 ** 32;

/** A plain view of an array's bytes. Unlike a Node Buffer's, its `slice` copies. */
export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

export const wordsOf = (array: TypedArray): Int32Array =>
  new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4);

export const sizeOf = (pieces: readonly Uint8Array[]): number => pieces.reduce((size, piece) => size + piece.length, 0);

/** Empties `pieces`. Small ones are joined, so that a sink is not called for each pad; large ones pass uncopied. */
export function* drain(pieces: Uint8Array[]): Generator<Uint8Array> {
  const small: Uint8Array[] = [];
  for (const piece of pieces.splice(0)) {
    if (piece.length < 1 << 16) small.push(piece);
    else yield* small.length > 0 ? [concatBytes(small.splice(0)), piece] : [piece];
  }
  if (small.length > 0) yield concatBytes(small);
}

/** Up to this length, a loop beats a call into the runtime. */
const SHORT = 256;

/** Copies values that are usually short, one after another: it may write past the end of one, where the next goes. */
export class ValueCopier {
  readonly source: DataView;
  readonly target: DataView;
  private readonly from: Uint8Array;
  private readonly into: Uint8Array;

  constructor(from: Uint8Array, into: Uint8Array) {
    this.from = from;
    this.into = into;
    this.source = viewOf(from);
    this.target = viewOf(into);
  }

  copy(start: number, size: number, to: number): void {
    const { from, into, source, target } = this;
    if (size > SHORT || start + size + 16 > from.length || to + size + 16 > into.length) {
      return into.set(from.subarray(start, start + size), to);
    }
    const end = to + size;
    do {
      target.setInt32(to, source.getInt32(start, true), true);
      target.setInt32(to + 4, source.getInt32(start + 4, true), true);
      target.setInt32(to + 8, source.getInt32(start + 8, true), true);
      target.setInt32(to + 12, source.getInt32(start + 12, true), true);
      start += 16;
    } while ((to += 16) < end);
  }
}

/** Seven bits a byte, the lowest first. */
export function varint(value: number): Uint8Array {
  const bytes = new Uint8Array(Math.ceil((32 - Math.clz32(value | 1)) / 7));
  for (let i = 0; i < bytes.length; i++) bytes[i] = (value >>> (7 * i)) | (i + 1 < bytes.length ? 0x80 : 0);
  return bytes;
}

/** `doubles` times `scale` as 64-bit integers, written word by word because making bigints is slow. NaN gives 0. */
export function toInt64(doubles: Float64Array, scale: number): BigInt64Array {
  const words = unclearedArray(Int32Array, 2 * doubles.length);
  for (let i = 0; i < doubles.length; i++) {
    const whole = scale === 1 ? doubles[i] : Math.round(doubles[i] * scale);
    words[2 * i] = whole;
    words[2 * i + 1] = Math.floor(whole / WORD);
  }
  return new BigInt64Array(words.buffer);
}

/** Writes the nearest doubles, and returns whether all are safe integers. */
export function fromInt64(integers: BigIntArray, into: Float64Array): boolean {
  const words = wordsOf(integers);
  const signed = integers instanceof BigInt64Array;
  let safe = true;
  for (let i = 0; i < into.length; i++) {
    const low = words[2 * i];
    const high = words[2 * i + 1];
    if (high === low >> 31 && (signed || high === 0)) into[i] = low;
    else {
      const value = (signed ? high : high >>> 0) * WORD + (low >>> 0);
      if (Math.abs(value) > Number.MAX_SAFE_INTEGER) safe = false;
      into[i] = value;
    }
  }
  return safe;
}

export function nearestDoubles(integers: BigIntArray): Float64Array {
  const doubles = unclearedArray(Float64Array, integers.length);
  fromInt64(integers, doubles);
  return doubles;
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
