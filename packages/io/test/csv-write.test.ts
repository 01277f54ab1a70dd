import { ALL_DTYPES, buildFrame, tableCases } from '@blockframe/testing';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeStream } from '../src/index.ts';
import { bf } from './engine.ts';

const dtypes = ALL_DTYPES.filter((dtype) => dtype !== 'object');
const readBack = (df, text) => bf.readCsv(text, { dtype: df.dtypes, onNotice() {} });

test.each([
  ['one column', { a: { dtypes } }],
  ['only text', { a: { dtypes: ['string'] }, b: { dtypes: ['string'] } }],
  ['several columns', { a: { dtypes }, b: { dtypes }, c: { dtypes } }],
])('a table of %s reads back with the same dtypes', (_, columns) => {
  fc.assert(
    fc.property(tableCases(columns), fc.constantFrom(',', ';', '\t'), (table, sep) => {
      const df = buildFrame(bf, table);
      const text = df.toCsv({ sep });
      expect(readBack(df, text).toColumns()).toEqual(df.toColumns());
      expect(parse(text, { delimiter: sep })).toHaveLength(df.shape[0] + 1);
    }),
  );
});

test('parts give the table that they make together', async () => {
  await fc.assert(
    fc.asyncProperty(tableCases({ a: { dtypes }, b: { dtypes } }), fc.nat(20), async (table, cut) => {
      const df = buildFrame(bf, table);
      const text = await new Response(writeStream([df.slice(0, cut), df.slice(cut)], { format: 'csv' })).bytes();
      expect(readBack(df, text).toColumns()).toEqual(df.toColumns());
    }),
    { numRuns: 40 },
  );
});

test('cells are spelled plainly', () => {
  const df = bf.frame({
    n: [1, null],
    x: [2, -0.25],
    ok: [true, false],
    at: [new Date(86_400_001), null],
    s: ['a "b"', ''],
  });
  expect(df.toCsv()).toBe('n,x,ok,at,s\n1,2.0,true,1970-01-02T00:00:00.001Z,"a ""b"""\n,-0.25,false,,""\n');
  expect(df.select('n', 'x').toCsv({ sep: ';', decimal: ',', header: false, lineterminator: '\r\n' })).toBe(
    '1;2,0\r\n;-0,25\r\n',
  );
  expect(df.select('n', 'at').toCsv({ naRep: 'NA' })).toBe('n,at\n1,1970-01-02T00:00:00.001Z\nNA,NA\n');
  expect(bf.frame({ x: Float32Array.of(0.1) }).toCsv()).toBe('x\n0.10000000149011612\n');
});

test('labels are written unless they are unnamed integers', () => {
  const df = bf.frame({ id: [7, 8], v: [1, 2] });
  expect(df.setIndex('id').toCsv()).toBe('id,v\n7,1\n8,2\n');
  expect(df.take([1]).toCsv()).toBe('id,v\n8,2\n');
  expect(df.take([1]).toCsv({ index: true })).toBe('index,id,v\n1,8,2\n');
});

test('formulas get an apostrophe, are counted, and read back', () => {
  const df = bf.frame({ '=name': ['=1+1', '@x', "'-a", "'tis", '+a,b'], n: [-1, 2, 3, 4, 5] });
  const notices = [];
  const text = df.toCsv({ onNotice: (notice) => notices.push(notice) });
  expect(text).toBe(`'=name,n\n'=1+1,-1\n'@x,2\n''-a,3\n'tis,4\n"'+a,b",5\n`);
  expect(notices).toMatchObject([{ code: 'FORMULAS_ESCAPED', message: expect.stringContaining('5') }]);
  expect(bf.readCsv(text).toColumns()).toEqual(df.toColumns());
  expect(df.head(1).toCsv({ escapeFormulas: false })).toBe('=name,n\n=1+1,-1\n');
  expect(bf.readCsv(text, { escapeFormulas: false }).col("'=name").get(0)).toBe("'=1+1");
});

test('a table of many batches reads back', () => {
  const column = (value) =>
    Array.from({ length: 60_000 }, (_, i) => (i % 7 === 0 || (i > 20_000 && i < 55_000) ? null : value(i)));
  const df = bf.frame({
    x: column((i) => i / 7),
    word: column((i) => `"${i % 50}`.repeat(20)),
    id: column((i) => `id ${i}`),
  });
  expect(bf.readCsv(df.astype({ word: 'category' }).toCsv()).equals(df)).toBe(true);
});
