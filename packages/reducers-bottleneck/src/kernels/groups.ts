import { unclearedArray } from '@blockframe/core/kit';
import type { GroupIds, NumberArray } from '@blockframe/core/kit';
import type { GroupStep } from '@blockframe/nanops';
import { loadDoubles } from './chunks.ts';
import { AREA, DATA, scratchMachine } from './module.ts';

/** In the order of assembly/reductions/groups.ts. */
const STEPS = ['sum', 'twoPowers', 'fourPowers', 'cumsum', 'cumprod', 'cummin', 'cummax'] as const;

const CHUNK_LENGTH = 8192;
const VALUES = DATA + AREA;
const SLOTS = DATA + 2 * AREA;
/** Ids have 16 bits, and one value of them is -1. */
const MOST_GROUPS = 65535;

/** The doubles of the slots, of which the first is for group -1. Undefined if the kernel has no room for them. */
function slotsFor(size: number, width: number): Float64Array | undefined {
  const { doubles } = scratchMachine()!;
  const end = SLOTS / 8 + width * (size + 1);
  return size <= MOST_GROUPS && end <= doubles.length ? doubles.subarray(SLOTS / 8, end) : undefined;
}

function runStep(step: (typeof STEPS)[number], values: NumberArray, ids: GroupIds, results?: Float64Array): void {
  const { doubles, exports } = scratchMachine()!;
  const chunkIds = new Int16Array(doubles.buffer, DATA, CHUNK_LENGTH);
  for (let start = 0; start < ids.length; start += CHUNK_LENGTH) {
    const length = Math.min(CHUNK_LENGTH, ids.length - start);
    loadDoubles(values.subarray(start, start + length), VALUES);
    chunkIds.fill(-1, length, length + 7).set(ids.subarray(start, start + length));
    exports.stepGroups(STEPS.indexOf(step), VALUES, DATA, length, SLOTS);
    results?.set(doubles.subarray(VALUES / 8, VALUES / 8 + length), start);
  }
}

export function sumGroups(values: NumberArray, ids: GroupIds, size: number): Float64Array | undefined {
  const slots = slotsFor(size, 4)?.fill(0);
  if (slots) runStep('sum', values, ids);
  return slots;
}

export function stepGroups(
  step: GroupStep,
  values: NumberArray,
  ids: GroupIds,
  state: Float64Array,
): Float64Array | undefined {
  const width = step === 'twoPowers' ? 3 : step === 'fourPowers' ? 5 : 2;
  const slots = slotsFor(state.length / width, width);
  if (!slots) return undefined;
  if (width > 2) {
    slots.set(state);
    runStep(step, values, ids);
    return slots;
  }
  // Every running step keeps NaN, so the rows with no group become gaps.
  slots.fill(NaN, 0, width).set(state, width);
  const results = unclearedArray(Float64Array, values.length);
  runStep(step, values, ids, results);
  return results;
}
