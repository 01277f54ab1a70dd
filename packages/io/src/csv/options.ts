import type { NoticeHandler } from '@blockframe/core';
import { BlockframeError, checkChoice, checkInteger, checkOptions, quote } from '@blockframe/core/kit';

/** A row that is set aside, as `onBadRow` gets it. */
export interface BadRow {
  /** The row's first line, counted from 1. */
  line: number;
  /** The row as it stands in the input, without its line end. */
  text: string;
  code: string;
  cause: string;
}

export type BadRowHandler = (row: BadRow) => void;

export interface CsvOptions {
  /** One ASCII character. By default the reader recognises `,`, `;`, a tab or `|`. */
  sep?: string;
  /** One ASCII character, or null if quotes are plain text. */
  quotechar?: string | null;
  /** By default it is recognised. */
  decimal?: '.' | ',';
  /** The mark between groups of digits. A space stands for no-break spaces too. */
  thousands?: string;
  /** One ASCII character that, outside quotes, starts a comment to the end of the line. */
  comment?: string;
  /** Which row that is not blank has the names, counted from 0; null if none has. By default it is recognised. */
  header?: number | null;
  /** The names of the columns. The first row is then data, unless `header` is given too. */
  names?: readonly string[];
  /** How many lines to skip at the start, or which lines to skip, counted from 0. */
  skiprows?: number | readonly number[];
  nrows?: number;
  /** The columns to read, by name or position. They keep the file's order. */
  usecols?: readonly (string | number)[];
  /** More spellings of a gap, for all columns or by column. */
  naValues?: string | readonly string[] | Readonly<Record<string, string | readonly string[]>>;
  /** One dtype for all columns, or dtypes by column. */
  dtype?: string | Readonly<Record<string, string>>;
  /** The columns to read as `datetime`. */
  parseDates?: string | readonly string[];
  /** Whether `01/02/2024` is in February. By default the column's other dates decide. */
  dayfirst?: boolean;
  /** A label that `TextDecoder` knows. UTF-8 by default. */
  encoding?: string;
  /** False keeps the apostrophe that a writer put before a formula. */
  escapeFormulas?: boolean;
  maxColumns?: number;
  /** The limit on a row, and so on a field. */
  maxRowBytes?: number;
  /** Takes each malformed row, which is then left out. By default such a row is an error. */
  onBadRow?: BadRowHandler;
  onNotice?: NoticeHandler;
}

export const MAX_COLUMNS = 100_000;
export const MAX_ROW_BYTES = 2 ** 26;

const NAMES: readonly (keyof CsvOptions)[] = [
  'sep',
  'quotechar',
  'decimal',
  'thousands',
  'comment',
  'header',
  'names',
  'skiprows',
  'nrows',
  'usecols',
  'naValues',
  'dtype',
  'parseDates',
  'dayfirst',
  'encoding',
  'escapeFormulas',
  'maxColumns',
  'maxRowBytes',
  'onBadRow',
  'onNotice',
];

export function refuseOption(option: string, wanted: string, value: unknown): never {
  throw new BlockframeError('BAD_OPTION', `${option} must be ${wanted}, not ${quote(value)}.`);
}

/** Checks that the marks given are single ASCII characters, and all different. */
export function checkMarks(marks: Record<string, unknown>): void {
  const optionOf = new Map<unknown, string>();
  for (const option in marks) {
    const mark = marks[option];
    if (mark == null) continue;
    if (typeof mark !== 'string' || !/^[^\r\n\u0080-\uffff]$/.test(mark))
      refuseOption(option, 'one ASCII character', mark);
    if (optionOf.has(mark)) refuseOption(option, `different from ${optionOf.get(mark)}`, mark);
    optionOf.set(mark, option);
  }
}

export function checkReadOptions(options: CsvOptions): void {
  checkOptions('readCsv', options, NAMES);
  const { sep, quotechar = '"', comment, decimal, thousands, names, usecols, skiprows } = options;
  checkMarks({ quotechar, sep, comment });
  checkMarks({ decimal, thousands });
  if (decimal !== undefined) checkChoice('decimal', decimal, ['.', ',']);
  for (const option of ['dayfirst', 'escapeFormulas'] as const) {
    if (options[option] !== undefined) checkChoice(option, options[option], [true, false]);
  }
  for (const option of ['header', 'nrows', 'maxColumns', 'maxRowBytes'] as const) {
    if (options[option] != null) checkInteger(option, options[option], option.startsWith('max') ? 1 : 0);
  }
  if (options.maxRowBytes! > 2 ** 30) refuseOption('maxRowBytes', 'at most 2 ** 30', options.maxRowBytes);
  for (const option of ['onBadRow', 'onNotice'] as const) {
    if (options[option] !== undefined && typeof options[option] !== 'function')
      refuseOption(option, 'a function', options[option]);
  }
  for (const line of [skiprows ?? []].flat()) checkInteger('skiprows', line, 0);
  if (usecols !== undefined && !Array.isArray(usecols))
    refuseOption('usecols', 'a list of names or positions', usecols);
  if (
    names !== undefined &&
    !(Array.isArray(names) && names.length > 0 && names.every((name) => typeof name === 'string'))
  ) {
    refuseOption('names', 'a list of strings', names);
  }
}
