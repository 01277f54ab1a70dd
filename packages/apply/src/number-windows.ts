// Feeds numbers to the kernels of assembly/numbers.ts, a cache-sized window at a time.
import { isWhole } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { sharedWorkspace } from './workspace.ts';
import type { Kernels } from './workspace.ts';

/** With fewer numbers, a plain loop is done before WebAssembly would have started. */
const WORTH_A_KERNEL = 2048;

/** Whether `int64` holds all the numbers. */
export function allWhole(numbers: Float64Array): boolean {
  const work = numbers.length >= WORTH_A_KERNEL && sharedWorkspace();
  if (!work) {
    for (let i = 0; i < numbers.length; i++) if (!isWhole(numbers[i]) && numbers[i] === numbers[i]) return false;
    return true;
  }
  for (let start = 0; start < numbers.length; start += work.doubles.length) {
    const part = numbers.subarray(start, start + work.doubles.length);
    work.doubles.set(part);
    if (!work.kernels.allWhole(part.length)) return false;
  }
  return true;
}

/** The numbers after a kernel that changes them in place. Undefined leaves the job to a plain loop. */
export function mapByKernel(
  numbers: NumberArray,
  run: (kernels: Kernels, count: number) => void,
): Float64Array | undefined {
  const work = numbers.length >= WORTH_A_KERNEL && sharedWorkspace();
  if (!work) return undefined;
  const results = new Float64Array(numbers.length);
  for (let start = 0; start < numbers.length; start += work.doubles.length) {
    const part = numbers.subarray(start, start + work.doubles.length);
    work.doubles.set(part);
    run(work.kernels, part.length);
    results.set(work.doubles.subarray(0, part.length), start);
  }
  return results;
}

/** Gives up to `size` doubles as an Int32Array, which its next call overwrites, until it meets some that do not fit. */
export function narrower(size: number): (numbers: Float64Array) => NumberArray {
  const narrowed = new Int32Array(size);
  let work = sharedWorkspace();
  return (numbers) => {
    work?.doubles.set(numbers);
    if (!work?.kernels.narrow(numbers.length)) work = null;
    if (!work) return numbers;
    narrowed.set(work.results.subarray(0, numbers.length));
    return narrowed;
  };
}
