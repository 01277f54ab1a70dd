import type { Accelerator } from '@blockframe/nanops';
import { simd } from './kernels/accelerator.ts';
import { push } from './order/fill.ts';
import { argpartition, partition } from './order/partition.ts';
import { nanrankdata, rankdata } from './order/rank.ts';
import { replace } from './order/replace.ts';
import { bnReductions } from './reductions.ts';
import type { BnReductions } from './reductions.ts';
import { bnMoving } from './windows/move.ts';
import type { BnMoving } from './windows/move.ts';

const arrayFunctions = { partition, argpartition, rankdata, nanrankdata, push, replace };

/** bottleneck's functions, on typed arrays, Series and frames. */
export type Bn = BnReductions & BnMoving & typeof arrayFunctions;

/** The array functions, with `useBottleneck: false` among their options. */
function withoutKernels(): Partial<Bn> {
  const switched = Object.entries({ ...bnMoving, ...arrayFunctions });
  return Object.fromEntries(
    switched.map(([name, call]) => [
      name,
      (a: never, options: unknown = {}) =>
        (call as (a: never, options: unknown) => unknown)(
          a,
          typeof options === 'object' ? { ...options, useBottleneck: false } : options,
        ),
    ]),
  );
}

export function createBn(accelerator: Accelerator): Bn {
  return {
    ...bnReductions(accelerator),
    ...bnMoving,
    ...arrayFunctions,
    ...(accelerator === simd ? {} : withoutKernels()),
  };
}

/**
 * bottleneck's functions, with no engine needed.
 * @example bn.nanmean(Float64Array.of(1, NaN, 3)) // 2
 */
export const bn: Bn = /* @__PURE__ */ createBn(simd);
