import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildFrame, ORDERED_DTYPES, tableCases } from '@blockframe/testing';
import { bf, encoderOf, failsWith, SUPERVISED, UNSUPERVISED } from './engine.ts';
import type { AnyFrame } from './engine.ts';

const golden = readFileSync(new URL('golden/pipeline-v1.json', import.meta.url), 'utf8');

const train = bf.frame({
  city: ['Oslo', 'Rome', 'Oslo', null],
  plan: ['free', 'paid', 'paid', 'free'],
  age: [20, null, 40, 60],
});
const steps = () => [
  bf.encoder('imputer', { strategy: 'median' }),
  bf.encoder('minMaxScaler'),
  bf.encoder('mEstimate', { cols: 'city', m: 2 }),
  bf.encoder('oneHot', { useCatNames: true }),
];

test('the golden file is what fitting saves, and still gives the same numbers', () => {
  expect(bf.pipeline(steps()).fit(train, [1, 0, 1, 0]).toJSON()).toEqual(JSON.parse(golden));
  const served = bf.frame({ city: ['Oslo', 'Lima'], plan: ['paid', 'trial'], age: [null, 30] });
  expect(bf.encoderFromJSON(`\ufeff${golden}`).transform(served).toRecords()).toEqual([
    { city: 0.75, plan_free: 0, plan_paid: 1, age: 0.5 },
    { city: 0.5, plan_free: 0, plan_paid: 0, age: 0.25 },
  ]);
});

test('a loaded encoder gives exactly what the fitted one gives, for categories of every dtype', () => {
  const kinds = fc.constantFrom(...UNSUPERVISED, ...SUPERVISED);
  fc.assert(
    fc.property(tableCases({ c: { dtypes: [...ORDERED_DTYPES, 'json'] } }), kinds, (table, kind) => {
      const df = buildFrame(bf, table) as AnyFrame;
      fc.pre(df.length > 2);
      const options = { cols: 'c', ...(kind === 'oneHot' && { useCatNames: true }) };
      const fitted = encoderOf(kind, options).fit(
        df.slice(1),
        table.c.values.slice(1).map((_, i) => i % 2),
      );
      const loaded = bf.encoderFromJSON(JSON.stringify(fitted));
      expect(loaded.transform(df).toColumns()).toEqual(fitted.transform(df).toColumns());
    }),
    { numRuns: 400 },
  );
});

test('a pipeline is its steps in turn, and leaves them unfitted', () => {
  const parts = steps();
  const piped = bf.pipeline(...parts).fitTransform(train, [1, 0, 1, 0]);
  expect(() => parts[0].toJSON()).toThrow(failsWith('NOT_FITTED'));
  expect(piped.equals(parts.reduce((df, part) => part.fitTransform(df, [1, 0, 1, 0]), train as AnyFrame))).toBe(true);
});

test.each([
  ['"version": 1', '"version": 2', 'UNSUPPORTED_VERSION'],
  ['blockframe.encoder', 'other', 'BAD_ENCODER'],
  ['"steps": [', '"steps": ', 'BAD_ENCODER'],
  ['"Rome"', '"Oslo"', 'BAD_ENCODER'],
  ['0.75', 'null', 'BAD_ENCODER'],
  ['"span": 40', '"span": 0', 'BAD_ENCODER'],
  ['["40"]', '["forty"]', 'BAD_ENCODER'],
  ['"name": "city"', '"name": "town"', 'BAD_ENCODER'],
  ['"m": 2', '"m": -2', 'BAD_OPTION'],
])('a file with %s changed to %s is refused', (from, to, code) => {
  expect(() => bf.encoderFromJSON(golden.replace(from, to))).toThrow(failsWith(code));
});
