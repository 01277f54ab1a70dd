import { and } from '@blockframe/core';
import type { FrameData, Mask, Series, SeriesData, Table } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  checkChoice,
  checkOptions,
  chooseRows,
  compareColumns,
  countPresent,
  DTYPES,
  eachColumn,
  invertMask,
  isFrame,
  isMissing,
  isNumeric,
  isSeries,
  kernelsOf,
  makeColumn,
  makeSeries,
  mapValues,
  maskColumn,
  maskOfRows,
  operandFor,
  perArrayType,
  quote,
  resolveMask,
  takeColumn,
  toSparse,
  typeOfArray,
  unclearedArray,
  valuesOf,
  withColumn,
} from '@blockframe/core/kit';
import type { Column, ColumnKernels, NumberArray } from '@blockframe/core/kit';

export interface BetweenOptions {
  /** Which bounds count as inside; `both` by default. */
  inclusive?: 'both' | 'neither' | 'left' | 'right';
}

/**
 * True where a value lies between two bounds, each one value or one a row. A gap gives false.
 * @example between(df.col('age'), 18, 65, { inclusive: 'left' })
 */
export function between<P>(
  series: SeriesData<unknown, P>,
  left: unknown,
  right: unknown,
  options: BetweenOptions = {},
): Series<boolean, P> {
  checkOptions('between', options, ['inclusive']);
  const inclusive = checkChoice('inclusive', options.inclusive ?? 'both', ['both', 'neither', 'left', 'right']);
  if (left === undefined || right === undefined) {
    throw new BlockframeError('BAD_INPUT', 'between takes two bounds. For one, use ge or le.');
  }
  const { column, name } = series;
  const closed = (side: string): boolean => inclusive === 'both' || inclusive === side;
  const kernels = kernelsOf(series);
  const seriesOf = (truths: Uint8Array): Series<boolean, P> => withColumn<boolean, P>(series, maskColumn(truths));
  const plainRange = inclusive === 'both' && typeof left === 'number' && typeof right === 'number';
  const inside =
    plainRange && isNumeric(column.dtype) && !column.custom && kernels?.within(valuesOf(column), left, right);
  if (inside) return seriesOf(maskOfRows(column, inside));
  const above = compareColumns(closed('left') ? 'ge' : 'gt', column, operandFor(series, left, column, name), kernels);
  const below = compareColumns(closed('right') ? 'le' : 'lt', column, operandFor(series, right, column, name), kernels);
  return and(seriesOf(above), seriesOf(below));
}

/** `chooseRows`, but a sparse column stays sparse and a dictionary that only loses rows is kept. */
function replaceRows(column: Column, keep: Uint8Array, other: Column, kernels?: ColumnKernels): Column {
  if ((column.presence || column.codes) && countPresent(other) === 0) {
    const rows = new Int32Array(keep.length);
    for (let row = 0; row < rows.length; row++) rows[row] = row | (keep[row] - 1);
    return takeColumn(column, rows);
  }
  const chosen = chooseRows(column, keep, other, kernels);
  return column.presence ? toSparse(chosen) : chosen;
}

function replaceWhere<T extends Table>(table: T, condition: Mask | FrameData, other: unknown, keepTrue: boolean): T {
  const keepOf = (mask: Mask): Uint8Array => {
    const truths = resolveMask(mask, table.labels);
    return keepTrue ? truths : invertMask(truths.slice());
  };
  const keepRows = isFrame(condition) ? null : keepOf(condition);
  return eachColumn(table, (column, name) => {
    const keep = keepRows ?? keepOf(makeSeries(table, operandFor(table, condition, column, name), table.labels));
    return replaceRows(column, keep, operandFor(table, other ?? null, column, name), kernelsOf(table));
  });
}

/**
 * Keeps the values where the condition is true, and replaces the rest by `other`, a gap by default.
 * @example where(rain, rain.ge(0), 0)
 */
export const where = <T extends Table>(table: T, condition: Mask | FrameData, other?: unknown): T =>
  replaceWhere(table, condition, other, true);

/**
 * Replaces the values where the condition is true by `other`, a gap by default.
 * @example mask(rain, rain.eq(-999))
 */
export const mask = <T extends Table>(table: T, condition: Mask | FrameData, other?: unknown): T =>
  replaceWhere(table, condition, other, false);

export interface ClipOptions<Bound = unknown> {
  /** One value, or one a row. A gap sets no bound. */
  lower?: Bound | null;
  upper?: Bound | null;
}

const clampInto = /* @__PURE__ */ perArrayType((into: NumberArray, from: NumberArray, lower: number, upper: number) => {
  // Choosing by index leaves no branch to mispredict.
  const choices = Float64Array.of(0, lower, upper);
  for (let i = 0; i < from.length; i++) {
    const value = (choices[0] = from[i]);
    into[i] = choices[+(value < lower) + 2 * +(value > upper)];
  }
  return into;
});

/** Whether clipping to a bound keeps the column's dtype. */
function holdsBound({ dtype, custom }: Column, bound: unknown): bound is number {
  if (typeof bound !== 'number' || custom) return false;
  if (dtype === 'float64' || dtype === 'float32') return dtype === 'float64' || Math.fround(bound) === bound;
  const { kind, min, max } = DTYPES[dtype];
  return kind === 'integer' && Number.isInteger(bound) && !Object.is(bound, -0) && bound >= min! && bound <= max!;
}

/**
 * Limits values to a range. The dtype widens only if a bound that is used needs it.
 * @example clip(df.col('age'), { lower: 0, upper: 110 })
 */
export function clip<T extends Table>(table: T, options: ClipOptions): T {
  checkOptions('clip', options ?? null, ['lower', 'upper']);
  const { lower, upper } = options;
  const byRow = [lower, upper].some((b) => isSeries(b) || isFrame(b) || Array.isArray(b) || ArrayBuffer.isView(b));
  if (!byRow && !isMissing(lower) && !isMissing(upper) && lower! > upper!) {
    throw new BlockframeError('BAD_OPTION', `lower (${quote(lower)}) is above upper (${quote(upper)}). Swap them.`);
  }
  const bounds = [['lt', lower] as const, ['gt', upper] as const].filter(([, bound]) => !isMissing(bound));
  const kernels = kernelsOf(table);
  const clipColumn = (column: Column, name: string | null): Column => {
    if (bounds.length > 0 && bounds.every(([, bound]) => holdsBound(column, bound))) {
      const from = column.values as NumberArray;
      const into = unclearedArray(typeOfArray(from), from.length);
      return makeColumn({ ...column, values: clampInto(into, from, Number(lower ?? NaN), Number(upper ?? NaN)) });
    }
    return bounds.reduce((clipped, [beyond, bound]) => {
      const operand = operandFor(table, bound, column, name);
      const limit =
        column.dtype === 'datetime' && operand.dtype === 'string' ? castColumn(operand, 'datetime') : operand;
      return replaceRows(clipped, invertMask(compareColumns(beyond, clipped, limit, kernels)), limit, kernels);
    }, column);
  };
  return eachColumn(table, (column, name) => {
    const clipped = byRow ? clipColumn(column, name) : mapValues(column, (values) => clipColumn(values, name));
    return column.categorical ? castColumn(clipped, 'category') : clipped;
  });
}
