import { DTYPES, isNumeric, layoutOf, makeColumn, toNumbers, typeOfArray } from '@blockframe/core/kit';
import type { Allocate, Column, Comparison, NumberArray, Operator, ValueDtype } from '@blockframe/core/kit';
import { homeOf } from './allocator.ts';
import { loadDoubles } from './chunks.ts';
import { AREA, DATA, KEPT_AT, scratchMachine } from './module.ts';
import type { Exports } from './module.ts';

/** Fewer rows than this are done sooner than they are copied. */
const SHORTEST = 256;
/** The right side, the results and a mask for so many rows fit before the data of any memory. */
const CHUNK_LENGTH = 1920;
const RIGHT = 8 * KEPT_AT;
const RESULTS = RIGHT + 8 * CHUNK_LENGTH;
const MASK = RESULTS + 8 * CHUNK_LENGTH;

// As assembly/reductions/elementwise.ts numbers them.
const TESTS = { eq: 0, lt: 1, le: 2, gt: 3, ge: 4, within: 5 };
const OPERATIONS = { add: 0, sub: 1, mul: 2, div: 3, mod: 4, pow: 5 };

/** Works on a chunk whose left side is at the address `left`. */
type Step = (exports: Exports, left: number, length: number) => void;

/**
 * Fills `into` chunk by chunk. The left side is read where it lies if it can be; the right side, which may be one
 * value, and `mask` are copied beside it.
 */
function mapChunks<Into extends NumberArray>(
  into: Into,
  left: NumberArray,
  right: NumberArray,
  step: Step,
  mask?: Uint8Array,
): Into {
  const one = right.length === 1;
  const home = left instanceof Float64Array && (one || right instanceof Float64Array) ? homeOf(left) : undefined;
  const { exports, doubles } = home ?? scratchMachine()!;
  const bytes = new Uint8Array(doubles.buffer, MASK, CHUNK_LENGTH);
  const results = new (typeOfArray(into))(doubles.buffer, RESULTS, CHUNK_LENGTH);
  if (one) doubles.fill(right[0], RIGHT / 8, RIGHT / 8 + Math.min(CHUNK_LENGTH, into.length));
  const { byteOffset } = left;
  for (let start = 0; start < into.length; start += CHUNK_LENGTH) {
    const end = Math.min(start + CHUNK_LENGTH, into.length);
    if (!home) loadDoubles(left.subarray(start, end), DATA + AREA);
    if (!one && home) doubles.set(right.subarray(start, end), RIGHT / 8);
    else if (!one) loadDoubles(right.subarray(start, end), RIGHT);
    if (mask) bytes.set(mask.subarray(start, end));
    step(exports, home ? byteOffset + 8 * start : DATA + AREA, end - start);
    into.set(end - start === CHUNK_LENGTH ? results : results.subarray(0, end - start), start);
  }
  return into;
}

const suits = ({ length }: { length: number }): boolean => length >= SHORTEST && scratchMachine() !== null;

/** The plain loops do better with a dictionary or a sparse column, of which they read only the values. */
const isDense = (column: Column): boolean =>
  !column.codes && !column.presence && !column.ones && layoutOf(column) === 'numbers';

export function compare(operator: Exclude<Comparison, 'ne'>, left: Column, right: Column): Uint8Array | undefined {
  const alike = left.dtype === right.dtype || (isNumeric(left.dtype) && isNumeric(right.dtype));
  if (!suits(left) || !alike || !isDense(left) || !isDense(right)) return undefined;
  const test = TESTS[operator];
  return mapChunks(new Uint8Array(left.length), toNumbers(left), toNumbers(right), (exports, at, length) =>
    exports.testRows(test, at, RIGHT, RESULTS, length, 0, 0),
  );
}

export function within(column: Column, lower: number, upper: number): Uint8Array | undefined {
  if (!suits(column) || !isDense(column)) return undefined;
  return mapChunks(new Uint8Array(column.length), toNumbers(column), new Uint8Array(1), (exports, at, length) =>
    exports.testRows(TESTS.within, at, RIGHT, RESULTS, length, lower, upper),
  );
}

export function compute(
  operator: Operator,
  left: NumberArray,
  right: NumberArray,
  whole: boolean,
  into: Float64Array,
): boolean | undefined {
  const squares = right.length === 1 && right[0] === 2;
  if (!suits(left) || (operator === 'mod' && !whole) || (operator === 'pow' && !squares)) return undefined;
  const operation = OPERATIONS[operator];
  let safe = 1;
  mapChunks(into, left, right, (exports, at, length) => {
    safe &= exports.computeRows(operation, at, RIGHT, RESULTS, length, +whole);
  });
  return operator === 'mod' && !safe ? undefined : whole && safe === 1;
}

export function choose(own: Float64Array, keep: Uint8Array, others: Float64Array): Float64Array | undefined {
  if (!suits(own)) return undefined;
  const step: Step = (exports, at, length) => exports.chooseRows(at, RIGHT, MASK, RESULTS, length);
  return mapChunks(new Float64Array(own.length), own, others, step, keep);
}

/** Dense numbers with no gap as narrow integers, if all of them fit. */
export function narrow(column: Column, dtype: ValueDtype, allocate: Allocate): Column | undefined {
  const { kind, array, min, max } = DTYPES[dtype];
  const narrows = kind === 'integer' && dtype !== 'int64' && dtype !== column.dtype;
  if (!narrows || !suits(column) || !isDense(column) || !isNumeric(column.dtype)) return undefined;
  const values = allocate(array!, column.length) as NumberArray;
  let fits = 1;
  mapChunks(values, toNumbers(column), new Uint8Array(1), (exports, at, length) => {
    fits &&= exports.narrowRows(at, length, Number(min), Number(max), values.BYTES_PER_ELEMENT, RESULTS);
  });
  return fits ? makeColumn({ dtype, values }) : undefined;
}
