import { createEngine } from '@blockframe/core';
import type { Notice } from '@blockframe/core';
import { decodeText, entriesOf } from '@blockframe/core/kit';
import type { Text } from '@blockframe/core/kit';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { jsonNormalizePlugin } from '../src/index.ts';
import type { BadRow, JsonNormalizeOptions } from '../src/index.ts';
import { cellsOf, cellsOfRows, errorOf, flatten } from './model.ts';

const { jsonNormalize, series, frame } = createEngine(jsonNormalizePlugin());

const fromText = (texts: (string | null)[], options?: JsonNormalizeOptions) =>
  jsonNormalize(series(texts, { dtype: 'string' }), options);
const asText = (records: object[], options?: JsonNormalizeOptions) =>
  fromText(
    records.map((record) => JSON.stringify(record)),
    options,
  );
const field = (...values: string[]) => fromText(values.map((value) => `{"v":${value}}`)).col('v');

const key = fc.constantFrom('a', 'b', 'é', 'two words', '"');
const leaf = fc.oneof(
  fc.integer(),
  fc.double({ min: 0.1, max: 0.9, noNaN: true }),
  fc.string({ unit: 'grapheme' }),
  fc.boolean(),
  fc.constant(null),
);
const { record } = fc.letrec<{ record: object; value: unknown }>((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, leaf, fc.array(tie('value'), { maxLength: 3 }), tie('record')),
  record: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
}));

describe.each([
  ['records', (records: object[], options?: JsonNormalizeOptions) => jsonNormalize(records, options)],
  ['text', asText],
])('from %s', (_, normalize) => {
  const cells = (records: object[], options?: JsonNormalizeOptions) => cellsOf(normalize(records, options));

  test('equals the model', () => {
    fc.assert(
      fc.property(fc.array(record), fc.constantFrom(0, 1, Infinity), (records, maxLevel) => {
        expect(cells(records, { maxLevel })).toEqual(cellsOfRows(records.map((one) => flatten(one, maxLevel))));
      }),
    );
  });

  test('recordPath equals a loop over the lists', () => {
    const parent = fc.record(
      { id: leaf, items: fc.option(fc.array(record, { maxLength: 3 })) },
      { noNullPrototype: true },
    );
    fc.assert(
      fc.property(fc.array(parent), fc.boolean(), (parents, keepEmpty) => {
        const pairs = parents.flatMap(({ id, items }) =>
          (items?.length || !keepEmpty ? (items ?? []) : [{}]).map((item) => ({ id, item })),
        );
        expect(cells(parents, { recordPath: 'items', meta: 'id', keepEmpty })).toEqual([
          ...cellsOfRows(pairs.map(({ item }) => flatten(item))),
          ['id', pairs.map(({ id }) => id)],
        ]);
      }),
    );
  });

  test('a meta path is followed from the top, through the lists of recordPath', () => {
    const shops = [
      {
        site: { city: 'Oslo' },
        orders: [
          { no: 1, items: [7, 8] },
          { no: 2, items: [9] },
        ],
      },
    ];
    expect(
      cells(shops, {
        recordPath: ['orders', 'items'],
        meta: [
          ['site', 'city'],
          ['orders', 'no'],
        ],
      }),
    ).toEqual([
      ['0', [7, 8, 9]],
      ['site.city', ['Oslo', 'Oslo', 'Oslo']],
      ['orders.no', [1, 1, 2]],
    ]);
  });

  test('an absent key is an error that names the row and the way out', () => {
    const records = [{ id: 1, items: [{ a: 1 }] }, { items: [{ a: 2 }] }];
    expect(errorOf(() => normalize(records, { recordPath: 'items', meta: 'id' })).message).toMatch(
      /Row 1.*"id".*'ignore'/,
    );
    expect(cells(records, { recordPath: 'items', meta: 'id', errors: 'ignore' })[1]).toEqual(['id', [1, null]]);
    expect(errorOf(() => normalize(records, { recordPath: 'item' })).message).toMatch(/no "item".*"id", "items"/);
  });

  test('two paths may share a name, but not within one record', () => {
    expect(cells([{ 'a.b': 1 }, { a: { b: 2 } }])).toEqual([['a.b', [1, 2]]]);
    expect(errorOf(() => normalize([{ 'a.b': 1, a: { b: 2 } }])).message).toContain('"a.b" and "a" > "b"');
  });

  test('lists reduce as a loop does', () => {
    const list = fc.array(fc.option(fc.integer().map((n) => n / 4)));
    fc.assert(
      fc.property(fc.array(list, { minLength: 1 }), (lists) => {
        const numbers = lists.map((items) => items.filter((item) => item !== null));
        const sums = numbers.map((items) => items.reduce((a, b) => a + b, 0));
        expect(
          cells(
            lists.map((v) => ({ v })),
            { lists: ['length', 'sum', 'min', 'max', 'mean'] },
          ),
        ).toEqual([
          ['v.length', lists.map((items) => items.length)],
          ['v.sum', sums],
          ['v.min', numbers.map((items) => (items.length > 0 ? Math.min(...items) : null))],
          ['v.max', numbers.map((items) => (items.length > 0 ? Math.max(...items) : null))],
          ['v.mean', numbers.map((items, i) => (items.length > 0 ? sums[i] / items.length : null))],
        ]);
      }),
    );
  });

  test('a spread list keeps its columns together, and a value that is no list', () => {
    const records = [{ at: null, tags: ['x'] }, { at: [1], tags: [] }, { at: [2, { z: 3 }] }];
    expect(cells(records, { lists: { at: 'spread' } })).toEqual([
      ['at.0', [null, 1, 2]],
      ['at.1.z', [null, null, 3]],
      ['tags', [['x'], [], null]],
    ]);
    expect(cells([{ v: [1] }, { v: 'none' }], { lists: 'spread' })).toEqual([
      ['v.0', [1, null]],
      ['v', [null, 'none']],
    ]);
  });

  test('only numbers are summed, and integers exactly', () => {
    expect(errorOf(() => normalize([{ v: [1] }, { v: ['2'] }], { lists: 'sum' }))).toMatchObject({
      code: 'NOT_NUMERIC',
      row: 1,
    });
    expect(cells([{ v: [2 ** 53 - 1, 2] }], { lists: 'sum' })).toEqual([['v.sum', [2n ** 53n + 1n]]]);
  });

  test('a name in lists that matches nothing is an error', () => {
    expect(errorOf(() => normalize([{ at: [1] }], { lists: { ta: 'spread' } })).message).toMatch(/"ta".*"at"/);
  });

  test('objects keyed by ids are refused by their path', () => {
    const records = Array.from({ length: 6000 }, (_, i) => ({ n: i, app: { users: { [`u${i}`]: { x: 1, y: 2 } } } }));
    const { code, message } = errorOf(() => normalize(records));
    expect(code).toBe('TOO_MANY_COLUMNS');
    expect(message).toMatch(/under "app.users".*maxLevel: 1/);
    expect(normalize(records, { maxLevel: 1 }).shape).toEqual([6000, 2]);
  });

  test('nesting stops at 1,000 levels', () => {
    const nested = (depth: number): object => (depth === 0 ? { v: 1 } : { a: nested(depth - 1) });
    expect(normalize([nested(999)]).shape).toEqual([1, 1]);
    expect(errorOf(() => normalize([nested(1000)])).code).toBe('TOO_DEEP');
  });
});

describe('JSON text', () => {
  test.each([
    [['1', '-1234567890123', 'null'], 'int64', [1, -1234567890123, NaN]],
    [['1', '-0', '2.50', '1e400'], 'float64', [1, -0, 2.5, Infinity]],
    [['-5', '9007199254740992', '-9223372036854775808'], 'bigint64', [-5n, 2n ** 53n, -(2n ** 63n)]],
    [['5', '18446744073709551615'], 'biguint64', [5n, 2n ** 64n - 1n]],
    [['-5', '9223372036854775808'], 'json', [-5, 2n ** 63n]],
    [['18446744073709551616'], 'json', [2n ** 64n]],
    [['0.5', '9007199254740993'], 'json', [0.5, 2n ** 53n + 1n]],
    [['"\\u00e9\\ud83d\\ude00"', '""'], 'string', ['é😀', '']],
    [['"a"', '"\\ud83d"'], 'json', ['a', '\ud83d']],
    [['true', 'null'], 'bool', [true, null]],
  ])('%j gives %s', (values, dtype, expected) => {
    expect(field(...values).dtype).toBe(dtype);
    expect(field(...values).toArray()).toEqual(expected);
  });

  test('every 64-bit integer keeps its digits', () => {
    fc.assert(
      fc.property(fc.array(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)), (values) => {
        expect(field(...[...values, 2n ** 60n].map(String)).toArray()).toEqual([...values, 2n ** 60n]);
      }),
    );
  });

  test('a mixed field keeps the spelling of its numbers, and lists lose only white space', () => {
    const { column } = field('1.50', '1E3', '[ 1.0 , "a \\" b" ]', '"x"');
    expect(decodeText(entriesOf(column).values as Text)).toEqual(['1.50', '1E3', '[1.0,"a \\" b"]', '"x"']);
  });

  test('two spellings of a string are one value of the dictionary', () => {
    const values = field(...Array.from({ length: 100 }, (_, i) => (i % 2 ? '"é"' : '"\\u00e9"')));
    expect([values.storage, values.nunique()]).toEqual(['dictionary', 1]);
  });

  test('a field that stops repeating keeps every value', () => {
    const texts = Array.from({ length: 12000 }, (_, i) => `id${i < 100 || i > 11000 ? i % 3 : i}`);
    const values = field(...texts.map((text) => `"${text}"`));
    expect(values.toArray()).toEqual(texts);
    expect(values.nunique()).toBe(new Set(texts).size);
  });

  test('the last of a repeated key wins, whatever its shape', () => {
    expect(cellsOf(fromText(['{"a":{"x":1},"b":2,"\\u0061":3.50}']))).toEqual([
      ['a', [3.5]],
      ['b', [2]],
    ]);
  });

  test('a repeated key is mended in one pass, however deep its value', () => {
    const text = `{"a":1,"a":${'['.repeat(990)}${'1.0,'.repeat(100_000)}2${']'.repeat(990)}}`;
    expect(decodeText(fromText([text]).col('a').column.values as Text)).toEqual([text.slice(11, -1)]);
  });

  test('a gap or null gives a row of gaps, and labels stay', () => {
    const result = jsonNormalize(series([null, '{"a":1}', 'null'], { index: ['x', 'y', 'z'] }));
    expect(cellsOf(result)).toEqual([['a', [null, 1, null]]]);
    expect(result.index.toArray()).toEqual(['x', 'y', 'z']);
  });

  test('a document never borrows text from the next', () => {
    expect(errorOf(() => fromText(['{"a":', '1}'])).message).toMatch(
      /^Row 0: invalid JSON.*position 5, where the text ends/,
    );
    expect(errorOf(() => fromText(['{}', '{"é":tru}'])).message).toMatch(/^Row 1.*position 5, at "tru}".*coerce/);
    expect(errorOf(() => fromText([`{"a":${'['.repeat(1e6)}`])).code).toBe('TOO_DEEP');
  });

  test('coerce sets malformed documents aside, and never in silence', () => {
    const texts = ['{"a":1}', '{"b":"x",', '[2]', '{"a":3}'];
    const bad: BadRow[] = [];
    const notices: Notice[] = [];
    const result = fromText(texts, {
      errors: 'coerce',
      onBadRow: (row) => bad.push(row),
      onNotice: (n) => notices.push(n),
    });
    expect(cellsOf(result)).toEqual([['a', [1, null, null, 3]]]);
    expect(bad).toMatchObject([
      { row: 1, text: texts[1] },
      { row: 2, text: '[2]', cause: expect.stringContaining('a list') },
    ]);
    expect(notices).toMatchObject([{ code: 'BAD_ROWS', message: expect.stringMatching(/^2 malformed/) }]);
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    fromText(texts, { errors: 'coerce' });
    expect(warn).toHaveBeenCalledOnce();
    warn.mockRestore();
  });
});

describe('records', () => {
  test('keep dates and other objects, and may be instances of a class', () => {
    class Visit {
      at = { day: new Date(0) };
      seen = new Set([1]);
    }
    expect(jsonNormalize([new Visit()]).dtypes).toEqual({ 'at.day': 'datetime', seen: 'object' });
  });

  test('a cycle is an error', () => {
    const loop: Record<string, unknown> = {};
    loop.self = loop;
    expect(errorOf(() => jsonNormalize(loop)).code).toBe('TOO_DEEP');
  });

  test('other input and unknown options are refused', () => {
    expect(errorOf(() => jsonNormalize('{}' as never)).code).toBe('BAD_INPUT');
    expect(errorOf(() => jsonNormalize(frame({ a: [1] }))).code).toBe('BAD_INPUT');
    expect(errorOf(() => jsonNormalize(['{}'])).message).toContain('as a Series');
    expect(errorOf(() => jsonNormalize(series([1]))).code).toBe('BAD_DTYPE');
    for (const options of [
      { max_level: 1 },
      { maxLevel: -1 },
      { lists: 'median' },
      { meta: 'a' },
      { errors: 'skip' },
    ]) {
      expect(errorOf(() => jsonNormalize([], options as never)).code).toBe('BAD_OPTION');
    }
  });
});
