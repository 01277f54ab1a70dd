import type { FrameData, SeriesData, Table } from '@blockframe/core';
import {
  checkInteger,
  checkOptions,
  chooseRows,
  columnFromValues,
  computeColumns,
  concatColumns,
  eachColumn,
  makeColumn,
  presenceFromRows,
  scalarColumn,
  sliceColumn,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Like } from '../lanes.ts';

/** `column` with `|periods|` gaps before it, or after it if `periods` is negative. */
function padded(column: Column, periods: number): Column {
  const gaps = makeColumn({
    ...sliceColumn(column, 0, 0),
    presence: presenceFromRows(new Int32Array(0), Math.abs(periods)),
  });
  if (!(column.values instanceof Float64Array) || column.codes || column.presence) {
    return concatColumns(periods > 0 ? [gaps, column] : [column, gaps]);
  }
  const values = new Float64Array(column.length + gaps.length);
  values.set(column.values, Math.max(periods, 0));
  values.fill(NaN, periods > 0 ? 0 : column.length, periods > 0 ? periods : values.length);
  return makeColumn({ ...column, values });
}

/** Combines each row with the one `periods` before it; rows that have none become gaps. */
function withEarlier<T extends Table>(
  table: T,
  periods: number,
  combine: (own: Column, earlier: Column, name: string | null) => Column,
): T {
  const { length } = table.labels;
  const steps = Math.max(-length, Math.min(checkInteger('periods', periods), length));
  const [ahead, behind] = [Math.max(steps, 0), Math.max(-steps, 0)];
  return eachColumn(table, (column, name) =>
    padded(
      combine(sliceColumn(column, ahead, length - behind), sliceColumn(column, behind, length - ahead), name),
      steps,
    ),
  );
}

/**
 * Moves the values down by `periods` rows, or up if it is negative. The labels and the dtype stay.
 * @example shift(prices, 1, { fillValue: 0 })
 */
export function shift<T extends Table>(table: T, periods: number = 1, options: { fillValue?: unknown } = {}): T {
  checkOptions('shift', options, ['fillValue']);
  const shifted = withEarlier(table, periods, (_, earlier) => earlier);
  if (options.fillValue === undefined) return shifted;
  const kept = new Uint8Array(table.labels.length).fill(1, Math.max(periods, 0), periods < 0 ? periods : undefined);
  return eachColumn(shifted, (column) => chooseRows(column, kept, scalarColumn(options.fillValue, column)));
}

/**
 * Each value less the one `periods` rows before. Dates give a timedelta.
 * @example diff(totals)
 */
export function diff<X extends SeriesData | FrameData>(table: X, periods: number = 1): Like<X, never> {
  return withEarlier(table, periods, (own, earlier, name) => computeColumns('sub', own, earlier, name)) as never;
}

/**
 * The relative change from the value `periods` rows before. Gaps are not filled first.
 * @example pctChange(prices) // 0.1 for a rise of 10%
 */
export function pctChange<X extends SeriesData | FrameData>(table: X, periods: number = 1): Like<X, never> {
  const one = columnFromValues([1]);
  return withEarlier(table, periods, (own, earlier, name) =>
    computeColumns('sub', computeColumns('div', own, earlier, name), one, name),
  ) as never;
}
