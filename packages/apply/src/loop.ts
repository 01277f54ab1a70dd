import { copyOfLoop, DTYPES, gapOf, generate, recordLiteral } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { boundedCache } from './bounded-cache.ts';
import { checkSynchronous, sourceOf } from './callback.ts';
import type { Callback } from './callback.ts';
import { BLOCK_ROWS, blockReader, inputReader } from './inputs.ts';
import type { Block, Inputs } from './inputs.ts';

/** What the calls for one block returned. */
export interface Returned {
  /** The numbers, with NaN in place of anything else. */
  readonly numbers: Float64Array;
  /** Whether `int64` holds all of the numbers. */
  whole: boolean;
  /** Whatever was neither a number nor missing, or null if there was no such value. */
  others: unknown[] | null;
}

/** Takes the results of the rows from `start`. */
export interface Sink {
  add(start: number, count: number, returned: Returned): void;
}

type RowCall = (row: number) => unknown;
type Binder = (callback: Callback, args: readonly unknown[], block: Block) => RowCall;
type Fail = (cause: unknown, row: number) => Error;

/** It is copied for each callback, so it uses nothing outside itself. Numbers are stored apart so that none is boxed. */
function callBlock(call: RowCall, start: number, count: number, returned: Returned, fail: Fail): void {
  const { numbers } = returned;
  let others: unknown[] | null = null;
  let whole = true;
  let row = 0;
  try {
    for (; row < count; row++) {
      const value = call(row);
      if (typeof value === 'number') {
        numbers[row] = value;
        if (whole && (!Number.isSafeInteger(value) || Object.is(value, -0))) whole = value !== value;
      } else {
        numbers[row] = NaN;
        if (value != null) (others ??= new Array<unknown>(count))[row] = value;
      }
    }
  } catch (cause) {
    throw fail(cause, start + row);
  }
  returned.whole = whole;
  returned.others = others;
}

interface Loop {
  readonly bind: Binder;
  readonly run: typeof callBlock;
}

function plainLoop(inputs: Inputs): Loop {
  const bind: Binder = (callback, args, block) => {
    const read = inputReader(inputs, block);
    return args.length === 0 ? (row) => callback(read(row)) : (row) => callback(read(row), ...args);
  };
  return { bind, run: callBlock };
}

/** V8 takes whatever comes out of a Float64Array for a float, and `%` of floats is several times slower. */
const SMALL_INTEGER = 'const small = (value) => ((value | 0) === value ? value | 0 : value);';

function cellSource(column: Column, position: number): string {
  const cell = `column${position}[row]`;
  return gapOf(column) !== null && DTYPES[column.dtype].kind === 'integer' ? `small(${cell})` : cell;
}

/** The body of a `Binder`. Once V8 has inlined the callback into it, the record is never allocated. */
function binderSource({ form, names, columns }: Inputs, argCount: number): string {
  const cells = columns.map(cellSource);
  const stores = cells.map((cell, i) => `input[${i}] = ${cell};`).join('');
  const input =
    form === 'raw'
      ? `new Float64Array(${cells.length}); ${stores}`
      : form === 'record'
        ? recordLiteral(names, (i) => cells[i])
        : cells[0];
  const args = Array.from({ length: argCount }, (_, i) => `, args[${i}]`).join('');
  const lists = columns.map((_, i) => `const column${i} = block[${i}];`).join('');
  return `${SMALL_INTEGER} ${lists} return (row) => { const input = ${input}; return callback(input${args}); };`;
}

/** With fewer rows, compiling a loop costs more than it saves. */
const WORTH_COMPILING = 512;
/** From here on, finding where the call was made costs next to nothing. */
const WORTH_LOCATING = 1 << 17;

const cachedLoop = /* @__PURE__ */ boundedCache<Loop | undefined>(128);

/**
 * V8 inlines a callback only into a loop that has called no other function, closures of one function aside.
 * So each source text gets its own loop, and for long inputs each call site too, as two may have the same text.
 */
function specialisedLoop(inputs: Inputs, callback: Callback, argCount: number): Loop | undefined {
  const body = binderSource(inputs, argCount);
  const arrays = inputs.columns.map((column) => (column.presence ? 'sparse' : column.dtype));
  const site = inputs.length >= WORTH_LOCATING ? new Error().stack : '';
  return cachedLoop(`${sourceOf(callback)}\n${body}\n${arrays}\n${site}`, () => {
    const bind = generate<Binder>(['callback', 'args', 'block'], body);
    return bind && { bind, run: copyOfLoop(callBlock) };
  });
}

/** Calls `callback` once for each row of `inputs`, in order, and hands the results to `sink`. */
export function callEach(inputs: Inputs, callback: Callback, args: readonly unknown[], sink: Sink, fail: Fail): void {
  checkSynchronous(callback);
  const { length } = inputs;
  const loop = (length >= WORTH_COMPILING && specialisedLoop(inputs, callback, args.length)) || plainLoop(inputs);
  const readBlock = blockReader(inputs);
  const returned: Returned = { numbers: new Float64Array(Math.min(length, BLOCK_ROWS)), whole: true, others: null };
  for (let start = 0; start < length; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, length - start);
    loop.run(loop.bind(callback, args, readBlock(start)), start, count, returned, fail);
    sink.add(start, count, returned);
  }
}
