import { compileWasm, createWasmMemory } from '@blockframe/core/kit';
import { wasmBase64 } from './generated/kernels.ts';

type Area = 'PATTERN' | 'REPLACEMENT' | 'OFFSETS' | 'RESULTS' | 'INPUT' | 'OUTPUT' | 'CASES';

/** See assembly/kernels.ts. */
export interface Kernels extends Record<Area, { readonly value: number }> {
  allWhole(count: number): number;
  narrow(count: number): number;
  squareRoots(count: number): void;
  lookUp(count: number, base: number, last: number): void;
  largestSize(count: number): number;
  floorTo(count: number, step: number): void;
  flipCase(size: number, first: number): number;
  mapWide(from: number, size: number, table: number): number;
  raiseInitials(count: number, ofWords: boolean): void;
  countPoints(count: number): void;
  contains(count: number, size: number): void;
  hasAffix(count: number, size: number, atStart: boolean): void;
  listWords(count: number, shift: number): number;
  slice(count: number, shift: number, from: number, to: number): number;
  strip(count: number, shift: number, size: number, left: boolean, right: boolean): number;
  replace(count: number, shift: number, size: number, newSize: number, asList: boolean): number;
}

export interface Workspace {
  readonly kernels: Kernels;
  readonly pattern: Uint8Array;
  readonly replacement: Uint8Array;
  readonly offsets: Int32Array;
  readonly results: Int32Array;
  /** The results again, for a kernel that gives a byte a value. */
  readonly flags: Uint8Array;
  readonly input: Uint8Array;
  /** The input again, for numbers. */
  readonly doubles: Float64Array;
  readonly output: Uint8Array;
  /** The output again, for a table of numbers. */
  readonly table: Float64Array;
  /** Each code point's twin, as far as it has been looked up. `none` stays empty. */
  readonly cases: Record<'lower' | 'upper' | 'none', Uint16Array>;
}

export const WINDOW_VALUES = 2048;
const LONGEST_VALUE = 1 << 18;
const LONGEST_PATTERN = 2048;
export const OUTPUT_BYTES = 1 << 20;
const MEMORY_BYTES = 7 << 18;

function createWorkspace(): Workspace | undefined {
  const memory = createWasmMemory(MEMORY_BYTES);
  const kernels = memory && compileWasm<Kernels>(wasmBase64)?.(memory);
  if (!kernels) return undefined;
  const bytes = (area: Area, length: number): Uint8Array => new Uint8Array(memory.buffer, kernels[area].value, length);
  const words = (area: Area): Int32Array => new Int32Array(memory.buffer, kernels[area].value, WINDOW_VALUES + 1);
  const caseTable = (place: number): Uint16Array =>
    new Uint16Array(memory.buffer, kernels.CASES.value + (place << 17), 1 << 16);
  return {
    kernels,
    pattern: bytes('PATTERN', LONGEST_PATTERN),
    replacement: bytes('REPLACEMENT', LONGEST_PATTERN),
    offsets: words('OFFSETS'),
    results: words('RESULTS'),
    flags: bytes('RESULTS', WINDOW_VALUES),
    input: bytes('INPUT', LONGEST_VALUE),
    doubles: new Float64Array(memory.buffer, kernels.INPUT.value, WINDOW_VALUES),
    output: bytes('OUTPUT', OUTPUT_BYTES),
    table: new Float64Array(memory.buffer, kernels.OUTPUT.value, OUTPUT_BYTES / 8),
    cases: { lower: caseTable(0), upper: caseTable(1), none: caseTable(2) },
  };
}

let shared: Workspace | null | undefined;

/** Null without WebAssembly. No user code runs while it is in use. */
export const sharedWorkspace = (): Workspace | null =>
  shared === undefined ? (shared = createWorkspace() ?? null) : shared;
