import { checkOptions, countPresent, dtypeOf, gapsColumn, makeColumn, sliceColumn } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { DocumentTable, forEachText, holdsText, notJsonText, textSize } from './documents.ts';
import type { FlatColumns } from './paths.ts';
import type { JsonSchema, JsonSummary } from './schema.ts';
import { OPEN_OBJECT, skipSpace } from './text/syntax.ts';
import { documentOptions, UNPACK_OPTIONS } from './unpack.ts';
import type { UnpackJsonOptions } from './unpack.ts';

/** How many values decide whether a column is JSON. */
export const JSON_SAMPLE = 100;

/**
 * Whether a column holds JSON objects: at least half of its first 100 values are, leaving out blanks and
 * `null`. So a malformed document does not hide the column, and is reported when that is unpacked.
 * @example holdsJsonObjects(df.col('data').column)
 */
export function holdsJsonObjects(column: Column): boolean {
  if (!holdsText(column)) return false;
  const entries = makeColumn({ ...column, presence: null });
  let objects = 0;
  let others = 0;
  forEachText(sliceColumn(entries, 0, Math.min(entries.length, JSON_SAMPLE)), (source, start, end) => {
    const first = skipSpace(source.bytes, start);
    if (first >= end || (end - first === 4 && source.view.getUint32(first) === 0x6e756c6c)) return;
    if (source.bytes[first] === OPEN_OBJECT && !source.check(start, end)) objects++;
    else others++;
  });
  return objects > 0 && objects >= others;
}

export interface JsonChunkOptions extends UnpackJsonOptions {
  /** The column's name, for messages and as the default prefix. */
  column?: string;
  /** The number of rows before this chunk, which errors and bad rows add to theirs. */
  rowOffset?: number;
  /** Gives exactly these columns and dtypes, which must cover the chunk's own summary. */
  schema?: JsonSchema;
}

export interface JsonChunkSummary {
  readonly summary: JsonSummary;
  /** How many documents were set aside. Each went to `onBadRow`; a notice goes only to `onNotice`. */
  readonly badRows: number;
}

export type JsonChunk = FlatColumns & JsonChunkSummary;

const CHUNK_OPTIONS = [...UNPACK_OPTIONS, 'column', 'rowOffset', 'schema'];

function scanChunk(call: string, column: Column, options: JsonChunkOptions): DocumentTable {
  checkOptions(call, options, CHUNK_OPTIONS);
  // A chunk with no value at all may have been read as numbers.
  const text = holdsText(column);
  if (!text && countPresent(column) > 0) throw notJsonText(options.column, dtypeOf(column));
  const documents = text ? column : gapsColumn('string', column.length);
  const table = new DocumentTable(documentOptions(options.column, options), textSize(documents));
  table.addColumn(documents, options.column, options.rowOffset ?? 0);
  if (options.onNotice) table.report();
  return table;
}

/**
 * Checks one chunk of a column of JSON text and lists its fields, without making columns.
 * @example const { summary } = summarizeJsonChunk(chunk, { column: 'data', rowOffset: 65536 });
 */
export function summarizeJsonChunk(column: Column, options: JsonChunkOptions = {}): JsonChunkSummary {
  const table = scanChunk('summarizeJsonChunk', column, options);
  return { summary: table.summary(), badRows: table.badCount };
}

/**
 * Unpacks one chunk of a column of JSON text. Under the `schema` merged from every chunk's summary, the
 * chunks end to end equal the whole input's result, with each number of a mixed field spelt as in its source.
 * @example const { names, columns } = unpackJsonChunk(chunk, { column: 'data', rowOffset: 65536, schema });
 */
export function unpackJsonChunk(column: Column, options: JsonChunkOptions = {}): JsonChunk {
  return scanChunk('unpackJsonChunk', column, options).finishChunk(options.schema);
}
