import * as aq from 'arquero';
import { crosstab, cut, encoder, qcut } from 'blockframe';
import type { Frame } from 'blockframe';
import { floats, integers, words } from '../data.ts';
import { workload } from '../workload.ts';
import type { Inputs, Workload } from '../workload.ts';

const SIZES = [100, 1e6];

/** Both sides hold integers as int64. */
const COLUMNS = {
  x: (rows: number) => floats(rows),
  y: (rows: number) => floats(rows, { seed: 5, gaps: 0 }),
  /** Small enough for a running product to stay finite. */
  u: (rows: number) => floats(rows).map((value) => value / 100),
  k: (rows: number) => integers(rows, 1000),
  j: (rows: number) => integers(rows, 20, 7),
  w: (rows: number) => words(rows, 1000),
  /** Every row its own key: shuffled, then spread too thin for a table, then as text. */
  id: (rows: number) => Int32Array.from({ length: rows }, (_, row) => (row * 611953) % rows),
  wide: (rows: number) => Int32Array.from({ length: rows }, (_, row) => Math.imul(row, 0x9e3779b1) >> 1),
  name: (rows: number) => words(rows, 1e9),
};

const PANDAS = (names: string[]): string =>
  `df = pd.DataFrame(dict(${names.map((name) => `${name}=${name}`).join()}))
df = df.astype({c: "int64" for c in df if df[c].dtype == "int32"})`;

const asInt64 = (inputs: Inputs): Record<string, 'int64'> =>
  Object.fromEntries(
    Object.keys(inputs).flatMap((name) => (inputs[name] instanceof Int32Array ? [[name, 'int64']] : [])),
  );

interface Peers {
  pandas: string;
  polars?: string;
  arquero?: (table: aq.ColumnTable) => unknown;
}
type Settings = Partial<Pick<Workload, 'rows' | 'goals' | 'compare'>>;

function inputsOf(names: string[], rows: number): Inputs {
  return Object.fromEntries(names.map((name) => [name, COLUMNS[name as 'x'](rows)]));
}

/** One operation on a frame of the named columns. */
function on(
  name: string,
  covers: string,
  columns: string,
  ours: (df: Frame) => unknown,
  peers: Peers,
  settings?: Settings,
): Workload {
  const names = columns.split(' ');
  const { pandas, polars, arquero } = peers;
  return workload({
    name,
    covers: covers.split(' '),
    rows: SIZES,
    inputs: (rows) => inputsOf(names, rows),
    ours: (inputs, { frame }) =>
      ours.bind(null, frame(inputs as Record<string, unknown[]>, { dtypes: asInt64(inputs) }) as Frame),
    python: {
      pandas: [PANDAS(names), pandas],
      ...(polars && { polars: [`${PANDAS(names)}\ndf = pl.from_pandas(df)`, polars] as const }),
    },
    js: arquero && { arquero: (inputs) => arquero.bind(null, aq.table(inputs)) },
    ...settings,
  });
}

function groupMean(name: string, keys: string[], settings?: Settings): Workload {
  const list = JSON.stringify(keys);
  return on(
    name,
    'frame.groupby groupBy.agg',
    `${keys.join(' ')} x`,
    (df) => df.groupby(keys).agg({ x: 'mean' }),
    {
      pandas: `df.groupby(${list}, as_index=False).agg({"x": "mean"})`,
      polars: settings?.goals && `df.group_by(${list}).agg(pl.col("x").mean()).sort(${list})`,
      arquero: (t) =>
        t
          .groupby(keys)
          .rollup({ x: aq.op.mean('x') })
          .orderby(keys)
          .reify(),
    },
    settings,
  );
}

function sortBy(name: string, keys: string[], columns: string, settings?: Settings): Workload {
  const list = JSON.stringify(keys);
  // Arquero puts NaN first, so it is compared where the keys have none.
  const arquero = keys.includes('x') ? undefined : (t: aq.ColumnTable): unknown => t.orderby(keys).reify();
  const pandas = settings?.goals ? `df.sort_values(${list})` : `df.sort_values(${list}, kind="stable")`;
  const polars = settings?.goals && `df.sort(${list}, nulls_last=True)`;
  return on(
    name,
    'frame.sortValues series.sortValues',
    columns,
    (df) => df.sortValues(keys),
    { pandas, polars, arquero },
    settings,
  );
}

/** Joins each row with a table that has each key once. */
function lookUp(name: string, keys: string[], how: 'inner' | 'left' | 'outer', settings?: Settings): Workload {
  const list = JSON.stringify(keys);
  const setup = `${PANDAS([...keys, 'x'])}\nright = df[${list}].take(firsts).reset_index(drop=True).assign(y=y)`;
  const join = ({ inner: 'join', left: 'join_left', outer: 'join_full' } as const)[how];
  return workload({
    name,
    covers: ['frame.merge'],
    rows: SIZES,
    compare: 'any order',
    inputs(rows) {
      const columns = inputsOf([...keys, 'x'], rows) as Record<string, ArrayLike<unknown>>;
      const seen = new Map<string, number>();
      for (let row = 0; row < rows; row++) seen.set(keys.map((key) => columns[key][row]).join(), row);
      // Other merges than the inner one miss a tenth of the keys.
      const firsts = Int32Array.from(seen.values())
        .reverse()
        .subarray(how === 'inner' ? 0 : seen.size / 10);
      return { ...columns, firsts, y: floats(firsts.length, { seed: 5 }) };
    },
    ours({ firsts, y, ...columns }, { frame }) {
      const df = frame(columns as Record<string, unknown[]>, { dtypes: asInt64(columns) }) as Frame;
      const right = df.select(keys).take(firsts).resetIndex({ drop: true }).assign({ y });
      return () => df.merge(right, { on: keys, how });
    },
    python: {
      pandas: [setup, `df.merge(right, on=${list}, how="${how}")`],
      ...(settings?.goals && {
        polars: [
          `${setup}\ndf, right = pl.from_pandas(df), pl.from_pandas(right)`,
          `df.join(right, on=${list})`,
        ] as const,
      }),
    },
    js: {
      arquero({ firsts, y, ...columns }) {
        const table = aq.table(columns);
        const right = table.select(keys).reify(Array.from(firsts)).assign({ y });
        return () => table[join](right, [keys, keys]);
      },
    },
    ...settings,
  });
}

const WIDTH = 5000;

/** One operation on a key `k` and 5,000 columns of doubles, which have `rows` cells in all and at least 20 each. */
function onWide(name: string, ours: (df: Frame) => unknown, pandas: string, settings?: Settings): Workload {
  return workload({
    name: `wide ${name}`,
    rows: [1e6],
    inputs(rows) {
      const height = Math.max(20, Math.round(rows / WIDTH));
      return { k: integers(height, 10), cells: floats(height * WIDTH) };
    },
    ours({ k, cells }, { frame }) {
      const columns = Array.from({ length: WIDTH }, (_, c) => [
        `c${c}`,
        cells.subarray(c * k.length, (c + 1) * k.length),
      ]);
      return ours.bind(null, frame({ k, ...Object.fromEntries(columns) }, { dtypes: { k: 'int64' } }) as Frame);
    },
    python: {
      pandas: [
        `df = pd.DataFrame(cells.reshape(${WIDTH}, -1).T.copy(order="F")).add_prefix("c")\ndf.insert(0, "k", k.astype("int64"))`,
        pandas,
      ],
    },
    ...settings,
  });
}

const REDUCERS =
  'sum prod median min max var std sem skew kurt any all count nunique first last idxmin idxmax quantile';
const ARQUERO_OPS: Record<string, string> = {
  sum: 'op.sum(d.x) || 0',
  median: 'op.median(d.x)',
  min: 'op.min(d.x)',
  max: 'op.max(d.x)',
  var: 'op.variance(d.x)',
  std: 'op.stdev(d.x)',
  count: 'op.valid(d.x)',
};
const ROW_WISE = 'cumsum cumprod cummin cummax shift diff cumcount ngroup head tail';

export const workloads: Workload[] = [
  groupMean('groupby mean', ['k'], { rows: [5e6], goals: { pandas: 3, native: 3, js: 10 } }),
  groupMean('groupby mean small', ['k'], { rows: [100, 1e4] }),
  groupMean('groupby text', ['w']),
  groupMean('groupby two keys', ['k', 'j']),
  groupMean('groupby distinct', ['id']),
  groupMean('groupby distinct wide', ['wide']),
  groupMean('groupby distinct text', ['name']),
  sortBy('sort', ['x'], 'k x', { rows: [1e6], goals: { pandas: 2, native: 2 }, compare: 'any order' }),
  sortBy('sort small', ['y'], 'k y', { rows: [100, 1e4] }),
  sortBy('sort integers', ['k'], 'k x'),
  sortBy('sort text', ['w'], 'w x'),
  sortBy('sort two keys', ['k', 'y'], 'k y'),
  sortBy('sort distinct text', ['name'], 'name x'),
  lookUp('merge', ['k'], 'inner', { rows: [1e6], goals: { pandas: 6, native: 1, js: 10 } }),
  lookUp('merge small', ['k'], 'inner', { rows: [100, 1e4] }),
  lookUp('merge left', ['k'], 'left'),
  lookUp('merge outer', ['k'], 'outer'),
  lookUp('merge text', ['w'], 'inner'),
  lookUp('merge two keys', ['k', 'j'], 'inner'),
  lookUp('merge distinct', ['id'], 'inner'),
  lookUp('merge distinct wide', ['wide'], 'inner'),
  lookUp('merge distinct text', ['name'], 'inner'),
  ...REDUCERS.split(' ').map((name) =>
    on(
      `group ${name}`,
      `groupBy.${name}`,
      name.startsWith('idx') ? 'k y' : 'k x',
      (df) => df.groupby('k')[name as 'sum'](),
      {
        pandas: `df.groupby("k", as_index=False).${name}()`,
        arquero:
          name in ARQUERO_OPS ? (t) => t.groupby('k').rollup({ x: ARQUERO_OPS[name] }).orderby('k').reify() : undefined,
      },
    ),
  ),
  ...ROW_WISE.split(' ').map((name) =>
    on(`group ${name}`, `groupBy.${name}`, 'k u', (df) => df.groupby('k')[name as 'shift'](), {
      pandas: `df.groupby("k").${name}()`,
    }),
  ),
  on('group size', 'groupBy.size', 'k', (df) => df.groupby('k').size(), {
    pandas: 'df.groupby("k", as_index=False).size()',
    arquero: (t) => t.groupby('k').count().orderby('k').reify(),
  }),
  on(
    'group transform',
    'groupBy.transform groupBy.select groupBy.mean',
    'k x y',
    (df) => df.groupby('k').select('x').transform('mean'),
    {
      pandas: 'df.groupby("k")[["x"]].transform("mean")',
      arquero: (t) =>
        t
          .groupby('k')
          .derive({ x: aq.op.mean('x') })
          .select('x'),
    },
  ),
  on('group apply', 'groupBy.apply', 'k y', (df) => df.groupby('k').apply((rows) => rows.col('y').max()), {
    pandas: 'df.groupby("k").apply(lambda rows: rows.y.max()).reset_index()',
  }),
  on('group filter', 'groupBy.filter', 'k y', (df) => df.groupby('k').filter((rows) => rows.length % 2 === 1), {
    pandas: 'df.groupby("k").filter(lambda rows: len(rows) % 2 == 1)',
    arquero: (t) => t.groupby('k').filter('op.count() % 2 === 1').ungroup().reify(),
  }),
  on('getGroup', 'groupBy.getGroup', 'j y', (df) => df.groupby('j').getGroup(3), {
    pandas: 'df.groupby("j").get_group(3)',
  }),
  on('sortIndex', 'frame.sortIndex series.sortIndex', 'id x', (df) => df.setIndex('id').sortIndex(), {
    pandas: 'df.set_index("id").sort_index()',
  }),
  on(
    'nlargest',
    'frame.nlargest frame.nsmallest series.nlargest series.nsmallest',
    'k y',
    (df) => df.nlargest(10, 'y'),
    {
      pandas: 'df.nlargest(10, "y")',
      arquero: (t) => t.orderby(aq.desc('y')).slice(0, 10),
    },
  ),
  on('duplicated', 'frame.duplicated series.duplicated', 'k j', (df) => df.duplicated(), { pandas: 'df.duplicated()' }),
  on(
    'dropDuplicates',
    'frame.dropDuplicates series.dropDuplicates',
    'w j x',
    (df) => df.dropDuplicates({ subset: ['w', 'j'] }),
    {
      pandas: 'df.drop_duplicates(["w", "j"])',
      arquero: (t) => t.dedupe('w', 'j').reify(),
    },
  ),
  on('pivotTable', 'frame.pivotTable', 'k j y', (df) => df.pivotTable({ index: 'k', columns: 'j', values: 'y' }), {
    pandas: 'df.pivot_table(index="k", columns="j", values="y").reset_index()',
    arquero: (t) =>
      t
        .groupby('k')
        .pivot('j', { y: aq.op.mean('y') })
        .orderby('k')
        .reify(),
  }),
  on('crosstab', 'crosstab', 'k j', (df) => crosstab(df.col('k'), df.col('j')), {
    pandas: 'pd.crosstab(df.k, df.j).reset_index()',
  }),
  on(
    'melt',
    'frame.melt',
    'k x y',
    (df) => df.melt({ idVars: 'k' }),
    { pandas: 'df.melt("k")', arquero: (t) => t.fold(['x', 'y']) },
    { compare: 'any order' },
  ),
  on('isin', 'series.isin frame.isin', 'k', (df) => df.col('k').isin([1, 20, 300, 999]), {
    pandas: 'df.k.isin([1, 20, 300, 999])',
    arquero: (t) => t.derive({ k: 'op.includes([1, 20, 300, 999], d.k)' }),
  }),
  on('isin distinct', 'series.isin', 'wide', (df) => df.col('wide').isin(df.col('wide').head(50)), {
    pandas: 'df.wide.isin(df.wide.head(50))',
  }),
  on('isin distinct text', 'series.isin', 'name', (df) => df.col('name').isin(df.col('name').head(50)), {
    pandas: 'df.name.isin(df.name.head(50))',
  }),
  on('isin text', 'series.isin', 'w', (df) => df.col('w').isin(words(5, 1000)), {
    pandas: `df.w.isin(${JSON.stringify(words(5, 1000))})`,
  }),
  on('between', 'series.between', 'x', (df) => df.col('x').between(-50, 50), {
    pandas: 'df.x.between(-50, 50)',
    arquero: (t) => t.derive({ x: 'd.x >= -50 && d.x <= 50' }),
  }),
  on('where', 'series.where frame.where series.mask frame.mask', 'x', (df) => df.col('x').where(df.col('x').gt(0), 0), {
    pandas: 'df.x.where(df.x > 0, 0)',
    arquero: (t) => t.derive({ x: 'd.x > 0 ? d.x : 0' }),
  }),
  on('clip', 'series.clip frame.clip', 'x', (df) => df.col('x').clip({ lower: -50, upper: 50 }), {
    pandas: 'df.x.clip(-50, 50)',
    arquero: (t) => t.derive({ x: 'op.least(op.greatest(d.x, -50), 50)' }),
  }),
  on('cut', 'cut', 'x', (df) => cut(df.col('x'), 10, { labels: false }), { pandas: 'pd.cut(df.x, 10, labels=False)' }),
  on('qcut', 'qcut', 'x', (df) => qcut(df.col('x'), 10, { labels: false }), {
    pandas: 'pd.qcut(df.x, 10, labels=False)',
  }),
  on(
    'sample',
    'frame.sample series.sample',
    'k x',
    (df) => df.sample({ frac: 0.1, randomState: 1 }),
    {
      pandas: 'df.sample(frac=0.1, random_state=1)',
      arquero: (t) => t.sample(aq.frac(0.1)),
    },
    { compare: 'rows' },
  ),
  onWide('groupby mean', (df) => df.groupby('k').mean(), 'df.groupby("k").mean().reset_index()'),
  onWide('groupby max', (df) => df.groupby('k').max(), 'df.groupby("k").max().reset_index()'),
  onWide('groupby cumsum', (df) => df.groupby('k').cumsum(), 'df.groupby("k").cumsum()'),
  onWide('sort', (df) => df.sortValues('k'), 'df.sort_values("k", kind="stable")'),
  onWide('merge', (df) => df.merge(df.head(3), { on: 'k' }), 'df.merge(df.head(3), on="k")', { compare: 'any order' }),
  onWide('dropDuplicates', (df) => df.dropDuplicates(), 'df.drop_duplicates()'),
  onWide('melt', (df) => df.melt({ idVars: 'k' }), 'df.melt("k")'),
  onWide('isin', (df) => df.isin([1, 2, 3]), 'df.isin([1, 2, 3])'),
  onWide('clip', (df) => df.clip({ lower: -50, upper: 50 }), 'df.clip(-50, 50)'),
  onWide('toMatrix', (df) => df.toMatrix({ dtype: 'float32' }).data, 'df.to_numpy("float32").ravel()'),
  onWide('standardScaler', (df) => encoder('standardScaler').fitTransform(df), '(df - df.mean()) / df.std(ddof=0)'),
  onWide('optimize', (df) => df.optimize(), 'df.apply(pd.to_numeric, downcast="integer")'),
];
