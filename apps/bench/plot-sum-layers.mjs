// Draws docs/images/sum-layers.svg. It runs the sweep, unless it is given the file that `--json` wrote for one.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import * as Plot from '@observablehq/plot';
import { readResults, savePlot } from './plots.mjs';

function runSweep() {
  const folder = mkdtempSync(join(tmpdir(), 'sum-layers-'));
  try {
    const file = join(folder, 'results.ndjson');
    execFileSync(process.execPath, [join(import.meta.dirname, 'run.mjs'), 'sum-layers', '--json', file], {
      stdio: 'inherit',
    });
    return readFileSync(file, 'utf8');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const COLOURS = {
  'df.sum()': '#1f5fbf',
  'sum(series)': '#0e9aa7',
  'bn.nansum(array)': '#2e8b3d',
  'sum(array)': '#8a4fc7',
  'a for loop': '#555555',
  pandas: '#c62828',
  numpy: '#b8860b',
  bottleneck: '#e8710a',
};
const PYTHON = ['pandas', 'numpy', 'bottleneck'];

const points = readResults(process.argv[2] ? readFileSync(process.argv[2], 'utf8') : runSweep()).flatMap(
  ({ rows, ms, peers }) =>
    [{ peer: 'df.sum()', ms }, ...peers].map(({ peer, ms }) => ({ rows, call: peer, ns: (1e6 * ms) / rows })),
);

const line = (dashed) =>
  Plot.line(
    points.filter(({ call }) => PYTHON.includes(call) === dashed),
    { x: 'rows', y: 'ns', stroke: 'call', strokeWidth: 2, strokeDasharray: dashed ? '5 4' : null, marker: 'dot' },
  );

const calls = Object.keys(COLOURS).filter((call) => points.some((point) => point.call === call));
const legend = calls.map((call, i) =>
  Plot.text([PYTHON.includes(call) ? `- - ${call} (Python)` : `— ${call}`], {
    frameAnchor: 'top-right',
    textAnchor: 'start',
    dx: -190,
    dy: 8 + 19 * i,
    fill: COLOURS[call],
    fontWeight: 'bold',
  }),
);

savePlot('sum-layers.svg', {
  width: 800,
  height: 500,
  marginTop: 34,
  marginLeft: 56,
  marginBottom: 46,
  x: {
    type: 'log',
    label: `float64 values (${cpus()[0].model.trim()}, Node ${process.versions.node})`,
    ticks: [...new Set(points.map(({ rows }) => rows))],
    tickFormat: (rows) => `1e${Math.round(Math.log10(rows))}`,
    grid: true,
    inset: 12,
  },
  y: {
    type: 'log',
    label: 'nanoseconds a value (lower is faster)',
    ticks: [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000],
    tickFormat: String,
    grid: true,
    inset: 12,
  },
  color: { domain: Object.keys(COLOURS), range: Object.values(COLOURS) },
  marks: [line(true), line(false), ...legend],
});
