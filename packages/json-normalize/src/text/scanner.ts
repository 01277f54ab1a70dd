import { BIG_INTEGER, formatDouble, MAX_JSON_DEPTH, NumberParser, parseBigInteger } from '@blockframe/core/kit';
import { reduceList } from '../lists.ts';
import type { Field, Path, PathTree } from '../paths.ts';
import {
  BOOL,
  BROKEN_STRING,
  DECIMAL,
  ESCAPED_STRING,
  kindOfLongInteger,
  NEGATIVE_SHORT,
  NESTED,
  NULL,
  SHORT,
  STRING,
} from './kinds.ts';
import { Pool, sameBytes } from './pool.ts';
import { compactInto } from './rewrite.ts';
import { decodeKey, nextItem } from './spans.ts';
import {
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  expected,
  Fault,
  JsonSource,
  LOWER_CASE,
  LOWER_E,
  LOWER_F,
  LOWER_N,
  LOWER_T,
  MINUS,
  NINE,
  OPEN_LIST,
  OPEN_OBJECT,
  POINT,
  QUOTE,
  SAW_LONE_SURROGATE,
  SAW_SPACE,
  skipFraction,
  SPACE,
  tooDeep,
  ZERO,
} from './syntax.ts';
import type { Tape } from './tape.ts';

/** The most bytes that one key, or one value of a column, may have. */
export const MAX_VALUE_BYTES = 2 ** 28;

const SHORT_DIGITS = 9;

function checkSize(start: number, end: number): void {
  if (end - start <= MAX_VALUE_BYTES) return;
  throw new Fault('FIELD_TOO_LARGE', `a value is larger than ${MAX_VALUE_BYTES / 2 ** 20} MiB`, start);
}

/** Checks JSON text and writes its values to a tape. Each `scan` method returns the offset after its value. */
export class Scanner {
  tape: Tape;
  private readonly tree: PathTree;
  /** Each spelling of each key, with its closing quote, and the path that it leads to. */
  readonly keys: Pool;
  readonly keyPaths: Path[] = [];
  private compacted: JsonSource | undefined;

  constructor(tree: PathTree, tape: Tape) {
    this.tree = tree;
    this.tape = tape;
    this.keys = new Pool(tape.tiny);
  }

  scanObject(source: JsonSource, at: number, parent: Path): number {
    if (parent.depth >= MAX_JSON_DEPTH) throw tooDeep(at);
    const { bytes, view, length } = source;
    const { keys, tree, tape } = this;
    const { record } = tree;
    if (bytes[++at] <= SPACE) at = source.token(at);
    if (bytes[at] === CLOSE_OBJECT) return at + 1;
    let previous: Path | null = null;
    let path = parent.first;
    for (;;) {
      if (bytes[at++] !== QUOTE) throw expected('a key in double quotes', at - 1);
      // Keys mostly come in the order of the last document, and then one comparison reads and checks a key.
      if (path !== null && at + path.keySize <= length && sameBytes(view, at, keys.view, path.keyStart, path.keySize)) {
        at += path.keySize;
      } else {
        path = this.findKey(source, at, parent);
        at += path.keySize;
        if (previous === null) parent.first = path;
        else previous.next = path;
      }
      if (path.seenIn === record) throw new Fault('REPEATED_KEY', 'a key is repeated');
      path.seenIn = record;
      at = bytes[at] === COLON ? at + 1 : source.skipColon(at);
      if (bytes[at] <= SPACE) at = source.token(at);

      // The commonest value, a short integer with no sign, is read here without a call.
      const start = at;
      let byte = bytes[at];
      let value = 0;
      if (byte === ZERO) byte = bytes[++at];
      else for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) value = (Math.imul(value, 10) + byte - ZERO) | 0;
      if (at > start && at - start <= SHORT_DIGITS && byte !== POINT && (byte | LOWER_CASE) !== LOWER_E) {
        tape.push(tree.claim(path), SHORT, value);
      } else {
        at = this.scanValue(source, start, path);
        byte = bytes[at];
      }

      if (byte <= SPACE) byte = bytes[(at = source.token(at))];
      if (byte === CLOSE_OBJECT) return at + 1;
      if (byte !== COMMA) throw expected('a comma or }', at);
      if (bytes[++at] <= SPACE) at = source.token(at);
      previous = path;
      path = path.next;
    }
  }

  private findKey(source: JsonSource, start: number, parent: Path): Path {
    const { keys, keyPaths } = this;
    const end = source.skipString(start);
    checkSize(start, end);
    const id = keys.intern(parent.id, source.view, start, end);
    const path = keyPaths[id] ?? this.addKey(source, start, end, parent, id);
    path.keyStart = keys.offsets[id];
    path.keySize = end - start;
    return path;
  }

  private addKey(source: JsonSource, start: number, end: number, parent: Path, id: number): Path {
    const key = decodeKey(source.bytes, start, end - 1);
    return (this.keyPaths[id] = this.tree.child(parent, key));
  }

  scanValue(source: JsonSource, at: number, path: Path): number {
    const byte = source.bytes[at];
    if (byte === OPEN_OBJECT && path.opens) return this.scanObject(source, at, path);
    if (byte === OPEN_LIST && path.lists !== null) return this.scanList(source, at, path);
    return this.scanWhole(source, at, this.tree.claim(path), path.depth);
  }

  /** Takes any value as it is, into one field. */
  scanWhole(source: JsonSource, start: number, field: Field, depth: number): number {
    const byte = source.bytes[start];
    if (byte === QUOTE) return this.scanString(source, start + 1, field);
    if (byte === OPEN_LIST || byte === OPEN_OBJECT) return this.scanNested(source, start, field, depth);
    if (byte <= NINE) return this.scanNumber(source, start, field);
    const end = source.skipValue(start, depth);
    this.tape.push(field, byte === LOWER_T || byte === LOWER_F ? BOOL : NULL, byte === LOWER_T ? 1 : 0);
    return end;
  }

  private scanString(source: JsonSource, start: number, field: Field): number {
    source.seen = 0;
    const end = source.skipString(start);
    checkSize(start, end);
    const kind = source.seen === 0 ? STRING : source.seen & SAW_LONE_SURROGATE ? BROKEN_STRING : ESCAPED_STRING;
    this.tape.pushText(field, kind, source.view, start, end - 1);
    return end;
  }

  private scanNested(source: JsonSource, start: number, field: Field, depth: number): number {
    source.seen = 0;
    const end = source.skipNested(start, depth);
    checkSize(start, end);
    if ((source.seen & SAW_SPACE) === 0) {
      this.tape.pushText(field, NESTED, source.view, start, end);
      return end;
    }
    if (!this.compacted || this.compacted.length < end - start) {
      this.compacted = new JsonSource(new Uint8Array(2 * (end - start)));
    }
    const size = compactInto(this.compacted.bytes, 0, source.bytes, start, end);
    this.tape.pushText(field, NESTED, this.compacted.view, 0, size);
    return end;
  }

  private scanNumber({ bytes, view }: JsonSource, start: number, field: Field): number {
    const negative = bytes[start] === MINUS;
    const first = negative ? start + 1 : start;
    let at = first;
    let value = 0;
    if (bytes[at] === ZERO) at++;
    else for (; bytes[at] >= ZERO && bytes[at] <= NINE; at++) value = (Math.imul(value, 10) + bytes[at] - ZERO) | 0;
    if (at === first) throw expected(negative ? 'a digit' : 'a value', at);
    const end = skipFraction(bytes, at);
    const whole = end === at && !(negative && bytes[first] === ZERO);
    const { tape } = this;
    if (whole && at - first <= SHORT_DIGITS) {
      tape.push(field, negative ? NEGATIVE_SHORT : SHORT, negative ? -value : value);
    } else {
      // The digits are kept, since a later value may yet make this a `json` column.
      checkSize(start, end);
      tape.push(
        field,
        whole ? kindOfLongInteger(bytes, first, at, negative) : DECIMAL,
        tape.pool.push(view, start, end),
      );
    }
    return end;
  }

  /** Gives each item of a list a path of its own. */
  scanItems(source: JsonSource, at: number, parent: Path): number {
    if (parent.depth >= MAX_JSON_DEPTH) throw tooDeep(at);
    const { bytes } = source;
    at = source.token(at + 1);
    if (bytes[at] === CLOSE_LIST) return at + 1;
    for (let position = 0; ; position++) {
      at = source.token(this.scanValue(source, at, this.tree.item(parent, position)));
      if (bytes[at] === CLOSE_LIST) return at + 1;
      if (bytes[at] !== COMMA) throw expected('a comma or ]', at);
      at = source.token(at + 1);
    }
  }

  /** Gives each item of a valid list a row, and returns how many there are. */
  scanRows(source: JsonSource, start: number, field: Field): number {
    const { bytes } = source;
    let count = 0;
    for (let at = source.token(start + 1); bytes[at] !== CLOSE_LIST; count++) {
      at = nextItem(source, this.scanWhole(source, at, field, 0));
      this.tape.endRow();
    }
    return count;
  }

  private scanList(source: JsonSource, start: number, path: Path): number {
    const end = source.skipNested(start, path.depth);
    let items: unknown[] | undefined;
    for (const mode of path.lists!) {
      if (mode === 'spread') this.scanItems(source, start, path);
      else if (mode === 'keep') this.scanNested(source, start, this.tree.claim(path), path.depth);
      else {
        items ??= listItems(source, start);
        this.pushComputed(this.tree.claim(this.tree.reduction(path, mode)), reduceList(items, mode, path.name));
      }
    }
    return end;
  }

  private pushComputed(field: Field, value: number | bigint): void {
    if (value !== value) return this.tape.push(field, NULL, 0);
    if (typeof value === 'number' && Object.is(value, value & 0xfffffff)) return this.tape.push(field, SHORT, value);
    const text = typeof value === 'bigint' ? String(value) : formatDouble(value).replace('Infinity', '1e999');
    if (!this.compacted || this.compacted.length <= text.length) {
      this.compacted = new JsonSource(new Uint8Array(2 * text.length));
    }
    for (let i = 0; i < text.length; i++) this.compacted.bytes[i] = text.charCodeAt(i);
    this.compacted.bytes[text.length] = 0;
    this.scanNumber(this.compacted, 0, field);
  }
}

const parser = /* @__PURE__ */ new NumberParser();

/** The items of a valid list as a reduction needs them: `false` stands for any that is neither a number nor null. */
function listItems(source: JsonSource, open: number): unknown[] {
  const { bytes } = source;
  const items: unknown[] = [];
  for (let start = source.token(open + 1); bytes[start] !== CLOSE_LIST;) {
    const end = source.skipValue(start, 0);
    if (bytes[start] === QUOTE || bytes[start] > NINE) items.push(bytes[start] === LOWER_N ? null : false);
    else
      items.push(parser.parse(bytes, start, end) === BIG_INTEGER ? parseBigInteger(bytes, start, end) : parser.value);
    start = nextItem(source, end);
  }
  return items;
}
