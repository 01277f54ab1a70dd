import { createEngine } from '@blockframe/core';
import { columnToArray, groupRows, makeColumn, makeSeries } from '@blockframe/core/kit';
import {
  assertModel,
  buildSeries,
  columnCases,
  cumulativeModel,
  frameMeetsModel,
  moderateCases,
  NUMBER_DTYPES,
  ORDERED_DTYPES,
  REDUCTION_CASES,
  reductionModel,
  seriesMeetsModel,
} from '@blockframe/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cumulateGroups, nanops, reduceMany } from '../src/index.ts';

const bf = createEngine(nanops());
const reducer = (name) => bf.registry.reducers.get(name)!;
const skips = fc.record({ skipna: fc.boolean() });

/** A column with a key for each row; a missing key drops its row. */
const keyed = (cases) =>
  cases.chain((column) =>
    fc.tuple(
      fc.constant(column),
      fc.array(fc.constantFrom(0, 1, 1, 1, 2, 3, null), {
        minLength: column.values.length,
        maxLength: column.values.length,
      }),
    ),
  );

function groupsOf(keys) {
  const groups = groupRows([bf.series(keys).column], { dropna: true });
  const members = Array.from(groups.firsts, (first) => keys.flatMap((key, row) => (key === keys[first] ? [row] : [])));
  return { groups, members };
}

describe.each(REDUCTION_CASES)('%s', (name, dtypes, options) => {
  test('of a Series equals its model', () => fc.assert(seriesMeetsModel(bf, name, dtypes, options)));
  if (name.startsWith('arg')) return;
  test('of a frame equals its model on both axes', () =>
    fc.assert(frameMeetsModel(bf, name, options), { numRuns: 12 }));
});

const GROUPED = [
  ...REDUCTION_CASES.filter(([name]) => !name.startsWith('arg')),
  ['first', ORDERED_DTYPES, skips],
  ['last', ORDERED_DTYPES, skips],
  ['size', ORDERED_DTYPES, fc.constant({})],
];

test.each(GROUPED)('%s of all groups at once equals the model of each', (name, dtypes, options) => {
  const property = fc.property(keyed(moderateCases(dtypes)), options, ([column, keys], chosen) => {
    const { groups, members } = groupsOf(keys);
    const series = buildSeries(bf, column);
    const expected = members.map((rows) =>
      reductionModel(
        name,
        rows.map((row) => column.values[row]),
        column.dtype,
        chosen,
      ),
    );
    const labelled = name.startsWith('idx')
      ? expected.map((one, g) => (typeof one.value === 'number' ? { ...one, value: members[g][one.value] } : one))
      : expected;
    assertModel(() => columnToArray(reducer(name).reduceGroups!(series, groups, chosen)!), labelled);
    assertModel(() => members.map((rows) => reducer(name).reduce(series.take(rows), chosen)), labelled);
  });
  fc.assert(property, { numRuns: 60 });
});

test.each(['nunique', 'mode'])('%s of all groups at once is that of each', (name) => {
  const property = fc.property(
    keyed(columnCases({ dtypes: ORDERED_DTYPES })),
    fc.boolean(),
    ([column, keys], dropna) => {
      const { groups, members } = groupsOf(keys);
      const series = buildSeries(bf, column);
      const each = members.map((rows) => series.take(rows)[name]({ dropna }));
      const expected =
        name === 'mode' ? each.map((modes, g) => (modes.length > 0 ? modes.get(0) : series.get(members[g][0]))) : each;
      expect(columnToArray(reducer(name).reduceGroups!(series, groups, { dropna })!)).toEqual(expected);
    },
  );
  fc.assert(property);
});

describe.each([
  ['cumsum', [...NUMBER_DTYPES, 'bool', 'timedelta']],
  ['cumprod', [...NUMBER_DTYPES, 'bool']],
  ['cummin', ORDERED_DTYPES],
  ['cummax', ORDERED_DTYPES],
] as const)('%s', (name, dtypes) => {
  test('equals its model, whole and by group', () => {
    const property = fc.property(keyed(moderateCases(dtypes)), skips, ([column, keys], options) => {
      const series = buildSeries(bf, column);
      assertModel(() => series[name](options).toArray(), cumulativeModel(name, column.values, column.dtype, options));
      const { groups, members } = groupsOf(keys);
      const results = columnToArray(cumulateGroups(name, series, groups, options));
      for (const rows of members) {
        assertModel(
          () => rows.map((row) => results[row]),
          cumulativeModel(
            name,
            rows.map((row) => column.values[row]),
            column.dtype,
            options,
          ),
        );
      }
      expect(results.filter((result, row) => keys[row] === null && result !== null && result === result)).toEqual([]);
    });
    fc.assert(property, { numRuns: 60 });
  });

  test('along rows equals its model', () => {
    const property = fc.property(
      fc.array(moderateCases(NUMBER_DTYPES, { length: 4 }), { minLength: 1, maxLength: 5 }),
      skips,
      (columns, options) => {
        const df = bf.frame(Object.fromEntries(columns.map((column, i) => [i, buildSeries(bf, column)])));
        const dtype = columns.some((column) => column.dtype.startsWith('float')) ? 'float64' : 'int64';
        df[name]({ ...options, axis: 1 })
          .toRecords()
          .forEach((record, row) => {
            assertModel(
              () => Object.values(record),
              cumulativeModel(
                name,
                columns.map(({ values }) => values[row]),
                dtype,
                options,
              ),
            );
          });
      },
    );
    fc.assert(property, { numRuns: 40 });
  });
});

test.each(['sum', 'min', 'max', 'median'])('%s holds over the whole range of doubles', (name) => {
  fc.assert(
    fc.property(columnCases({ dtypes: ['float64'] }), (column) =>
      assertModel(() => [buildSeries(bf, column)[name]()], [reductionModel(name, column.values, 'float64')]),
    ),
  );
});

test('several reductions at once are those taken one by one', () => {
  const names = fc.shuffledSubarray(['count', 'sum', 'mean', 'std', 'var', 'skew', 'min', 'median', 'nunique', 'last']);
  const property = fc.property(columnCases({ dtypes: NUMBER_DTYPES }), names, (column, chosen) => {
    const series = buildSeries(bf, column);
    expect(reduceMany(series, chosen)).toEqual(chosen.map((name) => reducer(name).reduce(series)));
  });
  fc.assert(property);
});

test('dates finer than a millisecond are ordered by every digit', () => {
  const dates = makeSeries(
    bf,
    makeColumn({ dtype: 'datetime', unit: 'ns', values: BigInt64Array.of(2n ** 60n + 2n, 2n ** 60n + 1n) }),
  );
  expect(dates.argmin()).toBe(1);
  expect(dates.cummin().column.values).toEqual(dates.column.values);
});
