import { toDatetime, toNumeric } from 'blockframe';
import type { Frame } from 'blockframe';
import { floats, integers, words } from '../data.ts';
import { workload } from '../workload.ts';
import type { Inputs, Workload } from '../workload.ts';

const SIZES = [100, 1e6];

const instants = (rows: number): string[] =>
  Array.from(integers(rows, 2 ** 30), (seconds) => new Date(1000 * seconds).toISOString());

/** The usual recipe: downcast the numbers, and make categories of the text. */
const PANDAS = `
df = pd.DataFrame(dict(x=x, k=k, w=w, at=at))
def shrink(df):
    out = pd.DataFrame(dict(x=pd.to_numeric(df.x, downcast="integer"), k=pd.to_numeric(df.k, downcast="integer")))
    return out.assign(w=df.w.astype("category"), at=pd.to_datetime(df["at"], format="ISO8601"))
`;

const columns = (rows: number): { x: Float64Array; k: Float64Array; w: string[]; at: string[] } => ({
  x: floats(rows),
  k: new Float64Array(integers(rows, 1000)),
  w: words(rows, 1000),
  at: instants(rows),
});

function onTable(
  name: string,
  covers: string[],
  ours: (df: Frame) => unknown,
  pandas: string,
  compare?: 'rows',
): Workload {
  return workload({
    name,
    covers,
    rows: SIZES,
    inputs: columns,
    ours: (inputs, builders) => ours.bind(null, builders.frame(inputs) as Frame),
    python: { pandas: [PANDAS, pandas] },
    compare,
  });
}

function onText(
  name: string,
  texts: (rows: number) => string[],
  ours: (text: never) => unknown,
  pandas: string,
): Workload {
  return workload({
    name,
    covers: [name.split(' ')[0]],
    rows: SIZES,
    inputs: (rows): Inputs => ({ texts: texts(rows) }),
    ours: ({ texts }, builders) => ours.bind(null, builders.series(texts as string[]) as never),
    python: { pandas: ['s = pd.Series(texts)', pandas] },
  });
}

export const workloads: Workload[] = [
  onTable('optimize', ['frame.optimize'], (df) => df.optimize(), 'shrink(df)'),
  onTable(
    'optimizationPlan',
    ['frame.optimizationPlan'],
    (df) => df.optimizationPlan().columns.map(({ bytesSaved }) => bytesSaved),
    'df.memory_usage(index=False, deep=True) - shrink(df).memory_usage(index=False, deep=True)',
    'rows',
  ),
  onTable(
    'memoryUsage',
    ['frame.memoryUsage', 'series.memoryUsage'],
    (df) => df.memoryUsage(),
    'df.memory_usage(index=False, deep=True)',
    'rows',
  ),
  onTable(
    'info',
    ['frame.info', 'series.info'],
    (df) => df.info().columns.map(({ present }) => present),
    '(df.info(buf=io.StringIO(), memory_usage="deep", show_counts=False), df.count())[1].values',
  ),
  onText(
    'toNumeric',
    (rows) => Array.from(floats(rows, { gaps: 0 }), (value) => value.toFixed(3)),
    toNumeric,
    'pd.to_numeric(s)',
  ),
  onText('toDatetime', instants, toDatetime, 'pd.to_datetime(s, format="ISO8601")'),
  onText(
    'toDatetime format',
    (rows) => instants(rows).map((iso) => iso.replace(/(\d+)-(\d+)-(\d+)T(.{8}).*/, '$3/$2/$1 $4')),
    (text) => toDatetime(text, { format: '%d/%m/%Y %H:%M:%S' }),
    'pd.to_datetime(s, format="%d/%m/%Y %H:%M:%S", utc=True)',
  ),
];
