import type { FrameMethods, WithPlugins } from '@blockframe/core';
import type { PolicyOptions } from './category-kind.ts';
import type { Encoder, SavedEncoder } from './encoder-types.ts';
import type { CountOptions } from './kinds/count.ts';
import type { HashingOptions } from './kinds/hashing.ts';
import type { ImputerOptions } from './kinds/imputer.ts';
import type { JamesSteinOptions } from './kinds/james-stein.ts';
import type { BaseNOptions, LevelOptions } from './kinds/levels.ts';
import type { OneHotOptions } from './kinds/one-hot.ts';
import type { OrdinalOptions } from './kinds/ordinal.ts';
import type { MinMaxScalerOptions, StandardScalerOptions } from './kinds/scalers.ts';
import type { CatBoostOptions, LeaveOneOutOptions, MEstimateOptions, WoeOptions } from './kinds/shrunk-means.ts';
import type { TargetOptions } from './kinds/target.ts';
import type { Matrix, MatrixDtype, MatrixOptions } from './matrix.ts';
import type { CommonOptions, CrossFitOptions } from './step.ts';

type Supervised<Own> = Own & PolicyOptions & CrossFitOptions;

/** Each built-in kind's own options. A plugin declares its kinds alike, under `encoders` in its types. */
export interface EncoderKinds {
  ordinal: OrdinalOptions;
  oneHot: OneHotOptions;
  count: CountOptions;
  binary: LevelOptions;
  baseN: BaseNOptions;
  hashing: HashingOptions;
  helmert: LevelOptions;
  sum: LevelOptions;
  backwardDifference: LevelOptions;
  target: Supervised<TargetOptions>;
  mEstimate: Supervised<MEstimateOptions>;
  jamesStein: Supervised<JamesSteinOptions>;
  leaveOneOut: Supervised<LeaveOneOutOptions>;
  catBoost: Supervised<CatBoostOptions>;
  woe: Supervised<WoeOptions>;
  standardScaler: StandardScalerOptions;
  minMaxScaler: MinMaxScalerOptions;
  log1p: unknown;
  imputer: ImputerOptions;
}

type KindsOf<P> = P extends { encoders: infer Kinds } ? Kinds : EncoderKinds;

/** What the encoders plugin adds to an engine. */
export interface EncoderFunctions extends WithPlugins {
  /** An encoder, a scaler or an imputer, not yet fitted. @example encoder('oneHot', { cols: ['city'] }).fitTransform(df) */
  encoder<Kind extends keyof KindsOf<this['$plugins']> & string>(
    kind: Kind,
    options?: Partial<KindsOf<this['$plugins']>[Kind] & CommonOptions>,
  ): Encoder;
  /** Encoders that run one after another. @example pipeline(encoder('imputer'), encoder('standardScaler')) */
  pipeline(...encoders: readonly (Encoder | readonly Encoder[])[]): Encoder;
  /** The fitted encoder or pipeline that `toJSON` saved. @example encoderFromJSON(readFileSync(path, 'utf8')) */
  encoderFromJSON(saved: string | SavedEncoder): Encoder;
}

/** What the encoders plugin adds to a DataFrame. */
export interface MatrixMethods extends FrameMethods {
  /** All the cells in one typed array, with its shape. @example const { data, shape } = df.toMatrix({ dtype: 'float32' }) */
  toMatrix<D extends MatrixDtype = 'float64'>(options?: MatrixOptions<D>): Matrix<D>;
  /** The matrix as the bytes of a NumPy file. @example df.toNpy({ dtype: 'float32' }) */
  toNpy(options?: MatrixOptions): Uint8Array;
}
