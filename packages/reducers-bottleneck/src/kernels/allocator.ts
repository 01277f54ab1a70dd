import { createWasmMemory } from '@blockframe/core/kit';
import type { Allocate, NumberArray } from '@blockframe/core/kit';
import { DATA, scratchMachine, startMachine } from './module.ts';
import type { Machine } from './module.ts';

/** Below this, a memory of its own costs a block more than copying through scratch does. */
const SMALLEST_BLOCK = 1 << 20;
const LARGEST_BLOCK = 2 ** 31 - (1 << 20);
/** Kernels read a little past the last value. */
const SLACK = 128;

/** Each memory reserves gigabytes of address space. Chromium allows about 120 of them, and Node about 13,000. */
export const defaultBudget = (): number =>
  (globalThis as { process?: { versions?: { node?: string } } }).process?.versions?.node ? 1024 : 32;

/** The kernels of a block's memory start when it is first reduced. Entries go when their buffers do. */
const homes = /* @__PURE__ */ new WeakMap<ArrayBufferLike, { memory: WebAssembly.Memory; machine?: Machine }>();
let alive = 0;
let collected: FinalizationRegistry<undefined> | undefined;

/** The kernels that can read `values` where they lie, if any can. */
export function homeOf(values: NumberArray): Machine | undefined {
  const home = homes.get(values.buffer);
  return home && (home.machine ??= startMachine(home.memory));
}

/** Gives each large block a WebAssembly memory of its own, while fewer than `budget` of them are alive. */
export function blockAllocator(budget: number): Allocate {
  return (type, length) => {
    const bytes = length * type.BYTES_PER_ELEMENT;
    const suits = bytes >= SMALLEST_BLOCK && bytes <= LARGEST_BLOCK && alive < budget;
    const memory =
      suits &&
      (type as unknown) !== BigInt64Array &&
      (type as unknown) !== BigUint64Array &&
      scratchMachine() &&
      createWasmMemory(DATA + bytes + SLACK);
    if (!memory) return new type(length);
    alive++;
    (collected ??= new FinalizationRegistry(() => alive--)).register(memory.buffer, undefined);
    homes.set(memory.buffer, { memory });
    return new type(memory.buffer, DATA, length);
  };
}
