// One sum through each layer and at each size. plot-sum-layers.mjs draws the results.
import { sum } from '@blockframe/nanops';
import { bn, series } from 'blockframe';
import { floats } from '../data.ts';
import { workload } from '../workload.ts';
import type { Workload } from '../workload.ts';

function loop(values: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) total += values[i];
  return total;
}

export const workloads: Workload[] = [
  workload({
    name: 'sum layers',
    rows: [10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8],
    inputs: (rows) => ({ x: floats(rows, { gaps: 0 }) }),
    ours({ x }, { frame }) {
      const df = frame({ x });
      return () => df.sum();
    },
    js: {
      'sum(series)': ({ x }) => {
        const values = series(x);
        return () => sum(values);
      },
      'sum(array)':
        ({ x }) =>
        () =>
          sum(x),
      'bn.nansum(array)':
        ({ x }) =>
        () =>
          bn.nansum(x),
      'a for loop':
        ({ x }) =>
        () =>
          loop(x),
    },
    python: {
      pandas: ['df = pd.DataFrame(dict(x=x), copy=False)', 'df.sum()'],
      numpy: 'x.sum()',
      bottleneck: 'bn.nansum(x)',
    },
    goals: {},
  }),
];
