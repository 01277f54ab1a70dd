import { DTYPES, perArrayType } from '@blockframe/core/kit';
import type { NumberArray, ValueDtype } from '@blockframe/core/kit';

export interface Range {
  readonly min: number;
  readonly max: number;
  /** Whether every number is a safe integer, and none is -0. */
  readonly whole: boolean;
}

const scan = /* @__PURE__ */ perArrayType((numbers: NumberArray, kind: 'integers' | 'floats') => {
  const checked = kind === 'floats';
  let min = Infinity;
  let max = -Infinity;
  let gaps = 0;
  let whole = true;
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    if (value < min) min = value;
    if (value > max) max = value;
    if (value !== value) gaps++;
    else if (checked && whole) whole = Math.floor(value) === value && (value !== 0 || 1 / value > 0);
  }
  return { min, max, gaps, whole };
});

/** The range of numbers of a dtype, and how many of them are NaN. */
export function rangeOf(numbers: NumberArray, dtype: ValueDtype): Range & { gaps: number } {
  const { min, max, gaps, whole } = scan(numbers, DTYPES[dtype].kind === 'integer' ? 'integers' : 'floats');
  const safe = min >= Number.MIN_SAFE_INTEGER && max <= Number.MAX_SAFE_INTEGER;
  // Adding 0 turns -0 into 0: which of the two is the bound would depend on their order.
  return { min: min + 0, max: max + 0, gaps, whole: whole && safe };
}

export function mergeRanges(ranges: readonly Range[]): Range {
  return ranges.reduce((a, b) => ({
    min: Math.min(a.min, b.min),
    max: Math.max(a.max, b.max),
    whole: a.whole && b.whole,
  }));
}

/** Signed first at each width, since more tools take it. */
export const INTEGER_DTYPES: readonly ValueDtype[] = ['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64'];

/** The first of the dtypes that holds every integer from `min` to `max`. */
export function narrowestInteger(min: number, max: number, among = INTEGER_DTYPES): ValueDtype | undefined {
  return among.find((dtype) => min >= DTYPES[dtype].min! && max <= DTYPES[dtype].max!);
}
