import type { AnyEngine } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  columnToArray,
  datetimeColumn,
  DTYPES,
  encodeColumn,
  makeColumn,
  parseJson,
  plainAllocate,
  presenceFromRows,
  resolveDtype,
} from '@blockframe/core/kit';
import type { Column, ValueDtype } from '@blockframe/core/kit';
import * as kinds from './cell-kinds.ts';
import type { ColumnCells } from './column-reader.ts';
import type { Batch } from './rows.ts';

/** Calls `visit` with the bounds, inside any quotes, of each cell that is not empty. */
function eachCell(
  { layout, column }: ColumnCells,
  batch: Batch,
  visit: (start: number, end: number, row: number) => void,
): void {
  const { bytes, cells, stride, rows } = batch;
  for (let row = 0, at = 2 * column.field; row < rows; row++, at += stride) {
    const quoted = +(bytes[cells[at]] === layout.dialect.quote);
    if (cells[at] < cells[at + 1]) visit(cells[at] + quoted, cells[at + 1] - quoted, row);
  }
}

function readBigints(cells: ColumnCells, batch: Batch, dtype: ValueDtype): Column {
  const { parser } = cells;
  const halves = new Int32Array(2 * batch.rows);
  const present = new Int32Array(batch.rows);
  const refused = kinds.WORDS | kinds.BOOLEAN | (dtype === 'bigint64' ? kinds.UNSIGNED : kinds.NEGATIVE);
  let count = 0;
  eachCell(cells, batch, (start, end, row) => {
    const kind = parser.parse(batch.bytes, start, end);
    cells.note(kind, batch, row);
    if (kind === kinds.GAP_WORD) return;
    const { value } = parser;
    const big = (kind & kinds.BIG) !== 0;
    const high = big ? parser.high : Math.floor(Math.abs(value) / 2 ** 32);
    const low = big ? parser.low : Math.abs(value) % 2 ** 32;
    const outside = value < 0 ? high + +(low > 0) > 2 ** 31 : high >= 2 ** 32;
    if (kind & refused || outside || (!big && !Number.isSafeInteger(value))) cells.refuse(batch, row);
    halves[2 * count] = value < 0 ? -low : low;
    halves[2 * count + 1] = value < 0 ? -high - +(low > 0) : high;
    present[count++] = row;
  });
  const values = new DTYPES[dtype].array!(halves.buffer, 0, count);
  return makeColumn({
    dtype,
    values: count < batch.rows ? values.slice() : values,
    presence: presenceFromRows(present.subarray(0, count), batch.rows),
  });
}

function readDates(cells: ColumnCells, batch: Batch, dayfirst: boolean): Column {
  const { parser, layout } = cells;
  const refused = kinds.OTHER | (layout.dayfirst === null ? 0 : dayfirst ? kinds.MONTH_FIRST : kinds.DAY_FIRST);
  const ms = new Float64Array(batch.rows).fill(NaN);
  let nanos: Int32Array | null = null;
  eachCell(cells, batch, (start, end, row) => {
    const kind = parser.parseDate(batch.bytes, start, end, dayfirst);
    if (kind & refused) cells.refuse(batch, row);
    cells.note(kind, batch, row);
    if (kind === kinds.GAP_WORD) return;
    ms[row] = parser.dates.ms;
    if (parser.dates.nanos !== 0) (nanos ??= new Int32Array(batch.rows))[row] = parser.dates.nanos;
  });
  return datetimeColumn(ms, nanos, (row) => cells.refuse(batch, row));
}

function readJson(cells: ColumnCells, batch: Batch): Column {
  const values = columnToArray(cells.readText(batch)).map((text, row) => {
    try {
      return text ? parseJson(text as string) : null;
    } catch (cause) {
      return cells.refuse(batch, row, cause);
    }
  });
  const encode = (list: unknown[]): Column | undefined => encodeColumn(list, 'json', plainAllocate);
  return (
    encode(values) ??
    cells.refuse(
      batch,
      values.findIndex((value) => !encode([value])),
    )
  );
}

function readNumbers(cells: ColumnCells, batch: Batch, dtype: ValueDtype): Column {
  const values = cells.readNumbers(batch, kinds.WORDS | (dtype === 'bool' ? 0 : kinds.BOOLEAN)).slice();
  try {
    return castColumn(makeColumn({ dtype: 'float64', values }), dtype);
  } catch (error) {
    if (error instanceof BlockframeError && error.row !== undefined) cells.refuse(batch, error.row);
    throw error;
  }
}

/** A function that reads a batch of a column as a known dtype. `category` and `object` are read as text. */
export function typedReader(
  engine: AnyEngine,
  cells: ColumnCells,
  name: string,
  dayfirst: boolean,
): (batch: Batch) => Column {
  const target = resolveDtype(engine, name);
  const dtype = typeof target === 'object' ? target.base : target;
  if (dtype === 'category' || dtype === 'string' || dtype === 'object') return (batch) => cells.readText(batch);
  if (dtype === 'json') return (batch) => readJson(cells, batch);
  if (dtype === 'datetime') return (batch) => readDates(cells, batch, dayfirst);
  if (DTYPES[dtype].kind === 'bigint') return (batch) => readBigints(cells, batch, dtype);
  return (batch) => readNumbers(cells, batch, dtype);
}
