import {
  BlockframeError,
  countPresent,
  isWellFormed,
  labelsColumn,
  quote,
  TICKS_PER_MS,
  toTimeUnit,
} from '@blockframe/core/kit';
import type { Column, TimeUnit, ValueDtype } from '@blockframe/core/kit';
import type { FrameData } from '@blockframe/core';

/** How one column is written, and what the file's own types cannot say of it. */
export interface Field {
  readonly name: string;
  readonly dtype: ValueDtype;
  /** Of a `datetime` or `timedelta`. A `timedelta` with none is written as doubles of milliseconds. */
  readonly unit?: TimeUnit;
  /** The name of a plugin's dtype, whose base is `dtype`. */
  readonly custom?: string;
  readonly category?: true;
  readonly dictionary?: true;
  readonly sparse?: true;
  readonly gaps?: true;
}

/** A table without its values. When `labels.field` names a field, that is the last one. */
export interface Layout {
  readonly columns: readonly Field[];
  readonly labels: { readonly name: string | null; readonly start: number; readonly field?: string };
}

const UNITS: readonly TimeUnit[] = ['ms', 'us', 'ns'];

/** Whether whole ticks of `unit` give these durations back bit for bit. */
function fitsUnit({ values }: Column, unit: TimeUnit): boolean {
  const scale = TICKS_PER_MS[unit];
  const durations = values as Float64Array;
  for (let i = 0; i < durations.length; i++) {
    const ticks = Math.round(durations[i] * scale);
    if (Math.abs(ticks) >= 2 ** 63 || (ticks === ticks && ticks / scale !== durations[i])) return false;
  }
  return true;
}

function fieldOf(name: string, column: Column): Field {
  const { dtype } = column;
  if (dtype === 'object') {
    const message = `Column ${quote(name)} holds JavaScript objects, which a file cannot keep. Drop it, or convert it to json or string.`;
    throw new BlockframeError('UNSUPPORTED_DTYPE', message, { column: name });
  }
  if (!isWellFormed(name)) {
    const message = `The column name ${quote(name)} has half of a surrogate pair, which UTF-8 cannot hold. Rename it.`;
    throw new BlockframeError('BAD_INPUT', message, { column: name });
  }
  const ownUnit = dtype === 'datetime' ? column.unit : undefined;
  // Floats and dates read as the same type in pandas with or without gaps, so theirs are not looked for.
  const gaps = column.presence !== null || (dtype === 'int64' && countPresent(column) < column.length);
  return {
    name,
    dtype,
    unit: dtype === 'timedelta' ? UNITS.find((unit) => fitsUnit(column, unit)) : ownUnit,
    custom: column.custom?.name,
    category: column.categorical || undefined,
    dictionary: column.codes ? true : undefined,
    sparse: column.presence ? true : undefined,
    gaps: gaps || undefined,
  };
}

function labelsFieldName({ columns, labels }: FrameData): string {
  if (labels.name !== null && !columns.includes(labels.name)) return labels.name;
  let level = 0;
  while (columns.includes(`__index_level_${level}__`)) level++;
  return `__index_level_${level}__`;
}

/** A part of a table as it is written: its labels, where they need a field, are its last column. */
export interface Part {
  readonly layout: Layout;
  readonly data: readonly Column[];
  readonly rows: number;
}

/** `model` is the layout of the file's first part, whose time units the later ones take where they can. */
export function partOf(frame: FrameData, model?: Layout): Part {
  const { labels } = frame;
  // With no field at all, a file could not tell its number of rows.
  const needsField = labels.column !== null || frame.columns.length === 0 || model?.labels.field !== undefined;
  const field = needsField ? labelsFieldName(frame) : undefined;
  const names = field === undefined ? frame.columns : [...frame.columns, field];
  const data = field === undefined ? [...frame.data] : [...frame.data, labelsColumn(labels)];
  const columns = names.map((name, i) => {
    const own = fieldOf(name, data[i]);
    const wanted = model?.columns[i];
    if (wanted?.dtype !== own.dtype || wanted.unit === own.unit) return own;
    const { unit } = wanted;
    if (own.dtype === 'timedelta') return !unit || fitsUnit(data[i], unit) ? { ...own, unit } : own;
    if (TICKS_PER_MS[unit!] < TICKS_PER_MS[own.unit!]) return own;
    data[i] = toTimeUnit(data[i], unit!);
    return { ...own, unit };
  });
  return { layout: { columns, labels: { name: labels.name, start: labels.start, field } }, data, rows: labels.length };
}

function describe(field: Field | undefined): string {
  if (!field) return 'nothing';
  return `${quote(field.name)} (${field.custom ?? field.dtype}${field.unit ? ` in ${field.unit}` : ''})`;
}

/** The layout of a file that holds both. Parts may differ in storage alone. */
export function joinLayouts(first: Layout, next: Layout): Layout {
  const longer = first.columns.length < next.columns.length ? next : first;
  const columns = longer.columns.map((_, i) => {
    const [a, b]: (Field | undefined)[] = [first.columns[i], next.columns[i]];
    if (!a || !b || a.name !== b.name || a.dtype !== b.dtype || a.unit !== b.unit || a.custom !== b.custom) {
      const message = `The parts of a file must agree, but a later one has ${describe(b)} where the first has ${describe(a)}. Cast them alike, or concat them first.`;
      throw new BlockframeError('SCHEMA_MISMATCH', message, { column: (a ?? b).name });
    }
    return { ...a, dictionary: a.dictionary ?? b.dictionary, sparse: a.sparse ?? b.sparse, gaps: a.gaps ?? b.gaps };
  });
  return { ...first, columns };
}

export function noParts(): BlockframeError {
  return new BlockframeError('BAD_INPUT', 'There is no table to write. Pass at least one part, even an empty one.');
}
