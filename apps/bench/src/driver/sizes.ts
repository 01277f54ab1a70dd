// Chooses the size at which a sweep runs each workload, from what a smaller size took.
import type { Description } from '../protocol.ts';
import { familyOf } from '../results.ts';
import type { Cost } from '../results.ts';

export const [SMALL, MIDDLE, LARGE] = [100, 1e5, 1e7];

/** A workload whose own sizes stay below the middle one has costly rows, such as rows of 5,000 columns. */
export const middleSize = ({ rows }: Pick<Description, 'rows'>): number =>
  Math.min(MIDDLE, Math.max(1000, 10 ** Math.floor(Math.log10(Math.max(...rows)))));

const MOST_BYTES = 3 * 2 ** 30;
/** Predicted to take longer than this, a peer is left out, unless it is the best. */
const SLOW_PEER_MS = 1000;
/** How often a call is made: once first, and three to six times more. */
const CALLS = 5;
/** What a workload takes at the least, in collections and in repeating fast calls. */
const LEAST_MS = 200;

/** What setting up took at the small size, such as compiling, does not grow with the rows. */
export const withoutFixedSetup = (cost: Cost, small: Cost | undefined): Cost => ({
  ...cost,
  setupMs: Math.max(cost.setupMs - (small?.setupMs ?? 0), cost.setupMs / 5),
});

/** The first workload to use a table pays for building it. This gives a workload its share of that. */
export function withSharedSetup(cost: Cost, all: readonly Cost[]): Cost {
  const sharing = all.filter(({ tables }) => tables !== undefined && tables === cost.tables);
  if (sharing.length === 0) return cost;
  const mean = (setupOf: (other: Cost) => number): number =>
    sharing.reduce((sum, other) => sum + setupOf(other), 0) / sharing.length;
  const peers = Object.entries(cost.peers).map(([name, { ms }]) => [
    name,
    { ms, setupMs: mean(({ peers }) => peers[name]?.setupMs ?? 0) },
  ]);
  return { ...cost, setupMs: mean(({ setupMs }) => setupMs), peers: Object.fromEntries(peers) };
}

export interface Choice {
  rows: number;
  predictedMs: number;
  /** The peers to leave out. */
  without: string[];
}

/** The powers of ten above `rows` that fit in memory, smallest first. */
export function choicesAbove(rows: number, { setupMs, callsMs, bytes, peers }: Cost): Choice[] {
  const timed = Object.entries(peers);
  const bestMs = Math.min(...timed.filter(([peer]) => familyOf(peer)).map(([, { ms }]) => ms));
  const choices: Choice[] = [];
  for (let scale = 10; rows * scale <= LARGE && bytes * scale <= MOST_BYTES; scale *= 10) {
    const choice: Choice = {
      rows: rows * scale,
      predictedMs: LEAST_MS + scale * (setupMs + CALLS * callsMs),
      without: [],
    };
    for (const [name, peer] of timed) {
      const slow = scale * (peer.ms + peer.setupMs) > SLOW_PEER_MS;
      if (slow && peer.ms !== bestMs) choice.without.push(name);
      else choice.predictedMs += scale * (peer.setupMs + (slow ? 1 : CALLS) * peer.ms);
    }
    choices.push(choice);
  }
  return choices;
}

/** The largest choice that takes no more than `allowanceMs`. */
export const choose = (choices: readonly Choice[], allowanceMs: number): Choice | undefined =>
  choices.filter(({ predictedMs }) => predictedMs <= allowanceMs).at(-1);

const MOST_ALLOWANCE_MS = 20_000;

/** The most that any one workload may take, if all of them are to fit in `totalMs`. */
export function allowanceFor(workloads: readonly Choice[][], totalMs: number): number {
  const total = (allowance: number): number =>
    workloads.reduce((sum, choices) => sum + (choose(choices, allowance)?.predictedMs ?? 0), 0);
  let allowance = MOST_ALLOWANCE_MS;
  while (allowance >= LEAST_MS && total(allowance) > totalMs) allowance *= 0.95;
  return allowance;
}
