// The command line, beside scripts that do the same. Both sides pay for starting up. prepare.ts has `prepare`.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { readCsv } from 'blockframe';
import { eventLog } from '../data.ts';
import { workload } from '../workload.ts';
import type { PythonCall, Workload } from '../workload.ts';

const root = resolve(import.meta.dirname, '../..');
const SIZES = [100, 2e5];

const blockframe = (...args: string[]): string =>
  String(execFileSync(process.execPath, [resolve(root, 'packages/blockframe/dist/cli.js'), ...args]));

/** Runs `code` in a new Python, with `path` and `out` set. `answer` makes the result of what it printed. */
const script = (code: string, answer: string = 'json.loads(printed)'): PythonCall => [
  `import json, subprocess, sys; code = ${JSON.stringify(`import sys; path, out = sys.argv[1:]; ${code}`)}`,
  `(printed := subprocess.check_output([sys.executable, "-c", code, path, out]), ${answer})[1]`,
];

const PANDAS = 'import pandas as pd; df = pd.read_csv(path)';
const POLARS = 'import polars as pl; df = pl.read_csv(path, infer_schema_length=None)';

const inputs = (rows: number): { path: string; out: string } => ({
  path: eventLog(rows),
  out: `${eventLog(rows)}.totals.csv`,
});

export const workloads: Workload[] = [
  workload({
    name: 'info command',
    covers: ['command.info'],
    rows: SIZES,
    inputs,
    ours:
      ({ path }) =>
      () =>
        (JSON.parse(blockframe('info', path, '--json')).columns as { present: number }[]).map(({ present }) => present),
    python: {
      pandas: script(`${PANDAS}; df.memory_usage(deep=True); print(df.count().tolist())`),
      polars: script(`${POLARS}; [column.estimated_size() for column in df]; print(list(df.count().row(0)))`),
    },
  }),
  workload({
    name: 'describe command',
    covers: ['command.describe'],
    rows: SIZES,
    inputs,
    ours:
      ({ path }) =>
      () =>
        (JSON.parse(blockframe('describe', path, '--json')) as { count: number }[]).map(({ count }) => count),
    // Polars' describe does not count distinct texts, which is most of the work.
    python: { pandas: script(`${PANDAS}; print(df.describe(include="all").loc["count"].to_json(orient="values"))`) },
  }),
  workload({
    name: 'map-reduce command',
    covers: ['command.map-reduce'],
    rows: SIZES,
    inputs,
    ours:
      ({ path, out }) =>
      () => {
        blockframe('map-reduce', resolve(root, 'apps/bench/map-reduce/events-by-type.mjs'), path, '--out', out);
        return readCsv(readFileSync(out));
      },
    python: {
      pandas: script(`${PANDAS}; df.groupby("type").game_time.sum().to_csv(out)`, 'pd.read_csv(out)'),
      polars: script(`${POLARS}; df.group_by("type").agg(pl.sum("game_time")).write_csv(out)`, 'pd.read_csv(out)'),
    },
    compare: 'any order',
  }),
];
