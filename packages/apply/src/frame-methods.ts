import type {
  CastValue,
  ColumnInput,
  ColumnName,
  DtypeName,
  Frame,
  FrameMethods,
  InputValue,
  Merged,
  OpenSchema,
  Read,
  Row,
  Series,
  SeriesData,
  Unchecked,
  ValueOf,
} from '@blockframe/core';
import type { AggOptions } from './agg.ts';
import type { Lookup } from './map.ts';
import type { ApplyOptions, AsyncOptions, CallOptions, RowOptions, ValueOptions } from './options.ts';
import type { ResultType } from './results.ts';
import type { Collected, Expanded, IfUnchecked, List, SeriesOf, Several, Whole } from './series-methods.ts';

type Cell<S> = S[keyof S];
type RowOf<S, K> = string extends K ? Row<S> : Row<Pick<S, K & keyof S>>;
type AnyColumn<F extends FrameMethods> = Series<Cell<F['$schema']>, F['$plugins']>;
type ByColumn<F extends FrameMethods> = {
  readonly [K in keyof F['$schema']]?:
    Whole<Series<F['$schema'][K], F['$plugins']>> | Several<Series<F['$schema'][K], F['$plugins']>>;
};
type Broadcast<S, P> = Frame<{ [K in keyof S]: Unchecked }, P>;

type FromRows<R, D, Type, S, P> = [Type] extends ['expand']
  ? Expanded<R, D, P>
  : [Type] extends ['broadcast']
    ? Broadcast<S, P>
    : [Type] extends ['reduce']
      ? SeriesOf<R, D, P>
      : Collected<R, D, P>;

type FromColumns<R, D, Type, S, P> = [Type] extends ['broadcast']
  ? Broadcast<S, P>
  : [Type] extends ['reduce']
    ? SeriesOf<R, D, P>
    : IfUnchecked<
        R,
        Unchecked,
        [R] extends [string | null]
          ? SeriesOf<R, D, P>
          : [R] extends [SeriesData | ArrayLike<unknown>]
            ? Frame<{ [K in keyof S]: CastValue<D, InputValue<R>, P> }, P>
            : [Type, R] extends ['expand', Record<string, unknown>]
              ? Broadcast<S, P>
              : SeriesOf<R, D, P>
      >;

type Assigned<Changes> = {
  -readonly [K in keyof Changes]: Changes[K] extends (...args: never[]) => infer R
    ? ValueOf<R>
    : Changes[K] extends string
      ? string
      : InputValue<Changes[K]>;
};

/** What the apply plugin adds to a DataFrame. */
export interface ApplyFrame extends FrameMethods {
  /**
   * Calls a function with each column, or with `axis: 1` each row; or runs reducers by name.
   * @example df.apply((row) => row.price * row.quantity, { axis: 1 })
   */
  apply<
    R,
    Args extends List = [],
    D extends DtypeName<this['$plugins']> = 'category',
    K extends ColumnName<this['$schema']> = ColumnName<this['$schema']>,
    Type extends ResultType | undefined = undefined,
  >(
    callback: (row: RowOf<this['$schema'], K>, ...args: Args) => R,
    options: RowOptions<Args, D, K> & { axis: 1; raw?: false; resultType?: Type },
  ): FromRows<R, D, Type, this['$schema'], this['$plugins']>;
  apply<
    R,
    Args extends List = [],
    D extends DtypeName<this['$plugins']> = 'category',
    Type extends ResultType | undefined = undefined,
  >(
    callback: (values: Float64Array, ...args: Args) => R,
    options: RowOptions<Args, D, ColumnName<this['$schema']>> & { axis?: 0 | 1; raw: true; resultType?: Type },
  ): FromColumns<R, D, Type, OpenSchema, this['$plugins']>;
  apply<
    R,
    Args extends List = [],
    D extends DtypeName<this['$plugins']> = 'category',
    K extends ColumnName<this['$schema']> = ColumnName<this['$schema']>,
    Type extends ResultType | undefined = undefined,
  >(
    callback: (column: Series<this['$schema'][K], this['$plugins']>, ...args: Args) => R,
    options?: RowOptions<Args, D, K> & { axis?: 0; raw?: false; resultType?: Type },
  ): FromColumns<R, D, Type, Pick<this['$schema'], K>, this['$plugins']>;
  apply(
    ufunc: (value: number) => number,
    options?: CallOptions<[]> & { axis?: 0 | 1 },
  ): Frame<{ [K in keyof this['$schema']]: number }, this['$plugins']>;
  apply(operations: string | readonly Whole<Unchecked>[] | ByColumn<this>, options?: ApplyOptions): Unchecked;

  /** Awaits a function for each row, a few at a time. @example await df.applyAsync((row) => geocode(row.address)) */
  applyAsync<
    R,
    Args extends List = [],
    D extends DtypeName<this['$plugins']> = 'category',
    K extends ColumnName<this['$schema']> = ColumnName<this['$schema']>,
    Type extends ResultType | undefined = undefined,
    Raw extends boolean = false,
  >(
    callback: (row: Raw extends true ? Float64Array : RowOf<this['$schema'], K>, ...args: Args) => R,
    options?: RowOptions<Args, D, K> & AsyncOptions & { axis?: 1; raw?: Raw; resultType?: Type },
  ): Promise<FromRows<Awaited<R>, D, Type, this['$schema'], this['$plugins']>>;

  /** Replaces every cell, column by column. @example df.map((x) => x * 100) */
  map<R, Args extends List = [], D extends DtypeName<this['$plugins']> = 'category', const O = unknown>(
    callback: (
      value: O extends { naAction: 'ignore' } ? Cell<this['$schema']> : Read<Cell<this['$schema']>>,
      ...args: Args
    ) => R,
    options?: O & ValueOptions<Args, D>,
  ): Frame<{ [K in keyof this['$schema']]: CastValue<D, ValueOf<R>, this['$plugins']> }, this['$plugins']>;
  map(lookup: Lookup, options?: ValueOptions<[]>): Broadcast<this['$schema'], this['$plugins']>;

  /** Reduces each column or row; lists of reducers give a frame. @example df.agg({ price: ['min', 'max'] }) */
  agg(operation: Whole<Row<this['$schema']>>, options: AggOptions & { axis: 1 }): Series<Unchecked, this['$plugins']>;
  agg(
    operations: Several<Row<this['$schema']>>,
    options: AggOptions & { axis: 1 },
  ): Frame<OpenSchema, this['$plugins']>;
  agg(operation: Whole<AnyColumn<this>>, options?: AggOptions): Series<Unchecked, this['$plugins']>;
  agg(
    operations: readonly Whole<AnyColumn<this>>[],
    options?: AggOptions,
  ): Broadcast<this['$schema'], this['$plugins']>;
  agg<Plan extends ByColumn<this>>(
    plan: Plan & Record<Exclude<keyof Plan, keyof this['$schema']>, never>,
    options?: AggOptions,
  ): Plan[keyof Plan] extends Whole<never> ? Series<Unchecked, this['$plugins']> : Broadcast<Plan, this['$plugins']>;

  /** Runs functions that keep the rows. @example df.transform((column) => column.sub(column.mean())) */
  transform(
    operation: Whole<Row<this['$schema']>>,
    options: AggOptions & { axis: 1 },
  ): Frame<OpenSchema, this['$plugins']>;
  transform(operation: Whole<AnyColumn<this>>, options?: AggOptions): Broadcast<this['$schema'], this['$plugins']>;
  transform(ufunc: (value: number) => number, options?: AggOptions): Broadcast<this['$schema'], this['$plugins']>;
  transform(
    operations:
      readonly Whole<Unchecked>[] | { readonly [K in keyof this['$schema']]?: Whole<Unchecked> | Several<Unchecked> },
    options?: AggOptions,
  ): Frame<OpenSchema, this['$plugins']>;

  /** Calls a function with the frame, in a chain of methods. @example df.pipe(dropOutliers, { args: [3] }) */
  pipe<R, Args extends List = []>(callback: (frame: this, ...args: Args) => R, options?: { args?: Args }): R;

  /** The rows for which a function returns something truthy. @example df.filter((row) => row.level > 2) */
  filter<Args extends List = [], K extends ColumnName<this['$schema']> = ColumnName<this['$schema']>>(
    callback: (row: RowOf<this['$schema'], K>, ...args: Args) => unknown,
    options?: Omit<RowOptions<Args, never, K>, 'dtype'>,
  ): this;

  /** Adds or replaces columns, some from functions of the row. @example df.assign({ total: (row) => row.price * 2 }) */
  assign<
    Changes extends Record<
      string,
      | ((row: Row<this['$schema']>, ...args: Unchecked[]) => unknown)
      | ColumnInput
      | number
      | bigint
      | boolean
      | string
      | Date
      | null
    >,
  >(
    changes: Changes,
    options?: Omit<RowOptions, 'dtype'>,
  ): Frame<Merged<this['$schema'], Assigned<Changes>>, this['$plugins']>;
}
