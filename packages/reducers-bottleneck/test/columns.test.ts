import { createEngine } from '@blockframe/core';
import type { Series } from '@blockframe/core';
import {
  columnFromValues,
  distinctValues,
  makeColumn,
  makeText,
  sortNumbers,
  sortOrder,
  takeColumn,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import { nanops } from '@blockframe/nanops';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bottleneck } from '../src/index.ts';
import { columnKernels } from '../src/kernels/columns.ts';

const fast = createEngine(nanops(), bottleneck());
const plain = createEngine(nanops());

/** Seeded numbers in [0, 1). */
function randomSource(seed: number) {
  let state = seed | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

const SPECIALS = [NaN, 0, -0, Infinity, -Infinity, 5e-324, 1.7e308, -1.7e308, 2 ** 53 - 1, 0.5];
const SHAPES: Record<string, (random: () => number, row: number) => number> = {
  even: (random) => 200 * random() - 100,
  few: (random) => Math.floor(40 * random()) - 20,
  whole: (random) => Math.floor(30000 * random()) + 1.7e12,
  wide: (random) => Math.floor(2 ** 53 * (random() - 0.5)),
  skewed: (random) => Math.exp(30 * random()),
  magnitudes: (random) => 10 ** (600 * random() - 300),
  clusters: (random) => Math.floor(5 * random()) + 1e-9 * Math.floor(500 * random()),
  rising: (_, row) => row / 3,
  constant: () => 7,
};

const doubles = (...lengths: number[]) =>
  fc
    .tuple(
      fc.constantFrom(...lengths),
      fc.constantFrom(...Object.keys(SHAPES)),
      fc.subarray(SPECIALS, { maxLength: 3 }),
      fc.constantFrom(0.0005, 0.1),
      fc.noBias(fc.integer()),
    )
    .map(([length, shape, specials, share, seed]) => () => {
      const random = randomSource(seed);
      return new Float64Array(length).map((_, row) =>
        specials.length > 0 && random() < share
          ? specials[Math.floor(random() * specials.length)]
          : SHAPES[shape](random, row),
      );
    });

const arrayTypes = fc.constantFrom(
  Float64Array,
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint8Array,
);

function expectSame(actual: ArrayLike<unknown>, expected: ArrayLike<unknown>) {
  let same = 0;
  while (same < expected.length && Object.is(actual[same], expected[same])) same++;
  expect([same, actual.length]).toEqual([expected.length, expected.length]);
}

function expectSameNumbering(column: Column) {
  const found = columnKernels.distinct(column) ?? columnKernels.distinct(column, 'order');
  if (!found) return 'declined';
  const { ids, firsts } = distinctValues(column);
  expectSame(found.ids, ids);
  expectSame(found.firsts, firsts);
  if (found.order) expectSame(found.order, sortOrder([takeColumn(column, firsts)]));
  return found.shortIds ? 'table' : 'sort';
}

test('the sort kernel gives the order and the keys of the plain sort', () => {
  const cases = [doubles(256, 1001, 9000, 40001, 150003), arrayTypes, fc.boolean(), fc.boolean()] as const;
  const agrees = fc.property(...cases, (make, type, ascending, gapsFirst) => {
    const numbers = new type(make());
    const sorted = columnKernels.sort(numbers, ascending, gapsFirst)!;
    const expected = sortNumbers(numbers, ascending, gapsFirst);
    expectSame(sorted.order, expected.order);
    expectSame(sorted.keys, expected.keys);
  });
  fc.assert(agrees, { numRuns: 60 });
});

test('a bucket too large for the sort kernel is split again', () => {
  const random = randomSource(7);
  const numbers = new Float64Array(200000).map((_, row) => (row % 5 ? random() : 1e9 * random()));
  expectSame(columnKernels.sort(numbers, true, false)!.order, sortNumbers(numbers).order);
});

test('numbers are numbered as the plain loops number them', () => {
  const ways = new Set<string>();
  const agrees = fc.property(doubles(2048, 5003, 70001), arrayTypes, (make, type) => {
    ways.add(expectSameNumbering(makeColumn({ dtype: 'float64', values: new type(make()) })));
  });
  fc.assert(agrees, { numRuns: 100 });
  expect([...ways].sort()).toEqual(['declined', 'sort', 'table']);
});

test('a key that the sample missed is never taken for another', () => {
  for (const stray of [-32769, -32768, -32767, 32766, 32767, 32768, 65536, 2 ** 32, 2 ** 52, 1e-300, Infinity]) {
    const values = new Float64Array(3000);
    values.set([NaN, stray, stray - 1], 1);
    expectSameNumbering(makeColumn({ dtype: 'float64', values }));
  }
});

test('text is numbered as the plain loops number it, in any number of chunks', () => {
  const stems = fc.array(fc.string({ unit: fc.constantFrom('a', '\0', 'é'), maxLength: 70, size: 'max' }), {
    minLength: 1,
  });
  const agrees = fc.property(stems, fc.constantFrom(1, 30, 1000), fc.noBias(fc.integer()), (list, endings, seed) => {
    const random = randomSource(seed);
    const pick = (count: number) => Math.floor(random() * count);
    const chunk = () =>
      columnFromValues(Array.from({ length: 2100 }, () => list[pick(list.length)] + (pick(endings) || '')))
        .values as Text;
    const values = makeText([...chunk().chunks, ...chunk().chunks]);
    expect(expectSameNumbering(makeColumn({ dtype: 'string', values }))).toBe('table');
  });
  fc.assert(agrees, { numRuns: 30 });
});

test('text that is too varied or too long for the kernel is sorted, or left to the plain loops', () => {
  const texts = (length: number, text: (row: number) => string) =>
    columnFromValues(Array.from({ length }, (_, row) => text(row)));
  expect(expectSameNumbering(texts(32767, String))).toBe('table');
  expect(expectSameNumbering(texts(32768, String))).toBe('sort');
  expect(expectSameNumbering(texts(3000, (row) => String(row).padEnd(1000)))).toBe('declined');
  expect(expectSameNumbering(texts(3000, (row) => (row === 9 ? 'x'.repeat(200000) : '')))).toBe('declined');
});

const OPERATIONS = [
  'add',
  'sub',
  'mul',
  'div',
  'mod',
  'pow',
  'eq',
  'ne',
  'lt',
  'le',
  'gt',
  'ge',
  'fillna',
  'isna',
  'notna',
  'abs',
] as const;

test.each(OPERATIONS)('%s on the kernels equals the plain loop', (name) => {
  const others = fc.oneof(fc.constantFrom(2, 2, -7, 0, 0.5, NaN, 2 ** 52), doubles(140001));
  const agrees = fc.property(
    doubles(257, 1920, 3841, 140001),
    arrayTypes,
    fc.boolean(),
    others,
    (make, type, whole, other) => {
      const toWhole = (value: number) => (Math.abs(value) < 2 ** 53 ? Math.round(value) : NaN);
      const left = whole ? make().map(toWhole) : new type(make());
      const right = typeof other === 'number' ? other : other().subarray(0, left.length);
      const [actual, expected] = [fast, plain].map((engine) => {
        const build = (values: typeof left) =>
          (whole ? engine.series(values.map(toWhole)).astype('int64') : engine.series(values)) as Series;
        return build(left)[name as 'add'](typeof right === 'number' ? right : build(right));
      });
      expect(actual.dtype).toBe(expected.dtype);
      expectSame(actual.toArray(), expected.toArray());
    },
  );
  fc.assert(agrees, { numRuns: 8 });
});

test('rounding, and a column combined with itself or with one in another storage, equal the plain loops', () => {
  const storages = fc.constantFrom('dense', 'sparse', 'dictionary');
  const cases = [doubles(128, 135, 3841), arrayTypes, storages, fc.constantFrom(-1, 0, 2, 15, 400)] as const;
  const agrees = fc.property(...cases, (make, type, storage, decimals) => {
    const [actual, expected] = [fast, plain].map((engine) => {
      const own = engine.series(new type(make())) as Series;
      const other = own.asStorage(storage);
      const reversed = engine.series(new type(make().reverse())).asStorage(storage) as Series;
      const results = [own.round(decimals), own.mul(own), own.ne(own), other.isna(), other.gt(0), other.le(reversed)];
      return [own.equals(other), own.equals(reversed), ...results.flatMap((result) => result.toArray())];
    });
    expectSame(actual, expected);
  });
  fc.assert(agrees, { numRuns: 60 });
});

test('casts on the kernels give the values, or the error, of the plain loop', () => {
  const targets = fc.constantFrom('int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32');
  const edges = fc.constantFrom(
    -0,
    0.5,
    -1,
    127,
    128,
    -129,
    255,
    65535,
    65536,
    -(2 ** 31),
    2 ** 31,
    2 ** 32 - 1,
    2 ** 32,
    NaN,
  );
  const agrees = fc.property(targets, edges, fc.constantFrom(257, 3840), fc.boolean(), (target, edge, length, last) => {
    const values = new Float64Array(length).map((_, row) => row % 100);
    values[last ? length - 1 : 3] = edge;
    const [actual, expected] = [fast, plain].map((engine) => {
      try {
        return (engine.series(values) as Series).astype(target).toArray();
      } catch (error) {
        return [String(error)];
      }
    });
    expectSame(actual, expected);
  });
  fc.assert(agrees, { numRuns: 200 });
});

test('keys that are read where they lie are numbered as the plain loops number them', () => {
  const agrees = fc.property(doubles(140001), (make) => void expectSameNumbering(fast.series(make()).slice(1).column));
  fc.assert(agrees, { numRuns: 15 });
  const keys = fast.series(new Float64Array(140001).map((_, row) => (row % 7 ? (row * row) % 997 : NaN)));
  expect(expectSameNumbering(keys.column)).toBe('table');
});

test('many evenly spread keys are numbered by sorting', () => {
  const random = randomSource(3);
  const values = new Float64Array(270000).map((_, row) => (row % 9 ? Math.floor(2 ** 26 * random()) : NaN));
  const column = makeColumn({ dtype: 'int64', values });
  expect(columnKernels.distinct(column)?.order).toBeDefined();
  expectSameNumbering(column);
});
