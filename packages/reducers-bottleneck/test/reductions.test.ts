import { createEngine } from '@blockframe/core';
import { DTYPES } from '@blockframe/core/kit';
import { nanops } from '@blockframe/nanops';
import { assertModel, buildSeries, moderateCases, NO_ANSWER, NUMBER_DTYPES, reductionModel } from '@blockframe/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bn, bottleneck } from '../src/index.ts';

const bf = createEngine(nanops(), bottleneck());
const exactly = (value) => ({ value, slack: 0 });

function model(name, values, dtype) {
  if (name === 'anynan' || name === 'allnan')
    return exactly(name === 'anynan' ? values.some(Number.isNaN) : values.every(Number.isNaN));
  if (name === 'ss')
    return reductionModel(
      'sum',
      values.map((value) => value * value),
      'float64',
      { skipna: false },
    );
  if (values.length === 0 && (name === 'nanmin' || name === 'nanmax')) return exactly(NO_ANSWER);
  return reductionModel(name.replace('nan', ''), values, dtype, { skipna: name !== 'median', ddof: 0 });
}

test.each(
  'nansum nanmean nanstd nanvar nanmin nanmax median nanmedian ss nanargmin nanargmax anynan allnan'.split(' '),
)('bn.%s equals its model on typed arrays, series and frames', (name) => {
  const property = fc.property(moderateCases(NUMBER_DTYPES), fc.boolean(), (column, useBottleneck) => {
    const { values, dtype } = column;
    const expected = model(name, values, dtype);
    const series = buildSeries(bf, column);
    const type =
      dtype === 'float16' || (dtype !== 'float32' && values.includes(NaN)) ? Float64Array : DTYPES[dtype].array;
    // As doubles, the largest integers are summed as floats are.
    assertModel(
      () => [bn[name](type.from(values), { useBottleneck })],
      [type === Float64Array ? model(name, values, 'float64') : expected],
    );
    assertModel(() => [bn[name](series, { useBottleneck })], [expected]);
    const df = bf.frame({ a: series });
    assertModel(() => bn[name](df).toArray(), [expected]);
    assertModel(
      () => bn[name](df, { axis: 1 }).toArray(),
      values.map((value) => model(name, [value], dtype)),
    );
  });
  fc.assert(property, { numRuns: 60 });
});

test('a lone gap or value is found wherever it is', () => {
  for (const at of [0, 20, 300, 1023, 1024, 40_000, 49_999]) {
    const numbers = new Float32Array(50_000).fill(NaN, at, at + 1);
    const gaps = new Float64Array(50_000).fill(NaN).fill(7, at, at + 1);
    expect([bn.anynan(numbers), bn.median(numbers), bn.allnan(gaps), bn.nanmedian(gaps), bn.nanargmax(gaps)]).toEqual([
      true,
      NaN,
      false,
      7,
      at,
    ]);
  }
});

test('bad input is refused', () => {
  const values = new Float64Array(20);
  expect(() => bn.nansum(values, { axis: 1 })).toThrow(/axis 1 only on a DataFrame/);
  expect(() => bn.nansum(values, { ddof: 1 })).toThrow(/bn.nansum has no option "ddof"/);
  expect(() => bn.ss(bf.frame({ city: ['Oslo'] }))).toThrow(/Column "city"/);
  expect(() => bn.nanmin(null)).toThrow(/not null/);
});
