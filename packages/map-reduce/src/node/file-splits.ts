// Files become splits in two passes. The first parses every block to settle the dtypes, so that the second
// gives the mappers the values that reading the file whole would.
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import type { EngineCore, Notice, Options } from '@blockframe/core';
import { BlockframeError, deliverNotices, escapeControls } from '@blockframe/core/kit';
import { formatOf } from '@blockframe/io';
import type { BadRow } from '@blockframe/io';
import { fileSource, readFile } from '@blockframe/io/node';
import type { JobRequest } from '../executors/executor.ts';
import type { StoredBlock } from '../executors/tasks.ts';
import { readBlocks } from '../executors/tasks.ts';
import { cutFrame } from '../shuffle/blocks.ts';
import { packFrame } from '../shuffle/pack.ts';
import type { Split } from '../stages/map.ts';
import { blockFormat } from './block-formats.ts';
import type { BlockFormat, Listeners, TextBlock } from './block-formats.ts';
import { expandPaths } from './paths.ts';
import { diskStore, writeScratch } from './scratch.ts';

/** Bytes of a file as it was when they were chosen. */
interface Extent {
  readonly path: string;
  readonly offset: number;
  readonly length: number;
  readonly modified: number;
}

interface Piece {
  readonly file: string;
  readonly format: string;
  /** Which of the reader's callbacks the caller gave. They cannot travel, so their calls are brought back. */
  readonly heard: readonly (keyof Listeners)[];
}

interface TextPiece extends Piece {
  readonly layout: unknown;
  readonly line: number;
  readonly extent: Extent;
}

/** A file in a format that only the registry can read, and only whole. It is cut after reading. */
interface WholeFile extends Piece {
  readonly options: Options;
  readonly splitBytes: number;
}

/** The input of a first pass. It is plain data. */
export type FilePiece = TextPiece | WholeFile;

export interface ScannedPiece {
  readonly parts: readonly { readonly rows: number; readonly block?: StoredBlock }[];
  readonly summary?: unknown;
  readonly badRows: readonly BadRow[];
  readonly notices: readonly Notice[];
}

/** The input of a map task. It is plain data. */
export type FileSplit = { readonly file: string; readonly firstRow: number; readonly rows: number } & (
  { readonly piece: TextPiece; readonly schema: unknown } | { readonly block: StoredBlock }
);

function readExtent({ path, offset, length, modified }: Extent): Uint8Array {
  if (statSync(path, { throwIfNoEntry: false })?.mtimeMs !== modified) {
    const message = escapeControls(`${path} changed while the job was reading it. Run the job again.`);
    throw new BlockframeError('FILE_CHANGED', message, { file: path });
  }
  const bytes = new Uint8Array(length);
  const handle = openSync(path, 'r');
  try {
    for (let at = 0, got = 1; at < length && got > 0; at += got)
      got = readSync(handle, bytes, at, length - at, offset + at);
  } finally {
    closeSync(handle);
  }
  return bytes;
}

/** Blocks are read again from their file, unless they were decompressed, converted or piped: those are copied. */
function extentFinder(file: string, folder: string, converted: boolean): (block: TextBlock) => Extent {
  const stats = statSync(file);
  let inPlace: boolean | undefined;
  return ({ bytes, offset = -1 }) => {
    const own = { path: file, offset, length: bytes.length, modified: stats.mtimeMs };
    inPlace ??= offset >= 0 && !converted && stats.isFile() && Buffer.compare(readExtent(own), bytes) === 0;
    if (inPlace) return own;
    const path = writeScratch(folder, bytes);
    return { path, offset: 0, length: bytes.length, modified: statSync(path).mtimeMs };
  };
}

async function cutFile(request: JobRequest, file: string, folder: string, splitBytes: number): Promise<FilePiece[]> {
  const { onNotice, onBadRow, ...readOptions } = request.readOptions;
  const { format: named, compression, maxDecompressedBytes, ...options } = readOptions;
  const source = fileSource(file, readOptions);
  const format = (named as string | undefined) ?? formatOf(request.engine, file);
  const heard = (['onBadRow', 'onNotice'] as const).filter((name) => request.readOptions[name] !== undefined);
  const reader = blockFormat(format, options);
  if (!reader) return [{ file, format, heard, options: readOptions, splitBytes }];
  const extentOf = extentFinder(file, folder, options.encoding !== undefined);
  const { layout, blocks } = await reader.split(source, options, splitBytes);
  const pieces: TextPiece[] = [];
  for await (const block of blocks) {
    request.signal?.throwIfAborted();
    pieces.push({
      file,
      format,
      heard: onBadRow ? ['onBadRow', 'onNotice'] : ['onNotice'],
      layout,
      line: block.line,
      extent: extentOf(block),
    });
  }
  return pieces;
}

function listenersFor({ heard }: Piece, badRows: BadRow[] = [], notices: Notice[] = []): Listeners {
  const all = { onBadRow: (row: BadRow) => badRows.push(row), onNotice: (notice: Notice) => notices.push(notice) };
  return Object.fromEntries(heard.map((name) => [name, all[name]]));
}

function parsePiece(
  engine: EngineCore,
  piece: TextPiece,
  options: Listeners & { schema?: unknown },
): ReturnType<BlockFormat['parse']> {
  return blockFormat(piece.format)!.parse(
    engine,
    piece.layout,
    { bytes: readExtent(piece.extent), line: piece.line },
    options,
  );
}

/** The first pass over one piece. */
export async function scanPiece(engine: EngineCore, piece: FilePiece, folder: string): Promise<ScannedPiece> {
  const badRows: BadRow[] = [];
  const notices: Notice[] = [];
  const listeners = listenersFor(piece, badRows, notices);
  if ('extent' in piece) {
    const { frame, summary } = parsePiece(engine, piece, listeners);
    return { parts: [{ rows: frame.labels.length }], summary, badRows, notices };
  }
  const frame = await readFile(engine, piece.file, { ...piece.options, ...listeners });
  const store = diskStore(folder);
  const parts = Array.from(cutFrame(frame, piece.splitBytes), (part) => ({
    rows: part.labels.length,
    block: store.write(packFrame(part)),
  }));
  return { parts, badRows, notices };
}

/** The rows of a split. */
export function readSplit(engine: EngineCore, split: FileSplit, folder: string): Split {
  const [frame] =
    'block' in split
      ? readBlocks(engine, [split.block], diskStore(folder))
      : [parsePiece(engine, split.piece, { ...listenersFor(split.piece), schema: split.schema }).frame];
  return { frame, file: split.file, firstRow: split.firstRow };
}

export const pieceBytes = (piece: FilePiece): number =>
  'extent' in piece ? piece.extent.length : statSync(piece.file).size;

export interface SplitOptions {
  /** A scratch folder. */
  readonly folder: string;
  /** The size of a split, given that of all the files. */
  splitBytes(inputBytes: number): number;
  /** Runs `scanPiece` on each, wherever it likes. */
  scanAll(pieces: readonly FilePiece[]): Promise<ScannedPiece[]>;
}

interface ScannedFile {
  readonly pieces: readonly FilePiece[];
  readonly scans: readonly ScannedPiece[];
  schema?: unknown;
}

/** Gives each text file its schema, and returns the notices that come with them. */
function settleFiles(files: readonly ScannedFile[]): Notice[] {
  const texts = files.flatMap((file) => {
    const [first] = file.pieces;
    if (!first || !('extent' in first)) return [];
    return [{ file, format: first.format, layout: first.layout, summaries: file.scans.map(({ summary }) => summary) }];
  });
  return [...new Set(texts.map(({ format }) => format))].flatMap((format) => {
    const alike = texts.filter((text) => text.format === format);
    const settled = blockFormat(format)!.settle(alike);
    alike.forEach(({ file }, i) => (file.schema = settled[i].schema));
    return settled.flatMap(({ notices }) => notices);
  });
}

/** Cuts a request's input files into splits, and hands their bad rows and notices to its handlers. */
export async function splitFiles(
  request: JobRequest,
  { folder, splitBytes, scanAll }: SplitOptions,
): Promise<FileSplit[]> {
  const paths = await expandPaths(request.input as readonly string[]);
  const inputBytes = paths.reduce((bytes, path) => bytes + (existsSync(path) ? statSync(path).size : 0), 0);
  const cuts: FilePiece[][] = [];
  for (const path of paths) cuts.push(await cutFile(request, path, folder, Math.ceil(splitBytes(inputBytes))));
  const scanned = await scanAll(cuts.flat());
  let next = 0;
  const files = cuts.map((pieces): ScannedFile => ({ pieces, scans: scanned.slice(next, (next += pieces.length)) }));
  const notices = [...scanned.flatMap((scan) => scan.notices), ...settleFiles(files)];
  const { onBadRow, onNotice } = request.readOptions as Listeners;
  for (const { badRows } of scanned) badRows.forEach((row) => onBadRow!(row));
  deliverNotices(notices, onNotice);

  return files.flatMap(({ pieces, scans, schema }) => {
    let row = 0;
    return pieces.flatMap((piece, i) =>
      scans[i].parts.map(({ rows, block }): FileSplit => {
        const place = { file: piece.file, firstRow: (row += rows) - rows, rows };
        return block ? { ...place, block } : { ...place, piece: piece as TextPiece, schema };
      }),
    );
  });
}
