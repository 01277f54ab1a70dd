import type { FrameData } from '@blockframe/core';
import {
  BlockframeError,
  columnNamed,
  columnToArray,
  DTYPES,
  dtypeOf,
  gapOf,
  generate,
  listOf,
  makeColumn,
  makeFrame,
  perArrayType,
  quote,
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
import { BLOCK_ROWS } from './desk.ts';
import { boundedCache } from './bounded-cache.ts';
import { narrower } from './number-windows.ts';
import type { Source } from './sources.ts';

/** What a callback is called with, once a row. */
export interface Inputs {
  /** The one column's value, a record of the columns, or a Float64Array of them. */
  readonly form: 'value' | 'record' | 'raw';
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly length: number;
}

/** Some rows of each column, as the values that a callback sees. */
export type Block = readonly ArrayLike<unknown>[];

/** With fewer cells, building all of them is quicker than parsing the callback. */
const WORTH_PARSING = 4096;
/** What setting up one column costs, in cells. */
const COLUMN_COST = 32;
/** This many plain numeric columns cost little in a record: less than parsing, unless the rows are many. */
const FEW_COLUMNS = 8;
const MANY_ROWS = 1 << 17;

const isPlainNumbers = (column: Column): boolean =>
  gapOf(column) !== null && !column.codes && !column.presence && column.dtype !== 'float16';

/** The frame, or only the listed columns of it. */
export function selected(frame: FrameData, columns?: string | readonly string[]): FrameData {
  if (columns === undefined) return frame;
  const names = listOf(columns);
  return makeFrame(
    frame,
    names,
    names.map((name) => columnNamed(frame, name)),
    frame.labels,
  );
}

export const valueInputs = (column: Column): Inputs => ({
  form: 'value',
  names: [],
  columns: [column],
  length: column.length,
});

/** Records, without the columns that the function provably never reads. */
export function recordInputs({ columns, data, labels: { length } }: FrameData, source: Source): Inputs {
  const rows = source.rows + length;
  const cheap =
    (rows + COLUMN_COST) * data.length < WORTH_PARSING ||
    (rows < MANY_ROWS && data.length <= FEW_COLUMNS && data.every(isPlainNumbers));
  const keys = cheap ? undefined : source.proofs.keysRead;
  const isRead = (_: unknown, i: number): boolean => keys?.has(columns[i]) ?? true;
  return { form: 'record', names: columns.filter(isRead), columns: data.filter(isRead), length };
}

/** A column whose values a Float64Array holds exactly, or an error. */
export function rawColumn(column: Column, name: string): Column {
  if (gapOf(column) !== null) return column;
  if (column.dtype === 'bool' && !column.custom) return makeColumn({ ...column, dtype: 'uint8' });
  if (DTYPES[column.dtype].kind === 'bigint' && !column.custom) {
    const values = toNumbers(column);
    if (!values.some((value) => Math.abs(value) > Number.MAX_SAFE_INTEGER))
      return makeColumn({ dtype: 'int64', values });
  }
  const message = `Column ${quote(name)} (${dtypeOf(column)}) does not fit the Float64Array of raw. Leave it out with the option columns, or turn raw off.`;
  throw new BlockframeError('BAD_DTYPE', message, { column: name });
}

export function rawInputs({ columns, data, labels: { length } }: FrameData): Inputs {
  return { form: 'raw', names: columns, columns: data.map((column, i) => rawColumn(column, columns[i])), length };
}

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
