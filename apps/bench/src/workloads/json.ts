import { readFileSync } from 'node:fs';
import * as aq from 'arquero';
import { frame, jsonNormalize, readJson, readNdjson, series } from 'blockframe';
import { eventLog, floats, integers, randomSource, words } from '../data.ts';
import { workload } from '../workload.ts';
import type { Goals, Workload } from '../workload.ts';

type Json = Record<string, unknown>;

const SIZES = [100, 2e5];

const logPath = (rows: number): string => eventLog(rows, { extension: 'ndjson' });
const logLines = (rows: number): string[] => readFileSync(logPath(rows), 'utf8').trimEnd().split('\n');
const logRecords = (rows: number): Json[] => logLines(rows).map((line) => JSON.parse(line) as Json);

/** Arquero cannot flatten, and takes its columns from the first record; this is what its users write. */
function flatTable(records: readonly Json[]): aq.ColumnTable {
  const columns = new Map<string, unknown[]>();
  const visit = (object: Json, prefix: string, row: number): void => {
    for (const key in object) {
      const value = object[key];
      if (typeof value === 'object' && value && !Array.isArray(value)) visit(value as Json, `${prefix}${key}.`, row);
      else {
        let column = columns.get(prefix + key);
        if (!column) columns.set(prefix + key, (column = new Array<unknown>(records.length).fill(null)));
        column[row] = value;
      }
    }
  };
  records.forEach((record, row) => visit(record, '', row));
  return aq.table(Object.fromEntries(columns));
}

const POLARS_FLAT = `
s = pl.Series(texts)
def flat(df):
    while nested := [name for name, dtype in df.schema.items() if dtype == pl.Struct]:
        df = df.unnest(nested, separator=".")
    return df`;

function normalizeText(name: string, sizes: number[], lines: (rows: number) => string[], goals?: Goals): Workload {
  return workload({
    name,
    covers: ['jsonNormalize'],
    rows: sizes,
    inputs: (rows) => ({ texts: lines(rows) }),
    ours: ({ texts }, builders) => jsonNormalize.bind(null, builders.series(texts), {}),
    python: {
      pandas: 'pd.json_normalize([orjson.loads(text) for text in texts])',
      polars: [POLARS_FLAT, 'flat(s.str.json_decode(infer_schema_length=None).struct.unnest())'],
    },
    js: {
      arquero:
        ({ texts }) =>
        () =>
          flatTable(texts.map((text) => JSON.parse(text) as Json)),
    },
    goals: (rows) => (rows === 2e5 && goals ? goals : { pandas: 2, js: 2 }),
  });
}

/** The log's documents with their keys shuffled, indented, and with every character past ASCII escaped. */
function untidyLines(rows: number): string[] {
  const random = randomSource(7);
  return logRecords(rows).map((record) => {
    const entries = Object.entries(record).map((entry) => ({ entry, rank: random() }));
    const shuffled = Object.fromEntries(entries.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry));
    return JSON.stringify(shuffled, null, 2).replaceAll('é', '\\u00e9');
  });
}

function deepLines(rows: number): string[] {
  const [xs, ids] = [floats(rows, { gaps: 0 }), words(rows, rows)];
  return ids.map((id, i) =>
    JSON.stringify({ a: { b: { c: { d: { x: xs[i], 名前: `杉 "${id}"\n` } }, at: 1.7e12 + i } } }),
  );
}

function orders(rows: number): Json[] {
  const skus = words(rows, 500);
  return Array.from(integers(rows, 5), (count, id) => ({
    id,
    items: Array.from({ length: count + 1 }, (_, n) => ({ sku: skus[(id + n) % rows], n })),
  }));
}

const vectors = (rows: number): { lists: number[][] } => ({
  lists: Array.from(integers(rows, 1000), (n) => [n, n % 7, n % 13].slice(0, 1 + (n % 3))),
});

const PANDAS_LOG = 'df = pd.read_json(path, lines=True, convert_dates=False)';

export const workloads: Workload[] = [
  normalizeText('jsonNormalize', SIZES, logLines, { pandas: 20, native: 6, js: 15 }),
  normalizeText('jsonNormalize untidy', [5e4], untidyLines),
  normalizeText('jsonNormalize deep', [5e4], deepLines),
  workload({
    name: 'jsonNormalize records',
    rows: [100, 5e4],
    inputs: (rows) => ({ records: logRecords(rows) }),
    ours:
      ({ records }) =>
      () =>
        jsonNormalize(records),
    python: { pandas: 'pd.json_normalize(records)' },
    js: {
      arquero:
        ({ records }) =>
        () =>
          flatTable(records),
    },
  }),
  workload({
    name: 'jsonNormalize recordPath',
    rows: [100, 5e4],
    inputs: (rows) => ({ records: orders(rows) }),
    ours:
      ({ records }) =>
      () =>
        jsonNormalize(records, { recordPath: 'items', meta: 'id' }),
    python: { pandas: 'pd.json_normalize(records, "items", "id")' },
  }),
  workload({
    name: 'unpackJson lists',
    covers: ['frame.unpackJson'],
    rows: [100, 5e4],
    inputs: (rows) => ({ texts: vectors(rows).lists.map((v) => JSON.stringify({ v })) }),
    ours: ({ texts }, builders) => {
      const df = builders.frame({ d: texts });
      return () => df.unpackJson('d', { lists: 'sum' });
    },
    python: { pandas: 'pd.json_normalize([orjson.loads(text) for text in texts]).v.map(sum).to_frame("d.v.sum")' },
  }),
  workload({
    name: 'explode',
    covers: ['frame.explode'],
    rows: SIZES,
    inputs: vectors,
    ours: ({ lists }, builders) => {
      const df = builders.frame({ v: series(lists), n: lists.map((_, i) => i) });
      return () => df.explode('v');
    },
    python: { pandas: ['df = pd.DataFrame(dict(v=lists, n=range(len(lists))))', 'df.explode("v").infer_objects()'] },
    js: {
      arquero: ({ lists }) => {
        const table = aq.table({ v: lists, n: lists.map((_, i) => i) });
        return () => table.unroll('v');
      },
    },
  }),
  workload({
    name: 'readNdjson',
    covers: ['readNdjson'],
    rows: [100, 5e4],
    inputs: (rows) => ({ path: logPath(rows) }),
    ours:
      ({ path }) =>
      () =>
        readNdjson(readFileSync(path)),
    python: {
      pandas: 'pd.read_json(path, lines=True, convert_dates=False)',
      polars: 'pl.read_ndjson(path, infer_schema_length=None)',
    },
    compare: 'rows',
  }),
  workload({
    name: 'readJson',
    covers: ['readJson'],
    rows: SIZES,
    inputs: (rows) => ({
      text: frame({
        x: floats(rows).map((x) => Math.round(100 * x) / 100 + 0),
        k: integers(rows, 1000),
        w: words(rows, 1000),
      }).toJson(),
    }),
    ours:
      ({ text }) =>
      () =>
        readJson(text),
    python: { pandas: 'pd.read_json(io.StringIO(text))' },
    js: {
      arquero:
        ({ text }) =>
        () =>
          aq.fromJSON(text),
    },
  }),
  ...(['toJson', 'toNdjson'] as const).map((name) =>
    workload({
      name,
      covers: [`frame.${name}`],
      rows: [100, 5e4],
      inputs: (rows) => ({ path: logPath(rows) }),
      ours: ({ path }) => {
        const df = readNdjson(readFileSync(path));
        return () => [df[name]().length];
      },
      python: {
        pandas: [PANDAS_LOG, `[len(df.to_json(orient="records", lines=${name === 'toJson' ? 'False' : 'True'}))]`],
      },
      compare: 'rows',
    }),
  ),
];
