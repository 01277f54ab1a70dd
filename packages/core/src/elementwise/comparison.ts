import { perArrayType } from '../codegen.ts';
import { castColumn } from '../column/cast.ts';
import { layoutOf, makeColumn, valuesOf } from '../column/column.ts';
import type { Column, Positions } from '../column/column.ts';
import { finestUnit } from '../column/concat.ts';
import { countPresent } from '../column/gaps.ts';
import { countOnes, invertMask } from '../column/mask.ts';
import { presentRows } from '../column/presence.ts';
import { columnToArray, toNumbers, valuePositions } from '../column/read.ts';
import { entriesOf } from '../column/storage.ts';
import { TextCursor } from '../column/text.ts';
import type { Text, TextChunk } from '../column/text.ts';
import { scatterInto, takeValues } from '../column/values.ts';
import { isMissing, isNumeric, TICKS_PER_MS } from '../dtypes.ts';
import type { NumberArray } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';
import { BlockframeError } from '../errors.ts';
import { valueComparator } from '../keys/compare.ts';
import { stringifyJson } from '../parse/json-text.ts';

export const COMPARISONS = ['eq', 'ne', 'lt', 'le', 'gt', 'ge'] as const;
export type Comparison = (typeof COMPARISONS)[number];

/** `step` is 0 when the right side is one value. Bigints and plain lists compare by the same operators. */
const compareNumbers = /* @__PURE__ */ perArrayType(
  (operator: Comparison, left: NumberArray, right: NumberArray, step: number): Uint8Array => {
    const length = left.length;
    const spread = -step | 0;
    const mask = new Uint8Array(length);
    if (operator === 'eq')
      for (let i = 0; i < length; i++) mask[i] = +(left[i] <= right[i & spread]) & +(left[i] >= right[i & spread]);
    if (operator === 'lt') for (let i = 0; i < length; i++) mask[i] = +(left[i] < right[i & spread]);
    if (operator === 'le') for (let i = 0; i < length; i++) mask[i] = +(left[i] <= right[i & spread]);
    if (operator === 'gt') for (let i = 0; i < length; i++) mask[i] = +(left[i] > right[i & spread]);
    if (operator === 'ge') for (let i = 0; i < length; i++) mask[i] = +(left[i] >= right[i & spread]);
    return mask;
  },
);

/** Each row as an exact number or bigint, with NaN for a gap. Dates are counted in `perMs` ticks. */
export function exactNumbers(column: Column, perMs: number = 1): (number | bigint)[] {
  const scale = BigInt(column.dtype === 'datetime' ? perMs / TICKS_PER_MS[column.unit] : 1);
  const values = layoutOf(column) === 'bigints' ? (column.values as BigInt64Array) : toNumbers(valuesOf(column));
  return Array.from(valuePositions(column), (position) => {
    const value = position < 0 ? NaN : values[position];
    return column.dtype === 'datetime' && value === value ? BigInt(value) * scale : value;
  });
}

function orderOfText(left: Column, right: Column, step: number): Float32Array {
  const compare = valueComparator(valuesOf(left), valuesOf(right));
  const [first, second]: Positions[] = [valuePositions(left), valuePositions(right)];
  const order = new Float32Array(left.length);
  for (let i = 0; i < order.length; i++) {
    order[i] = first[i] < 0 || second[i * step] < 0 ? NaN : compare(first[i], second[i * step]);
  }
  return order;
}

/** Most values differ from the one sought in their length or last byte, which needs no cursor. */
function markEqual(mask: Uint8Array, { bytes, offsets }: TextChunk, sought: Uint8Array): void {
  const size = sought.length;
  const lastByte = sought[size - 1];
  for (let i = 0, start = offsets[0], end = 0; i < offsets.length - 1; i++, start = end) {
    end = offsets[i + 1];
    if (((end - start) ^ size) | (size && end && bytes[end - 1] ^ lastByte)) continue;
    let matched = 0;
    while (matched < size && bytes[start + matched] === sought[matched]) matched++;
    mask[i] = +(matched === size);
  }
}

function equalToText(text: Text, one: Text): Uint8Array {
  const { bytes, start, end } = new TextCursor(one).seek(0);
  const mask = new Uint8Array(text.length);
  text.chunks.forEach((chunk, i) => markEqual(mask.subarray(text.starts[i]), chunk, bytes.subarray(start, end)));
  return mask;
}

function sameValue(a: unknown, b: unknown): boolean {
  if (isMissing(a) || isMissing(b)) return false;
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object') return false;
  if (a instanceof Date && b instanceof Date) return a.getTime() === b.getTime();
  const text = stringifyJson(a);
  return text !== undefined && text === stringifyJson(b);
}

function familyOf({ dtype }: Column): string {
  return isNumeric(dtype) || dtype === 'bool' || dtype === 'timedelta' ? 'number' : dtype;
}

function compareRows(operator: Exclude<Comparison, 'ne'>, left: Column, right: Column, step: number): Uint8Array {
  const family = familyOf(left) === familyOf(right) ? familyOf(left) : 'mixed';
  if (family === 'string') return compareNumbers(operator, orderOfText(left, right, step), new Float32Array(1), 0);
  if (family === 'number' || family === 'datetime') {
    const exact = layoutOf(left) === 'bigints' || layoutOf(right) === 'bigints';
    const perMs = TICKS_PER_MS[finestUnit([left, right])];
    const [a, b] = [left, right].map((side) => (exact ? exactNumbers(side, perMs) : toNumbers(side)));
    return compareNumbers(operator, a as NumberArray, b as NumberArray, step);
  }
  if (countPresent(left) === 0 || countPresent(right) === 0) return new Uint8Array(left.length);
  if (operator !== 'eq') {
    const message = `${operator} cannot order ${left.dtype} against ${right.dtype}. Convert one side with astype.`;
    throw new BlockframeError('BAD_DTYPE', message);
  }
  const others = columnToArray(right);
  return Uint8Array.from(columnToArray(left), (value, i) => +sameValue(value, others[i * step]));
}

/** One value is compared once with each distinct or present value, and the answers are laid out over the rows. */
function compareWithOne(
  operator: Exclude<Comparison, 'ne'>,
  left: Column,
  one: Column,
  kernels?: ColumnKernels,
): Uint8Array {
  const other = left.dtype === 'datetime' && one.dtype === 'string' ? castColumn(one, 'datetime') : one;
  const texts = operator === 'eq' && left.dtype === 'string' && other.dtype === 'string' && !other.presence;
  const values = valuesOf(left);
  const answers =
    kernels?.compare(operator, values, other) ??
    (texts
      ? equalToText(left.values as Text, entriesOf(other).values as Text)
      : compareRows(operator, values, other, 0));
  return maskOfRows(left, answers);
}

/** Turns a mask of a column's stored values into one of its rows. A row without an entry gets `atGap`. */
export function maskOfRows({ codes, presence, length }: Column, answers: Uint8Array, atGap: number = 0): Uint8Array {
  const entries = codes ? takeValues(answers, codes) : answers;
  return presence ? scatterInto(new Uint8Array(length).fill(atGap), entries, presentRows(presence)) : entries;
}

export const maskColumn = (mask: Uint8Array): Column => makeColumn({ dtype: 'bool', values: mask });

/** Compares row by row, or every row with a `right` of one row. A gap gives 0, but 1 for `ne`. */
export function compareColumns(operator: Comparison, left: Column, right: Column, kernels?: ColumnKernels): Uint8Array {
  if (operator === 'ne')
    return kernels?.unequal?.(left, right) ?? invertMask(compareColumns('eq', left, right, kernels));
  return (
    kernels?.compare(operator, left, right) ??
    (right.length === 1 ? compareWithOne(operator, left, right, kernels) : compareRows(operator, left, right, 1))
  );
}

/** Whether two columns have equal values and the same gaps, whatever their dtypes and storage. */
export function columnsEqual(a: Column, b: Column, kernels?: ColumnKernels): boolean {
  if (a.length !== b.length) return false;
  const equal = countOnes(kernels?.compare('eq', a, b) ?? compareRows('eq', a, b, 1));
  return equal === a.length || (equal === countPresent(a, kernels) && equal === countPresent(b, kernels));
}
