import type { FileFormat, Frame, FrameMethods, OpenSchema, WithPlugins } from '@blockframe/core';
import type { TextInput } from '../decode.ts';
import { readJson, readJsonSource, readNdjson } from './read.ts';
import type { ReadJsonOptions } from './read.ts';
import { toJson, toNdjson, writeJsonParts } from './write.ts';
import type { WriteJsonOptions } from './write.ts';

export type { JsonOrient } from './orient.ts';
export { readJson, readJsonBlock, readNdjson, splitJson, summarizeJsonBlock } from './read.ts';
export type { JsonBlockOptions, ReadJsonOptions } from './read.ts';
export type { JsonBlock } from './splitter.ts';
export { toJson, toNdjson } from './write.ts';
export type { WriteJsonOptions } from './write.ts';

export interface JsonFunctions extends WithPlugins {
  /**
   * Reads a JSON list of records, or one object that holds a table. Nested values become `json` columns.
   * @example readJson('{"data":[{"id":1}]}', { recordPath: 'data' })
   */
  readJson(input: TextInput, options?: ReadJsonOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * Reads one JSON record a line. Nested values become `json` columns.
   * @example readNdjson('{"id":1}\n{"id":2}\n')
   */
  readNdjson(input: TextInput, options?: ReadJsonOptions): Frame<OpenSchema, this['$plugins']>;
}

export interface JsonFrameMethods extends FrameMethods {
  /**
   * The rows as a JSON list of records, with every digit kept.
   * @example df.toJson() // '[{"id":1},{"id":null}]'
   */
  toJson(options?: WriteJsonOptions): string;
  /**
   * The rows as one JSON record a line, with every digit kept.
   * @example df.toNdjson() // '{"id":1}\n{"id":2}\n'
   */
  toNdjson(options?: WriteJsonOptions): string;
}

const formatOf = (extensions: readonly string[], lines: boolean): FileFormat => ({
  extensions,
  read: (engine, source, options) => readJsonSource(engine, source, { lines, ...options }),
  write: (parts, options) => writeJsonParts(parts, lines, options),
});

export const jsonFormats = {
  json: /* @__PURE__ */ formatOf(['.json'], false),
  ndjson: /* @__PURE__ */ formatOf(['.ndjson', '.jsonl'], true),
};
export const jsonFunctions = { readJson, readNdjson };
export const jsonFrameMethods = { toJson, toNdjson };
