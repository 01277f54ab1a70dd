import { createEngine } from '@blockframe/core';
import type { Notice } from '@blockframe/core';
import { escapeControls } from '@blockframe/core/kit';
import { formatOf, io } from '@blockframe/io';
import { ioArrow } from '@blockframe/io-arrow';
import { jsonNormalizePlugin } from '@blockframe/json-normalize';
import { formatBytes } from '@blockframe/memory-optimizer';
import type { Command } from 'commander';
import { statOf } from '../../node/files.ts';
import { prepareFile } from '../../node/prepare.ts';
import type { PrepareFileOptions } from '../../node/prepare.ts';
import type { JsonOptions } from '../../prepare/options.ts';
import { withBadRowFile } from '../bad-rows.ts';
import { printableJson, printNotice } from '../messages.ts';
import { formatReport } from '../prepare-report.ts';
import { progressBar } from '../progress.ts';
import {
  addReaderFlags,
  byColumn,
  defined,
  isDelimited,
  list,
  number,
  readerOptions,
  wholeNumber,
} from '../reader-flags.ts';
import { count } from '../table.ts';

// The formats are all that this job needs, and loading the other plugins would slow its start.
const engine = createEngine(jsonNormalizePlugin(), io(), ioArrow());

interface Flags extends Record<string, unknown> {
  out?: string;
  format?: string;
  onBadRows?: string;
  unpack?: string[] | false;
  lists?: string[];
}

/** `spread`, or `column=spread` items. */
function listModes(items: string[] | undefined): JsonOptions['lists'] {
  if (!items?.some((item) => item.includes('='))) return items as JsonOptions['lists'];
  const modes = new Map<string, string[]>();
  for (const item of items) {
    const at = item.lastIndexOf('=');
    modes.set(item.slice(0, at), [...(modes.get(item.slice(0, at)) ?? []), item.slice(at + 1)]);
  }
  return Object.fromEntries(modes) as JsonOptions['lists'];
}

function optionsOf(input: string, flags: Flags): PrepareFileOptions {
  const { out, unpack, prefix, maxLevel, maxColumns, escapeFormulas, threads, chunkBytes } = flags;
  const { dates, categoryRatio, tolerance, sentinel, clean, dtype } = flags;
  const format = flags.format ?? formatOf(engine, input);
  return defined({
    format,
    out,
    reportOnly: out === undefined,
    threads,
    chunkBytes,
    read: readerOptions({ ...flags, maxLevel: undefined }, format),
    write: out !== undefined && isDelimited(formatOf(engine, out)) ? defined({ escapeFormulas }) : {},
    json: defined({
      columns: unpack === false ? [] : unpack,
      prefix,
      maxLevel,
      maxColumns,
      lists: listModes(flags.lists),
    }),
    optimize: defined({ dates, categoryRatio, tolerance, sentinel, clean, dtypes: dtype }),
  }) as PrepareFileOptions;
}

/** The first interrupt stops the work cleanly, which removes the half-written file. A second one ends it at once. */
async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  const controller = new AbortController();
  const names = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const release = (): void => names.forEach((name) => process.off(name, stop));
  const stop = (name: NodeJS.Signals): void => {
    release();
    controller.abort(name);
    // A read from a silent pipe never comes back to look at the signal.
    setTimeout(() => process.kill(process.pid, name), 3000).unref();
  };
  for (const name of names) process.on(name, stop);
  try {
    return await work(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
    process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
    return undefined;
  } finally {
    release();
  }
}

async function run(input: string, flags: Flags): Promise<void> {
  const { out } = flags;
  const started = performance.now();
  const progress = await progressBar();
  const onNotice = (notice: Notice): void => {
    progress?.clear();
    printNotice(notice);
  };
  const report = await interruptible((signal) =>
    withBadRowFile(flags.onBadRows, { input, output: out }, (onBadRow) =>
      prepareFile(engine, input, {
        ...optionsOf(input, flags),
        onBadRow,
        onNotice,
        onProgress: progress?.update,
        signal,
      }),
    ).finally(progress?.clear),
  );
  if (!report) return;
  const { rows, columns, bytesRaw, bytesFlattened, bytesAfter } = report;
  if (flags.json) return console.log(printableJson({ rows, columns, bytesRaw, bytesFlattened, bytesAfter }, 2));
  const done = `${count(rows)} ${rows === 1 ? 'row' : 'rows'} in ${((performance.now() - started) / 1000).toFixed(1)} s.`;
  const saved =
    out === undefined
      ? 'Nothing was written: --out FILE.parquet saves the table.'
      : `Wrote ${escapeControls(out)} (${formatBytes(Number(statOf(out)?.size))}).`;
  console.log(`${formatReport(report, flags.all === true)}\n\n${done} ${saved}`);
}

export function addPrepare(program: Command): void {
  const command = program
    .command('prepare')
    .description('unpack the JSON columns of a table, shrink it with no loss, and save it')
    .argument('<input>', 'a CSV, TSV, JSON, NDJSON, Parquet or Arrow file; text may be gzipped')
    .option('-o, --out <file>', 'a .parquet, .arrow, .csv or .ndjson file (default: only report)')
    .option('--json', 'print the report as JSON')
    .option('--all', 'list every column, not only the largest')
    .option('--threads <count>', 'default: one a core, up to 6, for a large input', wholeNumber)
    .option('--chunk-bytes <count>', 'how much text is handled at once', wholeNumber)
    .optionsGroup('Unpacking:')
    .option('--unpack <list>', 'the JSON columns (default: those that hold objects)', (text, earlier) =>
      list(text, (earlier as string[]) || []),
    )
    .option('--no-unpack', 'keep JSON as text')
    .option('--prefix <text>', "what the fields' names start with (default: the column's name and a dot)")
    .option('--lists <modes>', 'keep, spread, length, sum, min, max or mean; or COLUMN=MODE', list)
    .optionsGroup('Optimizing:')
    .option('--dtype <column=dtype>', 'give a column exactly this dtype', byColumn)
    .option('--no-dates', 'keep ISO 8601 text as text')
    .option('--category-ratio <share>', 'make categories of text with at most this share of distinct values', number)
    .option('--tolerance <error>', 'the relative error that a narrower float may bring', number)
    .option('--sentinel <integer>', 'fill the gaps of integers with this', number)
    .option('--clean [list]', 'turn spellings such as Yes and NONE into booleans and gaps', list);
  addReaderFlags(command).action(run);
}
