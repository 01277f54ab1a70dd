import { BlockframeError, isFrame, isSeries } from '@blockframe/core';
import type { Frame, FrameData, OpenSchema, Series, SeriesData, Table, TypedArray } from '@blockframe/core';
import {
  checkChoice,
  checkNumeric,
  columnsOf,
  concatColumns,
  eachColumn,
  isTypedArray,
  layoutOf,
  makeColumn,
  makeFrame,
  toDoubles,
  quote,
  takeColumn,
  typeOfArray,
  withColumns,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { chosenColumns, columnOf, DEFAULTS, kindAcross } from '@blockframe/nanops';
import type { Axis } from '@blockframe/nanops';
import { simd } from './kernels/accelerator.ts';

/** What a `bn` function works on. */
export type Operand = TypedArray | SeriesData | FrameData;

/** A result of the operand's kind: the typed array `A` for a typed array, else a Series or a frame of numbers. */
export type Like<X, A> = X extends SeriesData
  ? Series<number, X['$plugins']>
  : X extends FrameData
    ? Frame<OpenSchema, X['$plugins']>
    : A;

export interface AxisOption {
  /** For a frame: 0 works down each column (the default), 1 along each row. */
  axis?: Axis;
}

export interface KernelOption {
  /** False keeps this call on the plain loops. */
  useBottleneck?: boolean;
}

export const checkFlag = (option: string, value: unknown, otherwise: boolean): boolean =>
  value === undefined ? otherwise : checkChoice(option, value, [true, false]);

/** Whether the engine of a table has the kernels on. */
export const hasKernels = (table: Table): boolean => table.engine.registry.kernels.get('reductions') === simd;

/** With `numericOnly`, a frame without its columns that are not numbers or booleans. */
export function chosenPart<T extends Table>(table: T, numericOnly: unknown): T {
  if (!checkFlag('numericOnly', numericOnly, false) || !isFrame(table)) return table;
  const { columns, data } = chosenColumns('', table, [], { ...DEFAULTS, numericOnly: true });
  return makeFrame(table, columns, data, table.labels) as Table as T;
}

/** Turns one lane (an array, a column or a row) into another of the same length. */
export type LaneOperation = (lane: Column, name: string | null) => Column;

/** Whether the lanes are the rows of a frame. */
export const isByRow = (operand: unknown, axis: unknown = 0): operand is FrameData =>
  axis !== 0 && checkChoice('axis', axis, isFrame(operand) ? [0, 1, 'index', 'columns'] : [0, 'index']) !== 'index';

/** The positions that read `outer` runs of `inner` items across instead of along. */
function transposition(outer: number, inner: number): Int32Array {
  const positions = new Int32Array(outer * inner);
  for (let i = 0, next = 0; i < inner; i++) for (let run = 0; run < outer; run++) positions[next++] = run * inner + i;
  return positions;
}

/** Lays a frame's cells out row after row in one column, changes that, and makes a frame of it again. */
export function acrossRows<T extends Table>(table: T, operation: (cells: Column, width: number) => Column): T {
  const data = columnsOf(table);
  const { length } = table.labels;
  if (length === 0 || data.length === 0) return table;
  const cells = operation(takeColumn(concatColumns(data), transposition(data.length, length)), data.length);
  const rows = new Int32Array(length);
  const columns = data.map((_, place) => {
    for (let row = 0; row < length; row++) rows[row] = row * data.length + place;
    return takeColumn(cells, rows);
  });
  return withColumns(table, columns);
}

/** Refuses columns that cannot be compared along a row, and brings numbers of any dtypes to ones that stack. */
export function ofOneKind(call: string, frame: FrameData): FrameData {
  const kind = kindAcross(call, frame);
  if (kind !== 'float' && kind !== 'integer' && kind !== 'bigint') return frame;
  const numbers = eachColumn(frame, (column) =>
    column.dtype === 'bool' ? makeColumn({ ...column, dtype: 'uint8' }) : column,
  );
  const hasBigints = numbers.data.some((column) => layoutOf(column) === 'bigints');
  if (!hasBigints || (kind === 'bigint' && layoutOf(concatColumns(numbers.data)) === 'bigints')) return numbers;
  return eachColumn(numbers, (column) => floatColumn(toDoubles(column)));
}

function overArray(call: string, input: TypedArray, onLane: LaneOperation): TypedArray {
  // A Buffer's `slice` is a view, where that of every other typed array is a copy.
  const plain = input instanceof Uint8Array ? new Uint8Array(input.buffer, input.byteOffset, input.length) : input;
  const { dtype, values } = onLane(columnOf(call, plain), null);
  const result = values as TypedArray;
  return dtype === 'float16' ? new (typeOfArray(input))(result.buffer, result.byteOffset, result.length) : result;
}

/**
 * Runs a `bn` function on a typed array, a Series, or each column or row of a frame of numbers.
 * `onRows` gets all the rows at once, end to end.
 */
export function overLanes(
  call: string,
  operand: Operand,
  axis: unknown,
  onLane: LaneOperation,
  onRows: (cells: Column, width: number) => Column,
): unknown {
  const byRow = isByRow(operand, axis);
  const input: Operand = operand;
  if (isTypedArray(input)) return overArray(call, input, onLane);
  if (!isSeries(input) && !isFrame(input)) {
    throw new BlockframeError(
      'BAD_INPUT',
      `${call} takes a typed array, a Series or a DataFrame, not ${quote(input)}.`,
    );
  }
  const checked = eachColumn(input, (column, name) => {
    checkNumeric(call, column, name);
    return byRow ? column : onLane(column, name);
  });
  return byRow ? acrossRows(ofOneKind(call, checked as FrameData), onRows) : checked;
}

export const floatColumn = (values: Float64Array): Column => makeColumn({ dtype: 'float64', values });
