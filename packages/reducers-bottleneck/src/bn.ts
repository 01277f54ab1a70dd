import type { Accelerator } from '@blockframe/nanops';
import { simd } from './kernels/accelerator.ts';
import { push } from './order/fill.ts';
import { argpartition, partition } from './order/partition.ts';
import { nanrankdata, rankdata } from './order/rank.ts';
import { replace } from './order/replace.ts';
import { bnReductions } from './reductions.ts';
import type { BnReductions } from './reductions.ts';
import * as moving from './windows/move.ts';

const arrayFunctions = { ...moving, partition, argpartition, rankdata, nanrankdata, push, replace };

/** bottleneck's functions, on typed arrays, Series and frames. */
export type Bn = BnReductions & typeof arrayFunctions;

export function createBn(accelerator: Accelerator): Bn {
  return { ...bnReductions(accelerator), ...arrayFunctions };
}

/**
 * bottleneck's functions, with no engine needed.
 * @example bn.nanmean(Float64Array.of(1, NaN, 3)) // 2
 */
export const bn: Bn = /* @__PURE__ */ createBn(simd);
