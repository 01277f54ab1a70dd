// Public files from the vega-datasets package, and a very wide frame. Nothing was tuned to these.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as aq from 'arquero';
import { jsonNormalize } from 'blockframe';
import type { Frame } from 'blockframe';
import { readFile } from 'blockframe/node';
import { floats } from '../data.ts';
import { workload } from '../workload.ts';
import type { Workload } from '../workload.ts';

const pathOf = (file: string): string =>
  fileURLToPath(new URL(`../data/${file}`, import.meta.resolve('vega-datasets')));
const ignoreNotice = (): void => undefined;

const ROWS = {
  'zipcodes.csv': 42049,
  'birdstrikes.csv': 10000,
  'flights-200k.json': 200000,
  'movies.json': 3201,
  'flights-200k.arrow': 200000,
  'flights-3m.parquet': 3000000,
};

const PEERS: Record<string, Pick<Workload<{ path: string }>, 'python' | 'js'>> = {
  csv: {
    python: { pandas: 'pd.read_csv(path)', polars: 'pl.read_csv(path, infer_schema_length=None)' },
    js: {
      arquero:
        ({ path }) =>
        () =>
          aq.loadCSV(path),
    },
  },
  json: {
    python: { pandas: 'pd.read_json(path)' },
    js: {
      arquero:
        ({ path }) =>
        () =>
          aq.loadJSON(path),
    },
  },
  arrow: { python: { pandas: 'pd.read_feather(path)', polars: 'pl.read_ipc(path)' } },
  parquet: { python: { pandas: 'pd.read_parquet(path)', polars: 'pl.read_parquet(path)' } },
};

const readers = Object.entries(ROWS).map(([file, rows]) => {
  const format = file.split('.')[1];
  return workload({
    name: `read ${file}`,
    rows: [rows],
    inputs: () => ({ path: pathOf(file) }),
    ours:
      ({ path }) =>
      () =>
        readFile(path, format === 'csv' ? { onNotice: ignoreNotice } : {}),
    ...PEERS[format],
    // The peers turn zip codes into numbers, and text such as "None" into gaps.
    compare: format === 'csv' || file === 'movies.json' ? 'rows' : 'values',
  });
});

const COLUMNS = 5000;

const onWideFrame = (name: string, ours: (df: Frame) => unknown, pandas: string): Workload =>
  workload({
    name: `${name}, ${COLUMNS} columns`,
    rows: [200],
    inputs: (rows) => ({ cells: floats(rows * COLUMNS) }),
    ours({ cells }, { frame }) {
      const rows = cells.length / COLUMNS;
      const columns = Array.from({ length: COLUMNS }, (_, i) => [`c${i}`, cells.subarray(i * rows, (i + 1) * rows)]);
      return ours.bind(null, frame(Object.fromEntries(columns)) as Frame);
    },
    python: { pandas: [`df = pd.DataFrame(cells.reshape(${COLUMNS}, -1).T).add_prefix("c")`, pandas] },
  });

export const workloads: Workload[] = [
  ...readers,
  workload({
    name: 'jsonNormalize earthquakes.json',
    rows: [1707],
    inputs: () => ({
      records: JSON.parse(readFileSync(pathOf('earthquakes.json'), 'utf8')).features as Record<string, unknown>[],
    }),
    ours:
      ({ records }) =>
      () =>
        jsonNormalize(records),
    python: { pandas: 'pd.json_normalize(records)' },
  }),
  onWideFrame('mean', (df) => df.mean(), 'df.mean()'),
  onWideFrame('row mean', (df) => df.mean({ axis: 1 }), 'df.mean(axis=1)'),
  onWideFrame('fillna', (df) => df.fillna(0), 'df.fillna(0)'),
  onWideFrame('filter', (df) => df.filter(df.col('c0').gt(0)), 'df[df.c0 > 0]'),
];
