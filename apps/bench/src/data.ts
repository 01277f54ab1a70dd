import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { resolve } from 'node:path';
import { sampleEvents } from 'blockframe';
import { shared } from './recent.ts';

/** Seeded numbers in [0, 1), from a 32-bit xorshift. */
export function randomSource(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Doubles around 0, with a share of NaN. */
export const floats = shared(16, (rows: number, { seed = 1, gaps = 0.1 } = {}): Float64Array => {
  const random = randomSource(seed);
  const values = new Float64Array(rows);
  for (let i = 0; i < rows; i++) values[i] = random() < gaps ? NaN : 200 * (random() + random() / 2 ** 32) - 100;
  return values;
});

/** Integers from 0 up to `below`. */
export const integers = shared(12, (rows: number, below: number, seed: number = 2): Int32Array => {
  const random = randomSource(seed);
  const values = new Int32Array(rows);
  for (let i = 0; i < rows; i++) values[i] = random() * below;
  return values;
});

/** Short words, of which at most `distinct` differ. */
export const words = shared(4, (rows: number, distinct: number, seed: number = 3): string[] => {
  const wordOf = (id: number): string => `w${(Math.imul(id + 1, 0x85ebca6b) >>> 0).toString(36)}`;
  const ids = integers(rows, distinct, seed);
  if (rows < 5e6 || distinct >= rows) return Array.from(ids, wordOf);
  // So many strings would slow every collection, and with it every call that has a large result.
  const all = Array.from({ length: distinct }, (_, id) => wordOf(id));
  return Array.from(ids, (id) => all[id]);
});

/** The reference generator of the event log, where the project's design folder lies beside the checkout. */
const EVENT_GENERATOR = resolve(import.meta.dirname, '../../../shared/workloads/make-events.mjs');

/** The path of an event log, as CSV or as its JSON documents alone. It is made once, by our own generator if need be. */
export function eventLog(rows: number, { seed = 1, extension = 'csv' } = {}): string {
  const folder = resolve(import.meta.dirname, 'inputs');
  const path = resolve(folder, `events-${rows}-${seed}.${extension}`);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  const partial = resolve(folder, `partial-${process.pid}.${extension}`);
  if (existsSync(EVENT_GENERATOR))
    execFileSync(process.execPath, [EVENT_GENERATOR, partial, String(rows), String(seed)]);
  else
    for (const chunk of sampleEvents({ rows, seed, format: extension as 'csv' | 'ndjson' }))
      appendFileSync(partial, chunk);
  renameSync(partial, path);
  return path;
}

/** The arrays that each bn function is timed on. */
export const TYPED_ARRAYS = {
  float64: (rows: number) => floats(rows, { gaps: 0 }),
  'float64 NaN': (rows: number) => floats(rows),
  float32: (rows: number) => new Float32Array(floats(rows, { gaps: 0 })),
  'float32 NaN': (rows: number) => new Float32Array(floats(rows)),
  int32: (rows: number) => integers(rows, 1e6),
};
