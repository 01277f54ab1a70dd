import { makeColumn } from './column.ts';
import type { Column } from './column.ts';
import { presenceFromRows, presentBitmap, presentRows } from './presence.ts';
import type { Presence } from './presence.ts';

function expand(ones: Presence): Uint8Array {
  const values = new Uint8Array(ones.length);
  const entries = presentRows(ones);
  for (let i = 0; i < entries.length; i++) values[entries[i]] = 1;
  return values;
}

/**
 * A `uint8` column of zeros and ones that stores only which of its `count` entries are 1 (null: all of them).
 * Code that does not look at `ones` reads `values`, a dense copy that lives only as long as it is in use.
 * @example indicatorColumn(presenceFromRows(Int32Array.of(2), 1000), 1000, null)
 */
export function indicatorColumn(ones: Presence | null, count: number, presence: Presence | null): Column {
  if (!ones) return makeColumn({ dtype: 'uint8', values: new Uint8Array(count).fill(1), presence });
  let expanded: WeakRef<Uint8Array> | undefined;
  const column: Column = {
    dtype: 'uint8',
    length: presence?.length ?? count,
    get values() {
      const values = expanded?.deref() ?? expand(ones);
      if (expanded?.deref() !== values) expanded = new WeakRef(values);
      return values;
    },
    codes: null,
    presence,
    categorical: false,
    unit: 'ms',
    custom: null,
  };
  // Not enumerable, so that a copy with other values cannot carry it along.
  return Object.defineProperty(column, 'ones', { value: ones });
}

/** Which of `entries` are among `ones`. */
export function takeOnes(ones: Presence, entries: ArrayLike<number>): Presence | null {
  const bitmap = presentBitmap(ones);
  const kept: number[] = [];
  for (let i = 0; i < entries.length; i++) if (bitmap[entries[i] >>> 5] & (1 << entries[i])) kept.push(i);
  return presenceFromRows(Int32Array.from(kept), entries.length);
}
