import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import * as aq from 'arquero';
import { readCsv } from 'blockframe';
import { readFile, writeFile } from 'blockframe/node';
import { eventLog, floats, integers, randomSource, words } from '../data.ts';
import { workload } from '../workload.ts';
import type { Workload } from '../workload.ts';

type Columns = Record<string, ArrayLike<number | string>>;

function inputPath(name: string): string {
  mkdirSync(resolve(import.meta.dirname, 'inputs'), { recursive: true });
  return resolve(import.meta.dirname, 'inputs', name);
}

const columnsOf = (count: number, column: (seed: number) => Columns[string]): Columns =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`c${i}`, column(i + 1)]));

function texts(rows: number, seed: number, text: (random: () => number) => string): string[] {
  const random = randomSource(seed);
  return Array.from({ length: rows }, () => text(random));
}

const sentence = (random: () => number): string =>
  Array.from({ length: 15 }, () => random().toString(36).slice(2, 9)).join(' ');
const ideographs = (random: () => number): string =>
  String.fromCharCode(...Array.from({ length: 8 }, () => 0x4e00 + 5000 * random()));

const TABLES: Record<string, [rows: number[], make: (rows: number) => Columns]> = {
  mixed: [
    [10, 1000, 5e5],
    (rows) => ({
      id: integers(rows, 1e6),
      word: words(rows, 1000),
      x: floats(rows).map((x) => Math.round(100 * x) / 100),
    }),
  ],
  'wide numbers': [
    [5000],
    (rows) => columnsOf(200, (seed) => floats(rows, { seed }).map((x) => Math.round(100 * x) / 100)),
  ],
  '5000 columns': [
    [200],
    (rows) => columnsOf(5000, (seed) => (seed % 2 ? integers(rows, 1e4, seed) : words(rows, 1e4, seed))),
  ],
  'full doubles': [[1e5], (rows) => columnsOf(5, (seed) => floats(rows, { seed }))],
  'long text': [[5e4], (rows) => columnsOf(3, (seed) => texts(rows, seed, (random) => `${sentence(random)}, "so"`))],
  'non-ASCII text': [[1e5], (rows) => columnsOf(5, (seed) => texts(rows, seed, ideographs))],
  'wide and sparse': [[2e4], (rows) => columnsOf(150, (seed) => floats(rows, { seed, gaps: 0.94 }).map(Math.floor))],
};

function saved(name: string, columns: Columns): { path: string; rows: number } {
  const cell = (value: number | string): string =>
    typeof value === 'number'
      ? String(value === value ? value : '')
      : /[",]/.test(value)
        ? `"${value.replaceAll('"', '""')}"`
        : value;
  const lists = Object.values(columns);
  const lines = Array.from({ length: lists[0].length }, (_, row) => lists.map((list) => cell(list[row])).join());
  const path = inputPath(`${name}.csv`);
  writeFileSync(path, `${Object.keys(columns).join()}\n${lines.join('\n')}\n`);
  return { path, rows: lines.length };
}

const arqueroFromPath =
  ({ path, rows }: { path: string; rows: number }) =>
  (): unknown =>
    aq.fromCSV(readFileSync(path, 'utf8'), { autoMax: rows });

function reading(name: string, [rows, make]: (typeof TABLES)[string]): Workload {
  return workload({
    name: `readCsv ${name}`,
    covers: ['readCsv', 'readFile'],
    rows,
    inputs: (count) => saved(name, make(count)),
    ours:
      ({ path }) =>
      () =>
        readCsv(readFileSync(path)),
    python: {
      pandas: 'pd.read_csv(path)',
      // Polars takes a column for text if its first 100 rows are empty.
      polars: `pl.read_csv(path${name === 'wide and sparse' ? ', infer_schema_length=1000' : ''})`,
    },
    js: { arquero: arqueroFromPath },
  });
}

function writing(name: string, [rows, make]: (typeof TABLES)[string]): Workload {
  return workload({
    name: `toCsv ${name}`,
    covers: ['frame.toCsv'],
    rows,
    inputs: (count) => saved(name, make(count)),
    ours({ path }) {
      const df = readCsv(readFileSync(path));
      return () => [df.toCsv()];
    },
    python: {
      pandas: ['df = pd.read_csv(path)', '[df.to_csv(index=False)]'],
      polars: ['df = pl.read_csv(path)', '[df.write_csv()]'],
    },
    js: {
      arquero(inputs) {
        const table = arqueroFromPath(inputs)() as aq.ColumnTable;
        return () => [table.toCSV()];
      },
    },
    // Each library spells numbers in its own way.
    compare: 'rows',
  });
}

export const workloads: Workload[] = [
  workload({
    name: 'readCsv',
    covers: ['readFile', 'read'],
    rows: [2e5],
    inputs: (rows) => ({ path: eventLog(rows), rows }),
    ours:
      ({ path }) =>
      () =>
        readFile(path),
    python: { pandas: 'pd.read_csv(path)', polars: 'pl.read_csv(path, infer_schema_length=None)' },
    js: { arquero: arqueroFromPath },
    goals: { pandas: 6, native: 0.5, js: 15 },
    // Arquero turns the timestamps into dates.
    compare: 'rows',
  }),
  workload({
    name: 'writeFile csv',
    covers: ['writeFile', 'frame.writeStream'],
    rows: [2e5],
    inputs: (rows) => ({ path: eventLog(rows), out: inputPath('written.csv') }),
    async ours({ path, out }) {
      const df = await readFile(path);
      return async () => [await writeFile(out, df)];
    },
    python: {
      pandas: ['df = pd.read_csv(path)', '[df.to_csv(out, index=False)]'],
      polars: ['df = pl.read_csv(path, infer_schema_length=None)', '[df.write_csv(out)]'],
    },
    compare: 'rows',
  }),
  ...Object.entries(TABLES).flatMap(([name, table]) => [reading(name, table), writing(name, table)]),
];
