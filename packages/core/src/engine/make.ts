import type { Column } from '../column/column.ts';
import { BlockframeError, quote } from '../errors.ts';
import { rangeLabels } from '../labels.ts';
import type { Labels } from '../labels.ts';
import type { AnyEngine, Frame, FrameData, OpenSchema, Series, SeriesData, Unchecked, WithPlugins } from '../types.ts';

/** An engine, or a series or frame whose engine a result is to share. */
export type Origin<P> = WithPlugins<P> & ({ readonly engine: AnyEngine } | Pick<AnyEngine, 'makers'>);

const makersOf = (origin: Origin<unknown>): AnyEngine['makers'] =>
  ((origin as { engine?: AnyEngine }).engine ?? (origin as AnyEngine)).makers;

/**
 * Wraps a column as a Series of the origin's engine. Nothing is checked or copied.
 * @example makeSeries<number, P>(input, column, input.labels, input.name)
 */
export function makeSeries<T = Unchecked, P = unknown>(
  origin: Origin<P>,
  column: Column,
  labels: Labels = rangeLabels(column.length),
  name: string | null = null,
): Series<T, P> {
  return new (makersOf(origin).Series)(column, labels, name) as Series<T, P>;
}

/** A Series with other values and the same labels and name. */
export function withColumn<T = Unchecked, P = unknown>(series: SeriesData<unknown, P>, column: Column): Series<T, P> {
  return makeSeries<T, P>(series, column, series.labels, series.name);
}

function checkedNames(names: readonly string[]): readonly string[] {
  if (names.length > 1 && new Set(names).size < names.length) {
    const seen = new Set<string>();
    const column = names.find((name) => seen.size === seen.add(name).size);
    throw new BlockframeError('DUPLICATE_COLUMN', `Two columns would be named ${quote(column)}. Rename one.`, {
      column,
    });
  }
  return Object.freeze([...names]);
}

/**
 * Wraps columns of one length as a DataFrame of the origin's engine. Repeated names are an error.
 * @example makeFrame(input, ['total'], [column], input.labels)
 */
export function makeFrame<S = OpenSchema, P = unknown>(
  origin: Origin<P>,
  names: readonly string[],
  data: readonly Column[],
  labels: Labels = rangeLabels(data[0]?.length ?? 0),
): Frame<S, P> {
  const columns = names === (origin as Partial<FrameData>).columns ? names : checkedNames(names);
  return new (makersOf(origin).Frame)(columns, data, labels) as Frame<S, P>;
}

/** A frame with each column replaced, and the same names and labels. */
export function mapColumns<S = OpenSchema, P = unknown>(
  frame: FrameData<unknown, P>,
  change: (column: Column, name: string) => Column,
): Frame<S, P> {
  const data = frame.data.map((column, i) => change(column, frame.columns[i]));
  return makeFrame<S, P>(frame, frame.columns, data, frame.labels);
}

/** An object with `state` and the engine's GroupBy or Rolling methods. */
export function makeReceiver<Result>(origin: Origin<unknown>, kind: 'groupBy' | 'rolling', state: object): Result {
  return Object.assign(Object.create(makersOf(origin)[kind]) as object, state) as Result;
}

/** By a tag, not by class, because a program can hold several copies of core. */
export const isSeries = (value: unknown): value is SeriesData =>
  (value as { [Symbol.toStringTag]?: string } | null | undefined)?.[Symbol.toStringTag] === 'Series';

export const isFrame = (value: unknown): value is FrameData =>
  (value as { [Symbol.toStringTag]?: string } | null | undefined)?.[Symbol.toStringTag] === 'DataFrame';
