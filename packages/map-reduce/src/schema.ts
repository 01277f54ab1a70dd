import type { FrameData } from '@blockframe/core';
import {
  castColumn,
  columnLabels,
  commonDtype,
  concatColumns,
  countPresent,
  DTYPES,
  gapsColumn,
  isTypedArray,
  lookUp,
  makeColumn,
  makeFrame,
  positionOf,
  rangeLabels,
  sliceColumn,
  TICKS_PER_MS,
  toDictionary,
  toTimeUnit,
  typeOfArray,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { Column, TimeUnit, TypedArray, ValueDtype } from '@blockframe/core/kit';

/** A column's dtype as plain data. */
export interface ColumnType {
  readonly dtype: ValueDtype;
  readonly unit: TimeUnit;
  readonly categorical: boolean;
  /** The name of a plugin's dtype. */
  readonly custom: string | null;
  /** Whether it has any value. Gaps alone have no say in a dtype. */
  readonly filled: boolean;
}

/**
 * The columns and dtypes of some rows, as plain data. Each batch infers its own dtypes; their schemas are
 * merged by rules that need no values, so that every executor arrives at the same one.
 */
export interface Schema {
  readonly rows: number;
  readonly columns: readonly (readonly [name: string, type: ColumnType])[];
  /** Null when some rows have no label of their own, and so all are numbered afresh. */
  readonly labels: { readonly name: string | null; readonly type: ColumnType } | null;
}

export const EMPTY_SCHEMA: Schema = { rows: 0, columns: [], labels: null };

/** Whether any row has a value. The first rows mostly tell. */
export const isFilled = (column: Column): boolean =>
  countPresent(sliceColumn(column, 0, Math.min(column.length, 16))) > 0 || countPresent(column) > 0;

function typeOf(column: Column): ColumnType {
  const { dtype, unit, categorical, custom } = column;
  return { dtype, unit, categorical, custom: custom?.name ?? null, filled: isFilled(column) };
}

/**
 * The schema of a frame.
 * @example schemaOf(block).columns.map(([name]) => name)
 */
export function schemaOf({ columns, data, labels }: FrameData): Schema {
  return {
    rows: labels.length,
    columns: columns.map((name, i) => [name, typeOf(data[i])]),
    labels: labels.column && { name: labels.name, type: typeOf(labels.column) },
  };
}

function widerDtype(a: ValueDtype, b: ValueDtype): ValueDtype {
  const either = (dtype: ValueDtype): boolean => a === dtype || b === dtype;
  const whole = [a, b].every((dtype) => ['integer', 'bigint'].includes(DTYPES[dtype].kind));
  return commonDtype(a, b) ?? (whole ? 'biguint64' : either('object') || either('datetime') ? 'object' : 'json');
}

function mergeTypes(a: ColumnType, b: ColumnType): ColumnType {
  if (!a.filled || !b.filled) return b.filled ? b : a;
  const alike = a.custom === b.custom;
  const dtype = alike ? widerDtype(a.dtype, b.dtype) : 'object';
  const unit = dtype !== 'datetime' ? 'ms' : TICKS_PER_MS[a.unit] > TICKS_PER_MS[b.unit] ? a.unit : b.unit;
  return { dtype, unit, categorical: a.categorical && b.categorical, custom: alike ? a.custom : null, filled: true };
}

/**
 * The schema that holds the rows of both. Columns keep their order of first appearance.
 * @example schemas.reduce(mergeSchemas, EMPTY_SCHEMA)
 */
export function mergeSchemas(a: Schema, b: Schema): Schema {
  const types = new Map(a.columns);
  for (const [name, type] of b.columns) types.set(name, types.has(name) ? mergeTypes(types.get(name)!, type) : type);
  const labels =
    a.rows === 0 || b.rows === 0
      ? (a.rows === 0 && b.labels) || (b.rows === 0 ? a.labels : null)
      : a.labels &&
        b.labels && {
          name: a.labels.name === b.labels.name ? a.labels.name : null,
          type: mergeTypes(a.labels.type, b.labels.type),
        };
  return { rows: a.rows + b.rows, columns: [...types], labels };
}

const hasType = (column: Column, type: Omit<ColumnType, 'filled' | 'custom'>, custom: string | null): boolean =>
  column.dtype === type.dtype &&
  column.unit === type.unit &&
  column.categorical === type.categorical &&
  (column.custom?.name ?? null) === custom;

function conformColumn(frame: FrameData, name: string | null, column: Column | undefined, type: ColumnType): Column {
  if (column && hasType(column, type, type.custom)) return column;
  const custom = type.custom === null ? null : lookUp(frame.engine.registry, 'dtypes', type.custom);
  const cast =
    column && isFilled(column)
      ? castColumn(withoutDictionary(column), custom ?? type.dtype, name)
      : makeColumn({ ...gapsColumn(type.dtype, frame.labels.length), custom });
  const timed = toTimeUnit(cast, type.unit);
  return type.categorical ? makeColumn({ ...toDictionary(timed), categorical: true }) : timed;
}

/**
 * A frame in a schema that was merged from its own, with gaps for the columns that it lacks.
 * @example conform(block, schemas.reduce(mergeSchemas))
 */
export function conform(frame: FrameData, schema: Schema): FrameData {
  const data = schema.columns.map(([name, type]) =>
    conformColumn(frame, name, frame.data[positionOf(frame, name)], type),
  );
  const labels = schema.labels
    ? columnLabels(conformColumn(frame, null, frame.labels.column ?? undefined, schema.labels.type), schema.labels.name)
    : rangeLabels(frame.labels.length);
  const names = schema.columns.map(([name]) => name);
  return makeFrame(frame, names, data, labels);
}

const sameType = (a: Column, b: Column): boolean => hasType(a, b, b.custom?.name ?? null);

function sameSchema(a: FrameData, b: FrameData): boolean {
  if (a.columns.length !== b.columns.length || a.labels.name !== b.labels.name) return false;
  const [left, right] = [a.labels.column, b.labels.column];
  if (left && right ? !sameType(left, right) : left !== right) return false;
  return a.columns.every((name, i) => name === b.columns[i] && sameType(a.data[i], b.data[i]));
}

/** Slices that follow each other in one buffer, as the columns that a mapper passes on do, need no copy. */
function joinColumns(parts: readonly Column[]): Column {
  const { values } = parts[0];
  if (!isTypedArray(values)) return concatColumns(parts);
  let end = values.byteOffset;
  for (const part of parts) {
    const own = part.values as TypedArray;
    if (part.codes || part.presence || own.byteOffset !== end || own.buffer !== values.buffer)
      return concatColumns(parts);
    end += own.byteLength;
  }
  const length = (end - values.byteOffset) / values.BYTES_PER_ELEMENT;
  return makeColumn({ ...parts[0], values: new (typeOfArray(values))(values.buffer, values.byteOffset, length) });
}

/**
 * One or more frames end to end, in their merged schema.
 * @example stackFrames(blocks)
 */
export function stackFrames(frames: readonly FrameData[]): FrameData {
  if (frames.length === 1) return frames[0];
  let parts = frames;
  if (!frames.every((frame) => sameSchema(frame, frames[0]))) {
    const schema = frames.map(schemaOf).reduce(mergeSchemas);
    parts = frames.map((frame) => conform(frame, schema));
  }
  const [first] = parts;
  const data = first.columns.map((_, i) => joinColumns(parts.map((part) => part.data[i])));
  const labels = first.labels.column
    ? columnLabels(joinColumns(parts.map((part) => part.labels.column!)), first.labels.name)
    : rangeLabels(parts.reduce((rows, part) => rows + part.labels.length, 0));
  return makeFrame(first, first.columns, data, labels);
}
