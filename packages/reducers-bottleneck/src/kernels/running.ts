import type { NumberArray } from '@blockframe/core/kit';
import type { Cumulative } from '@blockframe/nanops';
import { loadDoubles } from './chunks.ts';
import { AREA, DATA, scratchMachine } from './module.ts';

/** In the order of assembly/reductions/running.ts. */
const STEPS: readonly Cumulative[] = ['cumsum', 'cumprod', 'cummin', 'cummax'];

const CHUNK_LENGTH = 8192;
const VALUES = DATA + AREA;
const STATE = DATA + 2 * AREA;

/** The running values down one array, or with `across`, along the rows of several. */
export function cumulate(call: Cumulative, arrays: readonly NumberArray[], across: boolean): Float64Array[] {
  const { exports, buffer } = scratchMachine()!;
  const step = STEPS.indexOf(call);
  const { length } = arrays[0];
  const whole = length <= CHUNK_LENGTH;
  const results = whole ? [] : arrays.map(() => new Float64Array(length));
  for (let start = 0; start < length; start += CHUNK_LENGTH) {
    const chunk = new Float64Array(buffer, VALUES, Math.min(CHUNK_LENGTH, length - start));
    for (let i = 0; i < arrays.length; i++) {
      loadDoubles(whole ? arrays[i] : arrays[i].subarray(start, start + CHUNK_LENGTH), VALUES);
      if (across) exports.runAcross(step, VALUES, chunk.length, STATE, +(i === 0));
      else exports.runDown(step, VALUES, chunk.length, +(start === 0));
      if (whole) results.push(new Float64Array(chunk));
      else results[i].set(chunk, start);
    }
  }
  return results;
}
