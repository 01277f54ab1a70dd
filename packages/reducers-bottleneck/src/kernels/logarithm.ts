import { unclearedArray } from '@blockframe/core/kit';
import { DATA, scratchMachine } from './module.ts';

const CHUNK_LENGTH = 2048;

/** It takes any length, so that a value's result does not depend on how many others come with it. */
export function log1p(values: Float64Array): Float64Array | undefined {
  const machine = scratchMachine();
  if (!machine) return undefined;
  const { doubles, exports } = machine;
  const logs = unclearedArray(Float64Array, values.length);
  for (let start = 0; start < values.length; start += CHUNK_LENGTH) {
    const chunk = values.subarray(start, start + CHUNK_LENGTH);
    doubles.set(chunk, DATA / 8);
    doubles[DATA / 8 + chunk.length] = 0;
    if (!exports.log1pRows(DATA, chunk.length)) return undefined;
    logs.set(doubles.subarray(DATA / 8, DATA / 8 + chunk.length), start);
  }
  return logs;
}
