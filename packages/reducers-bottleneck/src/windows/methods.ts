import type {
  Frame,
  FrameMethods,
  Numeric,
  OpenSchema,
  Rolling,
  Series,
  SeriesData,
  SeriesMethods,
  Unchecked,
  WithPlugins,
} from '@blockframe/core';
import type { Interpolation } from '@blockframe/nanops';
import type { AxisOption } from '../lanes.ts';
import { bfill, ffill } from '../order/fill.ts';
import type { FillOptions } from '../order/fill.ts';
import { rank } from '../order/rank.ts';
import type { RankOptions } from '../order/rank.ts';
import { diff, pctChange, shift } from '../order/shift.ts';
import { expanding, rolling } from './rolling.ts';
import type { RollingOptions } from './rolling.ts';
import type { RollingRankOptions, StatisticOptions } from './statistics.ts';

/** The methods that Series and DataFrame both get. */
export const WINDOW_METHODS = { rolling, expanding, shift, diff, pctChange, rank, ffill, bfill };

type Change<T> = 0 extends 1 & T ? Unchecked : [T] extends [bigint] ? bigint : number;
type Numbers<Self extends FrameMethods> = Frame<{ [K in keyof Self['$schema']]: number }, Self['$plugins']>;

export interface WindowSeries extends SeriesMethods {
  /** Windows of a fixed number of rows. @example prices.rolling(20, { minPeriods: 1 }).mean() */
  rolling(window: number, options?: RollingOptions): Rolling<Series<number, this['$plugins']>, this['$plugins']>;
  /** Windows that grow from the first row. @example prices.expanding().max() */
  expanding(options?: Pick<RollingOptions, 'minPeriods'>): Rolling<Series<number, this['$plugins']>, this['$plugins']>;
  /** Moves the values down by `periods` rows (1), or up if negative. @example prices.shift(-1) */
  shift(periods?: number, options?: { fillValue?: unknown }): this;
  /** Each value less the one `periods` rows before; dates give a timedelta. @example totals.diff() */
  diff(this: SeriesData<Numeric | Date>, periods?: number): Series<Change<this['$value']>, this['$plugins']>;
  /** The relative change from `periods` rows before. @example prices.pctChange() */
  pctChange(this: SeriesData<Numeric>, periods?: number): Series<number, this['$plugins']>;
  /** Ranks from 1. @example scores.rank({ method: 'dense', ascending: false }) */
  rank(options?: Omit<RankOptions, 'axis' | 'numericOnly'>): Series<number, this['$plugins']>;
  /** Fills each gap with the last value before it. @example prices.ffill({ limit: 3 }) */
  ffill(options?: Omit<FillOptions, 'axis'>): this;
  /** Fills each gap with the next value after it. @example prices.bfill() */
  bfill(options?: Omit<FillOptions, 'axis'>): this;
}

export interface WindowFrame extends FrameMethods {
  /** Windows of a fixed number of rows, in each column. @example df.rolling(20).mean() */
  rolling(window: number, options?: RollingOptions): Rolling<Numbers<this>, this['$plugins']>;
  /** Windows that grow from the first row. @example df.expanding().max() */
  expanding(options?: Pick<RollingOptions, 'minPeriods'>): Rolling<Numbers<this>, this['$plugins']>;
  /** Moves the values down by `periods` rows (1), or up if negative. @example df.shift(-1) */
  shift(periods?: number, options?: AxisOption & { fillValue?: unknown }): this;
  /** Each value less the one `periods` rows before. @example df.diff() */
  diff(
    periods?: number,
    options?: AxisOption,
  ): Frame<{ [K in keyof this['$schema']]: Change<this['$schema'][K]> }, this['$plugins']>;
  /** The relative change from `periods` rows before. @example df.pctChange() */
  pctChange(periods?: number, options?: AxisOption): Numbers<this>;
  /** Ranks from 1, down each column or along each row. @example df.rank({ axis: 1 }) */
  rank(options?: RankOptions): Numbers<this>;
  /** Fills each gap with the last value before it. @example df.ffill() */
  ffill(options?: FillOptions): this;
  /** Fills each gap with the next value after it. @example df.bfill() */
  bfill(options?: FillOptions): this;
}

/** What `rolling` and `expanding` offer. Each result has the kind and the labels of the input. */
export interface RollingMethods extends WithPlugins {
  readonly $result: unknown;
  /** The sum of each window. @example s.rolling(3).sum() */
  sum(options?: StatisticOptions): this['$result'];
  /** The mean of each window. @example s.rolling(3).mean() */
  mean(options?: StatisticOptions): this['$result'];
  /** The variance of each window; `ddof` is 1 by default. @example s.rolling(3).var() */
  var(options?: StatisticOptions & { ddof?: number }): this['$result'];
  /** The standard deviation of each window; `ddof` is 1 by default. @example s.rolling(3).std() */
  std(options?: StatisticOptions & { ddof?: number }): this['$result'];
  /** The least value of each window. @example s.rolling(3).min() */
  min(options?: StatisticOptions): this['$result'];
  /** The greatest value of each window. @example s.rolling(3).max() */
  max(options?: StatisticOptions): this['$result'];
  /** The median of each window. @example s.rolling(3).median() */
  median(options?: StatisticOptions): this['$result'];
  /** A quantile of each window. @example s.rolling(100).quantile(0.95) */
  quantile(q: number, options?: StatisticOptions & { interpolation?: Interpolation }): this['$result'];
  /** The number of values in each window, of any dtype. @example s.rolling(3).count() */
  count(options?: StatisticOptions): this['$result'];
  /** The rank of each row's value within its window. @example s.rolling(3).rank({ pct: true }) */
  rank(options?: RollingRankOptions): this['$result'];
  /** Calls a function on each window. @example s.rolling(3).apply((window) => window.get(-1) - window.get(0)) */
  apply(reduce: (window: Series<Unchecked, this['$plugins']>) => number | null): this['$result'];
  /** Any registered reducer; on a Series, a list of them gives a column each. @example s.rolling(3).agg('skew') */
  agg(name: string, options?: object): this['$result'];
  agg(names: readonly string[], options?: object): Frame<OpenSchema, this['$plugins']>;
}
