import { TYPED_ARRAYS } from './data.ts';
import { workload } from './workload.ts';
import type { Workload } from './workload.ts';

/** One function of `bn` beside bottleneck's, on each kind of typed array. */
export const onTypedArrays = (
  name: string,
  ours: (a: Float64Array) => unknown,
  bottleneck: string,
  compare?: (kind: string) => Workload['compare'],
): Workload[] =>
  Object.entries(TYPED_ARRAYS).map(([kind, make]) =>
    workload({
      name: `bn.${name} ${kind}`,
      covers: [`bn.${name}`],
      rows: [100, 1e4, 1e7],
      inputs: (rows) => ({ a: make(rows) }),
      ours:
        ({ a }) =>
        () =>
          ours(a as Float64Array),
      python: { bottleneck },
      goals: (rows) => (rows < 1e4 ? {} : { pandas: 1 }),
      compare: compare?.(kind),
    }),
  );
