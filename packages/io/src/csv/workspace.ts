import { compileWasm, createWasmMemory } from '@blockframe/core/kit';
import type { WasmStarter } from '@blockframe/core/kit';
import { wasmBase64 } from '../generated/csv.ts';

/** See assembly/csv.ts. */
export interface Kernels {
  prepare(): void;
  scan(
    state: number,
    end: number,
    sep: number,
    quote: number,
    width: number,
    emptyBytes: number,
    cells: number,
    lines: number,
    maxRows: number,
  ): number;
  gather(
    cells: number,
    stride: number,
    rows: number,
    quote: number,
    text: number,
    offsets: number,
    present: number,
  ): number;
  numbers(
    cells: number,
    stride: number,
    rows: number,
    quote: number,
    mark: number,
    values: number,
    others: number,
    state: number,
  ): number;
  intern(text: number, offsets: number, count: number, most: number, codes: number, table: number): number;
}

/** Input is scanned in windows of this size, which stay in the cache while their columns are read. */
export const WINDOW_BYTES = 1 << 20;
export const BATCH_CELLS = 1 << 18;
export const BATCH_ROWS = 1 << 14;

/** The kernels, and views of the areas of their memory. An area's address is its `byteOffset`. */
export interface Workspace {
  readonly kernels: Kernels;
  /** The whole memory, so that an address is a position in it. */
  readonly bytes: Uint8Array;
  readonly state: Int32Array;
  readonly input: Uint8Array;
  readonly cells: Int32Array;
  readonly lines: Int32Array;
  readonly text: Uint8Array;
  readonly offsets: Int32Array;
  readonly present: Int32Array;
  readonly values: Float64Array;
  readonly codes: Uint16Array;
  readonly table: Int32Array;
}

/** The kernels keep their own tables below this address. */
const RESERVED = 1 << 14;
/** Vector loads and stores run past the end of their data. */
const SLACK = 128;

let start: WasmStarter<Kernels> | undefined;

/** One for windows and batches of `scale` times the usual size. Undefined without WebAssembly. */
export function createWorkspace(scale: number): Workspace | undefined {
  const memory = createWasmMemory(RESERVED + scale * (2 * WINDOW_BYTES + 8 * BATCH_CELLS) + 40 * BATCH_ROWS);
  const kernels = memory && (start ??= compileWasm<Kernels>(wasmBase64))?.(memory);
  if (!kernels) return undefined;
  kernels.prepare();
  const { buffer } = memory;
  let used = RESERVED;
  const place = (size: number): number => (used += size + SLACK) - size - SLACK;
  const bytes = (length: number): Uint8Array => new Uint8Array(buffer, place(length), length);
  const words = (length: number): Int32Array => new Int32Array(buffer, place(4 * length), length);
  return {
    kernels,
    bytes: new Uint8Array(buffer),
    state: words(16),
    input: bytes(scale * WINDOW_BYTES),
    cells: words(scale * 2 * BATCH_CELLS),
    lines: words(BATCH_ROWS),
    text: bytes(scale * WINDOW_BYTES),
    offsets: words(BATCH_ROWS + 16),
    present: words(BATCH_ROWS),
    values: new Float64Array(buffer, place(8 * BATCH_ROWS), BATCH_ROWS),
    codes: new Uint16Array(buffer, place(2 * BATCH_ROWS), BATCH_ROWS),
    table: words(3 * BATCH_ROWS),
  };
}

let shared: Workspace | null | undefined;

/** Null without WebAssembly. All readers share it, so none may call user code or await while it holds a window. */
export const sharedWorkspace = (): Workspace | null =>
  shared === undefined ? (shared = createWorkspace(1) ?? null) : shared;
