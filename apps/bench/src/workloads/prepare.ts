import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { prepare } from 'blockframe/node';
import { eventLog } from '../data.ts';
import { workload } from '../workload.ts';
import type { PythonCall, Workload } from '../workload.ts';

const root = resolve(import.meta.dirname, '../..');
const peers = resolve(root, 'apps/bench/prepare-peers.py');
const command = resolve(root, 'packages/blockframe/dist/cli.js');

// A field from inside the JSON stands for the table, whose lists the peers hold in other ways.
const CHECKED = 'event_data.game_time';

const inProcess = (library: string): PythonCall => [
  `import runpy; job = runpy.run_path(peers)["with_${library}"]`,
  `job(path)["${CHECKED}"]`,
];

const asScript = (library: string): PythonCall => [
  'import subprocess, sys',
  `(subprocess.run([sys.executable, peers, "${library}", path, out], check=True), [pq.read_metadata(out).num_rows])[1]`,
];

export const workloads: Workload[] = [
  workload({
    name: 'prepare',
    covers: ['prepare'],
    rows: [1e3, 2e5],
    inputs: (rows) => ({ path: eventLog(rows), peers }),
    ours:
      ({ path }) =>
      async () =>
        (await prepare(path)).frame.col(CHECKED),
    python: { pandas: inProcess('pandas'), polars: inProcess('polars') },
    goals: (rows) => (rows === 2e5 ? { pandas: 10, native: 5 } : { pandas: 2 }),
  }),
  workload({
    name: 'prepare command',
    covers: ['command.prepare'],
    rows: [2e5],
    inputs: (rows) => ({ path: eventLog(rows), out: `${eventLog(rows)}.parquet`, peers }),
    ours:
      ({ path, out }) =>
      () => {
        const report = execFileSync(process.execPath, [command, 'prepare', path, '--out', out, '--json']);
        return [(JSON.parse(String(report)) as { rows: number }).rows];
      },
    python: { pandas: asScript('pandas'), polars: asScript('polars') },
    goals: { pandas: 3, native: 2 },
  }),
];
