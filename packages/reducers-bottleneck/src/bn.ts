import type { Accelerator } from '@blockframe/nanops';
import { simd } from './kernels/accelerator.ts';
import { bnReductions } from './reductions.ts';
import type { BnReductions } from './reductions.ts';

/** bottleneck's functions, on typed arrays, Series and frames. */
export type Bn = BnReductions;

export function createBn(accelerator: Accelerator): Bn {
  return { ...bnReductions(accelerator) };
}

/**
 * bottleneck's functions, with no engine needed.
 * @example bn.nanmean(Float64Array.of(1, NaN, 3)) // 2
 */
export const bn: Bn = /* @__PURE__ */ createBn(simd);
