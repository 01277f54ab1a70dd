import { expectTypeOf } from 'vitest';
import { createEngine } from '../src/index.ts';
import type { Frame, OpenSchema, Plugin, Series, SeriesData, SeriesMethods, WithPlugins } from '../src/index.ts';

interface TwiceSeries extends SeriesMethods {
  twice(this: SeriesData<number>): Series<number, this['$plugins']>;
}
interface TwiceFunctions extends WithPlugins {
  load(): Frame<OpenSchema, this['$plugins']>;
}
declare const twice: Plugin<{ series: TwiceSeries; functions: TwiceFunctions; dtypes: { url: URL } }>;

const bf = createEngine(twice);
const df = bf.frame({ id: [1, null], name: ['a', 'b'], at: [new Date()], small: new Int8Array(2) });

expectTypeOf(df.col('id').twice().twice().toArray()).toEqualTypeOf<number[]>();
expectTypeOf(df.select('name', 'at').toRecords()).toEqualTypeOf<{ name: string | null; at: Date | null }[]>();
expectTypeOf(df.drop(['name', 'at']).rename({ id: 'key' }).toRecords()).toEqualTypeOf<
  { key: number; small: number }[]
>();
expectTypeOf(
  df
    .assign({ id: 'x', big: df.col('id').gt(1) })
    .select('id', 'big')
    .toRecords(),
).toEqualTypeOf<{ id: string | null; big: boolean | null }[]>();
expectTypeOf(df.astype({ id: 'string' }).head().col('id').get(0)).toEqualTypeOf<string | null>();
expectTypeOf(df.col('name').astype('url').get(0)).toEqualTypeOf<URL | null>();
expectTypeOf(df.col('at').sub(df.col('at')).get(0)).toEqualTypeOf<number>();
expectTypeOf(df.col('id').mul(2n).get(0)).toEqualTypeOf<bigint | null>();
expectTypeOf(
  bf
    .frame([{ a: 1, b: 'x' }])
    .col('a')
    .twice()
    .get(0),
).toEqualTypeOf<number>();
expectTypeOf(bf.concat([df, df]).col('id').twice().get(0)).toEqualTypeOf<number>();

const { load, series } = bf;
load().col('anything').mul(2).twice();
load().select('a').rename({ a: 'b' }).assign({ c: 1 }).col('b').twice();
load().assign({ c: 1 }).rename({ a: 'b' }).astype({ z: 'int8' }).drop('q').col('other').twice();
series([1]).twice();
expectTypeOf(load().expect({ a: 'int8' }).toRecords()).toEqualTypeOf<{ a: number }[]>();
createEngine().use(twice).series([1]).twice();

// @ts-expect-error a misspelt column
df.col('nmae');
// @ts-expect-error a misspelt column
df.astype({ id: 'int8', nmae: 'category' });
// @ts-expect-error a dropped column
df.drop('name').col('name');
// @ts-expect-error text is not numbers
df.col('name').twice();
// @ts-expect-error text is not numbers
df.col('name').mul(2);
// @ts-expect-error the plugin is not loaded
createEngine().series([1]).twice();
