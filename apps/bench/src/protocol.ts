// What the driver asks of a runner: the process or page in which one topic's workloads are called.
import type { Goals, PythonCall, Workload } from './workload.ts';

export type Storage = 'dense' | 'dictionary' | 'sparse';

/** Rows, present cells, and the cells' sum, sum of magnitudes and sum weighted by row. peers.py computes the same. */
export type Digest = [rows: number, count: number, sum: number, magnitude: number, weighted: number];

/** How much a timing may cost. */
export interface Effort {
  /** How long a call is repeated. */
  seconds: number;
  /** The samples to take however slow the call is. */
  least: number;
  /** A call is sampled six times, unless it has taken this many seconds by then. */
  patience: number;
  /** The most rows of an answer to compare, evenly spaced. */
  digestRows?: number;
}

export interface Timing {
  /** The median of the later half of the samples, in milliseconds. */
  ms: number;
  firstMs: number;
  /** How far the first call raised the memory in use. */
  peakBytes?: number;
  digest: Digest;
  /** What it took to prepare the call and to digest its answer. */
  setupMs: number;
}

export interface Description {
  name: string;
  rows: readonly number[];
  /** Whether the inputs are the same at any size, as a given file is. */
  fixed: boolean;
  /** For each of `rows`. */
  goals: Goals[];
  compare: NonNullable<Workload['compare']>;
  python: Partial<Record<string, PythonCall>>;
  js: string[];
}

export interface Subject {
  workload: string;
  rows: number;
}

/** An input as Python loads it. Without a dtype it is JSON. */
export interface InputFile {
  name: string;
  path: string;
  dtype?: string;
}

export interface PlainTiming {
  name: string;
  methodMs: number;
  ms: number;
  agrees: boolean;
}

export interface Calls {
  /** With `shared`, workloads that ask for the same inputs get the same arrays and frames. */
  start(request: { shared: boolean }): Promise<Description[]>;
  ours(request: Subject & { effort: Effort; storage?: Storage }): Promise<Timing & OursFacts>;
  peer(request: Subject & { effort: Effort; peer: string }): Promise<Timing>;
  plain(request: Subject & { effort: Effort }): Promise<PlainTiming | undefined>;
  handOver(request: Subject & { names: string[]; folder: string }): Promise<InputFile[]>;
}

export interface OursFacts {
  /** The identities of the series and frames that it built, whose storage can be chosen. */
  built: number[];
  inputBytes: number;
}

export interface Request {
  call: keyof Calls;
  request: unknown;
}

export interface Reply {
  value?: unknown;
  error?: string;
}

/** How the error begins when a page meets something that only Node has. */
export const NEEDS_NODE = 'It needs Node: ';
