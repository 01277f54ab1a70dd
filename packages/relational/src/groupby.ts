import { select } from '@blockframe/core';
import type { Frame, FrameData, GroupBy, GroupByData, OpenSchema, Unchecked } from '@blockframe/core';
import { BlockframeError, checkOptions, columnToArray, makeReceiver, quote, takeRows } from '@blockframe/core/kit';
import { flag } from './checks.ts';
import { groupingOf } from './grouping.ts';
import { membership } from './isin.ts';
import { columnsNamed, nameList } from './names.ts';
import type { OneOrMore } from './names.ts';

export interface GroupbyOptions {
  /** Order the groups by key (the default), and not by first appearance. */
  sort?: boolean;
  /** Leave out the rows with a missing key (the default). Otherwise a gap is a key like any other. */
  dropna?: boolean;
}

/** Reads a group's key by its id: one value, or a list if there are several keys. */
export function keyReader(grouped: GroupByData): (id: number) => unknown {
  const lists = groupingOf(grouped).keys.map(columnToArray);
  return (id) => (lists.length === 1 ? lists[0][id] : lists.map((list) => list[id]));
}

function* eachGroup(this: GroupByData): Generator<[unknown, FrameData]> {
  const grouping = groupingOf(this);
  const keyOf = keyReader(this);
  const groupOf = grouping.splitter(this.frame);
  for (const id of grouping.order) yield [keyOf(id), groupOf(id)];
}

/**
 * Splits the rows by one or more key columns. Iterating over the result gives `[key, rows]` pairs.
 * @example agg(groupby(df, ['city', 'year']), { rain: 'mean' })
 */
export function groupby<S, P>(
  frame: FrameData<S, P>,
  by: OneOrMore<string>,
  options: GroupbyOptions = {},
): GroupBy<S, P> & Iterable<[Unchecked, Frame<S, P>]> {
  checkOptions('groupby', options, ['sort', 'dropna']);
  const keys = [...nameList('groupby', by)];
  columnsNamed(frame, keys);
  const [sort, dropna] = [flag('sort', options.sort, true), flag('dropna', options.dropna, true)];
  return makeReceiver(frame, 'groupBy', { frame, keys, sort, dropna, [Symbol.iterator]: eachGroup });
}

/** The same groups, with only these columns beside the keys. */
export function selectInGroups(grouped: GroupByData, ...names: OneOrMore<string>[]): GroupByData {
  const kept = new Set([...grouped.keys, ...nameList('select', names.flat())]);
  const frame = select(grouped.frame as FrameData<OpenSchema>, [...kept]);
  return makeReceiver(frame, 'groupBy', { ...grouped, frame });
}

/**
 * The rows of one group. With several keys, `key` is a list.
 * @example getGroup(groupby(df, 'city'), 'Oslo')
 */
export function getGroup<S, P>(grouped: GroupByData<S, P>, key: unknown): Frame<S, P> {
  const grouping = groupingOf(grouped);
  const { keys } = grouping;
  const parts: unknown[] = keys.length > 1 && Array.isArray(key) ? key : [key];
  const matches = parts.length === keys.length ? keys.map((column, k) => membership([parts[k]])(column)) : [];
  const id = matches[0]?.findIndex((_, group) => matches.every((match) => match[group])) ?? -1;
  if (id < 0) {
    const message = `No group by ${grouped.keys.map(quote).join(', ')} has the key ${parts.map(quote).join(', ')}. size() lists the keys.`;
    throw new BlockframeError('UNKNOWN_GROUP', message);
  }
  return takeRows(grouped.frame, grouping.rowsOf(id)) as Frame<S, P>;
}
