import { layoutOf } from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import type { RowFold, RowRules } from '@blockframe/nanops';
import { homeOf } from './allocator.ts';
import { loadDoubles } from './chunks.ts';
import { DATA, KEPT_AT, scratchMachine } from './module.ts';
import type { Machine } from './module.ts';
import { rowQuantiles } from './row-quantiles.ts';

/** Memory is read faster in long runs; with longer ones, a tile would leave the cache. */
const TILE_ROWS = 8192;
/** Not a multiple of the page size, so that pieces do not evict one another. */
const STRIDE = 8 * TILE_ROWS + 320;
/** The pieces of this many columns lie between the area that narrow types pass through and the tile. */
const MOST_PIECES = 12;
const PIECES = DATA + STRIDE;
const TILE = PIECES + MOST_PIECES * STRIDE;
/** The four areas of a tile this long fit before the data of a block. */
const IN_PLACE_ROWS = 1016;

/** The folds, as assembly/reductions/rows.ts numbers them. */
const ADD = 0;
const ADD_EXACTLY = 1;
const DEVIATE = 6;
const MULTIPLY_WHOLE = 11;
const OTHER_FOLDS: Partial<Record<RowFold, number>> = {
  min: 2,
  max: 3,
  argmin: 4,
  argmax: 5,
  any: 7,
  all: 8,
  prod: 9,
  count: 10,
};

/** How a tile is finished, likewise: as it is, divided by the count less `ddof`, or a root of that. */
const ENDINGS: Partial<Record<RowFold, number>> = { mean: 1, var: 1, std: 2, sem: 3 };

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
  if (columns.length === 0 || ((fold === 'any' || fold === 'all') && !skipna)) return false;
  if (fold === 'quantile' && columns.length <= WIDEST_MEDIAN) return false;
  // A sweep reads only the entries, which wins when most cells are absent.
  const entries = columns.reduce((total, { presence, length }) => total + (presence?.count ?? length), 0);
  return 2 * entries > columns.length * columns[0].length && columns.every(holdsAmounts);
}

/** Where the kernel finds the pieces of columns, and keeps a tile of rows. */
interface Layout {
  readonly machine: Machine;
  readonly rows: number;
  /** The bytes from one piece to the next. */
  readonly stride: number;
  readonly tile: number;
  /** The bytes of each of the tile's four areas. */
  readonly area: number;
  /** Makes ready the pieces of `count` columns from `column` on, and returns the address of the first. */
  pieces(column: number, count: number, start: number): number;
}

/** Doubles that lie evenly spaced in one block's memory are read there. */
function inPlace(arrays: readonly NumberArray[]): Layout | undefined {
  const machine = homeOf(arrays[0]);
  if (!machine) return undefined;
  const first = arrays[0].byteOffset;
  const stride = arrays.length > 1 ? arrays[1].byteOffset - first : 8;
  const even = arrays.every(
    (values, i) =>
      values instanceof Float64Array && values.buffer === machine.buffer && values.byteOffset === first + i * stride,
  );
  if (!even || stride <= 0) return undefined;
  const pieces: Layout['pieces'] = (column, _, start) => first + column * stride + 8 * start;
  return { machine, rows: IN_PLACE_ROWS, stride, tile: 8 * KEPT_AT, area: 8 * IN_PLACE_ROWS, pieces };
}

function throughScratch(arrays: readonly NumberArray[]): Layout {
  const whole = arrays[0].length <= TILE_ROWS;
  const stride = whole ? 16 * Math.ceil(arrays[0].length / 2) + 320 : STRIDE;
  let [loadedColumn, loadedStart] = [-1, -1];
  const pieces: Layout['pieces'] = (column, count, start) => {
    if (column === loadedColumn && start === loadedStart) return PIECES;
    for (let i = 0; i < count; i++) {
      const values = arrays[column + i];
      loadDoubles(whole ? values : values.subarray(start, start + TILE_ROWS), PIECES + i * stride);
    }
    loadedColumn = column;
    loadedStart = start;
    return PIECES;
  };
  return { machine: scratchMachine()!, rows: TILE_ROWS, stride, tile: TILE, area: STRIDE, pieces };
}

function rowMedians(arrays: readonly NumberArray[], needed: number): Float64Array {
  const { machine, stride, pieces } = throughScratch(arrays);
  const results = new Float64Array(arrays[0].length);
  for (let start = 0; start < results.length; start += TILE_ROWS) {
    const rows = Math.min(TILE_ROWS, results.length - start);
    machine.exports.medianOfPieces(pieces(0, arrays.length, start), stride, arrays.length, rows, needed);
    results.set(machine.doubles.subarray(PIECES / 8, PIECES / 8 + rows), start);
  }
  return results;
}

/** Folds a tile of rows from each column in turn, so that the running results stay in the cache. */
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
  const { machine, rows: step, stride, tile, area, pieces } = inPlace(arrays) ?? throughScratch(arrays);
  const { exports, doubles } = machine;
  const foldTile = (by: number, start: number, rows: number): void => {
    for (let column = 0; column < arrays.length; column += MOST_PIECES) {
      const count = Math.min(MOST_PIECES, arrays.length - column);
      exports.foldPieces(pieces(column, count, start), stride, count, column, tile, area, rows, by);
    }
  };
  const results = new Float64Array(arrays[0].length);
  for (let start = 0; start < results.length; start += step) {
    const rows = Math.min(step, results.length - start);
    foldTile(code, start, rows);
    exports.finishTile(tile, area, rows, code, least, 0, Math.min(ending, 1));
    if (ending > 0 && fold !== 'mean') {
      doubles.copyWithin((tile + 3 * area) / 8, tile / 8, tile / 8 + rows);
      foldTile(DEVIATE, start, rows);
      exports.finishTile(tile, area, rows, DEVIATE, Math.max(needed, ddof + 1), ddof, ending);
    }
    results.set(doubles.subarray(tile / 8, tile / 8 + rows), start);
  }
  return results;
}
