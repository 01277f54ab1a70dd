import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildFrame, tableCases } from '@blockframe/testing';
import { bf, closeTo, encoderOf, failsWith } from './engine.ts';
import type { AnyFrame } from './engine.ts';

const tables = tableCases({ x: { dtypes: ['int8', 'uint16', 'int64', 'float16', 'float64'], value: fc.nat(100) } });
const average = (values: number[]) => values.reduce((total, value) => total + value) / values.length;

test('scalers, log1p and imputers follow their formulas in every storage', () => {
  fc.assert(
    fc.property(tables, (table) => {
      const values = table.x.values as number[];
      const sorted = values.filter((x) => x === x).sort((a, b) => a - b);
      fc.pre(sorted.length > 0);
      const df = buildFrame(bf, table) as AnyFrame;
      const check = (kind: string, options: object, model: (x: number) => number) =>
        expect(closeTo(encoderOf(kind, options).fitTransform(df).toColumns().x, values.map(model)), kind).toBe(true);
      const mean = average(sorted);
      const std = Math.sqrt(average(sorted.map((x) => (x - mean) ** 2)));
      const times = (x: number) => sorted.filter((other) => other === x).length;
      const filling = (filler: number) => (x: number) => (x === x ? x : filler);
      check('standardScaler', {}, (x) => (x - mean) / (std || 1));
      check(
        'minMaxScaler',
        { featureRange: [-1, 1] },
        (x) => (2 * (x - sorted[0])) / (sorted.at(-1)! - sorted[0] || 1) - 1,
      );
      check('log1p', {}, (x) => Math.log(1 + x));
      check('imputer', {}, filling(mean));
      check(
        'imputer',
        { strategy: 'median' },
        filling((sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2),
      );
      check(
        'imputer',
        { strategy: 'most_frequent' },
        filling(sorted.reduce((best, x) => (times(x) > times(best) ? x : best))),
      );
      check('imputer', { strategy: 'constant', fillValue: -0.5 }, filling(-0.5));
    }),
  );
});

test('a constant column scales to zeros, and clip holds later values', () => {
  expect(
    bf
      .encoder('standardScaler')
      .fitTransform(bf.frame({ x: [0.1, 0.1, 0.1] }))
      .toColumns().x,
  ).toEqual([0, 0, 0]);
  const scaler = bf.encoder('minMaxScaler', { clip: true }).fit(bf.frame({ x: [0, 4] }));
  expect(scaler.transform(bf.frame({ x: [-9, 1, 9, null] })).toColumns().x).toEqual([0, 0.25, 1, NaN]);
});

test('an imputer fills text, marks gaps, and fills a served row that has none but gaps', () => {
  const imputer = bf
    .encoder('imputer', { strategy: 'most_frequent', addIndicator: true })
    .fit(bf.frame({ c: ['b', null, 'b'], x: [1, 2, 2] }));
  expect(imputer.transform(bf.frame([{ c: null, x: null }])).toRecords()).toEqual([{ c: 'b', c_missing: true, x: 2 }]);
});

test('what has no answer is refused by column and row', () => {
  const fit = (kind: string, x: unknown[]) => () => encoderOf(kind, { cols: 'x' }).fitTransform(bf.frame({ x }));
  expect(fit('log1p', [0, -1])).toThrow(failsWith('BAD_INPUT', { column: 'x', row: 1 }));
  expect(fit('standardScaler', [0, Infinity])).toThrow(failsWith('BAD_INPUT', { column: 'x', row: 1 }));
  expect(fit('standardScaler', ['1'])).toThrow(failsWith('BAD_DTYPE', { column: 'x' }));
  expect(fit('imputer', [null])).toThrow(failsWith('BAD_OPTION', { column: 'x' }));
});

test('an imputer fitted on mixed values fills a frame that has only text, and the reverse', () => {
  const [mixed, text] = [bf.frame({ c: [1, 1, 'a', null] }), bf.frame({ c: ['b', null] })];
  const imputer = () => encoderOf('imputer', { strategy: 'most_frequent' });
  expect(imputer().fit(mixed).transform(text).toColumns().c).toEqual(['b', 1]);
  expect(imputer().fit(text).transform(mixed).toColumns().c).toEqual([1, 1, 'a', 'b']);
});
