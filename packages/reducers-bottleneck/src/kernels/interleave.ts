import { sliceColumn, toNumbers, typeOfArray } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { loadDoubles } from './chunks.ts';
import { AREA, DATA, scratchMachine } from './module.ts';

/** A tile of columns and its rows stay in the second-level cache. */
const TILE_CELLS = 1 << 15;
const MOST_TILE_ROWS = 2048;
/** A shorter piece of a column takes longer to find than to copy. */
const FEWEST_ROWS = 128;
const COLUMNS = DATA + AREA;
const ROWS = COLUMNS + 4 * AREA;

export function interleave(columns: readonly Column[], into: Float32Array | Float64Array): boolean {
  const width = columns.length;
  const length = into.length / width;
  const tileRows = Math.min(MOST_TILE_ROWS, (TILE_CELLS / width) & -4);
  const machine = width > 1 && Math.min(length, tileRows) >= FEWEST_ROWS && scratchMachine();
  if (!machine) return false;
  // Columns that lie a power of two apart would fight for the same cache lines.
  const columnBytes = 8 * tileRows + 64;
  const tile = new (typeOfArray(into))(machine.doubles.buffer, ROWS, tileRows * width);
  for (let start = 0; start < length; start += tileRows) {
    const rows = Math.min(tileRows, length - start);
    columns.forEach((column, i) =>
      loadDoubles(toNumbers(sliceColumn(column, start, start + rows)), COLUMNS + i * columnBytes),
    );
    machine.exports.interleave(COLUMNS, columnBytes, width, rows, into.BYTES_PER_ELEMENT, ROWS);
    into.set(tile.subarray(0, rows * width), start * width);
  }
  return true;
}
