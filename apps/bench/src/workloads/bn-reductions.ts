import { bn } from 'blockframe';
import { TYPED_ARRAYS } from '../data.ts';
import { workload } from '../workload.ts';
import type { Workload } from '../workload.ts';

const NAMES = [
  'nansum',
  'nanmean',
  'nanstd',
  'nanvar',
  'nanmin',
  'nanmax',
  'median',
  'nanmedian',
  'ss',
  'nanargmin',
  'nanargmax',
  'anynan',
  'allnan',
] as const;

export const workloads: Workload[] = NAMES.flatMap((name) =>
  Object.entries(TYPED_ARRAYS).map(([kind, make]) =>
    workload({
      name: `bn.${name} ${kind}`,
      covers: [`bn.${name}`],
      rows: [100, 1e4, 1e7],
      inputs: (rows) => ({ a: make(rows) }),
      ours({ a }) {
        const reduce = bn[name];
        return () => reduce(a);
      },
      python: { bottleneck: `bn.${name}(a)` },
      goals: (rows) => (rows < 1e4 ? {} : { pandas: 1 }),
      // bottleneck's float32 sums drift and its int32 sums wrap, so there the answers cannot agree.
      compare:
        (kind === 'int32' ? /sum|ss/ : /sum|ss|mean|std|var|^median|nanmedian/).test(name) &&
        !kind.startsWith('float64')
          ? 'rows'
          : 'values',
    }),
  ),
);
