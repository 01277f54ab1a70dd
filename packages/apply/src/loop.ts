import { recordLiteral } from '@blockframe/core/kit';
import { compileBlockLoop, makeReturned } from './block-loop.ts';
import type { BlockLoop } from './block-loop.ts';
import { boundedCache } from './bounded-cache.ts';
import { checkSynchronous, sourceOf } from './callback.ts';
import type { Callback } from './callback.ts';
import { BLOCK_ROWS, blockReader, inputReader } from './inputs.ts';
import type { Block, Inputs } from './inputs.ts';
import { proofsOf } from './proofs.ts';
import type { Results } from './results.ts';
import { fieldSources, MOST_KEYS } from './split-records.ts';

/** The calls to make and where their results go, whether they are then made in a loop or awaited. */
export interface Job {
  readonly inputs: Inputs;
  readonly args: readonly unknown[];
  readonly results: Results;
  readonly fail: (cause: unknown, call: number) => Error;
}

type CallLoop = BlockLoop<{ callback: Callback; args: readonly unknown[]; block: Block; keep: Results['keep'] }>;

/** One call. Once V8 has inlined the callback, a record that it only reads is never allocated. */
function callSource({ form, names }: Inputs, cells: readonly string[], argCount: number): string {
  const args = Array.from({ length: argCount }, (_, i) => `, args[${i}]`).join('');
  if (form === 'value') return `callback(${cells[0]}${args})`;
  if (form === 'record') return `callback(${recordLiteral(names, (i) => cells[i])}${args})`;
  const stores = cells.map((cell, i) => `raw[${i}] = ${cell}, `).join('');
  return `callback((raw = new Float64Array(${cells.length}), ${stores}raw)${args})`;
}

/** The names next to each `%`, as in `row.a % row.b`. It is only a guess, on which no result depends. */
const REMAINDER = /(\w{1,64})\W{0,4}%\W{0,4}(?:\w+\.)?(\w*)/g;

/**
 * `int64` is held as doubles, and `%` of doubles is several times slower than of small integers. So a callback
 * that takes a remainder is told, row by row, when those integers are small.
 */
function rowSource(inputs: Inputs, source: string, argCount: number): [statements: string, call: string] {
  const { columns, names, form } = inputs;
  const statements = columns.map((_, i) => `const cell${i} = column${i}[row];`).join('');
  const cells = columns.map((_, i) => `cell${i}`);
  const call = callSource(inputs, cells, argCount);
  const operands = source.includes('%') ? [...source.matchAll(REMAINDER)].flatMap((match) => match.slice(1)) : [];
  const isOperand = (i: number): boolean => (form === 'value' ? operands.length > 0 : operands.includes(names[i]));
  const wide = cells.filter((_, i) => isOperand(i) && columns[i].dtype === 'int64' && !columns[i].custom);
  if (form === 'raw' || wide.length === 0) return [statements, call];
  const small = cells.map((cell) => (wide.includes(cell) ? `${cell} | 0` : cell));
  const allSmall = wide.map((cell) => `(${cell} | 0) === ${cell}`).join(' && ');
  return [statements, `${allSmall} ? ${callSource(inputs, small, argCount)} : ${call}`];
}

/** With fewer rows, compiling a loop costs more than it saves. */
const WORTH_COMPILING = 512;
/** From here on, finding where the call was made costs next to nothing. */
const WORTH_LOCATING = 1 << 17;

const cachedLoop = /* @__PURE__ */ boundedCache<CallLoop | undefined>(128);

/**
 * V8 inlines a callback only into a loop that has called no other function, closures of one function aside.
 * So each source text gets its own loop, and for long inputs each call site too, as two may have the same text.
 */
function specialisedLoop(
  { inputs, args, results }: Job,
  callback: Callback,
  keys?: readonly string[],
): CallLoop | undefined {
  const source = sourceOf(callback);
  const [statements, call] = rowSource(inputs, source, args.length);
  const arrays = inputs.columns.map((column) => (column.presence ? 'sparse' : column.dtype));
  const site = inputs.length >= WORTH_LOCATING ? new Error().stack : '';
  return cachedLoop(`${source}\n${call}\n${arrays}\n${!keys}${!results.keep}\n${site}`, () => {
    const lists = inputs.columns.map((_, i) => `const column${i} = block[${i}];`).join('');
    const setUp = `const { callback, args, block, keep } = given; let raw; ${lists}`;
    if (keys) return compileBlockLoop(setUp, `${statements} const record = ${call};`, fieldSources(keys));
    return compileBlockLoop(setUp, statements, [results.keep ? `keep(${call})` : call]);
  });
}

/** The keys to expand, if they are known in advance. The returned records are then never allocated either. */
function keysToExpand({ inputs, results }: Job, callback: Callback): readonly string[] | undefined {
  if (results.shape.resultType !== 'expand' || inputs.length < BLOCK_ROWS) return undefined;
  const keys = proofsOf(callback).keysReturned;
  return keys && keys.length <= MOST_KEYS ? keys : undefined;
}

function callPlainly(
  { inputs, args, results, fail }: Job,
  callback: Callback,
  block: Block,
  start: number,
  count: number,
): void {
  const read = inputReader(inputs, block);
  const { keep } = results;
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

/** Calls `callback` once for each row of the job's inputs, in order. */
export function callEach(job: Job, callback: Callback): void {
  checkSynchronous(callback);
  const { inputs, args, results, fail } = job;
  const keys = keysToExpand(job, callback);
  const loop = inputs.length >= WORTH_COMPILING ? specialisedLoop(job, callback, keys) : undefined;
  const returned = loop ? (keys ?? ['result']).map(() => makeReturned(Math.min(inputs.length, BLOCK_ROWS))) : [];
  const readBlock = blockReader(inputs);
  for (let start = 0; start < inputs.length; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, inputs.length - start);
    const block = readBlock(start);
    if (loop) {
      const room = results.single.room(start, count);
      if (room) returned[0].numbers = room;
      loop({ callback, args, block, keep: results.keep }, count, returned, (cause, row) => fail(cause, start + row));
      // Widening rewrites the collector's numbers, so the block needs its own again.
      if (room && returned[0].others) returned[0].numbers = room.slice();
      if (keys) results.addFields(start, count, keys, returned);
      else results.add(start, count, returned[0]);
    } else {
      callPlainly(job, callback, block, start, count);
    }
  }
}
