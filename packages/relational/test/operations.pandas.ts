import fc from 'fast-check';
import { expect, test } from 'vitest';
import { python } from '../../../test/python.ts';
import { bf } from './engine.ts';
import type { Table } from './engine.ts';

const orGap = <T>(value: fc.Arbitrary<T>) => fc.option(value, { freq: 7 });
const rows = fc.record({
  k: orGap(fc.constantFrom('a', 'b', 'c', 'é')),
  j: fc.nat(3),
  x: orGap(fc.integer({ min: -40, max: 40 }).map((quarters) => quarters / 4)),
  y: fc.integer({ min: -20, max: 20 }),
});
const complete = [
  { k: 'a', j: 0, x: 0.25, y: -21 },
  { k: 'b', j: 1, x: 1.5, y: 22 },
];
const tables = fc.sample(fc.array(rows, { maxLength: 60, size: 'max' }), 40).map((drawn) => [...drawn, ...complete]);

/** A call of ours, and the pandas expression that must give the same columns. */
const PAIRS: Record<string, [(df: Table) => unknown, string]> = {
  nlargest: [(df) => df.nlargest(3, 'x').resetIndex(), 'df.nlargest(3, "x").reset_index()'],
  'nsmallest, all ties': [
    (df) => df.nsmallest(2, ['j', 'y'], { keep: 'all' }).sortIndex(),
    'df.nsmallest(2, ["j", "y"], keep="all").sort_index()',
  ],
  'nlargest, last ties': [
    (df) => df.col('j').nlargest(2, { keep: 'last' }).sortIndex().resetIndex(),
    'df.j.nlargest(2, keep="last").sort_index().reset_index()',
  ],
  duplicated: [(df) => df.duplicated({ subset: ['k', 'j'], keep: false }), 'df.duplicated(["k", "j"], keep=False)'],
  size: [
    (df) => df.groupby(['k', 'j'], { dropna: false }).size(),
    'df.groupby(["k", "j"], dropna=False).size().reset_index(name="size")',
  ],
  'named outputs': [
    (df) =>
      df.groupby('k').agg({
        a: { column: 'x', aggfunc: 'sem' },
        b: { column: 'y', aggfunc: 'idxmax' },
        c: { column: 'x', aggfunc: 'prod' },
      }),
    'df.groupby("k").agg(a=("x", "sem"), b=("y", "idxmax"), c=("x", "prod"))',
  ],
  quantile: [(df) => df.groupby('k').quantile(0.3), 'df.groupby("k").quantile(0.3)'],
  transform: [(df) => df.groupby('k').transform('mean'), 'df.groupby("k").transform("mean")'],
  'transform by function': [
    (df) => df.groupby('k').transform((v) => v.sub(v.max())),
    'df.groupby("k").transform(lambda v: v - v.max())',
  ],
  apply: [
    (df) => df.groupby('k').apply((g) => g.col('x').mul(g.col('y')).sum()),
    'df.groupby("k").apply(lambda g: (g.x * g.y).sum()).reset_index(name="value")',
  ],
  filter: [
    (df) => df.groupby('k').filter((g) => g.col('y').sum() > 0),
    'df.groupby("k").filter(lambda g: g.y.sum() > 0)',
  ],
  ...Object.fromEntries(
    [
      'cumsum()',
      'cummin()',
      'cummax()',
      'shift(1)',
      'shift(-2)',
      'diff(1)',
      'cumcount()',
      'ngroup()',
      'head(2)',
      'tail(-1)',
    ].map((call) => {
      const [name, argument] = call.split(/[()]/);
      return [
        call,
        [
          (df: Table) => df.groupby('k')[name as 'shift'](argument ? Number(argument) : undefined),
          `df.groupby("k").${call}`,
        ],
      ];
    }),
  ),
  ...Object.fromEntries(
    (['left', 'right', 'outer'] as const).map((how) => [
      `the order of a ${how} merge`,
      [
        (df: Table) => df.head(9).merge(df.tail(7), { on: ['j'], how, suffixes: ['', '2'], indicator: true }),
        `df.head(9).merge(df.tail(7), on=["j"], how="${how}", suffixes=["", "2"], indicator=True)`,
      ],
    ]),
  ),
  ...Object.fromEntries(
    ['mean', 'sum', 'count'].map((aggfunc) => [
      `pivotTable of ${aggfunc}`,
      [
        (df: Table) => df.pivotTable({ index: 'k', columns: 'j', values: 'x', aggfunc }),
        `df.pivot_table(index="k", columns="j", values="x", aggfunc="${aggfunc}")`,
      ],
    ]),
  ),
  'pivotTable with margins': [
    (df) => df.pivotTable({ index: 'k', columns: 'j', values: 'y', margins: true, fillValue: 0 }),
    'df.pivot_table(index="k", columns="j", values="y", margins=True, fill_value=0)',
  ],
  crosstab: [(df) => bf.crosstab(df.col('k'), df.col('j'), { margins: true }), 'pd.crosstab(df.k, df.j, margins=True)'],
  ...Object.fromEntries(
    (['all', 'index', 'columns'] as const).map((normalize) => [
      `crosstab over ${normalize}`,
      [
        (df: Table) => bf.crosstab(df.col('k'), df.col('j'), { normalize, margins: true }),
        `pd.crosstab(df.k, df.j, normalize="${normalize}", margins=True).rename_axis("k")`,
      ],
    ]),
  ),
  melt: [(df) => df.melt({ idVars: ['k', 'j'] }), 'df.melt(["k", "j"])'],
  isin: [(df) => df.col('x').isin([0.25, NaN, 2]), 'df.x.isin([0.25, np.nan, 2])'],
  between: [
    (df) => df.col('x').between(0.25, df.col('y'), { inclusive: 'right' }),
    'df.x.between(0.25, df.y, inclusive="right")',
  ],
  where: [(df) => df.col('y').where(df.col('x').gt(0), df.col('x')), 'df.y.where(df.x > 0, df.x)'],
  clip: [(df) => df.select('x', 'y').clip({ lower: -2.5, upper: 3 }), 'df[["x", "y"]].clip(-2.5, 3)'],
  cut: [(df) => bf.cut(df.col('x'), 5, { labels: false }), 'pd.cut(df.x, 5, labels=False)'],
  'cut on the left': [
    (df) => bf.cut(df.col('y'), 7, { labels: false, right: false }),
    'pd.cut(df.y, 7, labels=False, right=False)',
  ],
  qcut: [
    (df) => bf.qcut(df.col('x'), 4, { labels: false, duplicates: 'drop' }),
    'pd.qcut(df.x, 4, labels=False, duplicates="drop")',
  ],
};

const answers = python(
  `
  def run(case):
      df = pd.DataFrame(case["records"])
      result = eval(case["expression"], dict(df=df, pd=pd, np=np))
      if isinstance(result, pd.Series): return [["", result]]
      return [[str(name), column] for name, column in (result.reset_index() if result.index.name else result).items()]
  `,
  Object.values(PAIRS).flatMap(([, expression]) => tables.map((records) => ({ records, expression }))),
);

const rounded = (value: unknown) =>
  typeof value === 'number' ? (value === value ? +value.toPrecision(11) + 0 : null) : value;
const comparable = (columns: [string, unknown[]][]) => columns.map(([name, values]) => [name, values.map(rounded)]);

test.each(Object.keys(PAIRS).map((name, i) => [name, i] as const))('%s agrees with pandas', (name, i) => {
  tables.forEach((records, t) => {
    const result = PAIRS[name][0](bf.frame(records) as Table) as Table & { toArray(): unknown[] };
    const ours = (result.columns?.map((column) => [column, result.col(column).toArray()]) ?? [
      ['', result.toArray()],
    ]) as never;
    const theirs = answers[i * tables.length + t];
    expect(theirs.error).toBeUndefined();
    expect(comparable(ours)).toEqual(comparable(theirs));
  });
});
