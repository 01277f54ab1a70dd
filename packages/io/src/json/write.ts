import type { FrameData } from '@blockframe/core';
import {
  BlockframeError,
  checkChoice,
  checkOptions,
  decodeUtf8,
  DTYPES,
  labelsColumn,
  quote,
  sliceColumn,
  layoutOf,
  textByteLength,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import { LF } from '../decode.ts';
import { OPEN_LIST } from './layout.ts';
import { RecordEncoder } from './records.ts';

const COMMA = 44;
const CLOSE_LIST = 93;

export interface WriteJsonOptions {
  /**
   * `'null'` writes every key in every record, and is the default for JSON. `'omit'`, the default for NDJSON,
   * leaves gaps out of all but the first record, which so keeps the columns and their order.
   */
  gaps?: 'null' | 'omit';
  /** Writes the labels as a first field. By default they are written if they have a name or are not row numbers. */
  index?: boolean;
}

/** Output is made in batches of about this size, which stay in the processor's cache. */
const BATCH_BYTES = 1 << 21;
const MEMBER_BYTES = 24;
/** Rows vary in size, so a batch is halved while it has more text than this. */
const MOST_BATCH_TEXT = 1 << 26;

const entryCount = (column: Column): number => (column.codes ?? column.values).length;

function textBytes(column: Column): number {
  if (layoutOf(column) !== 'text' || column.values.length === 0) return 0;
  return (textByteLength(column.values as Text) * entryCount(column)) / column.values.length;
}

/** Encodes the parts of one table. */
class JsonWriter {
  private readonly lines: boolean;
  private readonly nulls: boolean;
  private index: boolean | undefined;
  private encoder: RecordEncoder | undefined;
  private rows = 0;
  /** The last batch, whose closing comma becomes a bracket if no other follows. */
  private held: Uint8Array | undefined;

  constructor(call: string, lines: boolean, options: WriteJsonOptions) {
    checkOptions(call, options, ['gaps', 'index']);
    this.lines = lines;
    this.nulls = checkChoice('gaps', options.gaps ?? (lines ? 'omit' : 'null'), ['null', 'omit']) === 'null';
    this.index = checkChoice('index', options.index, [undefined, true, false]);
  }

  private start({ columns, labels }: FrameData): RecordEncoder {
    this.index ??= labels.name !== null || DTYPES[labels.column?.dtype ?? 'int64'].kind !== 'integer';
    const name = labels.name ?? 'index';
    if (this.index && columns.includes(name)) {
      const message = `The labels and a column are both named ${quote(name)}. Rename the column, or pass index: false.`;
      throw new BlockframeError('DUPLICATE_COLUMN', message, { column: name });
    }
    return new RecordEncoder(this.index ? [name, ...columns] : columns);
  }

  *add(frame: FrameData): Generator<Uint8Array> {
    const { lines, nulls } = this;
    const encoder = (this.encoder ??= this.start(frame));
    const data = this.index ? [labelsColumn(frame.labels), ...frame.data] : frame.data;
    const { length } = frame.labels;
    const size = data.reduce((total, column) => total + MEMBER_BYTES * entryCount(column) + textBytes(column), 0);
    const rowSize = size / length + (nulls ? encoder.emptySize : 0) + MEMBER_BYTES;
    const batchRows = Math.ceil(Math.max(BATCH_BYTES, 2048 * data.length) / rowSize);
    const textOf = (start: number, end: number): number =>
      data.reduce((total, column) => total + textBytes(sliceColumn(column, start, end)), 0);
    for (let start = 0, end; start < length; start = end) {
      const first = this.rows + start === 0;
      end = first && !nulls ? 1 : Math.min(start + batchRows, length);
      while (size > MOST_BATCH_TEXT && end - start > 1 && textOf(start, end) > MOST_BATCH_TEXT)
        end = (start + end) >>> 1;
      const batch = encoder.encode(data, start, end, nulls || first, lines ? LF : COMMA, this.rows);
      if (this.held || !lines) yield this.held ?? Uint8Array.of(OPEN_LIST);
      this.held = batch;
    }
    this.rows += length;
  }

  finish(): Uint8Array {
    if (this.lines) return this.held ?? new Uint8Array(0);
    return this.held?.fill(CLOSE_LIST, -1) ?? Uint8Array.of(OPEN_LIST, CLOSE_LIST);
  }
}

export async function* writeJsonParts(
  parts: AsyncIterable<FrameData> | Iterable<FrameData>,
  lines: boolean,
  options: WriteJsonOptions,
): AsyncGenerator<Uint8Array> {
  const writer = new JsonWriter('The JSON writer', lines, options);
  for await (const part of parts) yield* writer.add(part);
  yield writer.finish();
}

function toText(call: string, frame: FrameData, lines: boolean, options: WriteJsonOptions): string {
  const writer = new JsonWriter(call, lines, options);
  let text = '';
  const append = (bytes: Uint8Array): void => {
    try {
      text += decodeUtf8(bytes, 0, bytes.length);
    } catch (cause) {
      const message = `${call} gives more text than a string can hold. Use writeFile or writeStream, or gaps: 'omit'.`;
      throw new BlockframeError('LIMIT_EXCEEDED', message, { cause });
    }
  };
  for (const bytes of writer.add(frame)) append(bytes);
  append(writer.finish());
  return text;
}

/**
 * The rows as a JSON list of records, with every digit kept.
 * @example toJson(df) // '[{"id":1},{"id":null}]'
 */
export const toJson = (frame: FrameData, options: WriteJsonOptions = {}): string =>
  toText('toJson', frame, false, options);

/**
 * The rows as one JSON record a line, with every digit kept.
 * @example toNdjson(df) // '{"id":1}\n{"id":2}\n'
 */
export const toNdjson = (frame: FrameData, options: WriteJsonOptions = {}): string =>
  toText('toNdjson', frame, true, options);
