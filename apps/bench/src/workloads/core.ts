import * as aq from 'arquero';
import { concat, frame, series } from 'blockframe';
import { floats, integers, words } from '../data.ts';
import { workload } from '../workload.ts';
import type { Builders, Workload } from '../workload.ts';

const SIZES = [100, 1e6];

const columns = (rows: number): { x: Float64Array; y: Float64Array; k: Int32Array; w: string[] } => ({
  x: floats(rows),
  y: floats(rows, { seed: 5, gaps: 0 }),
  k: integers(rows, 1000),
  w: words(rows, 1000),
});

type Table = ReturnType<typeof build>;
const build = (inputs: ReturnType<typeof columns>, builders: Builders) => builders.frame(inputs); // eslint-disable-line @typescript-eslint/explicit-function-return-type

const PANDAS = 'df = pd.DataFrame(dict(x=x, y=y, k=k, w=w)); x, y, k, w = df.x, df.y, df.k, df.w';

/** One operation on a frame of floats with gaps, floats, integers and text. */
function onTable(
  name: string,
  covers: string,
  ours: (df: Table) => unknown,
  pandas: string,
  arquero?: (table: aq.ColumnTable) => unknown,
): Workload {
  return workload({
    name,
    covers: covers.split(' '),
    rows: SIZES,
    inputs: columns,
    ours: (inputs, builders) => ours.bind(null, build(inputs, builders)),
    python: { pandas: [PANDAS, pandas] },
    js: arquero && { arquero: (inputs) => arquero.bind(null, aq.table(inputs)) },
  });
}

const derived = (expression: string) => (table: aq.ColumnTable) => table.derive({ z: expression }).select('z');

const ARITHMETIC = { add: '+', sub: '-', mul: '*', div: '/' } as const;
const COMPARISONS = { eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' } as const;

export const workloads: Workload[] = [
  ...Object.entries({ ...ARITHMETIC, ...COMPARISONS }).map(([name, sign]) =>
    onTable(
      name,
      `series.${name} frame.${name}`,
      (df) => df.col('x')[name as 'div'](df.col('y')),
      `x ${sign} y`,
      derived(`d.x ${sign} d.y`),
    ),
  ),
  onTable('mod', 'series.mod frame.mod', (df) => df.col('k').mod(7), 'k % 7', derived('d.k % 7')),
  onTable('pow', 'series.pow frame.pow', (df) => df.col('k').pow(2), 'k ** 2', derived('d.k ** 2')),
  onTable('abs', 'series.abs frame.abs', (df) => df.col('x').abs(), 'x.abs()', derived('op.abs(d.x)')),
  onTable('round', 'series.round frame.round', (df) => df.col('x').round(2), 'x.round(2)'),
  onTable('eq text', 'series.eq', (df) => df.col('w').eq('w1x3k9'), 'w == "w1x3k9"', derived('d.w === "w1x3k9"')),
  onTable('lt text', 'series.lt', (df) => df.col('w').lt('w5'), 'w < "w5"', derived('d.w < "w5"')),
  onTable('add text', 'series.add', (df) => df.col('w').add('!'), 'w + "!"', derived('d.w + "!"')),
  onTable(
    'and or not',
    'series.and series.or series.not',
    (df) => df.col('x').gt(0).and(df.col('y').gt(0)).or(df.col('k').lt(9)).not(),
    '~((x > 0) & (y > 0) | (k < 9))',
  ),
  onTable(
    'isna',
    'series.isna frame.isna series.notna frame.notna',
    (df) => df.col('x').isna(),
    'x.isna()',
    derived('op.is_nan(d.x)'),
  ),
  onTable(
    'fillna',
    'series.fillna frame.fillna',
    (df) => df.col('x').fillna(0),
    'x.fillna(0)',
    (t) => t.select('x').impute({ x: '0' }),
  ),
  onTable(
    'dropna',
    'series.dropna frame.dropna',
    (df) => df.dropna(),
    'df.dropna()',
    (t) => t.filter('!op.is_nan(d.x)').reify(),
  ),
  onTable(
    'filter',
    'series.filter frame.filter',
    (df) => df.filter(df.col('y').gt(0)),
    'df[y > 0]',
    (t) => t.filter('d.y > 0').reify(),
  ),
  onTable('take', 'series.take frame.take', (df) => df.take(df.col('k').mod(100)), 'df.take(k % 100)'),
  onTable(
    'slice',
    'series.slice frame.slice series.head frame.head series.tail frame.tail',
    (df) => df.slice(10, 60).head(30).tail(20),
    'df.iloc[10:60].head(30).tail(20)',
  ),
  onTable(
    'select rename assign',
    'frame.select frame.drop frame.rename series.rename frame.assign frame.col',
    (df) =>
      df
        .drop('w')
        .rename({ x: 'a' })
        .assign({ b: df.col('y') })
        .select('a', 'b'),
    'df.drop(columns="w").rename(columns={"x": "a"}).assign(b=y)[["a", "b"]]',
  ),
  onTable(
    'selectDtypes',
    'frame.selectDtypes',
    (df) => df.selectDtypes({ include: 'number' }),
    'df.select_dtypes("number")',
  ),
  onTable(
    'setIndex',
    'frame.setIndex frame.resetIndex series.resetIndex series.toFrame',
    (df) => df.setIndex('k').resetIndex(),
    'df.set_index("k").reset_index()',
  ),
  onTable('astype int16', 'series.astype frame.astype', (df) => df.col('k').astype('int16'), 'k.astype("int16")'),
  onTable('astype string', 'series.astype', (df) => df.col('k').astype('string'), 'k.astype("str")'),
  onTable(
    'astype category',
    'series.asStorage frame.asStorage',
    (df) => df.col('w').astype('category'),
    'w.astype("category")',
  ),
  onTable(
    'unique',
    'series.unique',
    (df) => df.col('k').unique(),
    'k.unique()',
    (t) => t.select('k').dedupe().reify(),
  ),
  onTable('nunique floats', 'series.nunique', (df) => df.col('y').nunique(), 'y.nunique()'),
  onTable(
    'valueCounts text',
    'series.valueCounts',
    (df) => df.col('w').valueCounts(),
    'w.value_counts()',
    (t) => t.groupby('w').count().orderby(aq.desc('count')).select('count').reify(),
  ),
  onTable(
    'concat',
    'concat',
    (df) => concat([df, df], { ignoreIndex: true }),
    'pd.concat([df, df], ignore_index=True)',
    (t) => t.concat(t),
  ),
  onTable('equals', 'series.equals frame.equals', (df) => df.col('x').equals(df.col('x').add(0)), 'x.equals(x + 0)'),
  onTable(
    'consolidate',
    'frame.consolidate',
    (df) => df.select('x', 'y').consolidate(),
    'pd.DataFrame(dict(x=x, y=y), copy=False).copy()',
  ),
  onTable('get', 'series.get series.at', (df) => df.col('w').get(50), 'df["w"].iat[50]'),
  onTable('toArray numbers', 'series.toArray frame.toColumns', (df) => df.col('x').toArray(), 'x.tolist()'),
  onTable('toArray text', 'series.toArray', (df) => df.col('w').toArray(), 'w.tolist()'),
  onTable(
    'toRecords',
    'frame.toRecords',
    (df) => df.toRecords(),
    'df.to_dict("records")',
    (t) => t.objects(),
  ),
  workload({
    name: 'series from numbers',
    covers: ['series'],
    rows: SIZES,
    inputs: (rows) => ({ list: Array.from(floats(rows, { gaps: 0 })) }),
    ours:
      ({ list }) =>
      () =>
        series(list),
    python: { pandas: 'pd.Series(list)' },
  }),
  workload({
    name: 'series from text',
    rows: SIZES,
    inputs: (rows) => ({ texts: words(rows, rows) }),
    ours:
      ({ texts }) =>
      () =>
        series(texts),
    python: { pandas: 'pd.Series(texts)' },
  }),
  workload({
    name: 'frame from records',
    covers: ['frame'],
    rows: SIZES,
    inputs: (rows) => ({ records: frame(columns(rows)).drop('x').toRecords() }),
    ours:
      ({ records }) =>
      () =>
        frame(records),
    python: { pandas: 'pd.DataFrame(records)' },
    js: {
      arquero:
        ({ records }) =>
        () =>
          aq.from(records),
    },
  }),
];
