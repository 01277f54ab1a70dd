// Feeds numbers to the kernels of assembly/numbers.ts, a cache-sized window at a time.
import { isWhole, perArrayType, unclearedArray } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { sharedWorkspace } from './workspace.ts';
import type { Kernels, Workspace } from './workspace.ts';

/** With fewer numbers, a plain loop is done before WebAssembly would have started. */
const WORTH_A_KERNEL = 2048;

const workspaceFor = (numbers: NumberArray): Workspace | null =>
  numbers.length >= WORTH_A_KERNEL ? sharedWorkspace() : null;

/** Loads each window and calls `visit`, until that returns false. */
function everyWindow(work: Workspace, numbers: NumberArray, visit: (count: number, start: number) => boolean): boolean {
  for (let start = 0; start < numbers.length; start += work.doubles.length) {
    const part = numbers.subarray(start, start + work.doubles.length);
    work.doubles.set(part);
    if (!visit(part.length, start)) return false;
  }
  return true;
}

/** Whether `int64` holds all the numbers. */
export function allWhole(numbers: Float64Array): boolean {
  const work = workspaceFor(numbers);
  if (work) return everyWindow(work, numbers, (count) => work.kernels.allWhole(count) !== 0);
  for (let i = 0; i < numbers.length; i++) if (!isWhole(numbers[i]) && numbers[i] === numbers[i]) return false;
  return true;
}

/** How far from 0 the numbers reach. Undefined if that is beyond `limit`, or if there is no kernel to tell. */
export function reachOf(numbers: NumberArray, limit: number): number | undefined {
  const work = workspaceFor(numbers);
  let reach = 0;
  const isNear =
    work && everyWindow(work, numbers, (count) => (reach = Math.max(reach, work.kernels.largestSize(count))) <= limit);
  return isNear ? reach : undefined;
}

/** The numbers after a kernel that changes them in place. Undefined leaves the job to a plain loop. */
export function mapByKernel(
  numbers: NumberArray,
  run: (kernels: Kernels, count: number) => void,
): Float64Array | undefined {
  const work = workspaceFor(numbers);
  if (!work) return undefined;
  const results = unclearedArray(Float64Array, numbers.length);
  everyWindow(work, numbers, (count, start) => {
    run(work.kernels, count);
    results.set(work.doubles.subarray(0, count), start);
    return true;
  });
  return results;
}

const readPlainly = /* @__PURE__ */ perArrayType(
  (values: Float64Array, keys: NumberArray, table: Float64Array, base: number) => {
    for (let i = 0; i < keys.length; i++) {
      const slot = keys[i] - base;
      values[i] = table[slot > 0 && slot < table.length ? slot | 0 : 0];
    }
    return values;
  },
);

/** `table[key - base]` for each integer key. Both ends of the table must be NaN, which any other key gets. */
export function readTable(keys: NumberArray, table: Float64Array, base: number): Float64Array {
  const work = workspaceFor(keys);
  if (!work || table.length > work.table.length)
    return readPlainly(unclearedArray(Float64Array, keys.length), keys, table, base);
  work.table.set(table);
  return mapByKernel(keys, (kernels, count) => kernels.lookUp(count, base, table.length - 1))!;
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
