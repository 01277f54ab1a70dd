import { readFileSync } from 'node:fs';
import * as aq from 'arquero';
import { frame, readCsv } from 'blockframe';
import { eventLog, floats, integers, words } from '../data.ts';
import { workload } from '../workload.ts';
import type { Builders, Prepared, Workload } from '../workload.ts';

const SIZES = [100, 1e6];
const NAMES = ['a', 'b', 'c', 'd', 'e'] as const;
const INT64 = { a: 'int64', b: 'int64', c: 'int64', d: 'int64', e: 'int64' } as const;

type Five = Record<(typeof NAMES)[number], Int32Array>;
type FiveRow = Record<keyof Five, number>;

const five = (rows: number, below: number = 1000): Five =>
  Object.fromEntries(NAMES.map((name, i) => [name, integers(rows, below, 11 + i)])) as Five;

/** A program runs many callbacks, and a loop that they share is slow for all of them. */
function runOtherCallbacks(): void {
  const df = frame(five(2000), { dtypes: INT64 });
  for (let k = 0; k < 20; k++) {
    df.col('a').apply(new Function('x', `return x + ${k / 2}`) as () => unknown);
    df.apply(new Function('r', `return r.b > ${k} ? String(r.a) : r.e`) as () => unknown, { axis: 1 });
  }
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
function build(inputs: Five, builders: Builders) {
  runOtherCallbacks();
  return builders.frame(inputs, { dtypes: INT64 });
}

const PANDAS = 'df = pd.DataFrame(dict(a=a, b=b, c=c, d=d, e=e)).astype("int64"); s = df.a';
const POLARS = 'df = pl.DataFrame(dict(a=a, b=b, c=c, d=d, e=e)).cast(pl.Int64)';

const onTable =
  (call: (table: aq.ColumnTable) => unknown) =>
  (inputs: object): Prepared =>
    call.bind(null, aq.table(inputs));
const derived = (expression: string): ((inputs: object) => Prepared) =>
  onTable((table) => table.derive({ z: expression }).select('z'));

function onFive(
  name: string,
  covers: string,
  ours: (df: ReturnType<typeof build>) => unknown,
  pandas: string,
  arquero?: (inputs: object) => Prepared,
  more: Partial<Workload<Five>> = {},
): Workload {
  return workload({
    name,
    covers: covers.split(' '),
    rows: SIZES,
    inputs: five,
    ours: (inputs, builders) => ours.bind(null, build(inputs, builders)),
    js: arquero && { arquero },
    ...more,
    python: { pandas: [PANDAS, pandas], ...more.python },
  });
}

const texts = (rows: number): { w: string[] } => ({
  w: words(rows, rows).map((word, i) => `${i % 4 ? '' : ' '}${word.toUpperCase()}-${word}`),
});
const TEXT_KINDS: Record<string, (rows: number) => { w: string[] }> = {
  '': texts,
  ', not ASCII': (rows) => ({ w: texts(rows).w.map((text, i) => `${'éЖ杉'[i % 3]}${text}ü`) }),
  ', long': (rows) => ({ w: texts(rows).w.map((text) => `${text} `.repeat(8)) }),
  ', 20 distinct': (rows) => ({ w: words(rows, 20) }),
};
const buildText = ({ w }: { w: string[] }, builders: Builders) => builders.series(w); // eslint-disable-line @typescript-eslint/explicit-function-return-type

function onText(
  name: string,
  covers: string,
  ours: (s: ReturnType<typeof buildText>) => unknown,
  pandas: string,
  arquero?: string,
  inputs: (rows: number) => { w: string[] } = texts,
): Workload {
  return workload({
    name,
    covers: [covers],
    rows: SIZES,
    inputs,
    ours: (inputs, builders) => ours.bind(null, buildText(inputs, builders)),
    python: { pandas: ['s = pd.Series(w)', pandas] },
    js: arquero === undefined ? undefined : { arquero: derived(arquero) },
  });
}

const times = (rows: number): { t: Float64Array } => ({
  t: floats(rows, { gaps: 0 }).map((x) => Math.round(1.6e12 + x * 1e9)),
});
const buildDates = ({ t }: { t: Float64Array }, builders: Builders) => builders.series(t, { dtype: 'datetime' }); // eslint-disable-line @typescript-eslint/explicit-function-return-type

function onDates(
  name: string,
  ours: (s: ReturnType<typeof buildDates>) => unknown,
  pandas: string,
  arquero?: string,
): Workload {
  return workload({
    name,
    covers: ['series.dt'],
    rows: SIZES,
    inputs: times,
    ours: (inputs, builders) => ours.bind(null, buildDates(inputs, builders)),
    python: { pandas: ['s = pd.Series(t.astype("int64").astype("datetime64[ms]"))', pandas] },
    js:
      arquero === undefined
        ? undefined
        : { arquero: ({ t }) => derived(arquero)({ t: Array.from(t, (ms) => new Date(ms)) }) },
  });
}

const ROW_PANDAS = 'df.apply(lambda r: r.c * r.d if r.a % 3 else r.e, axis=1)';
const ROW_ARQUERO = 'd.a % 3 ? d.c * d.d : d.e';
const LOOKUP = new Map(Array.from({ length: 1000 }, (_, i) => [i, i / 8]));

let serial = 0;
const freshExpression = (): string => `d.b < ${1000 + serial++} ? (${ROW_ARQUERO}) : 0`;

/** Products below 2^31 are small integers to V8, which Arquero's arrays hold without boxing, so both are timed. */
const headline = (suffix: string, inputs: (rows: number) => Five): Workload[] => [
  onFive(
    `series apply${suffix}`,
    'series.apply',
    (df) => df.col('a').apply((x) => x * x),
    's.apply(lambda x: x * x)',
    derived('d.a * d.a'),
    {
      rows: [5e6],
      inputs,
      python: { polars: [POLARS, 'df["a"] * df["a"]'] },
      goals: { pandas: 30, js: 4 },
    },
  ),
  onFive(
    `row apply${suffix}`,
    'frame.apply',
    (df) => df.apply((r) => (r.a % 3 ? r.c * r.d : r.e), { axis: 1 }),
    ROW_PANDAS,
    derived(ROW_ARQUERO),
    {
      rows: [5e5],
      inputs,
      python: {
        polars: [POLARS, 'df.select(pl.when(pl.col("a") % 3 != 0).then(pl.col("c") * pl.col("d")).otherwise("e"))'],
      },
      goals: { pandas: 300, js: 2 },
    },
  ),
];

export const workloads: Workload[] = [
  ...headline('', (rows) => five(rows, 1e6)),
  ...headline(', small integers', five),
  onFive('column apply', 'frame.apply', (df) => df.apply((c) => c.mul(c)), 'df.apply(lambda c: c * c)', undefined, {
    rows: [5e6],
    python: { polars: [POLARS, 'df.select(pl.all() * pl.all())'] },
    goals: { pandas: 0.5 },
  }),
  // Each call is the first with its source text, so no loop or parse is reused.
  onFive(
    'first call',
    'frame.apply',
    (df) => df.apply(new Function('d', `return ${freshExpression()}`) as (row: FiveRow) => number, { axis: 1 }),
    ROW_PANDAS,
    onTable((table) => table.derive({ z: `d => ${freshExpression()}` }).select('z')),
    { rows: [100] },
  ),
  ...Object.entries(TEXT_KINDS).flatMap(([kind, inputs]) => [
    onText(
      `text in and out${kind}`,
      'series.map',
      (s) => s.map((w) => `${w.slice(2, 6).toLowerCase()}!`, { naAction: 'ignore' }),
      's.map(lambda w: w[2:6].lower() + "!")',
      'op.lower(op.substring(d.w, 2, 6)) + "!"',
      inputs,
    ),
    onText(
      `whole text in and out${kind}`,
      'series.map',
      (s) => s.map((w) => w.toUpperCase(), { naAction: 'ignore' }),
      's.map(lambda w: w.upper())',
      'op.upper(d.w)',
      inputs,
    ),
    onText(`str.lower${kind}`, 'series.str', (s) => s.str.lower(), 's.str.lower()', 'op.lower(d.w)', inputs),
    onText(`str.strip${kind}`, 'series.str', (s) => s.str.strip(), 's.str.strip()', 'op.trim(d.w)', inputs),
  ]),
  onFive(
    'float results',
    'series.apply',
    (df) => df.col('a').apply((x) => x / 7 + 0.5),
    's.apply(lambda x: x / 7 + 0.5)',
    derived('d.a / 7 + 0.5'),
  ),
  onFive(
    'results that widen',
    'series.apply',
    (df) => df.col('a').apply((x) => (x === 999 ? x / 2 : x)),
    's.apply(lambda x: x / 2 if x == 999 else x)',
    derived('d.a === 999 ? d.a / 2 : d.a'),
  ),
  onFive(
    'closure over variables',
    'frame.apply',
    (df) => {
      const [rate, least] = [df.length % 7 || 3, 500];
      return df.apply((r) => (r.a > least ? r.b * rate : r.c), { axis: 1 });
    },
    'df.apply(lambda r, rate=len(df) % 7 or 3: r.b * rate if r.a > 500 else r.c, axis=1)',
    onTable((table) =>
      (table.params({ rate: table.numRows() % 7 || 3, least: 500 }) as aq.ColumnTable)
        .derive({ z: '(d, $) => d.a > $.least ? d.b * $.rate : d.c' })
        .select('z'),
    ),
  ),
  onFive(
    'labels from numbers',
    'series.apply',
    (df) => df.col('a').apply((x) => (x < 100 ? 'low' : x < 900 ? 'middle' : 'high')),
    's.apply(lambda x: "low" if x < 100 else "middle" if x < 900 else "high")',
    derived('d.a < 100 ? "low" : d.a < 900 ? "middle" : "high"'),
  ),
  workload({
    name: 'gaps in and out',
    covers: ['series.apply'],
    rows: SIZES,
    inputs: (rows) => ({ x: floats(rows) }),
    ours: ({ x }, builders) => {
      const s = builders.series(x);
      return () => s.apply((value) => (value > -80 ? value * 2 : null));
    },
    python: { pandas: ['s = pd.Series(x)', 's.apply(lambda value: value * 2 if value > -80 else None)'] },
    js: { arquero: derived('d.x > -80 ? d.x * 2 : null') },
  }),
  onFive(
    'records expanded',
    'frame.apply',
    (df) => df.apply((r) => ({ total: r.a + r.b, share: r.c / 8, up: r.d > r.e }), { axis: 1, resultType: 'expand' }),
    'df.apply(lambda r: dict(total=r.a + r.b, share=r.c / 8, up=r.d > r.e), axis=1, result_type="expand")',
    onTable((table) => table.derive({ total: 'd.a + d.b', share: 'd.c / 8', up: 'd.d > d.e' }, { drop: true })),
    { rows: [100, 1e5] },
  ),
  workload({
    name: 'row apply on the event log',
    rows: [2e5],
    inputs: (rows) => ({ path: eventLog(rows) }),
    ours: ({ path }) => {
      const log = readCsv(readFileSync(path)).unpackJson('event_data').optimize();
      return () => log.apply((r) => (r.type === 'Game' ? r.game_time / r.event_count : 0), { axis: 1 });
    },
    js: {
      arquero: ({ path }) =>
        derived('d.type === "Game" ? d.game_time / d.event_count : 0')(readCsv(readFileSync(path)).toColumns()),
    },
  }),
  workload({
    name: 'apply, element loop and vectorised call',
    rows: [5e6],
    inputs: five,
    ours: (inputs, builders) => {
      const s = build(inputs, builders).col('a');
      return () => s.apply((x) => x * x);
    },
    js: {
      'element loop': ({ a }) => {
        const s = frame({ a }, { dtypes: { a: 'int64' } }).col('a');
        return () => {
          const squares = new Float64Array(s.length);
          for (let i = 0; i < squares.length; i++) squares[i] = s.get(i) ** 2;
          return squares;
        };
      },
      vectorised: ({ a }) => {
        const s = frame({ a }, { dtypes: { a: 'int64' } }).col('a');
        return () => s.mul(s);
      },
    },
  }),
  onFive(
    'raw rows',
    'frame.apply',
    (df) => df.apply((v) => v[0] * v[4], { axis: 1, raw: true }),
    'df.apply(lambda v: v[0] * v[4], axis=1, raw=True)',
    undefined,
    { rows: [100, 1e5] },
  ),
  onFive('ufunc', 'series.apply', (df) => df.col('a').apply(Math.sqrt), 's.apply(np.sqrt)', derived('op.sqrt(d.a)')),
  onFive(
    'ufunc log1p',
    'series.apply',
    (df) => df.col('a').apply(Math.log1p),
    's.apply(np.log1p)',
    derived('op.log1p(d.a)'),
  ),
  workload({
    name: 'ufunc exp of floats',
    covers: ['series.apply'],
    rows: SIZES,
    inputs: (rows) => ({ x: floats(rows) }),
    ours: ({ x }, builders) => {
      const s = builders.series(x);
      return () => s.apply(Math.exp);
    },
    python: { pandas: ['s = pd.Series(x)', 's.apply(np.exp)'] },
    js: { arquero: derived('op.exp(d.x)') },
  }),
  workload({
    name: 'map text by lookup',
    covers: ['series.map'],
    rows: SIZES,
    inputs: (rows) => ({ w: words(rows, 50) }),
    ours: (inputs, builders) => {
      const s = buildText(inputs, builders);
      const lookup = Object.fromEntries([...new Set(inputs.w)].map((word) => [word, word.slice(1, 3)]));
      return () => s.map(lookup);
    },
    python: { pandas: ['s = pd.Series(w); lookup = {word: word[1:3] for word in set(w)}', 's.map(lookup)'] },
  }),
  workload({
    name: 'map by lookup',
    covers: ['series.map'],
    rows: SIZES,
    inputs: five,
    ours: (inputs, builders) => {
      const s = build(inputs, builders).col('a');
      return () => s.map(LOOKUP);
    },
    python: { pandas: [`${PANDAS}; lookup = {i: i / 8 for i in range(1000)}`, 's.map(lookup)'] },
  }),
  onFive('map cells', 'frame.map', (df) => df.map((x) => x / 4), 'df.map(lambda x: x / 4)', undefined, {
    rows: [100, 1e5],
  }),
  onFive('agg', 'series.agg frame.agg', (df) => df.agg(['min', 'mean']), 'df.agg(["min", "mean"])'),
  onFive(
    'transform',
    'series.transform frame.transform series.pipe frame.pipe',
    (df) => df.pipe((all) => all.transform((c) => c.sub(c.mean()))),
    'df.pipe(lambda all: all.transform(lambda c: c - c.mean()))',
  ),
  onFive(
    'filter by callback',
    'frame.filter',
    (df) => df.filter((r) => r.a > r.b),
    'df[df.apply(lambda r: r.a > r.b, axis=1)]',
    onTable((table) => table.filter('d.a > d.b').reify()),
    { rows: [100, 1e5] },
  ),
  onFive(
    'applyAsync',
    'series.applyAsync frame.applyAsync',
    (df) => df.col('a').applyAsync(async (x) => x * x),
    's.apply(lambda x: x * x)',
    undefined,
    { rows: [1e5], goals: {} },
  ),
  onText('str.len', 'series.str', (s) => s.str.len(), 's.str.len()', 'op.length(d.w)'),
  onText('str.slice', 'series.str', (s) => s.str.slice(2, 7), 's.str.slice(2, 7)', 'op.substring(d.w, 2, 7)'),
  onText(
    'str.contains',
    'series.str',
    (s) => s.str.contains('a1'),
    's.str.contains("a1", regex=False)',
    'op.indexof(d.w, "a1") >= 0',
  ),
  onText(
    'str.replace',
    'series.str',
    (s) => s.str.replace('-', ': '),
    's.str.replace("-", ": ")',
    'op.replace(d.w, /-/g, ": ")',
  ),
  onText('str.split', 'series.str', (s) => s.str.split('-'), 's.str.split("-")', 'op.split(d.w, "-")'),
  onText('str.split at spaces', 'series.str', (s) => s.str.split(), 's.str.split()'),
  onText(
    'str.split to columns',
    'series.str',
    (s) => s.str.split('-', { expand: true }),
    's.str.split("-", expand=True)',
  ),
  onText('str.capitalize', 'series.str', (s) => s.str.capitalize(), 's.str.capitalize()'),
  onText('str.title', 'series.str', (s) => s.str.title(), 's.str.title()'),
  onText('str.endswith', 'series.str', (s) => s.str.endswith('a1'), 's.str.endswith("a1")', 'op.endswith(d.w, "a1")'),
  onText(
    'str.contains in any case',
    'series.str',
    (s) => s.str.contains('a1', { case: false }),
    's.str.contains("a1", case=False, regex=False)',
    'op.indexof(op.lower(d.w), "a1") >= 0',
  ),
  onText(
    'str.contains a RegExp',
    'series.str',
    (s) => s.str.contains(/\d\d-/),
    's.str.contains(r"\\d\\d-")',
    'op.match(d.w, /\\d\\d-/) !== null',
  ),
  onText(
    'str.replace a RegExp',
    'series.str',
    (s) => s.str.replace(/\d+/, '#'),
    's.str.replace(r"\\d+", "#", regex=True)',
    'op.replace(d.w, /\\d+/g, "#")',
  ),
  onDates('dt.year', (s) => s.dt.year, 's.dt.year', 'op.utcyear(d.t)'),
  onDates('dt.hour', (s) => s.dt.hour, 's.dt.hour', 'op.utchours(d.t)'),
  onDates('dt.floor', (s) => s.dt.floor('h'), 's.dt.floor("h")'),
];
