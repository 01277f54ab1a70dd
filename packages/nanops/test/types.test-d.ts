import { createEngine } from '@blockframe/core';
import { expectTypeOf } from 'vitest';
import { max, mean, nanops, quantile, sum } from '../src/index.ts';

const df = createEngine(nanops()).frame({ n: [1], big: [1n], name: ['a'], at: [new Date()], on: [true] });

expectTypeOf(df.col('n').sum()).toEqualTypeOf<number>();
expectTypeOf(df.col('on').sum()).toEqualTypeOf<number>();
expectTypeOf(df.col('big').sum()).toEqualTypeOf<bigint | null>();
expectTypeOf(df.col('at').mean()).toEqualTypeOf<Date | null>();
expectTypeOf(df.col('name').max()).toEqualTypeOf<string | null>();
expectTypeOf(df.col('n').cumsum().quantile([0.5]).std()).toEqualTypeOf<number>();
expectTypeOf(df.count().toArray()).toEqualTypeOf<number[]>();
expectTypeOf(sum(Int8Array.of(1))).toEqualTypeOf<number>();
expectTypeOf(mean([1, null])).toEqualTypeOf<number>();
expectTypeOf(max(df.col('name'))).toEqualTypeOf<string | null>();
expectTypeOf(quantile(Float64Array.of(1), [0.5])).toEqualTypeOf<number[]>();
sum(df).max();

// @ts-expect-error text has no mean
df.col('name').mean();
// @ts-expect-error dates have no sum
df.col('at').sum();
// @ts-expect-error mean has no ddof
df.col('n').mean({ ddof: 1 });
// @ts-expect-error the plugin is not loaded
createEngine().series([1]).sum();
