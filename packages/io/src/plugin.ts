import type { FileFormat, Frame, FrameData, OpenSchema, Plugin } from '@blockframe/core';
import type { CsvOptions } from './csv/options.ts';
import { readCsv, readCsvSource } from './csv/read.ts';
import { toCsv, writeCsvParts } from './csv/write.ts';
import type { ToCsvOptions } from './csv/write.ts';
import type { TextInput } from './decode.ts';
import { read, writeStream } from './files/formats.ts';
import type { FileOptions, ReadOptions } from './files/formats.ts';
import type { ReadInput } from './files/source.ts';
import { jsonFormats, jsonFrameMethods, jsonFunctions } from './json/index.ts';
import type { JsonFrameMethods, JsonFunctions } from './json/index.ts';

export interface IoFunctions extends JsonFunctions {
  /**
   * Reads CSV text or bytes. The separator, the header and each dtype are recognised unless given.
   * @example readCsv('city;rain\nOslo;76,3\n')
   */
  readCsv(input: TextInput, options?: CsvOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * Reads a stream, a Blob, a File, bytes or text in any registered format. A name stands in for `format`.
   * @example await read(response.body, { format: 'csv' })
   */
  read(input: ReadInput, options?: ReadOptions & { name?: string }): Promise<Frame<OpenSchema, this['$plugins']>>;
}

export interface IoFrameMethods extends JsonFrameMethods {
  /**
   * The frame as CSV text. Text that a spreadsheet would run gets a leading apostrophe, which `readCsv` removes.
   * @example df.toCsv({ sep: ';', decimal: ',' })
   */
  toCsv(this: FrameData, options?: ToCsvOptions): string;
  /**
   * The frame as a web stream of a file's bytes, in any registered format.
   * @example new Response(df.writeStream({ format: 'csv', compression: 'gzip' }))
   */
  writeStream(this: FrameData, options: FileOptions & { format: string }): ReadableStream<Uint8Array>;
}

export interface IoTypes {
  functions: IoFunctions;
  frame: IoFrameMethods;
}

const delimited = (name: string, sep: string, extensions: readonly string[]): FileFormat => ({
  extensions,
  read: (engine, source, options) => readCsvSource(engine, source, options, name),
  write: (parts, options) => writeCsvParts(parts, options, sep),
});

/**
 * CSV, TSV, JSON and NDJSON.
 * @example const { readCsv } = createEngine(io());
 */
export function io(): Plugin<IoTypes> {
  return {
    name: 'io',
    functions: { readCsv, read, ...jsonFunctions },
    frame: { toCsv, writeStream, ...jsonFrameMethods },
    formats: {
      csv: delimited('csv', ',', ['.csv', '.txt']),
      tsv: delimited('tsv', '\t', ['.tsv', '.tab']),
      ...jsonFormats,
    },
  };
}
