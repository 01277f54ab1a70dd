import { BlockframeError, daysFromCivil, daysInMonth, MS_PER_DAY, quote } from '@blockframe/core/kit';

/** What `IsoDateParser` and `DateFormat` have in common. */
export interface DateParser {
  /** Whole milliseconds since 1970, and the nanoseconds past them, of the last date that was read. */
  ms: number;
  nanos: number;
  parse(bytes: Uint8Array, start: number, end: number): boolean;
}

const MONTHS = 'january february march april may june july august september october november december';
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday';
const SHORTHANDS: Readonly<Record<string, string>> = {
  '%F': '%Y-%m-%d',
  '%T': '%H:%M:%S',
  '%R': '%H:%M',
  '%D': '%m/%d/%y',
};

const YEAR = 0;
const MONTH = 1;
const DAY = 2;
const HOUR = 3;
const MINUTE = 4;
const SECOND = 5;
const NANOS = 6;
const OFFSET = 7;
const AFTERNOON = 8;
const DAY_OF_YEAR = 9;
const IGNORED = 10;

const SPACE = 32;
const LOWER_CASE = 32;

/** Reads one part of a date from `at` into `fields`, and returns where it ends, or -1. */
type Step = (bytes: Uint8Array, at: number, end: number, fields: Int32Array) => number;

const digits =
  (field: number, fewest: number, most: number, min: number, max: number): Step =>
  (bytes, at, end, fields) => {
    const start = at;
    let value = 0;
    for (; at < end && at - start < most && (bytes[at] - 48) >>> 0 < 10; at++) {
      // In 2021131 the month is 1, since 13 is none.
      if (at - start >= fewest && value * 10 + bytes[at] - 48 > max) break;
      value = value * 10 + bytes[at] - 48;
    }
    fields[field] = value;
    return at - start < fewest || value < min || value > max ? -1 : at;
  };

/** One of the words in any case, whole or by its first three letters. The field counts from 1. */
function oneOf(field: number, list: string): Step {
  const words = list.split(' ');
  return (bytes, at, end, fields) => {
    for (let i = 0; i < words.length; i++) {
      const word = words[i];
      let size = 0;
      while (size < word.length && at + size < end && (bytes[at + size] | LOWER_CASE) === word.charCodeAt(size)) size++;
      if (size < Math.min(word.length, 3)) continue;
      fields[field] = i + 1;
      return at + (size === word.length ? size : 3);
    }
    return -1;
  };
}

/** Runs a step, then corrects the fields given how many bytes it took. */
const then =
  (step: Step, correct: (fields: Int32Array, size: number) => void): Step =>
  (bytes, at, end, fields) => {
    const next = step(bytes, at, end, fields);
    if (next >= 0) correct(fields, next - at);
    return next;
  };

function offset(): Step {
  const hours = digits(OFFSET, 2, 2, 0, 23);
  const minutes = digits(IGNORED, 2, 2, 0, 59);
  const named = oneOf(IGNORED, 'utc gmt z');
  return (bytes, at, end, fields) => {
    if (at === end || (bytes[at] !== 43 && bytes[at] !== 45)) return named(bytes, at, end, fields);
    const afterHours = hours(bytes, at + 1, end, fields);
    if (afterHours < 0) return -1;
    const afterMinutes = minutes(bytes, afterHours + Number(bytes[afterHours] === 58), end, fields);
    fields[OFFSET] = (bytes[at] === 45 ? -1 : 1) * (60 * fields[OFFSET] + (afterMinutes < 0 ? 0 : fields[IGNORED]));
    return afterMinutes < 0 ? afterHours : afterMinutes;
  };
}

const spaces: Step = (bytes, at, end) => {
  if (at === end || bytes[at] !== SPACE) return -1;
  while (at < end && bytes[at] === SPACE) at++;
  return at;
};

const DIRECTIVES: Readonly<Record<string, () => Step>> = {
  Y: () => digits(YEAR, 4, 4, 0, 9999),
  y: () => then(digits(YEAR, 2, 2, 0, 99), (fields) => (fields[YEAR] += fields[YEAR] < 69 ? 2000 : 1900)),
  m: () => digits(MONTH, 1, 2, 1, 12),
  b: () => oneOf(MONTH, MONTHS),
  B: () => oneOf(MONTH, MONTHS),
  d: () => digits(DAY, 1, 2, 1, 31),
  j: () => digits(DAY_OF_YEAR, 1, 3, 1, 366),
  a: () => oneOf(IGNORED, WEEKDAYS),
  A: () => oneOf(IGNORED, WEEKDAYS),
  H: () => digits(HOUR, 1, 2, 0, 23),
  I: () => digits(HOUR, 1, 2, 1, 12),
  p: () => oneOf(AFTERNOON, 'am pm'),
  M: () => digits(MINUTE, 1, 2, 0, 59),
  S: () => digits(SECOND, 1, 2, 0, 59),
  f: () => then(digits(NANOS, 1, 9, 0, 999_999_999), (fields, size) => (fields[NANOS] *= 10 ** (9 - size))),
  z: offset,
  Z: () => oneOf(IGNORED, 'utc gmt'),
};

function stepsOf(token: string): Step[] {
  if (token.startsWith(' ')) return [spaces];
  if (token[0] !== '%' || token === '%%') {
    const literal = new TextEncoder().encode(token === '%%' ? '%' : token);
    return Array.from(
      literal,
      (byte): Step =>
        (bytes, at, end) =>
          at < end && bytes[at] === byte ? at + 1 : -1,
    );
  }
  if (Object.hasOwn(DIRECTIVES, token.slice(1))) return [DIRECTIVES[token[1]]()];
  const known = [...Object.keys(DIRECTIVES).map((letter) => `%${letter}`), ...Object.keys(SHORTHANDS)].join(' ');
  throw new BlockframeError('BAD_OPTION', `format has no directive ${quote(token)}. It takes: ${known} %%.`);
}

/** Reads dates in a strptime format, with English names. A day that its month lacks is refused. */
export class DateFormat implements DateParser {
  ms = 0.5;
  nanos = 0;
  private readonly steps: readonly Step[];
  private readonly fields = new Int32Array(IGNORED + 1);

  constructor(format: string) {
    const tokens = format.replace(/%./g, (token) => SHORTHANDS[token] ?? token).match(/%.?| +|[^% ]+/gs) ?? [];
    this.steps = tokens.flatMap(stepsOf);
  }

  parse(bytes: Uint8Array, start: number, end: number): boolean {
    const { fields, steps } = this;
    for (let field = HOUR; field < IGNORED; field++) fields[field] = 0;
    fields[YEAR] = 1900;
    fields[MONTH] = fields[DAY] = 1;
    let at = start;
    for (let i = 0; i < steps.length && at >= 0; i++) at = steps[i](bytes, at, end, fields);
    const year = fields[YEAR];
    if (at !== end || fields[DAY] > daysInMonth(year, fields[MONTH])) return false;
    if (fields[DAY_OF_YEAR] > 337 + daysInMonth(year, 2) || (fields[AFTERNOON] === 1 && fields[HOUR] > 12))
      return false;
    const days = fields[DAY_OF_YEAR]
      ? daysFromCivil(year, 1, fields[DAY_OF_YEAR])
      : daysFromCivil(year, fields[MONTH], fields[DAY]);
    const hour = fields[AFTERNOON] ? (fields[HOUR] % 12) + 12 * (fields[AFTERNOON] - 1) : fields[HOUR];
    const seconds = (hour * 60 + fields[MINUTE] - fields[OFFSET]) * 60 + fields[SECOND];
    this.nanos = fields[NANOS] % 1_000_000;
    this.ms = days * MS_PER_DAY + seconds * 1000 + (fields[NANOS] - this.nanos) / 1_000_000;
    return true;
  }
}

/** The first of several parsers that takes the text. The one that took the last is tried first. */
export class AnyFormat implements DateParser {
  ms = 0.5;
  nanos = 0;
  private readonly parsers: DateParser[];

  constructor(parsers: readonly DateParser[]) {
    this.parsers = [...parsers];
  }

  parse(bytes: Uint8Array, start: number, end: number): boolean {
    const { parsers } = this;
    for (let i = 0; i < parsers.length; i++) {
      const parser = parsers[i];
      if (!parser.parse(bytes, start, end)) continue;
      parsers[i] = parsers[0];
      parsers[0] = parser;
      this.ms = parser.ms;
      this.nanos = parser.nanos;
      return true;
    }
    return false;
  }
}
