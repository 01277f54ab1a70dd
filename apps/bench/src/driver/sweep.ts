import type { Description, Effort } from '../protocol.ts';
import { formatTime, sizeName } from '../report/format.ts';
import { isMeasured } from '../results.ts';
import type { Measured, Result } from '../results.ts';
import {
  allowanceFor,
  choicesAbove,
  choose,
  LARGE,
  MIDDLE,
  middleSize,
  SMALL,
  withoutFixedSetup,
  withSharedSetup,
} from './sizes.ts';
import type { Choice } from './sizes.ts';
import type { Plan, Topic } from './topic.ts';

export interface Sweep {
  topics: Topic[];
  /** Which of the three sizes to run. The largest needs the results of the middle one. */
  stages?: number[];
  wanted(work: Description): boolean;
  /** What the results file holds so far, and is not run again. */
  results: Result[];
  record(results: Result[]): void;
  /** When to be done, on the clock of `performance.now`. */
  deadline: number;
}

const effort = (seconds: number, least: number, patience: number): Effort => ({
  seconds,
  least,
  patience,
  digestRows: 5000,
});

const EFFORTS = {
  ours: effort(0.03, 3, 0.15),
  stored: effort(0.01, 3, 0.15),
  js: effort(0.03, 0, 0.5),
  python: effort(0.01, 0, 0.5),
};

/**
 * Short calls wait longest for the compiler. They alone could show the one call by which a method and its plain
 * function differ.
 */
const SMALL_PLAN = { ...EFFORTS, ours: effort(0.1, 3, 0.15), js: effort(0.1, 0, 0.5), plain: true };

const keepsOwnSizes = ({ fixed, name }: Description): boolean => fixed || name.startsWith('bn.');

const isOf = (topic: Topic, result: Result): boolean => result.topic === topic.name;

async function runOnce(
  sweep: Sweep,
  topic: Topic,
  work: Description,
  stage: string,
  plan: Plan,
  notes: string[],
): Promise<void> {
  const done = sweep.results.some((old) => isOf(topic, old) && old.workload === work.name && old.rows === plan.rows);
  if (done || performance.now() > sweep.deadline) return;
  sweep.record((await topic.run(work, plan)).map((result) => ({ ...result, stage, notes })));
}

/** A stage in which the sizes are known beforehand. */
async function runStage(sweep: Sweep, rows: number): Promise<void> {
  for (const topic of sweep.topics) {
    for (const work of (await topic.workloads()).filter(sweep.wanted)) {
      if (keepsOwnSizes(work)) {
        if (rows === MIDDLE)
          for (const own of work.rows) await runOnce(sweep, topic, work, 'own', { ...EFFORTS, rows: own }, []);
        continue;
      }
      const size = rows === SMALL ? rows : middleSize(work);
      const notes = size === rows ? [] : [`its own sizes stay below ${sizeName(rows)}`];
      await runOnce(
        sweep,
        topic,
        work,
        sizeName(rows),
        { ...(rows === SMALL ? SMALL_PLAN : EFFORTS), rows: size },
        notes,
      );
    }
    await topic.close();
  }
}

interface Candidate {
  middle: Measured;
  choices: Choice[];
}

/** The workloads that have run at the middle size, and not yet at a larger one. */
function candidatesOf({ results, topics }: Sweep): Candidate[] {
  const baselines = (size: number): Measured[] =>
    results.filter(isMeasured).filter(({ stage, cost }) => stage === sizeName(size) && cost);
  const [smalls, middles, larges] = [SMALL, MIDDLE, LARGE].map(baselines);
  const twin = (others: Measured[], { topic, workload }: Measured): Measured | undefined =>
    others.find((other) => other.topic === topic && other.workload === workload);
  const costs = middles.map((middle) => withoutFixedSetup(middle.cost!, twin(smalls, middle)?.cost));
  return middles
    .map((middle, i) => ({ middle, choices: choicesAbove(middle.rows, withSharedSetup(costs[i], costs)) }))
    .filter(({ middle }) => !twin(larges, middle) && topics.some((topic) => isOf(topic, middle)));
}

/** Shares the time that is left among the workloads, and shares it anew after each topic. */
async function runLargeStage(sweep: Sweep): Promise<void> {
  const stage = sizeName(LARGE);
  let waiting = candidatesOf(sweep);
  // Large sizes miss the caches, so the predictions start out scaled up, and then by how they have fared.
  let [spentMs, predictedMs] = [15_000, 10_000];

  for (const topic of sweep.topics) {
    const leftMs = ((sweep.deadline - performance.now()) * predictedMs) / spentMs;
    if (leftMs <= 0) return;
    const allowance = allowanceFor(
      waiting.map(({ choices }) => choices),
      leftMs,
    );
    const workloads = (await topic.workloads()).filter(sweep.wanted);
    const chosen = waiting
      .filter(({ middle }) => isOf(topic, middle))
      .map((candidate) => ({ ...candidate, choice: choose(candidate.choices, allowance) }))
      // Workloads of one size share their inputs.
      .sort((a, b) => (a.choice?.rows ?? 0) - (b.choice?.rows ?? 0));
    waiting = waiting.filter(({ middle }) => !isOf(topic, middle));
    const start = performance.now();
    for (const { middle, choices, choice } of chosen) {
      const work = workloads.find(({ name }) => name === middle.workload);
      if (!work) continue;
      const next = choices.find(({ rows }) => rows > (choice?.rows ?? 0));
      const why = next
        ? `${sizeName(next.rows)} would take ${formatTime(next.predictedMs)} in all`
        : 'more rows would take gigabytes';
      if (!choice) {
        const { workload, name, rows, storage, runtime } = middle;
        sweep.record([{ topic: topic.name, workload, name, rows, storage, runtime, stage, skipped: why }]);
        continue;
      }
      const { rows, without } = choice;
      const notes = [...(rows < LARGE ? [why] : []), ...without.map((peer) => `${peer} would take too long`)];
      await runOnce(sweep, topic, work, stage, { ...EFFORTS, rows, without, narrow: true }, notes);
      predictedMs += choice.predictedMs;
    }
    await topic.close();
    spentMs += performance.now() - start;
  }
}

/** Runs every workload at each size in turn, so that a sweep that is stopped has the smaller sizes complete. */
export async function runSweep(sweep: Sweep): Promise<void> {
  for (const rows of [SMALL, MIDDLE, LARGE].filter((size) => sweep.stages?.includes(size) ?? true)) {
    await (rows === LARGE ? runLargeStage(sweep) : runStage(sweep, rows));
    const ended = performance.now() > sweep.deadline ? 'The time is up in' : 'Done with';
    console.log(`${ended} the stage of ${sizeName(rows)} rows, after ${Math.round(performance.now() / 1000)} s.`);
    if (performance.now() > sweep.deadline) return;
  }
}
