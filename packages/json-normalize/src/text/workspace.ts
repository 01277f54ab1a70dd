import { compileWasm, createWasmMemory } from '@blockframe/core/kit';
import { wasmBase64 } from '../generated/json.ts';

/** See assembly/json.ts. */
interface Kernels {
  reset(paths: number, slots: number, arena: number, seed: number): void;
  remember(owner: number, start: number, size: number, tag: number, payload: number): number;
  take(
    bounds: number,
    stride: number,
    count: number,
    shift: number,
    cells: number,
    used: number,
    rowEnds: number,
    deferrals: number,
    mostDeferrals: number,
    texts: number,
    pieces: number,
    state: number,
  ): number;
}

/** Input is copied in windows of this size, which stay in the processor's cache. */
export const WINDOW_BYTES = 1 << 17;
export const WINDOW_ROWS = 1 << 12;
export const MOST_PATHS = 1 << 14;
export const MOST_DEFERRALS = 1 << 12;
/** Longer keys and values are not cached. */
export const MOST_TEXT_BYTES = 1 << 10;

/** The kernels, and views of the areas of their memory. An area's address is its `byteOffset`. */
export interface Workspace {
  readonly kernels: Kernels;
  readonly state: Int32Array;
  readonly input: Uint8Array;
  readonly key: Uint8Array;
  readonly bounds: Int32Array;
  readonly cells: Int32Array;
  readonly rowEnds: Int32Array;
  readonly deferrals: Int32Array;
  readonly texts: Uint8Array;
  readonly pieces: Int32Array;
  readonly paths: Int32Array;
  readonly slots: Int32Array;
  readonly arena: Uint8Array;
  /** Goes up whenever a scanner takes the workspace over, so that the one before it knows. */
  turn: number;
}

/** The kernels keep their own constants below this address. */
const RESERVED = 1 << 12;
/** Vector loads run past the end of their data. */
const SLACK = 64;
const MEMORY_BYTES = 7 << 19;

function createWorkspace(): Workspace | null {
  const memory = createWasmMemory(MEMORY_BYTES);
  const kernels = memory && compileWasm<Kernels>(wasmBase64)?.(memory);
  if (!kernels) return null;
  let used = RESERVED;
  const place = (size: number): number => (used += size + SLACK) - size - SLACK;
  const bytes = (length: number): Uint8Array => new Uint8Array(memory.buffer, place(length), length);
  const words = (length: number): Int32Array => new Int32Array(memory.buffer, place(4 * length), length);
  return {
    kernels,
    state: words(4),
    input: bytes(WINDOW_BYTES + SLACK),
    key: bytes(MOST_TEXT_BYTES),
    bounds: words(3 * WINDOW_ROWS),
    // A member takes at least four bytes of input, and two numbers here.
    cells: words(WINDOW_BYTES / 2),
    rowEnds: words(WINDOW_ROWS),
    deferrals: words(4 * MOST_DEFERRALS),
    texts: bytes(WINDOW_BYTES),
    pieces: words(WINDOW_BYTES / 2),
    paths: words(4 * MOST_PATHS),
    slots: words(1 << 16),
    arena: bytes(MEMORY_BYTES - used - SLACK),
    turn: 0,
  };
}

let shared: Workspace | null | undefined;

/** Null without WebAssembly. */
export const sharedWorkspace = (): Workspace | null => (shared === undefined ? (shared = createWorkspace()) : shared);
