import { createEngine } from '@blockframe/core';
import {
  buildSeries,
  columnCases,
  compareModel,
  NUMBER_DTYPES,
  ORDERED_DTYPES,
  tableCases,
  toDouble,
  toUnits,
} from '@blockframe/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as plain from '../src/index.ts';

const bf = createEngine(plain.nanops());
const { series, frame } = bf;
const fails = (code, text) => expect.objectContaining({ code, message: expect.stringContaining(text) });

test('plain functions take arrays, typed arrays, series and frames', () => {
  expect([plain.sum([1, null, 3]), plain.sum(Int8Array.of(100, 100)), plain.sum(series([1, 3]))]).toEqual([4, 200, 4]);
  expect(plain.sum(frame({ a: [1, 3] })).at('a')).toBe(4);
  expect(plain.max(['b', null, 'c'])).toBe('c');
  expect(plain.var(Float32Array.of(1, 2, 3))).toBe(1);
  expect(plain.cumsum(Int8Array.of(100, 100))).toEqual(Float64Array.of(100, 200));
  expect(plain.cummax(BigInt64Array.of(2n, 1n))).toEqual(BigInt64Array.of(2n, 2n));
  expect(plain.quantile([1, 2, 3], [0, 0.25])).toEqual([1, 1.5]);
  expect(plain.describe([1, 2, 3])).toMatchObject({ count: 3, '75%': 2.5 });
  expect(() => plain.sum('12')).toThrow(fails('BAD_INPUT', '"12"'));
});

test('a dtype that has no such reduction is refused by name', () => {
  const df = frame({ n: [1], city: ['Oslo'], at: [new Date(0)] });
  expect(() => df.mean()).toThrow(fails('BAD_DTYPE', 'Column "city" has dtype string, which has no mean'));
  expect(() => df.drop('city').sum()).toThrow(fails('BAD_DTYPE', '"at"'));
  expect(() => df.col('city').cumsum()).toThrow(fails('BAD_DTYPE', '"city"'));
  expect(() => df.max({ axis: 1 })).toThrow(fails('BAD_DTYPE', '"n" (int64) and "city" (string)'));
  expect(df.mean({ numericOnly: true }).index.toArray()).toEqual(['n']);
  expect(df.max().toArray()).toEqual([1, 'Oslo', new Date(0)]);
});

test.each([{ skipNa: false }, { skipna: 0 }, { axis: 1 }, { axis: 2 }, { ddof: 1 }, { minCount: -1 }, 1])(
  'the option %j is refused',
  (options) => {
    expect(() => series([1]).sum(options)).toThrow(expect.objectContaining({ code: 'BAD_OPTION' }));
  },
);

test('results have the dtype that their inputs decide', () => {
  const df = frame({ i: Int8Array.of(1, 3), f: Float32Array.of(1, 3), b: [true, false] });
  expect([
    df.sum().dtype,
    df.drop('f').sum().dtype,
    df.drop('f').mean().dtype,
    df.any().dtype,
    df.count().dtype,
  ]).toEqual(['float64', 'int64', 'float64', 'bool', 'int64']);
  expect(df.cummax().dtypes).toEqual(df.dtypes);
  expect(df.cumsum().dtypes).toEqual({ i: 'int64', f: 'float64', b: 'int64' });
  expect(series([2 ** 53 - 1, 1]).cumsum().dtype).toBe('float64');
  expect(
    frame({ big: [1n], n: [2] })
      .sum()
      .toArray(),
  ).toEqual([1n, 2]);
});

test('rows of text, dates and bigints keep their type and every digit', () => {
  const text = frame({ a: ['x', null], b: ['w', 'z'] });
  expect(text.min({ axis: 1 }).toArray()).toEqual(['w', 'z']);
  expect(text.idxmax({ axis: 1 }).toArray()).toEqual(['a', 'b']);
  expect(
    frame({ a: [new Date(0)], b: [new Date(10)] })
      .mean({ axis: 1 })
      .toArray(),
  ).toEqual([new Date(5)]);
  const big = frame({ a: [2n ** 60n, null], b: [1, 2], c: [true, true] });
  expect(big.sum({ axis: 1 }).toArray()).toEqual([2n ** 60n + 2n, 3n]);
  expect(big.cumsum({ axis: 1 }).col('b').toArray()).toEqual([2n ** 60n + 1n, 2n]);
});

test('a running sum of bigints is exact or throws', () => {
  expect(
    series([2n ** 60n, null, 1n])
      .cumsum()
      .toArray(),
  ).toEqual([2n ** 60n, null, 2n ** 60n + 1n]);
  expect(() => series([2n ** 62n, 2n ** 62n], { name: 'id' }).cumsum()).toThrow(
    fails('OVERFLOW', 'Column "id", row 1'),
  );
});

test('a frame with no columns left still has its rows', () => {
  const df = frame({ city: ['Oslo', 'Rome'] });
  expect(df.sum({ axis: 1, numericOnly: true }).toArray()).toEqual([0, 0]);
  expect(df.max({ axis: 1, numericOnly: true }).toArray()).toEqual([NaN, NaN]);
  expect(df.mean({ numericOnly: true }).length).toBe(0);
});

test('mode gives the most frequent values in order', () => {
  const property = fc.property(columnCases({ dtypes: ORDERED_DTYPES }), (column) => {
    const present = column.values.filter((value) => value !== null && value === value);
    const counts = present.map((value) => present.filter((other) => compareModel(value, other) === 0).length);
    const firsts = present.filter(
      (value, i) =>
        counts[i] === Math.max(...counts) && present.findIndex((other) => compareModel(value, other) === 0) === i,
    );
    expect(buildSeries(bf, column).mode().toArray()).toEqual(firsts.sort(compareModel));
  });
  fc.assert(property, { numRuns: 50 });
  const df = frame({ a: [1, 2], b: [1, 1] });
  expect(df.mode().toColumns()).toEqual({ a: [1, 2], b: [1, NaN] });
  expect(df.mode({ axis: 1 }).toColumns()).toEqual({ 0: [1, 1], 1: [NaN, 2] });
});

test('describe gives what the single reductions give', () => {
  const property = fc.property(columnCases({ dtypes: NUMBER_DTYPES }), (column) => {
    const s = buildSeries(bf, column);
    const expected = [s.count(), s.mean(), s.std(), s.min() + 0, ...s.quantile([0.25, 0.5, 0.75]), s.max() + 0];
    expect(s.describe().toArray()).toEqual(expected);
  });
  fc.assert(property);
});

test('describe covers text, booleans and dates', () => {
  const df = frame({ n: [1, 2, 3], city: ['Oslo', 'Rome', 'Rome'], at: [new Date(0), null, new Date(8)] });
  expect(df.col('city').describe().toArray()).toEqual([3, 2, 'Rome', 2]);
  expect(df.describe().columns).toEqual(['n', 'at']);
  expect(df.describe().col('at').at('25%')).toEqual(new Date(2));
  expect(df.describe({ include: 'all', percentiles: [0.999] }).index.toArray()).toEqual([
    'count',
    'unique',
    'top',
    'freq',
    'mean',
    'min',
    '99.9%',
    'max',
    'std',
  ]);
});

test('cov and corr match exact arithmetic around a large mean', () => {
  const value = fc.integer({ min: -999, max: 999 }).map((step) => 1e9 + step / 1000);
  const property = fc.property(
    tableCases({ x: { dtypes: ['float64'], value }, y: { dtypes: ['int16', 'int64'] } }),
    ({ x, y }) => {
      const rows = x.values.flatMap((_, row) => (Number.isNaN(x.values[row] + y.values[row]) ? [] : [row]));
      const n = BigInt(rows.length);
      const sum = (term) => rows.reduce((total, row) => total + term(row), 0n);
      const covariance = (a, b) => {
        const scaled =
          n * sum((row) => toUnits(a[row]) * toUnits(b[row])) -
          sum((row) => toUnits(a[row])) * sum((row) => toUnits(b[row]));
        return n < 2n ? NaN : toDouble(scaled, n * (n - 1n) * toUnits(1) ** 2n);
      };
      const scale = Math.sqrt(covariance(x.values, x.values) * covariance(y.values, y.values));
      const df = frame({ x: buildSeries(bf, x), y: buildSeries(bf, y) });
      const expected = covariance(x.values, y.values) / scale;
      for (const actual of [
        df.col('x').corr(df.col('y')),
        df.corr().col('x').at('y'),
        df.cov().col('y').at('x') / scale,
      ]) {
        expect(actual).toEqual(Number.isNaN(expected) ? NaN : expect.closeTo(expected, 12));
      }
    },
  );
  fc.assert(property, { numRuns: 50 });
  expect(() => series([1, 2]).corr(series([1]))).toThrow(fails('LENGTH_MISMATCH', '2'));
});

test('quantiles of rows are named by their labels', () => {
  const df = frame({ a: [0, 10], b: [4, 30] }, { index: ['x', 'y'] });
  expect(df.quantile([0.25, 1], { axis: 1 }).toColumns()).toEqual({ x: [1, 4], y: [15, 30] });
});

test('every reduction is a method, but for size, and for the positions of a frame', () => {
  const { series, frame, reducers } = plain.nanops();
  const lacking = (methods) => Object.keys(reducers).filter((name) => !(name in methods));
  expect(lacking(series)).toEqual(['size', 'first', 'last', 'nunique']);
  expect(lacking(frame)).toEqual(['size', 'argmin', 'argmax', 'first', 'last', 'nunique']);
});

test('reduceMany runs other reducers on their own, and refuses an unknown name', () => {
  const values = createEngine(plain.nanops()).series([1, 2, 2]);
  expect(plain.reduceMany(values, ['nunique', 'sum', 'last'])).toEqual([2, 5, 2]);
  expect(() => plain.reduceMany(values, ['sum', 'summ'])).toThrow(/no reducer "summ"/);
});
