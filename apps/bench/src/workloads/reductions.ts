import * as aq from 'arquero';
import { series as plainSeries } from 'blockframe';
import { floats, integers } from '../data.ts';
import { workload } from '../workload.ts';
import type { Builders, Goals, Workload } from '../workload.ts';

const SIZES = [1e3, 1e6, 1e7];

/** For each size, the ratio to reach against pandas or bottleneck, the native engines, and Arquero or Danfo.js. */
const HEADLINES = {
  sum: [
    [1.5, undefined, 50],
    [7, 1.2, 100],
    [4.5, 1.1, 100],
  ],
  mean: [
    [1.5, undefined, 50],
    [7, 1.1, 100],
    [4.5, 1.1, 100],
  ],
  std: [
    [1.5, undefined, 50],
    [6, 5, 50],
    [6, 5, 50],
  ],
  max: [
    [3, undefined, 50],
    [10, 1.5, 100],
    [6, 1.1, 100],
  ],
  median: [
    [1, undefined, 50],
    [4, 5, 100],
    [5, 6, undefined],
  ],
};

function headline(name: keyof typeof HEADLINES): Workload {
  return workload({
    name,
    covers: [`series.${name}`],
    rows: SIZES,
    inputs: (rows) => ({ x: floats(rows) }),
    ours({ x }, { series }) {
      const values = series(x);
      return () => values[name as 'sum']();
    },
    python: {
      pandas: ['s = pd.Series(x)', `s.${name}()`],
      bottleneck: `bn.nan${name}(x${name === 'std' ? ', ddof=1' : ''})`,
      polars: ['s = pl.Series(x, nan_to_null=True)', `s.${name}()`],
    },
    js: {
      arquero({ x }) {
        const table = aq.table({ x: withNulls(x) });
        const statistic = `op.${name === 'std' ? 'stdev' : name}(d.x)`;
        return () => table.rollup({ statistic }).get('statistic');
      },
    },
    goals(rows): Goals {
      const [pandas, native, js] = HEADLINES[name][SIZES.indexOf(rows)] ?? [];
      return { pandas, native, js };
    },
  });
}

const tableOf =
  (width: number) =>
  (rows: number): Record<string, Float64Array> =>
    Object.fromEntries(Array.from({ length: width }, (_, i) => [`c${i}`, floats(rows, { seed: i + 1 })]));
const dictOf = (width: number): string => `dict(${Object.keys(tableOf(width)(0)).map((name) => `${name}=${name}`)})`;

type Table = ReturnType<Builders['frame']>;
type Methods = Record<string, (...args: unknown[]) => unknown>;

/** The same statistics in Arquero, which takes null for a gap. */
const ARQUERO: Record<string, (table: aq.ColumnTable) => unknown> = {
  ...Object.fromEntries(
    Object.entries({
      prod: 'op.product(d.x)',
      min: 'op.min(d.x)',
      var: 'op.variance(d.x)',
      count: 'op.valid(d.x)',
      corr: 'op.corr(d.x, d.y)',
      cov: 'op.covariance(d.x, d.y)',
    }).map(([name, statistic]) => [name, (table: aq.ColumnTable) => table.rollup({ statistic }).get('statistic')]),
  ),
  quantile: (table) =>
    Object.values(table.rollup({ low: 'op.quantile(d.x, 0.1)', high: 'op.quantile(d.x, 0.9)' }).object()),
  ...Object.fromEntries(
    Object.entries({ cumsum: 'sum', cumprod: 'product', cummin: 'min', cummax: 'max' }).map(([name, statistic]) => [
      name,
      (table: aq.ColumnTable) =>
        table.derive({ z: aq.rolling(`d.x === null ? NaN : op.${statistic}(d.x)`) }).select('z'),
    ]),
  ),
};

const withNulls = (values: Float64Array): (number | null)[] =>
  Array.from(values, (value) => (value === value ? value : null));

/** A method of a Series of floats with gaps, beside the same call in pandas. */
function onSeries(name: string, args: unknown[] = [], pandas: string = `s.${name}()`): Workload {
  return workload({
    name: `series ${name}`,
    covers: [`series.${name}`],
    rows: [100, 1e6],
    inputs: (rows) => ({ x: inputFor(name, floats(rows)), y: floats(rows, { seed: 5 }) }),
    ours({ x, y }, { series }) {
      const values = series(x) as unknown as Methods;
      const operands = name === 'corr' || name === 'cov' ? [series(y)] : args;
      return () => values[name](...operands);
    },
    python: { pandas: ['s, t = pd.Series(x), pd.Series(y)', pandas] },
    js:
      name in ARQUERO
        ? { arquero: ({ x, y }) => ARQUERO[name].bind(null, aq.table({ x: withNulls(x), y: withNulls(y) })) }
        : undefined,
  });
}

/** Products must not overflow, a mode needs repeats, and `any` must not find its answer at once. */
function inputFor(name: string, values: Float64Array): Float64Array {
  if (name.endsWith('prod')) return values.map((value) => 1 + value / 1e4);
  return name === 'mode' ? values.map(Math.floor) : name === 'any' ? values.map((value) => value * 0) : values;
}

/** A method of a frame of five such columns, down the columns or along the rows. */
function onFrame(name: string, axis?: 0 | 1): Workload {
  return workload({
    name: `${axis ? 'row' : 'frame'} ${name}`,
    covers: [`frame.${name}`],
    rows: [100, 2e5],
    inputs: (rows) =>
      Object.fromEntries(
        Object.entries(tableOf(5)(rows)).map(([column, values], i) => [
          column,
          inputFor(name, i ? values : floats(rows, { gaps: 0, seed: 9 })),
        ]),
      ),
    ours(columns, { frame }) {
      const df = frame(columns) as Table & Methods;
      const args = axis ? (name === 'quantile' ? [0.5, { axis }] : [{ axis }]) : [];
      return () => (df as Methods)[name](...args);
    },
    python: { pandas: [`df = pd.DataFrame(${dictOf(5)})`, `df.${name}(${axis ? 'axis=1' : ''})`] },
  });
}

const WIDE = 5000;

/** The same on many short columns. */
function onWideFrame(name: string, axis: 0 | 1): Workload {
  return workload({
    name: `wide ${axis ? 'row' : 'frame'} ${name}`,
    rows: [1e6],
    // The size counts the cells.
    inputs: (cells) => ({ cells: inputFor(name, floats(WIDE * Math.max(Math.floor(cells / WIDE), 20))) }),
    ours({ cells }, { frame }) {
      const rows = cells.length / WIDE;
      const columns = Array.from({ length: WIDE }, (_, i) => [`c${i}`, cells.subarray(i * rows, (i + 1) * rows)]);
      const df = frame(Object.fromEntries(columns)) as Table & Methods;
      const args = name === 'quantile' ? [0.5, { axis }] : [{ axis }];
      return () => (df as Methods)[name](...args);
    },
    python: { pandas: [`df = pd.DataFrame(cells.reshape(${WIDE}, -1).T).add_prefix("c")`, `df.${name}(axis=${axis})`] },
  });
}

const OTHERS = 'prod min var sem skew kurt any all count idxmin idxmax cumsum cumprod cummin cummax'.split(' ');
const BOTH_AXES = [...Object.keys(HEADLINES), ...OTHERS, 'quantile'];

export const workloads: Workload[] = [
  ...(['sum', 'mean', 'std', 'max', 'median'] as const).map(headline),
  workload({
    name: 'frame int sum',
    covers: ['frame.sum'],
    rows: [10, 1e7],
    inputs: (rows) => ({ a: integers(rows, 1000) }),
    ours(columns, { frame }) {
      const df = frame(columns, { dtypes: { a: 'int64' } });
      return () => df.sum();
    },
    python: {
      pandas: ["df = pd.DataFrame(dict(a=a.astype('int64')))", 'df.sum()'],
      polars: ["df = pl.DataFrame(dict(a=a.astype('int64')))", 'df.sum()'],
    },
    goals: (rows) => (rows < 1e3 ? { pandas: 3, native: 3 } : { pandas: 1.2 }),
  }),
  workload({
    name: 'row mean x10',
    covers: ['frame.mean'],
    rows: [1e6],
    inputs: tableOf(10),
    ours(columns, { frame }) {
      const df = frame(columns);
      return () => df.mean({ axis: 1 });
    },
    python: {
      pandas: [`df = pd.DataFrame(${dictOf(10)})`, 'df.mean(axis=1)'],
      polars: [`df = pl.DataFrame(${dictOf(10)}, nan_to_null=True)`, 'df.mean_horizontal()'],
    },
    goals: { pandas: 10, native: 4 },
  }),
  workload({
    name: 'int16 sum',
    rows: [1e6, 1e7],
    inputs: (rows) => ({ x: integers(rows, 30000) }),
    ours({ x }, { series }) {
      const narrow = series(x, { dtype: 'int16' });
      return () => narrow.sum();
    },
    python: { pandas: ["s = pd.Series(x.astype('int16'))", 's.sum()'] },
    js: {
      'ours as float64': ({ x }) => {
        const wide = plainSeries(x, { dtype: 'float64' });
        return () => wide.sum();
      },
    },
  }),
  ...[...OTHERS, 'argmin', 'argmax', 'mode', 'describe'].map((name) => onSeries(name)),
  onSeries('quantile', [[0.1, 0.9]], 's.quantile([0.1, 0.9])'),
  onSeries('corr', [], 's.corr(t)'),
  onSeries('cov', [], 's.cov(t)'),
  ...[...BOTH_AXES, 'mode', 'describe', 'corr', 'cov'].map((name) => onFrame(name)),
  ...BOTH_AXES.map((name) => onFrame(name, 1)),
  ...['sum', 'std', 'max', 'median', 'prod', 'skew', 'any', 'count', 'idxmax', 'cumsum', 'quantile', 'rank'].flatMap(
    (name) => [onWideFrame(name, 0), onWideFrame(name, 1)],
  ),
];
