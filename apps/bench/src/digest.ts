import type { Digest } from './protocol.ts';
import type { Workload } from './workload.ts';

type Compare = Workload['compare'];

/** Our series and frames, and Arquero's tables. */
interface Tabular {
  length: number;
  take(rows: Int32Array): Tabular;
  toColumns?(): Record<string, unknown[]>;
  toArray?(): unknown[];
  columnNames?(): string[];
  numRows(): number;
  array(name: string): ArrayLike<unknown>;
}

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

function lengthOf(result: unknown): number {
  const table = (result ?? {}) as Tabular;
  if (table.columnNames) return table.numRows();
  return table.toColumns || table.toArray || isList(result) ? table.length : 1;
}

/** The result's columns, at the given rows or at all. */
function columnsOf(result: unknown, rows?: Int32Array): ArrayLike<unknown>[] {
  const table = (result ?? {}) as Tabular;
  if (table.toColumns || table.toArray) {
    const part = rows ? table.take(rows) : table;
    return part.toColumns ? Object.values(part.toColumns()) : [part.toArray!()];
  }
  const columns = table.columnNames?.().map((name) => table.array(name)) ?? [isList(result) ? result : [result]];
  return rows ? columns.map((column) => Array.from(rows, (row) => column[row])) : columns;
}

const SURROGATE = /[\ud800-\udbff]/;

function cellNumber(cell: unknown): number {
  if (typeof cell === 'number') return cell;
  if (cell == null) return NaN;
  if (typeof cell === 'string') return (SURROGATE.test(cell) ? [...cell] : cell).length + (cell.codePointAt(0) ?? 0);
  return typeof cell === 'object' && !(cell instanceof Date) ? 1 : Number(cell);
}

/** Larger cells count as this, so that no sum overflows: JSON has no infinity, and one could not be compared. */
const LARGEST_CELL = 1e280;

/** Reads no more than `compare` needs. Rows in any order cannot be sampled. */
export function digestOf(result: unknown, compare: Compare = 'values', mostRows: number = Infinity): Digest {
  const length = lengthOf(result);
  if (compare === 'rows') return [length, 0, 0, 0, 0];
  const step = compare === 'values' ? Math.floor(length / mostRows) + 1 : 1;
  const rows = step > 1 ? new Int32Array(Math.ceil(length / step)).map((_, i) => i * step) : undefined;
  let [count, sum, magnitude, weighted] = [0, 0, 0, 0];
  for (const column of columnsOf(result, rows)) {
    for (let row = 0; row < column.length; row++) {
      const cell = cellNumber(column[row]);
      if (!Number.isFinite(cell)) continue;
      const value = Math.min(Math.max(cell, -LARGEST_CELL), LARGEST_CELL);
      count++;
      sum += value;
      magnitude += Math.abs(value);
      weighted += value * (row % 7);
    }
  }
  return [length, count, sum, magnitude, weighted];
}

/** Wide enough for a peer that sums float32 in float32. */
const TOLERANCE = 1e-6;

export function agree(a: Digest, b: Digest, compare: Compare = 'values'): boolean {
  const close = (part: number): boolean => Math.abs(a[part] - b[part]) <= TOLERANCE * a[3];
  return a[0] === b[0] && a[1] === b[1] && close(2) && close(3) && (compare === 'any order' || close(4));
}
