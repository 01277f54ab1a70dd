import type { Accelerator } from '@blockframe/nanops';
import { homeOf } from './allocator.ts';
import { CHUNK_BYTES } from './chunks.ts';
import { decode } from './decode.ts';
import { stepGroups, sumGroups } from './groups.ts';
import { scratchMachine } from './module.ts';
import { simdKernels } from './primitives.ts';
import { foldRows, foldsRows } from './rows.ts';

/** Fewer values than this are reduced sooner than they are copied. */
const SHORTEST = 16;

export const simd: Accelerator = {
  name: 'simd',
  kernelsFor: (values) => (values.length >= SHORTEST && scratchMachine() ? simdKernels : undefined),
  explain(values) {
    if (values.length < SHORTEST) return { accelerated: false, reason: `there are fewer than ${SHORTEST} values` };
    if (!scratchMachine()) return { accelerated: false, reason: 'WebAssembly with SIMD is not available' };
    const how = values.byteLength > CHUNK_BYTES && homeOf(values) ? 'read in place' : 'copied through scratch memory';
    return { accelerated: true, reason: `the ${values[Symbol.toStringTag]} is ${how}` };
  },
  decode,
  foldsRows,
  foldRows,
  sumGroups,
  stepGroups,
};

export const turnedOff: Accelerator = {
  name: 'simd',
  kernelsFor: () => undefined,
  explain: () => ({ accelerated: false, reason: 'useBottleneck is false' }),
  decode: () => undefined,
  foldsRows,
  foldRows,
  sumGroups,
};
