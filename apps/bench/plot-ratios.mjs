// From the file that `--json` wrote: prints the table of docs/performance.md, and draws docs/images/ratios.svg.
import { readFileSync } from 'node:fs';
import * as Plot from '@observablehq/plot';
import { readResults, savePlot } from './plots.mjs';

const FAMILIES = {
  'pandas or bottleneck': ['pandas', 'bottleneck', 'numpy', 'encoders'],
  Polars: ['polars'],
  Arquero: ['arquero'],
};

const all = readResults(readFileSync(process.argv[2], 'utf8'));
// The ratios are those of the first runtime. Each other one gets a column of times.
const [first, ...others] = new Set(all.map(({ runtime }) => runtime));
const results = all.filter(({ runtime }) => runtime === first);
const digits = (value) => Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 3 });
const fastest = ({ peers }, family) =>
  peers.filter(({ peer }) => FAMILIES[family].includes(peer)).sort((a, b) => a.ms - b.ms)[0];

function cell(result, family) {
  const peer = fastest(result, family);
  if (!peer) return '';
  const text = `${digits(peer.ms / result.ms)}x${peer.goal ? ` (${peer.goal})` : ''}`;
  return peer.met === false ? `**${text}**` : text;
}

const time = ({ ms }) => (ms < 0.1 ? `${digits(1000 * ms)} µs` : `${digits(ms)} ms`);

function timeIn(runtime, { name }) {
  const result = all.find((other) => other.runtime === runtime && other.name === name);
  if (!result?.ms) return '';
  return result.peers.some(({ met }) => met === false) ? `**${time(result)}**` : time(result);
}

const families = Object.keys(FAMILIES);
const headings = ['workload', first, ...families, ...others];
console.log(`| ${headings.join(' | ')} |\n${'| --- '.repeat(headings.length)}|`);
for (const result of results) {
  const ratios = families.map((family) => cell(result, family));
  console.log(
    `| ${[result.name, time(result), ...ratios, ...others.map((runtime) => timeIn(runtime, result))].join(' | ')} |`,
  );
}

const points = results.flatMap((result) =>
  families
    .filter((family) => fastest(result, family))
    .map((family) => ({ name: result.name, family, ratio: fastest(result, family).ms / result.ms })),
);
const colours = ['#c62828', '#1f5fbf', '#2e8b3d'];
savePlot('ratios.svg', {
  width: 860,
  height: 90 + 18 * results.length,
  marginLeft: 280,
  marginTop: 44,
  marginBottom: 44,
  x: {
    type: 'log',
    label: "the peer's time / ours (right of 1, we are faster)",
    grid: true,
    ticks: [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000],
    tickFormat: String,
    inset: 12,
  },
  y: { domain: [...new Set(points.map(({ name }) => name))], label: null, grid: true },
  color: { domain: families, range: colours },
  marks: [
    Plot.ruleX([1]),
    Plot.dot(points, { x: 'ratio', y: 'name', fill: 'family', r: 4.5 }),
    ...families.map((family, i) =>
      Plot.text([`● ${family}`], { frameAnchor: 'top-left', dx: 190 * i, dy: -28, fill: colours[i] }),
    ),
  ],
});
