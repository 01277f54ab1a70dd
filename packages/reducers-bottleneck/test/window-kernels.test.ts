import { createEngine } from '@blockframe/core';
import { nanops } from '@blockframe/nanops';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { bottleneck } from '../src/index.ts';
import { columnKernels } from '../src/kernels/columns.ts';

const bf = createEngine(nanops(), bottleneck());
const plain = createEngine(nanops(), bottleneck({ useBottleneck: false }));

const SHAPES = {
  scattered: (random) => (random() - 0.5) * 2 ** 20,
  fewValued: (random) => Math.floor(random() * 4) - 1,
  rising: (_, row) => row,
  falling: (_, row) => -row,
  nearlyEqual: (random) => 1e9 + Math.floor(random() * 1000) / 1024,
  infinite: (random) => [-Infinity, Infinity, -Infinity, 1][Math.floor(random() * 4)],
  spiky: (random) => (random() < 0.002 ? Infinity : Math.floor(random() * 100)),
};

/** Lengths from within one block to several rounds of a kernel; gaps that are absent, rare, common or in long runs. */
const arrays = (lengths) =>
  fc
    .record({
      type: fc.constantFrom(Float64Array, Float64Array, Float32Array, Int32Array, Uint32Array, Int16Array),
      length: fc.constantFrom(...lengths),
      shape: fc.constantFrom(...Object.keys(SHAPES)),
      gaps: fc.constantFrom(0, 0.001, 0.1, 0.6, 0.97),
      run: fc.constantFrom(1, 1, 150),
      seed: fc.nat(),
    })
    .map(({ type, length, shape, gaps, run, seed }) => {
      const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
      const values = new type(length + 1).subarray(1);
      for (let row = 0, isGap = false; row < length; row++) {
        if (row % run === 0) isGap = random() < gaps;
        values[row] = isGap ? NaN : SHAPES[shape](random, row);
      }
      return values;
    });

function expectAlike(got, wanted, tolerance = 0) {
  const differs = (value, row) =>
    !(value === got[row] || Object.is(value, got[row]) || Math.abs(got[row] / value - 1) <= tolerance);
  const row = wanted.findIndex(differs);
  expect({ length: got.length, row, value: got[row] }).toEqual({ length: wanted.length, row: -1, value: wanted[row] });
}

const MOVES = Object.keys(bf.bn).filter((name) => name.startsWith('move'));
const toleranceOf = (name) => (/Sum|Mean|Var|Std|Rank/.test(name) ? 1e-7 : 0);

it.each(MOVES)('%s gives the answers of its plain loop', (name) =>
  fc.assert(
    fc.property(
      arrays([5, 101, 300, 1001, 2500, 17_003]),
      fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 13, max: 300 }), fc.constantFrom(1000, 1025)),
      fc.constantFrom(0, 0, 0.3, 0.9, 1),
      fc.nat(2),
      (values, longest, share, ddof) => {
        const window = Math.min(longest, values.length);
        const options = { window, minCount: Math.ceil(share * window) || 1, ...(/Var|Std/.test(name) && { ddof }) };
        expectAlike(bf.bn[name](values, options), plain.bn[name](values, options), toleranceOf(name));
      },
    ),
    { numRuns: 80 },
  ),
);

it.each(MOVES)('%s has room for the longest windows', (name) =>
  fc.assert(
    fc.property(arrays([140_001]), fc.nat(1), (values, less) => {
      const options = { window: (/Median|Rank/.test(name) ? 511 : 16_384) - less, minCount: 3 };
      expectAlike(bf.bn[name](values, options), plain.bn[name](values, options), toleranceOf(name));
    }),
    { numRuns: 2 },
  ),
);

it.each(['sum', 'mean', 'var', 'std'])('an expanding %s gives the answers of its plain loop', (name) =>
  fc.assert(
    fc.property(arrays([1, 2, 101, 33_001]), fc.constantFrom(0, 1, 50), (values, minPeriods) => {
      const [got, wanted] = [bf, plain].map(({ series }) => series(values).expanding({ minPeriods })[name]().toArray());
      expectAlike(got, wanted, 1e-9);
    }),
    { numRuns: 40 },
  ),
);

it('keeps small values in an expanding sum from which a large one cancels', () => {
  for (const values of [
    [1e17, 1, -1e17, 1],
    [1e17, 1, 1, -1e17],
  ])
    expect(bf.series(Float64Array.from(values)).expanding().sum().get(-1)).toBe(2);
});

it.each(['diff', 'pctChange', 'ffill', 'bfill'])('%s gives the values and the dtype of its plain loop', (name) =>
  fc.assert(
    fc.property(arrays([17, 64, 129, 33_001]), fc.constantFrom(-2, 0, 1, 2, 17, 20_000), (values, periods) => {
      const [got, wanted] = [bf, plain].map(({ series }) =>
        series(values)[name](name.endsWith('fill') ? undefined : periods),
      );
      expect(got.dtype).toBe(wanted.dtype);
      expectAlike(got.toArray(), wanted.toArray());
    }),
    { numRuns: 60 },
  ),
);

it.each([
  ['quantile', (engine, values, options) => engine.series(values).rolling(600).quantile(0.3, options)],
  ['median', (engine, values, options) => engine.series(values).expanding().median(options)],
  ['rank', (engine, values, options) => engine.series(values).rolling(600).rank(options)],
  ['bn.moveMedian', (engine, values, options) => engine.bn.moveMedian(values, { window: 600, ...options })],
  ['bn.moveRank', (engine, values, options) => engine.bn.moveRank(values, { window: 600, ...options })],
])('%s over long windows sorts on the kernels only if they are on', (_, call) => {
  const values = new Float64Array(2000).map((_, row) => Math.sin(row));
  const sort = vi.spyOn(columnKernels, 'sort');
  call(bf, values, { useBottleneck: false });
  call(plain, values, {});
  expect(sort).not.toHaveBeenCalled();
  call(bf, values, {});
  expect(sort).toHaveBeenCalled();
  sort.mockRestore();
  expect(() => call(bf, values, { useBottleneck: 'no' })).toThrow(/useBottleneck/);
});
