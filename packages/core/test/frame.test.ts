import { inspect } from 'node:util';
import { buildFrame, tableCases } from '@blockframe/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BlockframeError, createEngine } from '../src/index.ts';
import { makeColumn, makeSeries, makeText, TextBuilder } from '../src/kit.ts';

const bf = createEngine();
const isGap = (value) => value === null || value !== value;
const tables = tableCases({ a: {}, b: {}, c: { dtypes: ['float64', 'int8'] } });
const recordsOf = (table) => table.a.values.map((a, row) => ({ a, b: table.b.values[row], c: table.c.values[row] }));

describe('frames', () => {
  it('select, rename, assign, filter, dropna and consolidate as lists of records do', () =>
    fc.assert(
      fc.property(tables, (table) => {
        const df = buildFrame(bf, table);
        const records = recordsOf(table);
        expect(df.consolidate().toRecords()).toEqual(records);
        expect(
          df
            .drop('b')
            .rename({ a: 'z' })
            .assign({ c: 1, d: df.col('b') })
            .toRecords(),
        ).toEqual(records.map(({ a, b }) => ({ z: a, c: 1, d: b })));
        expect(df.filter(df.col('c').gt(0)).toRecords()).toEqual(records.filter(({ c }) => c > 0));
        expect(df.dropna().toRecords()).toEqual(records.filter((record) => !Object.values(record).some(isGap)));
        expect(df.dropna({ how: 'all', subset: ['a', 'b'] }).toRecords()).toEqual(
          records.filter(({ a, b }) => !isGap(a) || !isGap(b)),
        );
        expect(df.setIndex('a').resetIndex().equals(df)).toBe(true);
      }),
    ));

  it.each([2, 300])('treats odd names as any others, in %i rows', (length) => {
    const record = JSON.parse('{"__proto__": 1, "a\\"\\n": 2, "constructor": 3}');
    const df = bf.frame(Array.from({ length }, () => record));
    expect(df.columns).toEqual(Object.keys(record));
    expect(Object.entries(df.toRecords()[1])).toEqual(Object.entries(record));
  });

  it('gathers columns into one block a dtype', () => {
    const df = bf.frame({ a: [0.5], b: ['x'], c: [1.5], d: [1] });
    expect(df.blocks).toHaveLength(4);
    expect(df.consolidate().blocks.map(({ columns }) => columns)).toEqual([['a', 'c'], ['b'], ['d']]);
  });

  it('stacks frames with different columns, and keeps their dtypes', () => {
    const joined = bf.concat([
      bf.frame({ a: Int8Array.of(1), b: ['x'] }),
      bf.frame({ a: Uint8Array.of(200), c: [true] }),
    ]);
    expect(joined.toColumns()).toEqual({ a: [1, 200], b: ['x', null], c: [null, true] });
    expect(joined.dtypes).toEqual({ a: 'int16', b: 'string', c: 'bool' });
  });

  it('prints no value as another', () => {
    const lines = String(bf.frame({ text: ['null', null], n: [1.0000001, 1] })).split('\n');
    expect(lines.slice(2, 4).map((line) => line.split(/ +/))).toEqual([
      ['0', '"null"', '1.0000001'],
      ['1', 'null', '1'],
    ]);
  });

  it('copies its input', () => {
    const values = Int8Array.of(1);
    const s = bf.series(values);
    values[0] = 2;
    expect(s.get(0)).toBe(1);
  });

  it('prints aligned, and spells out control characters', () => {
    expect(inspect(bf.frame({ name: ['杉', '\x1b[2J'], n: [1.5, null] })).split('\n')).toEqual([
      '   name             n',
      '   string     float64',
      '0  杉             1.5',
      '1  \\u001b[2J      NaN',
      '[2 rows x 2 columns]',
    ]);
    expect(String(bf.series(new Int8Array(1000))).split('\n')).toHaveLength(12);
  });

  it.each([
    [() => bf.frame({ level: [1] }).col('Level'), 'UNKNOWN_COLUMN', /Similar names: "level"/],
    [() => bf.frame({ a: [1], b: [2] }).rename({ a: 'b' }), 'DUPLICATE_COLUMN', /"b"/],
    [() => bf.series([1], { dtpye: 'int8' }), 'BAD_OPTION', /no option "dtpye"/],
    [() => bf.series([1, 2]).add(bf.series([1, 2], { index: [1, 0] })), 'LABEL_MISMATCH', /labels/],
    [() => bf.frame({ a: ['x'] }).expect({ a: 'int64' }), 'BAD_DTYPE', /"a" is string/],
    [() => bf.frame({ a: [1] }).filter(() => true), 'MISSING_PLUGIN', /apply/],
    [() => bf.series([1]).get(1), 'OUT_OF_RANGE', /position 1/],
  ])('refuses bad input with a code', (call, code, message) => {
    expect(call).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
    expect(call).toThrow(BlockframeError);
  });
});

describe('inference', () => {
  it.each([
    [[1, null], 'int64'],
    [[1, -0], 'float64'],
    [[1, 2 ** 53], 'float64'],
    [[2n ** 63n], 'biguint64'],
    [[2n ** 64n], 'json'],
    [[2n ** 60n, 0.5], 'json'],
    [[{ id: 2n ** 60n, big: 1e20, zero: -0 }], 'json'],
    [['half \ud83d'], 'json'],
    [[[NaN]], 'object'],
    [[new Date(0), 1], 'object'],
  ])('loses nothing of %o', (values, dtype) => {
    const s = bf.series(values);
    expect(s.dtype).toBe(dtype);
    expect(s.toArray()).toEqual(values.map((value) => value ?? NaN));
  });
});

it('reads text that lies in several buffers', () => {
  const chunks = [['a', 'é'], [], ['', 'ccc']].flatMap((values) => {
    const builder = new TextBuilder();
    for (const value of values) builder.pushString(value);
    return builder.finish().chunks;
  });
  const s = makeSeries(bf, makeColumn({ dtype: 'string', values: makeText(chunks) }));
  expect(s.slice(1, 4).toArray()).toEqual(['é', '', 'ccc']);
  expect(s.take([3, 0, 2]).toArray()).toEqual(['ccc', 'a', '']);
  expect(s.eq('ccc').toArray()).toEqual([false, false, false, true]);
});

describe('input that is easily misread', () => {
  it('refuses containers whose data is not under their keys', () => {
    for (const odd of [
      new Map([['a', [1]]]),
      new Set([1]),
      new Date(0),
      Promise.resolve([]),
      bf.series([1]),
      Int8Array.of(1),
    ]) {
      expect(() => bf.frame(odd)).toThrow(/frame takes records/);
      expect(() => bf.frame([{ a: 1 }, odd])).toThrow(/Row 1 must be a record/);
    }
  });

  it('reads only the own keys of a record', () => {
    expect(bf.frame([Object.assign(Object.create({ inherited: 1 }), { own: 2 })]).columns).toEqual(['own']);
  });

  it('fills dates with ISO text as dates', () => {
    const filled = bf.series([new Date(0), null]).fillna('2020-01-01');
    expect([filled.dtype, filled.get(1)]).toEqual(['datetime', new Date('2020-01-01')]);
  });

  it('does not round a bigint into a timedelta', () => {
    expect(() => bf.series([2n ** 53n + 1n]).astype('timedelta')).toThrow(/does not fit timedelta/);
  });
});

it('gives an empty frame the rows of the first list that is assigned to it', () => {
  expect(
    bf
      .frame({})
      .assign({ one: 1, a: [1, 2] })
      .toColumns(),
  ).toEqual({ one: [1, 1], a: [1, 2] });
  expect(
    bf
      .frame({})
      .assign({ a: bf.series([1], { index: ['x'] }) })
      .index.toArray(),
  ).toEqual(['x']);
  expect(() => bf.frame({ a: [] }).assign({ b: [1] })).toThrow(/has 1 values, but 0 are needed/);
});

it('makes the same records before and after short calls have earned a compiled loop', () => {
  const df = bf.frame({ a: [1, 2, 3], 'b"\n': ['x', null, 'z'] });
  const records = [
    { a: 1, 'b"\n': 'x' },
    { a: 2, 'b"\n': null },
    { a: 3, 'b"\n': 'z' },
  ];
  for (let call = 0; call < 300; call++) expect(df.slice(call % 3).toRecords()).toEqual(records.slice(call % 3));
});
