import type { NumberArray } from '@blockframe/core/kit';
import { interpolate } from '@blockframe/nanops';
import type { Interpolation } from '@blockframe/nanops';
import { select } from './selection.ts';

/** Rows are laid out end to end about this many cells at a time, which stay in the cache. */
const TILE_CELLS = 1 << 16;
/** With fewer, most of each line that is read from a column would go unused. */
const FEWEST_ROWS = 16;

/** The quantile of each row of many columns; NaN for a row with fewer than `needed` values. */
export function rowQuantiles(
  arrays: readonly NumberArray[],
  needed: number,
  q: number,
  interpolation: Interpolation,
): Float64Array {
  const width = arrays.length;
  const results = new Float64Array(arrays[0].length);
  const step = Math.min(Math.max(Math.floor(TILE_CELLS / width), FEWEST_ROWS), results.length);
  const tile = new Float64Array(step * width);
  const fractions = [q];
  for (let start = 0; start < results.length; start += step) {
    const end = Math.min(start + step, results.length);
    for (let column = 0; column < width; column++) {
      const values = arrays[column];
      for (let row = start, at = column; row < end; row++, at += width) tile[at] = values[row];
    }
    for (let row = start, at = 0; row < end; row++, at += width) {
      const { count, neighbours } = select(tile.subarray(at, at + width), fractions);
      results[row] = count < needed ? NaN : interpolate(neighbours[0], neighbours[1], (count - 1) * q, interpolation);
    }
  }
  return results;
}
