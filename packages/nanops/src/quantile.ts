import {
  columnLabels,
  isFrame,
  isSeries,
  makeColumn,
  makeFrame,
  makeSeries,
  concatColumns,
  takeColumn,
  labelsColumn,
  columnToArray,
} from '@blockframe/core/kit';
import type { AnyEngine, Frame, FrameData, OpenSchema, Series, SeriesData, Unchecked } from '@blockframe/core';
import type { Column, TypedArray } from '@blockframe/core/kit';
import { centreDtype, checkKind, MEASURES, resultColumn } from './dtype-rules.ts';
import type { Results } from './functions.ts';
import { checkOneAxis, chosenColumns, columnOf } from './inputs.ts';
import type { Vector } from './inputs.ts';
import { reduce } from './reduce.ts';
import { acceleratorOf, Sample } from './sample.ts';
import { checkFraction, COUNT_OPTIONS, readSettings } from './settings.ts';
import type { QuantileOptions, Settings } from './settings.ts';
import { QUANTILE } from './statistics.ts';

/** As in pandas, each row becomes a column, named by its label. */
function quantilesOfRows(frame: FrameData, fractions: readonly number[], settings: Settings): [string[], Column[]] {
  if (fractions.length === 0) return [[], []];
  const stacked = concatColumns(
    fractions.map((q) => (reduce(QUANTILE, frame, { ...settings, q }) as SeriesData).column),
  );
  const names = columnToArray(labelsColumn(frame.labels)).map((label) =>
    label instanceof Date ? label.toISOString() : String(label),
  );
  return [
    names,
    names.map((_, row) =>
      takeColumn(
        stacked,
        Int32Array.from(fractions, (_, i) => i * names.length + row),
      ),
    ),
  ];
}

/**
 * The value below which a share `q` of the values lie. Several shares are found in the same passes.
 * @example quantile([1, 2, 3], 0.25) // 1.5
 */
export function quantile<P>(frame: FrameData<unknown, P>, q?: number, options?: QuantileOptions): Series<Unchecked, P>;
export function quantile<P>(
  frame: FrameData<unknown, P>,
  q: readonly number[],
  options?: QuantileOptions,
): Frame<OpenSchema, P>;
export function quantile<P>(
  series: SeriesData<unknown, P>,
  q: readonly number[],
  options?: QuantileOptions,
): Series<Unchecked, P>;
export function quantile(values: TypedArray, q?: number, options?: QuantileOptions): number;
export function quantile<T>(values: Vector<T>, q?: number, options?: QuantileOptions): Results<T>['centre'];
export function quantile<T = number>(
  values: Vector<T>,
  q: readonly number[],
  options?: QuantileOptions,
): Results<T>['centre'][];
export function quantile(input: unknown, q: number | readonly number[] = 0.5, options?: QuantileOptions): unknown {
  const settings = readSettings('quantile', options, [...COUNT_OPTIONS, 'interpolation']);
  if (!Array.isArray(q)) return reduce(QUANTILE, input, { ...settings, q: checkFraction(q) });
  const fractions = q.map(checkFraction);
  const labels = columnLabels(makeColumn({ dtype: 'float64', values: new Float64Array(fractions) }));
  const quantilesOf = (column: Column, name: string | null, engine?: AnyEngine): Column => {
    checkKind('quantile', column, name, MEASURES);
    const sample = new Sample(column, name, engine && acceleratorOf(engine, settings));
    return resultColumn(
      new Float64Array(sample.quantiles(fractions, settings.interpolation)),
      centreDtype(sample.kind),
    );
  };
  if (isFrame(input)) {
    if (settings.axis === 1) return makeFrame(input, ...quantilesOfRows(input, fractions, settings), labels);
    const { columns, data } = chosenColumns('quantile', input, MEASURES, settings);
    return makeFrame(
      input,
      columns,
      data.map((column, i) => quantilesOf(column, columns[i], input.engine)),
      labels,
    );
  }
  checkOneAxis('quantile', settings);
  return isSeries(input)
    ? makeSeries(input, quantilesOf(input.column, input.name, input.engine), labels, input.name)
    : columnToArray(quantilesOf(columnOf('quantile', input), null));
}
