import { gatherInto, makeColumn, typeOfArray, unclearedArray } from '@blockframe/core/kit';
import type { BigIntArray, Column, TypedArray } from '@blockframe/core/kit';
import { fromInt64 } from './bytes.ts';

/** Spells out each piece's codes, if it has any, straight into the result. */
function joinInto(joined: TypedArray, pieces: readonly Column[]): TypedArray {
  let at = 0;
  for (const { values, codes, length } of pieces) {
    if (codes) gatherInto(joined.subarray(at, at + length), values as TypedArray, codes);
    else joined.set(values as never, at);
    at += length;
  }
  return joined;
}

/** Pieces of 64-bit integers as one `int64` column, or undefined unless all are safe. None may be sparse. */
export function joinAsDoubles(pieces: readonly Column[], length: number): Column | undefined {
  const values = unclearedArray(Float64Array, length);
  let at = 0;
  for (const piece of pieces) {
    const { codes } = piece;
    const rows = values.subarray(at, (at += piece.length));
    const doubles = codes ? unclearedArray(Float64Array, piece.values.length) : rows;
    if (!fromInt64(piece.values as BigIntArray, doubles)) return undefined;
    if (codes) gatherInto(rows, doubles, codes);
  }
  return makeColumn({ dtype: 'int64', values });
}

/**
 * Pieces of one machine type, none sparse, as a dense column in memory of its own: each value is written once.
 * With `narrow`, 64-bit integers become `int64` if all are safe.
 */
export function joinNumbers(pieces: readonly Column[], narrow: boolean): Column {
  const [{ dtype, values }] = pieces;
  const length = pieces.reduce((total, piece) => total + piece.length, 0);
  const narrowed = narrow && dtype.startsWith('big') && joinAsDoubles(pieces, length);
  if (narrowed) return narrowed;
  return makeColumn({ dtype, values: joinInto(unclearedArray(typeOfArray(values as TypedArray), length), pieces) });
}
