// Whole jobs that are too large for the tests: node apps/bench/map-reduce/scale.mjs [cores] [memory] [keys]
// Build first. Peak memory is the whole process's, so `memory` runs before the others.
import assert from 'node:assert/strict';
import { frame } from 'blockframe';
import { runJob } from 'blockframe/node';
import { ROWS_A_SEED } from './totals.mjs';

const MB = 2 ** 20;
const job = new URL('totals.mjs', import.meta.url);

async function seconds(rows, params, options) {
  const seeds = frame({ seed: Array.from({ length: rows / ROWS_A_SEED }, (_, seed) => seed) });
  const start = performance.now();
  const result = await runJob(job, seeds, { params, ...options });
  const elapsed = (performance.now() - start) / 1000;
  assert.equal(result.col('rows').sum(), rows);
  assert.equal(result.col('key').nunique(), result.length);
  return elapsed;
}

const RUNS = {
  async memory() {
    // A row is at least 5 + 4 bytes of key, 8 of id, and the padding + 4 of text.
    for (const padding of [200, 20]) {
      const rows = ROWS_A_SEED * Math.ceil((5 * 256 * MB) / (21 + padding) / ROWS_A_SEED);
      const time = await seconds(rows, { skewed: true, padding }, { threads: 2, memoryLimit: '256MB' });
      const peak = Math.round(process.resourceUsage().maxRSS / 1024);
      console.log(
        `1280 MB in ${rows} rows, half under one key, limit 256 MB: ${time.toFixed(1)} s, peak ${peak} MB (goal: under 700)`,
      );
    }
  },
  async cores() {
    const [one, two] = [
      await seconds(4e5, { rounds: 5000 }, { threads: 1 }),
      await seconds(4e5, { rounds: 5000 }, { threads: 2 }),
    ];
    console.log(
      `A heavy mapper: ${one.toFixed(2)} s on 1 thread, ${two.toFixed(2)} s on 2: ${(one / two).toFixed(2)}x (goal: 1.7x)`,
    );
  },
  async keys() {
    for (const options of [{ executor: 'inline' }, { threads: 2, memoryLimit: '256MB' }]) {
      for (const rows of [25e4, 1e6, 25e5]) {
        const time = await seconds(rows, { keys: rows }, options);
        console.log(
          `${rows} distinct keys, ${options.executor ?? 'threads'}: ${time.toFixed(2)} s, ${((1e6 * time) / rows).toFixed(2)} µs a row`,
        );
      }
    }
  },
};

const wanted = process.argv.slice(2);
for (const [name, run] of Object.entries(RUNS)) if (wanted.length === 0 || wanted.includes(name)) await run();
