import { readFileSync, writeFileSync } from 'node:fs';
import { digestOf } from './digest.ts';
import type { Digest } from './digest.ts';
import type { Prepared } from './workload.ts';

export interface Timing {
  /** The median of the repeated calls, in milliseconds. */
  ms: number;
  firstMs: number;
  /** How far the first call raised the resident memory, where the system tells. */
  peakBytes?: number;
  digest: Digest;
}

/** Calls are timed in batches at least this long, so that the clock's own cost does not count. */
const BATCH_MS = 2;
const LEAST_SAMPLES = 3;

/** Holds each result, so that the compiler cannot drop the call. */
export let sink: unknown;

/** Linux lets a process reset its high-water mark. */
function watchPeak(): () => number | undefined {
  if (process.platform !== 'linux') return () => undefined;
  const highWater = (): number => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]);
  writeFileSync('/proc/self/clear_refs', '5');
  const before = highWater();
  return () => highWater() - before;
}

export async function time(call: Prepared, seconds: number): Promise<Timing> {
  globalThis.gc?.();
  const peakSince = watchPeak();
  const start = performance.now();
  const first = call();
  const result = await first;
  const firstMs = performance.now() - start;
  const peakBytes = peakSince();
  const digest = digestOf(result);
  globalThis.gc?.();
  const samples: number[] = [];
  let batch = 1;
  const end = performance.now() + 1000 * seconds;
  while (samples.length < LEAST_SAMPLES || performance.now() < end) {
    const before = performance.now();
    if (first instanceof Promise) for (let i = 0; i < batch; i++) sink = await call();
    else for (let i = 0; i < batch; i++) sink = call();
    const elapsed = performance.now() - before;
    if (elapsed < BATCH_MS) batch *= 2;
    else samples.push(elapsed / batch);
  }
  sink = undefined;
  return { ms: samples.sort((a, b) => a - b)[samples.length >> 1], firstMs, peakBytes, digest };
}
