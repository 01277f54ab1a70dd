import { expectTypeOf } from 'vitest';
import { createEngine } from '@blockframe/core';
import type { Frame, OpenSchema } from '@blockframe/core';
import { applyPlugin } from '../src/index.ts';

const bf = createEngine(applyPlugin());
const df = bf.frame({ price: [1.5], count: [2], name: ['a'], at: [new Date()] });
const numbers = df.select('price', 'count');
const names = df.col('name');

expectTypeOf(
  df
    .col('price')
    .apply((x) => x > 1)
    .toArray(),
).toEqualTypeOf<(boolean | null)[]>();
expectTypeOf(
  df
    .col('price')
    .apply((x, k) => x * k, { args: [2] })
    .get(0),
).toEqualTypeOf<number>();
expectTypeOf(
  df
    .col('price')
    .apply((x) => x, { dtype: 'string' })
    .get(0),
).toEqualTypeOf<string | null>();
expectTypeOf(names.map((x) => x.length, { naAction: 'ignore' }).get(0)).toEqualTypeOf<number>();
expectTypeOf(names.map({ a: 1 }).get(0)).toEqualTypeOf<number>();
expectTypeOf(names.map(new Map([['a', true]])).get(0)).toEqualTypeOf<boolean | null>();
expectTypeOf(names.map(df.col('price')).get(0)).toEqualTypeOf<number>();
expectTypeOf(names.str.lower().str.len().apply(Math.sqrt).get(0)).toEqualTypeOf<number>();
expectTypeOf(df.col('at').dt.floor('D').dt.year.get(0)).toEqualTypeOf<number>();
expectTypeOf(names.filter((x) => x === 'a').pipe((s) => s.length)).toEqualTypeOf<number>();

expectTypeOf(df.apply((row) => row.price * row.count, { axis: 1 }).get(0)).toEqualTypeOf<number>();
expectTypeOf(df.apply(({ name }) => name, { axis: 1 }).get(0)).toEqualTypeOf<string | null>();
expectTypeOf(
  df.apply((row) => ({ total: row.price, big: row.count > 1 }), { axis: 1, resultType: 'expand' }).toRecords(),
).toEqualTypeOf<{ total: number; big: boolean | null }[]>();
expectTypeOf(numbers.apply((values) => values[0], { axis: 1, raw: true }).get(0)).toEqualTypeOf<number>();
expectTypeOf(numbers.apply((column) => column.mul(column)).toRecords()).toEqualTypeOf<
  { price: number; count: number }[]
>();
expectTypeOf(numbers.apply((column) => column.length, { axis: 0 }).get(0)).toEqualTypeOf<number>();
expectTypeOf(numbers.apply(Math.sqrt).col('price').get(0)).toEqualTypeOf<number>();
expectTypeOf(
  numbers
    .map((x) => x > 1)
    .col('count')
    .get(0),
).toEqualTypeOf<boolean | null>();
expectTypeOf(
  df
    .filter((row) => row.count > 1)
    .col('name')
    .get(0),
).toEqualTypeOf<string | null>();
expectTypeOf(
  df
    .assign({ total: (row) => row.price * row.count, source: 'web' })
    .select('total', 'source')
    .toRecords(),
).toEqualTypeOf<{ total: number; source: string | null }[]>();
expectTypeOf((await df.applyAsync(async (row) => row.price, { concurrency: 2 })).get(0)).toEqualTypeOf<number>();
numbers.agg({ price: ['min', 'max'] }).col('price');
numbers.agg({ price: 'min', count: (column) => column.length }).at('price');
numbers.transform((column) => column.mul(2)).col('price');

declare const open: Frame<OpenSchema, (typeof bf)['$plugins']>;
open
  .assign({ twice: (row) => row.anything * 2 })
  .filter((row) => row.other)
  .col('x')
  .str.lower();
open.apply((row) => row.anything, { axis: 1 }).dt.hour.apply((x) => x + 1);

// @ts-expect-error a misspelt column
df.apply((row) => row.pirce, { axis: 1 });
// @ts-expect-error a misspelt column
df.filter((row) => row.pirce > 1);
// @ts-expect-error a misspelt column
df.assign({ total: (row) => row.pirce });
// @ts-expect-error a misspelt column
df.agg({ pirce: 'sum' });
// @ts-expect-error a column that was not asked for
df.apply((row) => row.count, { axis: 1, columns: ['price'] });
// @ts-expect-error text may be missing
names.map((x) => x.length);
