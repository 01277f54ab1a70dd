import type { Goals } from './workload.ts';

export interface PeerResult {
  peer: string;
  ms: number;
  agrees: boolean;
  /** Set on the fastest peer of a family that has a goal. */
  goal?: number;
  met?: boolean;
}

export interface Result {
  name: string;
  ms: number;
  firstMs: number;
  peakBytes?: number;
  peers: PeerResult[];
}

const FAMILIES: Readonly<Record<keyof Goals, readonly string[]>> = {
  pandas: ['pandas', 'bottleneck', 'numpy', 'encoders'],
  native: ['polars', 'duckdb', 'pyarrow'],
  js: ['arquero'],
};

/** Holds our time to each family's goal, against its fastest member. */
export function judge(ms: number, peers: readonly PeerResult[], goals: Goals): PeerResult[] {
  return peers.map((result) => {
    const family = (Object.keys(FAMILIES) as (keyof Goals)[]).find((name) => FAMILIES[name].includes(result.peer));
    const goal = family && goals[family];
    if (!goal || peers.some((other) => FAMILIES[family].includes(other.peer) && other.ms < result.ms)) return result;
    return { ...result, goal, met: result.ms / ms >= goal };
  });
}

const threeDigits = (value: number): string => String(Number(value.toPrecision(3)));

export function formatTime(ms: number): string {
  if (ms >= 1000) return `${threeDigits(ms / 1000)} s`;
  return ms >= 0.1 ? `${threeDigits(ms)} ms` : `${threeDigits(ms * 1000)} µs`;
}

export function formatResult({ name, ms, firstMs, peakBytes = 0, peers }: Result): string {
  const peak = peakBytes < 2 ** 20 ? '' : `  +${Math.round(peakBytes / 2 ** 20)} MiB`;
  const cells = peers.map(({ peer, ms: theirs, agrees, goal, met }) => {
    const verdict = goal === undefined ? '' : met ? ` (goal ${goal})` : ` (MISSED ${goal})`;
    return `${peer} ${formatTime(theirs)} = ${threeDigits(theirs / ms)}x${verdict}${agrees ? '' : ' DISAGREES'}`;
  });
  return [
    `${name.padEnd(36)} ${formatTime(ms).padStart(9)}  first ${formatTime(firstMs).padStart(8)}${peak}`,
    ...cells,
  ].join(' | ');
}
