import type { AnyEngine, FrameData } from '@blockframe/core';
import { BlockframeError, cellName, escapeControls, quote } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { unpackJsonChunk } from '@blockframe/json-normalize';
import type { BadRow, JsonSchema, JsonSummary } from '@blockframe/json-normalize';
import { extentOf, Optimizer } from '@blockframe/memory-optimizer';
import type { ColumnProfile, Extent, OptimizerSettings } from '@blockframe/memory-optimizer';
import { readCsvBlock } from './inputs/csv.ts';
import { readFrameBlock } from './inputs/frame.ts';
import type { BlockRead, BlockReader, Input } from './inputs/input.ts';
import { readDocumentBlock } from './inputs/json.ts';
import { firstValues } from './json-columns.ts';
import type { JsonOptions, SetAside } from './options.ts';

/** How every block is handled. It is plain data, so a thread can be sent it. */
export interface Recipe {
  readonly kind: Input['kind'];
  readonly file?: string;
  readonly flattened: boolean;
  readonly reading: unknown;
  /** The columns to unpack, each with its schema once a chunk has been seen to need it. */
  readonly unpack: ReadonlyMap<string, JsonSchema | undefined>;
  /** Whether those were found, and not named by the caller. */
  readonly guessed: boolean;
  /** The columns of which it is known whether they hold JSON; null if that is known of all. */
  readonly settled: readonly string[] | null;
  readonly json: Omit<JsonOptions, 'columns'>;
  readonly optimize: OptimizerSettings;
  /** By column, the rewriting passes that some chunk refused. */
  readonly barred: ReadonlyMap<string, readonly string[]>;
  readonly setsAside: boolean;
  readonly keepsColumns: boolean;
}

export interface ChunkTask {
  readonly recipe: Recipe;
  readonly block: unknown;
}

/** What is kept of a chunk until the plan is known. The rows of `setAside` count from the chunk's first. */
export interface Chunk {
  readonly rows: number;
  readonly columns: ReadonlyMap<string, Column>;
  readonly setAside: readonly SetAside[];
}

export interface ChunkResult {
  readonly chunk: Chunk;
  /** The buffer of the block's text, which nothing above refers to. */
  readonly spent: ArrayBuffer | undefined;
  /** The reader's own. */
  readonly summary: unknown;
  /** The columns as they were read. */
  readonly raw: ReadonlyMap<string, Extent>;
  readonly firstValues: ReadonlyMap<string, Column>;
  readonly jsonSummaries: ReadonlyMap<string, JsonSummary>;
  readonly profiles: ReadonlyMap<string, ColumnProfile>;
}

const READERS: Readonly<Record<Input['kind'], BlockReader>> = {
  csv: readCsvBlock,
  json: readDocumentBlock,
  frame: readFrameBlock,
};

export function nameClash(name: string, file: string | undefined): BlockframeError {
  const where = file === undefined ? '' : `${escapeControls(file)}: `;
  const message = `${where}Unpacking the JSON would make a second column ${quote(name)}. Pass another prefix.`;
  return new BlockframeError('DUPLICATE_COLUMN', message, { file, column: name });
}

/** An error about a cell of the chunk, restated for the whole input: with its file, and its line or true row. */
function placed(error: unknown, read: BlockRead<unknown>, file: string | undefined, rowOffset: number): unknown {
  if (!(error instanceof BlockframeError) || error.row === undefined) return error;
  const { column, code } = error;
  const row = rowOffset + error.row;
  const line = read.lineOf?.(error.row);
  const problem = error.message.replace(`${cellName(column, error.row)}: `, '');
  const where = [
    file && escapeControls(file),
    line ? `line ${line}` : `row ${row}`,
    column !== undefined && `column ${quote(column)}`,
  ];
  const message = `${where.filter(Boolean).join(', ')}: ${problem.replace("errors: 'coerce'", 'onBadRow')}`;
  return new BlockframeError(code, message, { file, line, row, column });
}

function flatten(
  read: BlockRead<unknown>,
  recipe: Recipe,
  setAside: SetAside[],
): [Map<string, Column>, Map<string, JsonSummary>] {
  const flat = new Map<string, Column>();
  const summaries = new Map<string, JsonSummary>();
  const add = (name: string, column: Column): void => {
    if (flat.has(name)) throw nameClash(name, recipe.file);
    flat.set(name, column);
  };
  const onBadRow = ({ row, column, cause, text }: BadRow): void =>
    void setAside.push({ line: read.lineOf?.(row), row, column, cause, text });
  const tolerance = recipe.setsAside ? { errors: 'coerce' as const, onBadRow } : {};
  read.frame.columns.forEach((name, i) => {
    // A field of mixed values holds no JSON text. The survey learns of that from the reader, and starts again.
    const mixed = recipe.flattened && recipe.guessed && read.frame.data[i].dtype !== 'string';
    if (!recipe.unpack.has(name) || mixed) return add(name, read.frame.data[i]);
    const fields = unpackJsonChunk(read.frame.data[i], {
      ...recipe.json,
      ...tolerance,
      column: name,
      schema: recipe.unpack.get(name),
    });
    fields.names.forEach((field, position) => add(field, fields.columns[position]));
    summaries.set(name, fields.summary);
  });
  return [flat, summaries];
}

function unsettledValues({ columns, data }: FrameData, { settled, flattened }: Recipe): Map<string, Column> {
  const known = new Set(settled ?? columns);
  return new Map(columns.flatMap((name, i) => (known.has(name) ? [] : [[name, firstValues(data[i], flattened)]])));
}

/** Reads, unpacks and profiles one block. `rowOffset` only words an error. */
export function surveyChunk(engine: AnyEngine, { recipe, block }: ChunkTask, rowOffset: number = 0): ChunkResult {
  const setAside: SetAside[] = [];
  const onBadRow = recipe.setsAside ? (bad: SetAside) => void setAside.push(bad) : undefined;
  const read = READERS[recipe.kind](engine, recipe.reading as never, block as never, onBadRow);
  const { frame, summary } = read;
  try {
    const [flat, jsonSummaries] = flatten(read, recipe, setAside);
    const optimizer = new Optimizer(engine, recipe.optimize);
    const profiles = new Map<string, ColumnProfile>();
    const columns = new Map<string, Column>();
    for (const [name, column] of flat) {
      const profiled = optimizer.profile(name, column, recipe.barred.get(name));
      profiles.set(name, profiled.profile);
      if (recipe.keepsColumns) columns.set(name, optimizer.pack(name, profiled));
    }
    const raw = new Map(
      frame.columns.map((name, i) => [
        name,
        recipe.unpack.has(name) ? extentOf(frame.data[i]) : profiles.get(name)!.source,
      ]),
    );
    setAside.sort((a, b) => (a.line ?? a.row!) - (b.line ?? b.row!));
    const chunk = { rows: frame.labels.length, columns, setAside };
    const spent = recipe.kind === 'csv' ? (block as { bytes: Uint8Array<ArrayBuffer> }).bytes.buffer : undefined;
    return { chunk, spent, summary, raw, firstValues: unsettledValues(frame, recipe), jsonSummaries, profiles };
  } catch (error) {
    throw placed(error, read, recipe.file, rowOffset);
  }
}
