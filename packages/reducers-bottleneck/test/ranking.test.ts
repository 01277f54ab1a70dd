import { createEngine } from '@blockframe/core';
import { nanops } from '@blockframe/nanops';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { bn, bottleneck } from '../src/index.ts';
import { sortingMachine } from '../src/kernels/sorting.ts';

const bf = createEngine(nanops(), bottleneck());
const plain = createEngine(nanops(), bottleneck({ useBottleneck: false }));

/** Each turns a random fraction into a value: even, tied, skewed, clustered, infinite or out of range. */
const SHAPES = [
  (u) => 200 * u - 100,
  (u, length) => Math.floor((u * length) / 10),
  (u) => Math.floor(3 * u) * (u < 0.1 ? -1 : 1),
  (u) => Math.exp(12 * u),
  (u) => 2 ** (1000 * u),
  (u) => (u < 0.001 ? 1e9 : u < 0.7 ? 0 : u),
  (u) => (u < 0.01 ? -Infinity : u > 0.99 ? Infinity : u),
  (u) => (2 * u - 1) * Number.MAX_VALUE,
  (u) => Math.floor(99 * u) * Number.MIN_VALUE,
];

const arraysOf = (lengths) =>
  fc
    .tuple(
      fc.constantFrom(Float64Array, Float64Array, Float32Array, Int32Array, Uint8Array),
      fc.constantFrom(...lengths),
      fc.constantFrom(...SHAPES),
      fc.constantFrom(0, 0, 0.1, 0.1, 1),
      fc.nat(),
    )
    .map(([type, length, shape, gaps, seed]) => {
      const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
      return new type(length).map(() => (random() < gaps ? NaN : shape(random(), length)));
    });

function modelRanks(values, { method = 'average', ascending = true, pct = false }, gapsApart = false) {
  const sorted = values.filter((value) => value === value).sort();
  if (!ascending) sorted.reverse();
  const [lowest, highest] = [new Map(), new Map()];
  sorted.forEach((value, i) => {
    if (!lowest.has(value)) lowest.set(value, i + 1);
    highest.set(value, i + 1);
  });
  let last = sorted.length;
  return Float64Array.from(values, (value) => {
    if (value !== value) return gapsApart ? ++last : NaN;
    const [min, max] = [lowest.get(value), highest.get(value)];
    return { min, max, average: (min + max) / 2 }[method] / (pct ? sorted.length : 1);
  });
}

const expectSame = (got, wanted) => expect(wanted.findIndex((rank, i) => !Object.is(rank, got[i]))).toBe(-1);
const settings = fc.record({
  method: fc.constantFrom('average', 'min', 'max'),
  ascending: fc.boolean(),
  pct: fc.boolean(),
});

it.each([
  [[1, 2, 5, 33, 100, 1001, 9000], 200],
  [[65_535, 65_536, 150_001], 16],
])('ranks %j values however they are spread', (lengths, numRuns) =>
  fc.assert(
    fc.property(arraysOf(lengths), settings, (values, options) => {
      expectSame(bn.rankdata(values), modelRanks(values, {}, true));
      expectSame(bf.series(values).rank(options).toArray(), modelRanks(values, options));
    }),
    { numRuns },
  ),
);

it('ranks the rows of a long frame', () =>
  fc.assert(
    fc.property(arraysOf([9000]), fc.constantFrom(3, 50), settings, (cells, width, options) => {
      const columns = Array.from({ length: width }, (_, i) => [`c${i}`, cells.filter((_, at) => at % width === i)]);
      const ranks = bf.frame(Object.fromEntries(columns)).rank({ ...options, axis: 1 });
      const wanted = ranks
        .toRecords()
        .flatMap((_, row) => [...modelRanks(cells.slice(row * width, (row + 1) * width), options)]);
      expectSame(ranks.toRecords().flatMap(Object.values), wanted);
    }),
    { numRuns: 12 },
  ));

it('ranks on the plain loops with useBottleneck false', () => {
  const values = Float64Array.from({ length: 1000 }, (_, i) => Math.sin(i));
  const copy = vi.spyOn(sortingMachine().doubles, 'set');
  for (const call of [
    ({ bn }, options) => bn.rankdata(values, options),
    ({ bn }, options) => bn.nanrankdata(values, options),
    ({ series }, options) => series(values).rank(options).toArray(),
    ({ series }, options) =>
      series(values)
        .rank({ method: 'first', ...options })
        .toArray(),
  ]) {
    copy.mockClear();
    expectSame(call(plain, {}), modelRanks(values, {}));
    expectSame(call(bf, { useBottleneck: false }), modelRanks(values, {}));
    expect(copy).not.toHaveBeenCalled();
    call(bf, {});
    expect(copy).toHaveBeenCalled();
  }
  copy.mockRestore();
});
