import { createEngine } from '@blockframe/core';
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
