import { buildSeries, columnCases, gapOf, NUMBER_DTYPES, ORDERED_DTYPES, valueOf } from '@blockframe/testing';
import type { ColumnCase } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bf, codeOf } from './engine.ts';
import type { Table } from './engine.ts';
import { compare, isGap, range } from './model.ts';

const seriesOf = (column: ColumnCase) => buildSeries(bf, column) as ReturnType<Table['col']>;

/** A column, and two values of its dtype in order, often its own. */
const withBounds = columnCases({ dtypes: ORDERED_DTYPES }).chain((column) => {
  const own = column.values.filter((value) => !isGap(value));
  const value = own.length > 0 ? fc.oneof(valueOf(column.dtype), fc.constantFrom(...own)) : valueOf(column.dtype);
  return fc.tuple(
    fc.constant(column),
    fc.tuple(value, value).map((pair) => pair.sort(compare)),
  );
});

test('isin, between and clip compare by value', () => {
  fc.assert(
    fc.property(withBounds, fc.boolean(), ([column, [lower, upper]], withGap) => {
      const series = seriesOf(column);
      const members = withGap ? [lower, null, upper] : [lower, upper];
      const expected = column.values.map((value) => members.some((member) => compare(member, value) === 0));
      expect(series.isin(members).toArray()).toEqual(expected);
      expect(series.isin(bf.series(members)).toArray()).toEqual(expected);
      expect(series.between(lower, upper, { inclusive: 'left' }).toArray()).toEqual(
        column.values.map((value) => compare(lower, value) <= 0 && compare(value, upper) < 0),
      );
      expect(series.clip({ lower, upper }).toArray()).toEqual(
        column.values.map((value) =>
          isGap(value) ? value : compare(value, lower) < 0 ? lower : compare(value, upper) > 0 ? upper : value,
        ),
      );
    }),
    { numRuns: 300 },
  );
});

test('where and mask replace rows and keep the dtype', () => {
  fc.assert(
    fc.property(withBounds, fc.boolean(), ([column, [other]], byGap) => {
      const series = seriesOf(column);
      const keep = column.values.map((_, row) => row % 3 > 0);
      const expected = column.values.map((value, row) => (keep[row] ? value : byGap ? gapOf(column.dtype) : other));
      const result = series.where(keep, byGap ? undefined : other);
      expect(result.toArray()).toEqual(expected);
      expect(result.dtype).toBe(series.dtype);
      expect(
        series
          .mask(
            keep.map((kept) => !kept),
            byGap ? null : other,
          )
          .toArray(),
      ).toEqual(expected);
    }),
    { numRuns: 300 },
  );
});

test('cut finds the bin that a scan of the edges finds', () => {
  const edgeLists = fc
    .uniqueArray(fc.integer({ min: -12, max: 12 }), { minLength: 2 })
    .map((edges) => edges.sort(compare));
  fc.assert(
    fc.property(
      columnCases({ dtypes: NUMBER_DTYPES }),
      edgeLists,
      fc.boolean(),
      fc.boolean(),
      (column, edges, right, includeLowest) => {
        const holds = (value: number, bin: number) =>
          right
            ? (value > edges[bin] || (includeLowest && value === edges[0])) && value <= edges[bin + 1]
            : value >= edges[bin] && value < edges[bin + 1];
        const bins = column.values.map(
          (value) => range(edges.length - 1).find((bin) => holds(value as number, bin)) ?? NaN,
        );
        expect(bf.cut(seriesOf(column), edges, { labels: false, right, includeLowest }).toArray()).toEqual(bins);
        const labels = edges.slice(1).map((_, bin) => (bin % 2 ? 'odd' : 'even'));
        const named = bf.cut(seriesOf(column), edges, { labels, right, includeLowest });
        expect(named.toArray()).toEqual(bins.map((bin) => labels[bin] ?? null));
        expect(named.dtype).toBe('category');
      },
    ),
  );
});

test('qcut gives bins of equal counts', () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 60 }), fc.integer({ min: 1, max: 5 }), (q, each) => {
      const values = range(q * each + 1);
      expect(bf.qcut(bf.series(values), q, { labels: false }).toArray()).toEqual(
        values.map((i) => Math.max(Math.ceil(i / each) - 1, 0)),
      );
    }),
  );
});

test('default labels are intervals whose edges differ', () => {
  const [bins, edges] = bf.cut(bf.series([0, 10]), 2, { retbins: true });
  expect([bins.toArray(), edges]).toEqual([
    ['(-0.01, 5]', '(5, 10]'],
    [-0.01, 5, 10],
  ]);
  expect(bf.cut(bf.series([1.00001]), [1.00001, 1.00002], { right: false }).toArray()).toEqual(['[1.00001, 1.00002)']);
  expect(
    bf
      .qcut(bf.series([1, 1, 1, 3]), 2, { duplicates: 'drop' })
      .unique()
      .toArray(),
  ).toEqual(['[1, 3]']);
});

test('isin passes over members of other kinds', () => {
  expect(
    bf
      .series([1, 2, 3])
      .isin(['1', 2n, true, 3.5] as never)
      .toArray(),
  ).toEqual([false, true, false]);
  expect(
    bf
      .series([[1], { a: 1 }])
      .isin([{ a: 1 }])
      .toArray(),
  ).toEqual([false, true]);
  expect(
    bf
      .frame({ a: [1], b: [1] })
      .isin({ a: new Set([1]) })
      .toRecords(),
  ).toEqual([{ a: true, b: false }]);
});

test('frames and bounds by row work cell by cell', () => {
  const df = bf.frame({ a: [-1, 2], b: [3, -4] });
  expect(df.where(df.gt(0), 0).toColumns()).toEqual({ a: [0, 2], b: [3, 0] });
  expect(
    df
      .col('b')
      .clip({ lower: df.col('a'), upper: [2.5, null] })
      .toArray(),
  ).toEqual([2.5, 2]);
});

test('bad bounds and edges are refused', () => {
  const numbers = bf.series([1, 1, 1, 2]);
  expect(codeOf(() => numbers.clip({ lower: 2, upper: 1 }))).toBe('BAD_OPTION');
  expect(codeOf(() => numbers.clip(0 as never))).toBe('BAD_OPTION');
  expect(codeOf(() => numbers.isin('12' as never))).toBe('BAD_INPUT');
  expect(codeOf(() => bf.cut(numbers, [3, 1]))).toBe('BAD_INPUT');
  expect(codeOf(() => bf.cut(numbers, 2, { labels: ['one'] }))).toBe('BAD_OPTION');
  expect(codeOf(() => bf.cut(bf.series([1, Infinity]), 2))).toBe('BAD_INPUT');
  expect(codeOf(() => bf.cut(bf.series(['a']) as never, [0, 1]))).toBe('BAD_DTYPE');
  expect(() => bf.qcut(numbers, 4)).toThrow("duplicates: 'drop'");
});

test('isin of many numbers agrees with a Set', () => {
  const numbers = fc.array(fc.oneof(fc.double(), fc.integer({ min: -2000, max: 2000 })), {
    maxLength: 3000,
    size: 'max',
  });
  const agrees = fc.property(numbers, numbers, (values, others) => {
    const members = new Set([...others, ...values.slice(0, 50)]);
    const found = bf.series(Float64Array.from(values)).isin(members).toArray();
    expect(found.join()).toBe(values.map((value) => members.has(value)).join());
  });
  fc.assert(agrees, { numRuns: 10 });
});
