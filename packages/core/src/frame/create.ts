import { isFrame, isSeries, makeFrame } from '../engine/make.ts';
import { BlockframeError, quote } from '../errors.ts';
import { checkAligned, checkLength, rangeLabels } from '../labels.ts';
import { checkOptions } from '../options.ts';
import { columnFromInput, labelsFromInput } from '../series/create.ts';
import type { AnyEngine, ColumnInput, Frame, OpenSchema } from '../types.ts';
import { columnNamed } from './names.ts';

export interface FrameOptions<Dtypes = Readonly<Record<string, string>>> {
  /** Dtypes by column; the others are inferred from every value. */
  dtypes?: Dtypes;
  /** The labels; 0, 1, 2, ... if left out. */
  index?: ColumnInput;
}

/** A list, a Map, a Date or a Series does not hold its data under its keys. */
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' &&
  value !== null &&
  !(Symbol.iterator in value || value instanceof Date || value instanceof Promise || isFrame(value));

/** Each key's values, in order of first appearance. A record that lacks a key leaves a hole, which is a gap. */
export function listsFromRecords(records: readonly unknown[]): Map<string, unknown[]> {
  const lists = new Map<string, unknown[]>();
  // Records mostly repeat the keys of the one before, which saves a lookup for each cell.
  const lastKeys: string[] = [];
  const lastLists: unknown[][] = [];
  for (let row = 0; row < records.length; row++) {
    const record = records[row];
    if (!isObject(record)) {
      throw new BlockframeError('BAD_INPUT', `Row ${row} must be a record, not ${quote(record)}.`, { row });
    }
    let place = 0;
    for (const key in record) {
      if (!Object.prototype.hasOwnProperty.call(record, key)) continue;
      if (key !== lastKeys[place]) {
        if (!lists.has(key)) lists.set(key, new Array<unknown>(records.length));
        lastKeys[place] = key;
        lastLists[place] = lists.get(key)!;
      }
      lastLists[place++][row] = record[key];
    }
  }
  return lists;
}

/**
 * A DataFrame from records, or from named arrays, typed arrays and series.
 * @example frame(engine, { city: ['Oslo'], rain: [763] })
 */
export function frame<P>(
  engine: AnyEngine<P>,
  data: readonly object[] | Readonly<Record<string, ColumnInput>>,
  options: FrameOptions = {},
): Frame<OpenSchema, P> {
  checkOptions('frame', options, ['dtypes', 'index']);
  const { dtypes = {}, index } = options;
  if (!Array.isArray(data) && !isObject(data)) {
    throw new BlockframeError('BAD_INPUT', `frame takes records or { name: values }, not ${quote(data)}.`);
  }
  const inputs = new Map<string, unknown>(Array.isArray(data) ? listsFromRecords(data) : Object.entries(data));
  // With no records, the dtypes alone say what the columns are.
  if (Array.isArray(data) && data.length === 0) for (const name of Object.keys(dtypes)) inputs.set(name, []);
  const names = [...inputs.keys()];
  const columns = names.map((name) =>
    columnFromInput(engine, inputs.get(name), Object.hasOwn(dtypes, name) ? dtypes[name] : undefined, name),
  );
  const length = Array.isArray(data) ? data.length : (columns[0]?.length ?? index?.length ?? 0);
  const inherited = [...inputs.values()].find(isSeries)?.labels;
  names.forEach((name, i) => {
    const input = inputs.get(name);
    if (columns[i].length !== length) checkLength(`Column ${quote(name)}`, columns[i].length, length);
    if (isSeries(input) && input.labels !== inherited) checkAligned(`Column ${quote(name)}`, input.labels, inherited!);
  });
  const labels = index ? labelsFromInput(engine, index, length) : (inherited ?? rangeLabels(length));
  const result = makeFrame(engine, names, columns, labels);
  for (const name of Object.keys(dtypes)) columnNamed(result, name);
  return result;
}
