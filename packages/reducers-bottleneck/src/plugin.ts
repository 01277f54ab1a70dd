import type { Plugin } from '@blockframe/core';
import { checkChoice, checkInteger, checkOptions } from '@blockframe/core/kit';
import { bn, createBn } from './bn.ts';
import type { Bn } from './bn.ts';
import { simd, turnedOff } from './kernels/accelerator.ts';
import { blockAllocator, defaultBudget } from './kernels/allocator.ts';

export interface BottleneckOptions {
  /** False keeps every reduction on the plain loops. */
  useBottleneck?: boolean;
  /** How many large blocks may have a WebAssembly memory of their own at once: 1,024 in Node, elsewhere 32. */
  maxMemories?: number;
}

export interface BottleneckTypes {
  functions: { readonly bn: Bn };
}

/**
 * SIMD kernels under the reductions of nanops, and bottleneck's functions as `bn`.
 * @example createEngine(nanops(), bottleneck()).bn.nansum(Float64Array.of(1, NaN, 3)) // 4
 */
export function bottleneck(options: BottleneckOptions = {}): Plugin<BottleneckTypes> {
  checkOptions('bottleneck', options, ['useBottleneck', 'maxMemories']);
  const on = checkChoice('useBottleneck', options.useBottleneck ?? true, [true, false]);
  const budget = checkInteger('maxMemories', options.maxMemories ?? defaultBudget(), 0);
  return {
    name: 'reducers-bottleneck',
    requires: ['nanops'],
    kernels: { reductions: on ? simd : turnedOff },
    allocator: on && budget > 0 ? blockAllocator(budget) : undefined,
    constants: { bn: on ? bn : createBn(turnedOff) },
  };
}
