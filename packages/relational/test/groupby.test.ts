import { ORDERED_DTYPES, tableCases } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bf, codeOf, tableOf } from './engine.ts';
import { groupsOf, isGap, range, total } from './model.ts';

const cases = fc
  .tuple(
    tableCases({
      a: { dtypes: ORDERED_DTYPES },
      b: { dtypes: ['bool', 'category', 'int8'] },
      x: { dtypes: ['int8', 'int64', 'float32', 'float64'], value: fc.integer({ min: -99, max: 99 }) },
    }),
    fc.constantFrom<('a' | 'b')[]>(['a'], ['b'], ['a', 'b']),
    fc.record({ sort: fc.boolean(), dropna: fc.boolean() }),
  )
  .map(([t, by, options]) => {
    const groups = groupsOf(
      by.map((name) => t[name].values),
      options,
    );
    const x = t.x.values as number[];
    const df = tableOf(t);
    /** What `value` gives for each row that has a group. */
    const byRow = (value: (rows: number[], place: number, group: number) => number) =>
      x.map((_, row) => {
        const group = groups.findIndex((rows) => rows.includes(row));
        return group < 0 ? NaN : value(groups[group], groups[group].indexOf(row), group);
      });
    const sumOf = (rows: number[]) => total(rows.map((row) => x[row]));
    return { t, df, by, x, groups, byRow, sumOf, grouped: df.groupby(by, options).select('x') };
  });

test('agg gives the keys, then each output', () => {
  fc.assert(
    fc.property(cases, ({ t, by, x, groups, sumOf, grouped }) => {
      const result = grouped.agg({ x: ['sum', 'count'], n: { column: 'x', aggfunc: (values) => values.length } });
      expect(result.toColumns()).toEqual({
        ...Object.fromEntries(by.map((name) => [name, groups.map(([first]) => t[name].values[first])])),
        x_sum: groups.map(sumOf),
        x_count: groups.map((rows) => rows.filter((row) => !isGap(x[row])).length),
        n: groups.map((rows) => rows.length),
      });
      expect(grouped.size().col('size').toArray()).toEqual(groups.map((rows) => rows.length));
      expect(grouped.sum().col('x').toArray()).toEqual(groups.map(sumOf));
    }),
  );
});

test('results by row stay with their rows', () => {
  fc.assert(
    fc.property(cases, fc.integer({ min: -2, max: 2 }), ({ x, byRow, sumOf, grouped }, n) => {
      const of = (result: { toColumns(): Record<string, unknown> }) => result.toColumns().x;
      expect(of(grouped.transform('sum'))).toEqual(byRow(sumOf));
      expect(of(grouped.transform((values) => values.sum()))).toEqual(byRow(sumOf));
      expect(of(grouped.transform((values) => values.add(values.length)))).toEqual(
        byRow((rows, i) => x[rows[i]] + rows.length),
      );
      expect(of(grouped.cumsum())).toEqual(byRow((rows, i) => (isGap(x[rows[i]]) ? NaN : sumOf(rows.slice(0, i + 1)))));
      expect(of(grouped.shift(n))).toEqual(byRow((rows, i) => x[rows[i - n]] ?? NaN));
      expect(of(grouped.shift(n, { fillValue: 7 }))).toEqual(byRow((rows, i) => x[rows[i - n]] ?? 7));
      expect(of(grouped.diff(n))).toEqual(byRow((rows, i) => x[rows[i]] - x[rows[i - n]]));
      expect(grouped.cumcount().toArray()).toEqual(byRow((_, i) => i));
      expect(grouped.ngroup().toArray()).toEqual(byRow((_, __, group) => group));
    }),
  );
});

test('iteration, getGroup, apply, filter, head and tail see the same groups', () => {
  fc.assert(
    fc.property(cases, fc.integer({ min: -2, max: 2 }), ({ groups, sumOf, grouped }, n) => {
      const rising = (lists: number[][]) => lists.flat().sort((a, b) => a - b);
      const pairs = [...grouped];
      expect(pairs.map(([, rows]) => rows.index.toArray())).toEqual(groups);
      expect(pairs.slice(0, 3).map(([key]) => grouped.getGroup(key).index.toArray())).toEqual(groups.slice(0, 3));
      expect(grouped.apply((rows) => rows.col('x').sum()).toColumns().value).toEqual(groups.map(sumOf));
      expect(grouped.apply((rows) => rows.head(1)).index.toArray()).toEqual(groups.map(([first]) => first));
      expect(grouped.filter((rows) => rows.length > 1).index.toArray()).toEqual(
        rising(groups.filter((rows) => rows.length > 1)),
      );
      expect(grouped.head(n).index.toArray()).toEqual(rising(groups.map((rows) => rows.slice(0, n))));
      expect(grouped.tail(n).index.toArray()).toEqual(rising(groups.map((rows) => (n ? rows.slice(-n) : []))));
    }),
  );
});

const rain = bf.frame({ city: ['b', 'a', 'b'], mm: [1, 2, 5], note: ['x', 'y', 'z'] });

test("a plugin's reducer runs on each group with its options", () => {
  const engine = bf.use({
    name: 'mine',
    reducers: { scaled: { reduce: (values, options) => values.length * Number(options?.by) } },
  });
  const grouped = engine.frame(rain.toColumns()).groupby('city');
  expect(grouped.agg({ n: { column: 'mm', aggfunc: 'scaled', by: 10 } }).toColumns()).toEqual({
    city: ['a', 'b'],
    n: [10, 20],
  });
});

test('apply turns records and labelled Series into rows, and skips null', () => {
  const grouped = rain.groupby('city');
  const expected = { city: ['a', 'b'], mm: [2, 6] };
  expect(grouped.apply((rows, city) => ({ city, mm: rows.col('mm').sum() })).toColumns()).toEqual(expected);
  expect(grouped.apply((rows) => rows.sum({ numericOnly: true })).toColumns()).toEqual(expected);
  expect(grouped.sum({ numericOnly: true }).toColumns()).toEqual(expected);
  expect(grouped.apply((rows, city) => (city === 'a' ? null : rows.col('mm'))).toColumns()).toEqual({
    city: ['b', 'b'],
    mm: [1, 5],
  });
});

test('a sparse column stays sparse when shifted', () => {
  const df = bf.frame({ k: range(99).map((i) => i % 2), x: range(99).map((i) => (i === 5 ? 1 : null)) });
  expect(df.asStorage({ x: 'sparse' }).groupby('k').shift().col('x').storage).toBe('sparse');
});

test('mistakes are refused', () => {
  const grouped = rain.groupby('city');
  expect(codeOf(() => grouped.mean())).toBe('BAD_DTYPE');
  expect(codeOf(() => grouped.sum({ minCont: 1 } as never))).toBe('BAD_OPTION');
  expect(codeOf(() => grouped.agg({ city: 'count' }))).toBe('DUPLICATE_COLUMN');
  expect(() => grouped.agg({ most: ['mm', 'max'] } as never)).toThrow('{ column: "mm", aggfunc: "max" }');
  expect(codeOf(() => grouped.agg({ mm: (mm) => mm }))).toBe('BAD_RESULT');
  expect(codeOf(() => grouped.transform({ mm: () => [1] }))).toBe('LENGTH_MISMATCH');
  expect(codeOf(() => grouped.transform({ mm: (mm) => mm.sortValues({ ascending: false }) }))).toBe('LABEL_MISMATCH');
  expect(codeOf(() => grouped.filter((rows) => rows.col('mm').gt(1) as never))).toBe('BAD_RESULT');
  expect(codeOf(() => grouped.getGroup('c'))).toBe('UNKNOWN_GROUP');
});
