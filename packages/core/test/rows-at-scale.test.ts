// Masks, takes and fills change their method with the length of a column and the share of it that is present.
import { buildSeries, columnCases, gapOf } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createEngine } from '../src/index.ts';
import { combineMasks, countOnes, invertMask, makeSeries, rowsOfMask, takeColumns } from '../src/kit.ts';

const bf = createEngine();
const isGap = (value) => value === null || value !== value;
const check = (...args) => fc.assert(fc.property(...args), { numRuns: 60 });

const randoms = fc.noBias(fc.integer()).map((seed) => {
  let state = seed | 1;
  return () => ((state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 8) / 2 ** 24;
});
const shares = fc.constantFrom(0, 0.01, 0.1, 0.5, 0.95, 1);
const lengths = fc.oneof(fc.integer({ min: 250, max: 290 }), fc.integer({ min: 4090, max: 4130 }));

/** A case's values scattered over many rows, of which about `share` are present. */
function lengthened(c, length, share, random) {
  const pick = () =>
    c.values.length > 0 && random() < share ? c.values[Math.floor(random() * c.values.length)] : gapOf(c.dtype);
  return { ...c, values: Array.from({ length }, pick) };
}

it('counts, lists, combines and inverts masks that start anywhere in a word', () =>
  check(lengths, shares, fc.nat(4), fc.nat(4), randoms, (length, share, leftStart, rightStart, random) => {
    const [left, right] = [leftStart, rightStart].map((start) =>
      Uint8Array.from({ length: start + length }, () => +(random() < share)).subarray(start),
    );
    const [a, b] = [[...left], [...right]];
    const rows = [...a.keys()].filter((row) => a[row]);
    expect(countOnes(left)).toBe(rows.length);
    expect([...rowsOfMask(left)]).toEqual(rows);
    expect([...combineMasks(left, right, false)]).toEqual(a.map((bit, row) => bit & b[row]));
    expect([...combineMasks(left, right, true)]).toEqual(a.map((bit, row) => bit | b[row]));
    expect([...invertMask(left)]).toEqual(a.map((bit) => 1 - bit));
  }));

const ORDERS = {
  filtered: (rows, random) => rows.filter(() => random() < 0.7),
  shuffled: (rows, random) =>
    rows
      .map((row) => [random(), row])
      .sort((a, b) => a[0] - b[0])
      .map(([, row]) => row),
  withGaps: (rows, random) => rows.map((row) => (random() < 0.1 ? -1 : row)).reverse(),
  repeated: (rows, random) => rows.map(() => Math.floor(random() * rows.length)),
};

it.each(Object.keys(ORDERS))('takes %s rows of many columns at once', (order) =>
  check(columnCases(), lengths, shares, randoms, (c, length, share, random) => {
    const long = lengthened(c, length, share, random);
    const { column } = buildSeries(bf, long);
    const rows = ORDERS[order]([...long.values.keys()], random);
    const [taken] = takeColumns(Array(4).fill(column), Int32Array.from(rows));
    expect(makeSeries(bf, taken).toArray()).toEqual(rows.map((row) => (row < 0 ? gapOf(c.dtype) : long.values[row])));
  }),
);

it('drops the rows in which any column has a gap', () =>
  check(columnCases(), columnCases(), lengths, shares, randoms, (first, second, length, share, random) => {
    const [a, b] = [first, second].map((c) => lengthened(c, length, share, random));
    const kept = bf.frame({ a: buildSeries(bf, a), b: buildSeries(bf, b) }).dropna();
    expect(kept.index.toArray()).toEqual(
      [...a.values.keys()].filter((row) => !isGap(a.values[row]) && !isGap(b.values[row])),
    );
  }));

it('names the first bad position of a long list', () => {
  const s = bf.series([1, 2, 3]);
  for (const bad of [3, -4, 0.5, NaN, 2 ** 32, '1', null, 1n]) {
    const positions = [...Array(2000).fill(-3), bad, 9];
    expect(() => s.take(positions)).toThrow(/^There is no position (?!9 )/);
  }
});

it('casts text to the numbers that it spells, and names the row that spells none', () =>
  check(fc.array(fc.option(fc.double({ noNaN: true })), { minLength: 1 }), (numbers) => {
    const texts = numbers.map((number) => (number === null ? null : Object.is(number, -0) ? '-0' : String(number)));
    const cast = (list) => bf.series(list, { dtype: 'string' }).astype('float64');
    expect(cast(texts).toArray()).toEqual(numbers.map((number) => number ?? NaN));
    expect(() => cast([...texts, '1x'])).toThrow(expect.objectContaining({ code: 'BAD_CAST', row: texts.length }));
  }));

it('takes the rows of a wide frame, whose short columns share buffers', () =>
  check(
    fc.array(columnCases(), { minLength: 1, maxLength: 4 }),
    fc.array(fc.nat(19)),
    randoms,
    (cases, rows, random) => {
      const kinds = cases.map((c) => lengthened(c, 20, 1, random));
      const columns = kinds.map((c) => buildSeries(bf, c));
      const wide = bf.frame(
        Object.fromEntries(Array.from({ length: 140 }, (_, i) => [`c${i}`, columns[i % kinds.length]])),
      );
      const expected = kinds.map((c) => rows.map((row) => c.values[row]));
      expect(Object.values(wide.take(rows).toColumns())).toEqual(
        wide.columns.map((_, i) => expected[i % kinds.length]),
      );
    },
  ));

it('keeps a dictionary for new text only where its values repeat', () => {
  const texts = (distinct) => Array.from({ length: 5000 }, (_, row) => (row % 9 ? `v${row % distinct}` : null));
  for (const [distinct, coded] of [
    [50, true],
    [5000, false],
  ] as const) {
    const joined = bf.series(texts(distinct)).asStorage('dictionary').add('!');
    expect(joined.toArray()).toEqual(texts(distinct).map((text) => text && `${text}!`));
    expect(joined.column.codes !== null).toBe(coded);
  }
});
