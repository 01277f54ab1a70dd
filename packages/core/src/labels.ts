import { makeColumn } from './column/column.ts';
import type { Column, Positions } from './column/column.ts';
import { concatColumns } from './column/concat.ts';
import { sliceColumn, takeColumn } from './column/take.ts';
import { columnsEqual } from './elementwise/comparison.ts';
import { BlockframeError } from './errors.ts';

/** The labels of the rows: a column, or the range from `start`, which costs no memory. */
export interface Labels {
  readonly length: number;
  readonly start: number;
  readonly column: Column | null;
  readonly name: string | null;
}

export const rangeLabels = (length: number, start: number = 0, name: string | null = null): Labels => ({
  length,
  start,
  column: null,
  name,
});

export const columnLabels = (column: Column, name: string | null = null): Labels => ({
  length: column.length,
  start: 0,
  column,
  name,
});

/** The labels as a column, which for a range is made now. */
export function labelsColumn({ column, length, start }: Labels): Column {
  if (column) return column;
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = start + i;
  return makeColumn({ dtype: 'int64', values });
}

export function sliceLabels(labels: Labels, start: number, end: number): Labels {
  if (labels.column) return columnLabels(sliceColumn(labels.column, start, end), labels.name);
  return rangeLabels(end - start, labels.start + start, labels.name);
}

export function takeLabels({ column, start, name }: Labels, rows: Positions): Labels {
  if (column) return columnLabels(takeColumn(column, rows), name);
  const values = new Float64Array(rows);
  if (start !== 0 || rows.indexOf(-1) >= 0) {
    for (let i = 0; i < values.length; i++) values[i] = values[i] < 0 ? NaN : start + values[i];
  }
  return columnLabels(makeColumn({ dtype: 'int64', values }), name);
}

export function concatLabels(parts: readonly Labels[]): Labels {
  const name = parts.every((part) => part.name === parts[0].name) ? parts[0].name : null;
  const continues = (part: Labels, i: number): boolean =>
    !part.column && (i === 0 || part.start === parts[i - 1].start + parts[i - 1].length);
  if (!parts.every(continues)) return columnLabels(concatColumns(parts.map(labelsColumn)), name);
  const length = parts.reduce((total, part) => total + part.length, 0);
  return rangeLabels(length, parts[0].start, name);
}

export function sameLabels(a: Labels, b: Labels): boolean {
  if (a.length !== b.length) return false;
  if (!a.column && !b.column) return a.start === b.start || a.length === 0;
  return a.column === b.column || columnsEqual(labelsColumn(a), labelsColumn(b));
}

export function checkLength(what: string, length: number, expected: number): void {
  if (length === expected) return;
  throw new BlockframeError('LENGTH_MISMATCH', `${what} has ${length} values, but ${expected} are needed.`);
}

/** Operations go by position, so both sides must have the same length and labels. `what` names `labels`' side. */
export function checkAligned(what: string, labels: Labels, expected: Labels): void {
  checkLength(what, labels.length, expected.length);
  if (sameLabels(labels, expected)) return;
  const wayOut = 'To pair rows by position, pass its toArray() or call resetIndex({ drop: true }) on both.';
  throw new BlockframeError('LABEL_MISMATCH', `${what} has different labels. ${wayOut}`);
}
