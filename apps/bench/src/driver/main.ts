import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Storage } from '../protocol.ts';
import { formatResult, sizeName } from '../report/format.ts';
import { report } from '../report/report.ts';
import { faultOf, parseResults } from '../results.ts';
import type { Result } from '../results.ts';
import { chromiumRuntime } from './chromium.ts';
import type { Launch } from './chromium.ts';
import { nodeRuntime } from './node.ts';
import { BENCH } from './paths.ts';
import { Python } from './python.ts';
import { runSweep } from './sweep.ts';
import { Topic } from './topic.ts';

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

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: 'string' },
    storage: { type: 'string' },
    runtime: { type: 'string' },
    plain: { type: 'boolean' },
    peers: { type: 'string' },
    seconds: { type: 'string', default: '0.3' },
    json: { type: 'string' },
    source: { type: 'boolean', default: false },
    minutes: { type: 'string', default: '20' },
    bn: { type: 'boolean' },
    top: { type: 'string', default: '15' },
  },
});

/** The repository's scripts, which are not bundled because they find their files by their own place. */
export interface Tools {
  peersPython(): string | undefined;
  launchChromium: Launch;
}

/** A sweep gives up on any one timing after this many seconds. */
const SWEEP_LIMIT = 45;

const readResults = (path: string): Result[] => parseResults(readFileSync(path, 'utf8'));

function selection(words: string[]): { names: string[]; filter: RegExp } {
  const all = readdirSync(resolve(BENCH, 'src/workloads')).map((file) => file.replace(/\.ts$/, ''));
  if (words[0] === 'headlines') return { names: all, filter: new RegExp(`^(${HEADLINES.join('|')})$`) };
  const named = all.includes(words[0]);
  return { names: named ? [words[0]] : all, filter: new RegExp(words.slice(named ? 1 : 0).join(' ')) };
}

async function runChosen(topics: Topic[], filter: RegExp, record: (results: Result[]) => void): Promise<void> {
  const effort = { seconds: Number(flags.seconds), least: 3, patience: Math.max(1, Number(flags.seconds)) };
  for (const topic of topics) {
    try {
      for (const work of await topic.workloads()) {
        for (const rows of flags.rows?.split(',').map(Number) ?? work.rows) {
          if (!filter.test(`${work.name} ${sizeName(rows)}`)) continue;
          record(
            await topic.run(work, {
              rows,
              ours: effort,
              stored: effort,
              js: effort,
              python: effort,
              plain: flags.plain,
            }),
          );
        }
      }
    } catch (error) {
      console.log(`${topic.name} FAILED: ${(error as Error).message}`);
      process.exitCode = 1;
    }
    await topic.close();
  }
}

/** Does what the command line asks, and returns the results. A disagreement or an error fails the run. */
export async function main({ peersPython, launchChromium }: Tools): Promise<Result[]> {
  if (positionals[0] === 'report') {
    console.log(report(positionals.slice(1).flatMap(readResults), Number(flags.top)));
    return [];
  }
  const sweeping = positionals[0] === 'sweep';
  if (sweeping && !flags.json) throw new Error('A sweep needs --json FILE, to keep its results in.');
  const { names, filter } = selection(positionals.slice(sweeping ? 1 : 0));

  const settings = { shared: sweeping, limit: sweeping ? SWEEP_LIMIT : undefined };
  const interpreter = flags.peers === 'none' ? undefined : peersPython();
  if (!interpreter && flags.peers !== 'none')
    console.log('Skipping the Python peers: there is no micromamba and no BLOCKFRAME_PYTHON.');
  const runtimes = [];
  for (const name of [process.execPath, ...(flags.runtime?.split(',') ?? [])])
    runtimes.push(
      name === 'chromium' ? await chromiumRuntime(launchChromium, flags.source) : nodeRuntime(name, flags.source),
    );
  const python = interpreter ? new Python(interpreter, settings) : undefined;
  // A run that is stopped leaves no inputs and no processes behind.
  process.on('exit', () => python?.close());
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  const usual = sweeping ? [undefined, 'dictionary', 'sparse'] : [undefined];
  const storages = (flags.storage?.split(',') ?? usual) as (Storage | undefined)[];
  const bench = { ...settings, runtimes, storages, python, peers: flags.peers?.split(',') };
  const topics = names.map((name) => new Topic(name, bench));

  const results = sweeping && existsSync(flags.json!) ? readResults(flags.json!) : [];
  function record(more: Result[]): void {
    results.push(...more);
    if (flags.json) appendFileSync(flags.json, more.map((result) => `${JSON.stringify(result)}\n`).join(''));
    if (more.some(faultOf)) process.exitCode = 1;
    for (const [i, result] of more.entries()) {
      if (i === 0) console.log(formatResult(result.name, result));
      else if (!sweeping || faultOf(result))
        console.log(formatResult(`  ${result.storage}, ${result.runtime}`, result));
    }
  }

  try {
    if (!sweeping) await runChosen(topics, filter, record);
    else {
      const wanted = ({ name }: { name: string }): boolean =>
        filter.test(name) && (flags.bn || !name.startsWith('bn.'));
      const stages = flags.rows?.split(',').map(Number);
      await runSweep({ topics, stages, wanted, results, record, deadline: 60_000 * Number(flags.minutes) });
    }
  } finally {
    python?.close();
    await Promise.all(topics.map((topic) => topic.close()));
    await Promise.all(runtimes.map((runtime) => runtime.close()));
  }
  return results.filter((result) => 'cost' in result);
}
