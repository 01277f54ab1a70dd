import { BlockframeError } from '@blockframe/core/kit';
import { Option } from 'commander';
import type { Command } from 'commander';
import { defined, wholeNumber } from './reader-flags.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export function addSparkFlags(command: Command): Command {
  const about = 'run on Spark, at sc://HOST:PORT; an --out such as hdfs://... is then a folder that the cluster writes';
  return command
    .addOption(new Option('--spark <address>', about).conflicts('threads'))
    .option('--partitions <count>', 'with --spark: the number of reduce tasks', wholeNumber)
    .option('--split-size <size>', 'with --spark: the input of one map task, such as 128MB')
    .option('--node <path>', 'with --spark: Node on the workers (default: node, on their PATH)');
}

/**
 * Runs `work` with the options that put a job on Spark, or with none if the flags do not ask for that. Ctrl-C
 * first cancels the job and releases its session; a second one does not wait.
 */
export async function onSpark<T>(flags: Record<string, unknown>, work: (options: object) => Promise<T>): Promise<T> {
  const { spark, partitions, splitSize, node } = flags;
  const options = defined({ spark, partitions, splitSize, node });
  if (spark === undefined) {
    if (Object.keys(options).length === 0) return work({});
    throw new BlockframeError('BAD_OPTION', '--partitions, --split-size and --node are for a cluster. Add --spark.');
  }
  const { sparkExecutor } = await import('@blockframe/map-reduce-spark');
  const stop = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => {
    if (!stop.signal.aborted) return stop.abort(signal);
    forget();
    process.kill(process.pid, signal);
  };
  const forget = (): void => SIGNALS.forEach((signal) => process.off(signal, interrupt));
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work({ ...options, executor: sparkExecutor, signal: stop.signal });
  } finally {
    forget();
    if (stop.signal.aborted) process.kill(process.pid, stop.signal.reason as NodeJS.Signals);
  }
}
