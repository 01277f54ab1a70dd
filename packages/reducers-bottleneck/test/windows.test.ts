import { createEngine } from '@blockframe/core';
import { nanops } from '@blockframe/nanops';
import { buildFrame, buildSeries, columnCases, NUMBER_DTYPES, tableCases } from '@blockframe/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bn, bottleneck } from '../src/index.ts';

const spread = { name: 'spread', reducers: { spread: { reduce: (s) => s.max() - s.min() } } };
const bf = createEngine(nanops(), bottleneck(), spread);

const sum = (w) => w.reduce((a, b) => a + b, 0);
const sorted = (w) => [...w].sort((a, b) => (a < b ? -1 : +(a > b)));
const variance = (w) => (w.length < 2 ? NaN : sum(w.map((v) => (v - sum(w) / w.length) ** 2)) / (w.length - 1));
const MODELS = {
  sum,
  mean: (w) => sum(w) / w.length,
  var: variance,
  std: (w) => Math.sqrt(variance(w)),
  min: (w) => sorted(w)[0] ?? NaN,
  max: (w) => sorted(w).at(-1) ?? NaN,
  median: (w) => (sorted(w)[(w.length - 1) >> 1] + sorted(w)[w.length >> 1]) / 2,
  rank: (w, own) => (own === own ? w.filter((v) => v < own).length + (w.filter((v) => v === own).length + 1) / 2 : NaN),
};

function model(values, window, minPeriods, ahead, statistic) {
  return values.map((own, row) => {
    const present = values.slice(Math.max(row + ahead + 1 - window, 0), row + ahead + 1).filter((v) => v === v);
    return present.length < minPeriods ? NaN : statistic(present, own);
  });
}

function expectClose(got, wanted) {
  const near = (v, i) => Math.abs(v - wanted[i]) <= 1e-9 * (1 + Math.abs(wanted[i])) && Number.isFinite(wanted[i]);
  expect(Array.from(got, (v, i) => (near(v, i) ? wanted[i] : v))).toEqual(wanted);
}

const modest = fc.oneof(
  columnCases({ dtypes: NUMBER_DTYPES, value: fc.nat(100) }),
  columnCases({
    dtypes: ['float64', 'float32'],
    value: fc.constantFrom(-2.5, 0, 1.125, 70, 3, 4, Infinity, -Infinity),
  }),
);

describe('rolling', () => {
  it.each(Object.keys(MODELS))('%s equals the statistic of each window', (name) =>
    fc.assert(
      fc.property(modest, fc.integer({ min: 1, max: 40 }), fc.nat(3), fc.boolean(), (c, window, least, center) => {
        const minPeriods = Math.min(least, window);
        const s = buildSeries(bf, c);
        const ahead = center ? (window - 1) >> 1 : 0;
        expectClose(
          s.rolling(window, { minPeriods, center })[name](),
          model(c.values, window, minPeriods, ahead, MODELS[name]),
        );
        expectClose(s.expanding()[name](), model(c.values, Infinity, 1, 0, MODELS[name]));
      }),
    ),
  );

  it.each([3, 200, 2500])('keeps order statistics right across segments, with a window of %i', (window) => {
    const values = fc.sample(fc.oneof(fc.nat(50), fc.nat(1e6), fc.constant(NaN)), 3100);
    const rows = values.map((_, row) => row).filter((row) => row % 37 === 0);
    for (const name of ['median', 'rank']) {
      const got = bf.series(values).rolling(window, { minPeriods: 1 })[name]().take(rows);
      expectClose(
        got,
        rows.map((row) =>
          MODELS[name](
            values.slice(Math.max(row + 1 - window, 0), row + 1).filter((v) => v === v),
            values[row],
          ),
        ),
      );
    }
  });

  it('gives quantiles, counts and named reducers as on each slice', () =>
    fc.assert(
      fc.property(
        modest,
        fc.nat(20),
        fc.constantFrom('linear', 'lower', 'higher', 'midpoint', 'nearest'),
        (c, twentieths, interpolation) => {
          const windows = buildSeries(bf, c).rolling(5, { minPeriods: 1 });
          const q = twentieths / 20;
          expectClose(
            windows.quantile(q, { interpolation }),
            model(c.values, 5, 1, 0, (w) => bf.series(w).quantile(q, { interpolation })),
          );
          expectClose(
            windows.count(),
            model(c.values, 5, 0, 0, (w) => w.length),
          );
          expectClose(
            windows.agg('spread'),
            model(c.values, 5, 1, 0, (w) => MODELS.max(w) - MODELS.min(w)),
          );
        },
      ),
    ));

  it('forgets a spike, and loses no digits to a large mean', () => {
    const s = bf.series([1e17, 1e9 + 1, NaN, 1e9 + 2, 1e9 + 3, 1e9 + 4]).rolling(3, { minPeriods: 2 });
    expect(s.var().toArray().slice(3)).toEqual([0.5, 0.5, 1]);
    expect(s.sum().get(5)).toBe(3e9 + 9);
  });

  it('keeps its digits in a long window that starts with an outlier', () => {
    const values = Float64Array.from({ length: 200_000 }, (_, i) => (i === 0 ? 1e9 : Math.sin(i)));
    const s = bf.series(values);
    expect(s.expanding().var().get(-1) / s.var()).toBeCloseTo(1, 10);
  });

  it('names a column that is not numbers, and the row at which a function throws', () => {
    expect(() =>
      bf
        .frame({ name: ['a'] })
        .rolling(1)
        .mean(),
    ).toThrow(/column "name" is string/);
    expect(() =>
      bf
        .series([1, 2])
        .rolling(2)
        .apply((w) => w.get(5)),
    ).toThrow(/^Row 1/);
  });
});

describe('bn.move*', () => {
  it('gives the same answers with the kernels off, over several rounds of the kernel', () => {
    const plain = createEngine(nanops(), bottleneck({ useBottleneck: false })).bn;
    const names = fc.constantFrom(...Object.keys(bn).filter((name) => name.startsWith('move')));
    fc.assert(
      fc.property(
        modest,
        names,
        fc.constantFrom(1, 2, 3, 7, 100, 1100),
        fc.constantFrom(0, 4500),
        (c, name, window, more) => {
          const values = Float64Array.from(
            { length: window + more + c.values.length },
            (_, i) => c.values[i % c.values.length],
          );
          const options = { window, minCount: 1 };
          expectClose(bn[name](values, options), [...plain[name](values, options)]);
        },
      ),
      { numRuns: 300 },
    );
  });

  it.each([
    ['moveArgmin', Math.min],
    ['moveArgmax', Math.max],
  ])('%s counts back to the latest extreme', (name, extreme) =>
    fc.assert(
      fc.property(modest, fc.integer({ min: 1, max: 9 }), ({ values }, window) => {
        fc.pre(window <= values.length);
        const wanted = values.map((_, row) => {
          const back = values.slice(Math.max(row + 1 - window, 0), row + 1).reverse();
          return back.every(Number.isNaN) ? NaN : back.indexOf(extreme(...back.filter((v) => v === v)));
        });
        expect([...bn[name](Float64Array.from(values), { window, minCount: 1 })]).toEqual(wanted);
      }),
    ),
  );

  it('treats each row of a frame as an array of its own', () => {
    const column = { dtypes: NUMBER_DTYPES, value: fc.nat(100) };
    const names = fc.constantFrom(...Object.keys(bn).filter((name) => name.startsWith('move')));
    fc.assert(
      fc.property(
        tableCases({ a: column, b: column, c: column }),
        names,
        fc.integer({ min: 1, max: 3 }),
        (table, name, window) => {
          const df = buildFrame(bf, table);
          const wanted = df
            .toRecords()
            .flatMap((row) => [...bn[name](Float64Array.from(Object.values(row)), { window, minCount: 1 })]);
          expectClose(bn[name](df, { window, minCount: 1, axis: 1 }).toRecords().flatMap(Object.values), wanted);
        },
      ),
    );
  });
});

describe('large integers', () => {
  it('sums each window exactly, and rounds once', () => {
    const safe = fc.oneof(
      fc.bigInt(-(2n ** 53n) + 1n, 2n ** 53n - 1n),
      fc.constantFrom(2n ** 53n - 1n, 1n - 2n ** 53n, 1n),
    );
    fc.assert(
      fc.property(fc.array(safe, { minLength: 4 }), fc.boolean(), (integers, big) => {
        const values = integers.map((value) => (big ? value * 1023n : value));
        const s = big ? bf.series(values, { dtype: 'bigint64' }) : bf.series(values.map(Number));
        const wanted = values.map((_, row) =>
          Number(values.slice(Math.max(row - 3, 0), row + 1).reduce((a, b) => a + b)),
        );
        expect(s.rolling(4, { minPeriods: 1 }).sum().toArray()).toEqual(wanted);
        expect(bn.moveSum(s, { window: 4, minCount: 1 }).toArray()).toEqual(wanted);
      }),
    );
  });

  it('tells apart bigints that are the same double', () => {
    const small = [5, 1, null, 3, 9, 2];
    const [near, far] = [bf.series(small), bf.series(small.map((value) => value && 2n ** 62n + BigInt(value)))];
    for (const name of ['rank', 'var'])
      expectClose(far.rolling(3, { minPeriods: 2 })[name](), near.rolling(3, { minPeriods: 2 })[name]().toArray());
    for (const name of ['moveArgmin', 'moveArgmax', 'moveRank'])
      expect(bn[name](far, { window: 2 }).toArray()).toEqual(bn[name](near, { window: 2 }).toArray());
  });
});

describe('frames of several kinds', () => {
  const df = bf.frame({ a: [1, 2], text: ['x', 'y'], b: [true, false] });

  it('leaves out text on request, and refuses to rank it against numbers', () => {
    expect(df.rolling(2).sum({ numericOnly: true }).toColumns()).toEqual({ a: [NaN, 3], b: [NaN, 1] });
    expect(df.rank({ axis: 1, numericOnly: true }).toColumns()).toEqual({ a: [1.5, 2], b: [1.5, 1] });
    expect(() => df.rank({ axis: 1 })).toThrow(/cannot mix the columns "a".*"text"/);
  });

  it.each([
    [true, 0.5, 1.5],
    [2n ** 60n, 256.5, 2 ** 60 + 256],
    [true, 5n, 6],
    [2n ** 63n, -2048n, 2 ** 63 - 2048],
  ])('moves along a row of %s and %s', (a, b, wanted) => {
    expect(
      bn
        .moveSum(bf.frame({ a: [a], b: [b] }), { window: 2, axis: 1 })
        .col('b')
        .get(0),
    ).toBe(wanted);
  });
});

it('refuses options that it would not follow', () => {
  const s = bf.series([1, 2, 3]);
  for (const call of [
    () => s.rolling(2, { center: 'no' }),
    () => s.rolling(2).rank({ pct: 'no' }),
    () => s.rolling(2).count({ window: 1 }),
    () => s.rolling(2).apply(() => 1, { raw: true }),
    () => s.rank({ ascending: 0 }),
    () => s.diff(1, { axis: 1 }),
    () => s.pctChange(1, { fillMethod: 'pad' }),
  ])
    expect(call, String(call)).toThrow(expect.objectContaining({ code: 'BAD_OPTION' }));
  expect(s.rolling(2).agg('var', { ddof: 0 }).get(1)).toBe(0.25);
  expect(s.rolling(2).agg('quantile', { q: 1 }).get(1)).toBe(2);
});
