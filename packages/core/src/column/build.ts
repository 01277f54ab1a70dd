import { DTYPES, dtypeOfArray, isMissing } from '../dtypes.ts';
import type { TypedArray, ValueDtype } from '../dtypes.ts';
import { stringifyJson } from '../parse/json-text.ts';
import { makeColumn, plainAllocate } from './column.ts';
import type { Allocate, Column, Values } from './column.ts';
import { inferDtype, isWhole } from './infer.ts';
import { presenceFromRows } from './presence.ts';
import { TextBuilder } from './text-builder.ts';

function encodeDoubles(values: readonly unknown[], into: Float64Array): Float64Array {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    into[i] = typeof value === 'number' ? value : value == null ? NaN : (value as Date).getTime();
  }
  return into;
}

/** Undefined if a value cannot be written as this dtype's text. */
function encodeText(values: readonly unknown[], dtype: 'string' | 'json'): Values | undefined {
  const builder = new TextBuilder(values.length, 8 * values.length);
  for (let i = 0; i < values.length; i++) {
    const text = dtype === 'json' ? stringifyJson(values[i]) : (values[i] as string);
    if (text === undefined || !builder.pushString(text)) return undefined;
  }
  return builder.finish();
}

function encodePresent(values: readonly unknown[], dtype: ValueDtype, allocate: Allocate): Values | undefined {
  if (dtype === 'object') return values.slice();
  if (dtype === 'string' || dtype === 'json') return encodeText(values, dtype);
  const array = allocate(DTYPES[dtype].array!, values.length);
  if (dtype === 'bool') for (let i = 0; i < values.length; i++) array[i] = values[i] ? 1 : 0;
  else for (let i = 0; i < values.length; i++) array[i] = BigInt(values[i] as bigint);
  return array;
}

/** Encodes values that `inferDtype` found to be of `dtype`, or any values as `json` or `object`. */
export function encodeColumn(values: readonly unknown[], dtype: ValueDtype, allocate: Allocate): Column | undefined {
  if (DTYPES[dtype].array === Float64Array) {
    return makeColumn({ dtype, values: encodeDoubles(values, allocate(Float64Array, values.length)) });
  }
  let firstGap = 0;
  while (firstGap < values.length && !isMissing(values[firstGap])) firstGap++;
  const complete = firstGap === values.length;
  const present = complete ? (values as unknown[]) : [];
  const rows = new Int32Array(complete ? 0 : values.length);
  for (let i = 0; i < rows.length; i++) if (!isMissing(values[i])) rows[present.push(values[i]) - 1] = i;
  const encoded = encodePresent(present, dtype, allocate);
  const presence = complete ? null : presenceFromRows(rows.subarray(0, present.length), values.length);
  return encoded && makeColumn({ dtype, values: encoded, presence });
}

/**
 * A column of JavaScript values, in the dtype inferred from all of them. Nothing is lost: what text cannot
 * hold becomes `json`, and what JSON cannot hold becomes `object`.
 * @example columnFromValues([1, null, 3]) // int64
 */
export function columnFromValues(values: readonly unknown[], allocate: Allocate = plainAllocate): Column {
  const dtype = inferDtype(values);
  return (
    encodeColumn(values, dtype, allocate) ??
    (dtype === 'string' ? encodeColumn(values, 'json', allocate) : undefined) ??
    encodeColumn(values, 'object', allocate)!
  );
}

/** A column over `doubles`, which is not copied: `int64` if all its numbers are whole, else `float64`. */
export function columnFromDoubles(doubles: Float64Array): Column {
  let whole = false;
  for (let i = 0; i < doubles.length; i++) {
    if (isWhole(doubles[i])) whole = true;
    else if (doubles[i] === doubles[i]) return makeColumn({ dtype: 'float64', values: doubles });
  }
  return makeColumn({ dtype: whole ? 'int64' : 'float64', values: doubles });
}

/** A column with a copy of the array, at the same width. */
export function columnFromTypedArray(array: TypedArray, allocate: Allocate = plainAllocate): Column {
  const dtype = dtypeOfArray(array);
  const values = allocate(DTYPES[dtype].array!, array.length);
  values.set((dtype === 'float16' ? new Uint16Array(array.buffer, array.byteOffset, array.length) : array) as never);
  return makeColumn({ dtype, values });
}
