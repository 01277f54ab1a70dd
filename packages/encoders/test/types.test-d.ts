import { expectTypeOf } from 'vitest';
import { createEngine } from '@blockframe/core';
import type { Plugin } from '@blockframe/core';
import { encoders } from '../src/index.ts';

declare const mine: Plugin<{ encoders: { centre: { by: number } } }>;
const { frame, encoder, pipeline } = createEngine(encoders(), mine);
const df = frame({ city: ['Oslo'], bought: [true] });

const encoded = pipeline(
  encoder('target', { smoothing: 2, cv: 3 }),
  encoder('centre', { by: 1, cols: 'city' }),
).fitTransform(df, df.col('bought'));
expectTypeOf(encoded.toMatrix({ dtype: 'float32' }).data).toEqualTypeOf<Float32Array>();
expectTypeOf(encoded.toMatrix().data).toEqualTypeOf<Float64Array>();

// @ts-expect-error no such kind
encoder('onehot');
// @ts-expect-error another kind's option
encoder('ordinal', { smoothing: 2 });
// @ts-expect-error only oneHot can ignore gaps
encoder('count', { handleMissing: 'ignore' });
