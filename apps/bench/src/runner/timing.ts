import { digestOf } from '../digest.ts';
import type { Effort, Timing } from '../protocol.ts';
import type { Prepared, Workload } from '../workload.ts';

/** Starts to watch the memory. The function that it returns tells how far that has risen. */
export type WatchMemory = () => () => number;

/** Calls are timed in batches up to this long, so that the clock's own cost does not count. */
const BATCH_MS = 2;
const ENOUGH_SAMPLES = 6;

/** 2 MB of pages. */
const MANY_FAULTS = 512;
const MOST_SETTLING_CALLS = 12;
const MOST_SETTLING_MS = 600;
const MOST_FILLING_MS = 3000;

/** Holds each result, so that the compiler cannot drop the call. */
export let sink: unknown;

/** Fewer leave little garbage, and a full collection also discards compiled code, which short timings would feel. */
const MANY_ROWS = 1e4;

let nextFullCollection = 0;

/** A full collection walks every input, so those get a tenth of the time, and minor ones stand in between. */
function collect(rows: number): void {
  const start = performance.now();
  if (rows < MANY_ROWS || start < nextFullCollection) return globalThis.gc?.({ type: 'minor' });
  globalThis.gc?.();
  nextFullCollection = start + 10 * (performance.now() - start);
}

/** The earlier half of the samples is left out: those calls touch fresh memory and wait for the compiler. */
export function warmMedian(samples: readonly number[]): number {
  const later = samples.slice(samples.length >> 1).sort((a, b) => a - b);
  return later[(later.length - 1) >> 1];
}

const pageFaults = (): number => globalThis.process?.resourceUsage().minorPageFault ?? 0;

/** The first long columns of a process fill its heap for the first time, which may take seconds. */
const LONG_COLUMN = 5e6;
let heapFilled = false;

/** Large results take fresh pages until the collector has freed some, which may be many calls on. */
async function settle(call: Prepared, rows: number, firstMs: number, faults: number): Promise<void> {
  const filling = !heapFilled && rows >= LONG_COLUMN && faults > MANY_FAULTS;
  heapFilled ||= filling;
  const end = performance.now() + (filling ? MOST_FILLING_MS : MOST_SETTLING_MS) - firstMs;
  for (let calls = 0; calls < MOST_SETTLING_CALLS && performance.now() < end; calls++) {
    if (!filling && faults <= MANY_FAULTS) return;
    const before = pageFaults();
    sink = await call();
    faults = pageFaults() - before;
  }
}

async function sample(call: Prepared, awaited: boolean, firstMs: number, effort: Effort): Promise<number[]> {
  const batchMs = Math.min(BATCH_MS, 50 * effort.seconds);
  const start = performance.now();
  const samples: number[] = [];
  const wantsMore = (spent: number): boolean =>
    samples.length < effort.least ||
    (samples.length < ENOUGH_SAMPLES ? firstMs + spent < 1000 * effort.patience : spent < 1000 * effort.seconds);
  for (let batch = 1; wantsMore(performance.now() - start);) {
    const before = performance.now();
    if (awaited) for (let i = 0; i < batch; i++) sink = await call();
    else for (let i = 0; i < batch; i++) sink = call();
    const elapsed = performance.now() - before;
    if (elapsed < batchMs) batch *= 2;
    else samples.push(elapsed / batch);
  }
  sink = undefined;
  return samples;
}

export async function time(
  prepare: () => Prepared | Promise<Prepared>,
  compare: Workload['compare'],
  { rows, effort }: { rows: number; effort: Effort },
  watchMemory?: WatchMemory,
): Promise<Timing> {
  const begun = performance.now();
  const call = await prepare();
  const preparedMs = performance.now() - begun;
  collect(rows);
  const risen = watchMemory?.();
  const faultsBefore = pageFaults();
  const start = performance.now();
  sink = call();
  const awaited = sink instanceof Promise;
  sink = await sink;
  const firstMs = performance.now() - start;
  const faults = pageFaults() - faultsBefore;
  const peakBytes = risen?.();
  const digesting = performance.now();
  const digest = digestOf(sink, compare, effort.digestRows);
  const setupMs = preparedMs + performance.now() - digesting;
  sink = undefined;
  collect(rows);
  if (effort.least > 0) await settle(call, rows, firstMs, faults);
  const samples = await sample(call, awaited, firstMs, effort);
  return { ms: samples.length > 0 ? warmMedian(samples) : firstMs, firstMs, peakBytes, digest, setupMs };
}
