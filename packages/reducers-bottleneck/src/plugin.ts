import type { Plugin } from '@blockframe/core';
import { checkChoice, checkInteger, checkOptions } from '@blockframe/core/kit';
import { bn, createBn } from './bn.ts';
import type { Bn } from './bn.ts';
import { simd, turnedOff } from './kernels/accelerator.ts';
import { blockAllocator, defaultBudget } from './kernels/allocator.ts';
import { columnKernels } from './kernels/columns.ts';
import { WINDOW_METHODS } from './windows/methods.ts';
import type { RollingMethods, WindowFrame, WindowSeries } from './windows/methods.ts';
import { ROLLING_METHODS } from './windows/statistics.ts';

export interface BottleneckOptions {
  /** False keeps every reduction and column operation on the plain loops. */
  useBottleneck?: boolean;
  /** How many large blocks may have a WebAssembly memory of their own at once: 1,024 in Node, elsewhere 32. */
  maxMemories?: number;
}

export interface BottleneckTypes {
  series: WindowSeries;
  frame: WindowFrame;
  rolling: RollingMethods;
  functions: { readonly bn: Bn };
}

/**
 * SIMD kernels under the reductions of nanops, bottleneck's functions as `bn`, and moving windows.
 * @example createEngine(nanops(), bottleneck()).bn.nansum(Float64Array.of(1, NaN, 3)) // 4
 */
export function bottleneck(options: BottleneckOptions = {}): Plugin<BottleneckTypes> {
  checkOptions('bottleneck', options, ['useBottleneck', 'maxMemories']);
  const on = checkChoice('useBottleneck', options.useBottleneck ?? true, [true, false]);
  const budget = checkInteger('maxMemories', options.maxMemories ?? defaultBudget(), 0);
  return {
    name: 'reducers-bottleneck',
    requires: ['nanops'],
    series: WINDOW_METHODS,
    frame: WINDOW_METHODS,
    rolling: ROLLING_METHODS,
    kernels: on ? { reductions: simd, columns: columnKernels } : { reductions: turnedOff },
    allocator: on && budget > 0 ? blockAllocator(budget) : undefined,
    constants: { bn: on ? bn : createBn(turnedOff) },
  };
}
