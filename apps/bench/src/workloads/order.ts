import { bn } from 'blockframe';
import { onTypedArrays } from '../bn-workloads.ts';
import { floats } from '../data.ts';
import { workload } from '../workload.ts';
import type { Workload } from '../workload.ts';

type Call = [ours: (a: Float64Array) => unknown, bottleneck: string, compare?: Workload['compare']];

const CALLS: Record<string, Call> = {
  partition: [(a) => bn.partition(a, { kth: a.length >> 1 }), 'bn.partition(a, len(a) // 2)', 'any order'],
  argpartition: [(a) => bn.argpartition(a, { kth: a.length >> 1 }), 'bn.argpartition(a, len(a) // 2)', 'any order'],
  rankdata: [(a) => bn.rankdata(a), 'bn.rankdata(a)', 'any order'],
  nanrankdata: [(a) => bn.nanrankdata(a), 'bn.nanrankdata(a)'],
  replace: [
    (a) => bn.replace(a, { old: a instanceof Int32Array ? 7 : NaN, new: 0 }),
    '(b := a.copy(), bn.replace(b, 7 if a.dtype.kind == "i" else np.nan, 0))[0]',
  ],
};

const arrayWorkloads = Object.entries(CALLS).flatMap(([name, [ours, bottleneck, compare]]) =>
  onTypedArrays(name, ours, bottleneck, () => compare),
);

export const workloads: Workload[] = [
  workload({
    name: 'rank',
    covers: ['series.rank', 'frame.rank'],
    rows: [100, 1e6],
    inputs: (rows) => ({ x: floats(rows) }),
    ours({ x }, { series }) {
      const s = series(x);
      return () => s.rank();
    },
    python: { pandas: ['s = pd.Series(x)', 's.rank()'] },
  }),
  ...arrayWorkloads,
];
