import { createEngine } from '@blockframe/core';
import { columnToArray } from '@blockframe/core/kit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  holdsJsonObjects,
  jsonNormalizePlugin,
  mergeJsonSummaries,
  summarizeJsonChunk,
  unpackJsonChunk,
} from '../src/index.ts';
import { cellsOf, errorOf } from './model.ts';

const { frame, series } = createEngine(jsonNormalizePlugin());

describe('unpackJson', () => {
  const df = frame({ id: [1, 2, 3], data: ['{"id":7,"at":{"x":1}}', null, '{"id":8}'], end: [true, true, false] });

  test.each(['dense', 'dictionary', 'sparse'] as const)('puts the fields in the place of a %s column', (storage) => {
    expect(cellsOf(df.asStorage(storage).unpackJson('data'))).toEqual([
      ['id', [1, 2, 3]],
      ['data.id', [7, null, 8]],
      ['data.at.x', [1, null, null]],
      ['end', [true, true, false]],
    ]);
  });

  test('takes json and object columns too', () => {
    expect(frame({ data: [{ a: 1 }] }).unpackJson('data', { sep: '_' }).columns).toEqual(['data_a']);
    expect(frame({ data: [{ a: new Date() }] }).unpackJson('data').dtypes).toEqual({ 'data.a': 'datetime' });
  });

  test('refuses a name that is taken, and names the column of a bad document', () => {
    expect(errorOf(() => df.unpackJson('data', { prefix: '' })).message).toMatch(/second column "id".*prefix/);
    expect(errorOf(() => frame({ data: ['{}', '{'] }).unpackJson('data')).message).toMatch(/^Column "data", row 1/);
  });
});

describe('explode', () => {
  const item = fc.oneof(fc.integer(), fc.string(), fc.constant(null), fc.array(fc.boolean()), fc.constant(2n ** 62n));

  test('equals flatMap', () => {
    const lists = fc.array(fc.oneof(fc.array(item, { maxLength: 4 }), fc.nat(), fc.constant(null)));
    fc.assert(
      fc.property(lists, fc.constantFrom('json', 'object'), fc.boolean(), (values, dtype, coded) => {
        const v = series(values, { dtype });
        const result = frame({ v: coded ? v.asStorage('dictionary') : v, n: values.map((_, i) => i) }).explode('v');
        const pairs = values.flatMap((value, row) =>
          (Array.isArray(value) ? (value.length > 0 ? value : [null]) : [value]).map((one) => ({ one, row })),
        );
        const widen = (one: unknown) => (typeof one === 'number' && result.dtypes.v === 'bigint64' ? BigInt(one) : one);
        expect(cellsOf(result)).toEqual([
          ['v', pairs.map(({ one }) => widen(one))],
          ['n', pairs.map(({ row }) => row)],
        ]);
        expect(result.index.toArray()).toEqual(pairs.map(({ row }) => row));
      }),
    );
  });

  test('takes several columns whose lists are equally long', () => {
    const df = frame({
      a: [[1, 2], [3]],
      b: [['x', 'y'], ['z']],
      c: [
        [1, 2],
        [3, 4],
      ],
    });
    const result = df.explode(['a', 'b'], { ignoreIndex: true });
    expect([result.dtypes, result.index.toArray()]).toEqual([{ a: 'int64', b: 'string', c: 'json' }, [0, 1, 2]]);
    expect(errorOf(() => df.explode(['a', 'c']))).toMatchObject({ code: 'LENGTH_MISMATCH', row: 1 });
  });
});

describe('chunks', () => {
  const chunk = (...texts: (string | null)[]) => series(texts).column;

  test('a column is JSON if at least half of its first values are objects', () => {
    expect(holdsJsonObjects(chunk('{"a":', null, ' {"a":1}', 'null', ''))).toBe(true);
    expect(holdsJsonObjects(chunk('{name}', '{a:1}'))).toBe(false);
    expect(holdsJsonObjects(chunk('{}', 'text', '[1]'))).toBe(false);
    expect(holdsJsonObjects(chunk(null))).toBe(false);
  });

  test('a late value settles the dtype of earlier chunks', () => {
    const chunks = [chunk('{"v":1.50,"at":[1]}'), chunk(null), chunk('{"w":1,"v":"x","at":[1,2]}')];
    const options = { column: 'd', lists: 'spread' } as const;
    const summaries = chunks.map((one) => summarizeJsonChunk(one, options).summary);
    const schema = mergeJsonSummaries(summaries);
    expect(mergeJsonSummaries([mergeJsonSummaries(summaries.slice(0, 2)), summaries[2]])).toEqual(schema);
    const { names, columns } = unpackJsonChunk(chunks[0], { ...options, schema });
    expect(names).toEqual(['d.v', 'd.at.0', 'd.at.1', 'd.w']);
    expect(columns.map(({ dtype }) => dtype)).toEqual(['json', 'int64', 'int64', 'int64']);
    expect(columns.map(columnToArray)).toEqual([[1.5], [1], [NaN], [NaN]]);
  });

  test('a schema that would lose a value is refused', () => {
    const schema = mergeJsonSummaries([summarizeJsonChunk(chunk('{"v":1}')).summary]);
    for (const text of ['{"v":"x"}', '{"w":1}']) {
      expect(errorOf(() => unpackJsonChunk(chunk(text), { schema })).code).toBe('SCHEMA_MISMATCH');
    }
  });

  test('rows count from the offset, and the merge holds the column limit', () => {
    expect(errorOf(() => unpackJsonChunk(chunk('{}', '{'), { rowOffset: 100 })).row).toBe(101);
    const summaries = ['a', 'b', 'c'].map((id) => summarizeJsonChunk(chunk(`{"by":{"${id}":1}}`)).summary);
    expect(errorOf(() => mergeJsonSummaries(summaries, { maxColumns: 2 })).message).toContain('under "by"');
  });
});
