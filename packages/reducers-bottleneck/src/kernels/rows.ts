import type { NumberArray } from '@blockframe/core/kit';
import type { RowFold, RowRules } from '@blockframe/nanops';
import { loadDoubles } from './chunks.ts';
import { DATA, scratchMachine } from './module.ts';

/** Memory is read faster in long runs; with longer ones, a tile would leave the cache. */
const TILE_ROWS = 8192;
const STRIDE = 8 * TILE_ROWS + 320;
/** The pieces of this many columns lie between the area that narrow types pass through and the tile. */
const MOST_PIECES = 12;
const PIECES = DATA + STRIDE;
const TILE = PIECES + MOST_PIECES * STRIDE;

/** The folds, as assembly/reductions/rows.ts numbers them. */
const ADD = 0;
const ADD_EXACTLY = 1;
const DEVIATE = 6;
const OTHER_FOLDS: Partial<Record<RowFold, number>> = { min: 2, max: 3, argmin: 4, argmax: 5, any: 7, all: 8 };

/** Floats in up to this many columns are added one by one, as in the last step of a pairwise sum. */
const FEW_COLUMNS = 16;

/** With `loaded`, the pieces are still there from the fold before. */
function foldTile(fold: number, arrays: readonly NumberArray[], start: number, rows: number, loaded: boolean): void {
  const { exports } = scratchMachine()!;
  for (let column = 0; column < arrays.length; column += MOST_PIECES) {
    const pieces = Math.min(MOST_PIECES, arrays.length - column);
    for (let i = 0; i < pieces && !loaded; i++)
      loadDoubles(arrays[column + i].subarray(start, start + rows), PIECES + i * STRIDE);
    exports.foldPieces(PIECES, pieces, column, TILE, rows, fold);
  }
}

function rowMedians(arrays: readonly NumberArray[], needed: number): Float64Array {
  const { exports, doubles } = scratchMachine()!;
  const results = new Float64Array(arrays[0].length);
  for (let start = 0; start < results.length; start += TILE_ROWS) {
    const rows = Math.min(TILE_ROWS, results.length - start);
    arrays.forEach((values, i) => loadDoubles(values.subarray(start, start + rows), PIECES + i * STRIDE));
    exports.medianOfPieces(PIECES, arrays.length, rows, needed);
    results.set(doubles.subarray(PIECES / 8, PIECES / 8 + rows), start);
  }
  return results;
}

/** Copies a tile of rows from each column and folds them, so that the running results stay in the cache. */
export function foldRows(
  fold: RowFold,
  arrays: readonly NumberArray[],
  { needed, whole, ddof }: RowRules,
): Float64Array {
  const { exports, doubles } = scratchMachine()!;
  const exactly = whole ? arrays.some((values) => values instanceof Float64Array) : arrays.length > FEW_COLUMNS;
  const code = OTHER_FOLDS[fold] ?? (exactly ? ADD_EXACTLY : ADD);
  const least = fold === 'sum' || fold === 'any' || fold === 'all' ? 0 : 1;
  if (fold === 'median') return rowMedians(arrays, Math.max(needed, least));
  const results = new Float64Array(arrays[0].length);
  for (let start = 0; start < results.length; start += TILE_ROWS) {
    const rows = Math.min(TILE_ROWS, results.length - start);
    foldTile(code, arrays, start, rows, false);
    exports.finishTile(TILE, rows, code, Math.max(needed, least), fold === 'mean' || fold === 'var' ? 0 : -1);
    if (fold === 'var') {
      doubles.copyWithin((TILE + 3 * STRIDE) / 8, TILE / 8, TILE / 8 + rows);
      foldTile(DEVIATE, arrays, start, rows, arrays.length <= MOST_PIECES);
      exports.finishTile(TILE, rows, DEVIATE, Math.max(needed, ddof + 1), ddof);
    }
    results.set(doubles.subarray(TILE / 8, TILE / 8 + rows), start);
  }
  return results;
}
