import { createEngine } from '@blockframe/core';
import { nanops } from '@blockframe/nanops';
import { buildSeries, columnCases, NUMBER_DTYPES } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { python } from '../../../test/python.ts';
import { bn, bottleneck } from '../src/index.ts';

const bf = createEngine(nanops(), bottleneck());
const columns = columnCases({ dtypes: NUMBER_DTYPES, value: fc.integer({ min: 1, max: 100 }) }).filter(
  (c) => c.values.length > 5,
);
const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const snakeKeys = (options) => Object.fromEntries(Object.entries(options).map(([key, value]) => [snake(key), value]));

/** The tolerance is the peers': their running variances drift. */
function expectAgreement(cases, answers, ours) {
  cases.forEach((c, i) => {
    const got = Array.from(ours(c), (value, row) =>
      Math.abs(value - answers[i][row]) < 1e-5 ? answers[i][row] : value,
    );
    expect(got, JSON.stringify(c)).toEqual(answers[i]);
  });
}

it('agrees with bottleneck on moving windows, ranks and push', () => {
  const moving = fc.tuple(
    fc.constantFrom(...Object.keys(bn).filter((name) => name.startsWith('move'))),
    fc.record({ window: fc.integer({ min: 2, max: 6 }), minCount: fc.constantFrom(1, 2) }),
  );
  const calls = fc.oneof(moving, moving, fc.constantFrom(['nanrankdata', {}], ['push', {}], ['push', { n: 2 }]));
  const cases = fc.sample(fc.tuple(columns, calls), 1500);
  const code = 'import bottleneck as bn\ndef run(c): return getattr(bn, c[1])(np.array(c[0], dtype="float64"), **c[2])';
  const answers = python(
    code,
    cases.map(([c, [name, options]]) => [c.values, snake(name), snakeKeys(options)]),
  );
  expectAgreement(cases, answers, ([c, [name, options]]) => bn[name](buildSeries(bf, c), options));
});

it('agrees with pandas on rolling and expanding', () => {
  const statistics = ['sum', 'mean', 'var', 'std', 'min', 'max', 'median', 'count', 'rank', 'quantile'];
  const windows = fc.oneof(
    fc.tuple(
      fc.constant('rolling'),
      fc.tuple(fc.integer({ min: 2, max: 9 })),
      fc.record({ minPeriods: fc.nat(2), center: fc.boolean() }),
    ),
    fc.tuple(fc.constant('expanding'), fc.constant([]), fc.record({ minPeriods: fc.nat(2) })),
  );
  // In a centred window pandas ranks the last value, not the row's own.
  const cases = fc
    .sample(fc.tuple(columns, windows, fc.constantFrom(...statistics)), 1500)
    .filter(([, w, name]) => name !== 'rank' || !w[2].center);
  const argsOf = (name) => (name === 'quantile' ? [0.3] : []);
  const code =
    'def run(c): return getattr(getattr(pd.Series(c[0], dtype="float64"), c[1])(*c[2], **c[3]), c[4])(*c[5])';
  const answers = python(
    code,
    cases.map(([c, [kind, args, options], name]) => [c.values, kind, args, snakeKeys(options), name, argsOf(name)]),
  );
  expectAgreement(cases, answers, ([c, [kind, args, options], name]) => {
    const windows = buildSeries(bf, c)[kind](...args, options);
    return windows[name](...argsOf(name));
  });
});

it('agrees with pandas on rank, shift, diff, pctChange and the fills', () => {
  const ranking = fc.record({
    method: fc.constantFrom('average', 'min', 'max', 'first', 'dense'),
    naOption: fc.constantFrom('keep', 'top', 'bottom'),
    ascending: fc.boolean(),
    pct: fc.boolean(),
  });
  const calls = fc.oneof(
    fc.tuple(fc.constant('rank'), ranking),
    fc.tuple(fc.constantFrom('shift', 'diff', 'pctChange'), fc.integer({ min: -7, max: 7 })),
    fc.tuple(fc.constantFrom('ffill', 'bfill'), fc.constantFrom({}, { limit: 2 })),
  );
  const cases = fc.sample(fc.tuple(columns, calls), 1500);
  const code = 'def run(c): return getattr(pd.Series(c[0], dtype="float64"), c[1])(**c[2])';
  const answers = python(
    code,
    cases.map(([c, [name, arg]]) => [
      c.values,
      snake(name),
      typeof arg === 'number' ? { periods: arg } : snakeKeys(arg),
    ]),
  );
  expectAgreement(cases, answers, ([c, [name, arg]]) => buildSeries(bf, c)[name](arg));
});
