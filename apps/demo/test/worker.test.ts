import { frame, series } from 'blockframe';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { examplesFor } from '../src/examples.ts';
import { USUAL_SETTINGS } from '../src/settings.ts';
import { CALLS } from '../src/worker/calls.ts';
import { cellsOf } from '../src/worker/cells.ts';
import { histogramOf, profileOf } from '../src/worker/profile.ts';

const AREA = { top: 0, bottom: 64, left: 0, right: 64 };
const ignore = () => undefined;
let id = 0;
const recipeFor = (text: string) => ({ id: id++, file: new File([text], 't.csv'), settings: USUAL_SETTINGS });
const run = (code: string, recipe = recipeFor('n\n1\n2\n')) => CALLS.evaluate({ recipe, code, pluginsOff: [] }, ignore);

test('a histogram counts each finite value once, in a few bins', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.double(), fc.integer())), (values) => {
      const bins = histogramOf(values);
      fc.pre(bins !== undefined);
      expect(bins.length).toBeLessThan(40);
      expect(bins.reduce((total, { count }) => total + count, 0)).toBe(values.filter(Number.isFinite).length);
    }),
  );
  expect(histogramOf([0, 1, 1, 3])!.map(({ count }) => count)).toEqual([1, 2, 0, 1]);
});

const TWELVE = Array.from({ length: 12 }, (_, i) => i);

test.each([
  ['int8', TWELVE, '11'],
  ['float16', TWELVE.map((n) => n / 2), '5.5'],
  ['float64', [...TWELVE, Infinity], 'Infinity'],
  ['bigint64', TWELVE.map((n) => 2n ** 62n + BigInt(n)), '4611686018427387915'],
  ['datetime', TWELVE.map((n) => new Date(n)), '1970-01-01T00:00:00.011Z'],
  ['timedelta', TWELVE, '11'],
  ['bool', [true, false], 'false'],
  ['string', ['a', ''], ''],
  ['category', ['a', 'b'], 'b'],
  ['json', [[1], { a: 2n ** 60n }], '{"a":1152921504606846976}'],
  ['object', [new Set([1])], '[1]'],
])('a %s column is shown and profiled, also when all of it is gaps', (dtype, values, last) => {
  const x = series([...values, null], { dtype, name: 'x' });
  expect(cellsOf(frame({ x }), AREA).texts[0].slice(-2)).toEqual([last, null]);
  const { gaps, histogram, top, statistics } = profileOf(x);
  expect([gaps, statistics[0][1]]).toEqual([1, `${values.length}`]);
  expect((histogram ?? top).length).toBeGreaterThan(0);
  expect(profileOf(x.tail(1))).toMatchObject({ gaps: 1, top: [] });
});

test.each(['k,n\na,1\na,\nb,3\n', '"q""\\ `${x}`"\nx\ny\n', 'day,ok\n2024-01-01,true\n', 'a,b\n'])(
  'the examples run on %j',
  async (text) => {
    const recipe = recipeFor(text);
    for (const { code } of examplesFor((await CALLS.summary(recipe, ignore)).columns)) {
      const { failure, table } = await run(code, recipe);
      expect(failure).toBeUndefined();
      expect(table).toBeDefined();
    }
  },
);

test('a result that is not a table is shown as text, after what was logged', async () => {
  const { text, logs } = await run('console.log("rows", df.length, { big: 1n });\nreturn df.col("n").sum();');
  expect([logs, text]).toEqual([['rows 2 {"big":"1"}'], '3']);
});
