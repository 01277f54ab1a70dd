import { createEngine } from '@blockframe/core';
import { makeSeries } from '@blockframe/core/kit';
import { nanops, plainKernels } from '@blockframe/nanops';
import {
  assertModel,
  buildSeries,
  columnCases,
  frameMeetsModel,
  moderateCases,
  NUMBER_DTYPES,
  REDUCTION_CASES,
  reductionModel,
  seriesMeetsModel,
} from '@blockframe/testing';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { bottleneck } from '../src/index.ts';
import { simd } from '../src/kernels/accelerator.ts';
import { simdKernels } from '../src/kernels/primitives.ts';

const bf = createEngine(nanops(), bottleneck());
const plain = createEngine(nanops());

describe.each(REDUCTION_CASES)('%s on the kernels', (name, dtypes, options) => {
  test('equals its model for a Series', () => fc.assert(seriesMeetsModel(bf, name, dtypes, options)));
  if (!/^(count|sum|prod|mean|var|std|sem|min|max|idx.*|any|all)$/.test(name)) return;
  test('equals its model for a frame', () => fc.assert(frameMeetsModel(bf, name, options), { numRuns: 25 }));
});

test.each(['sum', 'min', 'max', 'median'])('%s on the kernels holds over the whole range of doubles', (name) => {
  fc.assert(
    fc.property(columnCases({ dtypes: ['float64'], length: 70 }), (column) =>
      assertModel(() => [buildSeries(bf, column)[name]()], [reductionModel(name, column.values, 'float64')]),
    ),
  );
});

const TYPES = [Float64Array, Float32Array, Int32Array, Uint32Array, Int16Array, Uint16Array, Int8Array, Uint8Array];
const noise = (i) => (Math.imul(i ^ (i >>> 7), 0x9e3779b1) ^ Math.imul(i, i + 0x85ebca6b)) | 0;
const SHAPES = {
  noise,
  ascending: (i) => i,
  descending: (i) => -i,
  constant: () => -1,
  extreme: () => 0x80008080 | 0,
  halves: (i, length) => +(2 * i < length),
  few: (i) => (noise(i) >>> 9) % 3,
  sawtooth: (i) => i % 64,
  'organ pipe': (i, length) => Math.min(i, length - i),
  infinite: (i) => [Infinity, -Infinity, i, Infinity][(noise(i) >>> 9) & 3],
  gappy: (i) => (noise(i) & 0x300 ? NaN : noise(i) >> 10),
  'nearly empty': (i) => (i % 9973 === 77 ? i : NaN),
};

const longArrays = fc.record({
  type: fc.oneof(fc.constant(Float64Array), fc.constantFrom(...TYPES)),
  length: fc.oneof(
    fc.integer({ min: 16, max: 3000 }),
    fc.integer({ min: 16380, max: 16390 }),
    fc.integer({ min: 17000, max: 140000 }),
  ),
  inPlace: fc.boolean(),
  offset: fc.nat(3),
});

test.each(Object.entries(SHAPES))(
  'each kernel equals its plain loop on long %s data, copied or in place',
  (_, shape) => {
    const property = fc.property(longArrays, fc.nat(100), ({ type, length, inPlace, offset }, percent) => {
      const values = (inPlace ? bf.allocate(type, 1 << 20) : new type(length + offset)).subarray(
        offset,
        offset + length,
      );
      for (let i = 0; i < length; i++) values[i] = shape(i, length);
      const both = (run) => [run(simdKernels), run(plainKernels)];
      const [fast, slow] = both((kernels) => [
        kernels.count(values),
        kernels.total(values, true, true),
        kernels.total(values, false, false)[1],
        [true, false].map((flag) => [kernels.extreme(values, flag), kernels.some(values, flag)]),
        kernels.select(values, [0, 0.5, percent / 100, 1]),
      ]);
      expect(fast).toEqual(slow);
      const [sums, plainSums] = both((kernels) => {
        const [count, , squares] = kernels.deviations(values, 0.5);
        const [, second, , fourth] = kernels.powers(values, 0.5);
        const [pairs, , , , yy] = kernels.pairs(values.subarray(1), values.subarray(0, -1), 0, 0.5);
        return [count, squares, second, fourth, pairs, yy];
      });
      assertModel(
        () => sums,
        plainSums.map((value) => ({ value, slack: 1e-11 * value })),
      );
    });
    fc.assert(property, { numRuns: 14 });
  },
);

test('a long sum of the largest integers is exact', () => {
  const values = Array.from({ length: 200_001 }, (_, i) => (i % 3 ? 1 : -1) * (2 ** 53 - 1 - (noise(i) & 1023)));
  expect(bf.series(values).sum()).toBe(Number(values.reduce((sum, value) => sum + BigInt(value), 0n)));
});

test('a sum of integers of any size is exact, however they cancel', () => {
  const integer = fc.oneof(
    fc.integer(),
    fc.maxSafeInteger(),
    fc.constantFrom(1, -1, 2 ** 51 + 1, 1 - 2 ** 53, 2 ** 53 - 2),
  );
  const placed = fc.array(fc.tuple(fc.nat(47), integer), { maxLength: 6 });
  const property = fc.property(placed, fc.boolean(), (pairs, mirrored) => {
    const values = new Float64Array(64).fill(1);
    for (const [at, value] of pairs) values[at] = value;
    if (mirrored) for (const [at, value] of pairs) values[at + 4] = -value;
    expect(simdKernels.total(values, true, false)[1]).toBe(
      Number(values.reduce((sum, value) => sum + BigInt(value), 0n)),
    );
  });
  fc.assert(property, { numRuns: 3000 });
});

test('a sum of durations keeps their fractions of a millisecond', () => {
  expect(bf.series(Array(100).fill(0.25), { dtype: 'timedelta' }).sum()).toBe(25);
});

test('long float sums do not drift, and a constant has no spread', () => {
  const tenths = new Float32Array(3e6).fill(0.1);
  expect(Math.abs(bf.bn.nanmean(tenths) / tenths[0] - 1)).toBeLessThan(1e-15);
  const doubles = bf.series(new Float64Array(3e6).fill(0.1));
  expect(Math.abs(doubles.sum() / 3e5 - 1)).toBeLessThan(2e-15);
  expect(doubles.std()).toBe(0);
});

test('rows across several tiles equal the plain sweep', () => {
  const columns = Object.fromEntries(
    TYPES.concat(TYPES).map((type, c) => [
      `c${c}`,
      type.from({ length: 9001 }, (_, i) => (i % 17 === c ? NaN : noise(i + c) >> 25)),
    ]),
  );
  for (const name of ['sum', 'mean', 'max', 'idxmin', 'all']) {
    const [fast, slow] = [bf, plain].map((engine) => engine.frame(columns)[name]({ axis: 1 }));
    expect(fast.equals(slow)).toBe(true);
  }
});

test.each([3, 30])('rows of %i columns equal the plain sweep in every fold', (width) => {
  const column = (c) => new Float64Array(8300).map((_, i) => (i % 31 === c ? NaN : (noise(i + c) >> 28) / 4));
  const df = bf.frame(Object.fromEntries(Array.from({ length: width }, (_, c) => [`c${c}`, column(c)])));
  for (const part of [df.slice(1, width > 3 ? 500 : 8300), df.slice(7, 108).select(df.columns.toReversed())]) {
    for (const name of ['count', 'sum', 'prod', 'mean', 'std', 'sem', 'min', 'idxmax', 'any']) {
      const [fast, slow] = [true, false].map((useBottleneck) => part[name]({ axis: 1, useBottleneck }).toArray());
      expect(
        fast.findIndex((value, row) => value !== slow[row] && !(Math.abs(value - slow[row]) < 1e-14)),
        name,
      ).toBe(-1);
    }
  }
});

test.each(['var', 'std', 'sem'])(
  'the %s of a row whose squares overflow is infinite, as on the plain sweep',
  (name) => {
    const column = (scale) => new Float64Array(40).map((_, i) => (i === 0 ? Infinity : scale * i));
    const df = bf.frame({ a: column(1.1e200), b: column(-7e250), c: column(3.3e180) });
    for (const useBottleneck of [true, false])
      expect(df[name]({ axis: 1, useBottleneck }).toArray()).toEqual([NaN, ...Array(39).fill(Infinity)]);
  },
);

test('rows go to a kernel for the reductions that have one, and else to the sweep', () => {
  const df = bf.frame(
    Object.fromEntries([0, 1, 2, 3].map((c) => [c, new Float64Array(40).map((_, i) => noise(4 * i + c))])),
  );
  const swept = ['skew', 'kurt', 'size', 'quantile'];
  for (const name of [...swept, 'idxmin', 'idxmax', 'argmin', 'count', 'prod', 'sem', 'median', 'all'])
    expect(df.explain(name, { axis: 1 })[0].accelerated, name).toBe(!swept.includes(name));
});

test('a row of integers with a zero has the product 0, even after an overflow', () => {
  const columns = Array.from({ length: 30 }, (_, c) => [`c${c}`, Array(20).fill(c < 29 ? -(2 ** 50) : 0)]);
  expect(bf.frame(Object.fromEntries(columns)).prod({ axis: 1 }).toArray()).toEqual(Array(20).fill(0));
});

test('a long product is taken in order', () => {
  const values = new Float64Array(40_003).map((_, i) => (i % 11 ? 1 + noise(i) / 2 ** 36 : NaN));
  expect(bf.series(values).prod()).toBe(values.reduce((product, value) => product * (value || 1), 1));
});

test('running values equal those of the plain loop to the last bit, down and across', () => {
  const shapes = [...Object.values(SHAPES), (i) => (i % 7 ? 1 + noise(i) / 3e10 : NaN), (i) => (i % 3 ? 0 : -0)];
  const column = fc.tuple(fc.constantFrom(Float64Array, Float64Array, ...TYPES), fc.constantFrom(...shapes));
  const property = fc.property(
    fc.array(column, { minLength: 1, maxLength: 3 }),
    fc.constantFrom(16, 17, 8192, 16_387),
    fc.constantFrom('cumsum', 'cumprod', 'cummin', 'cummax'),
    fc.constantFrom(0, 1),
    (columns, length, name, axis) => {
      const arrays = columns.map(([type, shape], c) => [`c${c}`, new type(length).map((_, i) => shape(i + c, length))]);
      const df = bf.frame(Object.fromEntries(arrays));
      const [fast, slow] = [true, false].map((useBottleneck) => df[name]({ axis, useBottleneck }));
      expect(fast.dtypes).toEqual(slow.dtypes);
      const [got, wanted] = [fast, slow].map((result) => Object.values(result.toColumns()).flat());
      expect(wanted.findIndex((value, i) => !Object.is(value, got[i]))).toBe(-1);
    },
  );
  fc.assert(property);
});

test.each([3, 20_000])('sums of %i groups equal the plain sweep', (size) => {
  const groups = {
    ids: Int32Array.from({ length: 30_001 }, (_, i) => ((noise(i) >>> 4) % (size + 1)) - 1),
    firsts: new Int32Array(size),
  };
  const whole = Array.from(groups.ids, (_, i) => (i % 7 ? noise(i) * 2 ** 21 + 1 : null));
  for (const values of [
    whole,
    ...TYPES.map((type) => type.from(groups.ids, (_, i) => (i % 7 ? noise(i) >> 9 : NaN))),
  ]) {
    for (const name of ['sum', 'mean']) {
      const [fast, slow] = [bf, plain].map((engine) =>
        makeSeries(plain, engine.registry.reducers.get(name).reduceGroups(engine.series(values), groups)),
      );
      expect(fast.equals(slow)).toBe(true);
    }
  }
});

test('a long dictionary or float16 column equals the dense one', () => {
  const dense = bf.frame({
    a: Float32Array.from({ length: 20_000 }, (_, i) => (i % 9 ? noise(i) >> 24 : NaN)),
    b: Float32Array.from({ length: 20_000 }, (_, i) => i % 50),
  });
  for (const stored of [dense.asStorage('dictionary'), dense.astype('float16')]) {
    expect(stored.describe().drop('a').toColumns()).toEqual(dense.describe().drop('a').toColumns());
    for (const name of ['sum', 'idxmax', 'median']) expect(stored[name]().toArray()).toEqual(dense[name]().toArray());
  }
});

test.each(TYPES.flatMap((type) => [7, 700].map((size) => [type.name, size, type])))(
  'a long dictionary of %s with %i values is decoded as it was',
  (_, size, type) => {
    const values = new type(33_003).map((_, i) => ((noise(i) >>> 8) % size) - 3);
    const { column } = bf.series(values).asStorage('dictionary');
    expect(simd.decode(column).findIndex((value, i) => value !== values[i])).toBe(-1);
  },
);

test('corr and cov on the kernels equal the plain loops', () => {
  const column = moderateCases(NUMBER_DTYPES, { length: 37 });
  const property = fc.property(column, column, (x, y) => {
    const [fast, slow] = [bf, plain].map((engine) => buildSeries(engine, x).corr(buildSeries(engine, y)));
    assertModel(() => [fast], [{ value: slow, slack: 1e-12 }]);
  });
  fc.assert(property);
});

describe('the switch', () => {
  const long = new Float64Array(2e5).map((_, i) => i);
  const sum = (2e5 * (2e5 - 1)) / 2;

  test('explain says which kernel runs, and why', () => {
    expect(bf.series(long).explain('sum')).toEqual({
      kernel: 'simd.total',
      accelerated: true,
      reason: 'the Float64Array is read in place',
    });
    expect(bf.series(long.slice(0, 99)).explain('std')).toMatchObject({
      kernel: 'simd.deviations',
      reason: expect.stringContaining('copied'),
    });
    expect(bf.series([1, 2]).explain('max')).toMatchObject({
      kernel: 'plain.extreme',
      reason: expect.stringContaining('fewer'),
    });
    expect(bf.series([1n]).explain('sum').reason).toContain('bigint64');
    expect(plain.series(long).explain('median')).toMatchObject({ kernel: 'plain.select', accelerated: false });
    expect(bf.frame({ long }).explain('mean', { axis: 1 }).long.kernel).toBe('simd.rows');
  });

  test('useBottleneck: false keeps an engine or a call off the kernels', () => {
    const total = vi.spyOn(simdKernels, 'total');
    const off = createEngine(nanops(), bottleneck({ useBottleneck: false }));
    const options = { useBottleneck: false };
    expect([
      off.series(long).sum(),
      off.bn.nansum(long),
      bf.series(long).sum(options),
      bf.bn.nansum(long, options),
    ]).toEqual([sum, sum, sum, sum]);
    expect([off.series(long).explain('sum').reason, bf.series(long).explain('sum', options).reason]).toEqual(
      Array(2).fill('useBottleneck is false'),
    );
    expect(total).not.toHaveBeenCalled();
    bf.series(long).sum();
    expect(total).toHaveBeenCalledOnce();
    total.mockRestore();
  });

  test('once the budget of memories is spent, blocks are copied', () => {
    const kept = bf.series(long);
    const spent = createEngine(nanops(), bottleneck({ maxMemories: 1 })).series(long);
    expect([spent.sum(), kept.sum()]).toEqual([sum, sum]);
    expect(spent.explain('sum').reason).toContain('copied');
  });

  test('everything works without WebAssembly', async () => {
    vi.resetModules();
    vi.stubGlobal('WebAssembly', undefined);
    try {
      const bare = createEngine(nanops(), (await import('../src/index.ts')).bottleneck());
      expect([
        bare.series(long).sum(),
        bare.bn.nanmedian(long),
        bare.bn.anynan(long),
        bare.bn.ss(long.slice(0, 20)),
      ]).toEqual([sum, 99999.5, false, 2470]);
      expect(bare.series(long).explain('sum').reason).toContain('WebAssembly');
    } finally {
      vi.unstubAllGlobals();
    }
  });
});

test.each([1, 2, 5, 16, 40, 41])('row quantiles, sums and means of %i columns equal the plain sweep', (width) => {
  const rows = 8200;
  const cell = (row, column) =>
    [NaN, NaN, Infinity][(row * 7 + column * column) % 23] ?? ((row * 31 + column * 17) % 101) / 4;
  const columns = Array.from({ length: width }, (_, column) => [
    `c${column}`,
    new Float64Array(rows).map((_, row) => cell(row, column)),
  ]);
  const df = createEngine(nanops(), bottleneck()).frame(Object.fromEntries(columns)).slice(1);
  for (const [name, options] of [
    ['median', {}],
    ['median', { skipna: false }],
    ['sum', { minCount: 2 }],
    ['mean', {}],
    ['quantile', { interpolation: 'higher' }],
  ]) {
    const [fast, slow] = [true, false].map((useBottleneck) =>
      df[name](...(name === 'quantile' ? [0.3] : []), { ...options, axis: 1, useBottleneck }).toArray(),
    );
    expect(
      fast.findIndex((value, row) => !Object.is(value, slow[row])),
      name,
    ).toBe(-1);
  }
});
