import type { Storage } from '../column/column.ts';
import type { DropnaOptions } from '../filter.ts';
import type { Mask } from '../positions.ts';
import type { Numeric } from '../series/series-methods.ts';
import type { Comparisons, TableMethods } from '../table-methods.ts';
import type {
  CastSchema,
  CastValue,
  ColumnInput,
  ColumnName,
  DtypeName,
  Flatten,
  Frame,
  FrameData,
  InputValue,
  Merged,
  OpenSchema,
  Read,
  Row,
  Series,
  SeriesData,
  Unchecked,
  Without,
} from '../types.ts';
import type { Block } from './blocks.ts';
import type { Names, SelectDtypesOptions } from './select.ts';

type Cell = Numeric | string | Date | null;
type ByColumn<S, V> = { readonly [K in keyof S]?: V };
/** Makes a key that is no column of `S` a compile error. */
type OnlyColumns<Given, S> = Given & Record<Exclude<keyof Given, keyof S>, never>;
type Renamed<S, To> = string extends keyof S ? S : { [K in keyof S as K extends keyof To ? To[K] & string : K]: S[K] };
type Assigned<Changes> = {
  -readonly [K in keyof Changes]: Changes[K] extends string ? string : InputValue<Changes[K]>;
};
type Computed<S> = { [K in keyof S]: S[K] extends boolean ? number : S[K] };
type Numbers<S> = { [K in keyof S]: number };

/** The members that every DataFrame has, whatever its engine's plugins. */
export interface FrameCore<S, P>
  extends FrameData<S, P>, TableMethods<P>, Comparisons<Cell | FrameData, Frame<{ [K in keyof S]: boolean }, P>> {
  /** The names, in order. The array is frozen. */
  readonly columns: string[];
  /** The number of rows. */
  readonly length: number;
  /** Rows, then columns. */
  readonly shape: [number, number];
  readonly dtypes: Record<ColumnName<S>, string>;
  /** Which columns share a buffer. */
  readonly blocks: Block[];
  /** One column. @example df.col('level') */
  col<K extends ColumnName<S>>(name: K): Series<S[K], P>;
  /** These columns, in this order. @example df.select(['id', 'level']) */
  select<K extends ColumnName<S>>(...names: Names<K>): Frame<Flatten<Pick<S, K>>, P>;
  /** All but these columns. @example df.drop(['debug']) */
  drop<K extends ColumnName<S>>(...names: Names<K>): Frame<string extends keyof S ? S : Without<S, K>, P>;
  /** Renames columns. @example df.rename({ lvl: 'level' }) */
  rename(rename: (name: string) => string): Frame<OpenSchema, P>;
  rename<const To extends ByColumn<S, string>>(names: OnlyColumns<To, S>): Frame<Renamed<S, To>, P>;
  /** Adds or replaces columns. @example df.assign({ total: df.col('price').mul(2), source: 'web' }) */
  assign<Changes extends Record<string, ColumnInput | Cell>>(changes: Changes): Frame<Merged<S, Assigned<Changes>>, P>;
  /** Casts every column, or the named ones. @example df.astype({ level: 'int8' }) */
  astype<D extends DtypeName<P>>(dtype: D): Frame<{ [K in keyof S]: CastValue<D, S[K], P> }, P>;
  astype<const D extends ByColumn<S, DtypeName<P>>>(dtypes: OnlyColumns<D, S>): Frame<CastSchema<S, D, P>, P>;
  /** The same values in another storage. @example df.asStorage({ level: 'sparse' }) */
  asStorage(storage: Storage | ByColumn<S, Storage>): this;
  /** Checks what kind of value these columns hold, and types the frame by them. @example df.expect({ id: 'int64' }) */
  expect<const D extends Record<string, DtypeName<P>>>(
    dtypes: D,
  ): Frame<
    Merged<string extends keyof S ? unknown : S, { -readonly [K in keyof D]: CastValue<D[K], Unchecked, P> }>,
    P
  >;
  /** The columns of some dtypes. @example df.selectDtypes({ include: ['number'] }) */
  selectDtypes(options: SelectDtypesOptions<DtypeName<P>>): Frame<OpenSchema, P>;
  /** The rows where the mask is true. @example df.filter(df.col('level').gt(2)) */
  filter(mask: Mask): this;
  /** Replaces gaps in every column, or in the named ones. @example df.fillna({ level: 0 }) */
  fillna(value: Cell | { readonly [K in keyof S]?: S[K] | SeriesData<S[K]> }): this;
  /** Drops the rows, or with `axis: 1` the columns, that have gaps. @example df.dropna({ subset: ['level'] }) */
  dropna(options: DropnaOptions<never> & { axis: 1 }): Frame<OpenSchema, P>;
  dropna(options?: DropnaOptions<ColumnName<S>>): this;
  /** Makes a column the labels. @example df.setIndex('id') */
  setIndex(name: ColumnName<S>, options: { drop: false }): this;
  setIndex<K extends ColumnName<S>>(name: K): Frame<string extends keyof S ? S : Without<S, K>, P>;
  /** Labels the rows from 0; the old labels become a column unless dropped. @example df.resetIndex({ drop: true }) */
  resetIndex(options: { drop: true }): this;
  resetIndex(options?: { drop?: false }): Frame<Flatten<OpenSchema & S>, P>;
  /** One plain object a row. @example df.toRecords() */
  toRecords(): Row<S>[];
  /** One array a column. @example df.toColumns().level */
  toColumns(): { [K in keyof S]: Read<S[K]>[] };
  /** Gathers the dense columns into one block a dtype. @example df.consolidate().blocks */
  consolidate(): this;
  /** Adds one value, or another frame's cells. @example df.add(1) */
  add(other: Cell | FrameData): Frame<Computed<S>, P>;
  /** Subtracts. @example after.sub(before) */
  sub(other: Numeric | FrameData): Frame<Computed<S>, P>;
  /** Multiplies. @example df.mul(100) */
  mul(other: Numeric | FrameData): Frame<Computed<S>, P>;
  /** Divides, giving floats. @example df.div(100) */
  div(other: Numeric | FrameData): Frame<Numbers<S>, P>;
  /** The remainder, with the divisor's sign. @example df.mod(2) */
  mod(other: Numeric | FrameData): Frame<Computed<S>, P>;
  /** Raises to a power. @example df.pow(2) */
  pow(other: Numeric | FrameData): Frame<Computed<S>, P>;
  /** Absolute values. @example df.abs() */
  abs(): Frame<Computed<S>, P>;
}
