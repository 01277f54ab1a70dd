import { encoder, encoderFromJSON, pipeline } from 'blockframe';
import { floats, integers, words } from '../data.ts';
import { workload } from '../workload.ts';
import type { Workload } from '../workload.ts';

const SIZES = [100, 1e6];

const encoderOf = encoder as (kind: string, options?: object) => ReturnType<typeof encoder>;

/** Fits on a column of text and encodes it, with the same two calls on both sides. */
function categoryEncoder(
  kind: string,
  distinct: number,
  more: Partial<Workload<{ c: string[]; y: Int32Array }>> = {},
): Workload {
  const peer = `${kind === 'woe' ? 'WOE' : kind[0].toUpperCase() + kind.slice(1)}Encoder`;
  return workload({
    name: `${kind} of ${distinct} words`,
    covers: ['encoder'],
    rows: [100, 1e5],
    inputs: (rows) => ({ c: words(rows, distinct), y: integers(rows, 2) }),
    ours: ({ c, y }, { frame, series }) => {
      const [df, target] = [frame({ c }), series(y)];
      return () => encoderOf(kind).fit(df, target).transform(df);
    },
    python: {
      encoders: ['X = pd.DataFrame(dict(c=c)); y = pd.Series(y)', `ce.${peer}(cols=["c"]).fit(X, y).transform(X)`],
    },
    ...more,
  });
}

const HEADLINE = { rows: [1e6], goals: { pandas: 10 } };

const numbers = (rows: number): Record<string, Float64Array> =>
  Object.fromEntries([...'abcde'].map((name, i) => [name, floats(rows, { seed: i + 1 }).map(Math.abs)]));

const PANDAS = 'df = pd.DataFrame(dict(a=a, b=b, c=c, d=d, e=e))';

function numberEncoder(kind: string, pandas: string): Workload {
  return workload({
    name: kind,
    rows: SIZES,
    inputs: numbers,
    ours: (inputs, { frame }) => {
      const df = frame(inputs);
      return () => encoderOf(kind).fitTransform(df);
    },
    python: { pandas: [PANDAS, pandas] },
  });
}

export const workloads: Workload[] = [
  categoryEncoder('ordinal', 1000, HEADLINE),
  categoryEncoder('oneHot', 20, HEADLINE),
  categoryEncoder('target', 1000, HEADLINE),
  ...['count', 'binary', 'baseN', 'hashing', 'mEstimate', 'jamesStein', 'leaveOneOut', 'catBoost', 'woe'].map((kind) =>
    categoryEncoder(kind, 1000),
  ),
  ...['helmert', 'sum', 'backwardDifference'].map((kind) => categoryEncoder(kind, 20)),
  // The peer does not cross-fit, so its values differ.
  categoryEncoder('target', 1000, {
    ...HEADLINE,
    name: 'target, cross-fitted',
    ours: ({ c, y }, { frame, series }) => {
      const [df, target] = [frame({ c }), series(y)];
      return () => encoder('target').fitTransform(df, target);
    },
    compare: 'rows',
  }),
  numberEncoder('standardScaler', '(df - df.mean()) / df.std(ddof=0)'),
  numberEncoder('minMaxScaler', '(df - (low := df.min())) / (df.max() - low)'),
  numberEncoder('log1p', 'np.log1p(df)'),
  numberEncoder('imputer', 'df.fillna(df.mean())'),
  workload({
    name: 'load a pipeline and encode a row',
    covers: ['pipeline', 'encoderFromJSON'],
    rows: [1e4],
    inputs: (rows) => ({ c: words(rows, 1000), x: floats(rows), y: integers(rows, 2) }),
    ours: ({ c, x, y }, { frame }) => {
      const df = frame({ c, x });
      const saved = JSON.stringify(
        pipeline(encoder('imputer'), encoder('target'), encoder('standardScaler')).fit(df, y),
      );
      return () => encoderFromJSON(saved).transform(df.head(1));
    },
  }),
  workload({
    name: 'toMatrix',
    covers: ['frame.toMatrix'],
    rows: SIZES,
    inputs: numbers,
    ours: (inputs, { frame }) => {
      const df = frame(inputs);
      return () => df.toMatrix({ dtype: 'float32' }).data;
    },
    python: { pandas: [PANDAS, 'df.to_numpy("float32").ravel()'] },
  }),
  workload({
    name: 'toNpy',
    covers: ['frame.toNpy'],
    rows: SIZES,
    inputs: numbers,
    ours: (inputs, { frame }) => {
      const df = frame(inputs);
      return () => df.toNpy({ dtype: 'float32' }).length;
    },
    python: {
      pandas: [PANDAS, '(np.save(file := io.BytesIO(), np.ascontiguousarray(df.to_numpy("float32"))), file.tell())[1]'],
    },
  }),
];
