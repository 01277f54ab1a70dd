import type { FrameData, SeriesData, Table } from '@blockframe/core';
import {
  BlockframeError,
  columnFromInput,
  columnFromValues,
  columnLabels,
  concatLabels,
  isRecord,
  isSeries,
  labelsColumn,
  layoutOf,
  makeFrame,
  makeSeries,
  quote,
  sameLabels,
  sortedGroups,
  takeColumn,
  takeLabels,
  toNumbers,
} from '@blockframe/core/kit';
import type { Column, Labels } from '@blockframe/core/kit';
import { callbackError, checkSettled, checkSynchronous } from './callback.ts';
import type { Callback } from './callback.ts';
import { rawColumn } from './inputs.ts';
import type { ApplyOptions } from './options.ts';
import { isList } from './results.ts';

export const nameLabels = (names: readonly string[]): Labels => columnLabels(columnFromValues(names));

export const columnSeries = (frame: FrameData): SeriesData[] =>
  frame.data.map((column, i) => makeSeries(frame, column, frame.labels, frame.columns[i]));

/** A Series of `values`, labelled by `names`. */
export const namedValues = (
  origin: Table,
  names: readonly string[],
  values: readonly unknown[],
  name: string | null = null,
): SeriesData => makeSeries(origin, columnFromValues(values), nameLabels(names), name);

export function badResult(column: string, reason: string): BlockframeError {
  return new BlockframeError('BAD_RESULT', `Column ${quote(column)}: ${reason}.`, { column });
}

/** Series side by side. Where their labels differ, the frame has the union, with gaps. */
export function alignSeries(
  origin: Table,
  names: readonly string[],
  parts: readonly SeriesData[],
  sort: boolean,
): FrameData {
  const { labels } = parts[0];
  if (parts.every((part) => sameLabels(part.labels, labels))) {
    return makeFrame(
      origin,
      names,
      parts.map((part) => part.column),
      labels,
    );
  }
  const all = concatLabels(parts.map((part) => part.labels));
  const keys = labelsColumn(all);
  const { ids, firsts } = sortedGroups([keys], { sort: sort && layoutOf(keys) !== 'objects' });
  let next = 0;
  const data = parts.map((part, i) => {
    const rows = new Int32Array(firsts.length).fill(-1);
    for (let row = 0; row < part.length; row++, next++) {
      if (rows[ids[next]] >= 0)
        throw badResult(
          names[i],
          'the result repeats a label, so it cannot be lined up with the others. Make its labels distinct',
        );
      rows[ids[next]] = row;
    }
    return takeColumn(part.column, rows);
  });
  return makeFrame(origin, names, data, takeLabels(all, firsts));
}

function broadcastColumn(frame: FrameData, name: string, result: unknown): Column {
  const { length } = frame.labels;
  if (!isSeries(result) && !isList(result)) return takeColumn(columnFromValues([result]), new Uint8Array(length));
  if (result.length !== length)
    throw badResult(name, `the function returned ${result.length} values for ${length} rows. Return one for each`);
  return columnFromInput(frame.engine, result, undefined, name);
}

/** One result for each column: a frame if they are series or lists of one length, and else a Series. */
export function gatherColumns(frame: FrameData, results: readonly unknown[], { resultType }: ApplyOptions): Table {
  const { columns, labels, engine } = frame;
  if (resultType === 'broadcast') {
    return makeFrame(
      frame,
      columns,
      results.map((result, i) => broadcastColumn(frame, columns[i], result)),
      labels,
    );
  }
  if (resultType !== 'reduce' && results.length > 0) {
    const [first] = results;
    if (isList(first) && results.every((result) => isList(result) && result.length === first.length)) {
      const data = results.map((result, i) => columnFromInput(engine, result, undefined, columns[i]));
      return makeFrame(frame, columns, data, first.length === labels.length ? labels : undefined);
    }
    const parts = results.map((result) =>
      resultType === 'expand' && isRecord(result)
        ? namedValues(frame, Object.keys(result), Object.values(result))
        : result,
    );
    if (parts.every(isSeries)) return alignSeries(frame, columns, parts, isSeries(first));
    if (parts.some(isSeries)) {
      const odd = columns[parts.findIndex((part) => !isSeries(part))];
      throw badResult(
        odd,
        'the function returned one value here, but several for another column. Return the same kind of result for every column',
      );
    }
  }
  return namedValues(frame, columns, results);
}

/** Calls a function with a whole column. */
export function callOnColumn(
  callback: Callback,
  input: unknown,
  name: string | null,
  args: readonly unknown[],
): unknown {
  checkSynchronous(callback);
  let result: unknown;
  try {
    result = callback(input, ...args);
  } catch (cause) {
    throw callbackError(cause, name);
  }
  return checkSettled(result);
}

/** `apply` on axis 0. */
export function applyToColumns(frame: FrameData, callback: Callback, options: ApplyOptions): Table {
  const { raw, args = [] } = options;
  const rawColumns = raw ? frame.data.map((column, i) => rawColumn(column, frame.columns[i])) : [];
  const results = columnSeries(frame).map((series, i) =>
    callOnColumn(callback, raw ? new Float64Array(toNumbers(rawColumns[i])) : series, series.name, args),
  );
  return gatherColumns(frame, results, options);
}
