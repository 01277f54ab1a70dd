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
} from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { callbackError } from './callback.ts';
import { mapByKernel } from './number-windows.ts';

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

/**
 * It is copied for each ufunc, which V8 then compiles into the loop. `known` keeps the results for the integers
 * from 0, with NaN for those not met yet; it must be empty unless `from` holds integers.
 */
function fill(
  into: Float64Array,
  from: NumberArray,
  ufunc: Ufunc,
  known: Float64Array,
  fail: (cause: unknown, at: number) => Error,
): void {
  let i = 0;
  try {
    for (; i < from.length; i++) {
      const value = from[i];
      if (known.length > 0 && value >= 0 && value < known.length) {
        const slot = value | 0;
        if (known[slot] !== known[slot]) known[slot] = ufunc(value);
        into[i] = known[slot];
      } else {
        into[i] = value === value ? ufunc(value) : NaN;
      }
    }
  } catch (cause) {
    throw fail(cause, i);
  }
}

/** Counts and codes repeat, and a look-up in the cache is ten times quicker than a logarithm. */
const MOST_KNOWN = 1 << 15;

const WORTH_A_COPY = 1024;
const loops = /* @__PURE__ */ new WeakMap<Ufunc, typeof fill>();

function loopFor(ufunc: Ufunc, length: number): typeof fill {
  if (length < WORTH_A_COPY) return fill;
  if (!loops.has(ufunc)) loops.set(ufunc, copyOfLoop(fill));
  return loops.get(ufunc)!;
}

function ufuncColumn(engine: AnyEngine, column: Column, name: string | null, ufunc: Ufunc): Column {
  checkNumeric(ufunc.name || 'A ufunc', column, name);
  const { kind } = DTYPES[column.dtype];
  const integers = kind === 'integer' || kind === 'bigint';
  if (integers && KEEP_INTEGERS.includes(ufunc)) return column;
  if (ufunc === Math.abs) return abs(makeSeries(engine, column, undefined, name)).column;
  return mapValues(column, (source, rowOf) => {
    const numbers = toNumbers(source);
    const roots = ufunc === Math.sqrt && mapByKernel(numbers, (kernels, count) => kernels.squareRoots(count));
    if (roots) return makeColumn({ dtype: 'float64', values: roots });
    const values = new Float64Array(source.length);
    const known = new Float64Array(
      integers && values.length >= WORTH_A_COPY ? Math.min(values.length >> 3, MOST_KNOWN) : 0,
    );
    loopFor(ufunc, values.length)(values, numbers, ufunc, known.fill(NaN), (cause, at) =>
      callbackError(cause, name, rowOf(at)),
    );
    return integers && ufunc === Math.sign ? columnFromDoubles(values) : makeColumn({ dtype: 'float64', values });
  });
}

/** Runs a ufunc over the stored values: once for each of a dictionary's, and never for a gap. */
export const applyUfunc = <T extends Table>(table: T, ufunc: Ufunc): T =>
  eachColumn(table, (column, name) => ufuncColumn(table.engine, column, name, ufunc));
