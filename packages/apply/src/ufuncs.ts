import { abs } from '@blockframe/core';
import type { AnyEngine, Table } from '@blockframe/core';
import {
  checkNumeric,
  columnFromDoubles,
  copyOfLoop,
  DTYPES,
  eachColumn,
  makeColumn,
  makeSeries,
  mapValues,
  toNumbers,
  unclearedArray,
} from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { callbackError } from './callback.ts';
import { mapByKernel, reachOf, readTable } from './number-windows.ts';

/** A function from a number to a number, with no side effects. */
export type Ufunc = (value: number) => number;

const MATH_NAMES = [
  ...([
    'abs',
    'sign',
    'floor',
    'ceil',
    'trunc',
    'sqrt',
    'cbrt',
    'exp',
    'expm1',
    'log',
    'log2',
    'log10',
    'log1p',
  ] as const),
  ...(['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'] as const),
];

/** `round` is left to the method of that name, which rounds half to even as `Math.round` does not. */
export const mathUfuncs = (): Record<string, Ufunc> => Object.fromEntries(MATH_NAMES.map((name) => [name, Math[name]]));

const KEEP_INTEGERS: readonly Ufunc[] = [Math.floor, Math.ceil, Math.trunc, Math.round];

/** The ufunc that `operation` is or names, if any. */
export function findUfunc({ registry }: AnyEngine, operation: unknown): Ufunc | undefined {
  if (typeof operation === 'string') return registry.ufuncs.get(operation);
  if (operation === Math.round || operation === Math.fround) return operation as Ufunc;
  for (const ufunc of registry.ufuncs.values()) if (ufunc === operation) return ufunc;
  return undefined;
}

type Fail = (cause: unknown, position: number) => Error;

/** It is copied for each ufunc, which V8 then compiles into the loop. */
function fill(into: Float64Array, from: NumberArray, ufunc: Ufunc, fail: Fail): void {
  let i = 0;
  try {
    for (; i < from.length; i++) {
      const value = from[i];
      into[i] = value === value ? ufunc(value) : NaN;
    }
  } catch (cause) {
    throw fail(cause, i);
  }
}

const WORTH_A_COPY = 1024;
const loops = /* @__PURE__ */ new WeakMap<Ufunc, typeof fill>();

function loopFor(ufunc: Ufunc, length: number): typeof fill {
  if (length < WORTH_A_COPY) return fill;
  if (!loops.has(ufunc)) loops.set(ufunc, copyOfLoop(fill));
  return loops.get(ufunc)!;
}

/** A table of results pays if each place stands for this many numbers, and it stays in cache. */
const NUMBERS_A_PLACE = 8;
const FARTHEST_REACH = 30_000;

function ufuncNumbers(numbers: NumberArray, ufunc: Ufunc, integers: boolean, fail: Fail): Float64Array {
  const roots = ufunc === Math.sqrt && mapByKernel(numbers, (kernels, count) => kernels.squareRoots(count));
  if (roots) return roots;
  // Counts and codes repeat. Only a function of Math is sure to accept the integers between them.
  const limit = Math.min(numbers.length / (2 * NUMBERS_A_PLACE), FARTHEST_REACH);
  const reach = integers && MATH_NAMES.some((name) => Math[name] === ufunc) ? reachOf(numbers, limit) : undefined;
  if (reach !== undefined) {
    const keys = new Float64Array(2 * reach + 3).fill(NaN);
    for (let i = 1; i < keys.length - 1; i++) keys[i] = i - reach - 1;
    return readTable(numbers, ufuncNumbers(keys, ufunc, false, fail), -reach - 1);
  }
  const values = unclearedArray(Float64Array, numbers.length);
  loopFor(ufunc, values.length)(values, numbers, ufunc, fail);
  return values;
}

function ufuncColumn(engine: AnyEngine, column: Column, name: string | null, ufunc: Ufunc): Column {
  checkNumeric(ufunc.name || 'A ufunc', column, name);
  const { kind } = DTYPES[column.dtype];
  const integers = kind === 'integer' || kind === 'bigint';
  if (integers && KEEP_INTEGERS.includes(ufunc)) return column;
  if (ufunc === Math.abs) return abs(makeSeries(engine, column, undefined, name)).column;
  return mapValues(column, (source, rowOf) => {
    const fail: Fail = (cause, at) => callbackError(cause, name, rowOf(at));
    const values = ufuncNumbers(toNumbers(source), ufunc, integers, fail);
    return integers && ufunc === Math.sign ? columnFromDoubles(values) : makeColumn({ dtype: 'float64', values });
  });
}

/** Runs a ufunc over the stored values: once for each of a dictionary's, and never for a gap. */
export const applyUfunc = <T extends Table>(table: T, ufunc: Ufunc): T =>
  eachColumn(table, (column, name) => ufuncColumn(table.engine, column, name, ufunc));
