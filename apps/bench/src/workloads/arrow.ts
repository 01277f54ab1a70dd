import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { frame, readArrow, readCsv, readParquet } from 'blockframe';
import type { Frame } from 'blockframe';
import { eventLog, floats, integers, words } from '../data.ts';
import { workload } from '../workload.ts';
import type { Workload } from '../workload.ts';

const FOLDER = resolve(import.meta.dirname, 'inputs');

type Table = Pick<Frame, 'toArrow' | 'toParquet' | 'shape'>;

function wide(rows: number, columns: number = 20): Table {
  const column = (seed: number): Float64Array | Int32Array =>
    seed % 2 ? floats(rows, { seed }) : integers(rows, 1e6, seed);
  return frame(Object.fromEntries(Array.from({ length: columns }, (_, i) => [`c${i}`, column(i + 1)])));
}

function text(rows: number): Table {
  const parts = [4, 5, 6, 7, 8, 9].map((seed) => words(rows, 20_000, seed));
  const line = Array.from({ length: rows }, (_, row) => parts.map((part) => part[row]).join(' '));
  return frame({ id: words(rows, 1e9), few: words(rows, 1000), line });
}

function log(rows: number): Table {
  const raw = readCsv(readFileSync(eventLog(rows)));
  const documents = raw.columns.find((name) => String(raw.col(name).get(0)).startsWith('{'))!;
  return raw.unpackJson(documents).optimize();
}

const FORMATS = [
  {
    name: 'Parquet',
    write: (df: Table) => df.toParquet(),
    read: readParquet,
    pandas: { read: 'pd.read_parquet', write: 'df.to_parquet(out)' },
    polars: { read: 'pl.read_parquet', write: 'df.write_parquet(out, compression="snappy")' },
  },
  {
    name: 'Arrow',
    write: (df: Table) => df.toArrow(),
    read: readArrow,
    pandas: { read: 'pd.read_feather', write: 'df.to_feather(out, compression="uncompressed")' },
    polars: { read: 'pl.read_ipc', write: 'df.write_ipc(out)' },
  },
];

/** Every side starts from the file that we wrote. A write answers with the table's number of rows. */
function onTable(label: string, rows: readonly number[], build: (rows: number) => Table): Workload[] {
  return FORMATS.flatMap(({ name, write, read, pandas, polars }) => {
    const inputs = (rows: number): { path: string; size: number } => ({
      path: resolve(FOLDER, `${label}-${rows}.${name.toLowerCase()}`),
      size: rows,
    });
    const save = async ({ path, size }: ReturnType<typeof inputs>): Promise<[Table, Uint8Array]> => {
      const df = build(size);
      const bytes = await write(df);
      mkdirSync(FOLDER, { recursive: true });
      writeFileSync(path, bytes);
      return [df, bytes];
    };
    const reading = (peer: typeof pandas) =>
      ['data = open(path, "rb").read()', `${peer.read}(io.BytesIO(data))`] as const;
    const writing = (peer: typeof pandas) =>
      [`df = ${peer.read}(path)`, `(lambda out: [${peer.write}, len(df)][1])(io.BytesIO())`] as const;
    return [
      workload({
        name: `to${name} ${label}`,
        covers: [`frame.to${name}`],
        rows,
        inputs,
        async ours(given) {
          const [df] = await save(given);
          return () => write(df).then(() => df.shape[0]);
        },
        python: { pandas: writing(pandas), polars: writing(polars) },
      }),
      workload({
        name: `read${name} ${label}`,
        covers: [`read${name}`],
        rows,
        inputs,
        async ours(given) {
          const [, bytes] = await save(given);
          return () => read(bytes);
        },
        python: { pandas: reading(pandas), polars: reading(polars) },
        // The peers hold `json` values as text.
        compare: label === 'log' ? 'rows' : 'values',
      }),
    ];
  });
}

export const workloads = [
  ...onTable('log', [2e5], log),
  ...onTable('wide', [100, 5e5], wide),
  ...onTable('5000 columns', [200], (rows) => wide(rows, 5000)),
  ...onTable('text', [100, 5e5], text),
];
