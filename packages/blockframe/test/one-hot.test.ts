import { describe, expect, test } from 'vitest';
import { concat, encoder, frame, readArrow, readParquet } from '../src/index.ts';

describe.each(['value', 'return_nan'] as const)('one-hot columns with handleMissing %s', (handleMissing) => {
  const c = Array.from({ length: 1200 }, (_, i) => (i % 7 === 3 ? null : i % 501 === 0 ? 'rare' : `k${i % 3}`));
  const hot = encoder('oneHot', { handleMissing }).fitTransform(frame({ c }));
  const dense = frame(hot.toColumns(), { dtypes: hot.dtypes as Record<string, 'uint8'> }) as typeof hot;
  const bytes = (df: typeof hot) => df.memoryUsage({ index: false }).sum();

  test('give the answers of dense columns', async () => {
    const calls: ((df: typeof hot) => unknown)[] = [
      (df) => df.take([4, 0, 0, 3]),
      (df) => concat([df, df.head(1), df.select('c_1'), dense]),
      (df) => concat([df, dense.add(1).astype('uint8')]),
      (df) => df.describe(),
      (df) => df.groupby('c_1').agg({ c_2: 'sum' }),
      (df) => df.merge(frame({ c_1: [1, 5] }), { on: 'c_1', how: 'outer' }),
      (df) => df.optimize(),
      async (df) => readParquet(await df.toParquet()),
      async (df) => readArrow(await df.toArrow()),
    ];
    for (const call of calls) {
      const [got, expected] = [await call(hot), await call(dense)] as (typeof hot)[];
      expect(got.toColumns()).toEqual(expected.toColumns());
    }
    expect(hot.toCsv()).toBe(dense.toCsv());
  });

  test('stay small through optimize and concat', () => {
    const plan = hot.optimizationPlan();
    expect([bytes(hot.optimize()), bytes(hot.optimize({ plan })), plan.bytesAfter]).toEqual(Array(3).fill(bytes(hot)));
    expect(bytes(concat([hot, hot]))).toBeLessThanOrEqual(2 * bytes(hot));
    expect(hot.optimize({ dtypes: { c_1: 'int16' } }).dtypes.c_1).toBe('int16');
  });
});

test('rows of many one-hot columns are taken in any order, with repeats', () => {
  const df = frame({ c: Array.from({ length: 300 }, (_, i) => `k${i % 2 ? i % 90 : 0}`) });
  const oneHot = encoder('oneHot').fit(df);
  const rows = Array.from({ length: 400 }, (_, i) => (i * i) % 300);
  expect(oneHot.transform(df).take(rows).toColumns()).toEqual(oneHot.transform(df.take(rows)).toColumns());
});
