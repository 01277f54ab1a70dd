import type { ColumnName, Frame, FrameMethods, OpenSchema, Plugin, WithPlugins } from '@blockframe/core';
import { explode } from './explode.ts';
import type { Exploded, ExplodeOptions } from './explode.ts';
import { jsonNormalize } from './normalize.ts';
import type { JsonNormalizeInput, JsonNormalizeOptions } from './normalize.ts';
import { unpackJson } from './unpack.ts';
import type { UnpackJsonOptions } from './unpack.ts';

export interface JsonNormalizeFunctions extends WithPlugins {
  /**
   * Flattens records or JSON text into a frame, with a column for each path in order of first appearance.
   * @example jsonNormalize(shops, { recordPath: 'orders', meta: ['name'] })
   */
  jsonNormalize(data: JsonNormalizeInput, options?: JsonNormalizeOptions): Frame<OpenSchema, this['$plugins']>;
}

export interface JsonNormalizeFrameMethods extends FrameMethods {
  /**
   * Replaces a column of JSON objects by their fields, in its place.
   * @example df.unpackJson('data', { prefix: '' })
   */
  unpackJson(column: ColumnName<this['$schema']>, options?: UnpackJsonOptions): Frame<OpenSchema, this['$plugins']>;
  /**
   * Gives each item of a column's lists a row, and repeats the other columns.
   * @example df.explode('tags')
   */
  explode<K extends ColumnName<this['$schema']>>(
    columns: K | readonly K[],
    options?: ExplodeOptions,
  ): Frame<Exploded<this['$schema'], K>, this['$plugins']>;
}

export interface JsonNormalizeTypes {
  functions: JsonNormalizeFunctions;
  frame: JsonNormalizeFrameMethods;
}

/**
 * Adds `jsonNormalize`, `df.unpackJson` and `df.explode`.
 * @example const { jsonNormalize } = createEngine(jsonNormalizePlugin());
 */
export const jsonNormalizePlugin = (): Plugin<JsonNormalizeTypes> => ({
  name: 'json-normalize',
  functions: { jsonNormalize },
  frame: { unpackJson, explode },
});
