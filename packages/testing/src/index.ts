export * from './columns.ts';
export type * from './engine-like.ts';
export * from './values.ts';
export * from './models/exact.ts';
export * from './models/reduction-checks.ts';
export * from './models/reductions.ts';
export * from './contract.ts';
