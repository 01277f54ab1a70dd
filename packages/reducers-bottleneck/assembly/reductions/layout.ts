// Every memory starts with these areas. src/kernels/module.ts mirrors them.

/** Doubles that carry a reduction from one chunk to the next, and hold its results. */
export const COUNT: usize = 0;
export const SUM: usize = 8;
export const SQUARES: usize = 16;
export const BELOW: usize = 24;
export const LOWER: usize = 32;
export const UPPER: usize = 40;

/** Two lanes of a running sum, then two of its rounding error. */
export const RUNNING_SUM: usize = 64;
export const RUNNING_SQUARES: usize = 96;
export const INTEGER_SUM: usize = 128;

/** Up to six sums of products of one chunk. */
export const PRODUCTS: usize = 160;

/** A sample for selection, and the same in order. */
export const SAMPLE: usize = 256;
export const SORTED: usize = 1024;

/** The values that a filter kept. */
export const KEPT: usize = 4096;

/** The distance between the areas of the scratch memory, each of which holds a chunk. */
export const AREA: usize = 8 * 16384 + 2048;
