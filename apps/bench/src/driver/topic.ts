import { agree } from '../digest.ts';
import { NEEDS_NODE } from '../protocol.ts';
import type { Description, Effort, Storage, Subject, Timing } from '../protocol.ts';
import { sizeName } from '../report/format.ts';
import { goalsAt, judge } from '../results.ts';
import type { Cost, Measured, Result, Variant } from '../results.ts';
import type { Python } from './python.ts';
import { Runner } from './runner.ts';
import type { RunnerSettings, Runtime } from './runner.ts';

/** What stays the same through a run. */
export interface Bench extends RunnerSettings {
  /** The first is the Node that runs the driver. It gives the baseline, and times the JavaScript peers. */
  runtimes: Runtime[];
  /** Undefined stands for columns as they are built. */
  storages: (Storage | undefined)[];
  python?: Python;
  peers?: string[];
}

/** How to time one workload at one size. */
export interface Plan {
  rows: number;
  ours: Effort;
  /** For the storages after the first, which find most code warm. */
  stored: Effort;
  js: Effort;
  python: Effort;
  plain?: boolean;
  /** Whether the other runtimes get only the first storage. */
  narrow?: boolean;
  without?: string[];
}

type PeerTiming = Timing & { peer: string };

const messageOf = (error: unknown): string => (error as Error).message;

/** The runners of one topic. */
export class Topic {
  private readonly runners: Runner[];
  /** Finding a workload's method call patches the prototypes, which must not slow the other timings. */
  private readonly plainRunner: Runner;

  constructor(
    readonly name: string,
    private readonly bench: Bench,
  ) {
    const settings = { shared: bench.shared, limit: bench.limit };
    this.runners = bench.runtimes.map((runtime) => new Runner(runtime, name, settings));
    this.plainRunner = new Runner(bench.runtimes[0], name, settings);
  }

  workloads(): Promise<Description[]> {
    return this.runners[0].workloads();
  }

  async close(): Promise<void> {
    await Promise.all([...this.runners, this.plainRunner].map((runner) => runner.close()));
  }

  private async timePeer(work: Description, subject: Subject, peer: string, plan: Plan): Promise<Timing> {
    const [host] = this.runners;
    const call = work.python[peer];
    if (!call) return host.ask('peer', { ...subject, peer, effort: plan.js });
    const python = this.bench.python!;
    const names = [...new Set(String(call).match(/\w+/g))];
    const files = await host.ask('handOver', { ...subject, names, folder: python.folder });
    return python.time(call, files, work.compare, plan.python);
  }

  /** Times the peers once, and ours in each storage and runtime. The baseline comes first in the results. */
  async run(work: Description, plan: Plan): Promise<Result[]> {
    const { rows } = plan;
    const { storages, python, peers: wanted } = this.bench;
    const [host] = this.runners;
    const subject = { workload: work.name, rows };
    const variant = ({ runtime }: Runner, storage: Storage = 'dense'): Variant => ({
      topic: this.name,
      ...subject,
      name: `${work.name} ${sizeName(rows)}`,
      storage,
      runtime: runtime.name,
    });
    const timeOurs = (runner: Runner, storage: Storage | undefined): ReturnType<typeof host.ask<'ours'>> =>
      runner.ask('ours', { ...subject, storage, effort: storage === storages[0] ? plan.ours : plan.stored });

    const baseline = await timeOurs(host, storages[0]).catch(messageOf);
    if (typeof baseline === 'string') return [{ ...variant(host, storages[0]), failed: baseline }];
    const failures: Result[] = [];
    const fail = (what: string) => (error: unknown) =>
      void failures.push({ ...variant(host, storages[0]), failed: `${what}: ${messageOf(error)}` });

    const peers: PeerTiming[] = [];
    for (const peer of [...Object.keys(python ? work.python : {}), ...work.js]) {
      if (wanted?.includes(peer) === false || plan.without?.includes(peer)) continue;
      const timing = await this.timePeer(work, subject, peer, plan).catch(fail(peer));
      if (timing) peers.push({ ...timing, peer });
      if (timing && !agree(baseline.digest, timing.digest, work.compare))
        console.log(
          `${work.name}: our digest is ${baseline.digest.join(' ')}, and ${peer}'s ${timing.digest.join(' ')}`,
        );
    }

    const cost: Cost = {
      setupMs: 0,
      callsMs: 0,
      tables: baseline.built.length > 0 ? `${this.name} ${baseline.built.join()}` : undefined,
      bytes: baseline.inputBytes + (baseline.peakBytes ?? 0),
      peers: Object.fromEntries(peers.map(({ peer, ms, setupMs }) => [peer, { ms, setupMs }])),
    };
    const measured = ({ ms, firstMs, peakBytes, digest }: Timing): Omit<Measured, keyof Variant> => ({
      ms,
      firstMs,
      peakBytes,
      differs: !agree(baseline.digest, digest, work.compare) || undefined,
      peers: judge(
        ms,
        peers.map((theirs) => ({
          peer: theirs.peer,
          ms: theirs.ms,
          agrees: agree(digest, theirs.digest, work.compare),
        })),
        goalsAt(work, rows),
      ),
    });

    const results: Result[] = [];
    for (const runner of this.runners) {
      for (const storage of baseline.built.length > 0 ? storages : storages.slice(0, 1)) {
        const crossed = runner !== host && storage !== storages[0];
        if (crossed && plan.narrow) continue;
        try {
          const timing = results.length === 0 ? baseline : await timeOurs(runner, storage);
          results.push({ ...variant(runner, storage), ...measured(timing) });
          if (crossed) continue;
          cost.setupMs += timing.setupMs;
          cost.callsMs += timing.ms;
        } catch (error) {
          const needed = new RegExp(`${NEEDS_NODE}.*`).exec(messageOf(error));
          results.push({
            ...variant(runner, storage),
            ...(needed ? { skipped: needed[0] } : { failed: messageOf(error) }),
          });
        }
      }
    }
    const plain = plan.plain
      ? await this.plainRunner.ask('plain', { ...subject, effort: plan.stored }).catch(fail('the plain function'))
      : undefined;
    return [{ ...results[0], cost, plain } as Measured, ...results.slice(1), ...failures];
  }
}
