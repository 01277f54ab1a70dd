import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnFromValues } from '@blockframe/core/kit';
import { dealFolds } from '../src/cross-fit.ts';
import type { EncoderKind, FittedColumn } from '../src/index.ts';
import { bf, closeTo, encoderOf, failsWith, samples, SUPERVISED, wordsFrame } from './engine.ts';

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const mean = (values: number[]) => sum(values) / values.length;
const variance = (values: number[]) =>
  sum(values.map((value) => (value - mean(values)) ** 2)) / (values.length - 1) || 0;

/** A seen category's value, from its targets, all the targets and the number of categories. */
const MODELS: Record<string, (own: number[], all: number[], groups: number) => number> = {
  target: (own, all) => mean(all) + (mean(own) - mean(all)) / (1 + Math.exp((20 - own.length) / 10)),
  mEstimate: (own, all, groups) => (groups === all.length ? mean(all) : mean([...own, mean(all)])),
  leaveOneOut: (own, all) => mean(own.length > 1 ? own : all),
  catBoost: (own, all) => mean(own.length > 1 ? [...own, mean(all)] : all),
  woe: (own, all) =>
    own.length > 1
      ? Math.log((sum(own) + 1) / (sum(all) + 2) / ((own.length - sum(own) + 1) / (all.length - sum(all) + 2)))
      : 0,
  jamesStein(own, all, groups) {
    if (groups === all.length) return mean(all);
    const share =
      groups > 3 ? (variance(own) / (variance(own) + variance(all)) || 0) * ((groups - 3) / (groups - 1)) : 0;
    return mean(own) + share * (mean(all) - mean(own));
  },
};

function model(kind: string, train: (string | null)[], y: number[], word: string | null) {
  const own = y.filter((_, i) => train[i] === word);
  return own.length > 0 ? MODELS[kind](own, y, new Set(train).size) : kind === 'woe' ? 0 : mean(y);
}

test.each(SUPERVISED)('%s follows its formula, and fitTransform uses the other folds alone', (kind) => {
  fc.assert(
    fc.property(samples, fc.nat(99), fc.integer({ min: 2, max: 6 }), ({ train, y, test }, randomState, cv) => {
      const encoder = encoderOf(kind, { randomState, cv });
      const crossed = encoder.fitTransform(wordsFrame(train), y).toColumns().c;
      const { folds } = dealFolds(Float64Array.from(y), cv, randomState);
      const others = <T>(values: T[], row: number) => values.filter((_, i) => folds[i] !== folds[row]);
      expect(
        closeTo(
          crossed,
          train.map((word, row) => model(kind, others(train, row), others(y, row), word)),
        ),
      ).toBe(true);
      expect(
        closeTo(
          encoder.transform(wordsFrame(test)).toColumns().c,
          test.map((word) => model(kind, train, y, word)),
        ),
      ).toBe(true);
    }),
    { numRuns: 50 },
  );
});

test("changing a row's target changes no bit of that row's encoding", () => {
  const kinds = fc.constantFrom<[string, object]>(
    ...SUPERVISED.map((kind): [string, object] => [kind, {}]),
    ...['pooled', 'beta', 'binary'].map((name): [string, object] => ['jamesStein', { model: name, randomized: true }]),
    ['target', { hierarchy: { c: { early: ['a', 'b'], late: ['d'] } } }],
  );
  fc.assert(
    fc.property(samples, kinds, fc.nat(), ({ train, y }, [kind, options], at) => {
      const row = 2 + (at % (y.length - 2));
      const binary = kind === 'woe' || Object.values(options).includes('binary');
      const target = binary ? y : y.map((value, i) => value / 3 + i / 7);
      const encode = (values: number[]) =>
        encoderOf(kind, options).fitTransform(wordsFrame(train), values).col('c').get(row);
      expect(encode(target.with(row, binary ? 1 - y[row] : 1e9 / 7))).toBe(encode(target));
    }),
    { numRuns: 200 },
  );
});

test('a bad target is refused, and leaves the earlier fit in place', () => {
  const df = wordsFrame(['a', 'a', 'b']);
  const encoder = bf.encoder('woe').fit(df, [true, true, false]);
  const before = JSON.stringify(encoder);
  expect(() => encoder.fit(df)).toThrow(failsWith('BAD_TARGET'));
  expect(() => encoder.fit(df, [0, null, 1])).toThrow(failsWith('BAD_TARGET', { row: 1 }));
  expect(() => encoder.fit(df, [0, 1, 2])).toThrow(failsWith('BAD_TARGET', { row: 2 }));
  expect(() => encoder.fit(df, ['x', 'y', 'x'])).toThrow(failsWith('BAD_TARGET'));
  expect(() => encoder.fit(df, [0, 1])).toThrow(failsWith('LENGTH_MISMATCH'));
  expect(() => encoder.fit(df, bf.series([0, 1, 1], { index: [2, 1, 0] }))).toThrow(failsWith('LABEL_MISMATCH'));
  expect(JSON.stringify(encoder)).toBe(before);
});

test("a plugin's supervised kind is cross-fitted, saved and loaded for it", () => {
  const fitted = (total: unknown): FittedColumn => ({
    transform: (series) => [[series.name!, columnFromValues(Array(series.length).fill(total))]],
    toJSON: () => total as number,
  });
  const total: EncoderKind = {
    settings: {},
    supervised: true,
    selects: () => true,
    fit: (_, __, y) => fitted(sum([...y!])),
    load: fitted,
  };
  const mine = bf.use({ name: 'mine', encoders: { total } });
  const encoder = (mine.encoder as typeof encoderOf)('total', { cv: 3 });
  expect(encoder.fitTransform(wordsFrame(['a', 'b', 'c']), [1, 10, 100]).toColumns().c).toEqual([110, 101, 11]);
  expect(
    mine
      .encoderFromJSON(encoder.toJSON())
      .transform(wordsFrame(['z']))
      .toColumns().c,
  ).toEqual([111]);
  expect(() => bf.encoderFromJSON(encoder.toJSON())).toThrow(failsWith('UNKNOWN_NAME'));
});

test("a column's name in place of the target says what to pass", () => {
  expect(() => encoderOf('target').fit(wordsFrame(['a']), 'y' as never)).toThrow('df.col("y")');
});
