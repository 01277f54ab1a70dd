import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { snappyCompressor } from 'hysnappy';
import { sizeOf, varint } from '../bytes.ts';

const SAMPLE_BYTES = 1 << 12;
/** A sample must shrink to this share for its piece to be worth the time. */
const WORTHWHILE = 0.9;
/** Starts bytes that are kept as they are; their number less one follows in four bytes. */
const LONG_LITERAL = 63 << 2;

let compress: ((bytes: Uint8Array) => Uint8Array) | undefined;

function startCompressor(): (bytes: Uint8Array) => Uint8Array {
  try {
    return snappyCompressor();
  } catch {
    // WebAssembly is missing or forbidden.
    return snappyCompress;
  }
}

function elementsOf(piece: Uint8Array): Uint8Array[] {
  compress ??= startCompressor();
  const { length } = piece;
  if (length === 0) return [];
  const middle = length >>> 1;
  const sampled = length >= 4 * SAMPLE_BYTES;
  if (
    length > 60 &&
    (!sampled || compress(piece.subarray(middle, middle + SAMPLE_BYTES)).length < WORTHWHILE * SAMPLE_BYTES)
  ) {
    return [compress(piece).subarray(varint(length).length)];
  }
  const last = length - 1;
  return [
    sampled ? Uint8Array.of(LONG_LITERAL, last, last >>> 8, last >>> 16, last >>> 24) : Uint8Array.of(last << 2),
    piece,
  ];
}

/**
 * One Snappy stream of the pieces end to end. A stream is its size and then elements that refer only backwards,
 * so each piece is compressed alone, and one that will not shrink, such as random doubles, is not even copied.
 */
export const compressPieces = (pieces: readonly Uint8Array[]): Uint8Array[] => [
  varint(sizeOf(pieces)),
  ...pieces.flatMap(elementsOf),
];
