export { io } from './plugin.ts';
export type { IoFrameMethods, IoFunctions, IoTypes } from './plugin.ts';
export { joinBytes } from './decode.ts';
export type { TextInput } from './decode.ts';

export { decompressed, formatOf, read, writeStream } from './files/formats.ts';
export type { FileOptions, Parts, ReadOptions } from './files/formats.ts';
export { sourceOf } from './files/source.ts';
export type { ReadInput, Source } from './files/source.ts';

export { readCsv } from './csv/read.ts';
export type { BadRow, BadRowHandler, CsvOptions } from './csv/options.ts';
export { toCsv } from './csv/write.ts';
export type { ToCsvOptions } from './csv/write.ts';

export { csvLayout } from './csv/layout.ts';
export type { CsvColumn, CsvLayout, HeadOptions } from './csv/layout.ts';
export { csvRowLines, cutCsvBlocks, isSettled, parseCsvBlock, settleCsv, splitCsv } from './csv/parts.ts';
export type { CsvBlock, ParsedCsvBlock } from './csv/parts.ts';
export { RecordReader as CsvRecordReader } from './csv/record.ts';
export { mergeSummaries as mergeCsvSummaries } from './csv/settle.ts';
export type { CsvSchema, CsvSummary, Reading } from './csv/settle.ts';

export * from './json/index.ts';
