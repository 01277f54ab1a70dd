import type { Plugin } from '@blockframe/core';
import type { Executor } from '@blockframe/map-reduce';
import type { SparkOptions } from './settings.ts';

const OPTIONS: readonly (keyof SparkOptions)[] = [
  'spark',
  'token',
  'ca',
  'connectTimeout',
  'node',
  'splitSize',
  'partitions',
  'memoryLimit',
  'tempDir',
  'clusterOut',
];

/**
 * Runs a job module on a Spark cluster. It takes `SparkOptions`, and loads gRPC on first use.
 * @example await runJob('count-words.ts', 'hdfs:///logs/*.csv', { executor: sparkExecutor, spark: 'sc://spark:15002' })
 */
export const sparkExecutor: Executor = {
  options: OPTIONS,
  async *run(request) {
    yield* (await import('./run.ts')).runOnSpark(request);
  },
};

/**
 * Registers the executor `spark`.
 * @example await runJob(engine.use(sparkPlugin()), 'job.ts', df, { executor: 'spark', spark: 'sc://spark:15002' })
 */
export const sparkPlugin = (): Plugin => ({ name: 'map-reduce-spark', executors: { spark: sparkExecutor } });
