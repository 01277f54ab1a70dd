import {
  concatColumns,
  countPresent,
  groupGaps,
  groupRows,
  idPositions,
  isNumeric,
  layoutOf,
  makeColumn,
  mapValues,
  takeColumn,
  TICKS_PER_MS,
  ticksToMs,
  toDoubles,
  valuesOf,
} from '@blockframe/core/kit';
import type { BigIntArray, Column, ColumnKernels, Positions } from '@blockframe/core/kit';

/** Keys can be equal only if they are of one kind. */
export const kindOf = ({ custom, dtype }: Column): string => custom?.name ?? (isNumeric(dtype) ? 'number' : dtype);

/** Whether two key columns can be compared. One of gaps alone has no kind. */
export const areComparable = (a: Column, b: Column): boolean =>
  kindOf(a) === kindOf(b) || countPresent(a) === 0 || countPresent(b) === 0;

/** What each value has beyond its nearest double, or for a date the nanoseconds beyond its millisecond. */
function remainders(column: Column): Column {
  return mapValues(column, (dense) => {
    const values = new Float64Array(dense.length);
    const { unit } = dense;
    const perMs = TICKS_PER_MS[unit];
    if (layoutOf(dense) === 'bigints') {
      (dense.values as BigIntArray).forEach((value: bigint, i: number) => {
        if (unit === 'ms') values[i] = Number(value - BigInt(Number(value)));
        else values[i] = Number(value - BigInt(ticksToMs(value, unit)) * BigInt(perMs)) * (1e6 / perMs);
      });
    } else toDoubles(dense).forEach((value, i) => (values[i] = value === value ? 0 : NaN));
    return makeColumn({ dtype: 'float64', values });
  });
}

/**
 * Two comparable key columns end to end. Where no dtype holds both, as for bigints and floats or dates in
 * different units, the key becomes two columns of doubles that are equal, and ordered, as the values are.
 */
export function stackKeys(first: Column, second: Column): Column[] {
  const sides = [first, second];
  const alike = first.dtype === second.dtype && first.unit === second.unit;
  if (alike || kindOf(first) !== kindOf(second) || !sides.some((side) => layoutOf(side) === 'bigints')) {
    return [concatColumns(sides)];
  }
  const nearest = sides.map((side) => makeColumn({ dtype: 'float64', values: toDoubles(side) }));
  return [concatColumns(nearest), concatColumns(sides.map(remainders))];
}

/** A column with few values as those and each row's place among them, if that comes cheap. Each is then matched once. */
export function condensed(column: Column, kernels?: ColumnKernels): { values: Column; places: Positions } | undefined {
  const { codes, presence, length } = column;
  if (presence) return undefined;
  if (codes) return column.values.length <= length ? { values: valuesOf(column), places: codes } : undefined;
  const few = kernels?.distinct(column, 'shortIds');
  const groups = few && groupGaps(few);
  return groups && { values: takeColumn(column, groups.firsts), places: idPositions(groups) };
}

/** The rows of two tables, numbered by key. */
export interface Matches {
  /** The known table's keys get the ids below `count`, in order of first appearance. */
  readonly known: Int32Array;
  readonly count: number;
  /** For each row of the other table, the id of its key, or -1 if the known table lacks it. */
  readonly sought: Int32Array;
  /** Whether `sought` has no -1. */
  readonly complete: boolean;
}

/** Finds the keys of one table among those of another. Gaps match each other. */
export function matchKeys(
  knownKeys: readonly Column[],
  soughtKeys: readonly Column[],
  kernels?: ColumnKernels,
): Matches {
  const split = knownKeys[0].length;
  const { ids, firsts } = groupRows(
    knownKeys.flatMap((key, k) => stackKeys(key, soughtKeys[k])),
    { kernels },
  );
  let count = firsts.length;
  while (count > 0 && firsts[count - 1] >= split) count--;
  const sought = ids.subarray(split);
  const complete = count === firsts.length;
  if (!complete) for (let row = 0; row < sought.length; row++) sought[row] |= (count - 1 - sought[row]) >> 31;
  return { known: ids.subarray(0, split), count, sought, complete };
}
