import { expect, test } from 'vitest';
import { bf, thrownBy, withCode } from './engine.ts';

const df = bf.frame({ a: [1, 4, null], b: [9, 9, 16] }, { index: ['x', 'y', 'z'] });

test('a registered reducer runs by name on a Series, on columns and on rows', () => {
  expect(df.col('a').agg('total')).toBe(5);
  expect(df.agg('total').toArray()).toEqual([5, 34]);
  expect(df.agg('top', { axis: 1 }).toArray()).toEqual([9, 9, 16]);
  expect(() => df.agg('totla')).toThrow(/total, top/);
  expect(thrownBy(() => df.col('a').agg('constructor'))).toMatchObject(withCode('UNKNOWN_NAME'));
});

test('lists and records of functions line up by name', () => {
  const table = df.agg({ b: ['top', 'size'], a: 'total' });
  expect(table.index.toArray()).toEqual(['top', 'size', 'total']);
  expect(table.toColumns()).toEqual({ b: [16, 3, NaN], a: [NaN, NaN, 5] });
  expect(df.agg([(s) => s.length, 'top']).index.toArray()).toEqual(['0', 'top']);
  expect(df.agg(['top', 'total'], { axis: 1 }).toColumns()).toEqual({ top: [9, 9, 16], total: [10, 13, 16] });
  expect(thrownBy(() => df.agg(['top', 'top']))).toMatchObject(withCode('BAD_INPUT'));
  expect(thrownBy(() => df.col('a').agg(['top', 'sqrt']))).toMatchObject(withCode('BAD_RESULT'));
});

test('series with different labels give their union', () => {
  const counts = bf.frame({ p: ['b', 'a', 'b'], q: ['c', 'c', 'a'] }).apply((column) => column.valueCounts());
  expect([counts.index.toArray(), counts.toColumns()]).toEqual([['a', 'b', 'c'], { p: [1, 2, NaN], q: [1, NaN, 2] }]);
});

test('transform keeps the rows, or throws', () => {
  expect(df.transform([Math.sqrt, 'half']).columns).toEqual(['a_sqrt', 'a_half', 'b_sqrt', 'b_half']);
  expect(df.transform((row) => ({ c: row.a + row.b }), { axis: 1 }).toColumns()).toEqual({ c: [10, 13, NaN] });
  expect(
    df
      .col('b')
      .transform((s) => s.sub(s.get(0)))
      .toArray(),
  ).toEqual([0, 0, 7]);
  for (const operation of ['total', 'dropna'])
    expect(thrownBy(() => df.transform(operation))).toMatchObject(withCode('BAD_RESULT'));
});

test('an empty frame calls a row function never, and a column function once a column', () => {
  const empty = df.head(0);
  expect(empty.apply(() => expect.unreachable(), { axis: 1 }).length).toBe(0);
  expect(empty.apply((column) => column.length).toArray()).toEqual([0, 0]);
});

test('an error in a column function names the column; pipe passes errors on as they are', () => {
  const cause = new Error('no');
  const fail = () => {
    throw cause;
  };
  expect(thrownBy(() => df.apply(fail))).toMatchObject(withCode('CALLBACK_FAILED', { column: 'a', cause }));
  expect(thrownBy(() => df.pipe(fail))).toBe(cause);
  expect(df.pipe((table, n) => table.length * n, { args: [2] })).toBe(6);
});
