import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Series, Unchecked } from '@blockframe/core';
import { buildSeries, columnCases, NUMBER_DTYPES } from '@blockframe/testing';
import type { ColumnCase } from '@blockframe/testing';
import { bf, cycle, LONG, thrownBy, withCode } from './engine.ts';

type Any = Series<Unchecked, (typeof bf)['$plugins']>;
const build = (column: ColumnCase) => buildSeries(bf, column) as Any;
const isGap = (value: unknown) => value === null || value !== value;
const lengthened = columnCases().map((column) => ({ ...column, values: cycle(column.values, LONG) }));
const shortOrLong = fc.oneof({ weight: 7, arbitrary: columnCases() }, { weight: 1, arbitrary: lengthened });

test('the function sees every value once, in order', () => {
  fc.assert(
    fc.property(shortOrLong, (column) => {
      const seen: unknown[] = [];
      build(column).apply((value) => seen.push(value));
      expect(seen).toEqual(column.values);
    }),
  );
});

test('the results get the dtype and values that series() gives them, wherever the kind changes', () => {
  const result = fc.constantFrom<unknown>(
    null,
    undefined,
    NaN,
    1,
    0,
    -0,
    0.5,
    2 ** 53,
    Infinity,
    true,
    false,
    '',
    'é',
    '\ud800',
    5n,
    new Date(7),
    [1],
    new Set(),
  );
  const runs = fc.array(
    fc.tuple(fc.array(result, { minLength: 1, maxLength: 2 }), fc.constantFrom(1, 1, 2, 600, 4096)),
    { maxLength: 3 },
  );
  fc.assert(
    fc.property(runs, (parts) => {
      const results = parts.flatMap(([values, length]) => cycle(values, length));
      const got = bf.series(results.map((_, i) => i)).apply((i) => results[i]);
      const want = bf.series(results);
      expect(got.dtype).toBe(want.dtype);
      expect(got.toArray()).toEqual(want.toArray());
    }),
    { numRuns: 250 },
  );
});

test('strings come back whole, however many differ and whatever follows them', () => {
  const maker = fc.constantFrom<(i: number) => unknown>(
    (i) => ['low', 'lew', '', 'é'][i % 4],
    (i) => `a${i}`,
    (i) => `${i}é杉`.slice(i % 7),
    (i) => (i % 3 ? `${i}é杉😀` : ''),
    (i) => `${i}`.repeat(20),
    (i) => (i % 5 ? `b${i}` : null),
    (i) => (i % 2 ? '\ude00' : '\ud83d'),
    (i) => (i % 999 ? 'c' : 'é'.repeat(70_000)),
    (i) => (i % 1500 ? `d${i}` : i % 3000 === 0 || 0.5),
  );
  const runs = fc.array(fc.tuple(maker, fc.constantFrom(2, 300, 2048, 4500)), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(runs, (parts) => {
      const results = parts.flatMap(([make, length]) => Array.from({ length }, (_, i) => make(i + 1)));
      const want = bf.series(results);
      const returned = bf.series(results.map((_, i) => i)).apply((i) => results[i]);
      for (const got of [returned, want.slice(0).map((value) => value)]) {
        expect([got.dtype, JSON.stringify(got.toArray()) === JSON.stringify(results)]).toEqual([want.dtype, true]);
      }
    }),
    { numRuns: 80 },
  );
});

test('a remainder sees the same integers, also after some that are not small', () => {
  for (const odd of [-(2 ** 31), 2 ** 31, -(2 ** 31) - 1, 2 ** 52 + 1, NaN]) {
    const values = Array.from({ length: LONG + 1 }, (_, i) => (i === 2049 ? odd : 7 - i));
    const got = bf.series(values).apply((x) => x + (x % 5));
    expect(got.toArray()).toEqual(values.map((x) => x + (x % 5)));
  }
});

test('a function may apply another, and short calls keep their answers once it is compiled', () => {
  const inner = bf.series(cycle([1, 2], 40));
  const sums = bf.series(cycle([3, 4, 5], 600)).apply((x) => inner.apply((y) => (x > 4 ? y > 1 : x * y)).get(39));
  expect(sums.toArray()).toEqual(cycle([6, 8, true], 600));
});

test('a function may apply itself, to any depth, and may throw between booleans', () => {
  const numbers = bf.series(Array.from({ length: 600 }, (_, i) => i));
  const descend = (x: number, depth: number): number =>
    x === 300 && depth > 0 ? x + numbers.apply(descend, { args: [depth - 1] }).get(300) : x;
  expect(numbers.apply(descend, { args: [6] }).toArray()).toEqual(numbers.toArray().map((x) => (x === 300 ? 2100 : x)));
  thrownBy(() => numbers.apply((x) => x < 599 || BigInt(0.5)));
  expect(numbers.apply((x) => x || 'a').toArray()).toEqual(['a', ...numbers.toArray().slice(1)]);
});

test('pure and naAction change the calls and not the answer', () => {
  fc.assert(
    fc.property(columnCases(), fc.boolean(), fc.boolean(), (column, pure, ignore) => {
      const describe = (value: unknown) =>
        Object.is(value, -0) ? '-0' : `${typeof value} ${String([value].flat().length)}`;
      const got = build(column).map(describe, { pure, naAction: ignore ? 'ignore' : null });
      const want = column.values.map((value) => (ignore && isGap(value) ? null : describe(value)));
      expect(got.toArray().map((value) => (isGap(value) ? null : value))).toEqual(want);
    }),
  );
});

test('pure calls once for each value of a dictionary, and once for all sparse gaps', () => {
  const calls = (series: Any) => {
    const seen: unknown[] = [];
    series.apply((value) => seen.push(value), { pure: true });
    return seen;
  };
  expect(calls(bf.series(['b', null, 'a', 'b', null], { dtype: 'category' }))).toEqual(['b', null, 'a']);
  expect(calls(bf.series([2, null, 2, null, 3], { dtype: 'int8' }))).toEqual([2, NaN, 2, 3]);
});

test.each([3, LONG])('an error at row %i names the row and the column, and carries the cause', (row) => {
  const cause = new RangeError('no');
  const series = bf.series([null, ...cycle(['a'], row - 1), 'z'], { name: 'word', dtype: 'category' });
  const fail = (word: string | null) => {
    if (word === 'z') throw cause;
  };
  for (const options of [{}, { pure: true }, { pure: true, naAction: 'ignore' }] as const) {
    expect(thrownBy(() => series.apply(fail, options))).toMatchObject(
      withCode('CALLBACK_FAILED', { row, column: 'word', cause }),
    );
  }
});

test('dtype fixes the result, and a misfit names its row', () => {
  const series = bf.series([null, 1, 100], { index: ['a', 'b', 'c'] });
  const squares = series.apply((x) => x * x, { dtype: 'int16' });
  expect([squares.dtype, squares.index.toArray()]).toEqual(['int16', ['a', 'b', 'c']]);
  expect(thrownBy(() => series.map((x) => x * x, { dtype: 'int8', naAction: 'ignore' }))).toMatchObject(
    withCode('BAD_CAST', { row: 2 }),
  );
  const kept = { a: 1 };
  expect(series.map(() => kept, { dtype: 'object' }).get(0)).toBe(kept);
});

test('a ufunc gives what calling it on each value gives', () => {
  const ufuncs = fc.constantFrom(Math.sqrt, Math.abs, Math.floor, Math.sign, Math.round, Math.log1p);
  fc.assert(
    fc.property(
      columnCases({ dtypes: NUMBER_DTYPES }),
      ufuncs,
      fc.constantFrom(9, 9, 9, 2100),
      (short, ufunc, length) => {
        const column = length === 9 ? short : { ...short, values: cycle(short.values, length) };
        expect(build(column).apply(ufunc).toArray()).toEqual((column.values as number[]).map((x) => ufunc(x)));
      },
    ),
  );
  expect(bf.series([3, null]).apply('half').toArray()).toEqual([1.5, NaN]);
  expect(
    bf
      .series([-(2n ** 60n) - 1n])
      .apply('abs')
      .toArray(),
  ).toEqual([2n ** 60n + 1n]);
  expect(thrownBy(() => bf.frame({ w: ['4'] }).apply(Math.sqrt))).toMatchObject(withCode('BAD_DTYPE', { column: 'w' }));
});

test('map looks values up as a Map does', () => {
  fc.assert(
    fc.property(columnCases({ dtypes: ['int8', 'float64', 'string', 'category', 'bool', 'bigint64'] }), (column) => {
      const lookup = new Map(column.values.filter((_, i) => i % 2).map((value, i) => [value, i]));
      expect(build(column).map(lookup).toArray()).toEqual(column.values.map((value) => lookup.get(value) ?? NaN));
    }),
  );
});

test('map takes a record or a Series', () => {
  expect(bf.series([1, 2, null]).map({ 1: 'one', NaN: 'no' }).toArray()).toEqual(['one', null, null]);
  expect(bf.series(['toString', 'a']).map({ a: 1 }).toArray()).toEqual([NaN, 1]);
  const prices = bf.series([5, 7], { index: ['tea', 'rye'], dtype: 'int8' });
  expect(bf.series(['rye', 'oat']).map(prices).toArray()).toEqual([7, NaN]);
  expect(thrownBy(() => bf.series([1]).map(bf.series([1, 2], { index: [1, 1] })))).toMatchObject(withCode('BAD_INPUT'));
});

test('a promise is refused, since it would pass any filter', () => {
  const series = bf.series([1, 2]);
  expect(thrownBy(() => series.filter(async () => false))).toMatchObject(withCode('ASYNC_CALLBACK'));
  expect(thrownBy(() => series.apply(() => Promise.resolve(1)))).toMatchObject(withCode('ASYNC_CALLBACK'));
});

test.each(['dense', 'sparse', 'dictionary'] as const)('a record has one key for 0 and -0, in %s storage', (storage) => {
  const zeros = bf.series([-0, 0, 0.5, null]).asStorage(storage);
  expect(zeros.map({ 0: 'none', 0.5: 'half' }).toArray()).toEqual(['none', 'none', 'half', null]);
});
