import type { Notice } from '@blockframe/core';
import {
  BlockframeError,
  cellName,
  checkChoice,
  decodeUtf8,
  deliverNotices,
  escapeControls,
  quote,
} from '@blockframe/core/kit';
import type { BadRow, BadRowOptions } from './options.ts';
import type { JsonSpan } from './text/spans.ts';
import { NEWLINE } from './text/syntax.ts';
import type { Fault } from './text/syntax.ts';

/** Where a document came from. */
export interface DocumentPlace {
  row: number;
  column?: string;
  file?: string;
  /** The line of the file on which the document starts. */
  line?: number;
}

const MALFORMED = ['BAD_JSON', 'NOT_AN_OBJECT', 'TOO_DEEP'];
const EXCERPT_BYTES = 24;

/** The cause with its position in the document, and how many lines into the document that is. */
function locate({ cause, at }: Fault, { source: { bytes }, start, end }: JsonSpan): { cause: string; lines: number } {
  if (at < 0) return { cause, lines: 0 };
  let lines = 0;
  let position = 0;
  for (let i = start; i < Math.min(at, end); i++) {
    if (bytes[i] === NEWLINE) lines++;
    if ((bytes[i] & 0xc0) !== 0x80) position++;
  }
  let stop = Math.min(at + EXCERPT_BYTES, end);
  while (stop < end && (bytes[stop] & 0xc0) === 0x80) stop++;
  const found = at >= end ? 'where the text ends' : `at ${quote(decodeUtf8(bytes, at, stop))}`;
  return { cause: `${cause} (position ${position}, ${found})`, lines };
}

export function documentError(fault: Fault, place: DocumentPlace, span?: JsonSpan): BlockframeError {
  const { cause, lines } = span ? locate(fault, span) : { cause: fault.cause, lines: 0 };
  const { row, column, file } = place;
  const line = place.line === undefined ? undefined : place.line + lines;
  const where =
    line === undefined
      ? cellName(column, row)
      : `${file ? `${escapeControls(file)}, line` : 'Line'} ${line}, row ${row}`;
  const wayOut =
    span && MALFORMED.includes(fault.code) ? " Mend it, or pass errors: 'coerce' to set such rows aside." : '';
  const lead = fault.code === 'BAD_JSON' ? 'invalid JSON: ' : '';
  return new BlockframeError(fault.code, `${where}: ${lead}${cause}.${wayOut}`, { ...place, line });
}

/** Throws for a refused document or, under `errors: 'coerce'`, sets a malformed one aside. */
export class BadRows {
  count = 0;
  private first: BadRow | undefined;
  private readonly options: BadRowOptions;

  constructor(options: BadRowOptions) {
    checkChoice('errors', options.errors ?? 'raise', ['raise', 'coerce']);
    this.options = options;
  }

  reject(fault: Fault, place: DocumentPlace, span: JsonSpan): void {
    if (this.options.errors !== 'coerce' || !MALFORMED.includes(fault.code)) throw documentError(fault, place, span);
    const { row, line, column } = place;
    const bad: BadRow = {
      row,
      text: decodeUtf8(span.source.bytes, span.start, span.end),
      cause: locate(fault, span).cause,
    };
    if (line !== undefined) bad.line = line;
    if (column !== undefined) bad.column = column;
    this.first ??= bad;
    this.count++;
    this.options.onBadRow?.(bad);
  }

  /** Delivers the count. With no handler for the rows or for notices, that is a warning on the console. */
  report(): void {
    if (!this.first) return;
    const { row, line, column, cause } = this.first;
    const counted = this.count === 1 ? '1 malformed JSON document was' : `${this.count} malformed JSON documents were`;
    const notice: Notice = {
      code: 'BAD_ROWS',
      message: `${counted} set aside. The first, ${line === undefined ? `row ${row}` : `on line ${line}`}: ${cause}.`,
      column,
      line,
      option: 'onBadRow',
      ambiguous: !this.options.onBadRow,
    };
    deliverNotices([notice], this.options.onNotice);
  }
}
