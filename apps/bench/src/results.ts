import type { Description, PlainTiming, Storage } from './protocol.ts';
import type { Goals } from './workload.ts';

export interface PeerResult {
  peer: string;
  ms: number;
  agrees: boolean;
  /** Set on the fastest peer of a family that has a goal. */
  goal?: number;
  met?: boolean;
}

/** What a workload took at one size, from which a sweep predicts a larger one. */
export interface Cost {
  /** To make, hand over and digest, for us in every variant that a large size gets. */
  setupMs: number;
  /** One call in each of those variants. */
  callsMs: number;
  bytes: number;
  /** The same for workloads that share their series and frames. */
  tables?: string;
  peers: Record<string, { ms: number; setupMs: number }>;
}

export interface Variant {
  topic: string;
  workload: string;
  /** The workload and its size, such as `sum 1e6`. */
  name: string;
  rows: number;
  storage: Storage;
  runtime: string;
  /** The stage of a sweep. */
  stage?: string;
  /** Why the size is not the stage's, or a peer is absent. */
  notes?: string[];
}

export interface Measured extends Variant {
  ms: number;
  firstMs: number;
  peakBytes?: number;
  peers: PeerResult[];
  /** Whether the answer is not that of the baseline. */
  differs?: boolean;
  /** Only on the baseline: the first storage, in the Node that runs the driver. */
  cost?: Cost;
  plain?: PlainTiming;
}

export interface Unmeasured extends Variant {
  skipped?: string;
  failed?: string;
}

/** A line of the results file. */
export type Result = Measured | Unmeasured;

export const isMeasured = (result: Result): result is Measured => 'ms' in result;

export const parseResults = (text: string): Result[] =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Result);

/** What is wrong with a result, if anything. A missed goal is not a fault. */
export function faultOf(result: Result): string | undefined {
  if (!isMeasured(result)) return result.failed;
  const others = result.peers.filter(({ agrees }) => !agrees).map(({ peer }) => peer);
  if (result.differs) others.push('the baseline');
  if (result.plain?.agrees === false) others.push('the plain function');
  return others.length > 0 ? `It disagrees with ${others.join(', ')}.` : undefined;
}

const FAMILIES: Readonly<Record<keyof Goals, readonly string[]>> = {
  pandas: ['pandas', 'bottleneck', 'numpy', 'encoders'],
  native: ['polars', 'duckdb', 'pyarrow'],
  js: ['arquero'],
};

/** Undefined for what is only shown beside us, such as a plain loop. */
export const familyOf = (peer: string): keyof Goals | undefined =>
  (Object.keys(FAMILIES) as (keyof Goals)[]).find((name) => FAMILIES[name].includes(peer));

const USUAL_GOAL = 2;

/** A workload's goals hold at its own sizes. Any other has the usual goal, or that of the nearest size if it is lower. */
export function goalsAt({ rows: sizes, goals }: Pick<Description, 'rows' | 'goals'>, rows: number): Goals {
  const distances = sizes.map((size) => Math.abs(Math.log(size / rows)));
  const nearest = goals[distances.indexOf(Math.min(...distances))];
  if (sizes.includes(rows)) return nearest;
  const { pandas, js } = nearest;
  return { pandas: pandas && Math.min(pandas, USUAL_GOAL), js: js && Math.min(js, USUAL_GOAL) };
}

/** Holds our time to each family's goal, against its fastest member. */
export function judge(ms: number, peers: readonly PeerResult[], goals: Goals): PeerResult[] {
  return peers.map((result) => {
    const family = familyOf(result.peer);
    const goal = family && goals[family];
    if (!goal || peers.some((other) => familyOf(other.peer) === family && other.ms < result.ms)) return result;
    return { ...result, goal, met: result.ms / ms >= goal };
  });
}
