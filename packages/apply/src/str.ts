import type { Frame, OpenSchema, Series, SeriesData } from '@blockframe/core';
import {
  BlockframeError,
  checkChoice,
  checkInteger,
  checkOptions,
  columnFromValues,
  countPresent,
  fillGaps,
  gapsColumn,
  isWellFormed,
  makeColumn,
  makeFrame,
  makeSeries,
  mapValues,
  quote,
  withColumn,
} from '@blockframe/core/kit';
import type { Column, Text, ValueDtype } from '@blockframe/core/kit';
import { accessedColumn } from './accessor.ts';
import type { Callback } from './callback.ts';
import { runJob, valueJob } from './jobs.ts';
import {
  codePointCounts,
  findBytes,
  flipAsciiCase,
  isAscii,
  needsEscapes,
  replaceBytes,
  sliceCodePoints,
  stripCharacters,
} from './text-bytes.ts';

/** A string is matched literally; pass a RegExp for a pattern. */
export type Pattern = string | RegExp;

export interface SplitOptions {
  /** The most splits; the rest stays in the last part. */
  n?: number;
  /** Gives a frame with the columns "0", "1", ... in place of lists. */
  expand?: boolean;
}

function checkText(what: string, value: unknown): string {
  if (typeof value === 'string' && isWellFormed(value)) return value;
  throw new BlockframeError('BAD_INPUT', `${what} must be well-formed text, not ${quote(value)}.`);
}

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);
const isLiteral = (pattern: unknown): pattern is string => typeof pattern === 'string' && pattern !== '';

/** Reserving room for a longer replacement at every byte would waste memory. */
const SHORT_REPLACEMENT = 16;

/** A RegExp of our own, so that neither the caller's `lastIndex` nor its flags `g` and `y` carry from row to row. */
function toRegExp(pattern: Pattern, flags: string): RegExp {
  if (pattern instanceof RegExp)
    return new RegExp(pattern, [...new Set(pattern.flags.replace(/[gy]/g, '') + flags)].join(''));
  return new RegExp(checkText('The pattern', pattern).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), `u${flags}`);
}

function splitAtMost(text: string, separator: RegExp, most: number): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const { index, 0: match } of text.matchAll(separator)) {
    if (parts.length === most) break;
    if (match === '' && (index === from || index === text.length)) continue;
    parts.push(text.slice(from, index));
    from = index + match.length;
  }
  parts.push(text.slice(from));
  return parts;
}

function splitter(separator: Pattern | undefined, most: number): (text: string) => string[] {
  const pattern = toRegExp(separator ?? /\s+/, 'g');
  if (isLiteral(separator) && most === Infinity) return (text) => text.split(separator);
  if (separator !== undefined) return (text) => splitAtMost(text, pattern, most);
  return (text) => {
    const parts = splitAtMost(text.trimStart(), pattern, most);
    return parts.at(-1) === '' ? parts.slice(0, -1) : parts;
  };
}

/**
 * Text operations, each run once for every distinct value of a dictionary. Positions count code points.
 * @example df.col('name').str.strip().str.lower()
 */
export class StringAccessor<P = unknown> {
  private readonly series: SeriesData;

  constructor(series: SeriesData) {
    this.series = withColumn(series, accessedColumn(series, 'str', 'string', "astype('string')"));
  }

  /** In lower case. @example s.str.lower() */
  lower(): Series<string, P> {
    return this.changeCase('A', (text) => text.toLowerCase());
  }

  /** In upper case. @example s.str.upper() */
  upper(): Series<string, P> {
    return this.changeCase('a', (text) => text.toUpperCase());
  }

  /** The first character in upper case and the rest in lower. @example s.str.capitalize() */
  capitalize(): Series<string, P> {
    return this.fromStrings('string', (text) => text.toLowerCase().replace(/^./su, (first) => first.toUpperCase()));
  }

  /** Each run of letters capitalized. @example s.str.title() */
  title(): Series<string, P> {
    const word = /(\p{L})([\p{L}\p{M}]*)/gu;
    return this.fromStrings('string', (text) =>
      text.toLowerCase().replace(word, (_, first: string, rest: string) => first.toUpperCase() + rest),
    );
  }

  /** Trims white space, or any of `characters`, from both ends. @example s.str.strip() */
  strip(characters?: string): Series<string, P> {
    return this.stripSide('both', characters);
  }

  /** Trims the start. @example s.str.lstrip('0') */
  lstrip(characters?: string): Series<string, P> {
    return this.stripSide('left', characters);
  }

  /** Trims the end. @example s.str.rstrip('/') */
  rstrip(characters?: string): Series<string, P> {
    return this.stripSide('right', characters);
  }

  /** The length. @example s.str.len() */
  len(): Series<number, P> {
    return this.fromBytes((text) => makeColumn({ dtype: 'int32', values: codePointCounts(text) }));
  }

  /** From `start` up to `stop`; a negative position counts from the end. @example s.str.slice(0, 3) */
  slice(start: number = 0, stop: number = Infinity): Series<string, P> {
    checkInteger('start', start);
    if (stop !== Infinity) checkInteger('stop', stop);
    return this.fromBytes((text) => makeColumn({ dtype: 'string', values: sliceCodePoints(text, start, stop) }));
  }

  /** Whether the pattern occurs; false at a gap. @example s.str.contains('tree', { case: false }) */
  contains(pattern: Pattern, options: { case?: boolean } = {}): Series<boolean, P> {
    checkOptions('str.contains', options, ['case']);
    const exact = checkChoice('case', options.case ?? true, [true, false]);
    if (exact && !(pattern instanceof RegExp)) return this.find(pattern, 'anywhere');
    const expression = toRegExp(pattern, exact ? '' : 'i');
    return this.falseAtGaps(this.fromStrings('bool', (text) => expression.test(text)));
  }

  /** Whether it begins with this text; false at a gap. @example s.str.startswith('http') */
  startswith(prefix: string): Series<boolean, P> {
    return this.find(prefix, 'start');
  }

  /** Whether it ends with this text; false at a gap. @example s.str.endswith('.csv') */
  endswith(suffix: string): Series<boolean, P> {
    return this.find(suffix, 'end');
  }

  /** Replaces every match. After a RegExp, `$1` stands for a group. @example s.str.replace(/\s+/, ' ') */
  replace(pattern: Pattern, replacement: string): Series<string, P> {
    checkText('The replacement', replacement);
    const expression = toRegExp(pattern, 'g');
    if (isLiteral(pattern) && replacement.length <= SHORT_REPLACEMENT) {
      const [from, to, none] = [pattern, replacement, ''].map(utf8);
      return this.fromBytes((text) =>
        makeColumn({ dtype: 'string', values: replaceBytes(text, from, to, none, none) }),
      );
    }
    const template = pattern instanceof RegExp ? replacement : replacement.replaceAll('$', '$$$$');
    return this.fromStrings('string', (text) => text.replace(expression, template));
  }

  /** Splits at a separator, or at runs of white space. @example s.str.split('@', { expand: true }) */
  split(separator: Pattern | undefined, options: SplitOptions & { expand: true }): Frame<OpenSchema, P>;
  split(separator?: Pattern, options?: SplitOptions & { expand?: false }): Series<string[], P>;
  split(separator?: Pattern, options: SplitOptions = {}): unknown {
    checkOptions('str.split', options, ['n', 'expand']);
    const split = splitter(separator, options.n === undefined ? Infinity : checkInteger('n', options.n, 1));
    const { series } = this;
    if (!checkChoice('expand', options.expand ?? false, [true, false])) {
      return this.fromBytes((text, values) => {
        if (!isLiteral(separator) || options.n !== undefined || needsEscapes(text)) {
          return makeColumn({
            ...this.mapStrings(values, 'json', (value) => JSON.stringify(split(value))),
            dtype: 'json',
          });
        }
        // A list is stored as JSON, in which the separators only have to become quotes and commas.
        return makeColumn({
          dtype: 'json',
          values: replaceBytes(text, utf8(separator), utf8('","'), utf8('["'), utf8('"]')),
        });
      });
    }
    if (countPresent(series.column) === 0) return makeFrame(series, ['0'], [series.column], series.labels);
    return runJob(valueJob(series, { pure: true, naAction: 'ignore', resultType: 'expand' }), split as Callback);
  }

  private fromBytes<T>(operation: (text: Text, values: Column) => Column): Series<T, P> {
    const column = mapValues(this.series.column, (values) => operation(values.values as Text, values));
    return withColumn(this.series as SeriesData<unknown, P>, column);
  }

  private mapStrings(values: Column, dtype: ValueDtype, change: (text: string) => unknown): Column {
    if (values.length === 0) return gapsColumn(dtype, 0);
    return (runJob(valueJob(makeSeries(this.series, values), {}), change as Callback) as SeriesData).column;
  }

  private fromStrings<T>(dtype: ValueDtype, change: (text: string) => T): Series<T, P> {
    return this.fromBytes((_, values) => this.mapStrings(values, dtype, change));
  }

  private changeCase(from: 'A' | 'a', change: (text: string) => string): Series<string, P> {
    return this.fromBytes((text, values) =>
      isAscii(text)
        ? makeColumn({ dtype: 'string', values: flipAsciiCase(text, from) })
        : this.mapStrings(values, 'string', change),
    );
  }

  private stripSide(side: 'left' | 'right' | 'both', characters?: string): Series<string, P> {
    if (characters !== undefined) checkText('The characters to strip', characters);
    return this.fromBytes((text) => makeColumn({ dtype: 'string', values: stripCharacters(text, side, characters) }));
  }

  private find(needle: string, where: 'start' | 'end' | 'anywhere'): Series<boolean, P> {
    const bytes = utf8(checkText('The text to find', needle));
    return this.falseAtGaps(
      this.fromBytes((text) => makeColumn({ dtype: 'bool', values: findBytes(text, bytes, where) })),
    );
  }

  private falseAtGaps(answers: SeriesData<boolean, P>): Series<boolean, P> {
    const { column } = answers;
    return withColumn(answers, column.presence ? fillGaps(column, columnFromValues([false])) : column);
  }
}

/**
 * The text operations of a Series, as `series.str` gives them.
 * @example str(names).lower()
 */
export const str = <P>(series: SeriesData<unknown, P>): StringAccessor<P> => new StringAccessor<P>(series);
