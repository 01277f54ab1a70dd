import { columnFromTypedArray, columnFromValues, encodeColumn } from '../column/build.ts';
import { castColumn, encodeCustom } from '../column/cast.ts';
import type { CastTarget } from '../column/cast.ts';
import { plainAllocate } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { DTYPES, isTypedArray, isValueDtype } from '../dtypes.ts';
import { isSeries, makeSeries } from '../engine/make.ts';
import { BlockframeError, quote } from '../errors.ts';
import { checkLength, columnLabels } from '../labels.ts';
import type { Labels } from '../labels.ts';
import { checkOptions } from '../options.ts';
import type { AnyEngine, ColumnInput, Series, Unchecked } from '../types.ts';

export interface SeriesOptions<D = string> {
  /** Inferred from every value if left out. */
  dtype?: D;
  name?: string | null;
  /** The labels; 0, 1, 2, ... if left out. */
  index?: ColumnInput;
}

/** A dtype's name as `castColumn` takes it, or an error that lists the names. */
export function resolveDtype(engine: AnyEngine, name: unknown): CastTarget {
  if (typeof name === 'string' && (name === 'category' || isValueDtype(name))) return name;
  const custom = engine.registry.dtypes.get(name as string);
  if (custom) return custom;
  const known = [...Object.keys(DTYPES), 'category', ...engine.registry.dtypes.keys()].join(', ');
  throw new BlockframeError('UNKNOWN_DTYPE', `There is no dtype ${quote(name)}. The dtypes are: ${known}.`);
}

function columnFromList(
  engine: AnyEngine,
  list: readonly unknown[],
  target: CastTarget | undefined,
  name: string | null,
): Column {
  if (typeof target === 'object') return encodeCustom(list, target, name);
  if (target === 'object') return encodeColumn(list, target, engine.allocate)!;
  const final = !target || target === 'float64' || target === 'int64';
  const inferred = columnFromValues(list, final ? engine.allocate : plainAllocate);
  // Values that fit no plain dtype are cast one by one, not through their JSON text.
  const mixed = target && target !== 'json' && target !== 'category' && inferred.dtype === 'json';
  const source = mixed ? encodeColumn(list, 'object', plainAllocate)! : inferred;
  return target ? castColumn(source, target, name, engine.allocate) : source;
}

/** A column from an array, a typed array or a Series, cast to `dtype` if one is given. `name` is for errors. */
export function columnFromInput(
  engine: AnyEngine,
  input: unknown,
  dtype: string | undefined,
  name: string | null,
): Column {
  const target = dtype === undefined ? undefined : resolveDtype(engine, dtype);
  if (Array.isArray(input)) return columnFromList(engine, input, target, name);
  if (!isSeries(input) && !isTypedArray(input)) {
    const what = name === null ? 'A Series' : `Column ${quote(name)}`;
    const message = `${what} is made from an array, a typed array or a Series, not from ${quote(input)}.`;
    throw new BlockframeError('BAD_INPUT', message, { column: name ?? undefined });
  }
  const column = isSeries(input) ? input.column : columnFromTypedArray(input, engine.allocate);
  return target ? castColumn(column, target, name, engine.allocate) : column;
}

export function labelsFromInput(engine: AnyEngine, index: ColumnInput, length: number): Labels {
  const column = columnFromInput(engine, index, undefined, 'index');
  checkLength('The index', column.length, length);
  return columnLabels(column, isSeries(index) ? index.name : null);
}

/**
 * A Series from an array or a typed array, which is copied.
 * @example series(engine, [1, null, 3], { dtype: 'int8' })
 */
export function series<P>(
  engine: AnyEngine<P>,
  values: ColumnInput,
  options: SeriesOptions = {},
): Series<Unchecked, P> {
  checkOptions('series', options, ['dtype', 'name', 'index']);
  const model = isSeries(values) ? values : undefined;
  const name = options.name ?? model?.name ?? null;
  const column = columnFromInput(engine, values, options.dtype, name);
  const labels = options.index ? labelsFromInput(engine, options.index, column.length) : model?.labels;
  return makeSeries(engine, column, labels, name);
}
