import type { Column } from './column/column.ts';
import type { Dtype, DtypeValues, TypedArray } from './dtypes.ts';
import type { EngineCore } from './engine/engine.ts';
import type { FrameCore } from './frame/frame-methods.ts';
import type { Labels } from './labels.ts';
import type { SeriesCore } from './series/series-methods.ts';

/** A value whose type only the data can tell: the compiler allows every use, and the run time checks it. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Unchecked = any;

/** The schema of a table that was read from outside. `df.expect` narrows it. */
export type OpenSchema = Record<string, Unchecked>;

/**
 * What a plugin's method interfaces extend. These members exist only for the compiler: in a method,
 * `this['$plugins']` is the engine's plugin set, which the result type must carry on.
 * @example interface Mine extends SeriesMethods { twice(this: SeriesData<number>): Series<number, this['$plugins']> }
 */
export interface WithPlugins<P = unknown> {
  readonly $plugins: P;
}
export interface SeriesMethods<T = unknown, P = unknown> extends WithPlugins<P> {
  readonly $value: T;
}
export interface FrameMethods<S = unknown, P = unknown> extends WithPlugins<P> {
  readonly $schema: S;
}

/** The engine as plain functions take it. */
export type AnyEngine<P = unknown> = EngineCore<P>;

/** A Series without its methods: what a plain function takes. */
export interface SeriesData<T = unknown, P = unknown> extends SeriesMethods<T, P> {
  readonly engine: AnyEngine;
  readonly column: Column;
  readonly labels: Labels;
  readonly name: string | null;
  readonly length: number;
}

/** A DataFrame without its methods: what a plain function takes. */
export interface FrameData<S = unknown, P = unknown> extends FrameMethods<S, P> {
  readonly engine: AnyEngine;
  /** The names, in order. */
  readonly columns: readonly string[];
  /** The column behind each name. */
  readonly data: readonly Column[];
  readonly labels: Labels;
}

/** A frame and its keys, as `groupby` returns them. */
export interface GroupByData<S = unknown, P = unknown> extends FrameMethods<S, P> {
  readonly frame: FrameData;
  readonly keys: readonly string[];
  readonly sort: boolean;
  readonly dropna: boolean;
}

type Part<P, Name extends string> = P extends Record<Name, infer Methods> ? Methods : unknown;

/** Labelled values of type `T`, with the methods of the plugin set `P`. */
export type Series<T = Unchecked, P = unknown> = SeriesCore<T, P> & Part<P, 'series'>;
/** Named columns of the types in `S`, with the methods of the plugin set `P`. */
export type Frame<S = OpenSchema, P = unknown> = FrameCore<S, P> & Part<P, 'frame'>;
export type GroupBy<S = OpenSchema, P = unknown> = GroupByData<S, P> & Part<P, 'groupBy'>;
/** A moving window, whose statistics are of type `Result`. */
export type Rolling<Result, P = unknown> = WithPlugins<P> & { readonly $result: Result } & Part<P, 'rolling'>;
export type Engine<P = unknown> = EngineCore<P> & Part<P, 'functions'>;

/** How a value of type `T` reads: a gap is NaN for numbers and null otherwise. */
export type Read<T> = [T] extends [number] ? T : T | null;
export type Row<S> = { [K in keyof S]: Read<S[K]> };
export type ColumnName<S> = keyof S & string;
export type Flatten<S> = { [K in keyof S]: S[K] } & {};
/** With unchecked names the result is open, which also lets a typed frame pass for an open one. */
export type Without<S, Names> = unknown extends Names
  ? OpenSchema
  : { [K in keyof S as K extends Names ? never : K]: S[K] };
/** `S` with the columns of `Changes` replaced or added. */
export type Merged<S, Changes> = Flatten<Without<S, keyof Changes> & Changes>;

type Widen<V> = V extends number
  ? number
  : V extends string
    ? string
    : V extends boolean
      ? boolean
      : V extends bigint
        ? bigint
        : V;
/** The value type of a column made from items of type `V`. */
export type ValueOf<V> = unknown extends V ? V : [NonNullable<V>] extends [never] ? number : Widen<NonNullable<V>>;

/** What a column can be made from. */
export type ColumnInput = SeriesData | TypedArray | Uint8ClampedArray | readonly unknown[];
export type InputValue<Input> =
  Input extends SeriesData<infer T> ? T : Input extends ArrayLike<infer V> ? ValueOf<V> : ValueOf<Input>;

/** The name of a built-in dtype, or of one that a plugin of `P` registers. */
export type DtypeName<P = unknown> = Dtype | (keyof Part<P, 'dtypes'> & string);
/** The value type after a cast from `T` to the dtype `D`. */
export type CastValue<D, T, P = unknown> = D extends keyof DtypeValues
  ? DtypeValues[D]
  : D extends keyof Part<P, 'dtypes'>
    ? Part<P, 'dtypes'>[D]
    : T;
export type CastSchema<S, Dtypes, P> = {
  [K in keyof S]: K extends keyof Dtypes ? CastValue<Dtypes[K], S[K], P> : S[K];
};
