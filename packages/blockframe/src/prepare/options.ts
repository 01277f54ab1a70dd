import type { AnyEngine, NoticeHandler } from '@blockframe/core';
import { BlockframeError, checkInteger, checkOptions, gapsColumn, quote } from '@blockframe/core/kit';
import { unpackJsonChunk } from '@blockframe/json-normalize';
import type { FlattenOptions } from '@blockframe/json-normalize';
import { checkSettings } from '@blockframe/memory-optimizer';
import type { OptimizerSettings } from '@blockframe/memory-optimizer';

/** A row, or one JSON cell of a row, that was set aside. */
export interface SetAside {
  /** In a text file, counted from 1. */
  readonly line?: number;
  /** With `column`: the row, counted from 0, that has gaps in place of this cell's fields. */
  readonly row?: number;
  readonly column?: string;
  readonly cause: string;
  readonly text: string;
}

export interface PrepareProgress {
  /** `read` comes again if a late value changes how a column has to be read. */
  readonly stage: 'read' | 'write';
  /** Of this stage, from 0 to 1. NaN where the size is unknown, as for gzip. */
  readonly fraction: number;
  readonly rows: number;
}

export interface JsonOptions extends FlattenOptions {
  /** The columns to unpack. By default, those that hold JSON objects. */
  columns?: readonly string[];
  /** What the new names start with. By default the column's name and `sep`. */
  prefix?: string;
}

export interface PrepareOptions {
  /** A registered format. By default the name's extension decides, and without a name it is `csv`. */
  format?: string;
  /** What messages call the input. */
  name?: string;
  /** Options of the format's reader, such as `sep` or `recordPath`. */
  read?: Readonly<Record<string, unknown>>;
  /** How JSON is unpacked. */
  json?: JsonOptions;
  /** Options of `optimize`. */
  optimize?: OptimizerSettings;
  /** Gives the report alone, in memory that does not grow with the input. */
  reportOnly?: boolean;
  /** About how much text is handled at once. It never changes the result. */
  chunkBytes?: number;
  /** An engine with your own formats, dtypes or optimizer passes. It runs on the calling thread. */
  engine?: AnyEngine;
  /** Takes each malformed row or JSON cell, in order. Without it, the first is an error. */
  onBadRow?: (bad: SetAside) => void;
  onNotice?: NoticeHandler;
  onProgress?: (progress: PrepareProgress) => void;
  signal?: AbortSignal;
}

const CALLBACKS = ['onBadRow', 'onNotice', 'onProgress'] as const;
const NAMES = [
  'format',
  'name',
  'read',
  'json',
  'optimize',
  'reportOnly',
  'chunkBytes',
  'engine',
  'signal',
  ...CALLBACKS,
];

export function checkPrepareOptions(options: PrepareOptions, more: readonly string[] = []): void {
  checkOptions('prepare', options, [...NAMES, ...more]);
  checkOptions("prepare's json", options.json, ['columns', 'prefix', 'sep', 'maxLevel', 'lists', 'maxColumns']);
  // Unpacking nothing checks the values, even if the input turns out to hold no JSON.
  const { columns: _columns, ...flatten } = options.json ?? {};
  unpackJsonChunk(gapsColumn('string', 0), flatten);
  checkSettings("prepare's optimize", options.optimize ?? {});
  if (options.chunkBytes !== undefined) checkInteger('chunkBytes', options.chunkBytes, 1);
  for (const name of CALLBACKS) {
    if (options[name] !== undefined && typeof options[name] !== 'function') {
      throw new BlockframeError('BAD_OPTION', `${name} must be a function, not ${quote(options[name])}.`);
    }
  }
  const misplaced = [...CALLBACKS, 'errors'].find((name) => options.read?.[name] !== undefined);
  if (misplaced) {
    throw new BlockframeError(
      'BAD_OPTION',
      `read has no option ${misplaced} here. Give onBadRow or onNotice to prepare itself.`,
    );
  }
  if (options.json?.columns !== undefined && !Array.isArray(options.json.columns)) {
    throw new BlockframeError(
      'BAD_OPTION',
      `json.columns must be a list of names, not ${quote(options.json.columns)}.`,
    );
  }
}
