import type { JsonValue, SeriesData } from '@blockframe/core';
import type { Column, Random } from '@blockframe/core/kit';

/** The columns that stand in for one input column, by name. */
export type Outputs = readonly (readonly [name: string, column: Column])[];

/** What a kind has learned about one column. */
export interface FittedColumn {
  transform(series: SeriesData): Outputs;
  /** Everything that `load` needs, as values that survive `JSON.stringify`. */
  toJSON(): JsonValue;
}

/** An option's default, and a test of a given value with the words that say what passes. */
export interface Setting<T> {
  readonly initial: T;
  readonly expected: string;
  accepts(value: unknown): boolean;
  /** Whether its value is a record whose keys must be among the encoded columns. */
  readonly byColumn?: boolean;
}

export type Settings<Options> = { readonly [K in keyof Options]-?: Setting<Options[K]> };

/**
 * A kind of encoder, which a plugin registers under `encoders`. It deals with one column at a time. Choosing
 * the columns, checking options and inputs, and saving are done for it.
 * @example const plugin = { name: 'mine', encoders: { centre: { settings: {}, selects, fit, load } } };
 */
export interface EncoderKind<Options = Readonly<Record<string, unknown>>> {
  readonly settings: Settings<Options>;
  /** Whether `fit` needs the target. Such a kind is cross-fitted by `fitTransform`, and gets `cv` and `randomState`. */
  readonly supervised?: boolean;
  /** Whether outputs of the same name are added up across the input columns, and put first. */
  readonly pooled?: boolean;
  /** Whether the column is encoded when `cols` is not given. */
  selects(series: SeriesData, options: Options): boolean;
  fit(series: SeriesData, options: Options, target?: Float64Array): FittedColumn;
  /** Optional, for speed: `fit` and the training rows' outputs in one go, out of fold if there is a target. */
  fitTransform?(series: SeriesData, options: Options, training?: Training): { fitted: FittedColumn; outputs: Outputs };
  /** The reverse of `toJSON`. Throws if `saved` is not what that writes. */
  load(saved: unknown, options: Options): FittedColumn;
}

/** The target, and each row's fold. A row must be encoded from the targets of the other folds alone. */
export interface Training {
  readonly target: Float64Array;
  readonly folds: Uint8Array;
  readonly foldCount: number;
  /** Seeded by `randomState`. */
  readonly random: Random;
}
