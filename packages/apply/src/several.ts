import { col } from '@blockframe/core';
import type { FrameData, SeriesData, Table } from '@blockframe/core';
import { BlockframeError, isFrame, isRecord, isSeries, makeFrame, quote } from '@blockframe/core/kit';
import { alignSeries, badResult, columnSeries, namedValues } from './columns.ts';

/** Runs one function or name on a Series, or on the rows of a frame. */
export type RunOne = (table: Table, operation: unknown) => unknown;

export const isSeveral = (operations: unknown): operations is object =>
  Array.isArray(operations) || isRecord(operations);

/** A record's entries, or a list's items under their own names. An anonymous function goes by its position. */
function named(operations: object): [string, unknown][] {
  const entries: [string, unknown][] = Array.isArray(operations)
    ? operations.map((item: unknown, i) => [typeof item === 'function' ? item.name || String(i) : String(item), item])
    : Object.entries(operations);
  if (entries.length === 0)
    throw new BlockframeError('BAD_INPUT', 'The list or record of functions is empty. Give at least one.');
  const names = entries.map(([name]) => name);
  const repeated = names.find((name, i) => names.indexOf(name) < i);
  if (repeated === undefined) return entries;
  throw new BlockframeError('BAD_INPUT', `Two functions are named ${quote(repeated)}. Pass a record, to name each.`);
}

/** Series become the columns of a frame, and single values a Series. */
function combine(origin: Table, names: readonly string[], results: readonly unknown[]): Table {
  if (results.every(isSeries)) return alignSeries(origin, names, results, false);
  const odd = results.findIndex((result) => isSeries(result) || isFrame(result));
  if (odd < 0) return namedValues(origin, names, results, isSeries(origin) ? origin.name : null);
  throw badResult(
    names[odd],
    'this gives a table, which does not combine with the other results. Run it in a call of its own',
  );
}

/** The results of reducers that can share their passes over a Series; else undefined. */
function runTogether(table: Table, operations: readonly unknown[]): unknown[] | undefined {
  const hooks = operations.map((name) => table.engine.registry.reducers.get(name as string)?.reduceTogether);
  if (!isSeries(table) || !hooks.every((hook) => hook === hooks[0])) return undefined;
  return hooks[0]?.(table, operations as string[]);
}

function runEach(table: Table, operations: object, run: RunOne, together: boolean): Table {
  const entries = named(operations);
  const listed = entries.map(([, operation]) => operation);
  return combine(
    table,
    entries.map(([name]) => name),
    (together ? runTogether(table, listed) : undefined) ?? listed.map((operation) => run(table, operation)),
  );
}

/** Several transforms of each column give columns named `column_function`. */
function flatten(frame: FrameData, names: readonly string[], results: readonly Table[]): FrameData {
  const parts = results.map((result, i): [string[], SeriesData[]] =>
    isFrame(result)
      ? [result.columns.map((name) => `${names[i]}_${name}`), columnSeries(result)]
      : [[names[i]], [result]],
  );
  return alignSeries(
    frame,
    parts.flatMap(([flat]) => flat),
    parts.flatMap(([, series]) => series),
    false,
  );
}

/** A list or a record of functions. On a frame's columns, a record's keys say which column gets which. */
export function applySeveral(table: Table, operations: object, axis: 0 | 1, run: RunOne, together: boolean): Table {
  if (!isFrame(table) || axis === 1) return runEach(table, operations, run, together);
  const plan = Array.isArray(operations) ? table.columns.map((name) => [name, operations] as const) : named(operations);
  if (plan.length === 0) return makeFrame(table, [], []);
  const names = plan.map(([name]) => name);
  const anySeveral = plan.some(([, operation]) => isSeveral(operation));
  const results = plan.map(([name, operation]) => {
    const series = col(table, name);
    if (isSeveral(operation)) return runEach(series, operation, run, together);
    const result = run(series, operation);
    // Beside a list, one reducer is a list of one.
    return anySeveral && !isSeries(result) ? namedValues(series, [named([operation])[0][0]], [result]) : result;
  });
  return results.some(isFrame) ? flatten(table, names, results as Table[]) : combine(table, names, results);
}
