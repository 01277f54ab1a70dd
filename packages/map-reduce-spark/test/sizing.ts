// The measurements behind "Sizing" in docs/spark.md: npm run test:cluster -- --mode sizing
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sampleEvents } from 'blockframe';
import { runJob, sparkExecutor } from 'blockframe/node';
import { startCluster } from './cluster.ts';

const job = new URL('jobs/event-totals.ts', import.meta.url);

test('the event log at two sizes, on Spark and on threads', async () => {
  const cluster = await startCluster(process.env.BLOCKFRAME_SPARK!, { optimizing: true });
  onTestFinished(cluster.stop);
  const log = Buffer.from([...sampleEvents({ rows: 100_000 })].join(''));
  const rows = log.subarray(log.indexOf('\n') + 1);
  const timed = async (path: string, options: object) => {
    const start = performance.now();
    const totals = (await runJob(job, path, options)).toRecords();
    return { totals, seconds: ((performance.now() - start) / 1000).toFixed(1) };
  };
  // The first run warms the JVMs.
  for (const copies of [1, 1, 10]) {
    const path = join(cluster.folder, `events-${copies}.csv`);
    const bytes = Buffer.concat([log, ...Array(copies - 1).fill(rows)]);
    writeFileSync(path, bytes);
    const spark = await timed(path, { executor: sparkExecutor, spark: cluster.url });
    const threads = await timed(path, { threads: 2 });
    expect(spark.totals).toEqual(threads.totals);
    console.log(`${(bytes.length / 1e6).toFixed(0)} MB: Spark ${spark.seconds} s, threads ${threads.seconds} s`);
  }
});
