import {
  castColumn,
  concatColumns,
  DTYPES,
  gapsColumn,
  isText,
  isTypedArray,
  makeColumn,
  makeText,
  perArrayType,
  plainAllocate,
  presenceBytes,
  countPresent,
  toDense,
  toDictionary,
  toDoubles,
  toSparse,
  toTimeUnit,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { Allocate, Column, NumberArray, TextChunk, TypedArray, ValueDtype } from '@blockframe/core/kit';
import { isPlainNumber } from './passes/numbers.ts';
import type { Target } from './target.ts';

/** Copies numbers to an array of another type, and says whether every one came through as it was. */
const copyExactly = /* @__PURE__ */ perArrayType((into: NumberArray, from: NumberArray): boolean => {
  for (let i = 0; i < from.length; i++) {
    into[i] = from[i];
    if (into[i] !== from[i]) return false;
  }
  return true;
});

/** A cast that takes one pass over the values where they all fit, and leaves every other case to core. */
export function castValues(
  column: Column,
  dtype: ValueDtype,
  name: string,
  allocate: Allocate = plainAllocate,
): Column {
  if (column.dtype === dtype) return column;
  if (DTYPES[dtype].kind === 'integer' && isPlainNumber(column.dtype) && column.dtype !== 'float16') {
    const values = allocate(DTYPES[dtype].array!, column.values.length) as NumberArray;
    // Doubles would take a fraction as it is.
    const checked = dtype !== 'int64' || DTYPES[column.dtype].kind === 'integer';
    if (checked && copyExactly(values, column.values as NumberArray)) return makeColumn({ ...column, dtype, values });
  }
  return countPresent(column) === 0 ? gapsColumn(dtype, column.length) : castColumn(column, dtype, name, allocate);
}

function fillGaps(column: Column, fill: number): Column {
  const numbers = countPresent(column) === 0 ? new Float64Array(column.length).fill(NaN) : toDoubles(column);
  return makeColumn({ dtype: 'int64', values: numbers.map((value) => (value === value ? value : fill)) });
}

function withValuesOf(target: Target, column: Column, name: string, allocate: Allocate): Column {
  const filled = target.fill === null ? column : fillGaps(column, target.fill);
  const cast = castValues(filled, target.dtype, name, allocate);
  return cast.dtype === 'datetime' ? toTimeUnit(cast, target.unit) : cast;
}

function withStorageOf({ dictionary, categorical, sparse }: Target, column: Column): Column {
  if (dictionary) return makeColumn({ ...toDictionary(column), categorical });
  return sparse ? toSparse(withoutDictionary(column)) : toDense(column);
}

/** A view is copied when its buffer is this much larger, so that a result does not keep its input alive. */
const SLACK = 1.05;

const isSnug = (used: number, array: TypedArray): boolean => array.buffer.byteLength <= SLACK * used + 64;
const ownArray = <A extends TypedArray>(array: A): A =>
  isSnug(array.byteLength, array) ? array : (copyOf(array) as A);

/** Not `slice`, which on a Node Buffer is another view. */
const copyOf = (array: TypedArray): TypedArray => (array instanceof Uint8Array ? new Uint8Array(array) : array.slice());

function ownChunk({ bytes, offsets }: TextChunk): TextChunk {
  const [start] = offsets;
  const end = offsets[offsets.length - 1];
  if (isSnug(end - start, bytes)) return { bytes, offsets: ownArray(offsets) };
  return { bytes: new Uint8Array(bytes.subarray(start, end)), offsets: offsets.map((offset) => offset - start) };
}

/** The same column, in buffers that hold little else. */
export function withOwnBuffers(column: Column): Column {
  const { values, codes, presence } = column;
  return makeColumn({
    ...column,
    values: isTypedArray(values) ? ownArray(values) : isText(values) ? makeText(values.chunks.map(ownChunk)) : values,
    codes: codes && ownArray(codes),
    presence: presence && {
      ...presence,
      rows: presence.rows && ownArray(presence.rows),
      bitmap: presence.bitmap && ownArray(presence.bitmap),
    },
  });
}

/** Whether the column stores only its ones, and in fewer bytes than a target of plain `uint8` would take. */
export const staysIndicator = ({ ones }: Column, { dtype, dictionary, fill }: Target): boolean =>
  ones !== undefined &&
  dtype === 'uint8' &&
  !dictionary &&
  fill === null &&
  presenceBytes(ones.count, ones.length) < ones.length;

/**
 * Chunks of one column, already rewritten, joined and held as the target says. The target must hold their values.
 * @example conformColumn([first, second], plan.target, 'price')
 */
export function conformColumn(
  chunks: readonly Column[],
  target: Target,
  name: string,
  allocate: Allocate = plainAllocate,
): Column {
  const whole = chunks.length === 1;
  if (whole && staysIndicator(chunks[0], target)) return chunks[0];
  const parts = chunks.map((chunk) =>
    withValuesOf(target, chunk, name, whole && !target.dictionary ? allocate : plainAllocate),
  );
  return withOwnBuffers(withStorageOf(target, concatColumns(parts)));
}
