import { dtypeOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { countPresent } from '../column/gaps.ts';
import { DTYPES, isNumeric } from '../dtypes.ts';
import { makeFrame } from '../engine/make.ts';
import { BlockframeError, quote } from '../errors.ts';
import { checkOptions, listOf } from '../options.ts';
import { isRecord } from '../parse/json-text.ts';
import { resolveDtype } from '../series/create.ts';
import type { AnyEngine, ColumnName, Flatten, Frame, FrameData, OpenSchema, Without } from '../types.ts';
import { columnNamed } from './names.ts';

/** Names, given one by one or as a list. */
export type Names<K> = readonly (K | readonly K[])[];

/**
 * The named columns, in that order. Nothing is copied.
 * @example select(df, ['id', 'level'])
 */
export function select<S, P, K extends ColumnName<S>>(
  frame: FrameData<S, P>,
  ...names: Names<K>
): Frame<Flatten<Pick<S, K>>, P> {
  const wanted = names.flat() as string[];
  const data = wanted.map((name) => columnNamed(frame, name));
  return makeFrame<Flatten<Pick<S, K>>, P>(frame, wanted, data, frame.labels);
}

function keepWhere<S, P>(frame: FrameData<unknown, P>, keep: (name: string, column: Column) => boolean): Frame<S, P> {
  const names = frame.columns.filter((name, i) => keep(name, frame.data[i]));
  return select(frame as FrameData<OpenSchema, P>, names) as FrameData as Frame<S, P>;
}

/**
 * All but the named columns.
 * @example drop(df, ['debug'])
 */
export function drop<S, P, K extends ColumnName<S>>(
  frame: FrameData<S, P>,
  ...names: Names<K>
): Frame<Without<S, K>, P> {
  const unwanted = new Set(names.flat() as string[]);
  for (const name of unwanted) columnNamed(frame, name);
  return keepWhere<Without<S, K>, P>(frame, (name) => !unwanted.has(name));
}

/**
 * Renames columns, by a record of old names to new ones or by a function.
 * @example rename(df, { lvl: 'level' })
 */
export function rename<P>(
  frame: FrameData<unknown, P>,
  names: Readonly<Record<string, string | undefined>> | ((name: string) => string),
): Frame<OpenSchema, P> {
  if (isRecord(names)) for (const name of Object.keys(names)) columnNamed(frame, name);
  else if (typeof names !== 'function')
    throw new BlockframeError('BAD_INPUT', 'rename takes { old: "new" } or a function.');
  const renamed = frame.columns.map((column) => {
    const name = typeof names === 'function' ? names(column) : Object.hasOwn(names, column) ? names[column] : column;
    if (typeof name === 'string') return name;
    throw new BlockframeError('BAD_INPUT', `The new name of ${quote(column)} must be text, not ${quote(name)}.`, {
      column,
    });
  });
  return makeFrame(frame, renamed, frame.data, frame.labels);
}

/** A dtype's name, or one of the families `number`, `integer` and `floating`. */
export type DtypeSelector<Name> = Name | 'number' | 'integer' | 'floating';

export interface SelectDtypesOptions<Name = string> {
  include?: DtypeSelector<Name> | readonly DtypeSelector<Name>[];
  exclude?: DtypeSelector<Name> | readonly DtypeSelector<Name>[];
}

function matches(engine: AnyEngine, column: Column, selector: string): boolean {
  const plain = !column.categorical && !column.custom;
  const floating = DTYPES[column.dtype].kind === 'float';
  if (selector === 'number') return plain && isNumeric(column.dtype);
  if (selector === 'integer' || selector === 'floating')
    return plain && isNumeric(column.dtype) && floating === (selector === 'floating');
  resolveDtype(engine, selector);
  return dtypeOf(column) === selector;
}

/**
 * The columns whose dtype is included and not excluded.
 * @example selectDtypes(df, { include: ['number'], exclude: ['float32'] })
 */
export function selectDtypes<P>(frame: FrameData<unknown, P>, options: SelectDtypesOptions = {}): Frame<OpenSchema, P> {
  checkOptions('selectDtypes', options, ['include', 'exclude']);
  const [include, exclude] = [listOf(options.include ?? []), listOf(options.exclude ?? [])];
  if (include.length + exclude.length === 0)
    throw new BlockframeError('BAD_OPTION', 'selectDtypes needs include or exclude.');
  return keepWhere(frame, (_, column) => {
    const selected = (selector: string): boolean => matches(frame.engine, column, selector);
    return (include.length === 0 || include.some(selected)) && !exclude.some(selected);
  });
}

/** Types track the kind of a value, not its width or storage, so an optimized frame meets what its original did. */
function meets(column: Column, dtype: string): boolean {
  if (dtypeOf(column) === dtype || (column.custom?.name ?? column.dtype) === dtype) return true;
  const wanted = column.custom ? undefined : DTYPES[dtype as Column['dtype']]?.kind;
  const { kind } = DTYPES[column.dtype];
  if (wanted === kind || (wanted === 'float' && kind === 'integer')) return true;
  const number = (name: string | undefined): boolean => name === 'integer' || name === 'float';
  return number(wanted) && number(kind) && countPresent(column) === 0;
}

/**
 * Checks that columns hold these kinds of value, and returns the same frame. Widths do not matter, a category
 * of text meets `string`, and integers meet a float dtype.
 * @example expect(df, { level: 'int64', name: 'string' })
 */
export function expect<F extends FrameData>(frame: F, dtypes: Readonly<Record<string, string>>): F {
  for (const [name, dtype] of Object.entries(dtypes)) {
    resolveDtype(frame.engine, dtype);
    const column = columnNamed(frame, name);
    if (meets(column, dtype)) continue;
    const message = `Column ${quote(name)} is ${dtypeOf(column)}, not ${dtype}. Convert it with astype.`;
    throw new BlockframeError('BAD_DTYPE', message, { column: name });
  }
  return frame;
}
