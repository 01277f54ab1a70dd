import type { ByteSource, EngineCore, FrameData, Notice, Options } from '@blockframe/core';
import { parseCsvBlock, settleCsv, splitCsv } from '@blockframe/io';
import type { BadRowHandler, CsvBlock, CsvLayout, CsvSchema, CsvSummary } from '@blockframe/io';

export type TextBlock = CsvBlock;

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
    block: Omit<TextBlock, 'offset'>,
    options: { schema?: Schema; onBadRow?: BadRowHandler },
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

/** The block-wise reader of a registered format, if it has one. */
export function blockFormat(name: string): BlockFormat | undefined {
  return name === 'csv' || name === 'tsv' ? delimited(name) : undefined;
}
