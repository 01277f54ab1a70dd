import { isSeries } from '@blockframe/core';
import type { AnyEngine, Frame, OpenSchema, SeriesData } from '@blockframe/core';
import {
  BlockframeError,
  checkChoice,
  checkOptions,
  columnToArray,
  countPresent,
  dtypeOf,
  makeFrame,
  quote,
  rangeLabels,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { DocumentTable, holdsText, notJsonText, textSize } from './documents.ts';
import type { DocumentOptions } from './documents.ts';
import { documentError } from './faults.ts';
import { RecordFlattener, shapeOfValue } from './flatten-records.ts';
import { BAD_ROW_OPTIONS, FLATTEN_OPTIONS, flattenSettings } from './options.ts';
import type { FlatColumns } from './paths.ts';
import { checkNoMeta, collectValues, RECORD_PATH_OPTIONS, RecordWalker, VALUE_INSPECTOR } from './record-path.ts';
import { Fault } from './text/syntax.ts';

export type JsonNormalizeOptions = DocumentOptions;

/** A record, records, or a Series of records or of JSON text. */
export type JsonNormalizeInput = SeriesData | object | Iterable<object | null | undefined>;

/** The names of the options of `jsonNormalize`. */
export const NORMALIZE_OPTIONS: readonly string[] = [...RECORD_PATH_OPTIONS, ...FLATTEN_OPTIONS, ...BAD_ROW_OPTIONS];

/** At the top, an instance of the caller's own class counts as a record too. */
const isRow = (value: unknown): boolean => Object.prototype.toString.call(value) === '[object Object]';

function flattenRecords(records: readonly unknown[], options: DocumentOptions, column?: string): FlatColumns {
  checkNoMeta(options);
  const flattener = new RecordFlattener(flattenSettings(options, options.recordPrefix ?? ''));
  const addItem = (item: unknown): void => flattener.add(item, shapeOfValue(item));
  const walker =
    options.recordPath === undefined ? undefined : new RecordWalker(options, VALUE_INSPECTOR, collectValues, addItem);
  let row = 0;
  try {
    for (; row < records.length; row++) {
      const record = records[row];
      const shape = shapeOfValue(record);
      if (shape !== 'object' && shape !== 'null' && !isRow(record)) {
        const hint = typeof record === 'string' ? '. Pass JSON text as a Series' : '';
        throw new Fault('NOT_AN_OBJECT', `expected a record, but found ${quote(record)}${hint}`);
      }
      if (walker) walker.add(shape === 'scalar' ? { ...(record as object) } : record);
      else flattener.add(record, shape === 'null' ? shape : 'object');
    }
  } catch (fault) {
    throw fault instanceof Fault ? documentError(fault, { row, column }) : fault;
  }
  return walker ? walker.finish(flattener.finish()) : flattener.finish();
}

/** Flattens a column of JSON text or of records. */
export function flattenColumn(column: Column, name: string | undefined, options: DocumentOptions): FlatColumns {
  if (!holdsText(column)) {
    if (column.dtype !== 'object' && countPresent(column) > 0) throw notJsonText(name, dtypeOf(column));
    return flattenRecords(columnToArray(column), options, name);
  }
  const table = new DocumentTable(options, textSize(column));
  table.addColumn(column, name, 0);
  const flat = table.finish();
  table.report();
  return flat;
}

function recordsOf(data: unknown): readonly unknown[] {
  if (Array.isArray(data)) return data;
  if (isRow(data) && !(Symbol.iterator in (data as object))) return [data];
  if (typeof data === 'object' && data !== null && Symbol.iterator in data) return [...(data as Iterable<unknown>)];
  const message = `jsonNormalize takes a record, records or a Series of JSON text, not ${quote(data)}.`;
  throw new BlockframeError('BAD_INPUT', `${message} For the text of a file, use readJson.`);
}

/**
 * Flattens records or JSON text into a frame, with a column for each path in order of first appearance.
 * @example jsonNormalize(engine, [{ id: 1, at: { x: 2 } }]).columns // ['id', 'at.x']
 */
export function jsonNormalize<P>(
  engine: AnyEngine<P>,
  data: JsonNormalizeInput,
  options: JsonNormalizeOptions = {},
): Frame<OpenSchema, P> {
  checkOptions('jsonNormalize', options, NORMALIZE_OPTIONS);
  checkChoice('errors', options.errors ?? 'raise', ['raise', 'ignore', 'coerce']);
  const { names, columns, length } = isSeries(data)
    ? flattenColumn(data.column, data.name ?? undefined, options)
    : flattenRecords(recordsOf(data), options);
  const labels = isSeries(data) && options.recordPath === undefined ? data.labels : rangeLabels(length);
  return makeFrame<OpenSchema, P>(engine, names, columns, labels);
}
