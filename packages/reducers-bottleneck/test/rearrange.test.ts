import { createEngine } from '@blockframe/core';
import { nanops } from '@blockframe/nanops';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { bn, bottleneck } from '../src/index.ts';
import { scratchMachine } from '../src/kernels/module.ts';

const bf = createEngine(nanops(), bottleneck());
const plain = createEngine(nanops(), bottleneck({ useBottleneck: false }));

const TYPES = [Float64Array, Float32Array, Int32Array, Uint32Array, Int16Array, Uint16Array, Int8Array, Uint8Array];
const SPECIAL = [NaN, NaN, 0, -0, 7, Infinity, -Infinity, -1];

/** Lengths around a vector, a word of bits and a chunk; values all different, or often special. */
const arrays = fc
  .tuple(
    fc.constantFrom(...TYPES),
    fc.constantFrom(16, 17, 63, 65, 1281, 4097, 16_384, 33_000, 140_000),
    fc.constantFrom(0, 0.1, 0.9),
    fc.nat(),
  )
  .map(([type, length, special, seed]) => {
    const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
    const values = new type(length + 1).subarray(1);
    for (let i = 0; i < length; i++)
      values[i] = random() < special ? SPECIAL[Math.floor(random() * 8)] : (random() - 0.5) * 2 ** 32;
    return values;
  });

const firstDifference = (got, wanted) => wanted.findIndex((value, i) => !Object.is(value, got[i]));
const isAtMost = (a, b) => a <= b || b !== b;

function expectPartitioned(got, values, kth) {
  expect(firstDifference(got.toSorted(), values.toSorted())).toBe(-1);
  expect(got.findIndex((value, i) => !(i < kth ? isAtMost(value, got[kth]) : isAtMost(got[kth], value)))).toBe(-1);
}

it('partitions, pushes and replaces every type of array, with the kernels on and off', () =>
  fc.assert(
    fc.property(
      arrays,
      fc.nat(),
      fc.constantFrom(NaN, 7, 0, -1, 0.5, 2 ** 32 - 1),
      fc.constantFrom(bn, bn, plain.bn),
      (values, pick, old, api) => {
        const kth = pick % values.length;
        expectPartitioned(api.partition(values, { kth }), values, kth);
        const rows = api.argpartition(values, { kth });
        expect(rows.toSorted().findIndex((row, i) => row !== i)).toBe(-1);
        expectPartitioned(
          values.map((_, i) => values[rows[i]]),
          values,
          kth,
        );
        let last = NaN;
        expect(
          firstDifference(
            api.push(values),
            values.map((value) => (value === value ? (last = value) : last)),
          ),
        ).toBe(-1);
        const replaced = values.map((value) => (value === old || Object.is(value, old) ? 3 : value));
        expect(firstDifference(api.replace(values, { old, new: 3 }), replaced)).toBe(-1);
      },
    ),
    { numRuns: 100 },
  ));

it('reads a large block in place and leaves it as it was', () => {
  const values = Float64Array.from({ length: 2 ** 17 + 3 }, (_, i) => (i % 4096 < 2 ? NaN : Math.sin(i)));
  const s = bf.series(values);
  expect(s.explain('sum').reason).toMatch(/in place/);
  expect(firstDifference(s.ffill().toArray(), plain.bn.push(values))).toBe(-1);
  expectPartitioned(Float64Array.from(bn.partition(s, { kth: 999 })), values, 999);
  expect(firstDifference(s.toArray(), values)).toBe(-1);
});

it('partitions each row of a frame', () => {
  const df = bf.frame({ a: [3, 1], b: [null, 0], c: [2, 5] });
  expect(bn.partition(df, { kth: 1, axis: 1 }).toColumns()).toEqual({ a: [2, 0], b: [3, 1], c: [NaN, 5] });
  expect(bn.argpartition(df, { kth: 1, axis: 'columns' }).toColumns()).toEqual({ a: [2, 1], b: [0, 0], c: [1, 2] });
});

it('never changes or shares a Buffer', () => {
  const bytes = Buffer.from([3, 1, 2]);
  bn.partition(bytes, { kth: 1 });
  bn.argpartition(bytes, { kth: 1 });
  bn.replace(bytes, { old: 1, new: 9 });
  bn.push(bytes).fill(0);
  expect([...bytes]).toEqual([3, 1, 2]);
});

it('does not take a double for a bigint that rounds to it', () => {
  expect(bn.replace(Float64Array.of(2 ** 53), { old: 2n ** 53n + 1n, new: 0 })[0]).toBe(2 ** 53);
});

it('starts no kernel with useBottleneck false, in the plugin or in the call', () => {
  const values = Float64Array.from({ length: 100 }, (_, i) => (i % 9 ? i : NaN));
  const calls = [
    ({ bn }, options) => bn.push(values, options),
    ({ bn }, options) => bn.replace(values, { old: NaN, new: 0, ...options }),
    ({ bn }, options) => bn.partition(values, { kth: 5, ...options }),
    ({ bn }, options) => bn.argpartition(values, { kth: 5, ...options }),
    ({ bn }, options) => bn.moveMean(values, { window: 5, ...options }),
    ({ series }, options) => series(values).rolling(5).std(options),
    ({ series }, options) => series(values).rolling(5).count(options),
  ];
  // Every kernel starts with a copy into the scratch memory.
  const { doubles, views } = scratchMachine();
  const copies = [doubles, ...views].map((view) => vi.spyOn(view, 'set'));
  const usesKernel = (call) => {
    for (const copy of copies) copy.mockClear();
    call();
    return copies.some((copy) => copy.mock.calls.length > 0);
  };
  for (const call of calls) {
    const ways = [() => call(bf, {}), () => call(plain, {}), () => call(bf, { useBottleneck: false })];
    expect(ways.map(usesKernel), String(call)).toEqual([true, false, false]);
  }
  expect([bf, plain].map(({ series }) => usesKernel(() => series(values).ffill()))).toEqual([true, false]);
  vi.restoreAllMocks();
});
