import { createEngine } from '@blockframe/core';
import { buildFrame, buildSeries, columnCases, REDUCTION_CASES, tableCases } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { python } from '../../../test/python.ts';
import { nanops } from '../src/index.ts';

const bf = createEngine(nanops());

// Values on which pandas itself is accurate, so that any difference is one of meaning.
const floats = {
  dtypes: ['float32', 'float64'],
  value: fc.integer({ min: -80, max: 80 }).map((step) => step / 8),
} as const;
const integers = { dtypes: ['int8', 'int32', 'int64'], value: fc.integer({ min: -9, max: 9 }) } as const;

const RUN = `
def run(c):
    data = pd.DataFrame(c['data'], dtype='float64') if isinstance(c['data'], dict) else pd.Series(c['data'], dtype='float64')
    options = {{'minCount': 'min_count'}.get(key, key): value for key, value in c['options'].items()}
    return getattr(data, c['name'])(**options)`;

function near(value) {
  if (Array.isArray(value)) return value.map(near);
  if (value?.error) return 'error';
  if (typeof value === 'object')
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, near(inner)]));
  return Number.isFinite(value) ? expect.closeTo(value, 9 - Math.log10(1 + Math.abs(value))) : value;
}

function ours(receiver, name, { q, ...options }) {
  try {
    const result = q === undefined ? receiver[name](options) : receiver[name](q, options);
    return result.toColumns?.() ?? result.toArray?.() ?? result;
  } catch (error) {
    if (error.code === 'NO_VALUES') return 'error';
    throw error;
  }
}

function compare(name, cases) {
  const answers = python(
    RUN,
    cases.map(({ data, options }) => ({ name, data, options })),
  );
  cases.forEach(({ receiver, data, options }, i) =>
    expect(ours(receiver, name, options), fc.stringify({ data, options })).toEqual(near(answers[i])),
  );
}

const skips = fc.record({ skipna: fc.boolean() });
const none = fc.constant({});
const CALLS = [
  ...REDUCTION_CASES.map(([name, , options]) => [name, name === 'min' || name === 'max' ? skips : options]),
  ...['cumsum', 'cumprod', 'cummin', 'cummax'].map((name) => [name, skips]),
  ...['mode', 'describe', 'corr', 'cov'].map((name) => [name, none]),
];

test.each(CALLS)('%s agrees with pandas', (name, options) => {
  const ofSeries = fc
    .tuple(fc.oneof(columnCases(floats), columnCases(integers)), options)
    .map(([column, chosen]) => ({ receiver: buildSeries(bf, column), data: column.values, options: chosen }));
  const axes = options === none ? none : fc.record({ axis: fc.nat(1) });
  const tables = tableCases({ a: floats, b: integers, c: floats, d: floats, e: integers }).filter(
    ({ a }) => a.values.length > 0,
  );
  const ofFrame = fc.tuple(tables, options, axes).map(([table, chosen, axis]) => ({
    receiver: buildFrame(bf, table),
    data: Object.fromEntries(Object.entries(table).map(([key, column]) => [key, column.values])),
    options: { ...chosen, ...axis },
  }));
  const pairwise = name === 'corr' || name === 'cov';
  compare(name, [
    ...(pairwise ? [] : fc.sample(ofSeries, 100)),
    ...(name.startsWith('arg') ? [] : fc.sample(ofFrame, 50)),
  ]);
});
