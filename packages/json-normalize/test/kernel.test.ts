import { createEngine } from '@blockframe/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonNormalizePlugin } from '../src/index.ts';
import { sharedWorkspace } from '../src/text/workspace.ts';
import { cellsOf, cellsOfRows, errorOf, flatten } from './model.ts';

const { jsonNormalize, series } = createEngine(jsonNormalizePlugin());

const record = (i: number, tag: string): object => ({
  n: (i % 3 ? 1 : -1) * (7 ** (i % 13) + i),
  [`${tag} key of some length ${i % 5}`]: { text: `${tag} "${i % 40}" [`, on: i % 2 === 0, none: null },
  list: [i % 4, i % 9 === 0 ? ']' : { x: i / 8 }],
  ...(i % 997 === 0 && { long: 'x'.repeat(140_000 + i) }),
});
const records = (tag: string): object[] => Array.from({ length: 4000 }, (_, i) => record(i, tag));
const modelOf = (rows: (object | null)[]) => cellsOfRows(rows.map((row) => flatten(row ?? {})));

test.each(['dense', 'dictionary'] as const)('the kernel takes a long %s column with gaps', (storage) => {
  const rows = records('a').map((row, i) => (i % 11 < 2 ? null : row));
  const texts = series(rows.map((row, i) => row && JSON.stringify(row, null, i % 2)));
  const { turn } = sharedWorkspace()!;
  expect(cellsOf(jsonNormalize(texts.asStorage(storage)))).toEqual(modelOf(rows));
  expect(sharedWorkspace()!.turn).toBe(turn + 1);
});

test('a callback may flatten other JSON in the middle of a call', () => {
  const rows = records('a').map((row, i) => (i % 1500 === 1400 ? null : row));
  const other = series(records('b').map((row) => JSON.stringify(row)));
  const texts = series(rows.map((row) => (row ? JSON.stringify(row) : '{"n":1.}')));
  const result = jsonNormalize(texts, { errors: 'coerce', onBadRow: () => jsonNormalize(other) });
  expect(cellsOf(result)).toEqual(modelOf(rows));
});

test.each([
  ['{"a":01}', 'BAD_JSON'],
  ['{"a":-}', 'BAD_JSON'],
  ['{"a":1.}', 'BAD_JSON'],
  ['{"a":.5}', 'BAD_JSON'],
  ['{"a":-.5}', 'BAD_JSON'],
  ['{"a":01.5}', 'BAD_JSON'],
  ['{"a":1.5.5}', 'BAD_JSON'],
  ['{"a":0123456789}', 'BAD_JSON'],
  ['{"a":1,}', 'BAD_JSON'],
  ['{"a":truer}', 'BAD_JSON'],
  ['{"a":[1 2]}', 'BAD_JSON'],
  ['{"a":"\t"}', 'BAD_JSON'],
  ['{"a":1}}', 'BAD_JSON'],
  ['{"b.c":1,"b":{"c":2}}', 'DUPLICATE_COLUMN'],
])('%s is refused after many familiar documents', (text, code) => {
  const familiar = Array.from({ length: 6000 }, (_, i) => (i % 2 ? '{"a":1,"b":{"c":2}}' : '{"a":[1],"b.c":1}'));
  expect(errorOf(() => jsonNormalize(series([...familiar, text, '{"a":1}'])))).toMatchObject({ code, row: 6000 });
});

test('numbers of every length and spelling read as the scanner alone reads them', () => {
  const number = fc.stringMatching(/^-?(0|[1-9]\d{0,3}|[1-9]\d{7,10}|[1-9]\d{13,17})(\.\d{1,20})?(e-?\d)?$/);
  const filler = Array.from({ length: 40 }, () => `{"a":null,"b":null,"pad":"${'x'.repeat(1000)}"}`);
  fc.assert(
    fc.property(fc.array(number, { minLength: 1, maxLength: 6 }), (numbers) => {
      // The bracket in a string makes the kernel's guess fail, after which the later rows are taken again.
      const texts = numbers.map((text, i) => `{"a":${text},"b":${i === 2 ? '["]"]' : '[]'}}`);
      const alone = jsonNormalize(series(texts)).col('a');
      const after = jsonNormalize(series([...filler, ...texts])).col('a');
      expect([after.dtype, after.toArray().slice(filler.length)]).toEqual([alone.dtype, alone.toArray()]);
    }),
    { numRuns: 300 },
  );
});

test('texts that never repeat keep their escapes, and refuse a control character', () => {
  const endings = ['', 'é杉', '"', '\\', '\n', 'x'.repeat(45)];
  const ids = Array.from({ length: 9000 }, (_, i) => (i % 1000 === 999 ? '' : `${i}${endings[i % 6]}`));
  const texts = ids.map((id) => JSON.stringify({ id }));
  expect(jsonNormalize(series(texts)).col('id').toArray()).toEqual(ids);
  for (const bad of ['{"id":"a\tb"}', '{"id":"open}']) {
    expect(errorOf(() => jsonNormalize(series([...texts, bad, '{"id":"z"}'])))).toMatchObject({ row: 9000 });
  }
});
