import { tableCases } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bf, codeOf, tableOf } from './engine.ts';
import { compare, groupsOf, isGap, range, total } from './model.ts';

const small = fc.integer({ min: -9, max: 9 });
const tables = tableCases({
  down: { dtypes: ['string', 'category', 'int8', 'bool'] },
  across: { dtypes: ['int16', 'int64'], value: small },
  x: { dtypes: ['int8', 'float64'], value: small },
});

test('pivotTable and crosstab put each pair of keys in its cell', () => {
  fc.assert(
    fc.property(tables, fc.boolean(), (t, sort) => {
      const df = tableOf(t);
      const { down, across, x } = df.dropna({ subset: ['down', 'across'] }).toColumns();
      const [rowKeys, columnKeys] = [down, across].map((key) => groupsOf([key], { sort }).map(([first]) => key[first]));
      const grid = (cell: (rows: number[]) => number) => ({
        down: rowKeys,
        ...Object.fromEntries(
          columnKeys.map((c) => [
            c,
            rowKeys.map((r) => cell(range(x.length).filter((i) => !compare(down[i], r) && across[i] === c))),
          ]),
        ),
      });
      const pivot = df.pivotTable({ index: 'down', columns: 'across', values: 'x', aggfunc: 'sum', sort });
      expect(pivot.columns).toEqual(['down', ...columnKeys.map(String)]);
      expect(pivot.toColumns()).toEqual(grid((rows) => (rows.length > 0 ? total(rows.map((i) => x[i])) : NaN)));
      if (sort) expect(bf.crosstab(df.col('down'), df.col('across')).toColumns()).toEqual(grid((rows) => rows.length));
    }),
  );
});

test('melt stacks columns and repeats the ids', () => {
  fc.assert(
    fc.property(
      tableCases({ id: {}, a: { dtypes: ['int8', 'float32'] }, b: { dtypes: ['uint16', 'float64'] } }),
      (t) => {
        const long = tableOf(t).melt({ idVars: 'id', ignoreIndex: false });
        const rows = range(t.id.values.length);
        expect(long.index.toArray()).toEqual([...rows, ...rows]);
        expect(long.toColumns()).toEqual({
          id: [...t.id.values, ...t.id.values],
          variable: ['a', 'b'].flatMap((name) => rows.map(() => name)),
          value: [...t.a.values, ...t.b.values],
        });
      },
    ),
  );
});

const sales = bf.frame({ shop: [1, 1, 2, 2], day: ['a', 'b', 'a', 'a'], n: [1, 2, 3, 5] });

test('margins reduce the input, not the cells', () => {
  expect(
    sales.pivotTable({ index: 'shop', columns: 'day', values: 'n', margins: true, fillValue: 0 }).toColumns(),
  ).toEqual({
    shop: ['1', '2', 'All'],
    a: [1, 4, 3],
    b: [2, 0, 2],
    All: [1.5, 4, 2.75],
  });
});

test('several values or reducers are named before the key', () => {
  expect(sales.pivotTable({ index: 'shop', columns: 'day', aggfunc: ['min', 'max'] }).columns).toEqual([
    'shop',
    'n_min_a',
    'n_min_b',
    'n_max_a',
    'n_max_b',
  ]);
  expect(sales.pivotTable({ index: 'shop', values: 'n' }).toColumns()).toEqual({ shop: [1, 2], n: [1.5, 4] });
});

test('a wide pivot is sparse, and filling one past the limit is refused', () => {
  const df = bf.frame({ a: range(20_000), b: range(20_000), x: range(20_000) });
  expect(df.head(200).pivotTable({ index: 'a', columns: 'b', values: 'x' }).col('7').dropna().toArray()).toEqual([7]);
  expect(df.head(200).pivotTable({ index: 'a', columns: 'b', values: 'x' }).col('7').storage).toBe('sparse');
  expect(codeOf(() => bf.crosstab(df.col('a'), df.col('b')))).toBe('TOO_LARGE');
});

test('a melt joins dictionaries only if their values repeat', () => {
  const melted = (period: number, gaps: boolean) => {
    const a = range(99).map((i) => (gaps && i % 9 === 0 ? NaN : (i % period) / 2));
    const b = range(99).map((i) => (i % period) / 3);
    const value = bf.frame({ a, b }).asStorage('dictionary').melt().col('value');
    expect(value.toArray()).toEqual([...a, ...b]);
    return value.storage;
  };
  expect([melted(5, false), melted(99, false), melted(99, true)]).toEqual(['dictionary', 'dense', 'dense']);
  const names = bf.frame({ a: ['p', 'q'], b: ['r', 's'] }).astype('category');
  expect(names.melt().dtypes.value).toBe('category');
});

test('a melt of sparse columns is sparse', () => {
  const df = bf.frame({ a: range(99).map((i) => (i ? null : 1)), b: range(99).map((i) => (i ? null : 2)) });
  const { value } = df.asStorage('sparse').melt().toColumns();
  expect(value.filter((cell) => !isGap(cell))).toEqual([1, 2]);
  expect(df.asStorage('sparse').melt().col('value').storage).toBe('sparse');
});
