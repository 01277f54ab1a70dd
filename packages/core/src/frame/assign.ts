import { columnFromValues } from '../column/build.ts';
import type { Column } from '../column/column.ts';
import { takeColumn } from '../column/take.ts';
import { isTypedArray } from '../dtypes.ts';
import { isFrame, isSeries, makeFrame } from '../engine/make.ts';
import { BlockframeError, cellName, quote } from '../errors.ts';
import { callOnRows } from '../filter.ts';
import { checkAligned, checkLength, rangeLabels } from '../labels.ts';
import type { Labels } from '../labels.ts';
import { isRecord } from '../parse/json-text.ts';
import { columnFromInput } from '../series/create.ts';
import type { Frame, FrameData, OpenSchema, SeriesData } from '../types.ts';

function columnFor(frame: FrameData, labels: Labels, name: string, input: unknown): Column {
  if (isFrame(input))
    throw new BlockframeError('BAD_INPUT', `Column ${quote(name)} cannot be a DataFrame.`, { column: name });
  if (isSeries(input)) checkAligned(`Column ${quote(name)}`, input.labels, labels);
  else if (Array.isArray(input) || isTypedArray(input))
    checkLength(`Column ${quote(name)}`, input.length, labels.length);
  else return takeColumn(columnFromValues([input]), new Uint8Array(labels.length));
  return columnFromInput(frame.engine, input, undefined, name);
}

/** With several functions in one call, an error must say whose it was. */
function computed(frame: FrameData, column: string, callback: unknown, options?: object): SeriesData {
  try {
    return callOnRows(frame, callback, options);
  } catch (error) {
    const { code, message, row, cause } = error as BlockframeError;
    if (code !== 'CALLBACK_FAILED') throw error;
    throw new BlockframeError(
      code,
      message.replace(/^Row \d+/, () => cellName(column, row!)),
      { column, row, cause },
    );
  }
}

/**
 * Adds or replaces columns, from a Series, an array, one value for every row or, with the apply plugin, a
 * function of the row, which sees the columns assigned before it.
 * @example assign(df, { total: df.col('price').mul(df.col('quantity')) })
 */
export function assign<P>(
  frame: FrameData<unknown, P>,
  changes: Readonly<Record<string, unknown>>,
  options?: object,
): Frame<OpenSchema, P> {
  if (!isRecord(changes))
    throw new BlockframeError('BAD_INPUT', `assign takes { name: values }, not ${quote(changes)}.`);
  const columns = new Map(frame.columns.map((name, i) => [name, frame.data[i]]));
  // A frame with neither rows nor columns takes its rows from the first list or Series.
  const first = Object.values(changes).find((input) => isSeries(input) || Array.isArray(input) || isTypedArray(input));
  const adopts = first && frame.labels.length + columns.size === 0;
  const labels = !adopts ? frame.labels : isSeries(first) ? first.labels : rangeLabels(first.length);
  const assigned = (): Frame<OpenSchema, P> => makeFrame(frame, [...columns.keys()], [...columns.values()], labels);
  for (const [name, input] of Object.entries(changes)) {
    columns.set(
      name,
      columnFor(frame, labels, name, typeof input === 'function' ? computed(assigned(), name, input, options) : input),
    );
  }
  return assigned();
}
