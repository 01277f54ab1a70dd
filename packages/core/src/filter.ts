import { holdsNaN } from './column/column.ts';
import type { Column } from './column/column.ts';
import { countPresent, presentMask, toSparse } from './column/gaps.ts';
import { presentRows } from './column/presence.ts';
import { columnToArray } from './column/read.ts';
import { combineMasks, rowsOfMask } from './column/mask.ts';
import { kernelsOf } from './engine/kernels.ts';
import { isFrame } from './engine/make.ts';
import { BlockframeError } from './errors.ts';
import { columnNamed } from './frame/names.ts';
import { checkChoice, checkInteger, checkOptions, listOf } from './options.ts';
import { maskedRows } from './positions.ts';
import type { Mask } from './positions.ts';
import { columnsOf, takeRows } from './rows.ts';
import type { Table } from './rows.ts';
import { select } from './frame/select.ts';
import type { FrameData, SeriesData } from './types.ts';

/** Calls a function on each row of a frame or value of a Series. Running users' functions is the apply plugin's job. */
export function callOnRows(table: Table, callback: unknown, options?: object): SeriesData {
  const apply = table.engine.registry[isFrame(table) ? 'frame' : 'series'].get('apply');
  if (!apply)
    throw new BlockframeError('MISSING_PLUGIN', 'A callback needs the plugin of @blockframe/apply in the engine.');
  const settings = isFrame(table)
    ? { ...options, axis: 1, resultType: 'reduce' }
    : { ...options, resultType: 'reduce' };
  return apply(table as never, callback as never, settings as never) as SeriesData;
}

/**
 * The rows where a mask is true or, with the apply plugin, where a callback returns a truthy value.
 * @example filter(df, df.col('level').gt(2))
 */
export function filter<T extends Table>(table: T, mask: Mask | ((row: never) => unknown), options?: object): T {
  if (typeof mask !== 'function') return takeRows(table, maskedRows(mask, table.labels));
  const answers = callOnRows(table, mask, options);
  const truths = answers.column.dtype === 'bool' ? (answers as Mask) : columnToArray(answers.column).map(Boolean);
  return takeRows(table, maskedRows(truths, table.labels));
}

export interface DropnaOptions<Name = string> {
  /** 0 drops rows; 1 drops columns. */
  axis?: 0 | 1;
  /** Drop where `any` value is missing (the default), or where `all` are. */
  how?: 'any' | 'all';
  /** Keep what has at least this many values. */
  thresh?: number;
  /** The columns to look at, when dropping rows. */
  subset?: Name | readonly Name[];
}

function rowsWithValues(table: Table, columns: readonly Column[], least: number): Int32Array {
  const { length } = table.labels;
  if (least === columns.length) {
    const all: Uint8Array = new Uint8Array(length).fill(1);
    const gappy = columns.filter((column) => column.presence || holdsNaN(column));
    return rowsOfMask(
      gappy.reduce((kept, column) => combineMasks(kept, presentMask(column, kernelsOf(table)), false), all),
    );
  }
  const counts = new Int32Array(length);
  let complete = 0;
  for (const column of columns) {
    const { presence } = toSparse(column);
    const rows = presence && presentRows(presence);
    if (rows) for (let i = 0; i < rows.length; i++) counts[rows[i]]++;
    else complete++;
  }
  const keep = new Uint8Array(length);
  for (let row = 0; row < length; row++) keep[row] = +(counts[row] + complete >= least);
  return rowsOfMask(keep);
}

/**
 * Drops the rows, or the columns, with gaps.
 * @example dropna(df, { subset: ['level'] })
 */
export function dropna<T extends Table>(table: T, options: DropnaOptions = {}): T {
  checkOptions('dropna', options, isFrame(table) ? ['axis', 'how', 'thresh', 'subset'] : []);
  const { axis = 0, how = 'any', thresh, subset } = options;
  const needed = (among: number): number =>
    thresh === undefined
      ? checkChoice('how', how, ['any', 'all']) === 'any'
        ? among
        : 1
      : checkInteger('thresh', thresh, 0);
  const { length } = table.labels;
  const frame = table as FrameData<Record<string, unknown>>;
  if (checkChoice('axis', axis, subset === undefined ? [0, 1] : [0]) === 1) {
    return select(
      frame,
      frame.columns.filter((_, i) => countPresent(frame.data[i]) >= needed(length)),
    ) as Table as T;
  }
  const columns = subset === undefined ? columnsOf(table) : listOf(subset).map((name) => columnNamed(frame, name));
  const rows = rowsWithValues(table, columns, needed(columns.length));
  return rows.length === length ? table : takeRows(table, rows);
}
