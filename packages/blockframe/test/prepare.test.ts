import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { columnFromValues, columnToArray } from '@blockframe/core/kit';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { engine, frame, jsonNormalize, prepare, readCsv, sampleEvents } from '../src/index.ts';
import type { Frame, PrepareOptions, PrepareProgress, SetAside } from '../src/index.ts';
import { prepare as prepareFile, readFile } from '../src/node.ts';
import { spillingStore } from '../src/node/spill.ts';

const folder = mkdtempSync(join(tmpdir(), 'blockframe-'));
afterAll(() => rmSync(folder, { recursive: true }));

const onNotice = () => undefined;
const csvCell = (text: string) => `"${text.replaceAll('"', '""')}"`;
const snapshot = (df: Frame) => ({ columns: df.info().columns, values: df.toColumns() });
const log = [...sampleEvents({ rows: 1500 })].join('');

/** The result at any chunk size is that of the steps on the whole input, and so is the report with no table. */
async function expectAsWhole(text: string, whole: Frame, sizes: number[], options: PrepareOptions = {}) {
  const expected = snapshot(whole.optimize({ ...options.optimize, onNotice }));
  const report = await prepare(text, { ...options, onNotice, reportOnly: true });
  for (const chunkBytes of sizes) {
    const { frame: table, ...rest } = await prepare(text, { ...options, chunkBytes, onNotice });
    expect(snapshot(table)).toEqual(expected);
    expect(rest).toEqual(report);
  }
}

const JSON_VALUES = [
  '1',
  '300',
  '-70000',
  '0.5',
  '0.1',
  '1e3',
  '-0',
  '9007199254740993',
  '18446744073709551615',
  'true',
  'null',
  '"a"',
  '"2020-01-01"',
  '"2020-01-01T00:00:00.000001Z"',
  '[1]',
  '{"b":1}',
];
const CSV_CELLS = [
  '1',
  '300',
  '-70000',
  '0.50',
  '0.1',
  '007',
  '9007199254740993',
  '18446744073709551615',
  'true',
  '',
  'NA',
  'Yes',
  'a',
  '9999-01-01',
  '2020-01-01T00:00:00.000000001Z',
  '"x\ny"',
];

describe('chunking never changes the result', () => {
  test('of the sample log', () => expectAsWhole(log, readCsv(log).unpackJson('event_data'), [50_000, 1e7]));

  test.each(CSV_CELLS)('when a CSV column of %j changes in its last row', async (usual) => {
    for (const last of CSV_CELLS) {
      const text = `id,x\n${`1,${usual}\n`.repeat(12)}2,${last}\n`;
      await expectAsWhole(text, readCsv(text, { onNotice }), [16]);
    }
  });

  test.each(JSON_VALUES)('when a JSON field of %s changes in its last row', async (usual) => {
    for (const last of JSON_VALUES) {
      const documents = [...Array<string>(6).fill(`{"a":${usual}}`), `{"a":${last}}`];
      const text = `id,j\n${documents.map((json) => `1,${csvCell(json)}\n`).join('')}`;
      await expectAsWhole(text, readCsv(text).unpackJson('j'), [24]);
    }
  });

  test('of NDJSON whose last row changes a field', async () => {
    const text = `${`{"n":1.0,"pad":"${'x'.repeat(60)}"}\n`.repeat(1500)}{"n":"late","new":{"key":2}}\n`;
    await expectAsWhole(text, jsonNormalize(engine.series(text.trim().split('\n'))), [9000], { format: 'ndjson' });
  });

  test('of any mix of cells and options', async () => {
    const few = (items: string[]) =>
      fc.subarray(items, { minLength: 1, maxLength: 3 }).map((pool) => fc.constantFrom(...pool));
    const rows = fc
      .tuple(few(CSV_CELLS), few(JSON_VALUES))
      .chain(([cell, value]) =>
        fc.array(fc.tuple(cell, fc.constantFrom('a', 'c'), value), { minLength: 1, maxLength: 30 }),
      );
    const settings = fc.record(
      {
        clean: fc.boolean(),
        sentinel: fc.constant(-1),
        tolerance: fc.constant(0.001),
        categoryRatio: fc.constant(0.5),
      },
      { requiredKeys: [] },
    );
    await fc.assert(
      fc.asyncProperty(rows, settings, fc.integer({ min: 1, max: 200 }), async (cells, optimize, size) => {
        const text = `id,x,j\n${cells.map(([x, key, value]) => `1,${x},${csvCell(`{"${key}":${value}}`)}\n`).join('')},,\n`;
        await expectAsWhole(text, readCsv(text, { onNotice }).unpackJson('j'), [size], { optimize });
      }),
    );
  });

  test('when a JSON column has its first value late', async () => {
    const text = `id,j\n${'1,\n'.repeat(400)}2,${csvCell('{"a":1}')}\n`;
    await expectAsWhole(text, readCsv(text).unpackJson('j'), [300]);
  });

  test.each(['parquet', 'arrow', 'csv', 'ndjson'])('nor the bytes of a .%s file', async (extension) => {
    const [a, b] = ['a', 'b'].map((name) => join(folder, `${name}.${extension}`));
    await prepareFile(Buffer.from(log), { out: a, chunkBytes: 70_000 });
    await prepareFile(gzipSync(log), { name: 'log.csv.gz', out: b });
    expect(readFileSync(a).equals(readFileSync(b))).toBe(true);
    if (extension === 'parquet' || extension === 'arrow')
      expect(snapshot(await readFile(a))).toEqual(snapshot((await prepare(log)).frame));
  });
});

test.each(['parquet', 'arrow'])('a .%s file of several parts holds the whole table', async (extension) => {
  const rows = Array.from(
    { length: 270_000 },
    (_, i) => `${i % 300},w${i >> 12},${i > 265_000 ? csvCell(`{"late":"v${i % 3}"}`) : ''}\n`,
  );
  const bytes = Buffer.from(`n,word,j\n${rows.join('')}`);
  const out = join(folder, `parts.${extension}`);
  await prepareFile(bytes, { out, chunkBytes: 700_000 });
  const [saved, { frame: whole }] = [await readFile(out), await prepare(bytes)];
  expect(saved.dtypes).toEqual({ n: 'int16', word: 'category', 'j.late': 'category' });
  expect(saved.equals(whole)).toBe(true);
});

test('a frame keeps its labels', async () => {
  const { frame: table } = await prepare(frame({ j: ['{"a":1}', '{"a":2}'] }, { index: ['x', 'y'] }), {
    chunkBytes: 1,
  });
  expect([table.index.toArray(), table.dtypes]).toEqual([['x', 'y'], { 'j.a': 'int8' }]);
});

test('inputs with no rows give tables with none', async () => {
  expect((await prepare('a,b\n')).frame.shape).toEqual([0, 2]);
  expect((await prepare('[]', { format: 'json' })).frame.shape).toEqual([0, 0]);
});

test('a column that is asked to be text keeps its spelling', async () => {
  expect((await prepare('x\n1.50\n', { optimize: { dtypes: { x: 'string' } } })).frame.toColumns()).toEqual({
    x: ['1.50'],
  });
});

test('a float that was narrowed is written to CSV with every digit', async () => {
  const [text, out] = ['x\n0.10000000149011612\n', join(folder, 'floats.csv')];
  expect((await prepareFile(Buffer.from(text), { out })).columns[0].dtype).toBe('float32');
  expect(readFileSync(out, 'utf8')).toBe(text);
});

describe('malformed rows', () => {
  const good = `1,${csvCell('{"a":1}')}\n`;
  const text = `id,j\n${good.repeat(5)}\n2,${csvCell('{"a":')}\n3,,extra\n${good}x,\n`;

  test.each([10, 1e6])('are an error with the file and the line, in chunks of %d', async (chunkBytes) => {
    const broken = text.replace('3,,extra\n', '');
    await expect(prepare(broken, { name: 'in.csv', chunkBytes })).rejects.toMatchObject({
      code: 'BAD_JSON',
      file: 'in.csv',
      line: 8,
      row: 5,
      column: 'j',
    });
  });

  test.each([10, 1e6])('are handed over once each, in chunks of %d', async (chunkBytes) => {
    const bad: SetAside[] = [];
    const { rows, badRows } = await prepare(text, { chunkBytes, onNotice, onBadRow: (row) => bad.push(row) });
    expect([rows, badRows]).toEqual([8, 2]);
    expect(bad).toMatchObject([
      { line: 8, row: 5, text: '{"a":' },
      { line: 9, text: '3,,extra' },
    ]);
  });
});

test('progress rises to 1, and a signal stops the work', async () => {
  const seen: PrepareProgress[] = [];
  await prepare(new Blob([log]), { chunkBytes: 100_000, onProgress: (progress) => seen.push(progress) });
  expect(seen.length).toBeGreaterThan(2);
  expect(seen.at(-1)).toEqual({ stage: 'read', fraction: 1, rows: 1500 });
  const controller = new AbortController();
  const stopped = prepare(log, {
    chunkBytes: 100_000,
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  await expect(stopped).rejects.toMatchObject({ name: 'AbortError' });
});

test.each([{ chunk: 1 }, { json: { columns: ['nope'] } }, { optimize: { clean: ['nope'] } }, { read: { onNotice } }])(
  'refuses %j',
  async (options) => {
    await expect(prepare('a\n1\n', options as PrepareOptions)).rejects.toMatchObject({ name: 'BlockframeError' });
  },
);

test('chunks come back from the temporary file as they went in', () => {
  const lists = [
    [1, null],
    ['a', 'é'],
    [2n ** 60n, null],
    [[1], null],
  ];
  const store = spillingStore(folder, 1500);
  for (const list of lists) store.add({ rows: 2, columns: new Map([['x', columnFromValues(list)]]), setAside: [] });
  expect(Array.from(store.drain(), (chunk) => columnToArray(chunk.columns.get('x')!))).toEqual([
    [1, NaN],
    ...lists.slice(1),
  ]);
  store.clear();
});
