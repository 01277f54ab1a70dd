import type { Frame, FrameData, OpenSchema } from '@blockframe/core';
import {
  BlockframeError,
  checkChoice,
  checkOptions,
  columnNamed,
  makeFrame,
  positionOf,
  quote,
} from '@blockframe/core/kit';
import type { DocumentOptions } from './documents.ts';
import { flattenColumn } from './normalize.ts';
import { BAD_ROW_OPTIONS, FLATTEN_OPTIONS } from './options.ts';
import type { BadRowOptions, FlattenOptions } from './options.ts';
import type { FlatColumns } from './paths.ts';

export interface UnpackJsonOptions extends FlattenOptions, BadRowOptions {
  /** What the new names start with. Default: the column's name and `sep`. */
  prefix?: string;
}

export const UNPACK_OPTIONS: readonly string[] = ['prefix', ...FLATTEN_OPTIONS, ...BAD_ROW_OPTIONS];

export function documentOptions(column: string | undefined, options: UnpackJsonOptions): DocumentOptions {
  checkChoice('errors', options.errors ?? 'raise', ['raise', 'coerce']);
  return { ...options, recordPrefix: options.prefix ?? (column === undefined ? '' : column + (options.sep ?? '.')) };
}

/**
 * A frame with `fields` in the place of one column. A name that the frame already has is an error.
 * @example replaceByFields(df, 'data', unpackJsonChunk(df.col('data').column, { column: 'data' }))
 */
export function replaceByFields<P>(
  frame: FrameData<unknown, P>,
  column: string,
  fields: FlatColumns,
): Frame<OpenSchema, P> {
  const at = positionOf(frame, column);
  const taken = fields.names.find((name) => name !== column && positionOf(frame, name) >= 0);
  if (taken !== undefined) {
    const message = `Unpacking ${quote(column)} would make a second column ${quote(taken)}. Pass another prefix.`;
    throw new BlockframeError('DUPLICATE_COLUMN', message, { column: taken });
  }
  const spliced = <T>(old: readonly T[], added: readonly T[]): T[] => [
    ...old.slice(0, at),
    ...added,
    ...old.slice(at + 1),
  ];
  const names = spliced(frame.columns, fields.names);
  return makeFrame<OpenSchema, P>(frame, names, spliced(frame.data, fields.columns), frame.labels);
}

/**
 * Replaces a column of JSON objects by their fields, in its place.
 * @example unpackJson(df, 'data', { prefix: '' })
 */
export function unpackJson<P>(
  frame: FrameData<unknown, P>,
  column: string,
  options: UnpackJsonOptions = {},
): Frame<OpenSchema, P> {
  checkOptions('unpackJson', options, UNPACK_OPTIONS);
  const fields = flattenColumn(columnNamed(frame, column), column, documentOptions(column, options));
  return replaceByFields(frame, column, fields);
}
