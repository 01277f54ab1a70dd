import {
  concatBytes,
  concatColumns,
  gapsColumn,
  makeColumn,
  presenceFromBitmap,
  spreadColumn,
  toDictionary,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { AnyEngine, Frame, OpenSchema } from '@blockframe/core';
import type { DataType } from '@uwdata/flechette';
import { Type } from '@uwdata/flechette/src/constants.js';
import { decodeIPC } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import type { ColumnMetaData, FileMetaData, SchemaTree } from 'hyparquet/src/types.js';
import { TICKS } from '../arrow/arrays.ts';
import { verifyStream } from '../arrow/verify.ts';
import { loadCodecs } from '../codecs/decompressors.ts';
import type { Codecs } from '../codecs/decompressors.ts';
import { joinNumbers } from '../join-numbers.ts';
import type { Field } from '../layout.ts';
import { allowsDoubles, interpret, nestedColumn, nestedValues } from '../meaning.ts';
import { WRITER } from '../metadata.ts';
import type { Metadata } from '../metadata.ts';
import type { Reading } from '../reading.ts';
import { restoreFrame } from '../restore.ts';
import type { OpenFile } from '../restore.ts';
import { bitWidth, readCodes, readPresence } from './hybrid.ts';
import { rawDtypeOf, valueBytesOf } from './page-values.ts';
import { readChunk } from './read-chunk.ts';
import type { Leaf } from './read-chunk.ts';
import { meaningOf } from './types.ts';

/** A leaf of the schema, with the nodes above it from the root on, and its chunk in each row group. */
interface LeafChunks {
  readonly path: SchemaTree[];
  readonly chunks: readonly ColumnMetaData[];
}

interface Source {
  readonly reading: Reading;
  readonly codecs: Codecs;
  readonly rows: number;
}

/** A leaf's present values, and the levels that place them in lists and structs. */
interface LeafLevels {
  data: unknown[][];
  skipped: number;
  repetitionLevels: Uint8Array;
  definitionLevels: Uint8Array;
}

function readLeaf({ reading, codecs }: Source, { chunks }: LeafChunks, leaf: Leaf): Column {
  const pieces = chunks.flatMap((chunk) => readChunk(reading, codecs, chunk, leaf));
  const dtype = rawDtypeOf(leaf.element);
  if (pieces.length === 0) return gapsColumn(dtype, 0);
  if (dtype === 'string' || leaf.keepsCodes) return concatColumns(pieces);
  const finished = pieces.length === 1 && !pieces[0].codes && !leaf.narrow;
  return finished ? pieces[0] : joinNumbers(pieces, leaf.narrow);
}

function flatColumn(source: Source, stored: LeafChunks, arrowType?: DataType, saved?: Field): Column {
  const { rows, reading } = source;
  const { element } = stored.path[1];
  if (stored.chunks.reduce((total, chunk) => total + Number(chunk.num_values), 0) !== rows) {
    throw new Error('it does not have one value for each row');
  }
  const optional = element.repetition_type !== 'REQUIRED';
  const categorical = arrowType?.typeId === Type.Dictionary;
  let meaning = meaningOf(element);
  if (arrowType?.typeId === Type.Duration && element.type === 'INT64' && meaning.kind === 'raw') {
    meaning = { kind: 'duration', tick: TICKS[arrowType.unit] };
  }
  reading.spend(rows / 8);
  const bitmap = new Int32Array(optional ? (rows + 31) >>> 5 : 0);
  let row = 0;
  const entries = readLeaf(source, stored, {
    element,
    optional,
    repeated: false,
    narrow: element.type === 'INT64' && allowsDoubles(meaning, saved?.dtype.startsWith('big') === true),
    readLevels(_repetitions, definitions, count) {
      row += count;
      return optional ? readPresence(definitions, count, bitmap, row - count) : count;
    },
    keepsCodes: saved ? saved.dictionary === true : meaning.kind === 'text' && categorical,
    keepsRepeats: !saved && meaning.kind === 'text',
  });
  if (element.logical_type?.type === 'NULL') return gapsColumn('float64', rows);
  const column = spreadColumn(interpret(entries, meaning), optional ? presenceFromBitmap(bitmap, rows) : null);
  return categorical && column.dtype !== 'object' ? makeColumn({ ...toDictionary(column), categorical }) : column;
}

function nestedLeaf(source: Source, stored: LeafChunks): LeafLevels {
  const { element } = stored.path.at(-1)!;
  const maxRepetition = getMaxRepetitionLevel(stored.path.slice(1));
  const maxDefinition = getMaxDefinitionLevel(stored.path);
  if (maxDefinition > 255) throw new Error('it is nested more than 255 levels deep');
  const repetitionPages: Uint8Array[] = [];
  const definitionPages: Uint8Array[] = [];
  const entries = readLeaf(source, stored, {
    element,
    repeated: maxRepetition > 0,
    narrow: false,
    optional: maxDefinition > 0,
    readLevels(repetitions, definitions, count) {
      // Two levels, and a reference in the list or object that is made of them.
      source.reading.spend(10 * count);
      const levels = readCodes(definitions, bitWidth(maxDefinition), new Uint8Array(count), maxDefinition + 1);
      repetitionPages.push(readCodes(repetitions, bitWidth(maxRepetition), new Uint8Array(count), maxRepetition + 1));
      definitionPages.push(levels);
      return levels.reduce((present, level) => present + +(level === maxDefinition), 0);
    },
    keepsCodes: false,
    keepsRepeats: false,
  });
  const values = nestedValues(interpret(entries, meaningOf(element)));
  // The library builds maps and structs by assignment, which would drop this key unseen.
  const isMapKey = element.name === 'key' && stored.path.at(-3)?.element.converted_type === 'MAP';
  if (
    (isMapKey && values.includes('__proto__')) ||
    stored.path.slice(2).some((node) => node.element.name === '__proto__')
  ) {
    throw new Error('the key "__proto__" is not supported in a map or struct');
  }
  const [repetitionLevels, definitionLevels] = [repetitionPages, definitionPages].map(concatBytes);
  if (repetitionLevels.reduce((rows, level) => rows + +(level === 0), 0) !== source.rows) {
    throw new Error('it does not have one value for each row');
  }
  return { data: [values], skipped: 0, repetitionLevels, definitionLevels };
}

/** Empty where the file has no Arrow schema that can be read: it only refines Parquet's own types. */
function arrowTypes(metadata: Metadata): ReadonlyMap<string, DataType> {
  try {
    const text = atob(metadata.get('ARROW:schema') ?? '');
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    verifyStream(bytes);
    return new Map(decodeIPC(bytes).schema?.fields.map(({ name, type }) => [name, type]));
  } catch {
    return new Map();
  }
}

function statedSize({ path, chunks }: LeafChunks): number {
  const width = valueBytesOf(path.at(-1)!.element);
  return chunks.reduce((size, { num_values: count, statistics, total_uncompressed_size: pages }) => {
    const present = Number(count - (statistics?.null_count ?? count));
    return size + Math.max(Number(pages), present * width);
  }, 0);
}

function openParquet(reading: Reading, footer: FileMetaData, codecs: Codecs): OpenFile {
  const rows = reading.checkRows(footer.row_groups.reduce((total, group) => total + Number(group.num_rows), 0));
  const metadata = new Map(footer.key_value_metadata?.map(({ key, value }) => [key, value ?? '']));
  const types = arrowTypes(metadata);
  const root = parquetSchema(footer);
  let leafCount = 0;
  const leavesUnder = (path: SchemaTree[]): LeafChunks[] => {
    const { children } = path.at(-1)!;
    if (children.length > 0) return children.flatMap((child) => leavesUnder([...path, child]));
    const position = leafCount++;
    return [{ path, chunks: footer.row_groups.map((group) => group.columns[position].meta_data!) }];
  };
  const columns = root.children.map((node) => leavesUnder([root, node]));
  const source = { reading, codecs, rows };
  return {
    names: root.children.map((node) => node.element.name),
    rows,
    metadata,
    ours: footer.created_by === WRITER,
    sizeOf: (position) => columns[position].reduce((size, leaf) => size + statedSize(leaf), 0),
    read(position, saved) {
      const node = root.children[position];
      if (node.children.length === 0 && node.element.repetition_type !== 'REPEATED') {
        return flatColumn(source, columns[position][0], types.get(node.element.name), saved);
      }
      const leaves = new Map(
        columns[position].map((leaf) => [leaf.path.at(-1)!.path.join('.'), nestedLeaf(source, leaf)]),
      );
      if (leaves.size < columns[position].length) throw new Error('two of its fields have the same dotted path');
      return nestedColumn(assembleColumn(node, leaves, DEFAULT_PARSERS, 0, rows) as unknown[]);
    },
  };
}

export async function decodeParquet<P>(engine: AnyEngine<P>, reading: Reading): Promise<Frame<OpenSchema, P>> {
  if (reading.textAt(0, 4) !== 'PAR1') throw reading.wrongFormat();
  if (reading.bytes.length < 12 || reading.textAt(-4) !== 'PAR1') throw reading.truncated();
  const footer = reading.attempt(() => parquetMetadata(reading.bytes, { geoparquet: false }));
  const codecs = await loadCodecs(
    footer.row_groups.flatMap((group) => group.columns.map((column) => column.meta_data?.codec ?? 'UNCOMPRESSED')),
  );
  return reading.attempt(() => restoreFrame(engine, reading, openParquet(reading, footer, codecs)));
}
