export { bottleneck } from './plugin.ts';
export type { BottleneckOptions, BottleneckTypes } from './plugin.ts';
export { bn } from './bn.ts';
export type { Bn } from './bn.ts';
export type { BnOptions, BnReductions, BnSpreadOptions } from './reductions.ts';
