import { BIGINT_DTYPES, NUMBER_DTYPES, tableCases } from '@blockframe/testing';
import type { ColumnOptions } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bf, codeOf, tableOf } from './engine.ts';
import { compare, compareRows, isGap, range } from './model.ts';

const KINDS: ColumnOptions[] = [
  { dtypes: [...NUMBER_DTYPES, ...BIGINT_DTYPES], value: fc.nat(12) },
  { dtypes: ['bigint64', 'biguint64'], value: fc.constantFrom(0n, 2n ** 60n, 2n ** 60n + 1n, 2n ** 63n - 1n) },
  { dtypes: ['float64'], value: fc.constantFrom(0, -0, 0.5, Infinity, 1e300) },
  { dtypes: ['string', 'category'], value: fc.constantFrom('', 'a', 'ab', 'é', 'a longer key') },
  { dtypes: ['datetime'], value: fc.nat(5).map((ms) => new Date(ms)) },
  { dtypes: ['bool'] },
];
const sides = fc
  .tuple(fc.constantFrom(...KINDS), fc.constantFrom(...KINDS))
  .chain(([a, b]) => fc.tuple(tableCases({ a, b }), tableCases({ a, b })));
const hows = fc.constantFrom('inner', 'left', 'right', 'outer');

test('merge pairs the rows that nested loops pair, in the same order', () => {
  fc.assert(
    fc.property(
      sides,
      hows,
      fc.constantFrom<('a' | 'b')[]>(['a'], ['a', 'b']),
      fc.boolean(),
      fc.boolean(),
      (cases, how, on, sort, unique) => {
        const [left, right] = cases.map((t, side) => {
          const df = tableOf(t).select(on).head(40);
          const rows = unique && side ? df.dropDuplicates({ ignoreIndex: true }) : df;
          return rows.assign({ row: range(rows.length) });
        });
        const keys = on.map((name) => [...left.col(name).toArray(), ...right.col(name).toArray()]);
        const same = (l: number, r: number) => compareRows(keys, l, left.length + r) === 0;
        const [ls, rs] = [range(left.length), range(right.length)];
        const orGap = (rows: number[]) => (rows.length > 0 || how === 'inner' ? rows : [NaN]);
        const pairs =
          how === 'right'
            ? rs.flatMap((r) => orGap(ls.filter((l) => same(l, r))).map((l) => [l, r]))
            : ls.flatMap((l) => orGap(rs.filter((r) => same(l, r))).map((r) => [l, r]));
        if (how === 'outer') pairs.push(...rs.filter((r) => !ls.some((l) => same(l, r))).map((r) => [NaN, r]));
        const keyRow = ([l, r]: number[]) => (isGap(l) ? left.length + r : l);
        if (sort || how === 'outer') pairs.sort((x, y) => compareRows(keys, keyRow(x), keyRow(y)));

        const got = left.merge(right, { on, how, sort, indicator: true }).toColumns();
        expect(got.row_x.map((l, i) => [l, got.row_y[i]]).join(' ')).toBe(pairs.join(' '));
        expect(got._merge).toEqual(pairs.map(([l, r]) => (isGap(l) ? 'right_only' : isGap(r) ? 'left_only' : 'both')));
        on.forEach((name, k) =>
          expect(pairs.filter((pair, i) => compare(got[name][i], keys[k][keyRow(pair)]))).toEqual([]),
        );
      },
    ),
    { numRuns: 200 },
  );
});

const matches = (left: ReturnType<typeof bf.series>, right: ReturnType<typeof bf.series>) =>
  bf
    .frame({ k: left })
    .merge(bf.frame({ k: right, row: range(right.length) }), { how: 'left' })
    .toColumns().row;

test('bigints match doubles only when they are exactly equal', () => {
  const bigints = bf.series([2n ** 60n + 1n, 2n ** 60n, -1n, null]);
  expect(matches(bigints, bf.series([null, 2 ** 60, -1, 0.5]))).toEqual([NaN, 1, 2, 0]);
  expect(matches(bigints, bf.series([2n ** 64n - 1n, 2n ** 60n + 1n]))).toEqual([1, NaN, NaN, NaN]);
});

test('dates match across units, also where one unit cannot hold the other', () => {
  const fine = bf.series(['2020-01-01T00:00:00.000000001Z', '2020-01-01T00:00:00Z']).astype('datetime');
  expect(matches(bf.series([new Date('9999-01-01'), new Date('2020-01-01')]), fine)).toEqual([NaN, 1]);
});

test('leftOn and rightOn keep both keys, and cross pairs every row', () => {
  const [left, right] = [bf.frame({ id: [1, 2], v: ['a', 'b'] }), bf.frame({ key: [2, 3], v: [true, false] })];
  expect(left.merge(right, { leftOn: 'id', rightOn: 'key', suffixes: ['', '2'] }).toRecords()).toEqual([
    { id: 2, v: 'b', key: 2, v2: true },
  ]);
  expect(left.merge(right, { how: 'cross' }).select('id', 'key').toColumns()).toEqual({
    id: [1, 1, 2, 2],
    key: [2, 3, 2, 3],
  });
});

test('validate names the rows that repeat a key', () => {
  const [once, twice] = [bf.frame({ k: ['a', 'b'] }), bf.frame({ k: ['a', 'b', 'a'] })];
  expect(twice.merge(once, { validate: 'many_to_one' }).length).toBe(3);
  expect(() => twice.merge(once, { validate: '1:m' })).toThrow('rows 0 and 2 of the left frame both have "k" = "a"');
  expect(codeOf(() => once.merge(twice, { validate: 'one_to_one' }))).toBe('DUPLICATE_KEY');
});

test.each(['inner', 'left', 'right', 'outer', 'cross'] as const)('a %s merge past the row limit is refused', (how) => {
  const df = bf.frame({ k: new Int8Array(70_000) });
  expect(() => df.merge(df, { how })).toThrow('4,900,000,000 rows');
});

test('keys of different kinds are refused, unless one side has only gaps', () => {
  expect(codeOf(() => matches(bf.series([1]), bf.series(['1'])))).toBe('BAD_DTYPE');
  expect(codeOf(() => matches(bf.series([new Date(1)]), bf.series([1])))).toBe('BAD_DTYPE');
  expect(matches(bf.series([null]), bf.series(['1', null]))).toEqual([1]);
});

test('an outer merge with long runs of a key pairs the rows as short runs do', () => {
  const keys = (length: number) =>
    fc.array(fc.constantFrom(1, 2, 3, 4, null), { minLength: length, maxLength: length });
  const agrees = fc.property(keys(400), fc.integer({ min: 0, max: 4 }).chain(keys), (some, others) => {
    const left = some.map((key) => (key === 4 ? 2 : key));
    const expected = [1, 2, 3, 4, null].flatMap((key) => {
      const [rows, partners] = [left, others].map((side) => range(side.length).filter((row) => side[row] === key));
      if (rows.length + partners.length === 0) return [];
      return (rows.length ? rows : [NaN]).flatMap((a) =>
        (partners.length ? partners : [NaN]).map((b) => ({ k: key ?? NaN, a, b })),
      );
    });
    const dtypes = { k: 'int64', b: 'int64' } as const;
    const right = bf.frame({ k: others, b: range(others.length) }, { dtypes });
    const merged = bf.frame({ k: left, a: range(left.length) }).merge(right, { on: 'k', how: 'outer' });
    expect(merged.toRecords()).toEqual(expected);
  });
  fc.assert(agrees, { numRuns: 40 });
});

test('the two zeros are one key in a dictionary of floats or of durations', () => {
  for (const dtype of ['float64', 'float16', 'timedelta'] as const) {
    const df = bf.frame({ k: [0, -0, 5] }, { dtypes: { k: dtype } }).asStorage('dictionary');
    expect(df.groupby('k').size().toColumns().size).toEqual([2, 1]);
    expect(df.merge(df, { how: 'outer' }).length).toBe(5);
  }
});
