import {
  BIGINT_DTYPES,
  buildSeries,
  columnCases,
  INTEGER_DTYPES,
  NUMBER_DTYPES,
  tableCases,
} from '@blockframe/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createEngine } from '../src/index.ts';

const bf = createEngine();
const check = (...args) => fc.assert(fc.property(...args), { numRuns: 200 });
const isGap = (value) => value === null || value !== value;
const unsigned = (values) => values.map((value) => (value === 0 ? 0 : value));
const numbers = { dtypes: NUMBER_DTYPES };

const OPERATORS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  mod: (a, b) => (a % b !== 0 && a % b < 0 !== b < 0 ? (a % b) + b : a % b),
  pow: (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : b === 2 ? a * a : a ** b),
};
const COMPARISONS = {
  eq: (a, b) => a <= b && a >= b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

describe('arithmetic', () => {
  it.each(Object.keys(OPERATORS))('%s works row by row, and with one value', (name) =>
    check(tableCases({ a: numbers, b: numbers }), ({ a, b }) => {
      const [left, right] = [a, b].map((c) => buildSeries(bf, c));
      const result = left[name](right);
      expect(unsigned(result.toArray())).toEqual(
        unsigned(a.values.map((value, row) => OPERATORS[name](value, b.values[row]))),
      );
      if (result.dtype === 'int64') expect(result.dropna().toArray().every(Number.isSafeInteger)).toBe(true);
      const one = b.values[0] ?? 3;
      expect(unsigned(left[name](one).toArray())).toEqual(
        unsigned(a.values.map((value) => OPERATORS[name](value, one))),
      );
    }),
  );

  it('keeps bigints exact, or throws', () =>
    check(
      tableCases({ a: { dtypes: BIGINT_DTYPES }, b: { dtypes: INTEGER_DTYPES } }),
      fc.constantFrom('add', 'sub', 'mul'),
      ({ a, b }, name) => {
        const wanted = a.values.map((value, row) =>
          isGap(value) || isGap(b.values[row]) ? null : OPERATORS[name](value, BigInt(b.values[row])),
        );
        const fits = [BigInt.asIntN, BigInt.asUintN].some((wrap) =>
          wanted.every((value) => value === null || wrap(64, value) === value),
        );
        const compute = () => buildSeries(bf, a)[name](buildSeries(bf, b)).toArray();
        if (fits) expect(compute()).toEqual(wanted);
        else expect(compute).toThrow(/^Row \d+: .* overflows 64 bits/);
      },
    ));

  it('works on dates to the nanosecond, and joins text', () => {
    const times = bf.series(['2024-01-01T00:00:00.000000001Z', null], { dtype: 'datetime' });
    expect(times.sub(new Date('2024-01-01')).toArray()).toEqual([1e-6, NaN]);
    expect(times.add(1000).astype('string').toArray()).toEqual(['2024-01-01T00:00:01.000000001Z', null]);
    expect(times.gt('2024-01-01').toArray()).toEqual([true, false]);
    expect(bf.series(['a', null], { dtype: 'category' }).add('!').toArray()).toEqual(['a!', null]);
    expect(() => bf.frame({ name: ['a'] }).mul(2)).toThrow(/Column "name": mul does not work on string/);
  });

  it('rounds half to even and takes absolute values', () => {
    expect(bf.series([0.5, 1.5, -2.5, -0.2, NaN, 1e300, -Infinity]).round().toArray()).toEqual([
      0,
      2,
      -2,
      -0,
      NaN,
      1e300,
      -Infinity,
    ]);
    expect(bf.series([15, 25, -4]).round(-1).toArray()).toEqual([20, 20, 0]);
    check(columnCases(numbers), (c) => {
      expect(buildSeries(bf, c).abs().toArray()).toEqual(c.values.map(Math.abs));
    });
  });
});

describe('comparisons', () => {
  const utf8 = (value) => (typeof value === 'string' ? Buffer.from(value).toString('hex') : value);
  const pairs = fc.oneof(
    ...[[...NUMBER_DTYPES, ...BIGINT_DTYPES], ['string', 'category'], ['datetime'], ['bool']].map((dtypes) =>
      tableCases({ a: { dtypes }, b: { dtypes } }),
    ),
  );

  it.each(Object.keys(COMPARISONS))('%s is false at a gap', (name) =>
    check(pairs, ({ a, b }) => {
      const model = (x, y) => !isGap(x) && !isGap(y) && COMPARISONS[name](utf8(x), utf8(y));
      const left = buildSeries(bf, a);
      expect(left[name](buildSeries(bf, b)).toArray()).toEqual(
        a.values.map((value, row) => model(value, b.values[row])),
      );
      const one = a.values.at(-1) ?? null;
      expect(left[name](one).toArray()).toEqual(a.values.map((value) => model(value, one)));
      expect(left.ne(one).toArray()).toEqual(left.eq(one).not().toArray());
    }),
  );

  it('combines masks', () =>
    check(tableCases({ a: { dtypes: ['bool'] }, b: { dtypes: ['bool'] } }), ({ a, b }) => {
      const [left, right] = [a, b].map((c) => buildSeries(bf, c));
      expect(left.and(right).toArray()).toEqual(a.values.map((value, row) => Boolean(value && b.values[row])));
      expect(left.or(right).toArray()).toEqual(a.values.map((value, row) => Boolean(value || b.values[row])));
    }));
});

describe('astype', () => {
  const BOUNDS = {
    int8: [-128, 127],
    uint16: [0, 65535],
    int32: [-(2 ** 31), 2 ** 31 - 1],
    int64: [1 - 2 ** 53, 2 ** 53 - 1],
  };

  it('changes no value, or names the first row that it would', () =>
    check(
      columnCases({ dtypes: [...NUMBER_DTYPES, ...BIGINT_DTYPES] }),
      fc.constantFrom(...Object.keys(BOUNDS)),
      (c, dtype) => {
        const [min, max] = BOUNDS[dtype];
        const row = c.values.findIndex((v) => !isGap(v) && (v < min || v > max || Number(v) % 1 !== 0));
        const cast = () => buildSeries(bf, c).astype(dtype).toArray();
        if (row >= 0) expect(cast).toThrow(`Row ${row}:`);
        else expect(cast()).toEqual(c.values.map((v) => (isGap(v) ? NaN : Number(v) + 0)));
      },
    ));

  it('goes to text and back', () =>
    check(columnCases({ dtypes: [...NUMBER_DTYPES, ...BIGINT_DTYPES, 'bool', 'datetime'] }), (c) => {
      expect(buildSeries(bf, c).astype('string').astype(c.dtype).toArray()).toEqual(c.values);
    }));

  it('rounds to the nearest float16, ties to even', () => {
    expect(
      bf
        .series([2049, 2051, 65519, 65520, 2 ** -25, 0.1])
        .astype('float16')
        .toArray(),
    ).toEqual([2048, 2052, 65504, Infinity, 0, 0.0999755859375]);
  });
});
