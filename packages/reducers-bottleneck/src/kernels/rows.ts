import type { NumberArray } from '@blockframe/core/kit';
import type { RowFold } from '@blockframe/nanops';
import { AREA, DATA, FOLD, scratchMachine, typeOf } from './module.ts';

const TILE_ROWS = 2048;
const TILE = DATA + AREA;
/** Not a multiple of the page size, so that a tile's areas do not evict one another. */
const STRIDE = 8 * TILE_ROWS + 320;

/** The folds, as assembly/reductions/rows.ts numbers them. */
const [ADD, ADD_EXACTLY, MIN, MAX] = [0, 1, 2, 3];
/** Floats in up to this many columns are added one by one, as in the last step of a pairwise sum. */
const FEW_COLUMNS = 16;

/** Folds a tile of rows from each column in turn, so that the running results stay in the cache. */
export function foldRows(fold: RowFold, arrays: readonly NumberArray[], needed: number, whole: boolean): Float64Array {
  const { exports, run, views, doubles } = scratchMachine()!;
  const types = arrays.map(typeOf);
  const exactly = whole ? types.includes(0) : arrays.length > FEW_COLUMNS;
  const code = fold === 'min' ? MIN : fold === 'max' ? MAX : exactly ? ADD_EXACTLY : ADD;
  const results = new Float64Array(arrays[0].length);
  for (let start = 0; start < results.length; start += TILE_ROWS) {
    const rows = Math.min(TILE_ROWS, results.length - start);
    exports.startTile(TILE, STRIDE, rows, code);
    for (let i = 0; i < arrays.length; i++) {
      views[types[i]].set(arrays[i].subarray(start, start + rows));
      run(FOLD, types[i], DATA, rows, 0, code, TILE, STRIDE);
    }
    exports.finishTile(TILE, STRIDE, rows, code, fold === 'sum' ? needed : Math.max(needed, 1), +(fold === 'mean'));
    results.set(doubles.subarray(TILE / 8, TILE / 8 + rows), start);
  }
  return results;
}
