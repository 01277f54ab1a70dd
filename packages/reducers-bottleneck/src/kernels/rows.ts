import { layoutOf } from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import type { RowFold, RowRules } from '@blockframe/nanops';
import { loadDoubles } from './chunks.ts';
import { DATA, scratchMachine } from './module.ts';
import { rowQuantiles } from './row-quantiles.ts';

/** Memory is read faster in long runs; with longer ones, a tile would leave the cache. */
const TILE_ROWS = 8192;
/** Not a multiple of the page size, so that pieces do not evict one another. */
const STRIDE = 8 * TILE_ROWS + 320;
/** The pieces of this many columns lie between the area that narrow types pass through and the tile. */
const MOST_PIECES = 12;
const PIECES = DATA + STRIDE;
const TILE = PIECES + MOST_PIECES * STRIDE;

/** The folds, as assembly/reductions/rows.ts numbers them. */
const ADD = 0;
const ADD_EXACTLY = 1;
const DEVIATE = 6;
const MULTIPLY_WHOLE = 11;
const AVERAGE = 12;
const OTHER_FOLDS: Partial<Record<RowFold, number>> = {
  min: 2,
  max: 3,
  argmin: 4,
  argmax: 5,
  idxmin: 4,
  idxmax: 5,
  any: 7,
  all: 8,
  prod: 9,
  count: 10,
};

/** How a tile is finished, likewise: as it is, divided by the count less `ddof`, or a root of that. */
const ENDINGS: Partial<Record<RowFold, number>> = { mean: 1, var: 1, std: 2, sem: 3 };

const FOLDS = ['sum', 'median', 'quantile', ...Object.keys(ENDINGS), ...Object.keys(OTHER_FOLDS)];

/** Floats in up to this many columns are added one by one, as in the last step of a pairwise sum. */
const FEW_COLUMNS = 16;

/** The kernel for medians sorts in quadratic time, so wider rows are selected from one by one. */
const WIDEST_MEDIAN = 40;

const holdsAmounts = (column: Column): boolean =>
  (layoutOf(column) === 'numbers' || column.dtype === 'float16') &&
  column.dtype !== 'datetime' &&
  !column.categorical &&
  !column.custom;

export function foldsRows(fold: RowFold, columns: readonly Column[], skipna: boolean): boolean {
  if (!FOLDS.includes(fold) || columns.length === 0) return false;
  if ((fold === 'any' || fold === 'all') && !skipna) return false;
  if (fold === 'quantile' && columns.length <= WIDEST_MEDIAN) return false;
  // A sweep reads only the entries, which wins when most cells are absent.
  const entries = columns.reduce((total, { presence, length }) => total + (presence?.count ?? length), 0);
  return 2 * entries > columns.length * columns[0].length && columns.every(holdsAmounts);
}

function loadPieces(arrays: readonly NumberArray[], column: number, count: number, start: number): void {
  const whole = arrays[0].length <= TILE_ROWS;
  for (let i = 0; i < count; i++) {
    const values = arrays[column + i];
    loadDoubles(whole ? values : values.subarray(start, start + TILE_ROWS), PIECES + i * STRIDE);
  }
}

/** With `loaded`, the pieces are still there from the fold before. */
function foldTile(fold: number, arrays: readonly NumberArray[], start: number, rows: number, loaded: boolean): void {
  const { exports } = scratchMachine()!;
  for (let column = 0; column < arrays.length; column += MOST_PIECES) {
    const pieces = Math.min(MOST_PIECES, arrays.length - column);
    if (!loaded) loadPieces(arrays, column, pieces, start);
    exports.foldPieces(PIECES, pieces, column, TILE, rows, fold);
  }
}

function rowMedians(arrays: readonly NumberArray[], needed: number): Float64Array {
  const { exports, doubles } = scratchMachine()!;
  const results = new Float64Array(arrays[0].length);
  for (let start = 0; start < results.length; start += TILE_ROWS) {
    const rows = Math.min(TILE_ROWS, results.length - start);
    loadPieces(arrays, 0, arrays.length, start);
    exports.medianOfPieces(PIECES, arrays.length, rows, needed);
    results.set(doubles.subarray(PIECES / 8, PIECES / 8 + rows), start);
  }
  return results;
}

/** Copies a tile of rows from each column and folds them, so that the running results stay in the cache. */
export function foldRows(
  fold: RowFold,
  arrays: readonly NumberArray[],
  { needed, whole, settings }: RowRules,
): Float64Array {
  const least = Math.max(needed, ['sum', 'prod', 'count', 'any', 'all'].includes(fold) ? 0 : 1);
  const { ddof, q, interpolation } = settings;
  if (fold === 'quantile') return rowQuantiles(arrays, least, q, interpolation);
  if (fold === 'median')
    return arrays.length > WIDEST_MEDIAN ? rowQuantiles(arrays, least, 0.5, 'midpoint') : rowMedians(arrays, least);
  const exactly = whole ? arrays.some((values) => values instanceof Float64Array) : arrays.length > FEW_COLUMNS;
  const code = whole && fold === 'prod' ? MULTIPLY_WHOLE : (OTHER_FOLDS[fold] ?? (exactly ? ADD_EXACTLY : ADD));
  const ending = ENDINGS[fold] ?? 0;
  const averages = code === ADD && ending > 0 && least === 1 && arrays.length <= MOST_PIECES;
  const { exports, doubles } = scratchMachine()!;
  const results = new Float64Array(arrays[0].length);
  for (let start = 0; start < results.length; start += TILE_ROWS) {
    const rows = Math.min(TILE_ROWS, results.length - start);
    foldTile(averages ? AVERAGE : code, arrays, start, rows, false);
    if (!averages) exports.finishTile(TILE, rows, code, least, 0, Math.min(ending, 1));
    if (ending > 0 && fold !== 'mean') {
      doubles.copyWithin((TILE + 3 * STRIDE) / 8, TILE / 8, TILE / 8 + rows);
      foldTile(DEVIATE, arrays, start, rows, arrays.length <= MOST_PIECES);
      exports.finishTile(TILE, rows, DEVIATE, Math.max(needed, ddof + 1), ddof, ending);
    }
    results.set(doubles.subarray(TILE / 8, TILE / 8 + rows), start);
  }
  return results;
}
