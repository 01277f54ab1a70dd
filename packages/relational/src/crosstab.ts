import type { AnyEngine, Frame, FrameData, OpenSchema, SeriesData } from '@blockframe/core';
import {
  BlockframeError,
  checkAligned,
  checkChoice,
  checkNumeric,
  checkOptions,
  listOf,
  makeColumn,
  makeFrame,
  toDoubles,
} from '@blockframe/core/kit';
import { checkSeries } from './checks.ts';
import type { OneOrMore } from './names.ts';
import type { Aggfunc } from './outputs.ts';
import { pivotTable } from './pivot.ts';
import type { PivotTableOptions } from './pivot.ts';

export interface CrosstabOptions extends Pick<PivotTableOptions, 'dropna' | 'margins' | 'marginsName'> {
  /** With `aggfunc`, values to reduce in place of counting. */
  values?: SeriesData;
  aggfunc?: Aggfunc;
  /** Divide by the sum of `all` cells (also `true`), of each row (`index`) or of each of the `columns`. */
  normalize?: boolean | 'all' | 'index' | 'columns';
}

/** Divides the cells after the first `keys` columns. A margin that would be all ones is left out, as in pandas. */
function normalized(table: FrameData, keys: number, over: 'all' | 'index' | 'columns', margins: boolean): FrameData {
  const cells = table.data.slice(keys).map((column, i) => {
    checkNumeric('normalize', column, table.columns[keys + i]);
    return toDoubles(column).map((value) => value || 0);
  });
  const inner = margins ? cells.slice(0, -1) : cells;
  const height = table.labels.length - +margins;
  const sumOf = (values: Float64Array): number => values.subarray(0, height).reduce((sum, value) => sum + value, 0);
  const rowSums = new Float64Array(table.labels.length);
  for (const values of inner) values.forEach((value, row) => (rowSums[row] += value));
  const total = sumOf(rowSums);
  const shares = (over === 'index' ? inner : cells).map((values) => {
    const sum = over === 'all' ? total : sumOf(values);
    return makeColumn({
      dtype: 'float64',
      values: values.map((value, row) => value / (over === 'index' ? rowSums[row] : sum) || 0),
    });
  });
  const data = [...table.data.slice(0, keys), ...shares];
  const result = makeFrame(table, table.columns.slice(0, data.length), data);
  return over === 'columns' ? result.slice(0, height) : result;
}

/**
 * Counts the rows with each pair of keys. The `index` keys are the result's first columns.
 * @example crosstab(engine, df.col('city'), df.col('weather'), { normalize: 'index' })
 */
export function crosstab<P>(
  engine: AnyEngine<P>,
  index: OneOrMore<SeriesData>,
  columns: OneOrMore<SeriesData>,
  options: CrosstabOptions = {},
): Frame<OpenSchema, P> {
  checkOptions('crosstab', options, ['values', 'aggfunc', 'normalize', 'dropna', 'margins', 'marginsName']);
  const { values, aggfunc, normalize = false, ...layout } = options;
  checkChoice('normalize', normalize, [false, true, 'all', 'index', 'columns']);
  if ((values === undefined) !== (aggfunc === undefined)) {
    throw new BlockframeError('BAD_OPTION', 'crosstab takes values and aggfunc together, or neither.');
  }
  const [down, across] = [listOf(index), listOf(columns)];
  const all = [...down, ...across, values ?? down[0]];
  for (const series of all) {
    checkSeries('crosstab', series);
    checkAligned('A Series given to crosstab', series.labels, all[0].labels);
  }
  const rowNames = down.map((series, k) => series.name ?? `row_${k}`);
  // No name of a row key can be as long as this.
  const unused = `${rowNames.join('')} crosstab`;
  const columnNames = across.map((_, k) => `${unused} key ${k}`);
  const frame = makeFrame(
    engine,
    [...rowNames, ...columnNames, `${unused} values`],
    all.map((series) => series.column),
    all[0].labels,
  );
  const table = pivotTable(frame, {
    ...layout,
    index: rowNames,
    columns: columnNames,
    values: frame.columns.at(-1),
    aggfunc: aggfunc ?? 'size',
    fillValue: aggfunc ? null : 0,
  });
  if (!normalize || table.length === 0) return table;
  const over = normalize === true ? 'all' : normalize;
  return normalized(table, down.length, over, layout.margins === true) as Frame<OpenSchema, P>;
}
