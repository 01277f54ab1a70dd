import type { AnyEngine, ByteSource, FileFormat, Frame, FrameData, OpenSchema, Options } from '@blockframe/core';
import { BlockframeError, checkChoice, checkInteger, isFrame, lookUp, quote } from '@blockframe/core/kit';
import { inputError } from '../decode.ts';
import { gunzipped, sourceOf, toStream } from './source.ts';
import type { Inflate, ReadInput, Source } from './source.ts';

/** Options for any format. The others go to the format's own reader or writer. */
export interface FileOptions {
  /** A registered format, such as `csv`. By default the name's extension decides. */
  format?: string;
  /** By default, `gzip` if the name ends in `.gz`. */
  compression?: 'gzip' | null;
  [option: string]: unknown;
}

export interface ReadOptions extends FileOptions {
  maxDecompressedBytes?: number;
}

/** A frame, or its parts in order, all with the same columns and dtypes. */
export type Parts = FrameData | Iterable<FrameData> | AsyncIterable<FrameData>;

const WORKBOOK = /\.(xls[xmb]?|ods|numbers)$/;

function checkObject(options: unknown): void {
  if (typeof options !== 'object' || !options)
    throw new BlockframeError('BAD_OPTION', `The options must be an object, not ${quote(options)}.`);
}

/** Whether the options, or else the name, ask for gzip. */
export function isGzip(name: string | undefined, options: FileOptions): boolean {
  checkObject(options);
  if (options.compression === undefined) return /\.gz$/i.test(name ?? '');
  return checkChoice('compression', options.compression, ['gzip', null]) === 'gzip';
}

/**
 * The name of the format that a file's extension stands for, in any case and before any `.gz`.
 * @example formatOf(engine, 'EVENTS.CSV.gz') // 'csv'
 */
export function formatOf(engine: AnyEngine, file: string | undefined): string {
  const name = (file ?? '').toLowerCase().replace(/\.gz$/, '');
  const formats = [...engine.registry.formats];
  const match = formats.find(([, { extensions }]) => extensions.some((extension) => name.endsWith(extension)));
  if (match) return match[0];
  const known = formats.flatMap(([, { extensions }]) => extensions).join(', ') || 'none; add the io() plugin';
  const problem = WORKBOOK.test(name)
    ? 'Spreadsheet workbooks are not supported. Use CSV, which a spreadsheet can save and open.'
    : `The name does not tell a supported format. Give the format option, or use one of these extensions: ${known}.`;
  throw inputError('UNSUPPORTED_FORMAT', problem, { file });
}

function formatFor<Action extends 'read' | 'write'>(
  engine: AnyEngine,
  action: Action,
  file: string | undefined,
  name: string = formatOf(engine, file),
): Pick<Required<FileFormat>, Action> {
  const format = lookUp(engine.registry, 'formats', name);
  if (format[action]) return format as Required<FileFormat>;
  throw inputError('UNSUPPORTED_FORMAT', `The format ${quote(name)} has no ${action}. Choose another.`, { file });
}

/**
 * The source's content, decompressed if the options or its name say so.
 * @example await decompressed(sourceOf(bytes, 'events.csv.gz'), {}).bytes()
 */
export function decompressed(source: Source, options: ReadOptions, inflate?: Inflate): Source {
  if (!isGzip(source.name, options)) return source;
  const limit = options.maxDecompressedBytes;
  return gunzipped(source, limit === undefined ? limit : checkInteger('maxDecompressedBytes', limit, 1), inflate);
}

export async function readSource<P>(
  engine: AnyEngine<P>,
  source: ByteSource,
  options: ReadOptions,
): Promise<Frame<OpenSchema, P>> {
  const { format, compression, maxDecompressedBytes, ...rest } = options;
  return (await formatFor(engine, 'read', source.name, format).read(
    engine,
    { ...source, maxDecompressedBytes },
    rest,
  )) as Frame<OpenSchema, P>;
}

/**
 * Reads a stream, a Blob, a File, bytes or text in any registered format, in any runtime.
 * @example await read(engine, response.body, { format: 'csv' })
 */
export async function read<P>(
  engine: AnyEngine<P>,
  input: ReadInput,
  options: ReadOptions & { name?: string } = {},
): Promise<Frame<OpenSchema, P>> {
  checkObject(options);
  const { name = (input as File | undefined)?.name, ...rest } = options;
  return readSource(engine, decompressed(sourceOf(input, name), rest), rest);
}

/** The bytes of a file, not yet compressed. The first part's engine supplies the format. */
export async function* encodeParts(
  parts: Parts,
  file: string | undefined,
  options: FileOptions,
): AsyncGenerator<Uint8Array> {
  const { format, compression, ...rest } = options;
  const frames = (async function* (): AsyncGenerator<FrameData> {
    const iterable = !isFrame(parts) && (Symbol.iterator in Object(parts) || Symbol.asyncIterator in Object(parts));
    for await (const part of iterable ? (parts as AsyncIterable<unknown>) : [parts]) {
      if (isFrame(part)) yield part;
      else throw new BlockframeError('BAD_INPUT', `Only a DataFrame or its parts can be written, not ${quote(part)}.`);
    }
  })();
  try {
    const first = await frames.next();
    if (first.done)
      throw inputError('BAD_INPUT', 'There are no parts to write. Give at least one, even an empty one.', { file });
    const all = (async function* (): AsyncGenerator<FrameData> {
      yield first.value;
      yield* frames;
    })();
    yield* formatFor(first.value.engine, 'write', file, format).write(all, rest as Options);
  } finally {
    await frames.return(undefined);
  }
}

/**
 * A frame, or its parts, as a web stream of a file's bytes.
 * @example new Response(writeStream(df, { format: 'csv', compression: 'gzip' }))
 */
export function writeStream(parts: Parts, options: FileOptions & { format: string }): ReadableStream<Uint8Array> {
  const gzip = isGzip(undefined, options);
  const stream = toStream(encodeParts(parts, undefined, options));
  return gzip ? stream.pipeThrough(new CompressionStream('gzip') as ReadableWritablePair) : stream;
}
