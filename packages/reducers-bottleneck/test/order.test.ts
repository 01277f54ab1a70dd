import { createEngine } from '@blockframe/core';
import { nanops } from '@blockframe/nanops';
import { BIGINT_DTYPES, buildSeries, columnCases, gapOf, NUMBER_DTYPES } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bn, bottleneck } from '../src/index.ts';

const bf = createEngine(nanops(), bottleneck());
const isGap = (value) => value === null || value !== value;
const check = (...args) => fc.assert(fc.property(...args));
const numbers = columnCases({ dtypes: [...NUMBER_DTYPES, ...BIGINT_DTYPES] });
const gapsLast = (a, b) => +isGap(a) - +isGap(b) || (a < b ? -1 : +(a > b));

it('shifts any column and keeps its dtype', () =>
  check(columnCases(), fc.integer({ min: -20, max: 20 }), (c, periods) => {
    const shifted = buildSeries(bf, c).shift(periods);
    expect(shifted.toArray()).toEqual(c.values.map((_, row) => c.values[row - periods] ?? gapOf(c.dtype)));
    expect(shifted.dtype).toBe(c.dtype);
  }));

it('shifts a sparse column across the words of its bitmap', () =>
  fc.assert(
    fc.property(
      fc.nat(200),
      fc.constantFrom(1, 2, 70),
      fc.integer({ min: -100, max: 100 }),
      (length, every, periods) => {
        const values = Array.from({ length }, (_, row) => (row % every === 0 ? row : NaN));
        const shifted = bf.series(values, { dtype: 'int16' }).shift(periods);
        expect(shifted.toArray()).toEqual(values.map((_, row) => values[row - periods] ?? NaN));
      },
    ),
  ));

it('fills along a row no further than its ends', () => {
  const df = bf.frame({ a: [null, 'p', null], b: ['q', null, null], c: [null, null, 'r'] });
  expect(df.ffill({ axis: 1 }).toColumns()).toEqual({ a: [null, 'p', null], b: ['q', 'p', null], c: ['q', 'p', 'r'] });
  expect(df.bfill({ axis: 1 }).toColumns()).toEqual({ a: ['q', 'p', 'r'], b: ['q', null, 'r'], c: [null, null, 'r'] });
});

it('gives differences and relative changes', () =>
  check(columnCases({ dtypes: NUMBER_DTYPES, value: fc.nat(100) }), fc.integer({ min: -5, max: 5 }), (c, periods) => {
    const s = buildSeries(bf, c);
    expect(s.diff(periods).toArray()).toEqual(c.values.map((value, row) => value - c.values[row - periods]));
    expect(s.pctChange(periods).toArray()).toEqual(c.values.map((value, row) => value / c.values[row - periods] - 1));
    expect(s.shift(periods, { fillValue: 7 }).toArray()).toEqual(
      c.values.map((_, row) => c.values[row - periods] ?? 7),
    );
  }));

it('fills gaps from either side, up to a limit', () =>
  check(columnCases(), fc.constantFrom(undefined, 1, 3), (c, limit) => {
    const carry = (values) =>
      values.map(
        (_, row) =>
          values.slice(Math.max(row - (limit ?? row), 0), row + 1).findLast((v) => !isGap(v)) ?? gapOf(c.dtype),
      );
    const s = buildSeries(bf, c);
    expect(s.ffill({ limit }).toArray()).toEqual(carry(c.values));
    expect(s.bfill({ limit }).toArray()).toEqual(carry(c.values.toReversed()).reverse());
  }));

it('ranks by every method', () =>
  check(numbers, fc.constantFrom('average', 'min', 'max', 'first', 'dense'), fc.boolean(), (c, method, ascending) => {
    const present = c.values.filter((v) => !isGap(v));
    const wanted = c.values.map((own, row) => {
      const before = present.filter((v) => (ascending ? v < own : v > own));
      const ties = present.filter((v) => v === own).length;
      const first = before.length + c.values.slice(0, row + 1).filter((v) => v === own).length;
      const ranks = {
        average: before.length + (ties + 1) / 2,
        min: before.length + 1,
        max: before.length + ties,
        first,
        dense: new Set(before).size + 1,
      };
      return isGap(own) ? NaN : ranks[method];
    });
    expect(buildSeries(bf, c).rank({ method, ascending }).toArray()).toEqual(wanted);
  }));

it('partitions, with gaps last', () =>
  check(numbers, fc.nat(), (c, pick) => {
    fc.pre(c.values.length > 0);
    const kth = pick % c.values.length;
    const s = buildSeries(bf, c);
    const positions = bn.argpartition(s, { kth }).toArray();
    expect(positions.toSorted(gapsLast)).toEqual([...c.values.keys()]);
    for (const got of [bn.partition(s, { kth }).toArray(), positions.map((row) => c.values[row])]) {
      const halves = [...got.slice(0, kth).sort(gapsLast), got[kth], ...got.slice(kth + 1).sort(gapsLast)];
      expect(halves.map(String)).toEqual(c.values.toSorted(gapsLast).map(String));
    }
  }));

it.each([(i) => i, (i) => -i, () => 1, (i) => i % 3, (i) => (i % 2 ? NaN : i), (i) => Math.sin(i)])(
  'partitions long patterned input',
  (make) => {
    const values = Float64Array.from({ length: 20_000 }, (_, i) => make(i));
    for (const kth of [0, 9_000, 19_999]) expect(bn.partition(values, { kth })[kth]).toBe(values.toSorted()[kth]);
  },
);

it('replaces in a copy, widening a Series but not an array', () => {
  check(numbers, fc.nat(), (c, pick) => {
    const old = c.values[pick % c.values.length] ?? NaN;
    const one = c.dtype.startsWith('big') ? 1n : 1;
    const wanted = c.values.map((v) => (v === old || (isGap(v) && isGap(old)) ? one : v));
    expect(bn.replace(buildSeries(bf, c), { old, new: one }).toArray()).toEqual(wanted);
  });
  expect(bn.replace(bf.series(Int8Array.of(1, 2)), { old: 1, new: 300 }).toArray()).toEqual([300, 2]);
  expect(() => bn.replace(Int8Array.of(1), { old: 1, new: 300 })).toThrow(/300 does not fit int8/);
  expect(() => bn.replace(Int8Array.of(1), { old: 1, new: NaN })).toThrow(/cannot hold NaN/);
  const whole = Int8Array.of(1);
  expect(bn.push(whole)).not.toBe(whole);
});

it('shifts and differences along rows', () => {
  const df = bf.frame({ a: [1, 2], b: [3, 8], c: [6, null] });
  expect(df.diff(1, { axis: 1 }).toColumns()).toEqual({ a: [NaN, NaN], b: [2, 6], c: [3, NaN] });
  expect(df.pctChange(1, { axis: 1 }).toColumns()).toEqual({ a: [NaN, NaN], b: [2, 3], c: [1, NaN] });
  expect(df.shift(-1, { axis: 1, fillValue: 0 }).toColumns()).toEqual({ a: [3, 8], b: [6, NaN], c: [0, 0] });
});
