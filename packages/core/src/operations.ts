import { castColumn } from './column/cast.ts';
import { dtypeOf } from './column/column.ts';
import type { Column, Storage } from './column/column.ts';
import { gapMask, presentMask } from './column/gaps.ts';
import { toStorage } from './column/storage.ts';
import { isNumeric, isTypedArray } from './dtypes.ts';
import { absoluteColumn, computeColumns, OPERATORS, roundColumn } from './elementwise/arithmetic.ts';
import type { Operator } from './elementwise/arithmetic.ts';
import { columnsEqual, compareColumns, COMPARISONS, maskColumn } from './elementwise/comparison.ts';
import type { Comparison } from './elementwise/comparison.ts';
import { fillGaps, scalarColumn } from './elementwise/fill.ts';
import { kernelsOf } from './engine/kernels.ts';
import { isFrame, isSeries } from './engine/make.ts';
import { BlockframeError } from './errors.ts';
import { columnNamed } from './frame/names.ts';
import { checkAligned, checkLength, sameLabels } from './labels.ts';
import { checkChoice, checkInteger } from './options.ts';
import { isRecord } from './parse/json-text.ts';
import { columnsOf, withColumns } from './rows.ts';
import type { Table } from './rows.ts';
import { columnFromInput, resolveDtype } from './series/create.ts';

/** Changes each column of a Series or a DataFrame, keeping names and labels. */
export function eachColumn<T extends Table>(table: T, change: (column: Column, name: string | null) => Column): T {
  const source: Table = table;
  const names = isFrame(source) ? source.columns : [source.name];
  return withColumns(
    table,
    columnsOf(table).map((column, i) => change(column, names[i])),
  );
}

/** The other side of an operation on `column`: one row for a single value, else one for each row of `table`. */
export function operandFor(table: Table, other: unknown, column: Column, name: string | null): Column {
  if (
    isFrame(other) !== isFrame(table) &&
    (isFrame(other) || isSeries(other) || Array.isArray(other) || isTypedArray(other))
  ) {
    const message = 'A DataFrame combines with one value or another DataFrame. Use col(name) to work on one column.';
    throw new BlockframeError('BAD_INPUT', message);
  }
  if (isSeries(other) || isFrame(other)) {
    checkAligned('The other side', other.labels, table.labels);
    if (isSeries(other)) return other.column;
    checkLength("The other frame's list of columns", other.columns.length, columnsOf(table).length);
    return columnNamed(other, name!);
  }
  if (!Array.isArray(other) && !isTypedArray(other)) return scalarColumn(other, column);
  checkLength('The other side', other.length, table.labels.length);
  return columnFromInput(table.engine, other, undefined, name);
}

export type BinaryOperation = <T extends Table>(table: T, other: unknown) => T;

const arithmetic =
  (operator: Operator): BinaryOperation =>
  (table, other) =>
    eachColumn(table, (column, name) =>
      computeColumns(operator, column, operandFor(table, other, column, name), name, kernelsOf(table)),
    );

const comparison =
  (operator: Comparison): BinaryOperation =>
  (table, other) =>
    eachColumn(table, (column, name) =>
      maskColumn(compareColumns(operator, column, operandFor(table, other, column, name), kernelsOf(table))),
    );

/**
 * Arithmetic with one value, or row by row with a table of the same kind and labels.
 * @example add(df.col('a'), 1)
 */
export const [add, sub, mul, div, mod, pow] = /* @__PURE__ */ OPERATORS.map(arithmetic);

/**
 * Comparisons. One with a gap is false, except that `ne` is true.
 * @example gt(df.col('a'), 0)
 */
export const [eq, ne, lt, le, gt, ge] = /* @__PURE__ */ COMPARISONS.map(comparison);

/**
 * Absolute values.
 * @example abs(series([-1, 2]))
 */
export const abs = <T extends Table>(table: T): T =>
  eachColumn(table, (column, name) => absoluteColumn(column, name, kernelsOf(table)));

/**
 * Rounds half to even. In a frame, columns that are not numbers are left alone.
 * @example round(series([1.25]), 1)
 */
export function round<T extends Table>(table: T, decimals: number = 0): T {
  checkInteger('decimals', decimals);
  return eachColumn(table, (column, name) =>
    isFrame(table) && !isNumeric(column.dtype) ? column : roundColumn(column, decimals, name, kernelsOf(table)),
  );
}

/**
 * True at each gap.
 * @example isna(series([1, null]))
 */
export const isna = <T extends Table>(table: T): T =>
  eachColumn(table, (column) => maskColumn(gapMask(column, kernelsOf(table))));

/**
 * True at each value.
 * @example notna(series([1, null]))
 */
export const notna = <T extends Table>(table: T): T =>
  eachColumn(table, (column) => maskColumn(presentMask(column, kernelsOf(table))));

/** Runs `change` with one setting for every column, or for a frame with a record of them by column. */
function perColumn<T extends Table>(
  table: T,
  setting: unknown,
  change: (column: Column, setting: unknown, name: string | null) => Column,
): T {
  if (!isFrame(table) || !isRecord(setting)) return eachColumn(table, (column, name) => change(column, setting, name));
  for (const name of Object.keys(setting)) columnNamed(table, name);
  return eachColumn(table, (column, name) =>
    Object.hasOwn(setting, name!) ? change(column, setting[name!], name) : column,
  );
}

/**
 * Replaces gaps. The dtype widens if the value needs it.
 * @example fillna(df, { level: 0 })
 */
export function fillna<T extends Table>(table: T, value: unknown): T {
  return perColumn(table, value, (column, filler) => {
    if (!isSeries(filler)) return fillGaps(column, scalarColumn(filler, column), kernelsOf(table));
    if (filler === value && isFrame(table)) {
      throw new BlockframeError(
        'BAD_INPUT',
        'To fill a frame from a Series, name the column: fillna({ column: series }).',
      );
    }
    checkAligned('The Series of fill values', filler.labels, table.labels);
    return fillGaps(column, filler.column, kernelsOf(table));
  });
}

/**
 * Casts. A value that would change is an error that names its row, unless the dtype is a float.
 * @example astype(df, { level: 'int8' })
 */
export function astype<T extends Table>(table: T, dtype: string | Readonly<Record<string, string | undefined>>): T {
  const { engine } = table;
  return perColumn(table, dtype, (column, asked, name) => {
    const target = resolveDtype(engine, asked);
    return kernelsOf(table)?.cast(column, target, engine.allocate) ?? castColumn(column, target, name, engine.allocate);
  });
}

/**
 * The same values and dtype in another storage. With gaps, only floats, `int64` and times can be dense.
 * @example asStorage(series, 'sparse')
 */
export function asStorage<T extends Table>(
  table: T,
  storage: Storage | Readonly<Record<string, Storage | undefined>>,
): T {
  return perColumn(table, storage, (column, choice) =>
    toStorage(column, checkChoice('storage', choice, ['dense', 'dictionary', 'sparse'])),
  );
}

/**
 * Whether two tables have the same labels, column names, dtypes, values and gaps.
 * @example equals(df, await readFile('saved.parquet'))
 */
export function equals(table: Table, other: unknown): boolean {
  if (!(isFrame(table) ? isFrame(other) : isSeries(other))) return false;
  const [own, others] = [columnsOf(table), columnsOf(other as Table)];
  if (own.length !== others.length || !sameLabels(table.labels, (other as Table).labels)) return false;
  if (isFrame(table) && isFrame(other) && table.columns.some((name, i) => name !== other.columns[i])) return false;
  return own.every(
    (column, i) => dtypeOf(column) === dtypeOf(others[i]) && columnsEqual(column, others[i], kernelsOf(table)),
  );
}
