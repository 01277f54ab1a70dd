import {
  BlockframeError,
  layoutOf,
  presentRows,
  quote,
  takeValues,
  textByteLength,
  TextCursor,
} from '@blockframe/core/kit';
import type { Column, Text, TextChunk } from '@blockframe/core/kit';
import type { JsonChunk } from './chunks.ts';
import { BadRows } from './faults.ts';
import type { DocumentPlace } from './faults.ts';
import { flattenSettings } from './options.ts';
import type { BadRowOptions, FlattenOptions } from './options.ts';
import type { FlatColumns } from './paths.ts';
import { addSpan, checkNoMeta, RecordWalker, SPAN_INSPECTOR, SpanCollector } from './record-path.ts';
import type { RecordPathOptions } from './record-path.ts';
import { mergeJsonSummaries } from './schema.ts';
import type { JsonSchema, JsonSummary } from './schema.ts';
import { TextFlattener } from './text/flattener.ts';
import type { RowForm } from './text/flattener.ts';
import type { Documents } from './text/short-cut.ts';
import type { JsonSpan } from './text/spans.ts';
import { Fault, JsonSource, skipSpace } from './text/syntax.ts';

export interface DocumentOptions extends FlattenOptions, RecordPathOptions, Omit<BadRowOptions, 'errors'> {
  /** `'ignore'` leaves a gap for an absent meta key; `'coerce'` sets malformed documents aside. */
  errors?: 'raise' | 'ignore' | 'coerce';
}

/**
 * Turns JSON documents into columns; readers are built on it. It does not check for unknown options.
 * @example const table = new DocumentTable({}, 0); table.addColumn(column, 'data', 0); table.finish()
 */
export class DocumentTable {
  private readonly flattener: TextFlattener;
  private readonly walker: RecordWalker<JsonSpan> | undefined;
  private readonly badRows: BadRows;

  constructor(options: DocumentOptions, expectedBytes: number, form: RowForm = 'object') {
    checkNoMeta(options);
    const { errors, onBadRow, onNotice, recordPath, recordPrefix = '' } = options;
    const settings = flattenSettings(options, recordPrefix);
    const flattener = new TextFlattener(settings, recordPath === undefined ? form : 'item', expectedBytes);
    this.flattener = flattener;
    this.badRows = new BadRows({ errors: errors === 'ignore' ? 'raise' : errors, onBadRow, onNotice });
    if (recordPath === undefined) return;
    this.walker = new RecordWalker(
      options,
      SPAN_INSPECTOR,
      () => new SpanCollector(0),
      (record) => addSpan(flattener, record),
    );
  }

  private add(source: JsonSource, start: number, end: number): Fault | undefined {
    if (!this.walker) return this.flattener.add(source, start, end);
    try {
      return source.check(start, end) ?? void this.walker.add({ source, start: skipSpace(source.bytes, start), end });
    } catch (fault) {
      if (fault instanceof Fault) return fault;
      throw fault;
    }
  }

  /**
   * Adds documents `from` up to `to`. A fault is thrown as an error at `placeOf` its document; under
   * `errors: 'coerce'` a malformed document is set aside, and leaves a row of gaps if `keepRow`.
   */
  addAll(
    documents: Documents,
    from: number,
    to: number,
    placeOf: (i: number) => DocumentPlace,
    keepRow: boolean,
  ): void {
    const { source, bounds, stride } = documents;
    for (let i = from; i < to; i++) {
      if (!this.walker && (i = this.flattener.addFamiliar(documents, i, to)) === to) break;
      // As small integers, or the scanner would be compiled for doubles.
      const start = bounds[stride * i] | 0;
      const end = bounds[stride * i + 1] | 0;
      const fault = this.add(source, start, end);
      if (!fault) continue;
      this.badRows.reject(fault, placeOf(i), { source, start, end });
      if (keepRow) this.addGaps(1);
    }
  }

  private addGaps(count: number): void {
    for (let i = 0; i < count && !this.walker; i++) this.flattener.addGap();
  }

  /** Adds a row for each row of a text column. A gap, or a document that is set aside, gives a row of gaps. */
  addColumn(column: Column, name: string | undefined, rowOffset: number): void {
    const rows = column.presence && presentRows(column.presence);
    let nextRow = 0;
    let firstEntry = 0;
    for (const { bytes, offsets } of textChunks(column)) {
      const count = offsets.length - 1;
      const documents: Documents = { source: new JsonSource(bytes), bounds: offsets, stride: 1, count };
      const rowOf = (i: number): number => (rows ? rows[firstEntry + i] : firstEntry + i);
      const placeOf = (i: number): DocumentPlace => ({ row: rowOffset + rowOf(i), column: name });
      for (let from = 0, to; from < count; from = to) {
        to = rows ? from + 1 : count;
        while (to < count && rowOf(to) === rowOf(to - 1) + 1) to++;
        this.addGaps(rowOf(from) - nextRow);
        this.addAll(documents, from, to, placeOf, true);
        nextRow = rowOf(to - 1) + 1;
      }
      firstEntry += count;
    }
    this.addGaps(column.length - nextRow);
  }

  /** The number of documents set aside. */
  get badCount(): number {
    return this.badRows.count;
  }

  /** The fields found, without the meta values. No document may be added afterwards. */
  summary(): JsonSummary {
    return this.flattener.summary();
  }

  /** Delivers the notice of the documents set aside, if there were any. */
  report(): void {
    this.badRows.report();
  }

  /** The columns of one chunk of an input: those of `schema`, or else those that the chunk calls for. */
  finishChunk(schema?: JsonSchema): JsonChunk {
    const summary = this.summary();
    const flat = this.flattener.finish(schema ?? mergeJsonSummaries([summary], { maxColumns: Infinity }));
    return { ...flat, summary, badRows: this.badCount };
  }

  /** The columns of a whole input. */
  finish(): FlatColumns {
    const flat = this.flattener.finish();
    return this.walker ? this.walker.finish(flat) : flat;
  }
}

/** A dictionary is spelt out this many rows at a time. */
const DECODED_ROWS = 1024;

/** The text of a column's entries, in order. */
function* textChunks({ values, codes }: Column): Generator<TextChunk> {
  if (!codes) return yield* (values as Text).chunks;
  for (let at = 0; at < codes.length; at += DECODED_ROWS) {
    yield* takeValues(values as Text, codes.subarray(at, at + DECODED_ROWS)).chunks;
  }
}

export const holdsText = (column: Column): boolean => layoutOf(column) === 'text' && !column.custom;

export function notJsonText(name: string | null | undefined, dtype: string): BlockframeError {
  const message = `${name == null ? 'The Series' : `Column ${quote(name)}`} holds ${dtype} values, not JSON text or records.`;
  return new BlockframeError('BAD_DTYPE', message, { column: name ?? undefined });
}

/** About how many bytes the rows of a text column hold. */
export function textSize({ values, codes }: Column): number {
  const size = textByteLength(values as Text);
  return codes && size > 0 ? (size * codes.length) / values.length : size;
}

/** Visits, in order, the rows of a text column that have a value. */
export function forEachText(
  { values, codes, presence }: Column,
  visit: (source: JsonSource, start: number, end: number, row: number) => void,
): void {
  const rows = presence && presentRows(presence);
  const cursor = new TextCursor(values as Text);
  const count = (codes ?? values).length;
  let source = new JsonSource(cursor.bytes);
  for (let entry = 0; entry < count; entry++) {
    cursor.seek(codes ? codes[entry] : entry);
    if (cursor.bytes !== source.bytes) source = new JsonSource(cursor.bytes);
    visit(source, cursor.start, cursor.end, rows ? rows[entry] : entry);
  }
}
