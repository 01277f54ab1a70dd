import { appendFileSync } from 'node:fs';
import { frame, series } from 'blockframe';
import { agree } from './digest.ts';
import { PythonPeers } from './python-peers.ts';
import { formatResult, judge } from './report.ts';
import type { PeerResult, Result } from './report.ts';
import { time } from './timing.ts';
import type { Timing } from './timing.ts';
import type { Builders, Workload } from './workload.ts';

export interface Settings {
  topic: string;
  filter: string;
  seconds: string;
  rows?: string;
  storage?: 'dense' | 'dictionary' | 'sparse';
  peers?: string;
  json?: string;
  python?: string;
  peersScript: string;
}

function buildersFor(storage: Settings['storage']): Builders {
  if (!storage) return { series, frame };
  return {
    series: (...args: Parameters<typeof series>) => series(...args).asStorage(storage),
    frame: (...args: Parameters<typeof frame>) => frame(...args).asStorage(storage),
  } as unknown as Builders;
}

/** 1000000 as `1e6`, 5000000 as `5e6`. */
const sizeName = (rows: number): string => (rows < 1000 ? String(rows) : rows.toExponential().replace('+', ''));

async function runOne(work: Workload, rows: number, settings: Settings, python: () => PythonPeers): Promise<Result> {
  const seconds = Number(settings.seconds);
  const wanted = ([peer]: [string, unknown]): boolean => settings.peers?.split(',').includes(peer) ?? true;
  const inputs = work.inputs(rows);
  const ours = await time(await work.ours(inputs, buildersFor(settings.storage)), seconds);
  const peers: PeerResult[] = [];
  const add = (peer: string, { ms, digest }: Timing): void => {
    const agrees = agree(ours.digest, digest, work.compare);
    if (!agrees) console.log(`${work.name}: our digest is ${ours.digest.join(' ')}, and ${peer}'s ${digest.join(' ')}`);
    peers.push({ peer, ms, agrees });
  };
  const pythonCalls = settings.python ? Object.entries(work.python ?? {}).filter(wanted) : [];
  if (pythonCalls.length > 0) await python().load(inputs);
  for (const [peer, call] of pythonCalls) add(peer, await python().time(call, seconds));
  for (const [peer, prepare] of Object.entries(work.js ?? {}).filter(wanted))
    add(peer, await time(await prepare(inputs), seconds));
  const goals = typeof work.goals === 'function' ? work.goals(rows) : (work.goals ?? { pandas: 2, js: 2 });
  return {
    name: `${work.name} ${sizeName(rows)}`,
    ms: ours.ms,
    firstMs: ours.firstMs,
    peakBytes: ours.peakBytes,
    peers: judge(ours.ms, peers, goals),
  };
}

/** Times a topic's workloads and prints a line for each. A disagreement or an error fails the run; a missed goal is marked. */
export async function runTopic(workloads: readonly Workload[], settings: Settings): Promise<void> {
  let peers: PythonPeers | undefined;
  const python = (): PythonPeers => (peers ??= new PythonPeers(settings.python!, settings.peersScript));
  const filter = new RegExp(settings.filter);
  for (const work of workloads) {
    for (const rows of settings.rows?.split(',').map(Number) ?? work.rows) {
      if (!filter.test(`${work.name} ${sizeName(rows)}`)) continue;
      try {
        const result = await runOne(work, rows, settings, python);
        console.log(formatResult(result));
        if (settings.json)
          appendFileSync(settings.json, `${JSON.stringify({ topic: settings.topic, rows, ...result })}\n`);
        if (result.peers.some(({ agrees }) => !agrees)) process.exitCode = 1;
      } catch (error) {
        console.log(`${work.name} ${sizeName(rows)} FAILED: ${(error as Error).stack}`);
        process.exitCode = 1;
      }
    }
  }
  peers?.close();
}
