import {
  DTYPES,
  isNumeric,
  layoutOf,
  makeColumn,
  storageOf,
  toNumbers,
  typeOfArray,
  unclearedArray,
} from '@blockframe/core/kit';
import type { Allocate, Column, Comparison, NumberArray, Operator, Text, ValueDtype } from '@blockframe/core/kit';
import { homeOf } from './allocator.ts';
import { loadDoubles } from './chunks.ts';
import { AREA, DATA, KEPT_AT, scratchMachine } from './module.ts';
import type { Exports } from './module.ts';
import { compareText } from './text.ts';

/** Fewer rows than this are done sooner than they are copied. */
const SHORTEST = 128;
/** The right side, the results and a mask for so many rows fit before the data of any memory. */
const CHUNK_LENGTH = 1920;
const RIGHT = 8 * KEPT_AT;
const RESULTS = RIGHT + 8 * CHUNK_LENGTH;
const MASK = RESULTS + 8 * CHUNK_LENGTH;

// As assembly/reductions/elementwise.ts numbers them.
const TESTS = { eq: 0, ne: 1, lt: 2, le: 3, gt: 4, ge: 5, within: 6 };
const OPERATIONS = { add: 0, sub: 1, mul: 2, div: 3, mod: 4, absolute: 5, round: 6 };

/** The kernels take rows in runs of this many. */
const RUN = 8;

/** Works on a chunk whose sides are at the addresses `left` and `right`. */
type Step = (exports: Exports, left: number, right: number, length: number) => void;

/**
 * Fills `into` chunk by chunk. The left side is read where it lies if it can be; the right side, which may be one
 * value or the left side again, and `mask` are copied beside it.
 */
function mapChunks<Into extends NumberArray>(
  into: Into,
  left: NumberArray,
  right: NumberArray,
  step: Step,
  mask?: Uint8Array,
): Into {
  const copied = right !== left && right.length > 1;
  const home = left instanceof Float64Array && (!copied || right instanceof Float64Array) ? homeOf(left) : undefined;
  const { exports, doubles } = home ?? scratchMachine()!;
  const bytes = mask && new Uint8Array(doubles.buffer, MASK, CHUNK_LENGTH);
  const results = new (typeOfArray(into))(doubles.buffer, RESULTS, CHUNK_LENGTH);
  if (right.length === 1) doubles.fill(right[0], RIGHT / 8, RIGHT / 8 + Math.min(CHUNK_LENGTH, into.length));
  const { byteOffset } = left;
  for (let end = 0; end < into.length;) {
    // A last, short run overlaps the one before it.
    const start = Math.min(end, into.length - RUN);
    const length = Math.min(CHUNK_LENGTH, (into.length - start) & -RUN);
    end = start + length;
    if (!home) loadDoubles(left.subarray(start, end), DATA + AREA);
    if (copied && home) doubles.set(right.subarray(start, end), RIGHT / 8);
    else if (copied) loadDoubles(right.subarray(start, end), RIGHT);
    bytes?.set(mask!.subarray(start, end));
    const at = home ? byteOffset + 8 * start : DATA + AREA;
    step(exports, at, right === left ? at : RIGHT, length);
    into.set(length === CHUNK_LENGTH ? results : results.subarray(0, length), start);
  }
  return into;
}

const suits = ({ length }: { length: number }): boolean => length >= SHORTEST && scratchMachine() !== null;

const holdsNumbers = (column: Column): boolean => layoutOf(column) === 'numbers';

/** The plain loops do better with a dictionary or a sparse column, of which they read only the values. */
const isDense = (column: Column): boolean => !column.codes && !column.presence && !column.ones && holdsNumbers(column);

export function compare(operator: Comparison, left: Column, right: Column): Uint8Array | undefined {
  if (left !== right && [left, right].every((side) => side.dtype === 'string' && storageOf(side) === 'dense'))
    return compareText(operator, left.values as Text, right.values as Text);
  const alike = left.dtype === right.dtype || (isNumeric(left.dtype) && isNumeric(right.dtype));
  // Two sides are spread over their rows in any case.
  const spreads = left !== right && right.length > 1 ? holdsNumbers : isDense;
  if (!suits(left) || !alike || !spreads(left) || !spreads(right)) return undefined;
  const step: Step = (exports, a, b, length) => exports.testRows(TESTS[operator], a, b, RESULTS, length, 0, 0);
  return mapChunks(unclearedArray(Uint8Array, left.length), toNumbers(left), toNumbers(right), step);
}

export function within(column: Column, lower: number, upper: number): Uint8Array | undefined {
  if (!suits(column) || !isDense(column)) return undefined;
  const numbers = toNumbers(column);
  const step: Step = (exports, a, b, length) => exports.testRows(TESTS.within, a, b, RESULTS, length, lower, upper);
  return mapChunks(unclearedArray(Uint8Array, column.length), numbers, numbers, step);
}

export function compute(
  operator: Operator,
  left: NumberArray,
  right: NumberArray,
  whole: boolean,
  into: Float64Array,
): boolean | undefined {
  if (operator === 'pow')
    return right.length === 1 && right[0] === 2 ? compute('mul', left, left, whole, into) : undefined;
  if (!suits(left) || (operator === 'mod' && !whole)) return undefined;
  const operation = OPERATIONS[operator];
  let safe = 1;
  mapChunks(into, left, right, (exports, a, b, length) => {
    safe &= exports.computeRows(operation, a, b, RESULTS, length, +whole);
  });
  return operator === 'mod' && !safe ? undefined : whole && safe === 1;
}

function computeDoubles(operation: number, left: NumberArray, right: NumberArray): Float64Array | undefined {
  const step: Step = (exports, a, b, length) => exports.computeRows(operation, a, b, RESULTS, length, 0);
  return suits(left) ? mapChunks(unclearedArray(Float64Array, left.length), left, right, step) : undefined;
}

export const absolute = (numbers: NumberArray): Float64Array | undefined =>
  computeDoubles(OPERATIONS.absolute, numbers, numbers);

export const round = (numbers: NumberArray, decimals: number): Float64Array | undefined =>
  decimals < 0 ? undefined : computeDoubles(OPERATIONS.round, numbers, Float64Array.of(10 ** decimals));

export function choose(own: Float64Array, keep: Uint8Array, others: Float64Array): Float64Array | undefined {
  if (!suits(own)) return undefined;
  const step: Step = (exports, a, b, length) => exports.chooseRows(a, b, MASK, RESULTS, length);
  return mapChunks(unclearedArray(Float64Array, own.length), own, others, step, keep);
}

/** Dense numbers with no gap as narrow integers, if all of them fit. */
export function narrow(column: Column, dtype: ValueDtype, allocate: Allocate): Column | undefined {
  const { kind, array, min, max } = DTYPES[dtype];
  const narrows = kind === 'integer' && dtype !== 'int64' && dtype !== column.dtype;
  if (!narrows || !suits(column) || !isDense(column) || !isNumeric(column.dtype)) return undefined;
  const values = allocate(array!, column.length) as NumberArray;
  let fits = 1;
  const numbers = toNumbers(column);
  mapChunks(values, numbers, numbers, (exports, at, _, length) => {
    fits &&= exports.narrowRows(at, length, Number(min), Number(max), values.BYTES_PER_ELEMENT, RESULTS);
  });
  return fits ? makeColumn({ dtype, values }) : undefined;
}
