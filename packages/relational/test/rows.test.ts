import { ORDERED_DTYPES, tableCases } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bf, codeOf, tableOf } from './engine.ts';
import { compare, compareRows, groupsOf, isGap, range } from './model.ts';

const tables = tableCases({ a: { dtypes: ORDERED_DTYPES }, b: { dtypes: ORDERED_DTYPES }, other: {} });
const directed = (key: unknown[], ascending: boolean, gapsFirst: boolean) => (x: number, y: number) =>
  compare(key[x], key[y]) * ((isGap(key[x]) || isGap(key[y]) ? gapsFirst : !ascending) ? -1 : 1);

test('sortValues is a stable sort that keeps values and dtypes', () => {
  fc.assert(
    fc.property(tables, fc.array(fc.boolean(), { minLength: 1, maxLength: 2 }), fc.boolean(), (t, ascending, first) => {
      const by = (['a', 'b'] as const).slice(0, ascending.length);
      const keys = by.map((name, k) => directed(t[name].values, ascending[k], first));
      const rows = range(t.a.values.length).sort((x, y) => keys.reduce((sign, key) => sign || key(x, y), 0));
      const df = tableOf(t);
      const sorted = df.sortValues(by, { ascending, naPosition: first ? 'first' : 'last' });
      expect(sorted.index.toArray()).toEqual(rows);
      expect(sorted.toColumns()).toEqual(df.take(rows).toColumns());
      expect(sorted.sortIndex().equals(df)).toBe(true);
    }),
  );
});

test('nlargest and nsmallest are the start of a sort', () => {
  const keeps = fc.constantFrom('first', 'last', 'all');
  fc.assert(
    fc.property(tables, fc.nat(6), fc.boolean(), keeps, (t, n, least, keep) => {
      const keys = [t.a.values, t.b.values];
      const rows = range(keys[0].length);
      if (keep === 'last') rows.reverse();
      rows.sort((x, y) => keys.reduce((sign, key) => sign || directed(key, least, false)(x, y), 0));
      const expected = rows.filter(
        (row, i) => i < n || (keep === 'all' && n > 0 && !compareRows(keys, row, rows[n - 1])),
      );
      expect(tableOf(t)[least ? 'nsmallest' : 'nlargest'](n, ['a', 'b'], { keep }).index.toArray()).toEqual(expected);
    }),
  );
});

test('duplicated and dropDuplicates keep the first, the last or no row of each key', () => {
  fc.assert(
    fc.property(tables, fc.constantFrom('first', 'last', false), (t, keep) => {
      const kept = groupsOf([t.a.values, t.b.values], { dropna: false })
        .filter((rows) => keep || rows.length === 1)
        .map((rows) => rows.at(keep === 'last' ? -1 : 0)!)
        .sort((x, y) => x - y);
      const df = tableOf(t);
      expect(df.dropDuplicates({ subset: ['a', 'b'], keep }).index.toArray()).toEqual(kept);
      expect(df.duplicated({ subset: ['a', 'b'], keep }).toArray()).toEqual(
        range(df.length).map((row) => !kept.includes(row)),
      );
    }),
  );
});

test('sample draws different rows, the same ones for a seed', () => {
  fc.assert(
    fc.property(fc.nat(400), fc.double({ min: 0, max: 1, noNaN: true }), fc.integer(), (length, share, randomState) => {
      const numbers = bf.series(range(length));
      const n = Math.floor(share ** 4 * length);
      const drawn = numbers.sample(n, { randomState });
      expect(new Set(drawn.toArray()).size).toBe(n);
      expect(drawn.index.toArray()).toEqual(drawn.toArray());
      expect(numbers.sample({ n, randomState }).equals(drawn)).toBe(true);
    }),
  );
});

test.each([true, false])('sample follows the weights, with replace: %s', (replace) => {
  const df = bf.frame({ weight: [1, 0, 3, null] });
  const share = (options: object) => (row: number) =>
    range(1000).filter((randomState) => df.sample({ ...options, replace, randomState }).index.get(0) === row).length /
    1000;
  const near = (shares: number[]) => shares.map((expected) => (expected ? expect.closeTo(expected, 1) : 0));
  expect(range(4).map(share({ weights: 'weight' }))).toEqual(near([0.25, 0, 0.75, 0]));
  expect(range(4).map(share({}))).toEqual(near([0.25, 0.25, 0.25, 0.25]));
});

test('bad arguments are refused', () => {
  const df = bf.frame({ a: [1, -2], b: ['x', 'y'] });
  expect(codeOf(() => df.sortValues([]))).toBe('BAD_INPUT');
  expect(codeOf(() => df.sortValues('a', { ascending: 'desc' as never }))).toBe('BAD_OPTION');
  expect(codeOf(() => df.nlargest(-1, 'a'))).toBe('BAD_OPTION');
  expect(codeOf(() => df.sample(3))).toBe('OUT_OF_RANGE');
  expect(codeOf(() => df.sample({ weights: 'a' }))).toBe('BAD_INPUT');
  expect(codeOf(() => df.sample({ n: 1e9, replace: true }))).toBe('TOO_LARGE');
});
