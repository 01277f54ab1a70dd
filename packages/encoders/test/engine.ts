import fc from 'fast-check';
import { expect } from 'vitest';
import { createEngine } from '@blockframe/core';
import type { Frame, OpenSchema } from '@blockframe/core';
import { encoders } from '../src/index.ts';
import type { Encoder } from '../src/index.ts';

export const bf = createEngine(encoders());
export type AnyFrame = Frame<OpenSchema, (typeof bf)['$plugins']>;

/** For tests that take the kind from a list. */
export const encoderOf = bf.encoder as (kind: string, options?: object) => Encoder;

export const UNSUPERVISED = [
  'ordinal',
  'oneHot',
  'count',
  'binary',
  'baseN',
  'hashing',
  'helmert',
  'sum',
  'backwardDifference',
];
export const SUPERVISED = ['target', 'mEstimate', 'jamesStein', 'leaveOneOut', 'catBoost', 'woe'];

const words = (...pool: (string | null)[]) =>
  fc
    .subarray(pool, { minLength: 1 })
    .chain((some) => fc.array(fc.constantFrom(...some), { minLength: 4, maxLength: 40, size: 'max' }));

/** Training words, a target with both classes, and later words of which some are new. */
export const samples = words('a', 'b', 'é', 'd', 'e', null).chain((train) =>
  fc.record({
    train: fc.constant(train),
    y: fc
      .array(fc.constantFrom(0, 1), { minLength: train.length - 2, maxLength: train.length - 2 })
      .map((rest) => [0, 1, ...rest]),
    test: words('a', 'b', 'é', 'd', 'e', 'new', null),
  }),
);

export const wordsFrame = (c: readonly (string | null)[]) => bf.frame({ c }, { dtypes: { c: 'string' } });

export const closeTo = (got: readonly number[], want: readonly number[], tolerance = 1e-9) =>
  got.length === want.length &&
  got.every(
    (value, i) => Object.is(value, want[i]) || Math.abs(value - want[i]) <= tolerance * (1 + Math.abs(want[i])),
  );

export const failsWith = (code: string, place: object = {}) => expect.objectContaining({ code, ...place });
