import type { Frame, OpenSchema, Series, SeriesData } from '@blockframe/core';
import {
  castColumn,
  checkChoice,
  checkInteger,
  checkOptions,
  columnFromValues,
  countPresent,
  fillGaps,
  gapsColumn,
  makeColumn,
  makeFrame,
  makeSeries,
  mapValues,
  withColumn,
} from '@blockframe/core/kit';
import type { Text, ValueDtype, Values } from '@blockframe/core/kit';
import { accessedColumn } from './accessor.ts';
import type { Callback } from './callback.ts';
import { runJob, valueJob } from './jobs.ts';
import { CASES, changeCase } from './letter-case.ts';
import type { Case } from './letter-case.ts';
import { checkText, isLiteral, splitter, toRegExp } from './patterns.ts';
import type { Pattern } from './patterns.ts';
import {
  codePointCounts,
  findAffix,
  findAnywhere,
  findInAnyCase,
  listWords,
  replaceText,
  sliceCodePoints,
  stripCharacters,
} from './text-bytes.ts';

export interface SplitOptions {
  /** The most splits; the rest stays in the last part. */
  n?: number;
  /** Gives a frame with the columns "0", "1", ... in place of lists. */
  expand?: boolean;
}

/** What `String.prototype.trim` drops. */
const WHITE_SPACE =
  ' \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff';

function stripString(text: string, characters: string, left: boolean, right: boolean): string {
  const points = [...text];
  let [start, end] = [0, points.length];
  while (left && start < end && characters.includes(points[start])) start++;
  while (right && start < end && characters.includes(points[end - 1])) end--;
  return points.slice(start, end).join('');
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
    return this.inCase('lower');
  }

  /** In upper case. @example s.str.upper() */
  upper(): Series<string, P> {
    return this.inCase('upper');
  }

  /** The first character in upper case and the rest in lower. @example s.str.capitalize() */
  capitalize(): Series<string, P> {
    return this.inCase('capitalize');
  }

  /** Each run of letters capitalized. @example s.str.title() */
  title(): Series<string, P> {
    return this.inCase('title');
  }

  /** Trims white space, or any of `characters`, from both ends. @example s.str.strip() */
  strip(characters?: string): Series<string, P> {
    return this.stripSides(true, true, characters);
  }

  /** Trims the start. @example s.str.lstrip('0') */
  lstrip(characters?: string): Series<string, P> {
    return this.stripSides(true, false, characters);
  }

  /** Trims the end. @example s.str.rstrip('/') */
  rstrip(characters?: string): Series<string, P> {
    return this.stripSides(false, true, characters);
  }

  /** The length. @example s.str.len() */
  len(): Series<number, P> {
    return this.compute('int32', codePointCounts, (text) => [...text].length);
  }

  /** From `start` up to `stop`; a negative position counts from the end. @example s.str.slice(0, 3) */
  slice(start: number = 0, stop: number = Infinity): Series<string, P> {
    checkInteger('start', start);
    if (stop !== Infinity) checkInteger('stop', stop);
    return this.compute(
      'string',
      (text) => sliceCodePoints(text, start, stop),
      (text) => [...text].slice(start, stop).join(''),
    );
  }

  /** Whether the pattern occurs; false at a gap. @example s.str.contains('tree', { case: false }) */
  contains(pattern: Pattern, options: { case?: boolean } = {}): Series<boolean, P> {
    checkOptions('str.contains', options, ['case']);
    const exact = checkChoice('case', options.case ?? true, [true, false]);
    const expression = toRegExp(pattern, exact ? '' : 'i');
    const find = exact ? findAnywhere : findInAnyCase;
    return this.test(
      (text) => (isLiteral(pattern) ? find(text, pattern) : undefined),
      exact && isLiteral(pattern) ? (text) => text.includes(pattern) : (text) => expression.test(text),
    );
  }

  /** Whether it begins with this text; false at a gap. @example s.str.startswith('http') */
  startswith(prefix: string): Series<boolean, P> {
    return this.hasAffix(prefix, true);
  }

  /** Whether it ends with this text; false at a gap. @example s.str.endswith('.csv') */
  endswith(suffix: string): Series<boolean, P> {
    return this.hasAffix(suffix, false);
  }

  /** Replaces every match. After a RegExp, `$1` stands for a group. @example s.str.replace(/\s+/, ' ') */
  replace(pattern: Pattern, replacement: string): Series<string, P> {
    checkText('The replacement', replacement);
    const expression = toRegExp(pattern, 'g');
    const template = pattern instanceof RegExp ? replacement : replacement.replaceAll('$', '$$$$');
    return this.compute(
      'string',
      (text) => (isLiteral(pattern) ? replaceText(text, pattern, replacement, false) : undefined),
      (text) => text.replace(expression, template),
    );
  }

  /** Splits at a separator, or at runs of white space. @example s.str.split('@', { expand: true }) */
  split(separator: Pattern | undefined, options: SplitOptions & { expand: true }): Frame<OpenSchema, P>;
  split(separator?: Pattern, options?: SplitOptions & { expand?: false }): Series<string[], P>;
  split(separator?: Pattern, options: SplitOptions = {}): unknown {
    checkOptions('str.split', options, ['n', 'expand']);
    const split = splitter(separator, options.n === undefined ? Infinity : checkInteger('n', options.n, 1));
    const { series } = this;
    if (!checkChoice('expand', options.expand ?? false, [true, false])) {
      // A list is stored as JSON, in which the separators only have to become quotes and commas.
      const asLists = (text: Text): Text | undefined =>
        separator === undefined
          ? listWords(text)
          : isLiteral(separator)
            ? replaceText(text, separator, '","', true)
            : undefined;
      return this.compute(
        'json',
        (text) => (options.n === undefined ? asLists(text) : undefined),
        (text) => JSON.stringify(split(text)),
      );
    }
    if (countPresent(series.column) === 0) return makeFrame(series, ['0'], [series.column], series.labels);
    return runJob(valueJob(series, split as Callback, { pure: true, naAction: 'ignore', resultType: 'expand' }));
  }

  /** Works on the bytes where it can, and else on one string after another. */
  private compute<T>(
    dtype: ValueDtype,
    ofBytes: (text: Text) => Values | undefined,
    ofString: (text: string) => unknown,
  ): Series<T, P> {
    const result = mapValues(this.series.column, (source) => {
      if (source.length === 0) return gapsColumn(dtype, 0);
      const values = ofBytes(source.values as Text);
      if (values) return makeColumn({ dtype, values });
      const { column } = runJob(valueJob(makeSeries(this.series, source), ofString as Callback, {})) as SeriesData;
      if (dtype === 'json') return makeColumn({ ...column, dtype });
      return dtype === 'int32' ? castColumn(column, dtype) : column;
    });
    return withColumn(this.series as SeriesData<unknown, P>, result);
  }

  private inCase(name: Case): Series<string, P> {
    return this.compute('string', (text) => changeCase(text, name), CASES[name]);
  }

  private stripSides(left: boolean, right: boolean, characters: string = WHITE_SPACE): Series<string, P> {
    checkText('The characters to strip', characters);
    return this.compute(
      'string',
      (text) => stripCharacters(text, characters, left, right),
      (text) => stripString(text, characters, left, right),
    );
  }

  private hasAffix(affix: string, atStart: boolean): Series<boolean, P> {
    checkText('The text to find', affix);
    return this.test(
      (text) => findAffix(text, affix, atStart),
      (text) => (atStart ? text.startsWith(affix) : text.endsWith(affix)),
    );
  }

  /** The answers to a question, which are false at gaps. */
  private test(ofBytes: (text: Text) => Values | undefined, ofString: (text: string) => boolean): Series<boolean, P> {
    const answers: SeriesData<boolean, P> = this.compute('bool', ofBytes, ofString);
    const { column } = answers;
    return withColumn(answers, column.presence ? fillGaps(column, columnFromValues([false])) : column);
  }
}

/**
 * The text operations of a Series, as `series.str` gives them.
 * @example str(names).lower()
 */
export const str = <P>(series: SeriesData<unknown, P>): StringAccessor<P> => new StringAccessor<P>(series);
