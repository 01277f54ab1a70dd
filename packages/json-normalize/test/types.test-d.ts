import { createEngine } from '@blockframe/core';
import { expectTypeOf } from 'vitest';
import { jsonNormalizePlugin } from '../src/index.ts';

const { frame, jsonNormalize } = createEngine(jsonNormalizePlugin());
const df = frame({ id: [1], tags: [['a']], data: ['{}'] });

expectTypeOf(df.explode('tags').col('id').toArray()).toEqualTypeOf<number[]>();
expectTypeOf(df.unpackJson('data').expect({ x: 'int8' }).toRecords()).toEqualTypeOf<{ x: number }[]>();
jsonNormalize([{ a: [1] }], { lists: { a: ['sum', 'keep'] } })
  .unpackJson('anything')
  .explode('other');

// @ts-expect-error a misspelt column
df.unpackJson('date');
// @ts-expect-error a misspelt column
df.explode('tag');
// @ts-expect-error not a way to treat lists
jsonNormalize([], { lists: 'median' });
const bare = createEngine().frame({ a: [1] });
// @ts-expect-error the plugin is not loaded
bare.explode('a');
