import { setImmediate as pause } from 'node:timers/promises';
import { isFrame } from '@blockframe/core';
import type { AnyEngine, FrameData } from '@blockframe/core';
import { BlockframeError, checkInteger, lookUp } from '@blockframe/core/kit';
import { formatOf } from '@blockframe/io';
import type { FileOptions, Source } from '@blockframe/io';
import { fileSource, pathOf, writeFile } from '@blockframe/io/node';
import type { Input } from '../prepare/inputs/input.ts';
import { openInput, openSource, splitReadOptions } from '../prepare/inputs/open.ts';
import type { PrepareInput } from '../prepare/inputs/open.ts';
import { runPrepare } from '../prepare/job.ts';
import { checkPrepareOptions } from '../prepare/options.ts';
import type { PrepareOptions } from '../prepare/options.ts';
import type { PrepareReport } from '../prepare/report.ts';
import { memoryStore } from '../prepare/runtime.ts';
import { checkApart, checkDestination, statOf } from './files.ts';
import { ScratchFile, scratchFolder, spillingStore } from './spill.ts';
import { defaultThreads, hireCrew } from './threads.ts';

export interface PrepareFileOptions extends PrepareOptions {
  /** The file to write, in the format that its extension names. The table is then never whole in memory. */
  out?: string | URL;
  /** Options of the writer, such as `format` or `escapeFormulas`. */
  write?: FileOptions;
  /** By default one a core, up to 6, for a large input. It never changes the result. */
  threads?: number;
}

const TEXT_FORMATS = ['csv', 'tsv'];

/** A pipe can be read only once, so it is copied to a temporary file. */
async function rereadable(source: Source, copy: ScratchFile): Promise<[Source, size: number]> {
  for await (const chunk of source.chunks()) copy.append(chunk);
  const { size } = copy;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield* copy.pieces();
  }
  return [{ name: source.name, chunks, scan: chunks, bytes: async () => copy.read(0, size) }, size];
}

/** Threads get smaller chunks, which share out more evenly and of which many are in memory at once. */
const SHARED_CHUNK_BYTES = 1 << 23;

/** The threads for about `size` bytes, and the options with chunks to suit. A plugin's functions cannot be sent to one. */
function sharing(options: PrepareFileOptions, size: number): [PrepareOptions, threads: number] {
  const threads = options.engine ? 1 : (options.threads ?? defaultThreads(size));
  return [threads > 1 ? { ...options, chunkBytes: options.chunkBytes ?? SHARED_CHUNK_BYTES } : options, threads];
}

async function openContent(
  engine: AnyEngine,
  given: PrepareInput,
  options: PrepareFileOptions,
): Promise<[Input, threads: number]> {
  const [shared, threads] = sharing(options, (given as Blob).size ?? (given as Uint8Array).byteLength ?? 0);
  return [await openInput(engine, given, shared), threads];
}

async function openPath(
  engine: AnyEngine,
  path: string,
  options: PrepareFileOptions,
  copy: ScratchFile,
): Promise<[Input, threads: number]> {
  const [sourceOptions, rest] = splitReadOptions(options);
  const file = fileSource(path, sourceOptions);
  const format = options.format ?? formatOf(engine, options.name ?? path);
  const gzip = (sourceOptions.compression ?? (/\.gz$/i.test(path) && 'gzip')) === 'gzip';
  const stored = Number(statOf(path)?.size);
  const [source, size] = file.scan ? [file, gzip ? NaN : stored] : await rereadable(file, copy);
  // Text tends to shrink to about a tenth under gzip.
  const [shared, threads] = sharing(rest, Number.isNaN(size) ? 10 * stored : size);
  return [await openSource(engine, { ...source, name: options.name ?? path }, size, { ...shared, format }), threads];
}

function writerFor(
  engine: AnyEngine,
  out: string,
  { write = {}, onNotice }: PrepareFileOptions,
): (parts: AsyncIterable<FrameData>) => Promise<void> {
  const format = write.format ?? formatOf(engine, out);
  lookUp(engine.registry, 'formats', format);
  checkDestination(out);
  return (parts) => writeFile(out, parts, TEXT_FORMATS.includes(format) ? { onNotice, ...write } : write);
}

/** `usual` is the engine where neither the options nor a frame bring one. */
export async function prepareFile(
  usual: AnyEngine,
  given: URL | PrepareInput,
  options: PrepareFileOptions,
): Promise<PrepareReport> {
  checkPrepareOptions(options, ['out', 'write', 'threads']);
  if (options.threads !== undefined) checkInteger('threads', options.threads, 1);
  const engine = options.engine ?? (isFrame(given) ? given.engine : usual);
  const path = typeof given === 'string' || given instanceof URL ? pathOf(given) : undefined;
  const out = options.out === undefined ? undefined : pathOf(options.out, 'The output');
  if (out !== undefined && options.reportOnly)
    throw new BlockframeError('BAD_OPTION', 'Give out or reportOnly, not both.');
  if (out !== undefined && path !== undefined) checkApart(out, path, 'the input');
  const write = out === undefined ? undefined : writerFor(engine, out, options);
  const folder = scratchFolder(out);
  const copy = new ScratchFile(folder);
  try {
    const [input, threads] =
      path === undefined
        ? await openContent(engine, given as PrepareInput, options)
        : await openPath(engine, path, options, copy);
    // A frame, or a plugin's functions, can be neither sent to a thread nor written to a temporary file.
    const portable = input.kind !== 'frame' && !options.engine;
    const crew = portable && threads > 1 ? await hireCrew(threads) : undefined;
    const store = portable && (write || options.reportOnly) ? spillingStore(folder) : memoryStore();
    return await runPrepare(engine, input, options, { store, crew, pause }, write).finally(() => crew?.dismiss());
  } finally {
    copy.close();
  }
}
