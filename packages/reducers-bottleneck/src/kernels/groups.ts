import type { NumberArray } from '@blockframe/core/kit';
import { loadDoubles } from './chunks.ts';
import { AREA, DATA, scratchMachine, startScratch, typeOf } from './module.ts';

const CHUNK_LENGTH = 16384;
const VALUES = DATA + AREA;
const SLOTS = DATA + 2 * AREA;
const SLOT_BYTES = 32;
/** Beyond this, fresh pages for the slots cost more than the kernel saves. */
const MOST_GROUPS = 2 ** 17;

/** Sums and counts by group. The slots of many groups get a memory for the length of the call. */
export function sumGroups(values: NumberArray, ids: Int32Array | Int16Array, size: number): Float64Array | undefined {
  if (size > MOST_GROUPS) return undefined;
  const end = SLOTS + SLOT_BYTES * (size + 1);
  const shared = scratchMachine()!;
  const machine = end <= shared.doubles.byteLength ? shared : startScratch(end);
  if (!machine) return undefined;
  const slots = machine.doubles.subarray(SLOTS / 8, end / 8);
  if (machine === shared) slots.fill(0);
  for (let start = 0; start < ids.length; start += CHUNK_LENGTH) {
    const chunk = ids.subarray(start, start + CHUNK_LENGTH);
    loadDoubles(values.subarray(start, start + CHUNK_LENGTH), VALUES, machine);
    machine.views[typeOf(ids)].set(chunk);
    machine.exports.addToGroups(VALUES, DATA, ids.BYTES_PER_ELEMENT, chunk.length, SLOTS + SLOT_BYTES);
  }
  return slots;
}
