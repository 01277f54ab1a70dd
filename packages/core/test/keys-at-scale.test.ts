import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnFromValues, columnToArray, groupRows, makeColumn, makeText, sortOrder, takeColumn } from '../src/kit.ts';
import type { Text } from '../src/kit.ts';

// Each shape turns a uniform number and a row into a key, and steers to another branch of the sort or the numbering.
const SHAPES: Record<string, (u: number, row: number) => number | bigint | string> = {
  uniform: (u) => u - 0.5,
  fewIntegers: (u) => Math.floor(u * 50) - 20,
  rareOutliers: (u, row) => (row % 997 === 500 ? 1e4 + row : Math.floor(u * 9)),
  lateFraction: (u, row) => (row === 1101 ? 1e-20 : Math.floor(u * 9) - 5),
  beyondSafe: (u) => 2 ** 53 - 8 + Math.floor(u * 30),
  everyMagnitude: (u, row) => (row % 2 ? -1 : 1) * 10 ** (616 * u - 308),
  denormal: (u) => Math.floor(u * 500) * Number.MIN_VALUE,
  extremes: (u) => [Infinity, -Infinity, Number.MAX_VALUE, -Number.MAX_VALUE, 0, -0, u][Math.floor(u * 7)],
  neighbours: (u, row) => (row === 3 ? 1e300 : 1 + Math.floor(u * 900) * Number.EPSILON),
  bigints: (u, row) => BigInt(Math.floor(u * 8) - 4) * 2n ** 60n + BigInt(row % 301) * 2n ** 24n,
  unsigned: (u, row) => BigInt(Math.floor(u * 16)) * 2n ** 60n + BigInt(row % 301),
  shortText: (u) => Math.floor(u * 3000).toString(36) + '\0'.repeat(Math.floor(u * 1e6) % 3),
  sharedEnds: (u) => `https://example.org/é/${Math.floor(u * 800)}/index.html`,
};

const keysOf = (length: number) =>
  fc
    .tuple(fc.constantFrom(...Object.keys(SHAPES)), fc.integer({ min: 1, max: 1e9 }), fc.boolean())
    .map(([shape, seed, gaps]) => {
      const next = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
      return Array.from({ length }, (_, row) => (gaps && next() < 0.1 ? null : SHAPES[shape](next(), row)));
    });
const tables = fc
  .constantFrom(40, 300, 2500)
  .chain((length) => fc.array(keysOf(length), { minLength: 1, maxLength: 2 }));

function modelOrder(keys: unknown[][], ascending: boolean, gapsFirst: boolean) {
  const compare = (a: unknown, b: unknown) => {
    if (a === null || b === null) return (+(a === null) - +(b === null)) * (gapsFirst ? -1 : 1);
    return (a! < b! ? -1 : +(a! > b!)) * (ascending ? 1 : -1);
  };
  return keys[0].map((_, row) => row).sort((a, b) => keys.reduce((sign, key) => sign || compare(key[a], key[b]), 0));
}

test('long columns sort as a stable comparison sort does', () => {
  fc.assert(
    fc.property(tables, fc.boolean(), fc.boolean(), (keys, ascending, gapsFirst) => {
      const columns = keys.map((key) => columnFromValues(key));
      const order = sortOrder(columns, { ascending, naPosition: gapsFirst ? 'first' : 'last' });
      expect(order.join()).toBe(modelOrder(keys, ascending, gapsFirst).join());
    }),
    { numRuns: 200 },
  );
});

test('a bucket too large for the cache is split again', () => {
  const key = Array.from({ length: 40_000 }, (_, row) => SHAPES.everyMagnitude(((row * 7919) % 40_000) / 40_000, row));
  expect(sortOrder([columnFromValues(key)]).join()).toBe(modelOrder([key], true, false).join());
});

test('long columns are numbered as a Map numbers them', () => {
  fc.assert(
    fc.property(tables, fc.boolean(), (keys, dropna) => {
      const seen = new Map<string, number>();
      const expected = keys[0].map((_, row) => {
        if (dropna && keys.some((key) => key[row] === null)) return -1;
        const name = keys.map((key) => `${typeof key[row]}${key[row]}`).join('|');
        return seen.get(name) ?? seen.set(name, seen.size).size - 1;
      });
      const columns = keys.map((key) => columnFromValues(key));
      expect(groupRows(columns, { dropna }).ids.join()).toBe(expected.join());
    }),
    { numRuns: 200 },
  );
});

test('text is equal across chunks, and is taken from them', () => {
  const words = ['a long shared value', 'b', '', 'a long shaRed value'];
  const chunks = [words, [...words].reverse()].flatMap((part) => (columnFromValues(part).values as Text).chunks);
  const column = makeColumn({ dtype: 'string', values: makeText(chunks) });
  expect([...groupRows([column]).ids]).toEqual([0, 1, 2, 3, 3, 2, 1, 0]);
  expect(columnToArray(takeColumn(column, Int32Array.of(7, 1)))).toEqual(words.slice(0, 2));
});

test('text and bigints that seldom repeat sort stably, in either direction', () => {
  const makers: ((hash: number) => string | bigint)[] = [
    (hash) => hash.toString(36),
    (hash) => `${'shared start '.repeat(3)}${'\0é'.repeat(hash % 3)}${hash}`,
    (hash) => (BigInt(hash % 5) - 2n) * 2n ** 60n + BigInt(hash),
  ];
  for (const make of makers) {
    const values = Array.from({ length: 33000 }, (_, row) => make(row % 300 ? Math.imul(row, 0x9e3779b1) >>> 1 : 7));
    for (const sign of [1, -1]) {
      const expected = [...values.keys()].sort(
        (a, b) => sign * (values[a] < values[b] ? -1 : +(values[a] > values[b])),
      );
      expect(sortOrder([columnFromValues(values)], { ascending: sign > 0 }).join()).toBe(expected.join());
    }
  }
});
