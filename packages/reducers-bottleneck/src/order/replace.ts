import { BlockframeError } from '@blockframe/core';
import {
  castColumn,
  checkOptions,
  chooseRows,
  compareColumns,
  holdsNaN,
  isTypedArray,
  layoutOf,
  makeColumn,
  perArrayType,
  presentMask,
  quote,
  scalarColumn,
  toNumbers,
  typeOfArray,
} from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { simd } from '../kernels/accelerator.ts';
import { typeOf } from '../kernels/module.ts';
import { replaceAll } from '../kernels/rearrange.ts';
import { checkFlag, overLanes } from '../lanes.ts';
import type { KernelOption, Operand } from '../lanes.ts';

export interface ReplaceOptions extends KernelOption {
  /** The value to find; NaN finds the gaps. */
  old: number | bigint;
  new: number | bigint;
}

/** `pair` holds the new value first. Indexing it by the test leaves no branch to mispredict. */
const replaceGaps = /* @__PURE__ */ perArrayType((values: NumberArray, pair: NumberArray): void => {
  for (let i = 0; i < values.length; i++) {
    const value = (pair[1] = values[i]);
    values[i] = pair[+(value >= -Infinity)];
  }
});

const PROBES: NumberArray[] = [];

/** Whether an array's type has this very number among its values. */
function holds(values: NumberArray, value: number): boolean {
  const probe = (PROBES[typeOf(values)] ??= new (typeOfArray(values))(1));
  probe[0] = value;
  return Object.is(probe[0] + 0, value + 0);
}

function replaceInCopy(values: NumberArray, old: number, replacement: number, on: boolean): NumberArray {
  if (on && holds(values, old) && simd.kernelsFor(values)) return replaceAll(values, old, replacement);
  const copy = values.slice();
  if (old === old) replaceValue(copy, old, replacement);
  else if (copy instanceof Float64Array || copy instanceof Float32Array)
    replaceGaps(copy, Float64Array.of(replacement, 0));
  return copy;
}

const replaceValue = /* @__PURE__ */ perArrayType((values: NumberArray, old: number, replacement: number): void => {
  for (let i = 0; i < values.length; i++) if (values[i] === old) values[i] = replacement;
});

/** A typed array cannot widen, so the new value must fit it. */
function replaceInArray(lane: Column, old: number | bigint, replacement: number | bigint, on: boolean): Column {
  const values = lane.values as NumberArray;
  const holdsNumbers = layoutOf(lane) === 'numbers';
  if (!holdsNumbers || typeof replacement === 'bigint' || !holds(values, replacement)) {
    const fitted = castColumn(scalarColumn(replacement), lane.dtype);
    if (fitted.presence && !holdsNaN(lane))
      throw new BlockframeError('BAD_CAST', `An array of ${lane.dtype} cannot hold NaN. Make it a Series first.`);
    if (!holdsNumbers)
      return makeColumn({ ...lane, values: (replaceInColumn(lane, old, fitted).values as NumberArray).slice() });
    replacement = toNumbers(fitted)[0];
  }
  const { dtype } = lane;
  if (typeof old === 'bigint' && BigInt(Number(old)) !== old) return makeColumn({ dtype, values: values.slice() });
  const sought = dtype === 'float32' ? Math.fround(Number(old)) : Number(old);
  return makeColumn({ dtype, values: replaceInCopy(values, sought, replacement, on) });
}

function replaceInColumn(lane: Column, old: number | bigint, replacement: Column): Column {
  const sought = lane.dtype === 'float32' ? Math.fround(Number(old)) : old;
  return chooseRows(
    lane,
    old === old ? compareColumns('ne', lane, scalarColumn(sought)) : presentMask(lane),
    replacement,
  );
}

/**
 * A copy with every `old` value replaced. A Series widens if the new value needs it.
 * @example bn.replace(Float64Array.of(1, NaN), { old: NaN, new: 0 }) // 1, 0
 */
export function replace<X extends Operand>(a: X, options: ReplaceOptions): X {
  checkOptions('bn.replace', options, ['old', 'new', 'useBottleneck']);
  for (const name of ['old', 'new'] as const) {
    const value = options?.[name];
    if (typeof value !== 'number' && typeof value !== 'bigint') {
      throw new BlockframeError('BAD_OPTION', `bn.replace needs a number as ${name}, not ${quote(value)}.`);
    }
  }
  const on = checkFlag('useBottleneck', options.useBottleneck, true);
  const onLane = (lane: Column): Column =>
    isTypedArray(a)
      ? replaceInArray(lane, options.old, options.new, on)
      : replaceInColumn(lane, options.old, scalarColumn(options.new));
  return overLanes('bn.replace', a, 0, onLane, onLane) as X;
}
