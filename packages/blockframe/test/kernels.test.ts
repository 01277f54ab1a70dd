import { createEngine } from '@blockframe/core';
import type { Frame } from '@blockframe/core';
import { encoders } from '@blockframe/encoders';
import { nanops } from '@blockframe/nanops';
import { bottleneck } from '@blockframe/reducers-bottleneck';
import { relational } from '@blockframe/relational';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const fast = createEngine(nanops(), bottleneck(), relational());
const plain = createEngine(nanops(), relational());
type Table = Frame<Record<string, any>, (typeof plain)['$plugins']>; // eslint-disable-line @typescript-eslint/no-explicit-any

const ROWS = 34000;
const scramble = (row: number, seed: number) => Math.imul(row ^ seed ^ (row >>> 3), 0x9e3779b1) >>> 1;
const KEYS: Record<string, (hash: number) => unknown> = {
  few: (hash) => (hash % 300) - 100,
  dense: (hash) => hash % (3 * ROWS),
  wide: (hash) => (hash % 1000 === 0 ? 5 : hash),
  fractions: (hash) => hash / 7,
  words: (hash) => `w${hash % 300}`,
  names: (hash) => hash.toString(36),
};

const OPERATIONS: Record<string, (df: Table) => Table> = {
  groupby: (df) => df.groupby('k').agg({ x: ['mean', 'max', 'size', 'nunique', 'mode'] }) as Table,
  'groupby with gaps kept': (df) => df.groupby(['k', 'j'], { dropna: false }).sum() as Table,
  'reducers by group': (df) =>
    df.groupby(['j', 'k']).agg({ x: ['first', 'last', 'any', 'all', 'median', 'count', 'min'] }) as Table,
  'moments by group': (df) => df.groupby('k').agg({ x: ['var', 'skew', 'kurt', 'median'] }) as Table,
  'three keys': (df) => df.groupby(['k', 'j', 'x']).size() as Table,
  'running values by group': (df) =>
    df
      .groupby('k')
      .transform({ x: ['cumsum', 'cumprod', 'cummin', 'cummax', 'mean'], j: ['cumsum', 'cumprod', 'cummax'] }) as Table,
  'places in groups': (df) => {
    const grouped = df.groupby('k');
    const places = {
      place: grouped.cumcount({ ascending: false }),
      group: grouped.ngroup(),
      step: grouped.diff(-1).col('x'),
    };
    return df.assign(places).groupby('k').tail(2) as Table;
  },
  duplicates: (df) => df.dropDuplicates({ subset: ['k', 'j'], keep: 'last' }),
  'left merge': (df) =>
    df.merge(df.dropDuplicates({ subset: 'k' }).slice(9), { on: 'k', how: 'left', indicator: true }) as Table,
  sort: (df) => df.sortValues(['j', 'k'], { ascending: [true, false], naPosition: 'first' }).sortValues('x'),
  merge: (df) => df.merge(df.dropDuplicates({ subset: 'k' }).slice(9), { on: 'k' }) as Table,
  'outer merge': (df) =>
    df.slice(99).merge(df.dropDuplicates({ subset: 'k' }).slice(9), { on: 'k', how: 'outer' }) as Table,
  conditions: (df) =>
    df.assign({
      among: df.col('k').isin([...df.col('k').head(3).toArray(), null]),
      rare: df.col('k').isin(df.col('k').slice(4, 9)),
      zero: df.col('x').isin([-0, 7.25]),
      inside: df.col('x').between(3, 40),
      open: df.col('x').between(3, 40, { inclusive: 'left' }),
      kept: df.col('x').where(df.col('j').gt(1), -1),
      category: df.col('k').astype('category'),
      narrow: df.col('j').astype('int8'),
    }) as Table,
};

test.each(Object.keys(KEYS))('tables with %s keys give the same results with and without the kernels', (kind) => {
  const storages = fc.constantFrom('dense', 'dictionary', 'sparse');
  const agrees = fc.property(fc.integer(), storages, fc.boolean(), (seed, storage, gaps) => {
    const hashes = Array.from({ length: ROWS }, (_, row) => scramble(row, seed));
    const columns = {
      k: hashes.map((hash, row) => (gaps && row % 17 === 3 ? null : KEYS[kind](hash))),
      j: hashes.map((hash) => (hash >>> 20) % 4),
      x: hashes.map((hash, row) => (row % 10 === 1 ? NaN : ((hash >>> 9) % 200) / 4)),
    };
    const tables = [fast, plain].map((engine) => (engine.frame(columns) as unknown as Table).asStorage({ k: storage }));
    for (const [name, operation] of Object.entries(OPERATIONS)) {
      const [actual, expected] = tables.map(operation);
      expect(actual.equals(expected), name).toBe(true);
    }
  });
  fc.assert(agrees, {
    numRuns: 3,
    examples: [
      [1, 'dense', false],
      [2, 'dense', true],
    ],
    endOnFailure: true,
  });
});

const [fastEncoders, plainEncoders] = [
  createEngine(nanops(), bottleneck(), encoders()),
  createEngine(nanops(), encoders()),
];

test('matrices are the same with and without the kernels', () => {
  const shapes = fc.constantFrom([128, 2], [2051, 3], [4099, 5], [333, 256], [130, 257]);
  const storages = fc.constantFrom('dense', 'dictionary', 'sparse');
  const agrees = fc.property(
    shapes,
    storages,
    fc.constantFrom('float32', 'float64'),
    ([rows, width], storage, dtype) => {
      const types = [Float64Array, Int16Array, Float32Array];
      const column = (c: number) =>
        new types[c % 3](rows).map((_, row) => (row % 9 === c ? NaN : scramble(row, c) / 7e5));
      const columns = Object.fromEntries(Array.from({ length: width }, (_, c) => [`c${c}`, column(c)]));
      const [actual, expected] = [fastEncoders, plainEncoders].map((engine) =>
        Buffer.from(engine.frame(columns).asStorage(storage).toNpy({ dtype })),
      );
      expect(actual.equals(expected)).toBe(true);
    },
  );
  fc.assert(agrees, { numRuns: 25 });
});

test('the scalers give the same results with and without the kernels', () => {
  const kinds = fc.constantFrom('standardScaler', 'minMaxScaler');
  const agrees = fc.property(kinds, fc.constantFrom(1, 3, 2048, 4099), fc.integer(), (kind, length, seed) => {
    const x = new Float64Array(length).map((_, row) => (row % 7 === 2 ? NaN : scramble(row, seed) / 77));
    const fitted = plainEncoders.encoder(kind as 'standardScaler').fit(plainEncoders.frame({ x }));
    const [actual, expected] = [fastEncoders, plainEncoders].map((engine) => fitted.transform(engine.frame({ x })));
    expect(actual.equals(expected)).toBe(true);
  });
  fc.assert(agrees, { numRuns: 20 });
});

test('the log1p encoder gives exactly Math.log1p with the kernels loaded', () => {
  const x = new Float64Array(4099).map((_, i) => (i % 2 ? 1.02 ** (i - 2500) : scramble(i, 0) / 2 ** 29 - 0.999));
  const logs = fastEncoders.encoder('log1p').fitTransform(fastEncoders.frame({ x }));
  expect(logs.col('x').toArray()).toEqual(Array.from(x, Math.log1p));
});

test('isin of a long text column agrees with a Set, however alike the values look', () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '\0'), maxLength: 24 }), { minLength: 2 });
  const agrees = fc.property(texts, fc.constantFrom(1, 50), fc.boolean(), (pool, spacing, gaps) => {
    const values = Array.from({ length: 9000 }, (_, row) =>
      gaps && row % 7 === 1 ? null : row % spacing ? `row ${row}` : pool[(row / spacing) % pool.length],
    );
    const members = new Set([...pool.slice(0, pool.length >> 1), ...(gaps ? [null] : [])]);
    const expected = values.map((value) => members.has(value));
    expect(fast.series(values).isin(members).toArray().join()).toBe(expected.join());
  });
  fc.assert(agrees, { numRuns: 20 });
});

test('text is numbered alike around a value that fills a window, or overflows it', () => {
  for (const size of [2 ** 17, 2 ** 17 + 1]) {
    const k = Array.from({ length: 9000 }, (_, row) => (row % 4000 === 77 ? 'x'.repeat(size) : `é${row % 7}`));
    const [actual, expected] = [fast, plain].map((engine) => engine.frame({ k }).slice(3).groupby('k').ngroup());
    expect(actual.toArray().join()).toBe(expected.toArray().join());
  }
});
