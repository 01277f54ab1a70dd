export * from './columns.ts';
export type * from './engine-like.ts';
export * from './values.ts';
