import type {
  CastValue,
  DtypeName,
  Frame,
  OpenSchema,
  Read,
  Series,
  SeriesData,
  SeriesMethods,
  Unchecked,
  ValueOf,
} from '@blockframe/core';
import type { DateAccessor } from './dt.ts';
import type { AsyncOptions, ValueOptions } from './options.ts';
import type { StringAccessor } from './str.ts';

export type List = readonly unknown[];
export type IfUnchecked<T, Then, Else> = 0 extends 1 & T ? Then : Else;

/** The Series that results of type `R` make, cast to `D`. */
export type SeriesOf<R, D, P> = Series<CastValue<D, ValueOf<R>, P>, P>;

/** Returned series become a frame, and anything else a Series. */
export type Collected<R, D, P> = IfUnchecked<
  R,
  SeriesOf<R, D, P>,
  [NonNullable<R>] extends [never]
    ? SeriesOf<R, D, P>
    : NonNullable<R> extends SeriesData
      ? Frame<OpenSchema, P>
      : SeriesOf<R, D, P>
>;

/** What `resultType: 'expand'` makes of results of type `R`. */
export type Expanded<R, D, P> = IfUnchecked<
  R,
  Frame<OpenSchema, P>,
  [NonNullable<R>] extends [string | number | bigint | boolean | Date]
    ? SeriesOf<R, D, P>
    : [NonNullable<R>] extends [ArrayLike<unknown> | SeriesData]
      ? Frame<OpenSchema, P>
      : Frame<{ -readonly [K in keyof NonNullable<R>]-?: CastValue<D, ValueOf<NonNullable<R>[K]>, P> }, P>
>;

/** A function of a whole `Input`, or the name of a reducer, a ufunc or a method. */
export type Whole<Input> = string | ((input: Input, ...args: Unchecked[]) => unknown);
export type Several<Input> = readonly Whole<Input>[] | { readonly [name: string]: Whole<Input> };

type Ignoring = { naAction: 'ignore' };

/** What the apply plugin adds to a Series. */
export interface ApplySeries extends SeriesMethods {
  /** Text operations. @example names.str.lower() */
  readonly str: StringAccessor<this['$plugins']>;
  /** The parts of dates. @example timestamps.dt.hour */
  readonly dt: DateAccessor<this['$plugins']>;

  /** Calls a function with each value, in order; or runs reducers by name. @example s.apply((x) => x * x) */
  apply<R, Args extends List = [], D extends DtypeName<this['$plugins']> = 'category', const O = unknown>(
    callback: (value: O extends Ignoring ? this['$value'] : Read<this['$value']>, ...args: Args) => R,
    options?: O & ValueOptions<Args, D> & { resultType?: 'expand' | 'reduce' },
  ): O extends { resultType: 'expand' }
    ? Expanded<R, D, this['$plugins']>
    : O extends { resultType: 'reduce' }
      ? SeriesOf<R, D, this['$plugins']>
      : Collected<R, D, this['$plugins']>;
  apply(operations: string | Several<Read<this['$value']>>, options?: ValueOptions): Unchecked;

  /** Awaits a function for each value, a few at a time. @example await urls.applyAsync(fetchTitle, { concurrency: 4 }) */
  applyAsync<R, Args extends List = [], D extends DtypeName<this['$plugins']> = 'category', const O = unknown>(
    callback: (value: O extends Ignoring ? this['$value'] : Read<this['$value']>, ...args: Args) => R,
    options?: O & ValueOptions<Args, D> & AsyncOptions & { resultType?: 'expand' | 'reduce' },
  ): Promise<
    O extends { resultType: 'expand' }
      ? Expanded<Awaited<R>, D, this['$plugins']>
      : Collected<Awaited<R>, D, this['$plugins']>
  >;

  /** Replaces each value by a function's result, or by its entry in a lookup. @example s.map({ NO: 'Norway' }) */
  map<R, Args extends List = [], D extends DtypeName<this['$plugins']> = 'category', const O = unknown>(
    callback: (value: O extends Ignoring ? this['$value'] : Read<this['$value']>, ...args: Args) => R,
    options?: O & ValueOptions<Args, D>,
  ): SeriesOf<R, D, this['$plugins']>;
  map<V, D extends DtypeName<this['$plugins']> = 'category'>(
    lookup: ReadonlyMap<unknown, V> | SeriesData<V>,
    options?: ValueOptions<[], D>,
  ): SeriesOf<V, D, this['$plugins']>;
  map<V, D extends DtypeName<this['$plugins']> = 'category'>(
    lookup: Readonly<Record<string, V>>,
    options?: ValueOptions<[], D>,
  ): SeriesOf<V, D, this['$plugins']>;

  /** Reduces by name or with a function of the whole Series; several give a Series. @example s.agg(['min', 'max']) */
  agg<R, Args extends List = []>(callback: (series: this, ...args: Args) => R, options?: { args?: Args }): R;
  agg(name: string, options?: { args?: List }): Unchecked;
  agg(operations: Several<this>, options?: { args?: List }): Series<Unchecked, this['$plugins']>;

  /** Runs functions of the whole Series that keep its rows. @example s.transform((all) => all.sub(all.mean())) */
  transform<R extends SeriesData, Args extends List = []>(
    callback: (series: this, ...args: Args) => R,
    options?: { args?: Args },
  ): R;
  transform(
    ufunc: string | ((value: number) => number),
    options?: { args?: List },
  ): Series<Unchecked, this['$plugins']>;
  transform(operations: Several<Unchecked>, options?: { args?: List }): Frame<OpenSchema, this['$plugins']>;

  /** Calls a function with the Series, in a chain of methods. @example s.pipe(standardise) */
  pipe<R, Args extends List = []>(callback: (series: this, ...args: Args) => R, options?: { args?: Args }): R;

  /** The rows for whose value a function returns something truthy. @example s.filter((x) => x % 2 === 0) */
  filter<Args extends List = []>(
    callback: (value: Read<this['$value']>, ...args: Args) => unknown,
    options?: Omit<ValueOptions<Args>, 'dtype'>,
  ): this;
}
