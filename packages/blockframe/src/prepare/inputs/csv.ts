import type { AnyEngine } from '@blockframe/core';
import { isValueDtype } from '@blockframe/core/kit';
import { csvRowLines, isSettled, parseCsvBlock, settleCsv, splitCsv } from '@blockframe/io';
import type { CsvBlock, CsvLayout, CsvOptions, CsvSchema, CsvSummary, Source } from '@blockframe/io';
import { HEAD_ROWS, readsAlike } from './input.ts';
import type { BlockReader, Input } from './input.ts';

interface CsvReading {
  readonly layout: CsvLayout;
  readonly schema?: CsvSchema;
}

interface BlockSummary {
  readonly csv: CsvSummary;
  readonly dtypes: readonly string[];
}

export const readCsvBlock: BlockReader<CsvReading, CsvBlock, BlockSummary> = (
  engine,
  { layout, schema },
  block,
  onBadRow,
) => {
  const { frame, summary } = parseCsvBlock(engine, layout, block, {
    schema,
    onBadRow: onBadRow && (({ line, cause, text }) => onBadRow({ line, cause, text })),
  });
  let lines: number[] | undefined;
  return {
    frame,
    summary: { csv: summary, dtypes: frame.data.map((column) => column.dtype) },
    lineOf: (row) => (lines ??= csvRowLines(layout, block))[row],
  };
};

/** Like `isSettled`, but a column may be blank here, or whole numbers among decimals: neither changes a value. */
function canStand(layout: CsvLayout, { csv, dtypes }: BlockSummary, schema: CsvSchema): boolean {
  const columns = schema.columns.map((reading, i) => {
    const harmless =
      layout.columns[i].dtype === null && (csv.columns[i].kinds === 0 || readsAlike(dtypes[i], reading.dtype));
    return harmless ? { ...reading, dtype: dtypes[i] } : reading;
  });
  return isSettled(layout, csv, { ...schema, columns });
}

export interface CsvInputOptions {
  readonly format: string;
  readonly blockBytes: number;
  readonly size: number;
  /** The reader gets these too, so that `1.50` is never a number first and text after. */
  readonly dtypes: Readonly<Record<string, string>>;
}

export function csvInput(
  engine: AnyEngine,
  source: Source,
  options: CsvOptions,
  { format, blockBytes, size, dtypes }: CsvInputOptions,
): Input<CsvReading, CsvBlock, BlockSummary> {
  const spare: ArrayBuffer[] = [];
  let found: CsvLayout;
  let layout: CsvLayout;
  let schema: CsvSchema | undefined;
  let textKey: string | undefined;
  return {
    kind: 'csv',
    spare,
    file: source.name,
    async *blocks() {
      const split = await splitCsv({ name: source.name, chunks: () => source.scan!() }, options, {
        blockBytes,
        format,
        spare,
        size,
      });
      found = split.layout;
      for await (const block of split.blocks) yield { block, fraction: (block.offset + block.bytes.length) / size };
    },
    reading(text) {
      if (textKey !== JSON.stringify(text)) {
        textKey = JSON.stringify(text);
        schema = undefined;
        const columns = found.columns.map((column) => ({
          ...column,
          dtype: column.dtype ?? (Object.hasOwn(dtypes, column.name) ? dtypes[column.name] : null),
          text: column.text || text.includes(column.name),
        }));
        layout = { ...found, columns };
      }
      return { layout, schema };
    },
    head: (block) => parseCsvBlock(engine, { ...found, nrows: HEAD_ROWS }, block, { onBadRow: () => undefined }).frame,
    settle(summaries) {
      const settled =
        schema ??
        settleCsv(
          layout,
          summaries.map(({ csv }) => csv),
        );
      const stale = !schema && !summaries.every((summary) => canStand(layout, summary, settled));
      if (stale) schema = settled;
      const columns = layout.columns.map(({ name }, i) => {
        const { dtype } = settled.columns[i];
        return { name, dtype: isValueDtype(dtype) ? dtype : undefined };
      });
      return { columns, stale, notices: settled.notices };
    },
  };
}
