import { MAX_JSON_DEPTH } from '@blockframe/core/kit';

export const NEWLINE = 10;
export const SPACE = 32;
export const QUOTE = 34;
export const COMMA = 44;
export const MINUS = 45;
export const POINT = 46;
export const ZERO = 48;
export const NINE = 57;
export const COLON = 58;
export const OPEN_LIST = 91;
export const BACKSLASH = 92;
export const CLOSE_LIST = 93;
export const LOWER_E = 101;
export const LOWER_F = 102;
export const LOWER_N = 110;
export const LOWER_T = 116;
export const OPEN_OBJECT = 123;
export const CLOSE_OBJECT = 125;
const PLUS = 43;
const LOWER_U = 117;
export const LOWER_CASE = 32;

// Bits of `JsonSource.seen`.
export const SAW_ESCAPE = 1;
export const SAW_LONE_SURROGATE = 2;
export const SAW_SPACE = 4;

/** Why a document was refused. It is no Error, because a stack trace would cost more than the document. */
export class Fault {
  readonly code: string;
  readonly cause: string;
  /** The offset of the offending byte, or -1. */
  at: number;

  constructor(code: string, cause: string, at: number = -1) {
    this.code = code;
    this.cause = cause;
    this.at = at;
  }
}

export const expected = (what: string, at: number): Fault => new Fault('BAD_JSON', `expected ${what}`, at);
export const tooDeep = (at: number): Fault =>
  new Fault('TOO_DEEP', `lists and objects are nested more than ${MAX_JSON_DEPTH} deep`, at);

export const isSpace = (byte: number): boolean => byte === SPACE || byte === NEWLINE || byte === 13 || byte === 9;

export function skipSpace(bytes: Uint8Array, at: number): number {
  while (at < bytes.length && isSpace(bytes[at])) at++;
  return at;
}

function skipDigits(bytes: Uint8Array, start: number): number {
  let at = start;
  while (bytes[at] >= ZERO && bytes[at] <= NINE) at++;
  if (at === start) throw expected('a digit', at);
  return at;
}

/** Skips what follows a number's whole part: a fraction, an exponent, both or neither. */
export function skipFraction(bytes: Uint8Array, at: number): number {
  if (bytes[at] === POINT) at = skipDigits(bytes, at + 1);
  if ((bytes[at] | LOWER_CASE) !== LOWER_E) return at;
  return skipDigits(bytes, bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
}

export function skipWord(bytes: Uint8Array, at: number, word: string): number {
  for (let i = 1; i < word.length; i++) if (bytes[at + i] !== word.charCodeAt(i)) throw expected('a value', at);
  return at + word.length;
}

/** The code unit of the four hexadecimal digits at `start`, or -1. */
export function codeUnitAt(bytes: Uint8Array, start: number): number {
  let unit = 0;
  for (let at = start; at < start + 4; at++) {
    const letter = bytes[at] | LOWER_CASE;
    if (bytes[at] >= ZERO && bytes[at] <= NINE) unit = 16 * unit + bytes[at] - ZERO;
    else if (letter >= 97 && letter <= LOWER_F) unit = 16 * unit + letter - 87;
    else return -1;
  }
  return unit;
}

/** The byte that a backslash and `letter` stand for, or -1. */
export function escapedByte(letter: number): number {
  if (letter === QUOTE || letter === BACKSLASH || letter === 47) return letter;
  if (letter === LOWER_N) return NEWLINE;
  return letter === LOWER_T ? 9 : letter === 114 ? 13 : letter === 98 ? 8 : letter === LOWER_F ? 12 : -1;
}

/**
 * Valid UTF-8 in which JSON is read. Each `skip` method checks the grammar, throws a Fault where it is broken,
 * and returns the offset after what it skipped. None knows where a document ends: the caller checks that.
 * @example new JsonSource(bytes).skipValue(0, 0)
 */
export class JsonSource {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly length: number;
  /** What the skipped text held, since the caller last cleared this. */
  seen = 0;
  /** Whether the last document checked was malformed. Many in a row could each run on through the others. */
  wary = false;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.length = bytes.length;
  }

  /** A copy of one document, ended by a byte that no token can hold, so that a scan cannot run past it. */
  isolate(start: number, end: number): JsonSource {
    const copy = new Uint8Array(end - start + 1);
    copy.set(this.bytes.subarray(start, end));
    return new JsonSource(copy);
  }

  /** `at` is the offset after the opening quote. */
  skipString(at: number): number {
    const { bytes, view } = this;
    const lastWord = this.length - 4;
    for (;;) {
      while (at <= lastWord) {
        // Four bytes at once. Flipping bit 1 puts the quote just above the control characters.
        const word = view.getInt32(at, true);
        const low = ((word ^ 0x02020202) - 0x21212121) | 0;
        const backslash = ((word ^ 0x5c5c5c5c) - 0x01010101) | 0;
        const stops = (low | backslash) & ~word & 0x80808080;
        if (stops !== 0) {
          at += (31 - Math.clz32(stops & -stops)) >> 3;
          break;
        }
        at += 4;
      }
      const byte = bytes[at];
      if (byte === QUOTE) return at + 1;
      if (byte === BACKSLASH) at = this.skipEscape(at);
      else if (byte >= SPACE) at++;
      else throw expected('a closing quote, or an escape for a control character', at);
    }
  }

  private skipEscape(at: number): number {
    const { bytes } = this;
    this.seen |= SAW_ESCAPE;
    if (escapedByte(bytes[at + 1]) >= 0) return at + 2;
    const unit = bytes[at + 1] === LOWER_U ? codeUnitAt(bytes, at + 2) : -1;
    if (unit < 0) throw expected('an escape such as \\n, \\\\ or \\u00e9', at);
    if (unit >> 11 !== 0x1b) return at + 6;
    const paired = unit < 0xdc00 && bytes[at + 6] === BACKSLASH && bytes[at + 7] === LOWER_U;
    if (paired && codeUnitAt(bytes, at + 8) >> 10 === 0x37) return at + 12;
    this.seen |= SAW_LONE_SURROGATE;
    return at + 6;
  }

  /** The offset of the next token. */
  token(at: number): number {
    if (this.bytes[at] > SPACE) return at;
    this.seen |= SAW_SPACE;
    return skipSpace(this.bytes, at);
  }

  /** From the end of a key to the start of its value. */
  skipColon(at: number): number {
    at = this.token(at);
    if (this.bytes[at] !== COLON) throw expected('a colon', at);
    return this.token(at + 1);
  }

  /** `depth` lists and objects enclose the value. */
  skipValue(at: number, depth: number): number {
    const { bytes } = this;
    const byte = bytes[at];
    if (byte === QUOTE) return this.skipString(at + 1);
    if (byte > ZERO && byte <= NINE) return skipFraction(bytes, skipDigits(bytes, at));
    if (byte === ZERO) return skipFraction(bytes, at + 1);
    if (byte === OPEN_LIST || byte === OPEN_OBJECT) return this.skipNested(at, depth);
    if (byte === MINUS) return skipFraction(bytes, bytes[at + 1] === ZERO ? at + 2 : skipDigits(bytes, at + 1));
    if (byte === LOWER_T) return skipWord(bytes, at, 'true');
    if (byte === LOWER_F) return skipWord(bytes, at, 'false');
    if (byte === LOWER_N) return skipWord(bytes, at, 'null');
    throw expected('a value', at);
  }

  skipNested(at: number, depth: number): number {
    if (depth >= MAX_JSON_DEPTH) throw tooDeep(at);
    const { bytes } = this;
    const close = bytes[at] === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT;
    at = this.token(at + 1);
    if (bytes[at] === close) return at + 1;
    for (;;) {
      if (close === CLOSE_OBJECT) {
        if (bytes[at] !== QUOTE) throw expected('a key in double quotes', at);
        at = this.skipColon(this.skipString(at + 1));
      }
      at = this.token(this.skipValue(at, depth + 1));
      if (bytes[at] === close) return at + 1;
      if (bytes[at] !== COMMA) throw expected(close === CLOSE_LIST ? 'a comma or ]' : 'a comma or }', at);
      at = this.token(at + 1);
    }
  }

  /** What is wrong with the one document between these offsets, if anything. */
  check(start: number, end: number): Fault | undefined {
    if (!this.wary && !this.faultIn(start, end)) return undefined;
    // A scan in place may run on into the next document, so the verdict comes from a copy.
    const fault = this.isolate(start, end).faultIn(0, end - start);
    if (fault) fault.at += start;
    this.wary = fault !== undefined;
    return fault;
  }

  private faultIn(start: number, end: number): Fault | undefined {
    try {
      const stop = this.skipValue(skipSpace(this.bytes, start), 0);
      const next = skipSpace(this.bytes, stop);
      return stop <= end && next >= end ? undefined : expected('the end of the document', next);
    } catch (fault) {
      if (fault instanceof Fault) return fault;
      throw fault;
    }
  }
}
