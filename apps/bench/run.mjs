// Bundles each topic of src/workloads and times it in a process of its own, so that none warms up another.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { peersPython } from '../../scripts/python-env.mjs';
import { bottleneckMeans } from './bottleneck-means.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: 'string' },
    storage: { type: 'string' },
    peers: { type: 'string' },
    seconds: { type: 'string', default: '0.3' },
    json: { type: 'string' },
    source: { type: 'boolean' },
  },
});

/** The workloads of the table in docs/performance.md. */
const HEADLINES = [
  '(prepare|prepare command|readCsv|jsonNormalize|row apply on the event log) 2e5',
  '(sum|mean|std|max|median) 1e[367]',
  'frame int sum .*',
  '(row mean x10|int16 sum|rolling (mean|std|max|median)|sort|merge|text in and out) 1e6',
  '(series apply|column apply|groupby mean|apply, element loop.*) 5e6',
  '(row apply|word count) 5e5',
  '(ordinal|oneHot|target) of .* 1e6',
];

const topics = readdirSync(here('src/workloads')).map((file) => file.replace(/\.ts$/, ''));
const named = topics.includes(positionals[0]);
const filter =
  positionals[0] === 'headlines' ? `^(${HEADLINES.join('|')})$` : positionals.slice(named ? 1 : 0).join(' ');
const python = flags.peers === 'none' ? undefined : peersPython();
if (!python && flags.peers !== 'none')
  console.log('Skipping the Python peers: there is no micromamba and no BLOCKFRAME_PYTHON.');

const json = flags.json ?? here(`../../.cache/bench/results-${process.pid}.jsonl`);
const readResults = () => (existsSync(json) ? readFileSync(json, 'utf8').split('\n').filter(Boolean) : []);
const earlier = readResults().length;

let failed = false;
for (const topic of named ? [positionals[0]] : topics) {
  const outfile = here(`../../.cache/bench/${topic}-${process.pid}.mjs`);
  const settings = {
    ...flags,
    topic,
    filter,
    json,
    python,
    peersScript: here('peers.py'),
    cache: here('../../.cache/bench'),
  };
  const contents = `import { workloads } from './workloads/${topic}.ts'; import { runTopic } from './run-topic.ts';
    await runTopic(workloads, JSON.parse(process.env.BENCH_SETTINGS));`;
  buildSync({
    stdin: { contents, resolveDir: here('src') },
    tsconfig: here(flags.source ? '../../tsconfig.json' : '../../tsconfig.base.json'),
    ...{ bundle: true, format: 'esm', platform: 'node', target: 'es2022', packages: 'external', outfile },
  });
  const env = { ...process.env, BENCH_SETTINGS: JSON.stringify(settings) };
  if (
    spawnSync(process.execPath, ['--expose-gc', ...process.execArgv, outfile], { env, stdio: 'inherit' }).status !== 0
  )
    failed = true;
  rmSync(outfile);
}
for (const line of bottleneckMeans(
  readResults()
    .slice(earlier)
    .map((text) => JSON.parse(text)),
))
  console.log(line);
if (!flags.json) rmSync(json, { force: true });
process.exitCode = failed ? 1 : 0;
