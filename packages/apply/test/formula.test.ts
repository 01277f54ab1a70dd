import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Unchecked } from '@blockframe/core';
import { LONG_INPUT } from '../src/call-loop.ts';
import { branchFreeFormula } from '../src/formula.ts';
import { sourceOf } from '../src/sources.ts';
import { bf, cycle } from './engine.ts';

const compile = (source: string) => new Function(`const k = 2; return ${source}`)() as (row: Unchecked) => Unchecked;
const isFormula = (source: string) =>
  !!branchFreeFormula(sourceOf(compile(source)).proofs.parsed!, (name) => (name === 'a' ? 'cell' : undefined));

const records = [0, -0, 1, -2.5, NaN, Infinity].flatMap((a) =>
  [0, 3, -3, 7, 2 ** 40, NaN].map((b) => ({ a, b, w: b > 0 ? '1' : '' })),
);
const df = bf.frame(cycle(records, LONG_INPUT));

function expectSameAsCalls(source: string) {
  const callback = compile(source);
  const [got, want] = [df.apply(callback, { axis: 1 }), bf.series(records.map(callback))];
  expect([got.dtype, got.head(records.length).toArray()]).toEqual([want.dtype, want.toArray()]);
}

test('any expression of a row gives what calling it gives', () => {
  const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => `(${texts.join(' ')})`);
  const oneOf = (texts: string) => fc.constantFrom(...texts.split(' '));
  const leaf = fc.oneof({ weight: 30, arbitrary: oneOf('r.a r.b r["b"] 0 3 0.5') }, oneOf('null r.w r.z k true'));
  const number = fc.oneof(leaf, joined(leaf, oneOf('+ - * / % & >>>'), leaf), joined(oneOf('-'), leaf));
  const comparison = joined(number, oneOf('< <= > >= === !== == !='), number);
  const simple = fc.oneof(number, comparison, comparison, joined(oneOf('!'), number));
  const condition = fc.oneof(simple, joined(simple, oneOf('&& || ??'), simple));
  const choice = (side: fc.Arbitrary<string>) => joined(condition, oneOf('?'), side, oneOf(':'), side);
  const side = fc.oneof(number, number, choice(number), oneOf('null'));
  const expression = fc.oneof(condition, choice(side), joined(choice(side), oneOf('+ <'), choice(number)));
  fc.assert(
    fc.property(expression, (source) => expectSameAsCalls(`(r) => ${source}`)),
    { numRuns: 60 },
  );
});

test.each([
  '(r) => (r.a % 2 ? r.a : null)',
  '({ a: x }) => x > 0 && x < 9',
  'function (r) { if (r.a > 0) return 1; else if (r.a) { return 2; } return -r.a; }',
])('%s is a formula', (source) => {
  expect(isFormula(source)).toBe(true);
  expectSameAsCalls(source);
});

test.each([
  '(r) => (r.a ? k : 0)',
  '(r) => (r.a ? r.w : 0)',
  '(r) => r.a && 2',
  '(r) => (r.a ? null : 1) + 1',
  '({ a = 1 }) => (a ? 1 : 2)',
  '(r) => { if (r.a) return 1; }',
  '(r) => { return r.a ? 1 : 2; function r() {} }',
  '(r) => { if (r.a) r.a = 5; return r.a; }',
])('%s is called', (source) => {
  expect(isFormula(source)).toBe(false);
  expectSameAsCalls(source);
});

test('a formula of a value keeps its gaps', () => {
  const halves = df.col('b').apply((x) => (x % 2 ? x / 2 : null));
  expect(halves.head(6).toArray()).toEqual([NaN, 1.5, -1.5, 3.5, NaN, NaN]);
});
