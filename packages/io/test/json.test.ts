import { createEngine } from '@blockframe/core';
import { concatColumns, makeFrame } from '@blockframe/core/kit';
import { jsonNormalizePlugin, mergeJsonSummaries } from '@blockframe/json-normalize';
import type { BadRow } from '@blockframe/json-normalize';
import { buildFrame, ORDERED_DTYPES, tableCases } from '@blockframe/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cellsOf, errorOf } from '../../json-normalize/test/model.ts';
import { io, readJsonBlock, splitJson, summarizeJsonBlock, writeStream } from '../src/index.ts';

const bf = createEngine(jsonNormalizePlugin(), io());
const { frame, readJson, readNdjson } = bf;

const RECORDS = [
  { id: 1, name: 'é "x"', at: { x: 1 } },
  { name: 'b', id: 2, late: true },
];
const CELLS = [
  ['id', [1, 2]],
  ['name', ['é "x"', 'b']],
  ['at', [{ x: 1 }, null]],
  ['late', [null, true]],
];
const LINES = RECORDS.map((record) => JSON.stringify(record));

async function* inPieces(text: string, size: number): AsyncGenerator<Uint8Array> {
  const bytes = new TextEncoder().encode(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

describe('reading', () => {
  test.each([
    ['a list', JSON.stringify(RECORDS)],
    ['a pretty list with CRLF', JSON.stringify(RECORDS, null, 2).replaceAll('\n', '\r\n')],
    ['a list with a BOM', `\ufeff\n${JSON.stringify(RECORDS)}\n\n`],
    ['lines', `${LINES.join('\n')}\n`],
    ['lines with a BOM, CRLF and blanks', `\ufeff\r\n${LINES.join('\r\n \t\r\n')}`],
    ['lines ended by CR', LINES.join('\r')],
    ['pretty documents in a row', RECORDS.map((record) => JSON.stringify(record, null, '\t')).join('\n')],
    ['a pretty document after a compact one', `${LINES[0]}\n${JSON.stringify(RECORDS[1], null, 2)}`],
  ])('%s gives the same table through both readers', (_, text) => {
    expect(cellsOf(readJson(text))).toEqual(CELLS);
    expect(cellsOf(readNdjson(new TextEncoder().encode(text)))).toEqual(CELLS);
  });

  test('nested objects stay whole unless maxLevel says otherwise', () => {
    expect(readNdjson(LINES[0]).dtypes).toEqual({ id: 'int64', name: 'string', at: 'json' });
    expect(readNdjson(LINES[0], { maxLevel: Infinity }).columns).toEqual(['id', 'name', 'at.x']);
  });

  test('rows that are lists or single values give numbered columns, and no rows give none', () => {
    expect(cellsOf(readJson('[1,2]'))).toEqual([['0', [1, 2]]]);
    expect(cellsOf(readNdjson('[1,"a"]\n[2,"b"]'))).toEqual([
      ['0', [1, 2]],
      ['1', ['a', 'b']],
    ]);
    expect([readJson('[ ]').shape, readNdjson('\n').shape]).toEqual([
      [0, 0],
      [0, 0],
    ]);
    expect(errorOf(() => readJson(' ')).code).toBe('BAD_JSON');
  });

  test.each([
    ['{"columns":["a","b"],"rows":[[1,2],[3,4]]}', { 0: [1, 3], 1: [2, 4] }],
    ['{"count":1,"rows":[[1,2]]}', { 0: [1], 1: [2] }],
    ['{"count":2,"rows":[ null , {"a":1}]}', { a: [NaN, 1] }],
  ])('rows that are lists, or follow a null, are found in %s', (text, columns) => {
    expect(errorOf(() => readJson(text)).message).toContain('recordPath: "rows"');
    expect(readJson(text, { recordPath: 'rows' }).toColumns()).toEqual(columns);
  });

  test('an object that wraps the records asks for recordPath', () => {
    const text = JSON.stringify({ page: 1, links: [{ to: 2 }], result: { items: RECORDS } }, null, 1);
    expect(errorOf(() => readJson(text)).message).toContain('recordPath: ["result", "items"]');
    expect(cellsOf(readJson(text, { recordPath: ['result', 'items'], meta: 'page' }))).toEqual([
      ...CELLS,
      ['page', [1, 1]],
    ]);
    expect(readJson(text, { orient: 'records' }).shape).toEqual([1, 3]);
    expect(readJson(LINES[0]).shape).toEqual([1, 3]);
  });

  test.each([
    '{"a":{"0":1,"1":9007199254740993},"b":{"0":"x","1":null}}',
    '{"a":[1,9007199254740993],"b":["x",null]}',
    '{"0":{"a":1,"b":"x"},"1":{"a":9007199254740993}}',
    '{"columns":["a","b"],"index":[0,1],"data":[[1,"x"],[9007199254740993,null]]}',
  ])('the orient of %s is recognised', (text) => {
    expect(cellsOf(readJson(text))).toEqual([
      ['a', [1n, 9007199254740993n]],
      ['b', ['x', null]],
    ]);
  });

  test('columns may list their labels in any order, or lack some', () => {
    const text = '{"a":{"0":1,"1":2,"x":3},"index":{"x":4,"2":5,"0":6,"0":7}}';
    expect(readJson(text, { orient: 'columns' }).toColumns()).toEqual({
      _index: ['0', '1', 'x', '2'],
      a: [1, 2, 3, NaN],
      index: [7, NaN, 4, 5],
    });
  });

  test('lists keyed by ids are refused as columns, and read as rows', () => {
    const text = JSON.stringify(Object.fromEntries(Array.from({ length: 10_050 }, (_, i) => [`id${i}`, [i]])));
    expect(errorOf(() => readJson(text))).toMatchObject({
      code: 'TOO_MANY_COLUMNS',
      message: expect.stringContaining("orient: 'index'"),
    });
    expect(readJson(text, { orient: 'index' }).shape).toEqual([10_050, 2]);
  });

  test('an object of objects with other keys needs orient, and keeps them', () => {
    const text = '{"p":{"a":1},"q":{"a":2}}';
    expect(errorOf(() => readJson(text)).code).toBe('AMBIGUOUS_ORIENT');
    expect(readJson(text, { orient: 'index' }).toColumns()).toEqual({ index: ['p', 'q'], a: [1, 2] });
    expect(readJson(text, { orient: 'columns' }).toColumns()).toEqual({ index: ['a'], p: [1], q: [2] });
    expect(errorOf(() => readJson('[{}]', { orient: 'index' })).code).toBe('BAD_ORIENT');
  });

  test('a malformed document is an error with its line, row and position', async () => {
    expect(errorOf(() => readNdjson('{"a":1}\n\n{"a":1,}')).message).toMatch(/^Line 3, row 1: .*position 7, at "}"/);
    expect(errorOf(() => readJson('[\n{"a":1},\n{\n"a":NaN}]'))).toMatchObject({ code: 'BAD_JSON', line: 4, row: 1 });
    expect(errorOf(() => readJson('[{"a":1},', { errors: 'coerce' })).message).toContain('truncated');
    expect(errorOf(() => readJson('[{"a":1}] x')).message).toContain('more text');
    await expect(bf.read('{}\n{', { name: 'log.jsonl' })).rejects.toMatchObject({ file: 'log.jsonl', line: 2 });
  });

  test.each([
    ['{"a":1\n{"a":2}\n42\n{"a":3}', [1, 3]],
    ['{"a":\n{"a":2}\n{"a":3}', [1]],
    ['{"a":[1,\n{"a":2}\n{"a":3}', [1]],
    ['{\n "a": 2\n}\n{\n "a": 1\n{\n "a": 3\n}', [4]],
    ['[{"a":2},\n{"a":x},\n{"a":3}]', [2]],
    ['[{"a":2},\n{"a":[1},\n{"a":3}]', [2]],
  ])('coerce sets aside only the bad rows of %j', (text, lines) => {
    const bad: BadRow[] = [];
    expect(readNdjson(text, { errors: 'coerce', onBadRow: (row) => bad.push(row) }).toColumns()).toEqual({ a: [2, 3] });
    expect(bad.map(({ line }) => line)).toEqual(lines);
  });

  test('text that is not UTF-8 needs its encoding named', () => {
    const bytes = Buffer.from('{"a":1}\n{"a":"é"}', 'latin1');
    expect(errorOf(() => readNdjson(bytes))).toMatchObject({ code: 'BAD_ENCODING', line: 2 });
    expect(readNdjson(bytes, { encoding: 'latin1' }).toColumns()).toEqual({ a: [1, 'é'] });
  });

  test.each(['json', 'ndjson'])('%s in blocks equals the whole, when the last row changes a type', async (format) => {
    const lines = Array.from({ length: 6000 }, (_, i) => `{"v":${i}.50,"text":"é\\n${i % 7}"}`).concat(
      '{"v":"x","late":1}',
    );
    const text = format === 'json' ? `[${lines.join(',\n')}]` : lines.join('\n');
    const whole = readJson(text);
    expect((await bf.read(inPieces(text, 4099), { format })).equals(whole)).toBe(true);
    const blocks = [];
    for await (const block of splitJson(inPieces(text, 30011))) blocks.push(structuredClone(block));
    expect(blocks.length).toBeGreaterThan(2);
    const schema = mergeJsonSummaries(blocks.map((block) => summarizeJsonBlock(block).summary));
    const parts = blocks.map((block) => readJsonBlock(block, { schema }));
    const columns = parts[0].columns.map((_, i) => concatColumns(parts.map((part) => part.columns[i])));
    expect(makeFrame(whole, parts[0].names, columns).toNdjson()).toBe(whole.toNdjson());
    expect(whole.toNdjson()).toContain('{"v":1.50,');
  });
});

describe('writing', () => {
  test('every dtype and storage reads back as its values', () => {
    const column = { dtypes: [...ORDERED_DTYPES, 'json'] as const };
    const plain = (value: unknown): unknown => {
      if (value instanceof Date) return value.toISOString();
      return typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value;
    };
    const plainCells = (df: Parameters<typeof cellsOf>[0]) =>
      cellsOf(df).map(([name, cells]) => [name, cells.map(plain)]);
    fc.assert(
      fc.property(
        tableCases({ a: column, 'é"': column, c: column }),
        fc.constantFrom('null', 'omit'),
        (table, gaps) => {
          const df = buildFrame(bf, table) as ReturnType<typeof readJson>;
          fc.pre(df.length > 0);
          expect(JSON.parse(df.toJson({ gaps }))).toHaveLength(df.length);
          expect(plainCells(readJson(df.toJson({ gaps })))).toEqual(plainCells(df));
          expect(plainCells(readNdjson(df.toNdjson({ gaps })))).toEqual(plainCells(df));
        },
      ),
    );
  });

  test('keeps -0, infinities and every digit', () => {
    expect(frame({ x: [-0, -Infinity, 0.1 + 0.2, 2 ** 70] }).toJson()).toBe(
      '[{"x":-0},{"x":-1e999},{"x":0.30000000000000004},{"x":1.1805916207174113e+21}]',
    );
    expect(frame({ id: [2n ** 64n - 1n] }).toNdjson()).toBe('{"id":18446744073709551615}\n');
  });

  test('NDJSON names every column once, and then leaves gaps out', () => {
    const df = frame({ a: [null, 1, null], b: ['x', null, null] });
    expect(df.toNdjson()).toBe('{"a":null,"b":"x"}\n{"a":1}\n{}\n');
    expect(df.toJson()).toBe('[{"a":null,"b":"x"},{"a":1,"b":null},{"a":null,"b":null}]');
    expect([df.head(0).toJson(), df.head(0).toNdjson()]).toEqual(['[]', '']);
  });

  test('labels that are not row numbers are written', () => {
    const df = frame({ a: [1] }, { index: ['x'] });
    expect([df.toJson(), df.toJson({ index: false })]).toEqual(['[{"index":"x","a":1}]', '[{"a":1}]']);
  });

  test('an object with no JSON form is an error, never {}', () => {
    expect(frame({ o: [{ at: new Date(0), n: 1n }] }).toJson()).toBe('[{"o":{"at":"1970-01-01T00:00:00.000Z","n":1}}]');
    expect(errorOf(() => frame({ o: [null, new Map()] }).toJson())).toMatchObject({
      code: 'NOT_JSON',
      row: 1,
      column: 'o',
    });
  });

  test.each(['json', 'ndjson'])('%s from parts equals the whole', async (format) => {
    const df = frame({ n: Array.from({ length: 100_000 }, (_, i) => (i % 3 ? i : null)) });
    const parts = [df.head(0), df.head(10), df.slice(10), df.head(0)];
    const text = await new Response(writeStream(parts, { format })).text();
    expect(text === (format === 'json' ? df.toJson() : df.toNdjson())).toBe(true);
    expect(readJson(text).equals(df)).toBe(true);
  });
});
