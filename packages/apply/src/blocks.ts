// Decodes the inputs, a block of rows at a time, into the values that a callback sees.
import {
  columnToArray,
  gapOf,
  generate,
  perArrayType,
  recordLiteral,
  recordReader,
  sliceColumn,
  toDoubles,
  toNumbers,
  valuePositions,
  valuesOf,
} from '@blockframe/core/kit';
import type { Column, Positions, Text } from '@blockframe/core/kit';
import { decodeBatch } from './batches.ts';
import type { Batch } from './batches.ts';
import { boundedCache } from './bounded-cache.ts';
import { BLOCK_ROWS } from './desk.ts';
import type { Inputs } from './inputs.ts';
import { narrower } from './number-windows.ts';
import type { Source } from './sources.ts';

/** Some rows of each column. */
export type Block = readonly ArrayLike<unknown>[];

/** The engine keeps one copy of each property key, which `===` then compares with a literal by address. */
const intern = (text: string): string => Object.keys({ [text]: 0 })[0];
const ROWS_TO_REPAY_INTERNING = 256;

const pickStrings = /* @__PURE__ */ perArrayType(
  (list: unknown[], strings: readonly string[], positions: Positions) => {
    for (let i = 0; i < positions.length; i++) list[i] = positions[i] < 0 ? null : strings[positions[i]];
    return list;
  },
);

function columnDecoder(column: Column, wantsInt32: boolean): (part: Column) => ArrayLike<unknown> {
  if (wantsInt32 && column.dtype === 'int64' && !column.custom) {
    const narrow = narrower(BLOCK_ROWS);
    return (part) => narrow(toDoubles(part));
  }
  if (gapOf(column) !== null) return toNumbers;
  const sharesStrings = column.codes && column.dtype === 'string' && !column.custom;
  if (!sharesStrings || column.values.length > column.length) return columnToArray;
  const decoded = columnToArray(valuesOf(column)) as string[];
  const strings = decoded.length * ROWS_TO_REPAY_INTERNING <= column.length ? decoded.map(intern) : decoded;
  const list = new Array<unknown>(Math.min(column.length, BLOCK_ROWS)).fill(null);
  return (part) => pickStrings(list, strings, valuePositions(part));
}

type Decoder<T> = (part: Column) => T;

function columnDecoders({ form, names, columns, length }: Inputs, source: Source): Decoder<ArrayLike<unknown>>[] {
  // `int64` is held as doubles, and `%` of doubles is several times slower than of small integers.
  const operands = length >= BLOCK_ROWS ? source.remainderOperands() : [];
  const isOperand = (i: number): boolean => (form === 'value' ? operands.length > 0 : operands.includes(names[i]));
  return columns.map((column, i) => columnDecoder(column, isOperand(i)));
}

function readerOf<T>({ columns, length }: Inputs, decoders: readonly Decoder<T>[]): (start: number) => T[] {
  return (start) => {
    const end = Math.min(start + BLOCK_ROWS, length);
    // Not `map`, whose arrays change their hidden class once it is optimised, and so undo the loop that reads them.
    const block: T[] = [];
    for (let i = 0; i < columns.length; i++) block.push(decoders[i](sliceColumn(columns[i], start, end)));
    return block;
  };
}

/** Decodes the block that begins at a row. It may overwrite the block before. */
export const blockReader = (inputs: Inputs, source: Source): ((start: number) => Block) =>
  readerOf(inputs, columnDecoders(inputs, source));

export const isPlainText = ({ dtype, codes, presence, custom }: Column): boolean =>
  dtype === 'string' && !codes && !presence && !custom;

function batchDecoder(): Decoder<Batch | ArrayLike<unknown>> {
  let fits = true;
  return (part) => {
    const batch = fits ? decodeBatch(part.values as Text) : undefined;
    fits = batch !== undefined;
    return batch ?? columnToArray(part);
  };
}

/** The same for a generated loop, which cuts each value of plain text out of a batch, for as long as blocks fit one. */
export function batchReader(inputs: Inputs, source: Source): (start: number) => (Batch | ArrayLike<unknown>)[] {
  const decoders = columnDecoders(inputs, source);
  return readerOf(
    inputs,
    inputs.columns.map((column, i) => (isPlainText(column) ? batchDecoder() : decoders[i])),
  );
}

type RecordBinder = (block: Block) => (row: number) => object;

/** With fewer rows, even looking up a compiled literal costs more than it saves. */
const WORTH_A_LITERAL = 16;
const cachedBinder = /* @__PURE__ */ boundedCache<RecordBinder | undefined>(64);

function literalReader(names: readonly string[], block: Block): ((row: number) => object) | undefined {
  const compile = (): RecordBinder | undefined =>
    generate(['block'], `return (row) => (${recordLiteral(names, (i) => `block[${i}][row]`)});`);
  return cachedBinder(JSON.stringify(names), compile)?.(block);
}

/** Makes the first argument for any row of a block, whatever the callback. */
export function inputReader({ form, names, length }: Inputs, block: Block): (row: number) => unknown {
  if (form === 'record')
    return (length >= WORTH_A_LITERAL && literalReader(names, block)) || recordReader(names, block);
  const [values] = block;
  if (form === 'value') return (row) => values[row];
  return (row) => {
    const numbers = new Float64Array(block.length);
    for (let i = 0; i < block.length; i++) numbers[i] = block[i][row] as number;
    return numbers;
  };
}
