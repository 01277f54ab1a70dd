import { recordLiteral } from '@blockframe/core/kit';
import { compileBlockLoop, makeReturned } from './block-loop.ts';
import type { BlockLoop } from './block-loop.ts';
import { boundedCache } from './bounded-cache.ts';
import { checkSynchronous, sourceOf } from './callback.ts';
import type { Callback } from './callback.ts';
import { BLOCK_ROWS, blockReader, inputReader } from './inputs.ts';
import type { Block, Inputs } from './inputs.ts';
import type { Results } from './results.ts';

/** The calls to make and where their results go, whether they are then made in a loop or awaited. */
export interface Job {
  readonly inputs: Inputs;
  readonly args: readonly unknown[];
  readonly results: Results;
  readonly fail: (cause: unknown, call: number) => Error;
}

type CallLoop = BlockLoop<{ callback: Callback; args: readonly unknown[]; block: Block }>;

/** One call. Once V8 has inlined the callback, a record that it only reads is never allocated. */
function callSource({ form, names }: Inputs, cells: readonly string[], argCount: number): string {
  const args = Array.from({ length: argCount }, (_, i) => `, args[${i}]`).join('');
  if (form === 'value') return `callback(${cells[0]}${args})`;
  if (form === 'record') return `callback(${recordLiteral(names, (i) => cells[i])}${args})`;
  const stores = cells.map((cell, i) => `raw[${i}] = ${cell}, `).join('');
  return `callback((raw = new Float64Array(${cells.length}), ${stores}raw)${args})`;
}

/** Checking more columns than this would cost more than a remainder saves. */
const MOST_CHECKED = 8;

/**
 * `int64` is held as doubles, and `%` of doubles is several times slower than of small integers. So a callback
 * with that sign in it is told, row by row, when its integers are small.
 */
function rowSource(inputs: Inputs, source: string, argCount: number): [statements: string, call: string] {
  const { columns, form } = inputs;
  const statements = columns.map((_, i) => `const cell${i} = column${i}[row];`).join('');
  const cells = columns.map((_, i) => `cell${i}`);
  const call = callSource(inputs, cells, argCount);
  const wide = cells.filter((_, i) => columns[i].dtype === 'int64' && !columns[i].presence && !columns[i].custom);
  if (!source.includes('%') || form === 'raw' || wide.length === 0 || wide.length > MOST_CHECKED)
    return [statements, call];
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
function specialisedLoop({ inputs, args }: Job, callback: Callback): CallLoop | undefined {
  const source = sourceOf(callback);
  const [statements, call] = rowSource(inputs, source, args.length);
  const arrays = inputs.columns.map((column) => (column.presence ? 'sparse' : column.dtype));
  const site = inputs.length >= WORTH_LOCATING ? new Error().stack : '';
  return cachedLoop(`${source}\n${call}\n${arrays}\n${site}`, () => {
    const lists = inputs.columns.map((_, i) => `const column${i} = block[${i}];`).join('');
    return compileBlockLoop(`const { callback, args, block } = given; let raw; ${lists}`, statements, [call]);
  });
}

function callPlainly(
  { inputs, args, results, fail }: Job,
  callback: Callback,
  block: Block,
  start: number,
  count: number,
): void {
  const read = inputReader(inputs, block);
  for (let row = 0; row < count; row++) {
    let value: unknown;
    try {
      value = args.length === 0 ? callback(read(row)) : callback(read(row), ...args);
    } catch (cause) {
      throw fail(cause, start + row);
    }
    results.set(start + row, value);
  }
}

/** Calls `callback` once for each row of the job's inputs, in order. */
export function callEach(job: Job, callback: Callback): void {
  checkSynchronous(callback);
  const { inputs, args, results, fail } = job;
  const loop = inputs.length >= WORTH_COMPILING ? specialisedLoop(job, callback) : undefined;
  const returned = loop ? [makeReturned(Math.min(inputs.length, BLOCK_ROWS))] : [];
  const readBlock = blockReader(inputs);
  for (let start = 0; start < inputs.length; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, inputs.length - start);
    const block = readBlock(start);
    if (loop) {
      loop({ callback, args, block }, count, returned, (cause, row) => fail(cause, start + row));
      results.add(start, count, returned[0]);
    } else {
      callPlainly(job, callback, block, start, count);
    }
  }
}
