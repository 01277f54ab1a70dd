import { engine } from 'blockframe';
import type { Frame, Series } from 'blockframe';
import { keepStart } from '../format.ts';

const LONGEST_CELL = 1000;

/** Rows and columns by position; the ends are exclusive. */
export interface Area {
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right: number;
}

export interface Cells {
  readonly area: Area;
  readonly labels: readonly (string | null)[];
  /** By column. A gap is null. */
  readonly texts: readonly (readonly (string | null)[])[];
}

/** Any JavaScript value, for reading. */
export function show(value: unknown, indent?: number): string {
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
  const plain = (_: string, item: unknown): unknown => {
    if (typeof item === 'bigint' || (typeof item === 'number' && !Number.isFinite(item))) return String(item);
    const listed = item instanceof Map || item instanceof Set || ArrayBuffer.isView(item);
    return listed ? Array.from(item as Iterable<unknown>) : item;
  };
  try {
    return JSON.stringify(value, plain, indent) ?? 'undefined';
  } catch {
    return '[an object that holds itself]';
  }
}

/** The library's own text for each value, which keeps nanoseconds and long integers. */
export const asText = (series: Series): Series<string> =>
  series.dtype === 'object'
    ? engine.series(
        series.toArray().map((value: unknown) => (value == null ? null : show(value))),
        { dtype: 'string' },
      )
    : series.astype('string');

export const textsOf = (series: Series): (string | null)[] =>
  asText(series)
    .toArray()
    .map((text: string | null) => text && keepStart(text, LONGEST_CELL));

export function cellsOf(frame: Frame, area: Area): Cells {
  const part = frame.select(...frame.columns.slice(area.left, area.right)).slice(area.top, area.bottom);
  return { area, labels: textsOf(part.index), texts: part.columns.map((name) => textsOf(part.col(name))) };
}
