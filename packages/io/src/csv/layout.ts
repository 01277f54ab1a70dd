import type { Notice } from '@blockframe/core';
import { decodeUtf8, isRecord, listOf, quote } from '@blockframe/core/kit';
import { bomLength, checkUtf8, CR, inputError, LF } from '../decode.ts';
import { provenText } from './column-reader.ts';
import { COMMA, sampleHead } from './dialect.ts';
import { FENCE_FAULT, isFence } from './fence.ts';
import { findHeader, headerNames } from './header.ts';
import { checkReadOptions, MAX_COLUMNS, MAX_ROW_BYTES, refuseOption } from './options.ts';
import type { CsvOptions } from './options.ts';
import { NO_MARK, QUOTE_FAULTS, TAB } from './record.ts';
import type { Dialect } from './record.ts';
import { rowTooLong } from './rows.ts';
import { textOf } from './sample.ts';
import type { Head, Sample } from './sample.ts';

export interface CsvColumn {
  readonly name: string;
  /** Its place among a row's fields. */
  readonly field: number;
  /** The dtype that was asked for. */
  readonly dtype: string | null;
  readonly naValues: readonly string[];
  /** The first rows show it to be ordinary text, so its cells need no inspection. */
  readonly text: boolean;
}

/** All that is needed to parse any block of one input. It is plain data, so it can be sent to a worker. */
export interface CsvLayout {
  readonly file: string | undefined;
  readonly dialect: Dialect;
  /** The number of fields in a row. */
  readonly width: number;
  /** The columns to read. */
  readonly columns: readonly CsvColumn[];
  /** Where the data starts: its offset in the UTF-8 bytes, byte order mark included, and its line. */
  readonly dataOffset: number;
  readonly dataLine: number;
  /** Ascending lines whose rows are left out. */
  readonly skipLines: readonly number[];
  readonly nrows: number | null;
  readonly decimal: '.' | ',' | null;
  readonly thousands: string | null;
  readonly dayfirst: boolean | null;
  readonly escapeFormulas: boolean;
  readonly maxRowBytes: number;
  /** What was recognised or skipped. A settled schema's notices start with these. */
  readonly notices: readonly Notice[];
}

export interface HeadOptions {
  /** Whether the input ends with the head. */
  complete: boolean;
  /** What messages call the input. */
  file?: string;
  /** The format by the file's name, whose separator serves unless another fits better. */
  format?: string;
}

/** The layout comes from a prefix of this size times a power of 4, so chunking cannot change it. */
export const FIRST_HEAD_BYTES = 1 << 16;
const SAMPLE_ROWS = 100;
/** A longer head is taken for the sake of more rows only up to here. */
const AMPLE_HEAD_BYTES = 1 << 20;

const byteOf = (mark: string | null | undefined): number => mark?.charCodeAt(0) ?? NO_MARK;

/** Where the line after the one at `at` starts, or -1 if the bytes do not tell yet. */
function nextLine(bytes: Uint8Array, at: number, complete: boolean): number {
  while (at < bytes.length && bytes[at] !== LF && bytes[at] !== CR) at++;
  if (at + 1 >= bytes.length) return complete ? bytes.length : -1;
  return at + (bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1);
}

function columnsOf(names: readonly string[], options: CsvOptions, file?: string): CsvColumn[] {
  const { usecols, dtype, naValues = [], parseDates = [] } = options;
  const known = new Set(names);
  const check = (option: string, wanted: readonly (string | number)[]): Set<string> => {
    const unknown = wanted.find((name) => !known.has(typeof name === 'number' ? names[name] : name));
    if (unknown === undefined) return new Set(wanted.map((name) => (typeof name === 'number' ? names[name] : name)));
    const listed = `${names.slice(0, 20).map(quote).join(', ')}${names.length > 20 ? ', …' : ''}`;
    throw inputError('UNKNOWN_COLUMN', `${option} names ${quote(unknown)}, but the columns are ${listed}.`, { file });
  };
  const byColumn = <T>(option: string, value: T | Readonly<Record<string, T>>): ((name: string) => T | undefined) => {
    if (!isRecord(value)) return () => value as T;
    const given = check(option, Object.keys(value));
    return (name) => (given.has(name) ? (value[name] as T) : undefined);
  };
  const used = usecols && check('usecols', usecols);
  const dates = check('parseDates', listOf(parseDates));
  const dtypeOf = byColumn('dtype', dtype);
  const gapsOf = byColumn('naValues', naValues);
  return names
    .map((name, field) => {
      const asked = dates.has(name) ? 'datetime' : (dtypeOf(name) ?? null);
      if (asked !== null && typeof asked !== 'string') refuseOption('dtype', 'the name of a dtype', asked);
      return { name, field, dtype: asked, naValues: listOf(gapsOf(name) ?? []).map(String), text: false };
    })
    .filter(({ name }) => !used || used.has(name));
}

function dialectNotices({ sep, spaced, allQuoted }: Dialect, expected: number): Notice[] {
  const notices: Notice[] = [];
  if (sep !== expected)
    notices.push({ code: 'SEPARATOR', message: `The separator is ${quote(String.fromCharCode(sep))}.`, option: 'sep' });
  if (spaced)
    notices.push({ code: 'SPACE_AFTER_SEPARATOR', message: 'A space follows every separator, and is not data.' });
  if (allQuoted) notices.push({ code: 'ALL_QUOTED', message: 'Every field is quoted, so an empty one is a gap.' });
  return notices;
}

type Table = Pick<CsvLayout, 'dataOffset' | 'dataLine'> & { names: readonly string[] };

/** The names, and where the data starts. */
function findTable(head: Head, sample: Sample, options: CsvOptions, notices: Notice[], file?: string): Table {
  const { rows } = sample;
  const { names, header = names ? null : undefined } = options;
  const choice = header === undefined ? findHeader(sample) : { row: header ?? 0, certainty: 'sure' };
  const first = rows.at(choice.row);
  if (names && header === null) return { names, dataOffset: head.start, dataLine: head.line };
  if (!first)
    throw inputError('EMPTY_INPUT', 'There is no header row. Check the input and skiprows, or give names.', { file });
  const { line } = first;
  const { maxRowBytes = MAX_ROW_BYTES } = options;
  if (first.end - first.start > maxRowBytes) throw rowTooLong(maxRowBytes, file, line);
  if (first.count > head.maxColumns) {
    throw inputError(
      'LIMIT_EXCEEDED',
      `There are ${first.count} columns, more than ${head.maxColumns}. Check sep, or raise maxColumns.`,
      { file, line },
    );
  }
  if (header === null)
    return {
      names: Array.from({ length: first.count }, (_, i) => String(i)),
      dataOffset: head.start,
      dataLine: head.line,
    };
  checkUtf8(head.bytes.subarray(head.start, first.end), file, head.line);
  if (first.fault) throw inputError(first.fault, QUOTE_FAULTS[first.fault], { file, line });
  // Above a clear header, a fence is skipped like any title.
  const candidates = choice.certainty === 'ambiguous' ? rows.slice(0, choice.row + 1) : [first];
  const fence = header === undefined && candidates.find(({ start, end }) => isFence(head.bytes, start, end));
  if (fence) throw inputError('CODE_FENCE', FENCE_FAULT, { file, line: fence.line });
  if (choice.certainty === 'ambiguous') {
    const problem = `The header could be ${quote(textOf(sample, rows[0]))}, or ${quote(textOf(sample, first))} on line ${line}. Pass header: 0 for the first, and check sep, or header: ${choice.row} for the second.`;
    throw inputError('AMBIGUOUS_HEADER', problem, { file, line: rows[0].line });
  }
  if (header === undefined && choice.row > 0) {
    const message = `The header is on line ${line}; what stands above it, from ${quote(textOf(sample, rows[0]))}, was skipped. header: 0 takes the first row instead.`;
    const ambiguous = choice.certainty === 'likely';
    notices.push({ code: 'TITLE_SKIPPED', message, line: rows[0].line, option: 'header', ambiguous });
  }
  const width = rows
    .slice(choice.row)
    .reduce((most, { extent }) => (extent <= first.count ? Math.max(most, extent) : most), 1);
  if (names && names.length !== width && names.length !== first.count)
    refuseOption('names', `${width} names, one for each column`, names.length);
  const found = names ?? headerNames(sample, first, width, options.escapeFormulas ?? true, notices);
  if (
    header === undefined &&
    found.every((name, i) => /^-?\d+([.,]\d+)?$/.test(name) && +name !== i && !/^(19|20)\d\d$/.test(name))
  ) {
    const message = `Line ${line} has only numbers, but is taken as the header. If it is data, pass header: null.`;
    notices.push({ code: 'NUMERIC_HEADER', message, line, option: 'header', ambiguous: true });
  }
  return { names: found, dataOffset: first.next, dataLine: first.nextLine };
}

/** The layout by these bytes alone, or undefined if they hold too few rows. */
function layoutOfPrefix(
  bytes: Uint8Array,
  options: CsvOptions,
  { complete, file, format }: HeadOptions,
): CsvLayout | undefined {
  const {
    skiprows = 0,
    quotechar = '"',
    thousands = null,
    maxColumns = MAX_COLUMNS,
    maxRowBytes = MAX_ROW_BYTES,
  } = options;
  let start = bomLength(bytes);
  let line = 1;
  const declared = /^"?sep=([^\r\n\u0080-\uffff])"?\1*(\r|\n|$)/i.exec(decodeUtf8(bytes, start, start + 256))?.[1];
  const skipped = Math.max(typeof skiprows === 'number' ? skiprows : 0, declared ? 1 : 0);
  for (; line <= skipped && start >= 0 && start < bytes.length; line++) start = nextLine(bytes, start, complete);
  if (start < 0) return undefined;
  const skipLines = typeof skiprows === 'number' ? [] : skiprows.map((index) => index + 1).sort((a, b) => a - b);
  const records = SAMPLE_ROWS + (options.header ?? 0);
  const head: Head = { bytes, start, line, complete, skipLines: new Set(skipLines), maxColumns, records };

  const given = options.sep ?? declared;
  const usual = format === 'tsv' ? TAB : COMMA;
  const marks = {
    sep: given ? byteOf(given) : usual,
    quote: byteOf(quotechar),
    comment: byteOf(options.comment),
    spaced: false,
    allQuoted: false,
  };
  const sample = sampleHead(head, marks, given !== undefined, file);
  const enough = bytes.length < AMPLE_HEAD_BYTES ? records / 4 : 1;
  if (!complete && sample.rows.length < Math.max(enough, (options.header ?? 0) + 1)) {
    const last = sample.rows.at(-1);
    if (bytes.length - (last?.next ?? start) <= maxRowBytes) return undefined;
    if (!last) throw rowTooLong(maxRowBytes, file, line);
  }

  const { dialect } = sample;
  const notices = dialectNotices(dialect, options.sep ? dialect.sep : usual);
  const { names, dataOffset, dataLine } = findTable(head, sample, options, notices, file);
  const layout: CsvLayout = {
    file,
    dialect,
    width: names.length,
    columns: columnsOf(names, options, file),
    dataOffset,
    dataLine,
    skipLines,
    nrows: options.nrows ?? null,
    decimal: options.decimal ?? (thousands === '.' ? ',' : thousands === ',' ? '.' : null),
    thousands,
    dayfirst: options.dayfirst ?? null,
    escapeFormulas: options.escapeFormulas ?? true,
    maxRowBytes,
    notices,
  };
  if (sample.rows.length < enough || (complete && bytes.length < 4096)) return layout;
  const text = provenText(layout, bytes.subarray(dataOffset, sample.rows.at(-1)!.next));
  return { ...layout, columns: layout.columns.map((column, i) => ({ ...column, text: text[i] })) };
}

/**
 * Works out the dialect, the header and where the data starts from the first UTF-8 bytes of an input.
 * Undefined means that it needs a longer head; it never is when the head is `complete`.
 * @example const layout = csvLayout(bytes, { usecols: ['id'] }, { complete: true })!;
 */
export function csvLayout(head: Uint8Array, options: CsvOptions, about: HeadOptions): CsvLayout | undefined {
  checkReadOptions(options);
  for (let size = FIRST_HEAD_BYTES; ; size *= 4) {
    const complete = head.length <= size;
    if (complete && !about.complete) return undefined;
    const layout = layoutOfPrefix(head.subarray(0, size), options, { ...about, complete });
    if (layout) return layout;
  }
}
