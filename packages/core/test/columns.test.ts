import {
  buildSeries,
  columnCases,
  gapOf,
  NUMBER_DTYPES,
  ORDERED_DTYPES,
  STORAGES,
  tableCases,
} from '@blockframe/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createEngine } from '../src/index.ts';
import { makeSeries, sortedGroups, sortOrder, takeColumn } from '../src/kit.ts';

const bf = createEngine();
const isGap = (value) => value === null || value !== value;
const check = (...args) => fc.assert(fc.property(...args), { numRuns: 300 });
const keyOf = (value) => (isGap(value) ? null : value instanceof Date ? +value : value === 0 ? 0 : value);
const codePoints = (value) => (typeof value === 'string' ? Buffer.from(value).toString('hex') : value);

describe('in every dtype and storage', () => {
  it('reads back what was put in', () =>
    check(columnCases(), (c) => {
      const s = buildSeries(bf, c);
      expect(s.dtype).toBe(c.dtype);
      expect(s.toArray()).toEqual(c.values);
      expect(c.values.map((_, row) => s.get(row))).toEqual(c.values);
    }));

  it('keeps values and dtype in another storage', () =>
    check(columnCases(), fc.constantFrom(...STORAGES), (c, storage) => {
      const s = buildSeries(bf, c);
      expect(s.asStorage(storage).toArray()).toEqual(c.values);
      expect(s.asStorage(storage).equals(s)).toBe(true);
    }));

  it('slices as an array does', () =>
    check(columnCases(), fc.integer({ min: -70, max: 70 }), fc.integer({ min: -70, max: 140 }), (c, start, end) => {
      const part = buildSeries(bf, c).slice(start, end);
      expect(part.toArray()).toEqual(c.values.slice(start, end));
      expect(part.index.toArray()).toEqual([...c.values.keys()].slice(start, end));
    }));

  it('takes rows, with a gap for -1', () =>
    check(columnCases(), fc.array(fc.nat(500)), (c, picks) => {
      const rows = picks.map((pick) => (pick % (c.values.length + 1)) - 1);
      const s = buildSeries(bf, c);
      const taken = makeSeries(bf, takeColumn(s.column, Int32Array.from(rows)));
      expect(taken.toArray()).toEqual(rows.map((row) => (row < 0 ? gapOf(c.dtype) : c.values[row])));
    }));

  it('finds and drops gaps', () =>
    check(columnCases(), (c) => {
      const s = buildSeries(bf, c);
      expect(s.isna().toArray()).toEqual(c.values.map(isGap));
      expect(s.dropna().toArray()).toEqual(c.values.filter((value) => !isGap(value)));
      expect(s.filter(s.notna()).equals(s.dropna())).toBe(true);
    }));

  it('fills gaps without changing the dtype', () =>
    check(columnCases({ dtypes: ORDERED_DTYPES }), (c) => {
      const filler = c.values.find((value) => !isGap(value));
      fc.pre(filler !== undefined);
      const filled = buildSeries(bf, c).fillna(filler);
      expect(filled.toArray()).toEqual(c.values.map((value) => (isGap(value) ? filler : value)));
      expect(filled.dtype).toBe(c.dtype);
    }));

  it('concatenates parts of one dtype', () =>
    check(
      columnCases().chain((first) => fc.tuple(fc.constant(first), columnCases({ dtypes: [first.dtype] }))),
      (parts) => {
        const joined = bf.concat(parts.map((part) => buildSeries(bf, part)));
        expect(joined.toArray()).toEqual(parts.flatMap((part) => part.values));
        expect(joined.dtype).toBe(parts[0].dtype);
      },
    ));

  it('concatenates any numbers without changing one', () =>
    check(fc.array(columnCases({ dtypes: NUMBER_DTYPES }), { minLength: 1, maxLength: 3 }), (parts) => {
      expect(bf.concat(parts.map((part) => buildSeries(bf, part))).toArray()).toEqual(
        parts.flatMap((part) => part.values),
      );
    }));

  it('counts distinct values', () =>
    check(columnCases({ dtypes: ORDERED_DTYPES }), (c) => {
      const s = buildSeries(bf, c);
      const keys = c.values.map(keyOf);
      expect(s.unique().toArray().map(keyOf)).toEqual([...new Set(keys)]);
      const counts = [...new Set(keys)]
        .filter((key) => key !== null)
        .map((key) => [key, keys.filter((k) => k === key).length]);
      counts.sort((a, b) => b[1] - a[1]);
      const got = s.valueCounts();
      expect(got.index.toArray().map((label, i) => [keyOf(label), got.get(i)])).toEqual(counts);
      expect(s.nunique()).toBe(counts.length);
    }));

  it('sorts stably and groups by two keys', () =>
    check(tableCases({ a: { dtypes: ORDERED_DTYPES }, b: { dtypes: ORDERED_DTYPES } }), ({ a, b }) => {
      const by = (values) => (i, j) => {
        const [x, y] = [values[i], values[j]].map(keyOf).map(codePoints);
        return x === null || y === null ? +(x === null) - +(y === null) : x < y ? -1 : +(x > y);
      };
      const compare = (i, j) => by(a.values)(i, j) || by(b.values)(i, j);
      const keys = [a, b].map((c) => buildSeries(bf, c).column);
      const order = [...a.values.keys()].sort(compare);
      expect([...sortOrder(keys)]).toEqual(order);
      const firsts = order.filter((row, i) => i === 0 || compare(order[i - 1], row) !== 0);
      const groups = sortedGroups(keys);
      expect([...groups.firsts]).toEqual(firsts);
      expect([...groups.ids]).toEqual(a.values.map((_, row) => firsts.findIndex((first) => compare(first, row) === 0)));
    }));
});
