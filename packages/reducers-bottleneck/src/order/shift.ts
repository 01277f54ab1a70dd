import type { FrameData, SeriesData, Table } from '@blockframe/core';
import {
  checkInteger,
  checkNumeric,
  checkOptions,
  chooseRows,
  columnFromValues,
  columnsOf,
  computeColumns,
  concatColumns,
  DTYPES,
  eachColumn,
  holdsNaN,
  isNumeric,
  kernelsOf,
  layoutOf,
  makeColumn,
  presenceFromBitmap,
  presenceFromRows,
  presentBitmap,
  scalarColumn,
  sliceColumn,
  slicePresence,
  toNumbers,
  unclearedArray,
  withColumns,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { hasKernels, isByRow } from '../lanes.ts';
import type { AxisOption, Like } from '../lanes.ts';
import { runRounds } from '../windows/rounds.ts';

const gapsLike = (column: Column, length: number): Column =>
  makeColumn({ ...sliceColumn(column, 0, 0), presence: presenceFromRows(new Int32Array(0), length) });

/** Moves only the presence of the entries, which stay as they are. */
function spreadOut(column: Column, periods: number): Column {
  const { presence, length } = column;
  const [before, after] = [Math.max(periods, 0), Math.max(-periods, 0)];
  const lead = Math.ceil(before / 32);
  const end = 32 * lead + length + after;
  const bitmap = new Int32Array(Math.ceil(end / 32));
  if (presence) bitmap.set(presentBitmap(presence), lead);
  else {
    const last = lead + (length >>> 5);
    bitmap.fill(-1, lead, last).fill(~(-1 << length), last, last + 1);
  }
  return makeColumn({ ...column, presence: slicePresence(presenceFromBitmap(bitmap, end)!, 32 * lead - before, end) });
}

/** `column` with `|periods|` gaps before it, or after it if `periods` is negative. */
function padded(column: Column, periods: number): Column {
  if (periods === 0) return column;
  if (!column.ones && (column.presence || column.codes || !holdsNaN(column))) return spreadOut(column, periods);
  const gaps = gapsLike(column, Math.abs(periods));
  if (column.ones || !(column.values instanceof Float64Array)) {
    return concatColumns(periods > 0 ? [gaps, column] : [column, gaps]);
  }
  const values = unclearedArray(Float64Array, column.length + gaps.length);
  values.set(column.values, Math.max(periods, 0));
  values.fill(NaN, periods > 0 ? 0 : column.length, periods > 0 ? periods : values.length);
  return makeColumn({ ...column, values });
}

type Change = 'diff' | 'pctChange';
type Combine = (own: Column, earlier: Column, name: string | null) => Column;

/** The change in one pass, for numbers. A difference of int64 needs its range checked, and so is left out. */
function changeAtOnce(change: Change, column: Column, periods: number): Column | undefined {
  const { dtype } = column;
  if (layoutOf(column) !== 'numbers' || !isNumeric(dtype)) return undefined;
  if (periods < 1 || (change === 'diff' && dtype === 'int64')) return undefined;
  const values = runRounds((exports) => exports[change](), toNumbers(column), periods);
  return (
    values && makeColumn({ dtype: change === 'diff' && DTYPES[dtype].kind !== 'float' ? 'int64' : 'float64', values })
  );
}

/** Combines each row with the one `periods` before it; rows that have none become gaps. */
function withEarlierRows<T extends Table>(table: T, periods: number, combine: Combine, change?: Change): T {
  const { length } = table.labels;
  const steps = Math.max(-length, Math.min(periods, length));
  const [ahead, behind] = [Math.max(steps, 0), Math.max(-steps, 0)];
  return eachColumn(
    table,
    (column, name) =>
      (change && hasKernels(table) && changeAtOnce(change, column, steps)) ||
      padded(
        combine(sliceColumn(column, ahead, length - behind), sliceColumn(column, behind, length - ahead), name),
        steps,
      ),
  );
}

/** The same along either axis. Along rows, a column with none before it meets gaps of its own dtype. */
function withEarlier<T extends Table>(table: T, periods: number, axis: unknown, combine: Combine, change?: Change): T {
  checkInteger('periods', periods);
  if (!isByRow(table, axis)) return withEarlierRows(table, periods, combine, change);
  const { columns, data } = table as FrameData;
  const combined = data.map((own, i) => combine(own, data[i - periods] ?? gapsLike(own, own.length), columns[i]));
  return withColumns(table, combined);
}

/**
 * Moves the values down by `periods` rows, or up if it is negative. The labels and the dtype stay.
 * @example shift(prices, 1, { fillValue: 0 })
 */
export function shift<T extends Table>(
  table: T,
  periods: number = 1,
  options: AxisOption & { fillValue?: unknown } = {},
): T {
  checkOptions('shift', options, ['fillValue', 'axis']);
  const { axis, fillValue } = options;
  const shifted = withEarlier(table, periods, axis, (_, earlier) => earlier);
  if (fillValue === undefined) return shifted;
  const kept = new Uint8Array(table.labels.length);
  const fill = (column: Column): Column => chooseRows(column, kept, scalarColumn(fillValue, column));
  if (isByRow(table, axis)) {
    const filled = columnsOf(shifted).map((column, i, all) => (all[i - periods] ? column : fill(column)));
    return withColumns(shifted, filled);
  }
  kept.fill(1, Math.max(periods, 0), periods < 0 ? periods : undefined);
  return eachColumn(shifted, fill);
}

/**
 * Each value less the one `periods` rows before. Dates give a timedelta.
 * @example diff(totals)
 */
export function diff<X extends SeriesData | FrameData>(
  table: X,
  periods: number = 1,
  options: AxisOption = {},
): Like<X, never> {
  checkOptions('diff', options, ['axis']);
  const kernels = kernelsOf(table);
  const subtract: Combine = (own, earlier, name) => computeColumns('sub', own, earlier, name, kernels);
  return withEarlier(table, periods, options.axis, subtract, 'diff') as never;
}

/**
 * The relative change from the value `periods` rows before. Gaps are not filled first.
 * @example pctChange(prices) // 0.1 for a rise of 10%
 */
export function pctChange<X extends SeriesData | FrameData>(
  table: X,
  periods: number = 1,
  options: AxisOption = {},
): Like<X, never> {
  checkOptions('pctChange', options, ['axis']);
  const kernels = kernelsOf(table);
  const relate: Combine = (own, earlier, name) => {
    checkNumeric('pctChange', own, name);
    return computeColumns(
      'sub',
      computeColumns('div', own, earlier, name, kernels),
      columnFromValues([1]),
      name,
      kernels,
    );
  };
  return withEarlier(table, periods, options.axis, relate, 'pctChange') as never;
}
