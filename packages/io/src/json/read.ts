import type { AnyEngine, ByteSource, Frame, OpenSchema } from '@blockframe/core';
import {
  BlockframeError,
  checkChoice,
  checkOptions,
  deliverNotices,
  makeColumn,
  makeFrame,
  rangeLabels,
} from '@blockframe/core/kit';
import { DocumentTable, JsonSource, NORMALIZE_OPTIONS } from '@blockframe/json-normalize/kit';
import type {
  FlatColumns,
  JsonChunk,
  JsonChunkSummary,
  JsonNormalizeOptions,
  JsonSchema,
} from '@blockframe/json-normalize';
import { inputError, toUtf8, utf8Chunks } from '../decode.ts';
import type { TextInput } from '../decode.ts';
import { ORIENTS, recogniseOrient, toRecordText } from './orient.ts';
import type { JsonOrient } from './orient.ts';
import { JsonSplitter } from './splitter.ts';
import type { JsonBlock, SplitOptions } from './splitter.ts';

/** The options of `jsonNormalize`, but `maxLevel` is 0 by default: nested objects stay whole, as `json` columns. */
export interface ReadJsonOptions extends JsonNormalizeOptions {
  /** Reads the input as NDJSON, where even a lone object is a row. */
  lines?: boolean;
  /** How an input that is one object holds its table. By default it is recognised. */
  orient?: JsonOrient;
  /** A label that `TextDecoder` knows. UTF-8 by default. */
  encoding?: string;
}

const READ_OPTIONS = [...NORMALIZE_OPTIONS, 'lines', 'orient', 'encoding'];

function splitOptions(options: ReadJsonOptions, file: string | undefined): SplitOptions {
  const { lines, orient, recordPath } = options;
  if (orient !== undefined) checkChoice('orient', orient, ORIENTS);
  return { lines, file, wrapped: recordPath !== undefined || (orient !== undefined && orient !== 'records') };
}

function tableFor(block: JsonBlock | undefined, options: ReadJsonOptions, expectedBytes: number): DocumentTable {
  return new DocumentTable(
    { ...options, maxLevel: options.maxLevel ?? 0 },
    expectedBytes,
    block?.bare ? 'item' : 'object',
  );
}

/** Adds the rows of an input that is one object, unless that object is itself the row. */
function addOriented(table: DocumentTable, block: JsonBlock, options: ReadJsonOptions): boolean {
  const { bytes, bounds, file } = block;
  const document = { source: new JsonSource(bytes), start: bounds[0], end: bounds[1] };
  if (document.source.check(document.start, document.end)) return false;
  const orient = options.orient ?? recogniseOrient(document, file);
  if (orient === 'records') return false;
  table.addColumn(
    makeColumn({ dtype: 'json', values: toRecordText(document, orient, file, options.maxColumns) }),
    undefined,
    0,
  );
  const message = `The JSON object was read as a table with orient '${orient}'.`;
  if (!options.orient) deliverNotices([{ code: 'JSON_ORIENT', message, option: 'orient' }], options.onNotice);
  return true;
}

function addBlock(table: DocumentTable, block: JsonBlock, options: ReadJsonOptions): void {
  const { bytes, bounds, firstRow, file } = block;
  const oriented = block.only && options.recordPath === undefined;
  if (oriented && addOriented(table, block, options)) return;
  if (!oriented && (options.orient ?? 'records') !== 'records') {
    const problem = `orient '${options.orient}' is for an input that is one object, with no recordPath. Leave it out.`;
    throw inputError('BAD_ORIENT', problem, { file });
  }
  const documents = { source: new JsonSource(bytes), bounds, stride: 3, count: bounds.length / 3 } as const;
  table.addAll(documents, 0, documents.count, (i) => ({ file, line: bounds[3 * i + 2], row: firstRow + i }), false);
}

/** Gathers blocks into one frame. */
class FrameReader {
  private readonly options: ReadJsonOptions;
  private table: DocumentTable | undefined;

  constructor(call: string, options: ReadJsonOptions) {
    checkOptions(call, options, READ_OPTIONS);
    this.options = options;
  }

  add(block: JsonBlock): void {
    addBlock((this.table ??= tableFor(block, this.options, block.bytes.length)), block, this.options);
  }

  finish<P>(engine: AnyEngine<P>): Frame<OpenSchema, P> {
    const table = this.table ?? tableFor(undefined, this.options, 0);
    const { names, columns, length }: FlatColumns = table.finish();
    table.report();
    return makeFrame<OpenSchema, P>(engine, names, columns, rangeLabels(length));
  }
}

/** No more than this goes to the splitter at once, so that offsets within a block fit 31 bits. */
const STEP_BYTES = 2 ** 28;

function* pushInSteps(splitter: JsonSplitter, bytes: Uint8Array, last: boolean): Generator<JsonBlock> {
  for (; bytes.length > STEP_BYTES; bytes = bytes.subarray(STEP_BYTES))
    yield* splitter.push(bytes.subarray(0, STEP_BYTES), false);
  yield* splitter.push(bytes, last);
}

function readText<P>(
  call: string,
  engine: AnyEngine<P>,
  input: TextInput,
  given: ReadJsonOptions,
): Frame<OpenSchema, P> {
  const reader = new FrameReader(call, given);
  const splitter = new JsonSplitter(splitOptions({ lines: call === 'readNdjson', ...given }, undefined));
  for (const block of pushInSteps(splitter, toUtf8(input, { encoding: given.encoding }), true)) reader.add(block);
  return reader.finish(engine);
}

/**
 * Reads a JSON list of records, or one object that holds a table. Nested values become `json` columns.
 * @example readJson(engine, '{"data":[{"id":1}]}', { recordPath: 'data' })
 */
export const readJson = <P>(
  engine: AnyEngine<P>,
  input: TextInput,
  options: ReadJsonOptions = {},
): Frame<OpenSchema, P> => readText('readJson', engine, input, options);

/**
 * Reads one JSON record a line. Nested values become `json` columns.
 * @example readNdjson(engine, '{"id":1}\n{"id":2}\n')
 */
export const readNdjson = <P>(
  engine: AnyEngine<P>,
  input: TextInput,
  options: ReadJsonOptions = {},
): Frame<OpenSchema, P> => readText('readNdjson', engine, input, options);

/**
 * Cuts JSON or NDJSON into blocks of whole documents, about one for each chunk, holding no more than that in
 * memory. The chunks must stay unchanged. Pass `lines: true` for NDJSON, and the reader's other options.
 * @example for await (const block of splitJson(source.chunks(), { lines: true }, source.name)) post(block);
 */
export async function* splitJson(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  options: ReadJsonOptions = {},
  file?: string,
): AsyncGenerator<JsonBlock> {
  checkOptions('splitJson', options, READ_OPTIONS);
  const splitter = new JsonSplitter(splitOptions(options, file));
  for await (const chunk of utf8Chunks(chunks, { encoding: options.encoding, file }))
    yield* pushInSteps(splitter, chunk, false);
  yield* splitter.push(new Uint8Array(0), true);
}

export async function readJsonSource<P>(
  engine: AnyEngine<P>,
  source: ByteSource,
  options: ReadJsonOptions,
): Promise<Frame<OpenSchema, P>> {
  const reader = new FrameReader('The JSON reader', options);
  for await (const block of splitJson(source.chunks(), options, source.name)) reader.add(block);
  return reader.finish(engine);
}

export interface JsonBlockOptions extends ReadJsonOptions {
  /** Gives exactly these columns and dtypes: the merge of every block's summary. */
  schema?: JsonSchema;
}

function scanBlock(call: string, block: JsonBlock, options: JsonBlockOptions): DocumentTable {
  checkOptions(call, options, [...READ_OPTIONS, 'schema']);
  if (options.meta !== undefined) {
    throw new BlockframeError('BAD_OPTION', 'meta cannot be used block by block. Read the input whole.');
  }
  const table = tableFor(block, options, block.bytes.length);
  addBlock(table, block, options);
  if (options.onNotice) table.report();
  return table;
}

/**
 * Checks a block and lists its fields for `mergeJsonSummaries`, without making columns.
 * @example const { summary } = summarizeJsonBlock(block, { maxLevel: Infinity });
 */
export function summarizeJsonBlock(block: JsonBlock, options: JsonBlockOptions = {}): JsonChunkSummary {
  const table = scanBlock('summarizeJsonBlock', block, options);
  return { summary: table.summary(), badRows: table.badCount };
}

/**
 * The columns of a block. Under the merged `schema`, the blocks end to end equal the whole input's result.
 * @example const { names, columns } = readJsonBlock(block, { schema });
 */
export function readJsonBlock(block: JsonBlock, options: JsonBlockOptions = {}): JsonChunk {
  return scanBlock('readJsonBlock', block, options).finishChunk(options.schema);
}
