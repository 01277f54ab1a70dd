import { batchReader, blockReader, inputReader } from './blocks.ts';
import { keysToExpand, specialisedLoop } from './call-loop.ts';
import { checkSynchronous } from './callback.ts';
import type { Callback } from './callback.ts';
import { atDesk, BLOCK_ROWS } from './desk.ts';
import type { Desk } from './desk.ts';
import type { Inputs } from './inputs.ts';
import { Joiner } from './joiner.ts';
import type { Results } from './results.ts';
import type { Source } from './sources.ts';

/** The calls to make and where their results go, whether they are then made in a loop or awaited. */
export interface Job {
  readonly callback: Callback;
  readonly source: Source;
  readonly inputs: Inputs;
  readonly args: readonly unknown[];
  readonly results: Results;
  readonly fail: (cause: unknown, call: number) => Error;
}

function callPlainly({ callback, source, inputs, args, results, fail }: Job): void {
  const { keep } = results;
  const readBlock = blockReader(inputs, source);
  for (let start = 0; start < inputs.length; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, inputs.length - start);
    const read = inputReader(inputs, readBlock(start));
    for (let row = 0; row < count; row++) {
      let value: unknown;
      try {
        value = args.length === 0 ? callback(read(row)) : callback(read(row), ...args);
      } catch (cause) {
        throw fail(cause, start + row);
      }
      // A plain record is taken apart at once, so it needs no copy.
      results.set(start + row, keep && value?.constructor !== Object ? keep(value) : value);
    }
  }
}

/** False, with no call made, if there is no loop for the job. */
function callInLoop(job: Job, desk: Desk): boolean {
  const keys = keysToExpand(job);
  const loop = specialisedLoop(job, desk, keys);
  if (!loop) return false;
  const { callback, source, inputs, args, results, fail } = job;
  const { keep, single } = results;
  const only = desk.returnedFor(0);
  const readBlock = batchReader(inputs, source);
  let joiner: Joiner | undefined;
  let mayJoin = true;
  for (let start = 0; start < inputs.length; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, inputs.length - start);
    joiner = mayJoin && single.takesBatches() ? (joiner ?? new Joiner()) : undefined;
    const given = { callback, args, block: readBlock(start), keep, joiner };
    loop(given, count, (cause, row) => fail(cause, start + row));
    if (joiner?.rows === count) {
      single.addBatch(start, joiner.batch());
      continue;
    }
    joiner?.undo(only, count);
    mayJoin &&= !joiner;
    if (keys) results.addFields(start, count, keys, desk.returned);
    else results.add(start, count, only);
  }
  return true;
}

/** Calls the job's function once for each row of its inputs, in order. */
export function callEach(job: Job): void {
  const { callback, source, inputs } = job;
  checkSynchronous(callback);
  source.rows += inputs.length;
  if (!atDesk((desk) => callInLoop(job, desk))) callPlainly(job);
}
