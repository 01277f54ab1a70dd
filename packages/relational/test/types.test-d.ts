import { createEngine } from '@blockframe/core';
import type { Frame, OpenSchema } from '@blockframe/core';
import { nanops } from '@blockframe/nanops';
import { expectTypeOf } from 'vitest';
import { relational } from '../src/index.ts';

const bf = createEngine(nanops(), relational());
const df = bf.frame({ city: ['a'], rain: [1], day: [new Date()] });
const byCity = df.groupby('city');
type Text = string | null;

expectTypeOf(
  byCity.agg({ rain: 'mean', day: ['min', 'count'], n: { column: 'day', aggfunc: 'nunique' } }).toRecords(),
).toEqualTypeOf<{ city: Text; rain: number; day_min: Date | null; day_count: number; n: number }[]>();
expectTypeOf(byCity.agg({ rain: (rain) => rain.mean() > 1 }).toRecords()).toEqualTypeOf<
  { city: Text; rain: boolean | null }[]
>();
expectTypeOf(byCity.max().toRecords()).toEqualTypeOf<{ city: Text; rain: number; day: Date | null }[]>();
expectTypeOf(byCity.sum({ numericOnly: true }).toRecords()).toEqualTypeOf<{ city: Text; rain: number }[]>();
expectTypeOf(byCity.select('rain').agg(['min', 'std']).toRecords()).toEqualTypeOf<
  { city: Text; rain_min: number; rain_std: number }[]
>();
expectTypeOf(byCity.transform({ rain: (rain) => rain.sub(1) }).toRecords()).toEqualTypeOf<{ rain: number }[]>();
expectTypeOf(byCity.select('rain').cumsum().toRecords()).toEqualTypeOf<{ rain: number }[]>();
expectTypeOf(byCity.apply((rows) => ({ n: rows.length })).toRecords()).toEqualTypeOf<{ city: Text; n: number }[]>();
expectTypeOf(df.groupby(['city', 'rain']).size().toRecords()).toEqualTypeOf<
  { city: Text; rain: number; size: number }[]
>();
for (const [city, rows] of byCity)
  expectTypeOf([city, rows.col('rain').sum()] as const).toEqualTypeOf<readonly [Text, number]>();

const other = bf.frame({ city: ['a'], rain: [true], size: [1] });
expectTypeOf(df.drop('day').merge(other, { on: 'city', how: 'left' }).toRecords()).toEqualTypeOf<
  { city: Text; rain_x: number; rain_y: boolean | null; size: number }[]
>();
expectTypeOf(df.select('city').merge(other.drop('rain')).toRecords()).toEqualTypeOf<{ city: Text; size: number }[]>();
df.merge(other, { on: ['city'], suffixes: ['', '_other'], indicator: true }).select('rain', 'rain_other', '_merge');
expectTypeOf(df.melt({ idVars: 'city', valueVars: ['rain'], valueName: 'mm' }).toRecords()).toEqualTypeOf<
  { city: Text; variable: Text; mm: number }[]
>();
expectTypeOf(bf.cut(df.col('rain'), 2, { labels: false }).get(0)).toEqualTypeOf<number>();
df.sortValues('rain').nlargest(1, ['day']).dropDuplicates().sample().col('rain').clip({ lower: 0 }).isin([1]);

declare const open: Frame<OpenSchema, (typeof bf)['$plugins']>;
open
  .groupby('a')
  .agg({ b: 'sum', c: { column: 'b', aggfunc: 'max' }, d: (d) => d.sum() })
  .select('a', 'b', 'c', 'd');
open.groupby(['a', 'b']).mean().merge(df, { on: 'city' }).melt({ idVars: 'x' }).col('value').mean();
open.groupby('a').getGroup('x').groupby(['a', 'b']).getGroup(['x', 1]);

// @ts-expect-error a misspelt key
df.groupby('cty');
// @ts-expect-error a misspelt column
byCity.agg({ rain: 'sum', rian: 'sum' });
// @ts-expect-error a column that agg left out
byCity.agg({ rain: 'sum' }).col('day');
// @ts-expect-error a key that one side lacks
df.merge(other, { on: 'day' });
// @ts-expect-error a misspelt option
df.merge(other, { on: 'city', hwo: 'left' });
// @ts-expect-error a misspelt column
df.sortValues(['rian']);
