import {
  BlockframeError,
  DTYPES,
  halfTable,
  perArrayType,
  quote,
  toHalfBits,
  toNumbers,
  valuesOf,
} from '@blockframe/core/kit';
import type { Column, NumberArray, ValueDtype } from '@blockframe/core/kit';
import { entryFor } from '../options.ts';
import type { DecisionContext, DecisionPass, PassContext } from '../pass.ts';
import type { ColumnProfile } from '../profile/profile.ts';
import { narrowestInteger } from '../profile/range.ts';
import { widthOf } from '../target.ts';

const kindOf = (dtype: ValueDtype): string => DTYPES[dtype].kind;
export const isPlainNumber = (dtype: ValueDtype): boolean => kindOf(dtype) === 'integer' || kindOf(dtype) === 'float';
const numbersOf = (column: Column): NumberArray => toNumbers(valuesOf(column));

function integerFor({ profile, target }: DecisionContext): ValueDtype {
  const { min, max } = profile.range!;
  return narrowestInteger(Math.min(min, target.fill ?? min), Math.max(max, target.fill ?? max))!;
}

/** Floats that are all whole become integers. */
export const integers: DecisionPass = {
  decide(context) {
    const { profile, target, bytesWith } = context;
    if (kindOf(target.dtype) !== 'float' || profile.present === 0 || !profile.range?.whole) return undefined;
    // From float16 or float32, integers can be wider, or need a bitmap for their gaps.
    const dtype = integerFor(context);
    const grows = bytesWith({ dtype }) > bytesWith({}) || widthOf(dtype) > widthOf(target.dtype);
    return grows ? undefined : { change: { dtype: 'int64' }, reason: 'Every value is a whole number.' };
  },
};

export function sentinelFor({ name, settings }: PassContext): number | undefined {
  return typeof settings.sentinel === 'object' ? entryFor(settings.sentinel, name) : settings.sentinel;
}

export function sentinelClash(name: string, value: number): BlockframeError {
  const message = `Column ${quote(name)} holds the sentinel ${value}, so its gaps could not be told apart. Choose another.`;
  return new BlockframeError('SENTINEL_CLASH', message, { column: name });
}

/** On request, a sentinel takes the place of the gaps of integers. The fact is whether it occurs as a value. */
export const sentinel: DecisionPass<boolean> = {
  gather(column, context) {
    const value = sentinelFor(context);
    return value === undefined || !isPlainNumber(column.dtype) ? undefined : numbersOf(column).includes(value);
  },
  merge: (facts) => facts.includes(true),
  decide(context, occurs) {
    const { name, profile, target, settings } = context;
    const fill = sentinelFor(context);
    if (fill === undefined || profile.custom) return undefined;
    if (kindOf(target.dtype) !== 'integer') {
      if (typeof settings.sentinel !== 'object') return undefined;
      const message = `Column ${quote(name)} is ${target.dtype}, but a sentinel is for integers. Use fillna.`;
      throw new BlockframeError('BAD_OPTION', message, { column: name });
    }
    if (profile.present === profile.rows) return undefined;
    if (occurs) throw sentinelClash(name, fill);
    return { change: { fill }, reason: `Gaps are filled with ${fill}, as asked.` };
  },
};

/** Whether every value survives float16 and float32, within the tolerance. */
export interface FloatFit {
  readonly float16: boolean;
  readonly float32: boolean;
}

const survivesSingle = /* @__PURE__ */ perArrayType((numbers: NumberArray, tolerance: number): boolean => {
  for (let i = 0; i < numbers.length; i++) {
    if (Math.abs(Math.fround(numbers[i]) - numbers[i]) > tolerance * Math.abs(numbers[i])) return false;
  }
  return true;
});

function survivesHalf(numbers: NumberArray, tolerance: number): boolean {
  const halves = halfTable();
  for (let i = 0; i < numbers.length; i++) {
    if (Math.abs(halves[toHalfBits(numbers[i])] - numbers[i]) > tolerance * Math.abs(numbers[i])) return false;
  }
  return true;
}

export function floatFit(column: Column, { range }: Pick<ColumnProfile, 'range'>, tolerance = 0): FloatFit {
  const reach = range?.whole ? Math.max(-range.min, range.max) : Infinity;
  if (reach <= 2 ** 11) return { float16: true, float32: true };
  const numbers = numbersOf(column);
  const float32 = reach <= 2 ** 24 || survivesSingle(numbers, tolerance);
  return { float16: float32 && survivesHalf(numbers, tolerance), float32 };
}

/** The narrowest dtype of the same kind. Integers gather the facts too, since a later chunk may hold a fraction. */
export const width: DecisionPass<FloatFit> = {
  gather: (column, { profile, settings }) =>
    isPlainNumber(column.dtype) ? floatFit(column, profile, settings.tolerance) : undefined,
  merge: (fits) => ({ float16: fits.every((fit) => fit.float16), float32: fits.every((fit) => fit.float32) }),
  decide(context, fit) {
    const { profile, target, settings } = context;
    if (!fit) return undefined;
    if (kindOf(target.dtype) === 'integer') {
      const dtype = integerFor(context);
      if (widthOf(dtype) >= widthOf(target.dtype) && target.fill === null) return undefined;
      const reason = `Values from ${profile.range!.min} to ${profile.range!.max} fit ${dtype}.`;
      return dtype === target.dtype ? undefined : { change: { dtype }, reason };
    }
    const dtype = fit.float16 ? 'float16' : fit.float32 ? 'float32' : 'float64';
    if (widthOf(dtype) >= widthOf(target.dtype)) return undefined;
    const how = settings.tolerance ? `within the tolerance of ${settings.tolerance}` : 'bit for bit';
    return { change: { dtype }, reason: `${dtype} holds every value ${how}.` };
  },
};
