import { createEngine } from '@blockframe/core';
import { expectTypeOf } from 'vitest';
import { memoryOptimizer } from '../src/index.ts';

const bf = createEngine(memoryOptimizer());
const df = bf.frame({ n: [1], text: ['a'] });

expectTypeOf(df.optimize().col('n').get(0)).toEqualTypeOf<number>();
expectTypeOf(df.optimize().col('text').get(0)).toEqualTypeOf<string | Date | null>();
expectTypeOf(df.optimize({ dates: false }).col('text').get(0)).toEqualTypeOf<string | null>();
expectTypeOf(df.optimize({ clean: true }).col('text').get(0)).toEqualTypeOf<string | Date | boolean | null>();
expectTypeOf(df.col('n').memoryUsage()).toEqualTypeOf<number>();
expectTypeOf(bf.toDatetime(df.col('text')).get(0)).toEqualTypeOf<Date | null>();

// @ts-expect-error a misspelt option
df.optimize({ tolerence: 1 });
const bare = createEngine().frame({ n: [1] });
// @ts-expect-error the plugin is not loaded
bare.optimize();
