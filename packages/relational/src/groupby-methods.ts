import type { ColumnName, Flatten, Frame, GroupBy, Merged, Options, Read, Series, Unchecked } from '@blockframe/core';
import type { CountOptions, QuantileOptions, ReduceOptions, SpreadOptions, SumOptions } from '@blockframe/nanops';
import type { GroupApplyOptions } from './group-apply.ts';
import type { OneOrMore } from './names.ts';
import type {
  AggfuncOf,
  Applied,
  EachOutput,
  IsOpen,
  KeyColumns,
  NamedOutputs,
  Outputs,
  Quantities,
  SpecOf,
  Values,
} from './result-types.ts';
import type { ShiftOptions } from './shift.ts';

/** What `df.groupby` returns, for a schema `S` with the keys `K`. */
export type Grouped<S, K, P> = GroupBy<S, P> & GroupByMethods<S, K, P>;

type WithKeys<S, K, Columns, P> = Frame<Flatten<KeyColumns<S, K> & Columns>, P>;
type OneOfUnion<K, All = K> = K extends unknown ? ([All] extends [K] ? true : false) : never;
/** A group's key: one value, or a list if there are several keys. */
type KeyOf<S, K> = OneOfUnion<K> extends true ? Read<S[K & keyof S]> : Read<S[K & keyof S]>[];

/** Runs reducer `F` on every column that is no key, or with `numericOnly` on those of numbers and booleans. */
interface Shortcut<F, O, S, K, P, Keys = K> {
  (options: Omit<O, 'axis'> & { numericOnly: true }): WithKeys<S, Keys, EachOutput<F, Quantities<Values<S, K>>>, P>;
  (options?: Omit<O, 'axis'>): WithKeys<S, Keys, EachOutput<F, Values<S, K>>, P>;
}
type Running<F, S, K, P> = Shortcut<F, ReduceOptions, S, K, P, never>;

export interface GroupByMethods<S, K, P> extends Iterable<[KeyOf<S, K>, Frame<S, P>]> {
  /** A row a group: the keys, then the outputs. @example byCity.agg({ rain: ['min', 'max'], days: { column: 'day', aggfunc: 'nunique' } }) */
  agg<const F extends OneOrMore<AggfuncOf<Unchecked, P>>>(
    aggfunc: F,
    options?: Options,
  ): WithKeys<S, K, EachOutput<F, Values<S, K>>, P>;
  agg<const Spec extends SpecOf<S, P>>(
    spec: Spec & NamedOutputs<Spec, S, P>,
    options?: Options,
  ): WithKeys<S, K, Outputs<Spec, S>, P>;
  /** Like `agg`, but each row gets its group's result. @example byCity.transform({ rain: 'mean' }) */
  transform<const F extends OneOrMore<AggfuncOf<Unchecked, P>>>(
    aggfunc: F,
    options?: Options,
  ): Frame<EachOutput<F, Values<S, K>, true>, P>;
  transform<const Spec extends SpecOf<S, P>>(
    spec: Spec & NamedOutputs<Spec, S, P>,
    options?: Options,
  ): Frame<Outputs<Spec, S, true>, P>;
  /** Calls a function on each group's rows. @example byCity.apply((rows) => rows.nlargest(2, 'rain')) */
  apply<R>(
    callback: (rows: Frame<Values<S, K>, P>, key: KeyOf<S, K>) => R,
    options?: { includeGroups?: false },
  ): Frame<Merged<KeyColumns<S, K>, Applied<R>>, P>;
  apply<R>(
    callback: (rows: Frame<S, P>, key: KeyOf<S, K>) => R,
    options: GroupApplyOptions,
  ): Frame<Merged<KeyColumns<S, K>, Applied<R>>, P>;
  /** The rows of the groups that pass a test. @example byUser.filter((rows) => rows.length >= 3) */
  filter(test: (rows: Frame<S, P>, key: KeyOf<S, K>) => boolean): Frame<S, P>;
  /** The same groups, with only these columns beside the keys. @example byCity.select('rain').mean() */
  select<Name extends ColumnName<S>>(
    ...names: OneOrMore<Name>[]
  ): Grouped<IsOpen<S> extends true ? S : KeyColumns<S, K | Name>, K, P>;
  /** The rows of one group. @example byCity.getGroup('Oslo') */
  getGroup(key: KeyOf<S, K>): Frame<S, P>;
  /** The keys and the number of rows. @example byCity.size() */
  size(): WithKeys<S, K, { size: number }, P>;
  /** The first rows of each group, 5 by default. @example byUser.head(1) */
  head(n?: number): Frame<S, P>;
  /** The last rows of each group, 5 by default. @example byUser.tail(1) */
  tail(n?: number): Frame<S, P>;
  /** Numbers the rows of each group from 0. @example byUser.cumcount() */
  cumcount(options?: { ascending?: boolean }): Series<number, P>;
  /** The number of each row's group. @example byUser.ngroup() */
  ngroup(): Series<number, P>;
  /** Moves values down within each group, or up. @example byUser.shift(1) */
  shift(periods?: number, options?: ShiftOptions): Frame<Values<S, K>, P>;
  /** Each value less an earlier one of its group. @example byUser.select('time').diff() */
  diff(
    periods?: number,
  ): Frame<{ [Name in keyof Values<S, K>]: Values<S, K>[Name] extends bigint ? bigint : number }, P>;
  /** The value below which a share `q` of each group lies. @example byCity.quantile(0.9) */
  quantile(
    q?: number,
    options?: Omit<QuantileOptions, 'axis'>,
  ): WithKeys<S, K, EachOutput<'quantile', Values<S, K>>, P>;
  /** Each group's sum. @example byCity.sum() */
  sum: Shortcut<'sum', SumOptions, S, K, P>;
  /** Each group's product. @example byCity.prod() */
  prod: Shortcut<'prod', SumOptions, S, K, P>;
  /** Each group's mean. @example byCity.mean() */
  mean: Shortcut<'mean', ReduceOptions, S, K, P>;
  /** Each group's median. @example byCity.median() */
  median: Shortcut<'median', ReduceOptions, S, K, P>;
  /** Each group's least value. @example byCity.min() */
  min: Shortcut<'min', ReduceOptions, S, K, P>;
  /** Each group's greatest value. @example byCity.max() */
  max: Shortcut<'max', ReduceOptions, S, K, P>;
  /** Each group's variance. @example byCity.var() */
  var: Shortcut<'var', SpreadOptions, S, K, P>;
  /** Each group's standard deviation. @example byCity.std() */
  std: Shortcut<'std', SpreadOptions, S, K, P>;
  /** Each group's standard error of the mean. @example byCity.sem() */
  sem: Shortcut<'sem', SpreadOptions, S, K, P>;
  /** Each group's skewness. @example byCity.skew() */
  skew: Shortcut<'skew', ReduceOptions, S, K, P>;
  /** Each group's excess kurtosis. @example byCity.kurt() */
  kurt: Shortcut<'kurt', ReduceOptions, S, K, P>;
  /** Each group's number of values. @example byCity.count() */
  count: Shortcut<'count', CountOptions, S, K, P>;
  /** Each group's number of distinct values. @example byCity.nunique() */
  nunique: Shortcut<'nunique', { dropna?: boolean }, S, K, P>;
  /** Each group's first value that is no gap. @example byCity.first() */
  first: Shortcut<'first', ReduceOptions, S, K, P>;
  /** Each group's last value that is no gap. @example byCity.last() */
  last: Shortcut<'last', ReduceOptions, S, K, P>;
  /** Each group's label of the least value. @example byCity.idxmin() */
  idxmin: Shortcut<'idxmin', ReduceOptions, S, K, P>;
  /** Each group's label of the greatest value. @example byCity.idxmax() */
  idxmax: Shortcut<'idxmax', ReduceOptions, S, K, P>;
  /** Whether some value of each group is true. @example byCity.any() */
  any: Shortcut<'any', ReduceOptions, S, K, P>;
  /** Whether every value of each group is true. @example byCity.all() */
  all: Shortcut<'all', ReduceOptions, S, K, P>;
  /** The running sum within each group. @example byUser.cumsum() */
  cumsum: Running<'cumsum', S, K, P>;
  /** The running product within each group. @example byUser.cumprod() */
  cumprod: Running<'cumprod', S, K, P>;
  /** The running minimum within each group. @example byUser.cummin() */
  cummin: Running<'cummin', S, K, P>;
  /** The running maximum within each group. @example byUser.cummax() */
  cummax: Running<'cummax', S, K, P>;
}
