import { assertModel, columnCases, NO_ANSWER } from '@blockframe/testing';
import fc from 'fast-check';
import { test } from 'vitest';
import { python } from '../../../test/python.ts';
import { bn } from '../src/index.ts';

const ARRAYS = { float64: Float64Array, float32: Float32Array, int32: Int32Array };
const columns = fc.oneof(
  columnCases({ dtypes: ['float64', 'float32'], value: fc.integer({ min: -800, max: 800 }).map((step) => step / 8) }),
  columnCases({ dtypes: ['int32'], gaps: false }),
);

// In doubles, because bottleneck's own float32 sums drift and its int32 sums wrap.
const RUN = `
import bottleneck
def run(c): return getattr(bottleneck, c['name'])(np.array(c['values'], dtype='float64'), **c['options'])`;

test.each(
  'nansum nanmean nanstd nanvar nanmin nanmax median nanmedian ss nanargmin nanargmax anynan allnan'.split(' '),
)('bn.%s agrees with bottleneck', (name) => {
  const cases = fc
    .sample(columns, 300)
    .map((column, i) => ({ ...column, name, options: /std|var/.test(name) ? { ddof: i % 3 } : {} }));
  python(RUN, cases).forEach((answer, i) => {
    const { dtype, values, options } = cases[i];
    assertModel(
      () => [bn[name](ARRAYS[dtype].from(values), options)],
      [{ value: answer.error ? NO_ANSWER : answer, slack: 1e-12 * Math.abs(answer) }],
    );
  });
});
