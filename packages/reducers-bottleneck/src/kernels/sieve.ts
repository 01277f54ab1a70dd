import { isText, textWindow, unclearedArray } from '@blockframe/core/kit';
import type { NumberArray, Text } from '@blockframe/core/kit';
import { loadDoubles } from './chunks.ts';
import { AREA, DATA, scratchMachine } from './module.ts';

/** The most values at a time, and so the most members. */
const WINDOW_VALUES = 4096;
const WINDOW_BYTES = 1 << 17;
const SKETCHES = 1 << 15;

const VALUES = DATA + AREA;
const BYTES = VALUES + AREA;
const TABLE = BYTES + AREA;
const FOUND = TABLE + SKETCHES;

/** Copies values from `start` to the kernel. For text, `base` is what its offsets count from, and a long value stops it. */
function load(values: Text | NumberArray, start: number): { count: number; base: number } {
  if (!isText(values)) {
    const window = values.subarray(start, start + WINDOW_VALUES);
    loadDoubles(window, VALUES);
    return { count: window.length, base: 0 };
  }
  const { bytes, offsets } = textWindow(values, start, WINDOW_VALUES, WINDOW_BYTES);
  if (bytes.length > WINDOW_BYTES) return { count: 0, base: 0 };
  const { buffer } = scratchMachine()!;
  new Int32Array(buffer, VALUES).set(offsets);
  new Uint8Array(buffer, BYTES).set(bytes);
  return { count: offsets.length - 1, base: BYTES - offsets[0] };
}

/** It gives up once more than a sixth of the values have passed, since the sieve then no longer pays. */
export function candidates<V extends Text | NumberArray>(members: V, values: V): Int32Array | undefined {
  const machine = values.length >= WINDOW_VALUES && members.length > 0 && scratchMachine();
  const known = machine && load(members, 0);
  if (!known || known.count < members.length) return undefined;
  const { buffer, exports } = machine;
  new Uint8Array(buffer, TABLE, SKETCHES).fill(0);
  if (isText(members)) exports.markSketches(VALUES, known.base, known.count, TABLE);
  else exports.markDoubles(VALUES, known.count, TABLE);
  const rows = unclearedArray(Int32Array, Math.ceil(values.length / 6));
  let total = 0;
  for (let start = 0; start < values.length;) {
    const { count, base } = load(values, start);
    if (count === 0) return undefined;
    const found = isText(values)
      ? exports.sieveText(VALUES, base, count, TABLE, start, FOUND)
      : exports.sieveDoubles(VALUES, count, TABLE, start, FOUND);
    start += count;
    if (6 * (total + found) > start) return undefined;
    rows.set(new Int32Array(buffer, FOUND, found), total);
    total += found;
  }
  return rows.subarray(0, total);
}
