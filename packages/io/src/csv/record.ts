import { decodeUtf8 } from '@blockframe/core/kit';
import { CR, LF } from '../decode.ts';

export const SPACE = 32;
export const TAB = 9;
/** Stands for a mark that a dialect lacks. No valid UTF-8 has this byte. */
export const NO_MARK = 255;

export const isBlank = (byte: number): boolean => byte === SPACE || byte === TAB;

/** How a file's bytes divide into fields. The marks are bytes. */
export interface Dialect {
  readonly sep: number;
  readonly quote: number;
  readonly comment: number;
  /** A space after a separator belongs to the separator. */
  readonly spaced: boolean;
  /** Every field is quoted, so `""` is how a gap is written. */
  readonly allQuoted: boolean;
}

export type QuoteFault = 'UNCLOSED_QUOTE' | 'STRAY_QUOTE';

export const QUOTE_FAULTS: Readonly<Record<QuoteFault, string>> = {
  UNCLOSED_QUOTE:
    'A quote opens a field and never closes. If the file is not truncated, close it, or pass quotechar: null.',
  STRAY_QUOTE:
    'Text follows the closing quote of a field. Double each quote inside a quoted field, or pass quotechar: null.',
};

/** The definition of a CSV record. A quote is special only at the start of a field. */
export class RecordReader {
  /** The start and end of each field, quotes included. */
  readonly bounds: number[] = [];
  count = 0;
  /** The number of fields up to the last one that has text. */
  extent = 0;
  /** Whether every field is a gap. */
  empty = false;
  /** Whether the line has nothing but blanks or a comment. */
  blank = false;
  fault: QuoteFault | undefined = undefined;
  /** Where the record ends, and where the next one starts. */
  end = 0;
  next = 0;
  /** The line ends from this record to the next. */
  lineEnds = 0;
  private readonly dialect: Dialect;
  private readonly most: number;

  /** Only the bounds of the first `most` fields are kept. */
  constructor(dialect: Dialect, most: number) {
    this.dialect = dialect;
    this.most = most;
  }

  /** Reads the record at `start`. False if it may go on past `limit`, which it cannot when `final`. */
  read(bytes: Uint8Array, start: number, limit: number, final: boolean): boolean {
    const { sep, quote, comment, spaced, allQuoted } = this.dialect;
    this.count = this.extent = this.lineEnds = 0;
    this.empty = true;
    this.fault = undefined;
    let at = start;
    for (;;) {
      const first = at;
      const quoted = at < limit && bytes[at] === quote;
      if (quoted) at = this.skipQuoted(bytes, at + 1, limit);
      const closed = at;
      for (; at < limit; at++) {
        const byte = bytes[at];
        if (byte === sep || byte === LF || byte === CR || byte === comment) break;
        if (quoted && !isBlank(byte)) this.fault ??= 'STRAY_QUOTE';
      }
      const last = quoted ? closed : at;
      if (this.count < this.most) {
        this.bounds[2 * this.count] = first;
        this.bounds[2 * this.count + 1] = last;
      }
      this.count++;
      if (last - first > (quoted ? 2 : 0)) this.extent = this.count;
      if (last - first > (quoted && allQuoted ? 2 : 0)) this.empty = false;
      if (at === limit || bytes[at] !== sep) break;
      at++;
      if (spaced && at < limit && bytes[at] === SPACE) at++;
    }
    let filled = start;
    while (filled < at && isBlank(bytes[filled])) filled++;
    this.blank = this.count === 1 && filled === at;
    while (at < limit && bytes[at] !== LF && bytes[at] !== CR) at++;
    this.end = at;
    if (!final && (at === limit || (at + 1 === limit && bytes[at] === CR))) return false;
    this.next = at === limit ? at : at + (bytes[at] === CR && at + 1 < limit && bytes[at + 1] === LF ? 2 : 1);
    this.lineEnds++;
    return true;
  }

  private skipQuoted(bytes: Uint8Array, at: number, limit: number): number {
    const { quote } = this.dialect;
    for (; at < limit; at++) {
      const byte = bytes[at];
      if (byte === quote) {
        if (at + 1 === limit || bytes[at + 1] !== quote) return at + 1;
        at++;
      } else if (byte === CR || (byte === LF && bytes[at - 1] !== CR)) this.lineEnds++;
    }
    this.fault = 'UNCLOSED_QUOTE';
    return limit;
  }
}

/** A field's text, without its quotes. */
export function fieldText(bytes: Uint8Array, start: number, end: number, quote: number): string {
  if (start === end || bytes[start] !== quote) return decodeUtf8(bytes, start, end);
  const mark = String.fromCharCode(quote);
  return decodeUtf8(bytes, start + 1, end - 1)
    .split(mark + mark)
    .join(mark);
}
