import * as aq from 'arquero';
import { bn } from 'blockframe';
import type { Series } from 'blockframe';
import { onTypedArrays } from '../bn-workloads.ts';
import { floats } from '../data.ts';
import { workload } from '../workload.ts';
import type { Goals, Workload } from '../workload.ts';

type Numbers = Series<number>;

const WINDOW = 100;
const MIN_PERIODS = 2;

const ROLLING_GOALS: Record<string, Goals> = {
  mean: { pandas: 1.5, native: 4, js: 30 },
  std: { pandas: 1, native: 4 },
  max: { pandas: 5, native: 8, js: 50 },
  median: { pandas: 1.5, native: 8 },
};

const rollingWorkloads = (['mean', 'std', 'max', 'median'] as const).map((name) =>
  workload({
    name: `rolling ${name}`,
    covers: ['series.rolling', 'frame.rolling', `rolling.${name}`],
    rows: [1e6],
    inputs: (rows) => ({ x: floats(rows) }),
    ours({ x }, { series }) {
      const s = series(x);
      return () => s.rolling(WINDOW, { minPeriods: MIN_PERIODS })[name]();
    },
    python: {
      pandas: ['s = pd.Series(x)', `s.rolling(${WINDOW}, min_periods=${MIN_PERIODS}).${name}()`],
      bottleneck: `bn.move_${name}(x, ${WINDOW}, ${MIN_PERIODS}${name === 'std' ? ', ddof=1' : ''})`,
      polars: ['s = pl.Series(x, nan_to_null=True)', `s.rolling_${name}(${WINDOW}, min_samples=${MIN_PERIODS})`],
    },
    js: ROLLING_GOALS[name].js
      ? {
          arquero({ x }) {
            const table = aq.table({ x });
            const expression = aq.rolling(`op.valid(d.x) < ${MIN_PERIODS} ? NaN : op.${name}(d.x)`, [1 - WINDOW, 0]);
            return () => table.derive({ y: expression }).select('y');
          },
        }
      : undefined,
    goals: ROLLING_GOALS[name],
  }),
);

const onSeries = (
  name: string,
  covers: string,
  ours: (s: Numbers) => unknown,
  pandas: string,
  rows = [100, 1e6],
): Workload =>
  workload({
    name,
    covers: covers.split(' '),
    rows,
    inputs: (length) => ({ x: floats(length) }),
    ours: ({ x }, { series }) => ours.bind(null, series(x)),
    python: { pandas: ['s = pd.Series(x); r = s.rolling(100, min_periods=2)', pandas] },
  });

const windowsOf = (s: Numbers): ReturnType<Numbers['rolling']> => s.rolling(WINDOW, { minPeriods: MIN_PERIODS });

const seriesWorkloads = [
  ...(['sum', 'var', 'min', 'count', 'rank'] as const).map((name) =>
    onSeries(`rolling ${name}`, `rolling.${name}`, (s) => windowsOf(s)[name](), `r.${name}()`),
  ),
  onSeries('rolling quantile', 'rolling.quantile', (s) => windowsOf(s).quantile(0.9), 'r.quantile(0.9)'),
  onSeries(
    'rolling apply',
    'rolling.apply rolling.agg',
    (s) => windowsOf(s).apply((w) => w.max()),
    'r.apply(lambda w: w.max())',
    [1e4],
  ),
  ...(['mean', 'std', 'median'] as const).map((name) =>
    onSeries(
      `expanding ${name}`,
      'series.expanding frame.expanding',
      (s) => s.expanding()[name](),
      `s.expanding().${name}()`,
    ),
  ),
  ...(['shift', 'diff', 'pctChange', 'ffill', 'bfill'] as const).map((name) =>
    onSeries(name, `series.${name} frame.${name}`, (s) => s[name](), `s.${name.replace('C', '_c')}()`),
  ),
];

type Call = [ours: (a: Float64Array) => unknown, bottleneck: string, compare?: Workload['compare']];

const MOVING = ['Sum', 'Mean', 'Std', 'Var', 'Min', 'Max', 'Argmin', 'Argmax', 'Median', 'Rank'] as const;

const CALLS: Record<string, Call> = {
  ...Object.fromEntries(
    MOVING.map((name): [string, Call] => [
      `move${name}`,
      [
        (a) => bn[`move${name}`](a, { window: WINDOW, minCount: MIN_PERIODS }),
        `bn.move_${name.toLowerCase()}(a, ${WINDOW}, ${MIN_PERIODS})`,
      ],
    ]),
  ),
  push: [(a) => bn.push(a), 'bn.push(a)'],
};

const arrayWorkloads = Object.entries(CALLS).flatMap(([name, [ours, bottleneck, compare]]) =>
  // bottleneck's float32 running sums drift far past any tolerance.
  onTypedArrays(name, ours, bottleneck, (kind) =>
    kind.startsWith('float32') && /Sum|Mean|Std|Var/.test(name) ? 'rows' : compare,
  ),
);

export const workloads: Workload[] = [...rollingWorkloads, ...seriesWorkloads, ...arrayWorkloads];
