import {
  BlockframeError,
  compactDictionary,
  concatBytes,
  concatValues,
  distinctValues,
  makeColumn,
  quote,
  sliceColumn,
  takeValues,
  toDictionary,
  toSparse,
  valuesOf,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { FrameData } from '@blockframe/core';
import type { Schema } from '@uwdata/flechette';
import { EOS, MAGIC, MessageHeader } from '@uwdata/flechette/src/constants.js';
import { encodeDictionaryBatch } from '@uwdata/flechette/src/encode/dictionary-batch.js';
import { writeFooter } from '@uwdata/flechette/src/encode/footer.js';
import { writeMessage } from '@uwdata/flechette/src/encode/message.js';
import { encodeMetadata } from '@uwdata/flechette/src/encode/metadata.js';
import { encodeRecordBatch } from '@uwdata/flechette/src/encode/record-batch.js';
import { drain } from '../bytes.ts';
import { joinLayouts, noParts, partOf } from '../layout.ts';
import type { Field, Layout, Part } from '../layout.ts';
import { WRITER } from '../metadata.ts';
import { encodePandasMetadata } from '../pandas-metadata.ts';
import { codedArray, plainArray } from './buffers.ts';
import type { ArrowArray } from './buffers.ts';
import { arrowSchema, builderInto, writeSchema } from './schema.ts';

export type IpcFormat = 'file' | 'stream';

type Blocks = Parameters<typeof writeFooter>[2];

/** Gaps take room in Arrow, so a batch is bounded by its cells and not by the bytes that the frame holds. */
const CELLS_PER_BATCH = 1 << 23;

const isCoded = (field: Field): boolean => field.category === true;

/** Writes one part after another. Each method leaves its output in `pieces`. */
class IpcWriter {
  readonly pieces: Uint8Array[] = [];
  private readonly builder = builderInto(this.pieces);
  private readonly dictionaryBlocks: Blocks = [];
  private readonly recordBlocks: Blocks = [];
  /** By field: the dictionary so far. */
  private readonly dictionaries = new Map<number, Column>();
  private readonly layout: Layout;
  private readonly schema: Schema;
  private readonly format: IpcFormat;
  /** A file may not replace a dictionary, so the parts of one share a dictionary that is written after them. */
  private readonly sharesDictionaries: boolean;

  constructor(first: Part, format: IpcFormat, { morePartsFollow = false, forPandas = true }) {
    const { layout } = first;
    // The schema comes first, before later parts show whether they have gaps.
    const columns = layout.columns.map((field): Field => (morePartsFollow ? { ...field, gaps: true } : field));
    const rows = morePartsFollow ? undefined : first.rows;
    const pandas = forPandas ? encodePandasMetadata({ ...layout, columns }, rows, isCoded) : undefined;
    this.layout = layout;
    this.schema = arrowSchema(layout, isCoded, pandas);
    this.format = format;
    this.sharesDictionaries = morePartsFollow && format === 'file';
    if (format === 'file') this.builder.addBuffer(MAGIC);
    writeSchema(this.builder, this.schema);
  }

  /** Pauses after each batch, so that its bytes can be taken. */
  *writePart({ data, rows }: Part): Generator<void> {
    const ids = new Map<number, Int32Array>();
    const columns = data.map((column, position) => {
      if (!isCoded(this.layout.columns[position])) return column.presence ? toSparse(column) : column;
      const coded = toDictionary(column);
      const used = coded.values.length > coded.codes!.length ? compactDictionary(coded) : coded;
      ids.set(position, this.addToDictionary(position, valuesOf(used)));
      return used;
    });
    if (!this.sharesDictionaries) this.writeDictionaries();
    let step = Math.ceil(CELLS_PER_BATCH / columns.length / 64) * 64;
    for (let start = 0; ;) {
      const end = Math.min(start + step, rows);
      const arrays = columns.map((column, position) => {
        const slice = sliceColumn(column, start, end);
        return ids.has(position)
          ? codedArray(slice, ids.get(position)!)
          : plainArray(slice, this.layout.columns[position]);
      });
      if (arrays.every((array) => array !== undefined)) {
        this.writeBatch(arrays);
        yield;
        if ((start = end) === rows) return;
      } else step = Math.ceil((end - start) / 2);
    }
  }

  finish(): void {
    this.writeDictionaries();
    this.builder.addBuffer(EOS);
    if (this.format === 'file')
      writeFooter(this.builder, this.schema, this.dictionaryBlocks, this.recordBlocks, new Map());
  }

  /** Returns the place of each of `added` in the dictionary. */
  private addToDictionary(position: number, added: Column): Int32Array {
    const known = this.dictionaries.get(position);
    const all = known ? makeColumn({ ...added, values: concatValues([known.values, added.values]) }) : added;
    const { ids, firsts } = distinctValues(all, { signedZeros: true });
    this.dictionaries.set(position, known ? makeColumn({ ...all, values: takeValues(all.values, firsts) }) : all);
    return ids.subarray(known?.length);
  }

  private writeDictionaries(): void {
    for (const [id, values] of this.dictionaries) {
      const field = this.layout.columns[id];
      const array = plainArray(values, field);
      if (array) this.writeBatch([array], id);
      else {
        const message = `The categories of column ${quote(field.name)} pass 2 GiB. Cast it to string.`;
        throw new BlockframeError('LIMIT_EXCEEDED', message, { column: field.name });
      }
    }
    this.dictionaries.clear();
  }

  private writeBatch(arrays: readonly ArrowArray[], dictionaryId?: number): void {
    const { builder } = this;
    const buffers = arrays.flatMap((array) => array.buffers);
    let size = 0;
    const regions = buffers.map(({ length }) => {
      const offset = size;
      size += Math.ceil(length / 8) * 8;
      return { offset, length };
    });
    const data = { nodes: [...arrays], regions, variadic: [] };
    if (dictionaryId === undefined) {
      const mark = encodeMetadata(builder, new Map([['writer', WRITER]]));
      writeMessage(
        builder,
        MessageHeader.RecordBatch,
        encodeRecordBatch(builder, data, null),
        size,
        this.recordBlocks,
        mark,
      );
    } else {
      const header = encodeDictionaryBatch(builder, { id: dictionaryId, isDelta: false, data }, null);
      writeMessage(builder, MessageHeader.DictionaryBatch, header, size, this.dictionaryBlocks);
    }
    for (const buffer of buffers) builder.addBuffer(buffer);
  }
}

export function encodeArrow(frame: FrameData, format: IpcFormat, forPandas: boolean): Uint8Array<ArrayBuffer> {
  const part = partOf(frame);
  const writer = new IpcWriter(part, format, { forPandas });
  Array.from(writer.writePart(part));
  writer.finish();
  return concatBytes(writer.pieces);
}

export async function* streamArrow(
  frames: AsyncIterable<FrameData> | Iterable<FrameData>,
  format: IpcFormat,
): AsyncGenerator<Uint8Array> {
  let writer: IpcWriter | undefined;
  let layout: Layout | undefined;
  // A part waits for the next one, because the schema depends on whether there is more than one.
  let waiting: Part | undefined;
  function* write(part: Part, morePartsFollow: boolean): Generator<Uint8Array> {
    writer ??= new IpcWriter(part, format, { morePartsFollow });
    for (const batches = writer.writePart(part); !batches.next().done;) yield* drain(writer.pieces);
  }
  for await (const frame of frames) {
    const part = partOf(frame, layout);
    layout = layout ? joinLayouts(layout, part.layout) : part.layout;
    if (waiting) yield* write(waiting, true);
    waiting = part;
  }
  if (!waiting) throw noParts();
  yield* write(waiting, false);
  writer!.finish();
  yield* drain(writer!.pieces);
}
