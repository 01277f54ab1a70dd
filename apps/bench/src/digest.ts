import type { Workload } from './workload.ts';

/** Rows, present cells, and the cells' sum, sum of magnitudes and sum weighted by row. peers.py computes the same. */
export type Digest = [rows: number, count: number, sum: number, magnitude: number, weighted: number];

interface Tabular {
  toColumns?(): Record<string, unknown[]>;
  toArray?(): unknown[];
  columnNames?(): string[];
  array(name: string): ArrayLike<unknown>;
}

function columnsOf(result: unknown): ArrayLike<unknown>[] {
  const table = (result ?? {}) as Tabular;
  if (table.toColumns) return Object.values(table.toColumns());
  if (table.columnNames) return table.columnNames().map((name) => table.array(name));
  if (table.toArray) return [table.toArray()];
  return [Array.isArray(result) || ArrayBuffer.isView(result) ? (result as ArrayLike<unknown>) : [result]];
}

function cellNumber(cell: unknown): number {
  if (cell == null) return NaN;
  if (typeof cell === 'string') return [...cell].length + (cell.codePointAt(0) ?? 0);
  return typeof cell === 'object' && !(cell instanceof Date) ? 1 : Number(cell);
}

/** Larger cells count as this, so that no sum overflows: JSON has no infinity, and one could not be compared. */
const LARGEST_CELL = 1e280;

export function digestOf(result: unknown): Digest {
  const digest: Digest = [0, 0, 0, 0, 0];
  for (const column of columnsOf(result)) {
    digest[0] = column.length;
    for (let row = 0; row < column.length; row++) {
      const cell = cellNumber(column[row]);
      if (!Number.isFinite(cell)) continue;
      const value = Math.min(Math.max(cell, -LARGEST_CELL), LARGEST_CELL);
      digest[1]++;
      digest[2] += value;
      digest[3] += Math.abs(value);
      digest[4] += value * (row % 7);
    }
  }
  return digest;
}

/** Wide enough for a peer that sums float32 in float32. */
const TOLERANCE = 1e-6;

export function agree(a: Digest, b: Digest, compare: Workload['compare'] = 'values'): boolean {
  if (a[0] !== b[0] || compare === 'rows') return a[0] === b[0];
  const close = (part: number): boolean => Math.abs(a[part] - b[part]) <= TOLERANCE * a[3];
  return a[1] === b[1] && close(2) && close(3) && (compare === 'any order' || close(4));
}
