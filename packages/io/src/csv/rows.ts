import { decodeUtf8 } from '@blockframe/core/kit';
import { checkUtf8, inputError, joinBytes } from '../decode.ts';
import { FENCE_FAULT, isFence } from './fence.ts';
import type { CsvLayout } from './layout.ts';
import type { BadRow, BadRowHandler } from './options.ts';
import { NO_MARK, QUOTE_FAULTS, RecordReader } from './record.ts';
import { BATCH_CELLS, BATCH_ROWS, createWorkspace, sharedWorkspace, WINDOW_BYTES } from './workspace.ts';
import type { Workspace } from './workspace.ts';

/** Rows of one width. It is valid only during the call that gets it. */
export interface Batch {
  readonly bytes: Uint8Array;
  /** Where the first record starts. */
  readonly start: number;
  /** Row by row, the start and end of each cell in `bytes`, quotes included. */
  readonly cells: Int32Array;
  /** The words of `cells` that one row takes. */
  readonly stride: number;
  /** Each row's line, counted from `firstLine`. */
  readonly lines: Int32Array;
  readonly firstLine: number;
  /** Set if `bytes` and `cells` are in it. */
  readonly workspace: Workspace | null;
  rows: number;
}

export interface RowSink {
  /** Without it, rows are only counted, and their text is not validated. */
  onBatch?(batch: Batch): void;
  /** Called after each window. */
  onProgress?(): void;
  onBadRow?: BadRowHandler;
  /** The most bytes to scan at once, unless a row is longer. */
  windowBytes?: number;
}

/** Less than this is read faster without the kernels. */
const KERNEL_BYTES = 64;
/** A batch is read once for each column, so it is kept small enough for the cache, unless it would have few rows. */
const CACHED_CELLS = 40_000;
const FEWEST_ROWS = 128;
/** Each column costs something in each batch, so a wider table gets windows that are larger in proportion. */
const WINDOW_COLUMNS = 1024;
const MOST_SCALE = 32;
/** Short rows are padded, which must not turn a small file into a huge table. */
const FREE_CELLS = 1 << 23;
const MOST_CELLS_A_BYTE = 128;
const MAX_PATIENCE = 256;

export function rowTooLong(limit: number, file: string | undefined, line: number): Error {
  const problem = `The row is longer than ${limit} bytes. Look for a quote that never closes, or raise maxRowBytes.`;
  return inputError('LIMIT_EXCEEDED', problem, { file, line });
}

/** Turns bytes that start at a record, in chunks of any size, into batches of rows. */
export class RowScanner {
  /** The bytes that were scanned, and the line that follows them. */
  offset = 0;
  line: number;
  rows = 0;
  badRows = 0;
  /** The line of the last row that has a value, or 0, and the number of rows after it. */
  lastLine = 0;
  emptyTail = 0;
  private readonly layout: CsvLayout;
  private readonly sink: RowSink;
  private readonly record: RecordReader;
  private readonly skipped: ReadonlySet<number>;
  private readonly scale: number;
  private readonly windowBytes: number;
  /** Bytes are left waiting until there are this many. */
  private readonly enough: number;
  private wideWorkspace: Workspace | undefined;
  private readonly queue: Uint8Array[] = [];
  private queued = 0;
  private wanted: number;
  private setAside: BadRow[] = [];

  constructor(layout: CsvLayout, line: number, sink: RowSink) {
    this.layout = layout;
    this.line = line;
    this.sink = sink;
    this.record = new RecordReader(layout.dialect, layout.width);
    this.skipped = new Set(layout.skipLines);
    this.scale = sink.onBatch ? Math.min(Math.ceil(layout.width / WINDOW_COLUMNS), MOST_SCALE) : 1;
    this.windowBytes = Math.min(sink.windowBytes ?? Infinity, this.scale * WINDOW_BYTES);
    this.enough = Math.max(Math.ceil(this.windowBytes / 2), this.windowBytes - WINDOW_BYTES / 2);
    this.wanted = this.enough;
  }

  /** Whether `nrows` rows were read. */
  get done(): boolean {
    return this.rows === this.layout.nrows;
  }

  /** The chunk is not kept, so its buffer can be reused. */
  push(chunk: Uint8Array, last: boolean): void {
    if (chunk.length > 0) this.queue.push(chunk);
    this.queued += chunk.length;
    while (!this.done && this.queued >= (last ? 1 : this.wanted)) this.scanWindow(last);
    if (!this.done && this.queued > 0 && chunk.length > 0) this.queue.push(this.queue.pop()!.slice());
  }

  private scanWindow(last: boolean): void {
    const { maxRowBytes, file } = this.layout;
    const size = Math.min(this.queued, Math.max(this.windowBytes, this.wanted));
    const workspace = this.workspaceFor(size);
    const start = workspace?.input.byteOffset ?? 0;
    const pieces = this.front(size);
    if (workspace) pieces.reduce((at, piece) => (workspace.bytes.set(piece, at), at + piece.length), start);
    const bytes = workspace?.bytes ?? joinBytes(pieces);
    const used = this.scanBatches(bytes, start, start + size, last && size === this.queued, workspace) - start;
    if (!this.done && size - used > maxRowBytes + 1) throw rowTooLong(maxRowBytes, file, this.line);
    this.wanted = used > 0 ? this.enough : Math.min(2 * size, maxRowBytes + 2);
    this.drop(used);
    for (const row of this.setAside.splice(0)) this.sink.onBadRow!(row);
    this.sink.onProgress?.();
  }

  private workspaceFor(size: number): Workspace | null {
    const { maxRowBytes, width } = this.layout;
    if (size < KERNEL_BYTES || size > Math.min(this.scale * WINDOW_BYTES, maxRowBytes) || width > BATCH_CELLS)
      return null;
    return size <= WINDOW_BYTES ? sharedWorkspace() : ((this.wideWorkspace ??= createWorkspace(this.scale)) ?? null);
  }

  private front(size: number): Uint8Array[] {
    const pieces: Uint8Array[] = [];
    for (let i = 0; size > 0; size -= this.queue[i++].length) pieces.push(this.queue[i].subarray(0, size));
    return pieces;
  }

  private drop(size: number): void {
    this.offset += size;
    this.queued -= size;
    let whole = 0;
    while (size > 0 && size >= this.queue[whole].length) size -= this.queue[whole++].length;
    this.queue.splice(0, whole);
    if (size > 0) this.queue[0] = this.queue[0].subarray(size);
  }

  /** Returns where the first incomplete record starts. */
  private scanBatches(bytes: Uint8Array, at: number, end: number, final: boolean, workspace: Workspace | null): number {
    const { width, nrows, file } = this.layout;
    const first = at;
    const cellCount = Math.min(
      Math.max(CACHED_CELLS, FEWEST_ROWS * width),
      workspace ? workspace.cells.length / 2 : Math.min(this.scale * BATCH_CELLS, end - at + width),
    );
    const capacity = Math.max(Math.min(Math.floor(cellCount / width), BATCH_ROWS), 1);
    const cells = workspace?.cells ?? new Int32Array(2 * width * capacity);
    const lines = workspace?.lines ?? new Int32Array(capacity);
    for (;;) {
      const batch: Batch = {
        bytes,
        start: at,
        cells,
        stride: 2 * width,
        lines,
        firstLine: this.line,
        workspace,
        rows: 0,
      };
      const next = this.fill(batch, at, end, final, Math.min(capacity, (nrows ?? Infinity) - this.rows));
      this.rows += batch.rows;
      this.checkPadding(this.offset + next - first);
      if (this.sink.onBatch) checkUtf8(bytes.subarray(at, next), file, batch.firstLine);
      if (batch.rows > 0) this.sink.onBatch?.(batch);
      if (batch.rows < capacity || this.done) return next;
      at = next;
    }
  }

  private checkPadding(bytes: number): void {
    const { columns, file } = this.layout;
    if (this.rows * columns.length <= FREE_CELLS + MOST_CELLS_A_BYTE * bytes) return;
    const problem = `The rows are far shorter than the header's ${columns.length} columns. Check the header, or choose columns with usecols.`;
    throw inputError('LIMIT_EXCEEDED', problem, { file, line: this.line });
  }

  /** The kernel takes runs of regular rows. After each short run it rests for longer, as its start is not free. */
  private fill(batch: Batch, at: number, end: number, final: boolean, most: number): number {
    const { dialect, skipLines } = this.layout;
    const { bytes, workspace } = batch;
    const regular =
      workspace &&
      !dialect.spaced &&
      (dialect.comment === NO_MARK || !bytes.subarray(at, end).includes(dialect.comment));
    const lastSkipped = skipLines.at(-1) ?? 0;
    for (let rest = 0, patience = 1; at < end && batch.rows < most; rest--) {
      if (regular && rest <= 0 && this.line > lastSkipped) {
        const before = batch.rows;
        at = this.addRun(batch, workspace, at, end, most);
        rest = patience = batch.rows > before ? 1 : Math.min(2 * patience, MAX_PATIENCE);
        if (at === end || batch.rows === most) break;
      }
      if (!this.record.read(bytes, at, end, final)) break;
      this.addRecord(batch, at);
      this.line += this.record.lineEnds;
      at = this.record.next;
    }
    return at;
  }

  private addRun(batch: Batch, { kernels, state }: Workspace, at: number, end: number, most: number): number {
    const { dialect, width } = this.layout;
    const { cells, lines, rows, stride, firstLine } = batch;
    state[0] = at;
    state[1] = this.line - firstLine;
    const cellsAt = cells.byteOffset + 4 * stride * rows;
    const emptyBytes = dialect.allQuoted ? 2 : 0;
    batch.rows += kernels.scan(
      state.byteOffset,
      end,
      dialect.sep,
      dialect.quote,
      width,
      emptyBytes,
      cellsAt,
      lines.byteOffset + 4 * rows,
      most - rows,
    );
    if (batch.rows > rows) {
      this.lastLine = firstLine + lines[batch.rows - 1];
      this.emptyTail = 0;
    }
    this.line = firstLine + state[1];
    return state[0];
  }

  private addRecord(batch: Batch, start: number): void {
    const { record, line } = this;
    const { width, maxRowBytes, file } = this.layout;
    if (record.end - start > maxRowBytes) throw rowTooLong(maxRowBytes, file, line);
    if (record.blank || (this.skipped.size > 0 && this.skipped.has(line))) return;
    if (record.fault) return this.refuse(batch, start, record.fault, QUOTE_FAULTS[record.fault]);
    if (record.extent > width) {
      const cause = `The row has ${record.extent} fields, but the table has ${width}. Quote a field that holds the separator, or check sep, skiprows and names.`;
      return this.refuse(batch, start, 'EXTRA_FIELDS', cause);
    }
    // In a single column, a fence may be a value.
    if (record.count === 1 && width > 1 && isFence(batch.bytes, start, record.end))
      return this.refuse(batch, start, 'CODE_FENCE', FENCE_FAULT);
    const { cells, stride } = batch;
    const first = batch.rows * stride;
    const filled = Math.min(2 * record.count, stride);
    for (let i = 0; i < filled; i++) cells[first + i] = record.bounds[i];
    for (let i = filled; i < stride; i++) cells[first + i] = 0;
    batch.lines[batch.rows++] = line - batch.firstLine;
    this.emptyTail = record.empty ? this.emptyTail + 1 : 0;
    if (!record.empty) this.lastLine = line;
  }

  private refuse({ bytes, start: first, firstLine }: Batch, start: number, code: string, cause: string): void {
    const { line, record } = this;
    const { file } = this.layout;
    this.badRows++;
    if (!this.sink.onBatch) return;
    if (!this.sink.onBadRow) {
      // The wrong encoding may be what broke the row.
      checkUtf8(bytes.subarray(first, record.end), file, firstLine);
      throw inputError(code, `${cause} onBadRow sets such rows aside.`, { file, line });
    }
    this.setAside.push({ line, text: decodeUtf8(bytes, start, record.end), code, cause });
  }
}
