// Files become splits in two passes. The first parses every block to settle the dtypes, so that the second
// gives the mappers the values that reading the file whole would.
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import type { EngineCore, Notice, NoticeHandler, Options } from '@blockframe/core';
import { BlockframeError, deliverNotices, escapeControls } from '@blockframe/core/kit';
import { formatOf } from '@blockframe/io';
import type { BadRow, BadRowHandler } from '@blockframe/io';
import { fileSource, readFile } from '@blockframe/io/node';
import type { JobRequest } from '../executors/executor.ts';
import type { StoredBlock } from '../executors/tasks.ts';
import { readBlocks } from '../executors/tasks.ts';
import { cutFrame } from '../shuffle/blocks.ts';
import { packFrame } from '../shuffle/pack.ts';
import type { Split } from '../stages/map.ts';
import { blockFormat } from './block-formats.ts';
import type { TextBlock } from './block-formats.ts';
import { expandPaths } from './paths.ts';
import { diskStore, writeScratch } from './scratch.ts';

/** Bytes of a file as it was when they were chosen. */
interface Extent {
  readonly path: string;
  readonly offset: number;
  readonly length: number;
  readonly modified: number;
}

interface TextPiece {
  readonly file: string;
  readonly format: string;
  readonly layout: unknown;
  readonly line: number;
  readonly extent: Extent;
  readonly skipsBadRows: boolean;
}

/** A file in a format that only the registry can read, and only whole. It is cut after reading. */
interface WholeFile {
  readonly file: string;
  readonly format: string;
  readonly options: Options;
  readonly hearsNotices: boolean;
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
  return ({ bytes, offset }) => {
    const own = { path: file, offset, length: bytes.length, modified: stats.mtimeMs };
    inPlace ??= !converted && stats.isFile() && Buffer.compare(readExtent(own), bytes) === 0;
    if (inPlace) return own;
    const path = writeScratch(folder, bytes);
    return { path, offset: 0, length: bytes.length, modified: statSync(path).mtimeMs };
  };
}

async function cutFile(request: JobRequest, file: string, folder: string, splitBytes: number): Promise<FilePiece[]> {
  const { onNotice, ...readOptions } = request.readOptions;
  const { format: named, compression, maxDecompressedBytes, ...options } = readOptions;
  const source = fileSource(file, readOptions);
  const format = (named as string | undefined) ?? formatOf(request.engine, file);
  const reader = blockFormat(format);
  if (!reader) return [{ file, format, options: readOptions, hearsNotices: onNotice !== undefined, splitBytes }];
  const extentOf = extentFinder(file, folder, options.encoding !== undefined);
  const { layout, blocks } = await reader.split(source, options, splitBytes);
  const pieces: TextPiece[] = [];
  for await (const block of blocks) {
    request.signal?.throwIfAborted();
    pieces.push({ file, format, layout, line: block.line, extent: extentOf(block), skipsBadRows: !!options.onBadRow });
  }
  return pieces;
}

function parsePiece(
  engine: EngineCore,
  piece: TextPiece,
  schema: unknown,
  onBadRow: BadRowHandler,
): { frame: Split['frame']; summary: unknown } {
  const block = { bytes: readExtent(piece.extent), line: piece.line };
  return blockFormat(piece.format)!.parse(engine, piece.layout, block, {
    schema,
    onBadRow: piece.skipsBadRows ? onBadRow : undefined,
  });
}

/** The first pass over one piece. */
export async function scanPiece(engine: EngineCore, piece: FilePiece, folder: string): Promise<ScannedPiece> {
  const badRows: BadRow[] = [];
  const notices: Notice[] = [];
  if ('extent' in piece) {
    const { frame, summary } = parsePiece(engine, piece, undefined, (row) => badRows.push(row));
    return { parts: [{ rows: frame.labels.length }], summary, badRows, notices };
  }
  const hearing = piece.hearsNotices ? { onNotice: (notice: Notice) => notices.push(notice) } : {};
  const frame = await readFile(engine, piece.file, { ...piece.options, ...hearing });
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
      : [parsePiece(engine, split.piece, split.schema, () => undefined).frame];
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
  const files = cuts.map((pieces) => ({
    pieces,
    scans: scanned.slice(next, (next += pieces.length)),
    schema: null as unknown,
  }));

  const notices = scanned.flatMap((scan) => scan.notices);
  for (const format of new Set(cuts.map(([first]) => first.format))) {
    const alike = files.filter(({ pieces }) => pieces[0].format === format);
    const summed = alike.map(({ pieces, scans }) => ({
      layout: (pieces[0] as TextPiece).layout,
      summaries: scans.map(({ summary }) => summary),
    }));
    blockFormat(format)
      ?.settle(summed)
      .forEach((settled, i) => {
        alike[i].schema = settled.schema;
        notices.push(...settled.notices);
      });
  }
  const { onBadRow, onNotice } = request.readOptions as { onBadRow?: BadRowHandler; onNotice?: NoticeHandler };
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
