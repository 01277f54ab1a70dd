import { perArrayType } from '../codegen.ts';
import { DTYPES } from '../dtypes.ts';
import type { NumberArray, ValueDtype } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';
import { holdsNaN, makeColumn, valuesOf } from './column.ts';
import type { Column } from './column.ts';
import { decodeHalves } from './float16.ts';
import { countOnes, invertMask, rowsOfMask } from './mask.ts';
import { presenceFromRows, presentRows } from './presence.ts';
import type { Presence } from './presence.ts';
import { takeEntries } from './take.ts';
import { makeText } from './text.ts';
import { scatterInto, takeValues } from './values.ts';

// Only NaN fails `>= -Infinity`. Unlike `x === x`, V8 compiles that test with no branch.
const markNumbers = /* @__PURE__ */ perArrayType((values: NumberArray, mask: Uint8Array) => {
  for (let i = 0; i < values.length; i++) mask[i] = +(values[i] >= -Infinity);
  return mask;
});

/** 1 for each entry that is not NaN, or null where no entry can be. */
function numberMask(column: Column, kernels?: ColumnKernels): Uint8Array | null {
  if (column.codes || !holdsNaN(column)) return null;
  const values = column.values as NumberArray;
  const numbers = column.dtype === 'float16' ? decodeHalves(values as Uint16Array) : values;
  return kernels?.within(valuesOf(column), -Infinity, Infinity) ?? markNumbers(numbers, new Uint8Array(values.length));
}

/** A new array with 1 for each row that has a value and 0 for each gap. */
export function presentMask(column: Column, kernels?: ColumnKernels): Uint8Array {
  const mask = numberMask(column, kernels) ?? new Uint8Array(column.presence?.count ?? column.length).fill(1);
  return column.presence ? scatterInto(new Uint8Array(column.length), mask, presentRows(column.presence)) : mask;
}

/** A new array with 1 for each gap. */
export const gapMask = (column: Column, kernels?: ColumnKernels): Uint8Array =>
  kernels?.unequal?.(column, column) ?? invertMask(presentMask(column, kernels));

/** The number of rows that have a value. */
export function countPresent(column: Column, kernels?: ColumnKernels): number {
  const mask = numberMask(column, kernels);
  return mask ? countOnes(mask) : (column.presence?.count ?? column.length);
}

/** Lays the rows of `column` out over the rows that `presence` names; the others become gaps. */
export function spreadColumn(column: Column, presence: Presence | null): Column {
  if (!presence) return column;
  if (!column.presence) return makeColumn({ ...column, presence });
  const rows = takeValues(presentRows(presence), presentRows(column.presence));
  return makeColumn({ ...column, presence: presenceFromRows(rows, presence.length) });
}

/** The same column with no NaN among its values: every gap is a row without an entry. */
export function toSparse(column: Column): Column {
  const mask = numberMask(column);
  if (!mask?.includes(0)) return column;
  const entries = rowsOfMask(mask);
  return spreadColumn(takeEntries(column, entries, presenceFromRows(entries, mask.length)), column.presence);
}

/** `length` gaps. */
export function gapsColumn(dtype: ValueDtype, length: number): Column {
  const { array } = DTYPES[dtype];
  const values = array ? new array(0) : dtype === 'object' ? [] : makeText([]);
  return makeColumn({ dtype, values, presence: presenceFromRows(new Int32Array(0), length) });
}
