import { createEngine } from '@blockframe/core';
import { columnFromValues, decodeText, makeText, sliceText } from '@blockframe/core/kit';
import type { Text } from '@blockframe/core/kit';
import { nanops } from '@blockframe/nanops';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bottleneck } from '../src/index.ts';
import { compareText, joinText, takeText } from '../src/kernels/text.ts';

const bf = createEngine(nanops(), bottleneck());
const check = (...args) => fc.assert(fc.property(...args), { numRuns: 40 });

/** Few letters, so that values share long beginnings, around the width of a vector. */
const words = fc.array(
  fc.string({ unit: fc.constantFrom('a', 'a', 'a', 'a', 'a', '\0', 'é'), maxLength: 36, size: 'max' }),
  {
    minLength: 1,
  },
);
const lengths = fc.constantFrom(64, 2048, 4500);
const strides = fc.nat(1000);
const listOf = (stems, length, stride) =>
  Array.from({ length }, (_, i) => stems[(i * stride + (i >> 3)) % stems.length]);

/** In two chunks, of which the first does not start at offset 0. */
function textOf(list, cut) {
  const [first, second] = [['pad', ...list.slice(0, cut)], list.slice(cut)].map((part) =>
    part.length > 0 ? (columnFromValues(part).values as Text).chunks : [],
  );
  return sliceText(makeText([...first, ...second]), 1, list.length + 1);
}

const TESTS = {
  lt: (o) => o < 0,
  le: (o) => o <= 0,
  eq: (o) => o === 0,
  ne: (o) => o !== 0,
  ge: (o) => o >= 0,
  gt: (o) => o > 0,
};

test('text is compared and joined row by row, or with one value', () =>
  check(words, lengths, strides, strides, fc.boolean(), (stems, length, stride, cut, one) => {
    const left = listOf(stems, length, stride);
    const right = listOf(stems, one ? 1 : length, cut);
    const sides = [textOf(left, cut), textOf(right, stride)] as const;
    const orders = left.map((value, row) => Buffer.compare(Buffer.from(value), Buffer.from(right[one ? 0 : row])));
    for (const [operator, holds] of Object.entries(TESTS))
      expect(compareText(operator as 'eq', ...sides)!.join('')).toBe(orders.map((order) => +holds(order)).join(''));
    expect(decodeText(joinText(...sides)!)).toEqual(left.map((value, row) => value + right[one ? 0 : row]));
  }));

test('text is taken at rising positions, and at no others', () =>
  check(
    words,
    strides,
    fc.integer({ min: 2, max: 9 }),
    fc.integer({ min: 3, max: 2200 }),
    (stems, stride, skip, at) => {
      const list = listOf(stems, 4500, stride);
      const text = textOf(list, stride);
      const rows = Int32Array.from([...list.keys()].filter((row) => row % skip > 0));
      const taken = takeText(text, rows);
      if (skip > 2) expect(taken).toBeDefined();
      if (taken) expect(decodeText(taken)).toEqual(Array.from(rows, (row) => list[row]));
      rows[at] = rows[at - 1];
      expect(takeText(text, rows)).toBeUndefined();
    },
  ));

test('a value too long for a window leaves its column to the plain loops', () => {
  const list = Array.from({ length: 3000 }, (_, row) => (row === 2500 ? 'x'.repeat(70000) : `v${row}`));
  const texts = bf.series(list);
  expect(texts.gt('w').toArray()).toEqual(list.map((value) => value > 'w'));
  expect(texts.add(texts).toArray()).toEqual(list.map((value) => value + value));
  expect(texts.filter(texts.ne('v7')).toArray()).toEqual(list.filter((value) => value !== 'v7'));
  for (const size of [60000, 70000]) {
    const ending = 'y'.repeat(size);
    expect(texts.head(70).add(ending).toArray()).toEqual(list.slice(0, 70).map((value) => value + ending));
  }
});
