import type { SeriesData, Table } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  columnFromTypedArray,
  columnFromValues,
  columnNamed,
  columnToArray,
  concatValues,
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
  layoutOf,
  maskColumn,
  maskOfRows,
  plainAllocate,
  quote,
  scatterInto,
  stringifyJson,
  takeColumn,
  takeValues,
  toDoubles,
  toNumbers,
  valuesOf,
} from '@blockframe/core/kit';
import type { Column, ColumnKernels } from '@blockframe/core/kit';
import { condensed, kindOf, matchKeys } from './match-keys.ts';
import { NumberSet } from './number-set.ts';

export type Members<T = unknown> =
  readonly (T | null | undefined)[] | ReadonlySet<T | null> | SeriesData<T> | (ArrayBufferView & ArrayLike<T>);

type Membership = (column: Column) => Uint8Array;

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

/** Tests a dense column: only its `candidates` if those are known, and each value once if there are few. */
function testSparingly(
  values: Column,
  candidates: Int32Array | undefined,
  test: Membership,
  kernels?: ColumnKernels,
): Uint8Array {
  const rest = candidates ? takeColumn(values, candidates) : values;
  const few = condensed(rest, kernels);
  const found = few ? takeValues(test(few.values), few.places) : test(rest);
  return candidates ? scatterInto(new Uint8Array(values.length), found, candidates) : found;
}

/** 1 for each value of a dense column that one of `parts` has, by numbering them together. */
function matchAmong(parts: readonly Column[], values: Column, kernels?: ColumnKernels): Uint8Array {
  const found = new Uint8Array(values.length);
  for (const part of parts) {
    const { sought } = matchKeys([part], [values], kernels);
    for (let i = 0; i < found.length; i++) found[i] |= ~sought[i] >>> 31;
  }
  return found;
}

const fitsDoubles = (column: Column): boolean => ['numbers', 'halves'].includes(layoutOf(column));

/** The test for columns of one kind. */
function membershipLike(like: Column, members: Column | readonly unknown[], kernels?: ColumnKernels): Membership {
  const given = 'dtype' in members && kindOf(members) === kindOf(like) ? members : null;
  const list = given ? [] : 'dtype' in members ? columnToArray(members) : members;
  const atGap = +(given ? countPresent(given) < given.length : list.some(isMissing));
  const parts = (given ? [given] : columnsLike(like, list)).filter((part) => part.length > 0);
  const doubles =
    parts.every(fitsDoubles) && (concatValues([new Float64Array(0), ...parts.map(toDoubles)]) as Float64Array);
  const texts = parts.length === 1 && isText(parts[0].values) && parts[0].values;
  let numbers: NumberSet | undefined;
  const testValues: Membership = (column) => {
    if (doubles && fitsDoubles(column)) {
      const set = (numbers ??= new NumberSet(doubles));
      const candidates = atGap ? undefined : kernels?.candidates?.(doubles, toNumbers(column));
      return testSparingly(column, candidates, (values) => set.test(toDoubles(values), atGap), kernels);
    }
    // A NaN among the values is a gap too, and matches this one.
    const all = atGap && holdsNaN(column) ? [...parts, columnFromValues([null])] : parts;
    const candidates = texts && isText(column.values) ? kernels?.candidates?.(texts, column.values) : undefined;
    return testSparingly(column, candidates, (values) => matchAmong(all, values, kernels), kernels);
  };
  return (column) => maskOfRows(column, testValues(valuesOf(column)), atGap);
}

/** Gives 1 for each row of a column whose value is among the members, which it reads once for each kind of column. */
export function membership(members: unknown, kernels?: ColumnKernels): Membership {
  const given = isSeries(members) ? members.column : isTypedArray(members) ? columnFromTypedArray(members) : null;
  if (!given && !Array.isArray(members) && !(members instanceof Set)) {
    throw new BlockframeError('BAD_INPUT', `isin takes a list, a Set or a Series, not ${quote(members)}.`);
  }
  const tests = new Map<string, Membership>();
  return (column) => {
    const kind = kindOf(column);
    if (!tests.has(kind)) tests.set(kind, membershipLike(column, given ?? [...(members as unknown[])], kernels));
    return tests.get(kind)!(column);
  };
}

/**
 * True where a value is among `members`; at a gap, if `members` has one. A frame also takes members by column.
 * @example isin(df.col('city'), ['Oslo', 'Bergen'])
 */
export function isin(table: Table, members: Members | Readonly<Record<string, Members | undefined>>): Table {
  if (!isFrame(table) || !isRecord(members)) {
    const test = membership(members, kernelsOf(table));
    return eachColumn(table, (column) => maskColumn(test(column)));
  }
  for (const name of Object.keys(members)) columnNamed(table, name);
  return eachColumn(table, (column, name) =>
    maskColumn(membership(Object.hasOwn(members, name!) ? members[name!] : [], kernelsOf(table))(column)),
  );
}
