// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- ambient modules cannot be imported
/// <reference path="../libraries.d.ts" />
import { viewOf } from '@blockframe/core/kit';
import { gunzip } from 'hyparquet-compressors/src/gzip.js';

const CRC_OF_BYTE = /* @__PURE__ */ Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = CRC_OF_BYTE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc;
}

/** In JavaScript. The library ignores the checksum and the size that end the last member, so they are checked here. */
export function plainGzip(input: Uint8Array, size: number): Uint8Array {
  const output = gunzip(input, new Uint8Array(size));
  const trailer = viewOf(input.subarray(-8));
  const start = size - trailer.getUint32(4, true);
  const sound = start >= 0 && crc32(output.subarray(start)) === trailer.getInt32(0, true);
  if (!sound) throw new Error('incorrect data check');
  return output;
}
