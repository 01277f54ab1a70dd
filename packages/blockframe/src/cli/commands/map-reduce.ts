import type { Notice } from '@blockframe/core';
import { escapeControls } from '@blockframe/core/kit';
import { formatOf } from '@blockframe/io';
import { hasScheme } from '@blockframe/io/node';
import type { Progress } from '@blockframe/map-reduce';
import { formatBytes } from '@blockframe/memory-optimizer';
import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import { checkApart, checkDestination, statOf } from '../../node/files.ts';
import { withBadRowFile } from '../bad-rows.ts';
import { printable, printNotice } from '../messages.ts';
import { progressBar } from '../progress.ts';
import { addReaderFlags, defined, isDelimited, readerOptions, wholeNumber } from '../reader-flags.ts';
import { addSparkFlags, onSpark } from '../spark-flags.ts';

interface Flags extends Record<string, unknown> {
  out: string;
  format?: string;
  onBadRows?: string;
  threads?: number;
  memoryLimit?: string;
  tempDir?: string;
  params?: object;
  spark?: string;
}

function jsonObject(text: string): object {
  try {
    if (text.trimStart().startsWith('{')) return JSON.parse(text) as object;
  } catch {
    // The message below serves for this too.
  }
  throw new InvalidArgumentError('It must be a JSON object, such as {"minLength":3}.');
}

/** A bare number would be bytes, which nobody means here. */
function sizeWithUnit(text: string): string {
  if (!/^[\d.\s]+$/.test(text)) return text;
  throw new InvalidArgumentError(`It needs a unit: KB, MB, GB or TB, as in ${text.trim()}MB.`);
}

/** The lines of the stack that lie in the job's own code, which is where its author has to look. */
function printJobStack(error: unknown): void {
  const { code, cause } = error as { code?: string; cause?: Error };
  if (code !== 'STAGE_FAILED') return;
  const frames = cause?.stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? [];
  const ours = frames.findIndex((line) => line.includes('runStage'));
  if (ours > 0) console.error(printable(['The job threw:', ...frames.slice(0, ours)].join('\n')));
}

async function run(job: string, inputs: string[], flags: Flags): Promise<void> {
  const { out, threads, memoryLimit, tempDir, params, onBadRows, escapeFormulas } = flags;
  // Loaded here, so that the other subcommands start without them.
  const [{ engine }, { runJob }, { expandPaths }] = await Promise.all([
    import('../../engine.ts'),
    import('../../jobs.ts'),
    import('@blockframe/map-reduce/node'),
  ]);
  const local = flags.spark === undefined;
  const files = local ? await expandPaths(inputs) : inputs;
  const clusterOut = !local && hasScheme(out);
  if (!clusterOut) checkDestination(out);
  // A cluster may share this machine's files.
  const near = local ? files : (await Promise.all(inputs.map((input) => expandPaths([input]).catch(() => [])))).flat();
  for (const path of onBadRows === undefined ? [out] : [out, onBadRows]) {
    checkApart(path, job, 'the job');
    for (const file of near) checkApart(path, file, 'an input');
  }
  const format = flags.format ?? formatOf(engine, files[0]);
  const bar = await progressBar();
  const onNotice = (notice: Notice): void => {
    bar?.clear();
    printNotice(notice);
  };
  const onProgress = ({ stage, done, total }: Progress): void =>
    bar?.update({
      stage: stage === 'scan' ? 'read' : stage,
      fraction: done / total,
      rows: local && stage !== 'scan' ? done : NaN,
    });
  const isText = isDelimited(format) || format.endsWith('json');
  await withBadRowFile(onBadRows, { input: files[0], output: out }, (onBadRow) =>
    onSpark(flags, (spark) =>
      runJob(job, files, {
        ...defined({ threads, memoryLimit, tempDir, params }),
        ...spark,
        ...(clusterOut ? { clusterOut: out } : { out }),
        onProgress,
        readOptions: defined({
          ...readerOptions(flags, format),
          format: flags.format,
          onBadRow,
          onNotice: isText ? onNotice : undefined,
        }),
        writeOptions: !clusterOut && isDelimited(formatOf(engine, out)) ? defined({ escapeFormulas, onNotice }) : {},
      }),
    ),
  )
    .finally(bar?.clear)
    .catch((error) => {
      printJobStack(error);
      throw error;
    });
  const size = clusterOut ? 'a folder of Parquet files' : formatBytes(Number(statOf(out)?.size));
  console.log(`Wrote ${escapeControls(out)} (${size}) in ${(performance.now() / 1000).toFixed(1)} s.`);
}

export function addMapReduce(program: Command): void {
  const command = program
    .command('map-reduce')
    .description('run your own mapper and reducer over files, on every core and beyond memory')
    .argument('<job>', 'a .ts or .js module with export default defineJob({ mapper, reducer })')
    .argument('<input...>', 'files or globs: CSV, TSV, JSON, NDJSON, Parquet or Arrow')
    .requiredOption('-o, --out <file>', 'a .parquet, .arrow, .csv or .ndjson file')
    .option('--params <json>', "values for the job's params", jsonObject)
    .option('--threads <count>', 'default: one a core', wholeNumber)
    .option(
      '--memory-limit <size>',
      "such as 2GB; the shuffle spills to disk past it (default: half the machine's)",
      sizeWithUnit,
    )
    .option('--temp-dir <folder>', "where it spills (default: the system's temporary folder)");
  addReaderFlags(addSparkFlags(command)).action(run);
}
