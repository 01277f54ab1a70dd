import { col } from '@blockframe/core';
import type { FrameData } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  checkChoice,
  checkOptions,
  countPresent,
  DTYPES,
  isPlainDoubles,
  kernelsOf,
  perArrayType,
  presentMask,
  presentRows,
  sliceColumn,
  toNumbers,
  unclearedArray,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { Column, ColumnKernels, NumberArray, TypedArray } from '@blockframe/core/kit';
import { columnError } from './column-error.ts';
import { numericColumn } from './kinds/scalers.ts';

/** The array that holds each dtype of a matrix. */
export interface MatrixArrays {
  float64: Float64Array;
  float32: Float32Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
}

export type MatrixDtype = keyof MatrixArrays;

export interface MatrixOptions<D extends MatrixDtype = MatrixDtype> {
  /** `float64` by default, which loses nothing. TensorFlow.js needs `float32` or `int32`. */
  dtype?: D;
  /** `C`, the default, lays out one row after another, as tensors do; `F` one column after another. */
  order?: 'C' | 'F';
}

export interface Matrix<D extends MatrixDtype = MatrixDtype> {
  readonly data: MatrixArrays[D];
  /** Rows, then columns. */
  readonly shape: [number, number];
  readonly dtype: D;
  readonly order: 'C' | 'F';
  readonly columns: string[];
}

const MATRIX_DTYPES = ['float64', 'float32', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32'] as const;
const MOST_CELLS = 2 ** 31 - 1;

/** Every column passes over this many rows before the next ones, so that the lines it writes to stay in cache. */
const BLOCK_ROWS = 2048;

export function matrixSettings(call: string, options: MatrixOptions): Required<MatrixOptions> {
  checkOptions(call, options, ['dtype', 'order']);
  return {
    dtype: checkChoice('dtype', options.dtype ?? 'float64', MATRIX_DTYPES),
    order: checkChoice('order', options.order ?? 'C', ['C', 'F']),
  };
}

export const storedAs = (dtype: MatrixDtype): Exclude<MatrixDtype, 'int64'> | 'bigint64' =>
  dtype === 'int64' ? 'bigint64' : dtype;

/** The frame's columns, once it is certain that `dtype` holds them. Only a float dtype that was named may round. */
export function matrixColumns(frame: FrameData, dtype: MatrixDtype | undefined): Column[] {
  return frame.columns.map((name) => {
    const column = numericColumn(col(frame, name));
    if (dtype === undefined) return DTYPES[column.dtype].kind === 'bigint' ? castColumn(column, 'int64', name) : column;
    if (DTYPES[dtype].kind === 'float' || (column.ones && !column.presence && dtype !== 'int64')) return column;
    if (countPresent(column) < column.length) {
      const reason = `${dtype} cannot hold a gap. Fill it, or choose a float dtype`;
      throw columnError('BAD_CAST', { name }, reason, presentMask(column).indexOf(0));
    }
    return withoutDictionary(castColumn(column, storedAs(dtype), name));
  });
}

const copyStrided = /* @__PURE__ */ perArrayType(
  (into: TypedArray, from: TypedArray, first: number, stride: number) => {
    for (let i = 0, at = first; i < from.length; i++, at = (at + stride) | 0) into[at] = from[i];
  },
);

/** Four neighbours in one pass, which visits each row of the matrix once for all of them. */
const copyFour = /* @__PURE__ */ perArrayType(
  (into: TypedArray, [a, b, c, d]: readonly Float64Array[], first: number, stride: number) => {
    for (let i = 0, at = first; i < a.length; i++, at = (at + stride) | 0) {
      into[at] = a[i];
      into[(at + 1) | 0] = b[i];
      into[(at + 2) | 0] = c[i];
      into[(at + 3) | 0] = d[i];
    }
  },
);

function writeColumn(data: TypedArray, column: Column, first: number, stride: number): void {
  if (column.ones && !column.presence) {
    const rows = presentRows(column.ones);
    for (let i = 0; i < rows.length; i++) data[first + rows[i] * stride] = 1;
    return;
  }
  const values = data instanceof BigInt64Array ? (column.values as BigInt64Array) : toNumbers(column);
  if (stride === 1) data.set(values as NumberArray & BigInt64Array, first);
  else copyStrided(data, values, first, stride);
}

function writeRows(data: TypedArray, columns: readonly Column[], rows: number, kernels?: ColumnKernels): void {
  const width = columns.length;
  const holdsFloats = data instanceof Float32Array || data instanceof Float64Array;
  if (holdsFloats && kernels?.interleave?.(columns, data)) return;
  const singles: number[] = [];
  const fours: number[] = [];
  for (let i = 0; i < width; i++) {
    if (columns[i].ones && !columns[i].presence) writeColumn(data, columns[i], i, width);
    else if (i + 4 > width || !columns.slice(i, i + 4).every(isPlainDoubles)) singles.push(i);
    else {
      fours.push(i);
      i += 3;
    }
  }
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const part = (column: Column): Column => sliceColumn(column, start, Math.min(start + BLOCK_ROWS, rows));
    for (const i of fours)
      copyFour(
        data,
        columns.slice(i, i + 4).map((column) => part(column).values as Float64Array),
        start * width + i,
        width,
      );
    for (const i of singles) writeColumn(data, part(columns[i]), start * width + i, width);
  }
}

/** Lays out checked columns of `rows` rows in a buffer of their own, which a runtime may transfer, after `margin` bytes. */
export function fillMatrix(
  columns: readonly Column[],
  rows: number,
  { dtype, order }: Required<MatrixOptions>,
  kernels: ColumnKernels | undefined,
  margin: number = 0,
): TypedArray {
  const width = columns.length;
  if (rows * width > MOST_CELLS) {
    const message = `A matrix of ${rows} by ${width} has more than ${MOST_CELLS} cells. Convert it in slices, or write it to a .npy file.`;
    throw new BlockframeError('TOO_LARGE', message);
  }
  const type = DTYPES[storedAs(dtype)].array!;
  const skipped = margin / type.BYTES_PER_ELEMENT;
  // Only the ones of an indicator are written.
  const indicators = columns.some((column) => column.ones);
  const cells = skipped + rows * width;
  const data = (indicators ? new type(cells) : unclearedArray(type, cells)).subarray(skipped);
  if (order === 'C') writeRows(data, columns, rows, indicators ? undefined : kernels);
  else columns.forEach((column, i) => writeColumn(data, column, i * rows, 1));
  return data;
}

/**
 * All the cells in one new typed array, with gaps as NaN. A column that is not numbers or booleans is an error.
 * @example const { data, shape } = toMatrix(df, { dtype: 'float32' }); tf.tensor2d(data, shape)
 */
export function toMatrix<D extends MatrixDtype = 'float64'>(
  frame: FrameData,
  options: MatrixOptions<D> = {},
): Matrix<D> {
  const settings = matrixSettings('toMatrix', options);
  const rows = frame.labels.length;
  const data = fillMatrix(matrixColumns(frame, options.dtype), rows, settings, kernelsOf(frame));
  return { data, shape: [rows, frame.columns.length], ...settings, columns: [...frame.columns] } as Matrix<D>;
}
