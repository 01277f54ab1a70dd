import type { SeriesData, Table } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  columnFromTypedArray,
  columnFromValues,
  columnNamed,
  columnToArray,
  countPresent,
  eachColumn,
  encodeColumn,
  encodeCustom,
  holdsNaN,
  isFrame,
  isMissing,
  isRecord,
  isSeries,
  isText,
  isTypedArray,
  isWellFormed,
  kernelsOf,
  maskColumn,
  plainAllocate,
  presentRows,
  quote,
  scatterInto,
  stringifyJson,
  takeColumn,
  takeValues,
  valuesOf,
} from '@blockframe/core/kit';
import type { Column, ColumnKernels } from '@blockframe/core/kit';
import { condensed, kindOf, matchKeys } from './match-keys.ts';

export type Members<T = unknown> =
  readonly (T | null | undefined)[] | ReadonlySet<T | null> | SeriesData<T> | (ArrayBufferView & ArrayLike<T>);

/** The members that could equal a value of `like`, as columns of its kind. */
function columnsLike(like: Column, members: readonly unknown[]): Column[] {
  const present = members.filter((member) => !isMissing(member));
  const ofType = (type: string): unknown[] => present.filter((member) => typeof member === type);
  if (like.custom) return [encodeCustom(present, like.custom, null)];
  if (like.dtype === 'object') return [encodeColumn(present, 'object', plainAllocate)!];
  if (like.dtype === 'json') {
    const writable = present.filter((member) => stringifyJson(member) !== undefined);
    return [encodeColumn(writable, 'json', plainAllocate)!];
  }
  if (like.dtype === 'bool') return [columnFromValues(ofType('boolean'))];
  if (like.dtype === 'timedelta') return [castColumn(columnFromValues(ofType('number')), 'timedelta')];
  const text = columnFromValues((ofType('string') as string[]).filter(isWellFormed));
  if (like.dtype === 'string') return [text];
  if (like.dtype === 'datetime') {
    return [columnFromValues(present.filter((member) => member instanceof Date)), castColumn(text, 'datetime')];
  }
  const bigints = ofType('bigint') as bigint[];
  const signed = bigints.filter((value) => BigInt.asIntN(64, value) === value);
  const unsigned = bigints.filter((value) => BigInt.asUintN(64, value) === value && value >= 2n ** 63n);
  return [ofType('number'), signed, unsigned].map((list) => columnFromValues(list));
}

/** 1 for each value of a dense column that one of `parts` has. */
function findAmong(parts: readonly Column[], values: Column, kernels?: ColumnKernels): Uint8Array {
  const rows =
    isText(values.values) &&
    parts.length === 1 &&
    isText(parts[0].values) &&
    kernels?.candidates?.(parts[0].values, values.values);
  if (rows)
    return scatterInto(new Uint8Array(values.length), findExactly(parts, takeColumn(values, rows), kernels), rows);
  return findExactly(parts, values, kernels);
}

function findExactly(parts: readonly Column[], values: Column, kernels?: ColumnKernels): Uint8Array {
  const few = condensed(values, kernels);
  const sought = few ? few.values : values;
  const found = new Uint8Array(sought.length);
  for (const part of parts) {
    const ids = matchKeys([part], [sought], kernels).sought;
    for (let i = 0; i < found.length; i++) found[i] |= ~ids[i] >>> 31;
  }
  return few ? takeValues(found, few.places) : found;
}

/** 1 for each row whose value is among the members. */
export function membership(column: Column, members: unknown, kernels?: ColumnKernels): Uint8Array {
  const given = isSeries(members) ? members.column : isTypedArray(members) ? columnFromTypedArray(members) : null;
  if (!given && !Array.isArray(members) && !(members instanceof Set)) {
    throw new BlockframeError('BAD_INPUT', `isin takes a list, a Set or a Series, not ${quote(members)}.`);
  }
  const list = !given ? [...(members as unknown[])] : kindOf(given) === kindOf(column) ? null : columnToArray(given);
  const wantsGaps = list ? list.some(isMissing) : countPresent(given!) < given!.length;
  const parts = (list ? columnsLike(column, list) : [given!]).filter((part) => part.length > 0);
  // A NaN among the values is a gap too, and matches this one.
  if (list && wantsGaps && holdsNaN(column)) parts.push(columnFromValues([null]));
  const found = findAmong(parts, valuesOf(column), kernels);
  const entries = column.codes ? takeValues(found, column.codes) : found;
  if (!column.presence) return entries;
  return scatterInto(new Uint8Array(column.length).fill(+wantsGaps), entries, presentRows(column.presence));
}

/**
 * True where a value is among `members`; at a gap, if `members` has one. A frame also takes members by column.
 * @example isin(df.col('city'), ['Oslo', 'Bergen'])
 */
export function isin(table: Table, members: Members | Readonly<Record<string, Members | undefined>>): Table {
  if (!isFrame(table) || !isRecord(members))
    return eachColumn(table, (column) => maskColumn(membership(column, members, kernelsOf(table))));
  for (const name of Object.keys(members)) columnNamed(table, name);
  return eachColumn(table, (column, name) =>
    maskColumn(membership(column, Object.hasOwn(members, name!) ? members[name!] : [], kernelsOf(table))),
  );
}
