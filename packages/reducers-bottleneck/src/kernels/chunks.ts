import type { NumberArray } from '@blockframe/core/kit';
import { homeOf } from './allocator.ts';
import { COUNT_VALUES, DATA, scratchMachine, typeOf, WIDEN, WIDTHS } from './module.ts';
import type { Machine, Scratch } from './module.ts';

/** A copy of this size is still in the second-level cache when the kernel reads it. */
export const CHUNK_BYTES = 131072;
/** Short enough that the engine can swap in optimized code during a first long call. */
const IN_PLACE_LENGTH = 1 << 16;

/** Sees what the kernel returned for the chunk from `start`, and returns true to stop. */
export type Visit = (result: number, start: number, length: number, machine: Machine) => boolean | void;

/** Runs an operation over all of `values`: where they lie if they have a memory, else copied chunk by chunk. */
export function runChunks(
  operation: number,
  values: NumberArray,
  flags: number,
  x: number,
  y: number,
  visit?: Visit,
  longest: number = IN_PLACE_LENGTH,
): Machine {
  const scratch = scratchMachine()!;
  const type = typeOf(values);
  const width = WIDTHS[type];
  const { length } = values;
  const view = scratch.views[type];
  if (length * width <= CHUNK_BYTES && length <= longest) {
    view.set(values);
    const result = scratch.run(operation, type, DATA, length, 1, flags, x, y);
    visit?.(result, 0, length, scratch);
    return scratch;
  }
  const home = homeOf(values);
  const machine = home ?? scratch;
  const step = home ? longest : Math.min(CHUNK_BYTES / width, longest);
  const { byteOffset } = values;
  for (let start = 0; start < length; start += step) {
    const size = Math.min(step, length - start);
    if (!home) view.set(values.subarray(start, start + size));
    const result = machine.run(
      operation,
      type,
      home ? byteOffset + start * width : DATA,
      size,
      +(start === 0),
      flags,
      x,
      y,
    );
    if (visit?.(result, start, size, machine)) break;
  }
  return machine;
}

/** How many values are not NaN. */
export function countValues(values: NumberArray): number {
  if (typeOf(values) > 1) return values.length;
  let present = 0;
  runChunks(COUNT_VALUES, values, 0, 0, 0, (found) => void (present += found));
  return present;
}

/** Copies values to an address of the scratch memory, as doubles. Narrower types pass through `DATA`. */
export function loadDoubles(
  values: NumberArray,
  at: number,
  { views, doubles, run }: Scratch = scratchMachine()!,
): void {
  const type = typeOf(values);
  if (type === 0) return doubles.set(values, at / 8);
  views[type].set(values);
  run(WIDEN, type, DATA, values.length, 0, at, 0, 0);
}
