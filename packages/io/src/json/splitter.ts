import { JsonSource, MAX_VALUE_BYTES, skipSpace } from '@blockframe/json-normalize/kit';
import { checkUtf8, CR, inputError, joinBytes, LF } from '../decode.ts';
import { LAYOUT_BYTES, layoutOf, lineEnd, OPEN_LIST, OPEN_OBJECT } from './layout.ts';
import type { JsonLayout } from './layout.ts';

const SPACE = 32;
const QUOTE = 34;
const COMMA = 44;
const COLON = 58;
const BACKSLASH = 92;
const CLOSE_LIST = 93;
const CLOSE_OBJECT = 125;
const LOWER_N = 110;

/** The size limit of a document that holds the rows, and is not one itself. */
const MAX_WRAPPER_BYTES = 2 ** 30;

/** Whole documents of a JSON or NDJSON input. It is plain data, which a worker can be sent. */
export interface JsonBlock {
  /** Valid UTF-8. It may be a view of the input. */
  readonly bytes: Uint8Array;
  /** Three numbers for each document: its start, its end and the line on which it starts. */
  readonly bounds: Float64Array;
  /** The number of documents before this block. */
  readonly firstRow: number;
  /** Whether the rows are lists or single values, and not objects. */
  readonly bare: boolean;
  /** Whether the whole input is this one JSON object. */
  readonly only: boolean;
  readonly file?: string;
}

export interface SplitOptions {
  /** Whether the input is called NDJSON. The layout is recognised either way. */
  lines?: boolean;
  /** What messages call the input. */
  file?: string;
  /** Whether a document holds many rows, and so may be larger. */
  wrapped?: boolean;
  /** Skips recognising the layout. */
  layout?: JsonLayout;
}

class BoundsList {
  private numbers = new Float64Array(6);
  private used = 0;

  /** It grows by how many documents like those so far would fill `total` bytes, and at most 64 times. */
  add(start: number, end: number, line: number, total: number): void {
    const { used } = this;
    if (used === this.numbers.length) {
      const longer = new Float64Array(used * Math.min(Math.ceil(total / end) + 1, 64));
      longer.set(this.numbers);
      this.numbers = longer;
    }
    this.numbers[used] = start;
    this.numbers[used + 1] = end;
    this.numbers[used + 2] = line;
    this.used = used + 3;
  }

  finish(): Float64Array {
    return this.numbers.subarray(0, this.used);
  }
}

/**
 * Cuts a stream of UTF-8 into blocks of whole documents. It follows only quotes and brackets: the reader of a
 * block checks the grammar, so that one malformed document can be set aside.
 * @example const splitter = new JsonSplitter(); const blocks = [...splitter.push(bytes, true)];
 */
export class JsonSplitter {
  private readonly options: SplitOptions;
  private layout: JsonLayout | undefined;
  private pending: Uint8Array[] = [];
  private pendingBytes = 0;
  /** An unfinished document is scanned again only when it has doubled, which keeps the work linear. */
  private wanted: number;
  private line = 1;
  private rows = 0;
  private bare: boolean | undefined;
  private list: 'before' | 'opened' | 'after a comma' | 'closed' = 'before';
  /** The line breaks within the value that `valueEnd` last crossed. */
  private breaks = 0;

  constructor(options: SplitOptions = {}) {
    this.options = options;
    this.layout = options.layout;
    this.wanted = options.layout ? 0 : LAYOUT_BYTES;
  }

  /** Takes the next bytes, which it may keep, and yields a block if they complete one. */
  *push(chunk: Uint8Array, last: boolean): Generator<JsonBlock> {
    const { file, lines = false, wrapped } = this.options;
    const limit = wrapped ? MAX_WRAPPER_BYTES : MAX_VALUE_BYTES;
    if (chunk.length > 0) this.pending.push(chunk);
    this.pendingBytes += chunk.length;
    if (!last && this.pendingBytes < this.wanted) return;
    const bytes = joinBytes(this.pending);
    const layout = (this.layout ??= layoutOf(bytes, lines));
    const { line, rows } = this;
    const found = new BoundsList();
    let used = this.split(new JsonSource(bytes), last, found);
    let bounds = found.finish();
    const lone = layout !== 'list' && rows === 0 && bounds.length === 3;
    if (lone && !last) {
      // Whether another document follows decides how this one is read.
      bounds = new Float64Array(0);
      used = 0;
      this.line = line;
    }
    checkUtf8(bytes.subarray(0, used), file, line);
    const oversize = bytes.length > limit ? findOversize(bounds, limit) : -1;
    if (oversize >= 0 || bytes.length - used > limit) {
      const wayOut = wrapped
        ? 'Save its records as NDJSON'
        : 'If it holds the records, name their list with recordPath';
      const problem = `A JSON document does not end within ${limit / 2 ** 20} MiB. ${wayOut}.`;
      throw inputError('LIMIT_EXCEEDED', problem, { file, line: oversize >= 0 ? bounds[oversize + 2] : this.line });
    }
    this.pending = used < bytes.length ? [bytes.subarray(used)] : [];
    this.pendingBytes = bytes.length - used;
    this.wanted = Math.min(2 * this.pendingBytes, limit + 1);
    this.rows += bounds.length / 3;
    if (bounds.length > 0) {
      const first = bytes[bounds[0]];
      this.bare ??= layout === 'list' ? first !== OPEN_OBJECT && first !== LOWER_N : first === OPEN_LIST;
      const only = lone && !lines && first === OPEN_OBJECT;
      yield {
        bytes: bytes.subarray(0, used),
        bounds,
        firstRow: rows,
        bare: this.bare,
        only,
        file,
      };
    }
    if (layout === 'list') this.checkListEnd(bytes.subarray(used), last);
    else if (last && !lines && this.rows === 0) {
      throw inputError('BAD_JSON', 'There is no JSON: the input is empty. A table with no rows is [].', { file });
    }
  }

  private checkListEnd(rest: Uint8Array, last: boolean): void {
    const { file } = this.options;
    if (this.list === 'closed' && skipSpace(rest, 0) < rest.length) {
      const problem = 'There is more text after the JSON list has ended. Remove it, or join the lists.';
      throw inputError('BAD_JSON', problem, { file, line: this.line });
    }
    if (this.list !== 'closed' && last) {
      const problem = 'The JSON list never ends. The file is truncated, or a record lost a closing brace.';
      throw inputError('BAD_JSON', problem, { file, line: this.line });
    }
  }

  /** Adds the bounds of each whole document, and returns how many bytes need not be seen again. */
  private split(source: JsonSource, last: boolean, bounds: BoundsList): number {
    const { bytes, length } = source;
    const { layout } = this;
    for (let at = 0; ;) {
      for (; at < length; at++) {
        const byte = bytes[at];
        // The next chunk may start with the rest of this line break.
        if (byte === CR && at + 1 === length && !last) return at;
        if (byte === LF || (byte === CR && bytes[at + 1] !== LF)) this.line++;
        else if (byte !== SPACE && byte !== CR && byte !== 9) break;
      }
      if (at === length || this.list === 'closed') return at;
      if (layout === 'list' && (this.list === 'before' || (this.list === 'opened' && bytes[at] === CLOSE_LIST))) {
        this.list = this.list === 'before' ? 'opened' : 'closed';
        at++;
        continue;
      }
      const end = layout === 'lines' ? this.recordEnd(source, at) : this.valueEnd(source, at, layout === 'list');
      if (end === length && !last) return at;
      bounds.add(at, end, this.line, length);
      this.line += this.breaks;
      at = end;
      if (layout === 'list' && end < length) this.list = bytes[at++] === COMMA ? 'after a comma' : 'closed';
    }
  }

  /** A line that is an opening brace alone starts a pretty-printed document. */
  private recordEnd(source: JsonSource, start: number): number {
    const { bytes } = source;
    if (bytes[start] === OPEN_OBJECT && (bytes[start + 1] === LF || bytes[start + 1] === CR)) {
      return this.valueEnd(source, start, false);
    }
    this.breaks = 0;
    return lineEnd(source, start);
  }

  /**
   * In a list, the offset of the comma or bracket after the item; otherwise, of the document's end. Only the
   * kind of bracket that opened the value is counted, so that a lost one of the other kind harms no later row.
   */
  private valueEnd({ bytes, view, length }: JsonSource, start: number, inList: boolean): number {
    const open = bytes[start] === OPEN_LIST ? OPEN_LIST : OPEN_OBJECT;
    const close = open === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT;
    let depth = 0;
    let breaks = 0;
    let at = start;
    // 1 inside a string.
    let quoted = 0;
    for (; at < length; at++) {
      if (depth > 0) {
        // Four bytes at once, only counting quotes, until one of them needs a look.
        let quotes = 0;
        for (; at + 4 < length; at += 4) {
          const word = view.getInt32(at, true);
          const marks = marksIn(word);
          quotes ^= quotesIn(word) & ((marks & -marks) - 1);
          if (marks === 0) continue;
          at += (31 - Math.clz32(marks & -marks)) >> 3;
          break;
        }
        quoted ^= (Math.imul(quotes >>> 7, 0x01010101) >>> 24) & 1;
      }
      const byte = bytes[at];
      // No string holds a line break, so one ends a string whose quote was lost.
      if (byte === LF) quoted = 0;
      else if (byte === QUOTE) quoted ^= 1;
      else if (quoted) {
        if (byte === BACKSLASH && bytes[at + 1] !== LF) at++;
        continue;
      }
      if (byte === open) depth++;
      else if (depth === 0) {
        if (inList ? byte === COMMA || byte === CLOSE_LIST : byte === LF || byte === CR) break;
      } else if (byte === close && --depth === 0 && !inList) {
        at++;
        break;
      }
      if (byte > CR) continue;
      if (byte === LF && !inList && startsAfresh(bytes, at)) break;
      if (byte === LF || (byte === CR && bytes[at + 1] !== LF)) breaks++;
    }
    this.breaks = breaks;
    return Math.min(at, length);
  }
}

/** The top bit of the first byte that is a bracket, a backslash, a pipe or a line break is set, and no lower one. */
function marksIn(word: number): number {
  const folded = (word | 0x20202020) & 0x7f7f7f7f;
  return (((folded + 0x05050505) & ~(folded + 0x02020202)) | (word - 0x0e0e0e0e)) & ~word & 0x80808080;
}

/** The top bit of each byte that is a quote. */
function quotesIn(word: number): number {
  const others = word ^ 0x22222222;
  return ~(((others & 0x7f7f7f7f) + 0x7f7f7f7f) | others) & 0x80808080;
}

function findOversize(bounds: Float64Array, limit: number): number {
  for (let at = 0; at < bounds.length; at += 3) if (bounds[at + 1] - bounds[at] > limit) return at;
  return -1;
}

/** Whether the line after this break starts an object where the document before it cannot hold one. */
function startsAfresh(bytes: Uint8Array, at: number): boolean {
  if (bytes[at + 1] !== OPEN_OBJECT) return false;
  while (bytes[at] <= SPACE) at--;
  return bytes[at] !== COMMA && bytes[at] !== COLON && bytes[at] !== OPEN_LIST;
}
