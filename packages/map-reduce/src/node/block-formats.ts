import { deserialize, serialize } from 'node:v8';
import type { ByteSource, EngineCore, FrameData, Notice, NoticeHandler, Options } from '@blockframe/core';
import { makeFrame, rangeLabels } from '@blockframe/core/kit';
import { parseCsvBlock, readJsonBlock, settleCsv, splitCsv, splitJson } from '@blockframe/io';
import type { BadRowHandler, CsvLayout, CsvSchema, CsvSummary, JsonBlock } from '@blockframe/io';
import { mergeJsonSummaries } from '@blockframe/json-normalize';
import type { JsonChunkSummary, JsonSchema } from '@blockframe/json-normalize';

/** Whole records. */
export interface TextBlock {
  readonly bytes: Uint8Array;
  /** Where the bytes stand in the decoded file, if they do. */
  readonly offset?: number;
  readonly line: number;
}

export interface Listeners {
  onBadRow?: BadRowHandler;
  onNotice?: NoticeHandler;
}

/** A text format that can be cut between records. Layouts, summaries and schemas are plain data. */
export interface BlockFormat<Layout = unknown, Summary = unknown, Schema = unknown> {
  split(
    source: ByteSource,
    options: Options,
    blockBytes: number,
  ): Promise<{ layout: Layout; blocks: AsyncIterable<TextBlock> }>;
  parse(
    engine: EngineCore,
    layout: Layout,
    block: TextBlock,
    options: Listeners & { schema?: Schema },
  ): { frame: FrameData; summary: Summary };
  /** The schema of each file, from the summaries of its blocks. */
  settle(
    files: readonly { layout: Layout; summaries: readonly Summary[] }[],
  ): { schema: Schema; notices: readonly Notice[] }[];
}

const delimited = (format: string): BlockFormat<CsvLayout, CsvSummary, CsvSchema> => ({
  split: (source, options, blockBytes) => splitCsv(source, options, { blockBytes, format }),
  parse: parseCsvBlock,
  settle(files) {
    const schemas = files.map(({ layout, summaries }) => settleCsv(layout, summaries));
    const nameOf = (file: number, column: number): string => files[file].layout.columns[column].name;
    // What is text in one file is text in all, or the key "12" of one would not meet the 12 of another.
    const texts = new Set(
      schemas.flatMap(({ columns }, file) =>
        columns.flatMap(({ dtype }, i) => (dtype === 'string' ? [nameOf(file, i)] : [])),
      ),
    );
    return schemas.map((own, file) => {
      const columns = own.columns.map((reading, i) =>
        texts.has(nameOf(file, i)) ? { ...reading, dtype: 'string' } : reading,
      );
      return { schema: { ...own, columns }, notices: own.notices };
    });
  },
});

/** The splitter makes about one block of each chunk. */
async function* chunksOf(source: ByteSource, size: number): AsyncGenerator<Uint8Array> {
  for await (const chunk of source.chunks())
    for (let at = 0; at < chunk.length; at += size) yield chunk.subarray(at, at + size);
}

async function* jsonBlocks(source: ByteSource, options: Options, blockBytes: number): AsyncGenerator<TextBlock> {
  for await (const block of splitJson(chunksOf(source, blockBytes), options, source.name)) {
    yield { bytes: serialize(block), line: block.bounds[2] };
  }
}

/** The layout is the reader's options. */
const json = (lines: boolean): BlockFormat<Options, JsonChunkSummary['summary'], JsonSchema> => ({
  async split(source, options, blockBytes) {
    const layout = { lines, ...options };
    return { layout, blocks: jsonBlocks(source, layout, blockBytes) };
  },
  parse(engine, layout, { bytes }, options) {
    const { names, columns, length, summary } = readJsonBlock(deserialize(bytes) as JsonBlock, {
      ...layout,
      ...(options as Options),
    });
    return { frame: makeFrame(engine, names, columns, rangeLabels(length)), summary };
  },
  settle(files) {
    const schema = mergeJsonSummaries(
      files.flatMap(({ summaries }) => summaries),
      files[0].layout,
    );
    return files.map(() => ({ schema, notices: [] }));
  },
});

/** The block-wise reader of a registered format, if it has one that takes these options. */
export function blockFormat(name: string, options: Options = {}): BlockFormat | undefined {
  if (name === 'csv' || name === 'tsv') return delimited(name);
  return (name === 'json' || name === 'ndjson') && options.meta === undefined ? json(name === 'ndjson') : undefined;
}
