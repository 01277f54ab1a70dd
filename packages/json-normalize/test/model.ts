import { expect } from 'vitest';

export type Row = Map<string, unknown>;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** One record's values by column. Two paths with one name throw. */
export function flatten(record: object, maxLevel = Infinity, prefix = '', row: Row = new Map()): Row {
  for (const [key, value] of Object.entries(record)) {
    if (isObject(value) && maxLevel > 0) flatten(value, maxLevel - 1, `${prefix}${key}.`, row);
    else if (row.has(prefix + key)) throw new Error('collision');
    else row.set(prefix + key, value);
  }
  return row;
}

interface FrameLike {
  columns: readonly string[];
  length: number;
  col(name: string): { toArray(): unknown[] };
}

/** A frame's columns in order, with null for every gap. */
export const cellsOf = (frame: FrameLike): [string, unknown[]][] =>
  frame.columns.map((name) => [
    name,
    frame
      .col(name)
      .toArray()
      .map((value) => (value !== value ? null : value)),
  ]);

export function cellsOfRows(rows: readonly Row[]): [string, unknown[]][] {
  const names = new Set(rows.flatMap((row) => [...row.keys()]));
  return [...names].map((name) => [name, rows.map((row) => row.get(name) ?? null)]);
}

export function errorOf(call: () => unknown): { code: string; message: string; row?: number; line?: number } {
  try {
    call();
  } catch (error) {
    expect(error).toHaveProperty('name', 'BlockframeError');
    return error as never;
  }
  throw new Error('Nothing was thrown.');
}
