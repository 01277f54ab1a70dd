// Reading and writing the parts of a saved encoder, which may have been damaged or edited on its way.
import type { JsonValue } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  columnFromValues,
  columnToArray,
  isRecord,
  isValueDtype,
  makeColumn,
  parseJson,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';

const damaged = (what: string): BlockframeError =>
  new BlockframeError('BAD_ENCODER', `The saved encoder is damaged: ${what}. Save it again with toJSON.`);

export function expectSaved(holds: boolean, what: string): asserts holds {
  if (!holds) throw damaged(what);
}

export function savedRecord(saved: unknown, what: string): Record<string, unknown> {
  expectSaved(isRecord(saved), `${what} is not a record`);
  return saved;
}

export function savedNumbers(saved: unknown, length: number, what: string): number[] {
  expectSaved(
    Array.isArray(saved) && saved.length === length && saved.every(Number.isFinite),
    `${what} must be ${length} numbers`,
  );
  return saved;
}

export const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((name) => typeof name === 'string') && new Set(value).size === value.length;

/** Values with no gaps, as text, which keeps the bigints, infinities and nanoseconds that JSON would not. */
export function saveValues(column: Column): JsonValue {
  const text = column.dtype === 'json' ? makeColumn({ ...column, dtype: 'string' }) : castColumn(column, 'string');
  return { dtype: column.dtype, values: columnToArray(text) as string[] };
}

export function loadValues(saved: unknown): Column {
  const { dtype, values } = savedRecord(saved, 'a list of values');
  expectSaved(typeof dtype === 'string' && isValueDtype(dtype) && dtype !== 'object', 'a dtype is unknown');
  expectSaved(Array.isArray(values) && values.every((value) => typeof value === 'string'), 'values must be text');
  try {
    return castColumn(columnFromValues(dtype === 'json' ? values.map(parseJson) : values), dtype);
  } catch {
    throw damaged(`a value is not of its dtype, ${dtype}`);
  }
}
