import type { Plugin } from '@blockframe/core';
import { encoder, encoderFromJSON, pipeline } from './encoder.ts';
import { count } from './kinds/count.ts';
import { hashing } from './kinds/hashing.ts';
import { imputer } from './kinds/imputer.ts';
import { jamesStein } from './kinds/james-stein.ts';
import { backwardDifference, baseN, binary, helmert, sum } from './kinds/levels.ts';
import { oneHot } from './kinds/one-hot.ts';
import { ordinal } from './kinds/ordinal.ts';
import { log1p, minMaxScaler, standardScaler } from './kinds/scalers.ts';
import { catBoost, leaveOneOut, mEstimate, woe } from './kinds/shrunk-means.ts';
import { target } from './kinds/target.ts';
import { toMatrix } from './matrix.ts';
import type { EncoderFunctions, EncoderKinds, MatrixMethods } from './methods.ts';
import { npyFormat, toNpy } from './npy.ts';

export interface EncodersTypes {
  frame: MatrixMethods;
  functions: EncoderFunctions;
  encoders: EncoderKinds;
}

/**
 * Category encoders, scalers, imputers, pipelines, `toMatrix` and the `.npy` format.
 * @example createEngine(encoders()).encoder('ordinal').fitTransform(df)
 */
export function encoders(): Plugin<EncodersTypes> {
  const kinds = {
    ...{ ordinal, oneHot, count, binary, baseN, hashing, helmert, sum, backwardDifference },
    ...{ target, mEstimate, jamesStein, leaveOneOut, catBoost, woe },
    ...{ standardScaler, minMaxScaler, log1p, imputer },
  };
  return {
    name: 'encoders',
    frame: { toMatrix, toNpy },
    functions: { encoder, pipeline, encoderFromJSON },
    encoders: Object.fromEntries(Object.entries(kinds).map(([name, make]) => [name, make()])),
    formats: { npy: npyFormat },
  };
}
