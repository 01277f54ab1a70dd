import { perArrayType } from '../codegen.ts';
import { columnFromValues, encodeColumn } from '../column/build.ts';
import { layoutOf, makeColumn, plainAllocate, storageOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { finestUnit } from '../column/concat.ts';
import { countPresent } from '../column/gaps.ts';
import { bigintDtype } from '../column/infer.ts';
import { columnToArray, toNumbers } from '../column/read.ts';
import { mapValues } from '../column/storage.ts';
import type { Text } from '../column/text.ts';
import { unclearedArray } from '../column/values.ts';
import { DTYPES, isNumeric, TICKS_PER_MS } from '../dtypes.ts';
import type { NumberArray, ValueDtype } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';
import { BlockframeError, cellName, quote } from '../errors.ts';
import { exactNumbers } from './comparison.ts';

export const OPERATORS = ['add', 'sub', 'mul', 'div', 'mod', 'pow'] as const;
export type Operator = (typeof OPERATORS)[number];

/** Throws for the value at a position. */
type Refuse = (position: number, why: string) => never;

/**
 * Fills `into`, and returns whether `whole` was asked for and every result is a safe integer. `right` is indexed
 * by `i & spread`, which is 0 when it is one value. `mod` takes the divisor's sign and 1 ** NaN is 1, as in pandas.
 */
const computeNumbers = /* @__PURE__ */ perArrayType(
  (operator: Operator, left: NumberArray, right: NumberArray, spread: number, whole: boolean, into: Float64Array) => {
    const length = into.length;
    // Adding 0 turns -0, which is no integer, into 0; adding -0 changes nothing.
    const zero = whole ? 0 : -0;
    const largest = whole ? 9007199254740991 : Infinity;
    let safe = whole;
    if (operator === 'add') {
      for (let i = 0; i < length; i++) if (Math.abs((into[i] = left[i] + right[i & spread])) > largest) safe = false;
    } else if (operator === 'sub') {
      for (let i = 0; i < length; i++) if (Math.abs((into[i] = left[i] - right[i & spread])) > largest) safe = false;
    } else if (operator === 'mul') {
      for (let i = 0; i < length; i++)
        if (Math.abs((into[i] = left[i] * right[i & spread] + zero)) > largest) safe = false;
    } else if (operator === 'div') {
      for (let i = 0; i < length; i++) into[i] = left[i] / right[i & spread];
    } else if (operator === 'mod') {
      // For integers this small the floored quotient is exact, and far faster than `%`.
      const small = whole ? 2 ** 52 : 0;
      for (let i = 0; i < length; i++) {
        const a = left[i];
        const b = right[i & spread];
        if (Math.abs(a) + Math.abs(b) < small) into[i] = a - Math.floor(a / b) * b + 0;
        else {
          const rest = a % b;
          into[i] = rest === 0 ? (b < 0 ? zero : 0) : rest < 0 !== b < 0 ? rest + b : rest;
        }
      }
    } else {
      for (let i = 0; i < length; i++) {
        const a = left[i];
        const b = right[i & spread];
        const result = b === 2 ? a * a : a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b;
        into[i] = result + zero;
        if (b < 0 || Math.abs(result) > largest) safe = false;
      }
    }
    return safe;
  },
);

function computeBigint(operator: Operator, a: bigint, b: bigint): bigint | number {
  if (operator === 'add') return a + b;
  if (operator === 'sub') return a - b;
  if (operator === 'mul') return a * b;
  if (operator === 'mod') return b === 0n ? NaN : ((a % b) + b) % b;
  // Past 64, only 0, 1 and -1 stay in range; the parity keeps their sign.
  return a ** (b > 64n ? 64n + (b % 2n) : b);
}

function computeExactly(operator: Operator, left: Column, right: Column, step: number, refuse: Refuse): Column {
  const others = exactNumbers(right);
  let min = 0n;
  let max = 0n;
  const results = exactNumbers(left).map((a, i) => {
    const b = others[i * step];
    if (a !== a || b !== b) return NaN;
    if ([a, b].some((side) => typeof side === 'number' && !Number.isInteger(side)) || (operator === 'pow' && b < 0)) {
      refuse(i, `${operator} of ${quote(a)} and ${quote(b)} is not a whole number. Use astype('float64') first`);
    }
    const result = computeBigint(operator, BigInt(a), BigInt(b));
    if (result < min) min = result as bigint;
    if (result > max) max = result as bigint;
    if (!bigintDtype(min, max))
      refuse(i, `${operator} of ${a} and ${b} overflows 64 bits. Use astype('float64') first`);
    return result;
  });
  const dtype = left.dtype === 'biguint64' && min === 0n ? 'biguint64' : bigintDtype(min, max)!;
  return encodeColumn(results, dtype, plainAllocate)!;
}

/** Sums and differences in which a date is finer than a millisecond, and so beyond what a double holds. */
function computeFineTimes(operator: Operator, left: Column, right: Column, step: number, refuse: Refuse): Column {
  const unit = finestUnit([left, right]);
  const perMs = TICKS_PER_MS[unit];
  const difference = left.dtype === right.dtype;
  const ticksOf = (value: number | bigint): bigint =>
    typeof value === 'bigint' ? value : BigInt(Math.round(value * perMs));
  const others = exactNumbers(right, perMs);
  const results = exactNumbers(left, perMs).map((a, i) => {
    const b = others[i * step];
    if (a !== a || b !== b) return NaN;
    const ticks =
      Math.abs(Number(a) + Number(b)) < Infinity ? computeBigint(operator, ticksOf(a), ticksOf(b)) : Infinity;
    if (difference) return Number(ticks) / perMs;
    return bigintDtype(ticks, ticks) === 'bigint64' ? ticks : refuse(i, 'the date is out of range');
  });
  if (difference) return encodeColumn(results, 'timedelta', plainAllocate)!;
  return makeColumn({ ...encodeColumn(results, 'bigint64', plainAllocate)!, dtype: 'datetime', unit });
}

/** What each operator makes of dates (d), timedeltas (t), numbers (n) and text (s). Numbers count as milliseconds. */
const OTHER_RESULTS: Readonly<Record<Operator, Record<string, ValueDtype>>> = {
  add: {
    dt: 'datetime',
    dn: 'datetime',
    td: 'datetime',
    tt: 'timedelta',
    tn: 'timedelta',
    nt: 'timedelta',
    ss: 'string',
  },
  sub: { dd: 'timedelta', dt: 'datetime', dn: 'datetime', tt: 'timedelta', tn: 'timedelta', nt: 'timedelta' },
  mul: { tn: 'timedelta', nt: 'timedelta' },
  div: { tt: 'float64', tn: 'timedelta' },
  mod: { tt: 'timedelta', tn: 'timedelta' },
  pow: {},
};

const letterOf = ({ dtype }: Column): string => (isNumeric(dtype) || dtype === 'bool' ? 'n' : dtype[0]);

function resultDtype(operator: Operator, left: Column, right: Column): ValueDtype | undefined {
  const pair = letterOf(left) + letterOf(right);
  if (pair !== 'nn') return OTHER_RESULTS[operator][pair === 'sn' && countPresent(right) === 0 ? 'ss' : pair];
  if (operator === 'div') return 'float64';
  const kinds = [DTYPES[left.dtype].kind, DTYPES[right.dtype].kind];
  return kinds.includes('bigint') ? 'bigint64' : kinds.includes('float') ? 'float64' : 'int64';
}

function computeRows(
  operator: Operator,
  left: Column,
  right: Column,
  dtype: ValueDtype,
  refuse: Refuse,
  kernels?: ColumnKernels,
): Column {
  const step = right.length === 1 ? 0 : 1;
  if (dtype === 'bigint64') return computeExactly(operator, left, right, step, refuse);
  if (finestUnit([left, right]) !== 'ms') return computeFineTimes(operator, left, right, step, refuse);
  if (dtype === 'string') {
    const dense = [left, right].every((side) => side.dtype === dtype && storageOf(side) === 'dense');
    const values = dense && kernels?.joinText?.(left.values as Text, right.values as Text);
    if (values) return makeColumn({ dtype, values });
    const others = columnToArray(right);
    const joined = columnToArray(left).map((a, i) =>
      a !== null && typeof others[i * step] === 'string' ? `${a}${others[i * step]}` : null,
    );
    return encodeColumn(joined, dtype, plainAllocate)!;
  }
  const values = unclearedArray(Float64Array, left.length);
  const [a, b, integers] = [toNumbers(left), toNumbers(right), dtype === 'int64'];
  const whole =
    kernels?.compute(operator, a, b, integers, values) ?? computeNumbers(operator, a, b, -step | 0, integers, values);
  if (dtype === 'datetime') {
    for (let i = 0; i < values.length; i++) {
      if (Math.abs((values[i] = Math.round(values[i]) + 0)) > 8.64e15) refuse(i, 'the date is out of range');
    }
  }
  return makeColumn({ dtype: integers && !whole ? 'float64' : dtype, values });
}

/** Row by row, or every row with a `right` of one row. Integers widen and never wrap; gaps stay gaps. */
export function computeColumns(
  operator: Operator,
  left: Column,
  right: Column,
  name: string | null = null,
  kernels?: ColumnKernels,
): Column {
  const dtype = resultDtype(operator, left, right);
  if (!dtype) {
    const place = name === null ? '' : `Column ${quote(name)}: `;
    const message = `${place}${operator} does not work on ${left.dtype} and ${right.dtype}. Convert with astype first.`;
    throw new BlockframeError('BAD_DTYPE', message, { column: name ?? undefined });
  }
  const compute = (values: Column, rowOf: (position: number) => number): Column =>
    computeRows(
      operator,
      values,
      right,
      dtype,
      (position, why) => {
        const row = rowOf(position);
        throw new BlockframeError('OUT_OF_RANGE', `${cellName(name, row)}: ${why}.`, {
          column: name ?? undefined,
          row,
        });
      },
      kernels,
    );
  // A gap to the power 0 is 1, so pow has to see the absent rows.
  return right.length === 1 && operator !== 'pow' ? mapValues(left, compute) : compute(left, (row) => row);
}

const absoluteInto = /* @__PURE__ */ perArrayType((numbers: NumberArray, into: Float64Array) => {
  for (let i = 0; i < into.length; i++) into[i] = Math.abs(numbers[i]);
  return into;
});

/** Half to even, on the scaled value, as NumPy rounds. */
const roundInto = /* @__PURE__ */ perArrayType((numbers: NumberArray, decimals: number, into: Float64Array) => {
  const scale = 10 ** Math.abs(decimals);
  for (let i = 0; i < into.length; i++) {
    const scaled = decimals < 0 ? numbers[i] / scale : numbers[i] * scale;
    // Adding and taking away 1.5 * 2^52 rounds to even with no branch. A result of 0 takes the value's sign.
    const rounded = scaled + 6755399441055744 - 6755399441055744 || scaled * 0;
    if (Math.abs(scaled) >= 2251799813685248) into[i] = numbers[i];
    else into[i] = decimals < 0 ? rounded * scale : rounded / scale;
  }
  return into;
});

/** Refuses, by name, a column that does not hold numbers. */
export function checkNumeric(call: string, column: Column, name: string | null): void {
  if (letterOf(column) === 'n' || column.dtype === 'timedelta') return;
  const message = `${call} needs numbers, but ${name === null ? 'the series' : `column ${quote(name)}`} is ${column.dtype}.`;
  throw new BlockframeError('BAD_DTYPE', message, { column: name ?? undefined });
}

const widened = ({ dtype }: Column): ValueDtype =>
  dtype === 'timedelta' ? dtype : DTYPES[dtype].kind === 'float' ? 'float64' : 'int64';

export function absoluteColumn(column: Column, name: string | null, kernels?: ColumnKernels): Column {
  checkNumeric('abs', column, name);
  return mapValues(column, (values) => {
    if (layoutOf(values) === 'bigints') return columnFromValues(exactNumbers(values).map((v) => (v < 0 ? -v : v)));
    const numbers = toNumbers(values);
    const sizes = kernels?.absolute?.(numbers) ?? absoluteInto(numbers, new Float64Array(values.length));
    return makeColumn({ dtype: widened(values), values: sizes });
  });
}

export function roundColumn(column: Column, decimals: number, name: string | null, kernels?: ColumnKernels): Column {
  checkNumeric('round', column, name);
  if (decimals >= 0 && widened(column) === 'int64') return column;
  if (layoutOf(column) === 'bigints') {
    throw new BlockframeError(
      'BAD_DTYPE',
      `round to tens or more needs numbers, not ${column.dtype}. Use astype first.`,
    );
  }
  return mapValues(column, (values) => {
    const numbers = toNumbers(values);
    const rounded =
      kernels?.round?.(numbers, decimals) ?? roundInto(numbers, decimals, new Float64Array(values.length));
    const result = makeColumn({ dtype: widened(values), values: rounded });
    return result.dtype === 'int64' ? computeColumns('add', result, columnFromValues([0])) : result;
  });
}
