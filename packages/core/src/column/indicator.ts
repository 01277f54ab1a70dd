import { makeColumn } from './column.ts';
import type { Column } from './column.ts';
import { presenceFromRows, presentBitmap, presentRows } from './presence.ts';
import type { Presence } from './presence.ts';

/** The dense copies of this turn of the event loop. A WeakRef would pin all of them until it ends, however many. */
const copies = /* @__PURE__ */ new Map<Presence, Uint8Array>();
const MOST_COPIED_BYTES = 1 << 25;
let copiedBytes = 0;

function forgetCopies(): void {
  copies.clear();
  copiedBytes = 0;
}

function expand(ones: Presence): Uint8Array {
  if (copies.size === 0) void Promise.resolve().then(forgetCopies);
  if (copiedBytes > MOST_COPIED_BYTES) forgetCopies();
  const values = new Uint8Array(ones.length);
  const entries = presentRows(ones);
  for (let i = 0; i < entries.length; i++) values[entries[i]] = 1;
  copies.set(ones, values);
  copiedBytes += values.length;
  return values;
}

/**
 * A `uint8` column of zeros and ones that stores only which of its `count` entries are 1 (null: all of them).
 * Code that does not look at `ones` reads `values`, a dense copy that lives only as long as it is in use.
 * @example indicatorColumn(presenceFromRows(Int32Array.of(2), 1000), 1000, null)
 */
export function indicatorColumn(ones: Presence | null, count: number, presence: Presence | null): Column {
  if (!ones) return makeColumn({ dtype: 'uint8', values: new Uint8Array(count).fill(1), presence });
  const column: Column = {
    dtype: 'uint8',
    length: presence?.length ?? count,
    get values() {
      return copies.get(ones) ?? expand(ones);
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

/**
 * `takeOnes` for many columns of `length` entries. It finds once where each entry goes, and then a column costs only
 * as much as it has ones.
 */
export function onesTaker(entries: ArrayLike<number>, length: number): (ones: Presence) => Presence | null {
  const firstPlace = new Int32Array(length).fill(-1);
  const nextPlace = new Int32Array(entries.length);
  for (let place = entries.length - 1; place >= 0; place--) {
    nextPlace[place] = firstPlace[entries[place]];
    firstPlace[entries[place]] = place;
  }
  const places = new Int32Array(entries.length);
  return (ones) => {
    // Sorting pays only for few.
    if (!ones.rows) return takeOnes(ones, entries);
    let count = 0;
    for (const entry of ones.rows) for (let at = firstPlace[entry]; at >= 0; at = nextPlace[at]) places[count++] = at;
    return presenceFromRows(places.subarray(0, count).sort(), entries.length);
  };
}

/** Columns of `uint8` end to end as an indicator, if one of them is and the others hold only zeros and ones. */
export function joinIndicators(columns: readonly Column[], presenceOf: () => Presence | null): Column | undefined {
  const isBinary = (column: Column): boolean =>
    column.ones !== undefined || (!column.codes && (column.values as Uint8Array).every((value) => value <= 1));
  if (!columns.some((column) => column.ones) || !columns.every(isBinary)) return undefined;
  const entries: number[] = [];
  let count = 0;
  for (const column of columns) {
    if (column.ones) for (const entry of presentRows(column.ones)) entries.push(count + entry);
    else (column.values as Uint8Array).forEach((value, entry) => value && entries.push(count + entry));
    count += column.presence?.count ?? column.length;
  }
  return indicatorColumn(presenceFromRows(Int32Array.from(entries), count), count, presenceOf());
}
