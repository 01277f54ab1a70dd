import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Series } from '@blockframe/core';
import { buildSeries, columnCases } from '@blockframe/testing';
import { bf, thrownBy, withCode } from './engine.ts';

type Plugins = (typeof bf)['$plugins'];

const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 9 });
const alphabets = fc.constantFrom(
  textOf('a', 'b', 'A', 'Z', 'z', '@', '[', '`', '{', ' ', '$', '.'),
  textOf('a', 'b', ' ', 'É', 'ß', '😀', '\u3000', '\u00a0', '杉'),
  textOf('a', 'b', '"', '\\', '\n', '\t'),
);
const capitalized = (text: string) => [...text.toLowerCase()].map((c, i) => (i ? c : c.toUpperCase())).join('');
const needles = fc.constantFrom('a', 'ab', 'aa', '.', ' ', '😀', 'É', '"');

test('each str method gives what the string methods give, in any storage', () => {
  const columns = alphabets.chain((value) => columnCases({ dtypes: ['string', 'category'], value }));
  const index = fc.integer({ min: -11, max: 11 });
  fc.assert(
    fc.property(columns, needles, index, index, (column, needle, start, stop) => {
      const { str } = buildSeries(bf, column) as Series<string, Plugins>;
      const check = (got: { toArray(): unknown[] }, model: (text: string) => unknown, gap: unknown = null) =>
        expect(got.toArray()).toEqual(column.values.map((text) => (text === null ? gap : model(text as string))));
      check(str.lower(), (text) => text.toLowerCase());
      check(str.upper(), (text) => text.toUpperCase());
      check(str.capitalize(), capitalized);
      check(str.title(), (text) => text.toLowerCase().replace(/\p{L}+/gu, capitalized));
      check(str.strip(), (text) => text.trim());
      check(str.lstrip(), (text) => text.trimStart());
      check(str.rstrip('a😀'), (text) => text.replace(/[a😀]+$/u, ''));
      check(str.len(), (text) => [...text].length, NaN);
      check(str.slice(start, stop), (text) => [...text].slice(start, stop).join(''));
      check(str.slice(start), (text) => [...text].slice(start).join(''));
      check(str.contains(needle), (text) => text.includes(needle), false);
      check(str.contains(/b+a/g), (text) => /b+a/.test(text), false);
      check(str.contains(needle, { case: false }), (text) => text.toLowerCase().includes(needle.toLowerCase()), false);
      check(str.startswith(needle), (text) => text.startsWith(needle), false);
      check(str.endswith(needle), (text) => text.endsWith(needle), false);
      for (const to of ['', '$&é', '$&'.repeat(9)])
        check(str.replace(needle, to), (text) => text.split(needle).join(to));
      check(str.replace(/(a)(b)/, '$2$1'), (text) => text.replaceAll('ab', 'ba'));
      check(str.split(needle), (text) => text.split(needle));
      check(str.split(), (text) => text.match(/\S+/g) ?? []);
    }),
    { numRuns: 200 },
  );
});

test('strip drops exactly what trim drops', () => {
  const texts = Array.from({ length: 0x10000 }, (_, code) => `${String.fromCharCode(code >> 11 === 27 ? 32 : code)}x`);
  expect(bf.series(texts).str.strip().toArray()).toEqual(texts.map((text) => text.trim()));
});

test('every character changes case as in a string, also where its neighbours decide', () => {
  const points = Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code >> 11 === 27 ? 32 : code));
  // Most values stay plain, or the whole column would go to strings.
  const texts = [...points.filter((point) => point < '\ud800' || point.toLowerCase() !== point.toUpperCase()), '😀'];
  const all = [...texts.map((text) => `a${text}Z`), 'ΟΔΟΣ', 'ΣΟΣ Σ', '\uffff'];
  const { str } = bf.series(all);
  expect(str.lower().toArray().join()).toBe(all.map((text) => text.toLowerCase()).join());
  expect(str.upper().toArray().join()).toBe(all.map((text) => text.toUpperCase()).join());
});

test('a search in any case finds the wide letters that fold to ASCII', () => {
  expect(bf.series(['\u212a', 'K', 'é']).str.contains('k', { case: false }).toArray()).toEqual([true, true, false]);
});

test('title keeps a word going through letters and marks of four bytes', () => {
  const { str } = bf.series(['\u{20000}abc', 'a\u{e0100}b', '😀ab']);
  expect(str.title().toArray()).toEqual(['\u{20000}abc', 'A\u{e0100}b', '😀Ab']);
});

test('split can stop early and expand, and words can be capitalized', () => {
  const { str } = bf.series(['ann-marie o-e', null, 'BO']);
  expect(str.split('-', { n: 1, expand: true }).toColumns()).toEqual({
    0: ['ann', null, 'BO'],
    1: ['marie o-e', null, null],
  });
  expect(str.title().toArray()).toEqual(['Ann-Marie O-E', null, 'Bo']);
  expect(str.capitalize().toArray()).toEqual(['Ann-marie o-e', null, 'Bo']);
});

test('each dt part gives what a Date gives, in any storage', () => {
  fc.assert(
    fc.property(columnCases({ dtypes: ['datetime'] }), (column) => {
      const { dt } = buildSeries(bf, column) as Series<Date, Plugins>;
      const check = (got: { toArray(): unknown[] }, model: (date: Date) => unknown, gap: unknown = NaN) =>
        expect(got.toArray()).toEqual(
          column.values.map((date) => (date === null ? gap : model(new Date(date as Date)))),
        );
      check(dt.year, (date) => date.getUTCFullYear());
      check(dt.quarter, (date) => Math.ceil((date.getUTCMonth() + 1) / 3));
      check(dt.month, (date) => date.getUTCMonth() + 1);
      check(dt.day, (date) => date.getUTCDate());
      check(dt.dayOfYear, (date) => (+date - date.setUTCMonth(0, 1)) / 864e5 + 1);
      check(dt.dayOfWeek, (date) => (date.getUTCDay() + 6) % 7);
      check(dt.hour, (date) => date.getUTCHours());
      check(dt.minute, (date) => date.getUTCMinutes());
      check(dt.second, (date) => date.getUTCSeconds());
      check(dt.floor('D'), (date) => new Date(date.setUTCHours(0, 0, 0, 0)), null);
      check(
        dt.floor('15min'),
        (date) => new Date(date.setUTCMinutes(date.getUTCMinutes() - (date.getUTCMinutes() % 15), 0, 0)),
        null,
      );
    }),
  );
});

test('a nanosecond before midnight is still that day', () => {
  const { dt } = bf.series(['1969-12-31T23:59:59.999999999Z'], { dtype: 'datetime' });
  expect([dt.year.get(0), dt.second.get(0), dt.floor('D').get(0)]).toEqual([1969, 59, new Date('1969-12-31')]);
  expect(thrownBy(() => dt.floor('month'))).toMatchObject(withCode('BAD_OPTION'));
});

test('an accessor refuses another dtype by name', () => {
  const numbers = bf.series([1], { name: 'n' }) as unknown as Series<string | Date, Plugins>;
  expect(thrownBy(() => numbers.str)).toMatchObject(withCode('BAD_DTYPE', { column: 'n' }));
  expect(thrownBy(() => numbers.dt)).toMatchObject(withCode('BAD_DTYPE', { column: 'n' }));
});

test('the groups of a separator become parts', () => {
  expect(bf.series(['a1b2c']).str.split(/(\d)/, { n: 1 }).toArray()).toEqual([['a', '1', 'b2c']]);
});

test.each([
  ['many windows', 0],
  ['a value longer than a window', 40_000],
  ['a value too long for the kernels', 300_000],
])('text of %s gives what the string methods give', (_, longest) => {
  const texts = Array.from({ length: 5000 }, (_, i) => ` ${'Ab-c'.repeat(i % 23)}${i > 4000 ? 'é😀\u3000' : ''}`);
  texts[2500] = 'x-'.repeat(longest / 2);
  const { str } = bf.series(texts).slice(1);
  const check = (got: { toArray(): unknown[] }, model: (text: string) => unknown) =>
    expect(JSON.stringify(got.toArray())).toBe(JSON.stringify(texts.slice(1).map(model)));
  check(str.lower(), (text) => text.toLowerCase());
  check(str.strip(), (text) => text.trim());
  check(str.len(), (text) => [...text].length);
  check(str.slice(2, -2), (text) => [...text].slice(2, -2).join(''));
  check(str.contains('cAb-cé'), (text) => text.includes('cAb-cé'));
  check(str.replace('b-c', '.'.repeat(40)), (text) => text.replaceAll('b-c', '.'.repeat(40)));
  check(str.split('-'), (text) => text.split('-'));
  check(str.title(), (text) => text.toLowerCase().replace(/\p{L}+/gu, capitalized));
  for (const affix of ['Ab-c', 'Ab-c'.repeat(4), `c${'Ab-c'.repeat(5)}`]) {
    check(str.endswith(affix), (text) => text.endsWith(affix));
    check(str.startswith(` ${affix}`), (text) => text.startsWith(` ${affix}`));
  }
  expect(str.len().dtype).toBe('int32');
});

test('words of any length split at white space, and parts expand to columns', () => {
  const texts = Array.from(
    { length: 5000 },
    (_, i) => `${'x'.repeat(i % 37)} \t${'y'.repeat(i % 17)}${i === 4500 ? ' ' : ''}`,
  );
  const { str } = bf.series(texts);
  expect(str.split().toArray()).toEqual(texts.map((text) => text.split(/\s/).filter(Boolean)));
  const parts = [0, 1, 2].map((place) => texts.map((text) => text.split(' ')[place] ?? null));
  expect(str.split(' ', { expand: true }).toColumns()).toEqual({ ...parts });
});

test('a result too large for one buffer is split between values', () => {
  const grown = bf.series(Array.from({ length: 17_000 }, (_, i) => `${i}-`)).str.replace('-', '.'.repeat(2000));
  expect(grown.str.rstrip('.').toArray()).toEqual(Array.from({ length: 17_000 }, (_, i) => String(i)));
});
