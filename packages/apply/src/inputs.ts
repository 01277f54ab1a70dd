import type { FrameData } from '@blockframe/core';
import {
  BlockframeError,
  columnNamed,
  DTYPES,
  dtypeOf,
  gapOf,
  listOf,
  makeColumn,
  makeFrame,
  quote,
  toNumbers,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Source } from './sources.ts';

/** What a callback is called with, once a row. */
export interface Inputs {
  /** The one column's value, a record of the columns, or a Float64Array of them. */
  readonly form: 'value' | 'record' | 'raw';
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly length: number;
}

/** With fewer cells, building all of them is quicker than parsing the callback. */
const WORTH_PARSING = 4096;
/** What setting up one column costs, in cells. */
const COLUMN_COST = 32;
/** This many plain numeric columns cost little in a record: less than parsing, unless the rows are many. */
const FEW_COLUMNS = 8;
const MANY_ROWS = 1 << 17;

const isPlainNumbers = (column: Column): boolean =>
  gapOf(column) !== null && !column.codes && !column.presence && column.dtype !== 'float16';

/** The frame, or only the listed columns of it. */
export function selected(frame: FrameData, columns?: string | readonly string[]): FrameData {
  if (columns === undefined) return frame;
  const names = listOf(columns);
  return makeFrame(
    frame,
    names,
    names.map((name) => columnNamed(frame, name)),
    frame.labels,
  );
}

export const valueInputs = (column: Column): Inputs => ({
  form: 'value',
  names: [],
  columns: [column],
  length: column.length,
});

/** Records, without the columns that the function provably never reads. */
export function recordInputs({ columns, data, labels: { length } }: FrameData, source: Source): Inputs {
  const rows = source.rows + length;
  const cheap =
    (rows + COLUMN_COST) * data.length < WORTH_PARSING ||
    (rows < MANY_ROWS && data.length <= FEW_COLUMNS && data.every(isPlainNumbers));
  const keys = cheap ? undefined : source.proofs.keysRead;
  const isRead = (_: unknown, i: number): boolean => keys?.has(columns[i]) ?? true;
  return { form: 'record', names: columns.filter(isRead), columns: data.filter(isRead), length };
}

/** A column whose values a Float64Array holds exactly, or an error. */
export function rawColumn(column: Column, name: string): Column {
  if (gapOf(column) !== null) return column;
  if (column.dtype === 'bool' && !column.custom) return makeColumn({ ...column, dtype: 'uint8' });
  if (DTYPES[column.dtype].kind === 'bigint' && !column.custom) {
    const values = toNumbers(column);
    if (!values.some((value) => Math.abs(value) > Number.MAX_SAFE_INTEGER))
      return makeColumn({ dtype: 'int64', values });
  }
  const message = `Column ${quote(name)} (${dtypeOf(column)}) does not fit the Float64Array of raw. Leave it out with the option columns, or turn raw off.`;
  throw new BlockframeError('BAD_DTYPE', message, { column: name });
}

export function rawInputs({ columns, data, labels: { length } }: FrameData): Inputs {
  return { form: 'raw', names: columns, columns: data.map((column, i) => rawColumn(column, columns[i])), length };
}
