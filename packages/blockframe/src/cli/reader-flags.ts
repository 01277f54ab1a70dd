import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';

export function wholeNumber(text: string): number {
  if (/^\d+(e\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function number(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number.');
}

export function boolean(text: string): boolean {
  if (text === 'true' || text === 'false') return text === 'true';
  throw new InvalidArgumentError('It must be true or false.');
}

/** Items apart by commas, or a JSON list for items that hold commas. The flag can be repeated. */
export function list(text: string, earlier: string[] = []): string[] {
  if (!text.startsWith('["')) return [...earlier, ...text.split(',')];
  try {
    return [...earlier, ...(JSON.parse(text) as unknown[]).map(String)];
  } catch {
    throw new InvalidArgumentError('It starts like a JSON list, but is not one.');
  }
}

/** `column=value` items. */
export function byColumn(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const pairs = list(text).map((item) => {
    const at = item.lastIndexOf('=');
    if (at < 0) throw new InvalidArgumentError('It must be COLUMN=VALUE.');
    return [item.slice(0, at), item.slice(at + 1)];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

const character = (text: string): string => (text === '\\t' || text === 'tab' ? '\t' : text);
const lines = (text: string): number | number[] =>
  /^\[.*\]$/.test(text) ? text.slice(1, -1).split(',').map(wholeNumber) : wholeNumber(text);
const text = (given: string): string => given;
const orNull = (parse: (given: string) => unknown) => (given: string) => (given === 'null' ? NULL : parse(given));

/** Commander turns a null from a parser into other things, so this stands in for it. */
const NULL = Symbol('null');

type Flag = readonly [flags: string, description: string, parse: (given: string, earlier: never) => unknown];

/** Each is the reader's option of the same name. */
const READER_FLAGS: readonly Flag[] = [
  ['--format <name>', 'csv, tsv, json, ndjson, parquet or arrow (default: by the extension)', text],
  ['--encoding <label>', 'such as windows-1252 or utf-16le (default: UTF-8)', text],
  ['--sep <char>', 'the separator, or "tab" (default: recognised)', character],
  ['--quotechar <char>', 'the quote, or "null" if quotes are plain text', orNull(text)],
  ['--comment <char>', 'what starts a comment', text],
  ['--decimal <char>', 'the decimal mark (default: recognised)', text],
  ['--thousands <char>', 'the mark between groups of digits', text],
  ['--header <row>', 'the row with the names, from 0, or "null" (default: recognised)', orNull(wholeNumber)],
  ['--names <list>', 'the names of the columns', list],
  ['--skiprows <count>', 'lines to skip at the start, or [1,2] for those lines, from 0', lines],
  ['--nrows <count>', 'read only this many rows', wholeNumber],
  ['--usecols <list>', 'read only these columns', list],
  ['--na-values <list>', 'more spellings of a gap', list],
  ['--parse-dates <list>', 'columns to read as dates', list],
  ['--dayfirst [bool]', 'whether 01/02/2024 is in February', boolean],
  ['--record-path <list>', 'in JSON, the keys that lead to the records', list],
  ['--orient <name>', 'in JSON, how one object holds its table', text],
  ['--max-row-bytes <count>', 'raise the limit on a row', wholeNumber],
  ['--max-decompressed-bytes <count>', 'raise the limit on gzip', wholeNumber],
];

const optionOf = (flags: string): string =>
  /^--(\S+)/.exec(flags)![1].replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

/** Adds the flags that every subcommand takes for its input. */
export function addReaderFlags(command: Command): Command {
  command.optionsGroup('Reading:');
  for (const [flags, description, parse] of READER_FLAGS)
    command.option(flags, description, parse as (given: string) => unknown);
  command.option('--max-columns <count>', 'raise the limit on columns', wholeNumber);
  command.option('--max-level <depth>', 'how many levels of nested JSON become columns', wholeNumber);
  command.option(
    '--escape-formulas <bool>',
    "in CSV, false leaves the ' before a formula unwritten and unread",
    boolean,
  );
  return command.option('--on-bad-rows <file>', 'set malformed rows aside in this NDJSON file, and go on');
}

export const defined = <T extends object>(options: T): Partial<T> =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Partial<T>;

export const isDelimited = (format: string): boolean => format === 'csv' || format === 'tsv';

/** The options for a format's reader. A flag that it does not take is passed on, for it to refuse. */
export function readerOptions(flags: Record<string, unknown>, format: string): Record<string, unknown> {
  const given = READER_FLAGS.map(([flag]) => optionOf(flag)).filter((name) => name !== 'format');
  const { usecols, ...options } = Object.fromEntries(
    given.map((name) => [name, flags[name] === NULL ? null : flags[name]]),
  );
  const { maxColumns, maxLevel, escapeFormulas } = flags;
  const json = format === 'json' || format === 'ndjson';
  const own = isDelimited(format)
    ? { usecols, maxColumns, escapeFormulas }
    : json
      ? { usecols, maxColumns, maxLevel }
      : { columns: usecols };
  return defined({ ...options, ...own });
}
