import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnBytes } from '@blockframe/core/kit';
import { buildFrame, ORDERED_DTYPES, tableCases } from '@blockframe/testing';
import { bf, encoderOf, failsWith, samples, UNSUPERVISED, wordsFrame } from './engine.ts';
import type { AnyFrame } from './engine.ts';

const isGap = (value: unknown) => value === null || value !== value;
const keyOf = (value: unknown) => (isGap(value) ? null : value instanceof Date ? +value : value);

test('ordinal and count agree with a list of the distinct values, in every dtype and storage', () => {
  fc.assert(
    fc.property(tableCases({ c: { dtypes: ORDERED_DTYPES } }), (table) => {
      const keys = table.c.values.map(keyOf);
      const half = Math.ceil(keys.length / 2);
      fc.pre(half > 0);
      const df = buildFrame(bf, table) as AnyFrame;
      const train = keys.slice(0, half);
      const known = [...new Set(train.filter((key) => key !== null)), ...(train.includes(null) ? [null] : [])];
      const encode = (kind: string) => encoderOf(kind, { cols: 'c' }).fit(df.head(half)).transform(df).toColumns().c;
      expect(encode('ordinal')).toEqual(keys.map((key) => known.indexOf(key) + 1 || (key === null ? -2 : -1)));
      expect(encode('count')).toEqual(keys.map((key) => train.filter((other) => other === key).length));
    }),
  );
});

test('a few rows are encoded against many categories as all rows are', () => {
  const fitted = bf.encoder('ordinal').fit(wordsFrame(Array.from({ length: 500 }, (_, i) => `é${i}`)));
  expect(fitted.transform(wordsFrame(['é499', 'new', null, 'é0'])).toColumns().c).toEqual([500, -1, -2, 1]);
});

test('the wide encoders are their textbook matrices, with zeros for what is unseen', () => {
  const rows = (kind: string, options = {}) =>
    encoderOf(kind, options)
      .fit(wordsFrame(['a', 'b', 'c']))
      .transform(wordsFrame(['a', 'b', 'c', 'new']))
      .toRecords()
      .map(Object.values);
  expect(rows('binary')).toEqual([
    [0, 1],
    [1, 0],
    [1, 1],
    [0, 0],
  ]);
  expect(rows('baseN', { base: 3 })).toEqual([
    [0, 1],
    [0, 2],
    [1, 0],
    [0, 0],
  ]);
  expect(rows('helmert')).toEqual([
    [-1, -1],
    [1, -1],
    [0, 2],
    [0, 0],
  ]);
  expect(rows('sum')).toEqual([
    [1, 0],
    [0, 1],
    [-1, -1],
    [0, 0],
  ]);
  expect(rows('backwardDifference')).toEqual([
    [-2 / 3, -1 / 3],
    [1 / 3, -1 / 3],
    [1 / 3, 2 / 3],
    [0, 0],
  ]);
});

test('fitTransform of an unsupervised kind is fit, then transform', () => {
  fc.assert(
    fc.property(samples, fc.constantFrom(...UNSUPERVISED), ({ train }, kind) => {
      const df = wordsFrame(train);
      expect(encoderOf(kind).fitTransform(df).equals(encoderOf(kind).fit(df).transform(df))).toBe(true);
    }),
  );
});

test('a one-hot column behaves as the dense one does', () => {
  fc.assert(
    fc.property(samples, fc.constantFrom('value', 'return_nan'), ({ train, test }, handleUnknown) => {
      const hot = bf
        .encoder('oneHot', { useCatNames: true, handleUnknown })
        .fit(wordsFrame([...train, 'a']))
        .transform(wordsFrame(test))
        .col('c_a');
      const isUnseen = (word: string | null) => word !== null && word !== 'a' && !train.includes(word);
      const want = bf.series(
        test.map((word) => (handleUnknown === 'return_nan' && isUnseen(word) ? null : +(word === 'a'))),
        { dtype: 'uint8' },
      );
      const views = (s: typeof want) => [
        s,
        s.slice(1, -1),
        s.take([3, 0, 0]),
        s.add(1),
        s.asStorage('dense'),
        s.valueCounts(),
        bf.concat([s, s]),
      ];
      expect(views(hot).map((s) => s.toArray())).toEqual(views(want).map((s) => s.toArray()));
      expect(hot.get(2)).toBe(want.get(2));
    }),
  );
});

test('one-hot output takes 4 bytes a row however many categories there are, also after a split', () => {
  const df = bf.frame({ c: Array.from({ length: 20_000 }, (_, i) => `k${i % 500}`) });
  const hot = bf.encoder('oneHot').fitTransform(df);
  const bytes = (table: typeof hot) => table.data.reduce((total, column) => total + columnBytes(column), 0);
  expect([hot.col('c_1').storage, bytes(hot), bytes(hot.take(df.index.toArray().slice(5000)))]).toEqual([
    'sparse',
    80_000,
    60_000,
  ]);
});

test('hashing puts a value where its MD5 digest says, and adds the columns up', () => {
  // The digest of "abc" in RFC 1321 ends in 0x72, and that of "a" in 0x61.
  const hashed = bf
    .encoder('hashing', { nComponents: 4 })
    .fitTransform(bf.frame({ x: [7, 8], p: ['abc', 'a'], q: ['abc', 'abc'] }));
  expect(hashed.toColumns()).toEqual({ col_0: [0, 0], col_1: [0, 1], col_2: [2, 1], col_3: [0, 0], x: [7, 8] });
});

test('a new name never replaces another column', () => {
  const hot = bf
    .encoder('oneHot', { useCatNames: true })
    .fitTransform(bf.frame({ c: ['nan', null, 'x'], c_x: [7, 8, 9] }));
  expect(hot.toColumns()).toEqual({ c_nan: [1, 0, 0], 'c_x#': [0, 0, 1], 'c_nan#': [0, 1, 0], c_x: [7, 8, 9] });
});

test('mapping fixes the order, minGroupSize pools, and dropInvariant drops', () => {
  const df = wordsFrame(['high', 'low', 'mid', 'low', 'low']);
  const encode = (kind: string, options: object) => encoderOf(kind, options).fitTransform(df).toColumns();
  expect(encode('ordinal', { mapping: { c: ['low', 'mid', 'high'] } }).c).toEqual([3, 1, 2, 1, 1]);
  expect(encode('ordinal', { mapping: { c: { low: 0, high: 9 } } }).c).toEqual([9, 0, -1, 0, 0]);
  expect(encode('count', { minGroupSize: 2 }).c).toEqual([2, 3, 2, 3, 3]);
  expect(Object.keys(encode('oneHot', { handleUnknown: 'indicator', dropInvariant: true }))).toEqual([
    'c_1',
    'c_2',
    'c_3',
  ]);
  expect(() => encode('ordinal', { mapping: { d: ['low'] } })).toThrow(failsWith('UNKNOWN_COLUMN', { column: 'd' }));
});

test('transform puts the columns in training order, and refuses other columns and other types', () => {
  const fitted = bf.encoder('ordinal', { handleUnknown: 'error' }).fit(bf.frame({ c: ['1'], x: [5] }));
  expect(
    fitted
      .transform(bf.frame({ x: [6], c: [null] }))
      .toRecords()
      .map(Object.entries),
  ).toEqual([
    [
      ['c', -2],
      ['x', 6],
    ],
  ]);
  expect(() => fitted.transform(bf.frame({ c: ['1'] }))).toThrow(failsWith('UNKNOWN_COLUMN', { column: 'x' }));
  expect(() => fitted.transform(bf.frame({ c: ['1'], x: [5], y: [1] }))).toThrow(
    failsWith('UNEXPECTED_COLUMN', { column: 'y' }),
  );
  expect(() => fitted.transform(bf.frame({ c: [1], x: [5] }))).toThrow(failsWith('BAD_DTYPE', { column: 'c' }));
  expect(() => fitted.transform(bf.frame({ c: ['1', '2'], x: [5, 5] }))).toThrow(
    failsWith('UNKNOWN_CATEGORY', { row: 1 }),
  );
  expect(() => bf.encoder('ordinal').transform(wordsFrame(['a']))).toThrow(failsWith('NOT_FITTED'));
  expect(() => encoderOf('ordinal', { handleUnknwon: 'error' })).toThrow(failsWith('BAD_OPTION'));
});

test('contrasts of an identifier are refused', () => {
  const ids = bf.frame({ id: Array.from({ length: 30_000 }, (_, i) => `u${i}`) });
  expect(() => bf.encoder('helmert').fitTransform(ids)).toThrow(failsWith('TOO_LARGE', { column: 'id' }));
});
