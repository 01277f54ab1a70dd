import { isFrame } from '@blockframe/core';
import type { Table } from '@blockframe/core';
import {
  checkInteger,
  checkOptions,
  eachColumn,
  holdsNaN,
  isTypedArray,
  makeColumn,
  perArrayType,
  presenceFromRows,
  presentRows,
  takeEntries,
  toSparse,
  typeOfArray,
  unclearedArray,
} from '@blockframe/core/kit';
import type { Column, NumberArray, Presence } from '@blockframe/core/kit';
import { simd } from '../kernels/accelerator.ts';
import { CHUNK_BYTES } from '../kernels/chunks.ts';
import { DATA, scratchMachine, typeOf } from '../kernels/module.ts';
import { acrossRows, checkFlag, hasKernels, isByRow, overLanes } from '../lanes.ts';
import type { AxisOption, KernelOption, Operand } from '../lanes.ts';
import type { WindowExports } from '../windows/rounds.ts';

export interface FillOptions extends AxisOption {
  /** The most gaps in a row that one value fills. */
  limit?: number;
}

/**
 * Within each run of `width`, copies every number over the NaNs that follow it, as far as `limit`.
 * `source` moves up to a number by a mask and not by a branch, which gaps would make the processor mispredict.
 */
const carryInto = /* @__PURE__ */ perArrayType(
  (into: NumberArray, values: NumberArray, width: number, limit: number, way: 'forward' | 'backward'): NumberArray => {
    const step = way === 'forward' ? 1 : -1;
    const limited = limit < width;
    for (let start = 0; start < values.length; start += width) {
      let source = step > 0 ? start : start + width - 1;
      for (let i = source, end = source + step * width; i !== end; i += step) {
        const value = values[i];
        source += (i - source) & (0 - +(value >= -Infinity));
        if (limited && step * (i - source) > limit) into[i] = NaN;
        else into[i] = values[source];
      }
    }
    return into;
  },
);

/** A copy of floats in which each number covers the NaNs that follow it, or those before it. */
function carryWithSimd(values: NumberArray, forward: boolean): NumberArray {
  const { exports, views } = scratchMachine()!;
  const { length, BYTES_PER_ELEMENT: width } = values;
  const view = views[typeOf(values)];
  const step = CHUNK_BYTES / width;
  const out = unclearedArray(typeOfArray(values), length);
  for (let done = 0, carried = NaN; done < length; done += step) {
    const rows = Math.min(step, length - done);
    const start = forward ? done : length - done - rows;
    view.set(rows === length ? values : values.subarray(start, start + rows));
    (exports as unknown as WindowExports).carry(DATA, rows, width, forward, carried);
    carried = view[forward ? rows - 1 : 0];
    out.set(view.subarray(0, rows), start);
  }
  return out;
}

/** For any dtype: each entry is taken once more for each gap that it reaches within its run of `width`. */
function repeatEntries(cells: Column, presence: Presence, width: number, limit: number, forward: boolean): Column {
  const rows = presentRows(presence);
  const entries = unclearedArray(Int32Array, cells.length);
  const filled = unclearedArray(Int32Array, cells.length);
  const reach = Math.min(limit, width);
  let count = 0;
  for (let entry = 0, runEnd = 0; entry < rows.length; entry++) {
    let row = rows[entry];
    while (runEnd <= row) runEnd += width;
    let end = row + 1;
    if (forward) end = Math.min(end + reach, runEnd, entry + 1 < rows.length ? rows[entry + 1] : runEnd);
    else row = Math.max(row - reach, runEnd - width, entry > 0 ? rows[entry - 1] + 1 : 0);
    do {
      entries[count] = entry;
      filled[count++] = row;
    } while (++row < end);
  }
  return takeEntries(cells, entries.subarray(0, count), presenceFromRows(filled.subarray(0, count), cells.length));
}

function fillCells(cells: Column, width: number, limit: number, way: 'forward' | 'backward', on: boolean): Column {
  if (holdsNaN(cells) && cells.dtype !== 'float16' && !cells.codes && !cells.presence) {
    const values = cells.values as NumberArray;
    const simple = width === values.length && limit >= width;
    const carried = on && simple && simd.kernelsFor(values) ? carryWithSimd(values, way === 'forward') : undefined;
    return makeColumn({
      ...cells,
      values: carried ?? carryInto(unclearedArray(typeOfArray(values), values.length), values, width, limit, way),
    });
  }
  const sparse = toSparse(cells);
  return sparse.presence ? repeatEntries(sparse, sparse.presence, width, limit, way === 'forward') : cells;
}

function fill<T extends Table>(call: string, table: T, options: FillOptions, way: 'forward' | 'backward'): T {
  checkOptions(call, options, isFrame(table) ? ['limit', 'axis'] : ['limit']);
  const limit = options.limit === undefined ? Infinity : checkInteger('limit', options.limit, 1);
  if (isByRow(table, options.axis))
    return acrossRows(table, (cells, width) => fillCells(cells, width, limit, way, false));
  return eachColumn(table, (column) => fillCells(column, column.length, limit, way, hasKernels(table)));
}

/**
 * Fills each gap with the last value before it, in any dtype.
 * @example ffill(prices, { limit: 3 })
 */
export const ffill = <T extends Table>(table: T, options: FillOptions = {}): T =>
  fill('ffill', table, options, 'forward');

/**
 * Fills each gap with the next value after it, in any dtype.
 * @example bfill(prices)
 */
export const bfill = <T extends Table>(table: T, options: FillOptions = {}): T =>
  fill('bfill', table, options, 'backward');

/**
 * A copy in which each NaN takes the last number before it, if that is at most `n` places back.
 * @example bn.push(Float64Array.of(5, NaN, NaN), { n: 1 }) // 5, 5, NaN
 */
export function push<X extends Operand>(a: X, options: AxisOption & KernelOption & { n?: number } = {}): X {
  checkOptions('bn.push', options, ['n', 'axis', 'useBottleneck']);
  const on = checkFlag('useBottleneck', options.useBottleneck, true);
  const limit = options.n == null ? Infinity : checkInteger('n', options.n, 0);
  const onRows = (cells: Column, width: number): Column => fillCells(cells, width, limit, 'forward', on);
  const result = overLanes('bn.push', a, options.axis, (lane) => onRows(lane, lane.length), onRows);
  // A Series can share its values with its result, but the caller may change an array.
  if (!isTypedArray(a) || (result as NumberArray).buffer !== a.buffer) return result as X;
  const copy = unclearedArray(typeOfArray(result as NumberArray), a.length);
  copy.set(result as NumberArray);
  return copy as X;
}
