import {
  BlockframeError,
  columnFromValues,
  columnLabels,
  concatColumns,
  dtypeOf,
  dtypeOfArray,
  gapsColumn,
  isSeries,
  isTypedArray,
  makeColumn,
  presentRows,
  quote,
  sequence,
  takeValues,
} from '@blockframe/core/kit';
import type { FrameData, SeriesData } from '@blockframe/core';
import type { Column, DtypeKind, Labels, TypedArray } from '@blockframe/core/kit';
import { checkKind, isOfKind, kindOf, NUMBERS } from './dtype-rules.ts';
import type { Settings } from './settings.ts';

/** What a plain function reduces to one value. */
export type Vector<T = unknown> = SeriesData<T> | TypedArray | readonly (T | null | undefined)[];

/** The input as a column. A typed array is read where it lies. */
export function columnOf(call: string, input: unknown): Column {
  if (isTypedArray(input)) {
    const dtype = dtypeOfArray(input);
    return makeColumn({
      dtype,
      values: dtype === 'float16' ? new Uint16Array(input.buffer, input.byteOffset, input.length) : input,
    });
  }
  if (isSeries(input)) return input.column;
  if (Array.isArray(input)) return columnFromValues(input);
  throw new BlockframeError(
    'BAD_INPUT',
    `${call} takes an array, a typed array, a Series or a DataFrame, not ${quote(input)}.`,
  );
}

export function checkOneAxis(call: string, { axis }: Settings): void {
  if (axis === 1) throw new BlockframeError('BAD_OPTION', `${call} takes axis 1 only on a DataFrame.`);
}

export type NamedColumns = Pick<FrameData, 'columns' | 'data'>;

/** The columns that a call works on, each checked to be of one of `kinds`. */
export function chosenColumns(
  call: string,
  frame: FrameData,
  kinds: readonly DtypeKind[],
  { numericOnly }: Settings,
): NamedColumns {
  const { columns, data } = frame;
  if (numericOnly) {
    const isKept = (_: unknown, i: number): boolean => isOfKind(data[i], NUMBERS);
    return { columns: columns.filter(isKept), data: data.filter(isKept) };
  }
  for (let i = 0; i < data.length; i++) checkKind(call, data[i], columns[i], kinds);
  return frame;
}

/** A frame's list of names never changes, so it is encoded as text once. */
const encodedNames = /* @__PURE__ */ new WeakMap<readonly string[], Labels>();

export function namesAsLabels(names: readonly string[]): Labels {
  let labels = encodedNames.get(names);
  if (!labels)
    encodedNames.set(
      names,
      (labels = columnLabels(names.length > 0 ? columnFromValues(names) : gapsColumn('string', 0))),
    );
  return labels;
}

/** The group of each entry, from the group of each row. */
export const idsOfEntries = <Ids extends Int32Array | Int16Array>({ presence }: Column, ids: Ids): Ids =>
  presence ? takeValues(ids, presentRows(presence)) : ids;

/** The kind of the values along a row. Columns that have none in common are refused. */
export function kindAcross(call: string, { columns, data }: NamedColumns): DtypeKind {
  const family = (column: Column): string =>
    isOfKind(column, NUMBERS) ? 'numbers' : (column.custom?.name ?? kindOf(column));
  const odd = data.findIndex((column) => family(column) !== family(data[0]));
  if (odd > 0) {
    const [first, second] = [0, odd].map((i) => `${quote(columns[i])} (${dtypeOf(data[i])})`);
    const message = `${call} along rows cannot mix the columns ${first} and ${second}. Select columns of one kind, or pass numericOnly: true.`;
    throw new BlockframeError('BAD_DTYPE', message, { column: columns[odd] });
  }
  const kinds = data.map(kindOf);
  return (['float', 'bigint', 'integer'] as const).find((kind) => kinds.includes(kind)) ?? kinds[0] ?? 'float';
}

/** Whether rows of these columns can be worked on as plain doubles. */
export const areDoubles = (kind: DtypeKind, data: readonly Column[]): boolean =>
  kind !== 'bigint' &&
  kind !== 'datetime' &&
  data.every((column) => isOfKind(column, NUMBERS) || column.dtype === 'timedelta');

/** The columns end to end, with the row that each value came from. */
export function stackColumns(data: readonly Column[], rows: number): { column: Column; ids: Int32Array } {
  const anyBigint = data.some((column) => kindOf(column) === 'bigint');
  const column = concatColumns(
    data.map((part) => (anyBigint && part.dtype === 'bool' ? makeColumn({ ...part, dtype: 'uint8' }) : part)),
  );
  if (anyBigint && kindOf(column) !== 'bigint') {
    throw new BlockframeError(
      'BAD_DTYPE',
      'No bigint dtype holds all of these columns. Convert them with astype first.',
    );
  }
  return { column, ids: sequence(column.length).map((position) => position % rows) };
}
