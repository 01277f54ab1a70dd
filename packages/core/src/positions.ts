import { perArrayType } from './codegen.ts';
import { dtypeOf } from './column/column.ts';
import { toNumbers } from './column/read.ts';
import { rowsOfMask } from './column/mask.ts';
import { isTypedArray } from './dtypes.ts';
import { isSeries } from './engine/make.ts';
import { BlockframeError, quote } from './errors.ts';
import { checkAligned, checkLength } from './labels.ts';
import type { Labels } from './labels.ts';
import { checkInteger } from './options.ts';
import { columnFromValues } from './column/build.ts';
import { countPresent } from './column/gaps.ts';
import type { SeriesData } from './types.ts';

/** One boolean a row. A gap counts as false. */
export type Mask = SeriesData<boolean> | readonly (boolean | null | undefined)[];
export type PositionList = ArrayLike<number> | SeriesData<number>;

/** A position counted from the start; a negative one counts from the end. */
export function resolvePosition(position: number, length: number): number {
  if (Number.isInteger(position) && position >= -length && position < length) {
    return position < 0 ? position + length : position;
  }
  throw new BlockframeError('OUT_OF_RANGE', `There is no position ${quote(position)} among ${length} rows.`);
}

/** Fills `rows` as `resolvePosition` would, and returns the place of the first bad position, or -1. */
const resolveInto = /* @__PURE__ */ perArrayType(
  (rows: Int32Array, list: ArrayLike<number>, length: number): number => {
    for (let i = 0; i < rows.length; i++) {
      const position = list[i];
      if (typeof position !== 'number' || (position | 0) !== position || position >= length || position < -length)
        return i;
      rows[i] = position < 0 ? position + length : position;
    }
    return -1;
  },
);

export function resolvePositions(positions: PositionList, length: number): Int32Array {
  if (!isSeries(positions) && !Array.isArray(positions) && !isTypedArray(positions)) {
    throw new BlockframeError('BAD_INPUT', `take needs a list of positions, not ${quote(positions)}.`);
  }
  const list = isSeries(positions) ? toNumbers(positions.column) : (positions as ArrayLike<number>);
  const rows = new Int32Array(list.length);
  const bad = resolveInto(rows, list, length);
  if (bad >= 0) resolvePosition(list[bad], length);
  return rows;
}

/** Bounds as `Array.prototype.slice` reads them. */
export function resolveBounds(start: number, end: number, length: number): [number, number] {
  const clamp = (bound: number): number => {
    if (Math.abs(bound) !== Infinity) checkInteger('A number of rows', bound);
    return bound < 0 ? Math.max(length + bound, 0) : Math.min(bound, length) + 0;
  };
  return [clamp(start), Math.max(clamp(start), clamp(end))];
}

/** A mask as 0s and 1s. It may be a column's own array: do not change it. */
export function resolveMask(mask: Mask, labels: Labels): Uint8Array {
  if (isSeries(mask)) checkAligned('The mask', mask.labels, labels);
  else if (Array.isArray(mask)) checkLength('The mask', mask.length, labels.length);
  else throw new BlockframeError('BAD_INPUT', `A mask is a Series or an array of booleans, not ${quote(mask)}.`);
  const column = isSeries(mask) ? mask.column : columnFromValues(mask);
  if (column.dtype !== 'bool') {
    if (countPresent(column) === 0) return new Uint8Array(column.length);
    throw new BlockframeError('BAD_DTYPE', `A mask must be bool, not ${dtypeOf(column)}. Compare it with something.`);
  }
  const numbers = toNumbers(column);
  return numbers instanceof Uint8Array ? numbers : new Uint8Array(numbers);
}

export const maskedRows = (mask: Mask, labels: Labels): Int32Array => rowsOfMask(resolveMask(mask, labels));
