import { compileWasm, createWasmMemory } from '@blockframe/core/kit';
import type { ArrayType, NumberArray, WasmStarter } from '@blockframe/core/kit';
import { wasmBase64 } from '../generated/reductions.ts';

type Sides = [left: number, leftBase: number, right: number, rightBase: number, step: number];
type TextWindow = [bounds: number, base: number, first: number, size: number];
type TextOutput = [bytes: number, ends: number, shift: number];

/** What assembly/reductions.ts exports. Addresses are in bytes. */
export interface Exports {
  run(
    operation: number,
    type: number,
    at: number,
    length: number,
    first: number,
    flags: number,
    x: number,
    y: number,
  ): number;
  compareText(...parameters: [...Sides, count: number, accepted: number, into: number]): void;
  joinText(...parameters: [...Sides, count: number, ...TextOutput]): void;
  takeText(...parameters: [...TextWindow, positions: number, count: number, ...TextOutput]): number;
  nextUp(value: number): number;
  stepGroups(step: number, values: number, ids: number, length: number, slots: number): void;
  interleave(from: number, columnBytes: number, width: number, rows: number, size: number, into: number): void;
  rescaleRows(values: number, length: number, origin: number, span: number, width: number, start: number): void;
  markDoubles(values: number, count: number, table: number): void;
  sieveDoubles(values: number, count: number, table: number, row: number, into: number): number;
  markSketches(offsets: number, base: number, count: number, table: number): void;
  sieveText(offsets: number, base: number, count: number, table: number, row: number, into: number): number;
  pairSlots(outer: number, inner: number, length: number, width: number, dropna: number): void;
  testRows(test: number, left: number, right: number, into: number, length: number, x: number, y: number): void;
  computeRows(operation: number, left: number, right: number, into: number, length: number, whole: number): number;
  chooseRows(left: number, right: number, keep: number, into: number, length: number): void;
  findSlots(values: number, length: number, least: number, slots: number): number;
  numberSlots(slots: number, length: number, row: number): number;
  narrowRows(values: number, length: number, min: number, max: number, width: number, into: number): number;
  numberText(base: number, offsets: number, length: number, seed: number, row: number, ids: number): number;
  countBuckets(length: number, origin: number, scale: number, last: number): void;
  fillBuckets(length: number, last: number, sign: number, row: number): void;
  sortBucket(start: number, end: number, depth: number): number;
  rankRuns(
    keys: number,
    length: number,
    width: number,
    work: number,
    upper: number,
    base: number,
    gapBase: number,
  ): number;
  sumPairs(xs: number, ys: number, length: number, centreX: number, centreY: number): void;
  foldPieces(from: number, pieces: number, column: number, tile: number, rows: number, fold: number): void;
  medianOfPieces(from: number, pieces: number, rows: number, needed: number): void;
  finishTile(tile: number, rows: number, fold: number, needed: number, ddof: number, ending: number): void;
  runDown(step: number, at: number, length: number, first: number): void;
  runAcross(step: number, at: number, length: number, state: number, first: number): void;
}

export const COUNT_VALUES = 0;
export const ADD_UP = 1;
export const DEVIATIONS = 2;
export const SQUARES = 3;
export const EXTREME = 4;
export const FILTER = 5;
export const WIDEN = 6;
export const POWERS = 7;
export const SOME = 8;
export const GATHER = 9;
export const REPLACE = 10;
export const DEAL = 11;
export const SELECT = 12;
export const MULTIPLY = 13;

/** Where results stand in `Machine.doubles`; see assembly/reductions/layout.ts. */
export const COUNT_AT = 0;
export const SUM_AT = 1;
export const SQUARES_AT = 2;
export const BELOW_AT = 3;
export const LOWER_AT = 4;
export const UPPER_AT = 5;
export const PRODUCTS_AT = 20;
export const KEPT_AT = 512;

/** The most values that one filter call may see, so that all of them fit before the data. */
export const FILTER_LENGTH = 4096;
/** The address of the data in every memory. */
export const DATA = 8 * (KEPT_AT + FILTER_LENGTH);

/** The most doubles that selection takes in one go, and the areas that it uses in the scratch memory. */
export const SELECT_LENGTH = 16384;
export const AREA = 8 * SELECT_LENGTH + 2048;

const TYPES: readonly ArrayType<NumberArray>[] = [
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
];

/** The number that the kernels know an array's type by. */
export function typeOf(values: NumberArray): number {
  if (values instanceof Float64Array) return 0;
  if (values instanceof Float32Array) return 1;
  if (values instanceof Int32Array) return 2;
  const name = values[Symbol.toStringTag].replace('Clamped', '');
  return TYPES.findIndex((type) => (type as unknown as { name: string }).name === name);
}

export const WIDTHS: readonly number[] = [8, 4, 4, 4, 2, 2, 1, 1];

/** The kernels, running over one memory. */
export interface Machine {
  readonly exports: Exports;
  readonly run: Exports['run'];
  readonly buffer: ArrayBuffer;
  readonly doubles: Float64Array;
}

/** The memory that arrays from elsewhere are copied through, with a view of its data for each type. */
export interface Scratch extends Machine {
  readonly views: readonly NumberArray[];
}

let starter: WasmStarter<Exports> | undefined;
let scratch: Scratch | null | undefined;

export function startMachine(memory: WebAssembly.Memory): Machine {
  const exports = starter!(memory);
  return { exports, run: exports.run, buffer: memory.buffer, doubles: new Float64Array(memory.buffer) };
}

/** The widest user is the median of 40 columns. Pages that no kernel touches take no memory. */
const SCRATCH_BYTES = DATA + 21 * AREA;

export function startScratch(bytes: number = SCRATCH_BYTES): Scratch | null {
  starter ??= compileWasm<Exports>(wasmBase64);
  const memory = starter && createWasmMemory(bytes);
  if (!memory) return null;
  return {
    ...startMachine(memory),
    views: TYPES.map((type) => new type(memory.buffer, DATA, AREA / type.BYTES_PER_ELEMENT)),
  };
}

/** Compiles the kernels on first use. Null where WebAssembly cannot run them. */
export const scratchMachine = (): Scratch | null => (scratch === undefined ? (scratch = startScratch()) : scratch);
