import { concatBytes, DTYPES } from '@blockframe/core/kit';
import type { FrameData } from '@blockframe/core';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { arrowSchema, builderInto, writeSchema } from '../arrow/schema.ts';
import { drain, sizeOf } from '../bytes.ts';
import { joinLayouts, noParts, partOf } from '../layout.ts';
import type { Field, Layout } from '../layout.ts';
import { WRITER } from '../metadata.ts';
import { encodePandasMetadata } from '../pandas-metadata.ts';
import { encodeRows } from './row-group.ts';
import type { GroupSummary, LooseGroup, RowGroup } from './row-group.ts';
import type { Codec } from './write-column.ts';

type FileMetadata = Parameters<typeof writeMetadata>[1];
type GroupMetadata = FileMetadata['row_groups'][number];
type SchemaElement = FileMetadata['schema'][number];

const ROWS_PER_GROUP = 1 << 20;
const TIME_UNITS = { ms: 'MILLIS', us: 'MICROS', ns: 'NANOS' } as const;

const signature = (): Uint8Array => new TextEncoder().encode('PAR1');

function parquetType({ dtype, unit }: Field): Omit<SchemaElement, 'name'> {
  const { kind, array, min } = DTYPES[dtype];
  if (kind === 'integer' || kind === 'bigint') {
    const bits = 8 * array!.BYTES_PER_ELEMENT;
    const converted_type = `${min! < 0 ? '' : 'U'}INT_${bits}` as SchemaElement['converted_type'];
    return { type: bits === 64 ? 'INT64' : 'INT32', converted_type };
  }
  if (kind === 'datetime') {
    const name = TIME_UNITS[unit!];
    const converted_type = name === 'NANOS' ? undefined : (`TIMESTAMP_${name}` as const);
    return { type: 'INT64', converted_type, logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: name } };
  }
  if (dtype === 'float16') return { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 2, logical_type: { type: 'FLOAT16' } };
  if (kind === 'float') return { type: dtype === 'float32' ? 'FLOAT' : 'DOUBLE' };
  if (kind === 'timedelta') return { type: unit ? 'INT64' : 'DOUBLE' };
  if (kind === 'bool') return { type: 'BOOLEAN' };
  return { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } };
}

function groupMetadata({ rows, chunks, layout, codec }: GroupSummary, start: number): GroupMetadata {
  let offset = start;
  const columns = chunks.map((chunk, i): GroupMetadata['columns'][number] => {
    const first = offset;
    offset += chunk.size;
    const coded = chunk.dictionarySize > 0;
    return {
      file_offset: 0n,
      meta_data: {
        type: parquetType(layout.columns[i]).type!,
        encodings: coded ? ['PLAIN', 'RLE', 'RLE_DICTIONARY'] : ['PLAIN', 'RLE'],
        path_in_schema: [layout.columns[i].name],
        codec: codec === 'none' ? 'UNCOMPRESSED' : 'SNAPPY',
        num_values: BigInt(rows),
        total_uncompressed_size: BigInt(chunk.uncompressedSize),
        total_compressed_size: BigInt(chunk.size),
        data_page_offset: BigInt(first + chunk.dictionarySize),
        dictionary_page_offset: coded ? BigInt(first) : undefined,
        statistics: { null_count: BigInt(chunk.gaps) },
      },
    };
  });
  return {
    columns,
    num_rows: BigInt(rows),
    total_byte_size: BigInt(chunks.reduce((size, chunk) => size + chunk.uncompressedSize, 0)),
    file_offset: BigInt(start),
    total_compressed_size: BigInt(offset - start),
  };
}

function toBase64(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192) as unknown as number[]);
  }
  return btoa(text);
}

/** Other readers restore categories from Parquet only if they are text. */
const isCoded = (field: Field): boolean => field.category === true && !DTYPES[field.dtype].array;

function footer(layout: Layout, groups: GroupMetadata[], rows: number): Uint8Array {
  // Arrow's schema tells pandas and Polars of categories and durations, for which Parquet has no type.
  const schema = arrowSchema(layout, isCoded, encodePandasMetadata(layout, rows, isCoded));
  const message: Uint8Array[] = [];
  writeSchema(builderInto(message), schema);
  const entries = [...schema.metadata!, ['ARROW:schema', toBase64(concatBytes(message))]];
  const leaves = layout.columns.map((field): SchemaElement => ({
    ...parquetType(field),
    name: field.name,
    repetition_type: 'OPTIONAL',
  }));
  const writer = new ByteWriter();
  writeMetadata(writer, {
    version: 2,
    created_by: WRITER,
    schema: [{ name: 'schema', num_children: leaves.length }, ...leaves],
    num_rows: BigInt(rows),
    row_groups: groups,
    key_value_metadata: entries.map(([key, value]) => ({ key, value })),
    metadata_length: 0,
  });
  writer.appendBytes(signature());
  return writer.getBytes();
}

export async function* joinRowGroups(
  groups: AsyncIterable<RowGroup | LooseGroup> | Iterable<RowGroup>,
): AsyncGenerator<Uint8Array> {
  const written: GroupMetadata[] = [];
  let layout: Layout | undefined;
  let offset = signature().length;
  let rows = 0;
  for await (const group of groups) {
    if (!layout) yield signature();
    layout = layout ? joinLayouts(layout, group.layout) : group.layout;
    if (group.rows === 0 && written.length > 0) continue;
    written.push(groupMetadata(group, offset));
    const pieces = 'bytes' in group ? [group.bytes] : group.pieces;
    offset += sizeOf(pieces);
    rows += group.rows;
    yield* drain(pieces);
  }
  if (!layout) throw noParts();
  yield footer(layout, written, rows);
}

export async function* rowGroupsOf(
  frames: AsyncIterable<FrameData> | Iterable<FrameData>,
  codec: Codec,
): AsyncGenerator<LooseGroup> {
  let model: Layout | undefined;
  for await (const frame of frames) {
    const part = partOf(frame, model);
    model ??= part.layout;
    for (let start = 0; start === 0 || start < part.rows; start += ROWS_PER_GROUP) {
      yield encodeRows(part, codec, start, Math.min(start + ROWS_PER_GROUP, part.rows));
    }
  }
}

export function wholeRowGroup(frame: FrameData, codec: Codec): RowGroup {
  const { pieces, ...summary } = encodeRows(partOf(frame), codec, 0, frame.labels.length);
  return { ...summary, bytes: concatBytes(pieces) };
}
