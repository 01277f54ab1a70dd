import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bf, cycle, LONG, thrownBy, withCode } from './engine.ts';

const upTo = (length: number) => Array.from({ length }, (_, i) => i);

test.each([3, LONG])(
  'an object that is returned again and again expands as it was each time (%i rows)',
  async (rows) => {
    const df = bf.frame({ a: upTo(rows) });
    const record = { a: 0 };
    const list = new Float64Array(1);
    const reuse = ({ a }: { a: number }) => Object.assign(record, { a });
    const expected = { a: upTo(rows) };
    expect(df.apply(reuse, { axis: 1, resultType: 'expand' }).toColumns()).toEqual(expected);
    expect(df.apply(reuse, { axis: 1, resultType: 'broadcast' }).toColumns()).toEqual(expected);
    expect(df.apply(([a]) => list.fill(a), { axis: 1, raw: true }).toColumns()).toEqual(expected);
    expect((await df.applyAsync(reuse, { resultType: 'expand', concurrency: 1 })).toColumns()).toEqual(expected);
  },
);

test.each([3, LONG])('an instance of a class expands to its fields (%i rows)', (rows) => {
  class Point {
    x = 0;
  }
  const points = bf.series(upTo(rows)).apply((x) => Object.assign(new Point(), { x }), { resultType: 'expand' });
  expect(points.toColumns()).toEqual({ x: upTo(rows) });
});

test('expand gives a frame even if nothing was returned', () => {
  const df = bf.frame({ a: [1, 2] });
  const options = { axis: 1, resultType: 'expand' } as const;
  expect(df.head(0).apply(({ a }) => ({ x: a, y: -a }), options).columns).toEqual(['x', 'y']);
  expect(df.apply(({ a }) => (a > 2 ? { x: a } : null), options).shape).toEqual([2, 0]);
});

test('a promise or a thenable is refused after results of any kind', () => {
  for (const pending of [Promise.resolve(false), { then() {} }]) {
    for (const earlier of [[], [1], [true, 0], [new Date(0)]]) {
      const results = [...earlier, pending];
      const s = bf.series(upTo(results.length));
      expect(thrownBy(() => s.filter((i) => results[i]))).toMatchObject(withCode('ASYNC_CALLBACK'));
    }
  }
});

test('filter takes a returned Series as truthy', () => {
  const s = bf.series([0, 1]);
  expect(s.filter((x) => x && s).toArray()).toEqual([1]);
});

test('assign names the column whose function threw', () => {
  const error = thrownBy(() => bf.frame({ s: ['a', null] }).assign({ fine: () => 1, size: (row) => row.s!.length }));
  expect(error).toMatchObject(withCode('CALLBACK_FAILED', { column: 'size', row: 1, cause: expect.any(TypeError) }));
  expect((error as Error).message).toMatch(/^Column "size", row 1: /);
});

test('floor makes no invalid Date', () => {
  expect(thrownBy(() => bf.series([new Date(-8.64e15)]).dt.floor('7D'))).toMatchObject(withCode('OUT_OF_RANGE'));
});

test.each([0.5, -0, 2 ** 53, -Infinity, NaN, 1 - 2 ** 53])(
  'one %d anywhere in a long result decides its dtype',
  (odd) => {
    for (const at of [1, 2047, 2048, 4095, 6300]) {
      const { dtype } = bf.series(upTo(6301)).apply((x) => (x === at ? odd : -x - 1));
      expect(dtype).toBe(bf.series([1, odd]).dtype);
    }
  },
);

test('long columns give the roots and the floors of short ones', () => {
  const numbers = upTo(LONG + 1).map((i) => (i % 9 === 0 ? NaN : (i - 99) * 987_654_321));
  expect(bf.series(numbers).apply(Math.sqrt).toArray()).toEqual(numbers.map(Math.sqrt));
  const floors = bf.series(numbers, { dtype: 'datetime' }).dt.floor('h').toArray();
  expect(floors).toEqual(numbers.map((ms) => (Number.isNaN(ms) ? null : new Date(Math.floor(ms / 36e5) * 36e5))));
});

test.each([0, 7, -200, 1e6])('a long column of integers near 0, and %i, gives the logarithm of each', (odd) => {
  const numbers = upTo(LONG + 1).map((i) => (i === LONG ? odd : i % 9 === 0 ? NaN : (i % 20) - 2));
  expect(bf.series(numbers).apply(Math.log1p).toArray()).toEqual(numbers.map(Math.log1p));
});

test('a Map of integers is looked up as Map.get does', () => {
  const integers = fc.oneof(
    fc.integer({ min: -9, max: 9 }),
    fc.constantFrom(2 ** 32 + 1, -(2 ** 31), 2 ** 31 - 1, NaN),
  );
  const entries = fc.array(fc.tuple(integers, fc.constantFrom(1, 2, 0.5, NaN)), { maxLength: 4 });
  fc.assert(
    fc.property(fc.array(integers), entries, fc.constantFrom(9, 9, 2051), (some, pairs, length) => {
      const keys = cycle(some, length);
      const lookup = new Map(pairs);
      expect(bf.series(keys, { dtype: 'int64' }).map(lookup).toArray()).toEqual(
        keys.map((key) => lookup.get(key) ?? NaN),
      );
    }),
  );
});
