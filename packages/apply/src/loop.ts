import { recordLiteral } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Batch } from './batches.ts';
import { BLOCK_ROWS, compileBlockLoop, withReturned } from './block-loop.ts';
import type { BlockLoop, Returned } from './block-loop.ts';
import { boundedCache } from './bounded-cache.ts';
import { checkSynchronous } from './callback.ts';
import type { Callback } from './callback.ts';
import { batchReader, blockReader, inputReader, isPlainText } from './inputs.ts';
import type { Block, Inputs } from './inputs.ts';
import { Joiner, JOINING } from './joiner.ts';
import type { Results } from './results.ts';
import type { Source } from './sources.ts';
import { fieldSources, MOST_KEYS } from './split-records.ts';

/** The calls to make and where their results go, whether they are then made in a loop or awaited. */
export interface Job {
  readonly callback: Callback;
  readonly source: Source;
  readonly inputs: Inputs;
  readonly args: readonly unknown[];
  readonly results: Results;
  readonly fail: (cause: unknown, call: number) => Error;
}

type CallLoop = BlockLoop<{
  callback: Callback;
  args: readonly unknown[];
  block: readonly (Block[number] | Batch)[];
  keep: Results['keep'];
  joiner: Joiner | undefined;
}>;

/** One call. Once V8 has inlined the callback, a record that it only reads is never allocated. */
function callSource({ form, names, columns }: Inputs, argCount: number): string {
  const cut = (i: number): string => `text${i}.substring(bounds${i}[row] - base${i}, bounds${i}[row + 1] - base${i})`;
  const cell = (i: number): string =>
    isPlainText(columns[i]) ? `(bounds${i} === undefined ? column${i}[row] : ${cut(i)})` : `column${i}[row]`;
  const args = Array.from({ length: argCount }, (_, i) => `, args[${i}]`).join('');
  if (form === 'value') return `callback(${cell(0)}${args})`;
  if (form === 'record') return `callback(${recordLiteral(names, cell)}${args})`;
  const stores = columns.map((_, i) => `raw[${i}] = ${cell(i)}, `).join('');
  return `callback((raw = new Float64Array(${columns.length}), ${stores}raw)${args})`;
}

function compileCallLoop({ inputs, args, results }: Job, keys?: readonly string[]): CallLoop | undefined {
  const call = callSource(inputs, args.length);
  const declare = (column: Column, i: number): string =>
    `const column${i} = block[${i}];` +
    (isPlainText(column)
      ? `const { text: text${i}, bounds: bounds${i} } = column${i}, base${i} = bounds${i}?.[0] | 0;`
      : '');
  const setUp = `const { callback, args, block, keep, joiner } = given; let raw; ${inputs.columns.map(declare).join('')}`;
  if (keys) return compileBlockLoop(setUp, `const record = ${call};`, fieldSources(keys));
  const statements = `const result = ${results.keep ? `keep(${call})` : call}; ${JOINING.statements}`;
  return compileBlockLoop(setUp + JOINING.setUp, statements, ['result'], JOINING.tearDown);
}

/** Until a function has had this many rows in all, compiling a loop for it costs more than it saves. */
const WORTH_COMPILING = 512;
/** Likewise for parsing it, to learn the keys that it returns. */
const WORTH_PARSING = 4096;
/** For a call with fewer rows, even finding the loop does. */
const WORTH_FINDING = 32;
/** From here on, finding where the call was made costs next to nothing. */
const WORTH_LOCATING = 1 << 17;

const cachedLoop = /* @__PURE__ */ boundedCache<CallLoop | undefined>(128);

/**
 * V8 inlines a callback only into a loop that has called no other function, closures of one function aside.
 * So each source text gets its own loop, and for long inputs each call site too, as two may have the same text.
 */
function specialisedLoop(job: Job, keys?: readonly string[]): CallLoop | undefined {
  const { source, inputs, args, results } = job;
  let key = `${inputs.form}${args.length}${keys ? 'k' : results.keep ? 'c' : ''}${JSON.stringify(inputs.names)}`;
  for (const column of inputs.columns) key += isPlainText(column) ? 'text' : column.presence ? 'sparse' : column.dtype;
  const site = inputs.length >= WORTH_LOCATING ? new Error().stack : '';
  return cachedLoop(`${key}\n${source.text}\n${site}`, () => compileCallLoop(job, keys));
}

/** The keys to expand, if they are known in advance. The returned records are then never allocated either. */
function keysToExpand({ source, results }: Job): readonly string[] | undefined {
  if (results.shape.resultType !== 'expand' || source.rows < WORTH_PARSING) return undefined;
  const keys = source.proofs.keysReturned;
  return keys && keys.length <= MOST_KEYS ? keys : undefined;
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

function callInLoop(job: Job, loop: CallLoop, returned: readonly Returned[], keys?: readonly string[]): void {
  const { callback, source, inputs, args, results, fail } = job;
  const { keep, single } = results;
  const [only] = returned;
  const readBlock = batchReader(inputs, source);
  let joiner: Joiner | undefined;
  let mayJoin = true;
  for (let start = 0; start < inputs.length; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, inputs.length - start);
    const room = single.room(start, count);
    if (room) only.numbers = room;
    joiner = mayJoin && single.takesBatches() ? (joiner ?? new Joiner()) : undefined;
    const given = { callback, args, block: readBlock(start), keep, joiner };
    loop(given, count, returned, (cause, row) => fail(cause, start + row));
    if (joiner?.rows === count) {
      single.addBatch(start, joiner.batch());
      continue;
    }
    joiner?.undo(only, count);
    mayJoin &&= !joiner;
    // Widening rewrites the collector's numbers, so the block needs its own again.
    if (room && (only.others || only.booleans > 0)) only.numbers = room.slice();
    if (keys) results.addFields(start, count, keys, returned);
    else results.add(start, count, only);
  }
}

/** Calls the job's function once for each row of its inputs, in order. */
export function callEach(job: Job): void {
  const { callback, source, inputs } = job;
  checkSynchronous(callback);
  source.rows += inputs.length;
  if (inputs.length < WORTH_FINDING || source.rows < WORTH_COMPILING) return callPlainly(job);
  const keys = keysToExpand(job);
  const loop = specialisedLoop(job, keys);
  if (loop) withReturned(keys?.length ?? 1, (returned) => callInLoop(job, loop, returned, keys));
  else callPlainly(job);
}
