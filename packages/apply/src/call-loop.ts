// Generates, and keeps, the loop that calls one function on a block of rows.
import { DTYPES, gapOf, recordLiteral } from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import type { Batch } from './batches.ts';
import { compileBlockLoop } from './block-loop.ts';
import type { BlockLoop, LoopParts } from './block-loop.ts';
import { isPlainText } from './blocks.ts';
import type { Block } from './blocks.ts';
import { boundedCache } from './bounded-cache.ts';
import type { Callback } from './callback.ts';
import type { Desk } from './desk.ts';
import type { Inputs } from './inputs.ts';
import { JOINING } from './joiner.ts';
import type { Joiner } from './joiner.ts';
import type { Job } from './loop.ts';
import type { Results } from './results.ts';
import { fieldSources, MOST_KEYS } from './split-records.ts';

type CallLoop = BlockLoop<{
  callback: Callback;
  args: readonly unknown[];
  block: readonly (Block[number] | Batch)[];
  keep: Results['keep'];
  joiner: Joiner | undefined;
}>;

/** How a loop gets at one column of a block. */
interface Access {
  readonly setUp: string;
  readonly cell: string;
  readonly constants?: Readonly<Record<string, NumberArray>>;
}

/** The columns after these are read where they lie, which bounds the size of a desk. */
const MOST_COPIED = 16;

function accessOf(column: Column, i: number, desk: Desk): Access {
  const setUp = `const list${i} = block[${i}];`;
  const listed = `list${i}[row]`;
  if (isPlainText(column)) {
    const cut = `text${i}.substring(bounds${i}[row] - base${i}, bounds${i}[row + 1] - base${i})`;
    return {
      setUp: `${setUp} const { text: text${i}, bounds: bounds${i} } = list${i}, base${i} = bounds${i}?.[0] | 0;`,
      cell: `(bounds${i} === undefined ? ${listed} : ${cut})`,
    };
  }
  if (gapOf(column) === null || i >= MOST_COPIED) return { setUp, cell: listed };
  const type = column.presence || column.dtype === 'float16' ? Float64Array : DTYPES[column.dtype].array;
  const constants = { [`copy${i}`]: desk.inputFor(i, type as typeof Float64Array) };
  if (column.dtype !== 'int64') return { setUp: `copy${i}.set(block[${i}]);`, cell: `copy${i}[row]`, constants };
  return {
    setUp: `${setUp} const isSmall${i} = list${i}.BYTES_PER_ELEMENT === 4; (isSmall${i} ? small${i} : copy${i}).set(list${i});`,
    cell: `(isSmall${i} ? small${i}[row] : copy${i}[row])`,
    constants: { ...constants, [`small${i}`]: desk.inputFor(i, Int32Array) },
  };
}

/** One call. Once V8 has inlined the callback, a record that it only reads is never allocated. */
function callSource({ form, names }: Inputs, cells: readonly string[], argCount: number): string {
  const args = Array.from({ length: argCount }, (_, i) => `, args[${i}]`).join('');
  if (form === 'value') return `callback(${cells[0]}${args})`;
  if (form === 'record') return `callback(${recordLiteral(names, (i) => cells[i])}${args})`;
  const stores = cells.map((cell, i) => `raw[${i}] = ${cell}, `).join('');
  return `callback((raw = new Float64Array(${cells.length}), ${stores}raw)${args})`;
}

function loopParts(job: Job, desk: Desk, keys?: readonly string[]): LoopParts {
  const { inputs, args, results } = job;
  const accesses = inputs.columns.map((column, i) => accessOf(column, i, desk));
  const cells = accesses.map(({ cell }) => cell);
  const constants = Object.assign({}, ...accesses.map((access) => access.constants)) as Record<string, unknown>;
  const setUp = `const { callback, args, block, keep, joiner } = given; let raw; ${accesses.map((access) => access.setUp).join('')}`;
  const call = callSource(inputs, cells, args.length);
  if (keys) return { constants, setUp, statements: `const record = ${call};`, expressions: fieldSources(keys) };
  return {
    constants,
    setUp: setUp + JOINING.setUp,
    statements: `const result = ${results.keep ? `keep(${call})` : call}; ${JOINING.statements}`,
    expressions: ['result'],
    tearDown: JOINING.tearDown,
  };
}

/** Until a function has had this many rows in all, compiling a loop for it costs more than it saves. */
const WORTH_COMPILING = 512;
/** Likewise for parsing it, to learn the keys that it returns. */
const WORTH_PARSING = 4096;
/** For a call with fewer rows, even finding the loop does. */
const WORTH_FINDING = 32;
/** From here on, finding where the call was made costs next to nothing. */
export const LONG_INPUT = 1 << 16;

const cachedLoop = /* @__PURE__ */ boundedCache<CallLoop | undefined>(128);

/**
 * V8 inlines a callback only into a loop that has called no other function, closures of one function aside.
 * So each source text gets its own loop, and for long inputs each call site too, as two may have the same text.
 */
export function specialisedLoop(job: Job, desk: Desk, keys?: readonly string[]): CallLoop | undefined {
  const { source, inputs, args, results } = job;
  if (inputs.length < WORTH_FINDING || source.rows < WORTH_COMPILING) return undefined;
  let key = `${desk.depth}${inputs.form}${args.length}${keys ? 'k' : results.keep ? 'c' : ''}${JSON.stringify(inputs.names)}`;
  for (const column of inputs.columns)
    key += isPlainText(column) ? 'text' : `${column.dtype}${column.custom ? '*' : ''}${column.presence ? '?' : ''},`;
  const isLong = inputs.length >= LONG_INPUT;
  const site = isLong ? new Error().stack : '';
  return cachedLoop(`${key}${isLong}\n${source.text}\n${site}`, () =>
    compileBlockLoop(desk, loopParts(job, desk, keys)),
  );
}

/** The keys to expand, if they are known in advance. The returned records are then never allocated either. */
export function keysToExpand({ source, results }: Job): readonly string[] | undefined {
  if (results.shape.resultType !== 'expand' || source.rows < WORTH_PARSING) return undefined;
  const keys = source.proofs.keysReturned;
  return keys && keys.length <= MOST_KEYS ? keys : undefined;
}
