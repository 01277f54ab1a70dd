// The formulas of the numeric encoders. They take any length, so that a value's result never depends on its company.
import { unclearedArray } from '@blockframe/core/kit';
import { DATA, scratchMachine } from './module.ts';
import type { Exports } from './module.ts';

const CHUNK_LENGTH = 2048;

/** `change` rewrites a chunk at `DATA`, which is padded with a 0, or returns 0 to decline. */
function changeChunks(
  values: Float64Array,
  change: (exports: Exports, length: number) => number | void,
): Float64Array | undefined {
  const machine = scratchMachine();
  if (!machine) return undefined;
  const { doubles, exports } = machine;
  const results = unclearedArray(Float64Array, values.length);
  for (let start = 0; start < values.length; start += CHUNK_LENGTH) {
    const chunk = values.subarray(start, start + CHUNK_LENGTH);
    doubles.set(chunk, DATA / 8);
    doubles[DATA / 8 + chunk.length] = 0;
    if (change(exports, chunk.length) === 0) return undefined;
    results.set(doubles.subarray(DATA / 8, DATA / 8 + chunk.length), start);
  }
  return results;
}

export const log1p = (values: Float64Array): Float64Array | undefined =>
  changeChunks(values, (exports, length) => exports.log1pRows(DATA, length));

export const rescale = (
  values: Float64Array,
  origin: number,
  span: number,
  width: number,
  start: number,
): Float64Array | undefined =>
  changeChunks(values, (exports, length) => exports.rescaleRows(DATA, length, origin, span, width, start));
