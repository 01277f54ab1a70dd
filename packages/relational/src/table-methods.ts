import type {
  ColumnName,
  Flatten,
  Frame,
  FrameData,
  FrameMethods,
  Mask,
  Numeric,
  OpenSchema,
  Series,
  SeriesData,
  SeriesMethods,
  ValueOf,
  WithPlugins,
} from '@blockframe/core';
import type { CutOptions, QcutOptions } from './bins.ts';
import type { BetweenOptions, ClipOptions } from './conditions.ts';
import type { CrosstabOptions } from './crosstab.ts';
import type { DropDuplicatesOptions, DuplicatedOptions } from './duplicates.ts';
import type { Grouped } from './groupby-methods.ts';
import type { GroupbyOptions } from './groupby.ts';
import type { Members } from './isin.ts';
import type { MeltOptions } from './melt.ts';
import type { MergeOptions } from './merge.ts';
import type { OneOrMore } from './names.ts';
import type { PivotTableOptions } from './pivot.ts';
import type { MeltedSchema, MergedSchema } from './result-types.ts';
import type { SampleOptions } from './sample.ts';
import type { SortValuesOptions } from './sort.ts';
import type { TopOptions } from './top.ts';

type Cell = Numeric | string | Date | null;
type Comparable<T> = T extends number | bigint ? number | bigint : T extends Date ? Date | string : T;
/** One value, or one a row. */
type ByRow<T> = T | SeriesData<T> | readonly (T | null)[];

interface RowMethods<Name> {
  /** Sorts the rows by their labels. @example counts.sortIndex() */
  sortIndex(options?: SortValuesOptions): this;
  /** Rows drawn at random. @example df.sample({ frac: 0.1, randomState: 7 }) */
  sample(n: number, options?: Omit<SampleOptions<Name>, 'n' | 'frac'>): this;
  sample(options?: SampleOptions<Name>): this;
}

export interface RelationalSeries extends SeriesMethods, RowMethods<never> {
  /** Sorts the values; ties keep their order. @example rain.sortValues({ ascending: false }) */
  sortValues(options?: SortValuesOptions): this;
  /** The greatest values, 5 by default. @example rain.nlargest(3) */
  nlargest(n?: number, options?: TopOptions): this;
  /** The least values, 5 by default. @example rain.nsmallest(3) */
  nsmallest(n?: number, options?: TopOptions): this;
  /** True for each value that repeats another. @example id.duplicated() */
  duplicated(options?: Omit<DuplicatedOptions, 'subset'>): Series<boolean, this['$plugins']>;
  /** Drops the values that repeat another. @example id.dropDuplicates() */
  dropDuplicates(options?: Omit<DropDuplicatesOptions, 'subset'>): this;
  /** True where a value is among these. @example city.isin(['Oslo', 'Bergen']) */
  isin(members: Members<Comparable<this['$value']>>): Series<boolean, this['$plugins']>;
  /** True where a value lies between two bounds. @example age.between(18, 65) */
  between(
    left: ByRow<Comparable<this['$value']>>,
    right: ByRow<Comparable<this['$value']>>,
    options?: BetweenOptions,
  ): Series<boolean, this['$plugins']>;
  /** Replaces the values where the condition is false, by a gap unless given. @example rain.where(rain.ge(0), 0) */
  where(condition: Mask, other?: ByRow<this['$value']> | null): this;
  /** Replaces the values where the condition is true, by a gap unless given. @example rain.mask(rain.eq(-999)) */
  mask(condition: Mask, other?: ByRow<this['$value']> | null): this;
  /** Limits the values to a range. @example age.clip({ lower: 0, upper: 110 }) */
  clip(bounds: ClipOptions<ByRow<Comparable<this['$value']>>>): this;
}

type Name<F extends FrameMethods> = ColumnName<F['$schema']>;

export interface RelationalFrame extends FrameMethods, RowMethods<string> {
  /** Sorts by columns; ties keep their order. @example df.sortValues(['city', 'rain'], { ascending: [true, false] }) */
  sortValues(by: OneOrMore<Name<this>>, options?: SortValuesOptions): this;
  /** The rows with the greatest values. @example df.nlargest(3, 'rain') */
  nlargest(n: number, columns: OneOrMore<Name<this>>, options?: TopOptions): this;
  /** The rows with the least values. @example df.nsmallest(3, 'rain') */
  nsmallest(n: number, columns: OneOrMore<Name<this>>, options?: TopOptions): this;
  /** Splits the rows by key columns. @example df.groupby('city').agg({ rain: 'mean' }) */
  groupby<K extends Name<this>>(
    by: OneOrMore<K>,
    options?: GroupbyOptions,
  ): Grouped<this['$schema'], K, this['$plugins']>;
  /** Joins with another frame on key columns. @example orders.merge(customers, { on: 'customer', how: 'left' }) */
  merge<R, const O extends MergeOptions<Name<this>, ColumnName<R>> = Record<never, never>>(
    right: FrameData<R>,
    options?: O & Record<Exclude<keyof O, keyof MergeOptions>, never>,
  ): Frame<MergedSchema<this['$schema'], R, O>, this['$plugins']>;
  /** True for each row that repeats another. @example df.duplicated({ subset: 'id' }) */
  duplicated(options?: DuplicatedOptions<Name<this>>): Series<boolean, this['$plugins']>;
  /** Drops the rows that repeat another. @example df.dropDuplicates({ subset: 'id', keep: 'last' }) */
  dropDuplicates(options?: DropDuplicatesOptions<Name<this>>): this;
  /** Reduces values into a grid of two keys. @example df.pivotTable({ index: 'city', columns: 'year', values: 'rain' }) */
  pivotTable(options: PivotTableOptions<Name<this>>): Frame<OpenSchema, this['$plugins']>;
  /** Stacks columns into names and values. @example df.melt({ idVars: 'city', varName: 'month' }) */
  melt<
    Id extends Name<this> = never,
    Value extends Name<this> = Name<this>,
    const VarName extends string = 'variable',
    const ValueName extends string = 'value',
  >(
    options?: MeltOptions<Id, Value, VarName, ValueName>,
  ): Frame<MeltedSchema<this['$schema'], Id, Value, VarName, ValueName>, this['$plugins']>;
  /** True where a value is among these, or among those for its column. @example df.isin({ city: ['Oslo'] }) */
  isin(
    members: Members | { readonly [K in Name<this>]?: Members },
  ): Frame<Flatten<Record<keyof this['$schema'], boolean>>, this['$plugins']>;
  /** Replaces the cells where the condition is false, by a gap unless given. @example df.where(df.ge(0), 0) */
  where(condition: Mask | FrameData, other?: Cell | FrameData): this;
  /** Replaces the cells where the condition is true, by a gap unless given. @example df.mask(df.eq(-999)) */
  mask(condition: Mask | FrameData, other?: Cell | FrameData): this;
  /** Limits every column to a range. @example df.clip({ lower: 0 }) */
  clip(bounds: ClipOptions<Cell | FrameData>): this;
}

type Label<O> = O extends { labels: false } ? number : O extends { labels: readonly (infer L)[] } ? ValueOf<L> : string;
type Binned<O, P> = O extends { retbins: true } ? [Series<Label<O>, P>, number[]] : Series<Label<O>, P>;

export interface RelationalFunctions extends WithPlugins {
  /** Counts the rows with each pair of keys. @example crosstab(df.col('city'), df.col('weather')) */
  crosstab(
    index: OneOrMore<SeriesData>,
    columns: OneOrMore<SeriesData>,
    options?: CrosstabOptions,
  ): Frame<OpenSchema, this['$plugins']>;
  /** The bin of each number, by edges or a number of equal widths. @example cut(age, [0, 18, 65, 120]) */
  cut<const O extends CutOptions = Record<never, never>>(
    series: SeriesData<Numeric>,
    bins: number | ArrayLike<number>,
    options?: O,
  ): Binned<O, this['$plugins']>;
  /** The bin of each number, by quantiles. @example qcut(income, 4, { labels: false }) */
  qcut<const O extends QcutOptions = Record<never, never>>(
    series: SeriesData<Numeric>,
    q: number | ArrayLike<number>,
    options?: O,
  ): Binned<O, this['$plugins']>;
}
