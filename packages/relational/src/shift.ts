import { select, sub } from '@blockframe/core';
import type { Frame, FrameData, GroupByData, OpenSchema } from '@blockframe/core';
import {
  checkInteger,
  checkOptions,
  chooseRows,
  isMissing,
  scalarColumn,
  takeColumns,
  withColumns,
} from '@blockframe/core/kit';
import { groupingOf } from './grouping.ts';
import type { Grouping } from './grouping.ts';
import { valueNames } from './outputs.ts';

export interface ShiftOptions {
  /** For the rows that nothing moves into; a gap by default. */
  fillValue?: unknown;
}

/** For each row, the one `periods` before it in its group, or -1. */
function sourcesInGroups(grouping: Grouping, periods: number): Int32Array {
  const { ids } = grouping.groups;
  const sources = new Int32Array(ids.length).fill(-1);
  if (periods === 1) {
    // The usual case needs no list of each group's rows.
    const latest = new Int32Array(grouping.count).fill(-1);
    for (let row = 0; row < ids.length; row++) {
      if (ids[row] < 0) continue;
      sources[row] = latest[ids[row]];
      latest[ids[row]] = row;
    }
    return sources;
  }
  const { rows, starts } = grouping.members;
  const next = starts.slice();
  for (let row = 0; row < ids.length; row++) {
    const id = ids[row];
    if (id < 0) continue;
    const at = next[id]++ - periods;
    if (at >= starts[id] && at < starts[id + 1]) sources[row] = rows[at];
  }
  return sources;
}

const valuesOfGroups = (grouped: GroupByData): FrameData =>
  select(grouped.frame as FrameData<OpenSchema>, valueNames(grouped));

/**
 * Moves the values `periods` rows down within each group, or up if that is negative. The keys are left out.
 * @example shift(groupby(df, 'user'), 1)
 */
export function shift<P>(
  grouped: GroupByData<unknown, P>,
  periods: number = 1,
  options: ShiftOptions = {},
): Frame<OpenSchema, P> {
  checkOptions('shift', options, ['fillValue']);
  const grouping = groupingOf(grouped);
  const sources = sourcesInGroups(grouping, checkInteger('periods', periods));
  const values = valuesOfGroups(grouped);
  let moved = takeColumns(values.data, sources);
  if (!isMissing(options.fillValue)) {
    const { ids } = grouping.groups;
    const keep = new Uint8Array(sources.length);
    for (let row = 0; row < keep.length; row++) keep[row] = +(sources[row] >= 0 || ids[row] < 0);
    moved = moved.map((column) => chooseRows(column, keep, scalarColumn(options.fillValue, column)));
  }
  return withColumns(values, moved) as Frame<OpenSchema, P>;
}

/**
 * Each value less the one `periods` rows before it in its group.
 * @example diff(groupby(df, 'user'))
 */
export const diff = <P>(grouped: GroupByData<unknown, P>, periods: number = 1): Frame<OpenSchema, P> =>
  sub(valuesOfGroups(grouped), shift(grouped, periods)) as Frame<OpenSchema, P>;
