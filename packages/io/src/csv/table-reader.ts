import type { AnyEngine, Frame, OpenSchema } from '@blockframe/core';
import {
  castColumn,
  concatColumns,
  gapsColumn,
  makeColumn,
  makeFrame,
  makeText,
  plainAllocate,
  rangeLabels,
  resolveDtype,
  sliceColumn,
  textByteLength,
  toTimeUnit,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import * as kinds from './cell-kinds.ts';
import { CellParser } from './cell-parser.ts';
import { ColumnCells, InferringReader } from './column-reader.ts';
import type { CsvLayout } from './layout.ts';
import type { BadRowHandler } from './options.ts';
import { RowScanner } from './rows.ts';
import type { Batch } from './rows.ts';
import { fieldText } from './record.ts';
import { droppedRows } from './settle.ts';
import type { CsvSchema, CsvSummary, Reading } from './settle.ts';
import { typedReader } from './typed-cells.ts';

/** One column on its way from batches to a Column. */
interface Collector {
  readonly cells: ColumnCells;
  read(batch: Batch): void;
  /** Whether what was collected can give this reading. Else the bytes must be read again. */
  holds(reading: Reading): boolean;
  /** It lets go of what was collected. */
  build(reading: Reading, rows: number): Column;
}

const TOTAL =
  /^\s*(((grand |sub-?)?totals?|summe|gesamt(summe)?|totale|totaal)\b|sum\s*:?\s*$|(sources?|notes?):|\(\d+ rows?\b)/i;
const LONGEST_TOTAL = 256;
const PLAIN_NUMBERS = ['int64', 'float64', 'bool'];

/** Pieces of text of this size on average become a column's chunks as they are, with no copy. */
const SHARED_PIECE_BYTES = 1 << 17;

function joinPieces(pieces: readonly Column[]): Column {
  const plain = pieces.every(({ dtype, codes }) => dtype === 'string' && !codes);
  const text = plain && pieces.length > 1 && makeText(pieces.flatMap(({ values }) => (values as Text).chunks));
  if (!text || textByteLength(text) < SHARED_PIECE_BYTES * pieces.length) return concatColumns(pieces);
  const standIns = pieces.map((piece) =>
    makeColumn({ dtype: 'uint8', values: new Uint8Array(piece.values.length), presence: piece.presence }),
  );
  return makeColumn({ dtype: 'string', values: text, presence: concatColumns(standIns).presence });
}

function typedCollector(engine: AnyEngine, cells: ColumnCells, dtype: string, dayfirst: boolean): Collector {
  const readPiece = typedReader(engine, cells, dtype, dayfirst);
  const target = resolveDtype(engine, dtype);
  const pieces: Column[] = [];
  return {
    cells,
    read: (batch) => void pieces.push(readPiece(batch)),
    holds: (reading) =>
      reading.dtype === dtype && (reading.dayfirst === dayfirst || !(cells.summary.kinds & kinds.DATE_IN_DOUBT)),
    build({ unit }, rows) {
      const stored = typeof target === 'object' ? target.base : target;
      const joined =
        pieces.length > 0
          ? sliceRows(joinPieces(pieces.splice(0)), rows)
          : gapsColumn(stored === 'category' ? 'string' : stored, 0);
      const column = stored === 'datetime' ? toTimeUnit(joined, unit) : castColumn(joined, stored);
      return typeof target === 'object' ? makeColumn({ ...column, custom: target }) : column;
    },
  };
}

const sliceRows = (column: Column, rows: number): Column =>
  rows < column.length ? sliceColumn(column, 0, rows) : column;

function inferringCollector(engine: AnyEngine, cells: ColumnCells): Collector {
  const reader = new InferringReader(cells);
  const blank = (): boolean => cells.summary.kinds === 0;
  return {
    cells,
    read: (batch) => reader.read(batch),
    holds: ({ dtype }) =>
      dtype === 'string' ? blank() || !!reader.texts : PLAIN_NUMBERS.includes(dtype) && !!reader.numbers,
    build({ dtype }, rows) {
      if (dtype === 'string')
        return reader.texts ? sliceRows(joinPieces(reader.texts.splice(0)), rows) : gapsColumn('string', rows);
      if (dtype === 'bool') return castColumn(reader.numbers!.finish('float64', rows, plainAllocate), dtype);
      return reader.numbers!.finish(dtype as 'int64' | 'float64', rows, engine.allocate);
    },
  };
}

/**
 * Reads whole records, pushed in chunks of any size, into a frame. After the last chunk, `reread` says whether
 * the same bytes must be pushed once more: a column that turned out to be text is never printed from numbers.
 */
export class TableReader {
  private readonly engine: AnyEngine;
  private readonly layout: CsvLayout;
  private readonly line: number;
  private readonly parser: CellParser;
  private readonly collectors: Collector[];
  private scanner: RowScanner;
  private firstLine = 0;
  private wordyStart = false;
  private total: string | null = null;

  /** With `readings`, the dtypes are known from the start. */
  constructor(
    engine: AnyEngine,
    layout: CsvLayout,
    line: number,
    onBadRow?: BadRowHandler,
    readings?: readonly Reading[],
  ) {
    this.engine = engine;
    this.layout = layout;
    this.line = line;
    this.parser = new CellParser(layout);
    this.collectors = layout.columns.map((_, i) => this.collectorFor(i, readings?.[i]));
    this.scanner = this.scannerFor([...this.collectors], onBadRow);
  }

  /** Whether it needs no more bytes. */
  get done(): boolean {
    return this.scanner.done;
  }

  push(chunk: Uint8Array, last: boolean): void {
    this.scanner.push(chunk, last);
  }

  summary(): CsvSummary {
    const { rows, badRows, lastLine, emptyTail } = this.scanner;
    const { firstLine, wordyStart, total } = this;
    return {
      columns: this.collectors.map(({ cells }) => cells.summary),
      rows,
      badRows,
      firstLine,
      wordyStart,
      lastLine,
      emptyTail,
      total,
    };
  }

  /** Gets ready to read again the columns that were not collected as `readings` ask. False if there are none. */
  reread(readings: readonly Reading[]): boolean {
    const stale = readings.flatMap((reading, i) =>
      this.collectors[i].holds(reading) ? [] : (this.collectors[i] = this.collectorFor(i, reading)),
    );
    if (stale.length > 0) this.scanner = this.scannerFor(stale, () => undefined);
    return stale.length > 0;
  }

  frame<P>(schema: Pick<CsvSchema, 'columns' | 'lastLine'>): Frame<OpenSchema, P> {
    const rows = this.scanner.rows - droppedRows(this.summary(), schema);
    const data = this.collectors.map((collector, i) => collector.build(schema.columns[i], rows));
    return makeFrame(
      this.engine as AnyEngine<P>,
      this.layout.columns.map(({ name }) => name),
      data,
      rangeLabels(rows),
    );
  }

  private collectorFor(i: number, reading?: Reading): Collector {
    const { engine, layout } = this;
    const column = layout.columns[i];
    const cells = new ColumnCells(layout, column, this.parser);
    const dtype = reading?.dtype ?? column.dtype ?? (column.text ? 'string' : null);
    if (dtype === null || (column.dtype === null && PLAIN_NUMBERS.includes(dtype)))
      return inferringCollector(engine, cells);
    return typedCollector(engine, cells, dtype, reading?.dayfirst ?? layout.dayfirst ?? true);
  }

  private scannerFor(collectors: readonly Collector[], onBadRow?: BadRowHandler): RowScanner {
    const onBatch = (batch: Batch): void => {
      this.noteEnds(batch);
      for (const collector of collectors) {
        collector.cells.clearGaps(batch);
        collector.read(batch);
      }
    };
    return new RowScanner(this.layout, this.line, { onBatch, onBadRow });
  }

  /** Looks at the first row for units, and at the last one for totals. */
  private noteEnds({ bytes, cells, stride, lines, firstLine, rows }: Batch): void {
    const { quote } = this.layout.dialect;
    if (this.firstLine === 0) {
      this.firstLine = firstLine + lines[0];
      this.wordyStart = true;
      for (let at = 0; at < stride && this.wordyStart; at += 2) {
        const quoted = +(cells[at] < cells[at + 1] && bytes[cells[at]] === quote);
        this.wordyStart = !(this.parser.parse(bytes, cells[at] + quoted, cells[at + 1] - quoted) & kinds.NUMBERS);
      }
    }
    const row = rows - 1 - this.scanner.emptyTail;
    if (row < 0) return;
    let at = row * stride;
    while (at < (row + 1) * stride - 2 && cells[at] === cells[at + 1]) at += 2;
    const label = cells[at + 1] - cells[at] <= LONGEST_TOTAL ? fieldText(bytes, cells[at], cells[at + 1], quote) : '';
    this.total = TOTAL.test(label) ? label : null;
  }
}
