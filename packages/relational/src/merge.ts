import type { Frame, FrameData, OpenSchema } from '@blockframe/core';
import {
  BlockframeError,
  checkChoice,
  checkOptions,
  columnFromValues,
  columnNamed,
  dtypeOf,
  groupRows,
  isFrame,
  kernelsOf,
  makeColumn,
  makeFrame,
  positionOf,
  quote,
  rangeLabels,
  takeColumns,
  valueAt,
} from '@blockframe/core/kit';
import type { Column, ColumnKernels } from '@blockframe/core/kit';
import { flag } from './checks.ts';
import { crossPairs, eitherKey, leadingPairs, rowsOf, sortedPairs } from './join-rows.ts';
import type { RowPairs, Takes } from './join-rows.ts';
import { areComparable } from './match-keys.ts';
import { columnsNamed, nameList, otherNames } from './names.ts';
import type { OneOrMore } from './names.ts';

const HOWS = ['inner', 'left', 'right', 'outer', 'cross'] as const;
const RELATIONS = ['1:1', '1:m', 'm:1', 'm:m', 'one_to_one', 'one_to_many', 'many_to_one', 'many_to_many'] as const;

export interface MergeOptions<Left = string, Right = string> {
  /** `inner` by default. */
  how?: (typeof HOWS)[number];
  /** The key columns; by default, all that both frames have. */
  on?: OneOrMore<Left & Right>;
  /** With `rightOn`, keys that have other names on each side. */
  leftOn?: OneOrMore<Left>;
  rightOn?: OneOrMore<Right>;
  /** Added to the names that both sides have; `_x` and `_y` by default. */
  suffixes?: readonly [string, string];
  /** Order the rows by key, as an outer merge always does. */
  sort?: boolean;
  /** Throw if a key repeats on a side marked 1. */
  validate?: (typeof RELATIONS)[number];
  /** Add a column, `_merge` unless named, that says `left_only`, `right_only` or `both`. */
  indicator?: boolean | string;
}

interface Side {
  readonly label: 'left' | 'right';
  readonly names: readonly string[];
  readonly keys: readonly Column[];
}

function keyNames(left: FrameData, right: FrameData, options: MergeOptions): (readonly string[])[] {
  const { on, leftOn, rightOn, how } = options;
  const bySide = leftOn !== undefined || rightOn !== undefined;
  if (how === 'cross') {
    if (on === undefined && !bySide) return [[], []];
    throw new BlockframeError('BAD_OPTION', 'A cross merge has no keys. Leave out on, leftOn and rightOn.');
  }
  if (bySide) {
    const names = [nameList('leftOn', leftOn), nameList('rightOn', rightOn)];
    if (on === undefined && names[0].length === names[1].length) return names;
    throw new BlockframeError('BAD_OPTION', 'merge takes either on, or leftOn and rightOn with as many names each.');
  }
  const shared = on === undefined ? left.columns.filter((name) => positionOf(right, name) >= 0) : nameList('on', on);
  if (shared.length > 0) return [shared, shared];
  throw new BlockframeError('BAD_INPUT', 'The frames have no column in common. Name the keys with leftOn and rightOn.');
}

function checkComparable(left: Side, right: Side): void {
  const k = left.keys.findIndex((key, i) => !areComparable(key, right.keys[i]));
  if (k < 0) return;
  const describe = ({ label, names, keys }: Side): string =>
    `the ${label} key ${quote(names[k])} is ${dtypeOf(makeColumn({ ...keys[k], categorical: false }))}`;
  const message = `Cannot merge: ${describe(left)} and ${describe(right)}. Convert one with astype.`;
  throw new BlockframeError('BAD_DTYPE', message, { column: left.names[k] });
}

function checkUnique({ label, names, keys }: Side, relation: string, kernels?: ColumnKernels): void {
  const { ids, firsts } = groupRows(keys, { kernels });
  if (firsts.length === ids.length) return;
  const row = ids.findIndex((id, i) => id !== i);
  const key = keys.map((column, k) => `${quote(names[k])} = ${quote(valueAt(column, row))}`).join(', ');
  const message = `The merge is not ${relation}: rows ${ids[row]} and ${row} of the ${label} frame both have ${key}. Drop the duplicates or add a key.`;
  throw new BlockframeError('DUPLICATE_KEY', message, { column: names[0], row });
}

function pairRows(
  left: Side,
  right: Side,
  { how = 'inner', sort, validate = 'm:m' }: MergeOptions,
  kernels?: ColumnKernels,
): RowPairs {
  checkComparable(left, right);
  if (/^(1|one)/.test(validate)) checkUnique(left, validate, kernels);
  if (/(1|one)$/.test(validate)) checkUnique(right, validate, kernels);
  const sorted = flag('sort', sort, false) || how === 'outer';
  const [leading, other] = how === 'right' ? [right.keys, left.keys] : [left.keys, right.keys];
  const pairs = sorted
    ? sortedPairs(leading, other, how !== 'inner', how === 'outer', kernels)
    : leadingPairs(leading, other, how !== 'inner', kernels);
  return how === 'right' ? [pairs[1], pairs[0]] : pairs;
}

function indicatorColumn([left, right]: RowPairs, length: number): Column {
  const [leftRows, rightRows] = [left, right].map((takes) => takes.length > 0 && rowsOf(takes));
  const codes = new Uint8Array(length);
  for (let i = 0; i < length; i++) codes[i] = leftRows && leftRows[i] < 0 ? 1 : rightRows && rightRows[i] < 0 ? 0 : 2;
  return makeColumn({ ...columnFromValues(['left_only', 'right_only', 'both']), codes, categorical: true });
}

function checkMergeOptions(options: MergeOptions): void {
  checkOptions('merge', options, ['how', 'on', 'leftOn', 'rightOn', 'suffixes', 'sort', 'validate', 'indicator']);
  const { how = 'inner', validate, suffixes = ['', ''], indicator } = options;
  checkChoice('how', how, HOWS);
  if (validate !== undefined) checkChoice('validate', validate, how === 'cross' ? ['m:m', 'many_to_many'] : RELATIONS);
  if (typeof indicator !== 'string') flag('indicator', indicator, false);
  if (!Array.isArray(suffixes) || suffixes.length !== 2 || suffixes.some((suffix) => typeof suffix !== 'string')) {
    throw new BlockframeError('BAD_OPTION', "suffixes takes two strings, such as ['', '_right'].");
  }
}

/**
 * Joins two frames on key columns. Keys match by value, and missing keys match each other.
 * @example merge(orders, customers, { on: 'customer', how: 'left', validate: 'm:1' })
 */
export function merge<P>(
  left: FrameData<unknown, P>,
  right: FrameData,
  options: MergeOptions = {},
): Frame<OpenSchema, P> {
  if (!isFrame(right)) {
    throw new BlockframeError(
      'BAD_INPUT',
      `merge takes a DataFrame, not ${quote(right)}. For a Series, use toFrame().`,
    );
  }
  checkMergeOptions(options);
  const { how, suffixes = ['_x', '_y'], indicator } = options;
  const [leftKeys, rightKeys] = keyNames(left, right, options);
  const pairs =
    how === 'cross'
      ? crossPairs(left.labels.length, right.labels.length)
      : pairRows(
          { label: 'left', names: leftKeys, keys: columnsNamed(left, leftKeys) },
          { label: 'right', names: rightKeys, keys: columnsNamed(right, rightKeys) },
          options,
          kernelsOf(left),
        );
  const [leftRows, rightRows] = pairs;
  const { length } = leftRows.at(-1) ?? rightRows.at(-1)!;
  const taken = (frame: FrameData, names: readonly string[], takes: Takes): Column[] =>
    takes.reduce((columns, rows) => takeColumns(columns, rows, kernelsOf(left)), columnsNamed(frame, names));

  const sharedKeys = leftKeys.filter((name, k) => name === rightKeys[k]);
  const fromEither = how === 'right' || how === 'outer' ? sharedKeys : [];
  const fromLeft = taken(left, otherNames(left, fromEither), leftRows).values();
  const keyColumn = (name: string): Column =>
    how === 'right'
      ? taken(right, [name], rightRows)[0]
      : eitherKey(columnNamed(left, name), columnNamed(right, name), pairs);
  const rightNames = otherNames(right, sharedKeys);
  const data = [
    ...left.columns.map((name) => (fromEither.includes(name) ? keyColumn(name) : fromLeft.next().value!)),
    ...taken(right, rightNames, rightRows),
  ];
  const clashes = new Set(rightNames.filter((name) => positionOf(left, name) >= 0));
  const names = [left.columns, rightNames].flatMap((side, s) =>
    side.map((name) => (clashes.has(name) ? name + suffixes[s] : name)),
  );
  if (indicator) {
    names.push(indicator === true ? '_merge' : indicator);
    data.push(indicatorColumn(pairs, length));
  }
  return makeFrame<OpenSchema, P>(left, names, data, rangeLabels(length));
}
