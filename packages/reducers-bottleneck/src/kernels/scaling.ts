import { unclearedArray } from '@blockframe/core/kit';
import { DATA, scratchMachine } from './module.ts';

const CHUNK_LENGTH = 2048;

export function rescale(
  values: Float64Array,
  origin: number,
  span: number,
  width: number,
  start: number,
): Float64Array | undefined {
  const machine = scratchMachine();
  if (!machine) return undefined;
  const { doubles, exports } = machine;
  const results = unclearedArray(Float64Array, values.length);
  for (let from = 0; from < values.length; from += CHUNK_LENGTH) {
    const chunk = values.subarray(from, from + CHUNK_LENGTH);
    doubles.set(chunk, DATA / 8);
    exports.rescaleRows(DATA, chunk.length, origin, span, width, start);
    results.set(doubles.subarray(DATA / 8, DATA / 8 + chunk.length), from);
  }
  return results;
}
