import { deepStrictEqual } from 'node:assert';
import { createEngine } from '@blockframe/core';
import { concatColumns, makeFrame } from '@blockframe/core/kit';
import { test } from 'vitest';
import { jsonNormalizePlugin, mergeJsonSummaries, summarizeJsonChunk, unpackJsonChunk } from '../src/index.ts';
import { assertLikeParsed, fuzz, parsedRecord } from './json-texts.ts';
import { cellsOf, cellsOfRows, errorOf, flatten } from './model.ts';

const bf = createEngine(jsonNormalizePlugin());

test('the scanner agrees with JSON.parse on valid and mutated documents, in any chunks', { timeout: 0 }, () =>
  fuzz(300, (texts) => {
    const maxLevel = texts.pick([0, 1, Infinity, Infinity]);
    const made = texts.some(6, () => texts.space() + texts.object() + texts.space());
    const repeats = made.length > 0 ? texts.some(texts.pick([0, 20, 20, 150]), () => texts.pick(made)) : [];
    // The kernel starts once this much text has been read, and then takes the documents that it has seen before.
    const padding = texts.below(3) === 0 ? [] : [`{}${' '.repeat(33_000)}`];
    const mutated = [...made, ...repeats].map((text) => (texts.below(4) === 0 ? texts.mutate(text) : text));
    const documents = [...padding, ...mutated];
    const input = bf.series(documents, { dtype: 'string' });
    const records = documents.map(parsedRecord);
    const bad: number[] = [];
    const run = () => bf.jsonNormalize(input, { maxLevel, errors: 'coerce', onBadRow: ({ row }) => bad.push(row) });

    let rows;
    try {
      rows = records.map((record) => flatten(record ?? {}, maxLevel));
    } catch {
      return deepStrictEqual(errorOf(run).code, 'DUPLICATE_COLUMN');
    }
    const whole = run();
    deepStrictEqual(
      bad,
      [...records.keys()].filter((row) => records[row] === undefined),
    );
    assertLikeParsed(cellsOf(whole), cellsOfRows(rows));
    if (bad.length > 0) deepStrictEqual(errorOf(() => bf.jsonNormalize(input, { maxLevel })).row, bad[0]);

    const cuts = [0, ...texts.some(3, () => texts.below(documents.length + 1)), documents.length].sort((a, b) => a - b);
    const chunks = cuts.slice(1).map((end, i) => input.slice(cuts[i], end).column);
    const options = { maxLevel, errors: 'coerce' } as const;
    const schema = mergeJsonSummaries(
      chunks.map((chunk) => structuredClone(summarizeJsonChunk(chunk, options).summary)),
    );
    const parts = chunks.map((chunk) => unpackJsonChunk(chunk, { ...options, schema }));
    const columns = parts[0].columns.map((_, i) => concatColumns(parts.map((part) => part.columns[i])));
    const joined = makeFrame(whole, parts[0].names, columns);
    deepStrictEqual(cellsOf(joined), cellsOf(whole));
    deepStrictEqual(joined.dtypes, whole.dtypes);
  }),
);
