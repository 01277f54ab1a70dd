import { fileURLToPath } from 'node:url';
import { isFrame } from '@blockframe/core';
import type { FrameData } from '@blockframe/core';
import { BlockframeError, literal } from '@blockframe/core/kit';
import { loadIpcCodec } from '@blockframe/io-arrow';
import { checkCloneable, startRun } from '@blockframe/map-reduce';
import type { JobOutline, JobRequest } from '@blockframe/map-reduce';
import { bundleJob } from '@blockframe/map-reduce/node';
import { Cluster } from './cluster.ts';
import { Session } from './connect/session.ts';
import { fileInput } from './input/files.ts';
import { frameInput } from './input/frame.ts';
import { TASKS_PER_CORE } from './input/input.ts';
import { checkClusterOut, fetchResult, writeResult } from './result.ts';
import type { JobQuery } from './result.ts';
import { readSettings } from './settings.ts';
import type { Settings } from './settings.ts';
import { partNumbers, SESSION_SETTINGS, shuffle } from './sql.ts';

const INPUT_PER_PARTITION = 2 ** 28;
const LARGEST_BLOCK = 2 ** 24;
/** The final merge holds one block of each partition. */
const MERGE_BYTES = 2 ** 27;
const LARGEST_RESULT_BLOCK = 2 ** 20;

/** Spark gives a range one partition for each core that it has. */
const CORES = 'SELECT max(task) + 1 AS cores FROM (SELECT spark_partition_id() AS task FROM range(100000))';

async function bundleOf({ job: file, host }: JobRequest): Promise<string> {
  if (typeof file !== 'string' || !host) {
    const message =
      'Closures cannot travel to a cluster. Put the job in a module, with export default defineJob({ ... }), and pass its path to the runJob of the /node entry.';
    throw new BlockframeError('BAD_JOB', message);
  }
  const worker = new URL(import.meta.url.endsWith('.ts') ? 'spark-worker.ts' : 'spark-worker.js', import.meta.url);
  const main = `import { serveTask } from ${literal(fileURLToPath(worker))}; serveTask(${literal(file)}, loadJob, engine);`;
  return bundleJob(file, { host, main, selfContained: true });
}

/** Prepares the input, and returns the one query that maps, shuffles and reduces it. */
async function jobQuery(
  cluster: Cluster,
  request: JobRequest,
  outline: JobOutline,
  settings: Settings,
): Promise<JobQuery> {
  const { params, readOptions } = request;
  const { splitBytes, budget } = settings;
  const [{ cores }] = await cluster.selectAll<{ cores: number }>(CORES);
  const blockBytes = Math.ceil(Math.min(budget / 4, LARGEST_BLOCK));
  const reading = { blockBytes, keepsBadRows: readOptions.onBadRow !== undefined };
  const { pieces, query, bytes } = isFrame(request.input)
    ? await frameInput(cluster, request.input, { cores, splitBytes, batchRows: outline.mapper.batchRows })
    : await fileInput(cluster, request, { cores, splitBytes, reading });
  const partitions = settings.partitions ?? Math.max(TASKS_PER_CORE * cores, Math.ceil(bytes / INPUT_PER_PARTITION));
  const work = { params, budget, resultBytes: Math.min(MERGE_BYTES / partitions, LARGEST_RESULT_BLOCK) };
  const parts = outline.reducer ? partNumbers(partitions) : [];
  const mapped = await cluster.script({ kind: 'map', pieces, parts, ...reading, ...work }, query);
  const pieceCount = pieces.size;
  if (!outline.reducer) return { outline, pieceCount, query: mapped };
  await cluster.session.configure({ 'spark.sql.shuffle.partitions': partitions });
  const tagged = partitions > 1 && settings.clusterOut === undefined;
  const reduced = await cluster.script({ kind: 'reduce', tagged, pieceCount, ...work }, shuffle(mapped));
  return { outline, pieceCount, query: reduced };
}

export async function* runOnSpark(request: JobRequest): AsyncGenerator<FrameData> {
  const { input, params, signal, onProgress } = request;
  const settings = readSettings(request.options);
  const { address, node, clusterOut } = settings;
  checkCloneable('params', params);
  const code = await bundleOf(request);
  const engine = isFrame(input) ? input.engine : request.engine;
  const { plan } = startRun(engine, await request.loadJob(), { params });
  const ipc = await loadIpcCodec();
  const session = new Session(address, signal);
  try {
    await session.open(SESSION_SETTINGS, settings.connectTimeout);
    const bundle = await session.upload([Buffer.from(code)], '.mjs');
    const cluster = new Cluster({ session, engine, ipc, node, bundle, onProgress });
    if (clusterOut !== undefined) await checkClusterOut(cluster, clusterOut);
    const job = await jobQuery(cluster, request, plan, settings);
    if (clusterOut !== undefined) return yield await writeResult(cluster, job, clusterOut);
    for await (const part of fetchResult(cluster, job, settings.tempDir)) {
      signal?.throwIfAborted();
      yield part;
    }
  } finally {
    await session.close();
  }
}
