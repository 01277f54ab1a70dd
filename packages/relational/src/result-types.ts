// The schemas of results, for the compiler alone.
import type {
  ColumnName,
  Flatten,
  OpenSchema,
  Series,
  SeriesData,
  Unchecked,
  ValueOf,
  Without,
} from '@blockframe/core';

export type IsOpen<S> = string extends keyof S ? true : false;
/** `S` without its keys; an open schema stays open. */
export type Values<S, K> = IsOpen<S> extends true ? S : Without<S, K>;
export type KeyColumns<S, K> = { [Name in K & keyof S]: S[Name] };
type Listed<Names> = Names extends readonly (infer Name)[] ? Name : Names;

type Counting = 'count' | 'size' | 'nunique' | 'argmin' | 'argmax' | 'skew' | 'kurt' | 'var' | 'std' | 'sem' | 'prod';
type Picking = 'min' | 'max' | 'first' | 'last' | 'mode' | 'cummin' | 'cummax';
type Adding = 'sum' | 'cumsum' | 'cumprod';
type Centring = 'mean' | 'median' | 'quantile';

/** nanops's reducers, or a name that another plugin registers. */
export type ReducerName = Counting | Picking | Adding | Centring | 'any' | 'all' | 'idxmin' | 'idxmax' | (string & {});

/** What a function's result becomes in a column. `ByRow` is for `transform`, which spreads lists over the rows. */
type Returned<R, ByRow> =
  R extends SeriesData<infer T> ? T : [ByRow, R] extends [true, readonly (infer T)[]] ? ValueOf<T> : ValueOf<R>;

/** The value type that reducer `F` gives for values of type `T`. */
export type Reduced<F, T, ByRow = false> = F extends (values: never) => infer R
  ? Returned<R, ByRow>
  : F extends Counting
    ? number
    : F extends 'any' | 'all'
      ? boolean
      : F extends Picking
        ? T
        : unknown extends T
          ? Unchecked
          : F extends Adding | Centring
            ? T extends (F extends Adding ? bigint : Date)
              ? T
              : number
            : Unchecked;

export type AggfuncOf<T, P> = ReducerName | ((values: Series<T, P>) => unknown);
export interface NamedAggOf<S, P> {
  readonly column: ColumnName<S>;
  readonly aggfunc: AggfuncOf<Unchecked, P>;
  readonly [option: string]: unknown;
}

/** Reducers by column, and named outputs. */
export type SpecOf<S, P> = {
  readonly [Name in keyof S]?: AggfuncOf<S[Name], P> | readonly AggfuncOf<S[Name], P>[] | NamedAggOf<S, P>;
};
/** Makes an entry that is neither a column nor a named output a compile error. */
export type NamedOutputs<Spec, S, P> = { readonly [Name in Exclude<keyof Spec, keyof S>]: NamedAggOf<S, P> };

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

type OutputsOf<Name extends string, Asked, S, ByRow> = Asked extends { column: infer Column; aggfunc: infer F }
  ? { [N in Name]: Reduced<F, S[Column & keyof S], ByRow> }
  : Asked extends readonly (infer F)[]
    ? [F] extends [string]
      ? { [Each in F as `${Name}_${Each}`]: Reduced<Each, S[Name & keyof S], ByRow> }
      : OpenSchema
    : { [N in Name]: Reduced<Asked, S[Name & keyof S], ByRow> };

/** The columns that a record of reducers gives. */
export type Outputs<Spec, S, ByRow = false> = Flatten<
  Intersection<{ [Name in keyof Spec & string]: OutputsOf<Name, Spec[Name], S, ByRow> }[keyof Spec & string]>
>;

/** The columns that one reducer, or a list of them, gives for every column of `V`. */
export type EachOutput<F, V, ByRow = false> =
  IsOpen<V> extends true ? OpenSchema : Outputs<{ [Name in keyof V]: F }, V, ByRow>;

export type Quantities<V> =
  IsOpen<V> extends true
    ? V
    : { [Name in keyof V as V[Name] extends number | bigint | boolean ? Name : never]: V[Name] };

/** The columns after the keys, when a group's function returns `R`. */
export type Applied<R> = [NonNullable<R>] extends [{ readonly $schema: infer S }]
  ? S
  : [NonNullable<R>] extends [SeriesData]
    ? OpenSchema
    : [NonNullable<R>] extends [Record<string, unknown>]
      ? { -readonly [Name in keyof NonNullable<R>]: ValueOf<NonNullable<R>[Name]> }
      : { value: ValueOf<R> };

type SharedKeys<L, R, O> = O extends { how: 'cross' }
  ? never
  : O extends { on: infer On }
    ? Listed<On>
    : O extends { leftOn: infer Left; rightOn: infer Right }
      ? Listed<Left> & Listed<Right>
      : keyof L & keyof R;
type Suffix<O, Side extends 0 | 1> = O extends { suffixes: readonly [string, string] }
  ? O['suffixes'][Side]
  : ['_x', '_y'][Side];
type Suffixed<S, Clashes, Ending extends string> = {
  [Name in keyof S as Name extends Clashes ? `${Name & string}${Ending}` : Name]: S[Name];
};
type Indicator<O> = O extends { indicator: infer Name extends string | true }
  ? Record<Name extends string ? Name : '_merge', string>
  : unknown;

/** The schema of `L` merged with `R` under the options `O`. */
export type MergedSchema<L, R, O> = true extends IsOpen<L> | IsOpen<R>
  ? OpenSchema
  : Flatten<
      Suffixed<L, Exclude<keyof R, SharedKeys<L, R, O>>, Suffix<O, 0>> &
        Suffixed<Without<R, SharedKeys<L, R, O>>, keyof L, Suffix<O, 1>> &
        Indicator<O>
    >;

export type MeltedSchema<S, Id, Value, VarName extends string, ValueName extends string> = Flatten<
  KeyColumns<S, Id> &
    Record<VarName, string> &
    Record<ValueName, IsOpen<S> extends true ? Unchecked : S[Exclude<Value, Id> & keyof S]>
>;
