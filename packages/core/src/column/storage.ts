import { distinctValues } from '../keys/distinct.ts';
import type { NumberArray } from '../dtypes.ts';
import { codesType, holdsNaN, layoutOf, makeColumn, valuesOf } from './column.ts';
import type { Codes, Column, Storage } from './column.ts';
import { HALF_NAN } from './float16.ts';
import { spreadColumn, toSparse } from './gaps.ts';
import { presentRows } from './presence.ts';
import { takeColumn } from './take.ts';
import { spreadInto, takeValues, typeOfArray, unclearedArray } from './values.ts';

/** Positions among `size` values, in the narrowest array that holds them. */
export function narrowCodes(positions: ArrayLike<number>, size: number): Codes {
  const codes = new (codesType(size))(positions.length);
  codes.set(positions);
  return codes;
}

/** The same column without a dictionary. It stays sparse if it was. */
export function withoutDictionary(column: Column): Column {
  if (!column.codes) return column;
  return makeColumn({ ...column, values: takeValues(column.values, column.codes), codes: null, categorical: false });
}

/** A dense column of the entries in row order, which is all that a reduction reads. Floats may hold NaN. */
export const entriesOf = (column: Column): Column => valuesOf(withoutDictionary(column));

/** The same column with a dictionary, its values in order of first appearance and bit for bit. */
export function toDictionary(column: Column): Column {
  if (column.codes) return column;
  const sparse = toSparse(column);
  const { ids, firsts } = distinctValues(valuesOf(sparse), { signedZeros: true });
  return makeColumn({ ...sparse, values: takeValues(sparse.values, firsts), codes: narrowCodes(ids, firsts.length) });
}

/** Whether all of `size` values appear, and first in their own order. The first rows mostly settle that. */
function appearInOrder(codes: Codes, size: number): boolean {
  let seen = 0;
  for (let i = 0; i < codes.length && seen < size && codes[i] <= seen; i++) seen += +(codes[i] === seen);
  return seen === size;
}

/** A dictionary with only the values in use, in order of first appearance. Any other column as it is. */
export function compactDictionary(column: Column): Column {
  if (!column.codes || appearInOrder(column.codes, column.values.length)) return column;
  const { ids, firsts } = distinctValues(makeColumn({ dtype: 'uint32', values: column.codes }));
  const used = takeValues(column.codes, firsts);
  return makeColumn({ ...column, values: takeValues(column.values, used), codes: narrowCodes(ids, used.length) });
}

/** One value a row, where the dtype can mark a gap with NaN. Other dtypes with gaps stay sparse. */
export function toDense(column: Column): Column {
  const plain = column.ones ? makeColumn(column) : withoutDictionary(column);
  if (!plain.presence || !holdsNaN(plain)) return plain;
  const entries = plain.values as NumberArray;
  const gaps = unclearedArray(typeOfArray(entries), plain.length).fill(plain.dtype === 'float16' ? HALF_NAN : NaN);
  return makeColumn({ ...plain, presence: null, values: spreadInto(gaps, entries, plain.presence) });
}

/** The same values and dtype in another storage, as far as the dtype allows. */
export function toStorage(column: Column, storage: Storage): Column {
  if (storage === 'dictionary' || column.categorical) return toDictionary(column);
  return storage === 'sparse' ? toSparse(column) : toDense(column);
}

/**
 * Runs an element-wise operation in any storage: once for each distinct value, and never for an absent row.
 * `operation` gets a dense column, whose floats may hold NaN, and returns a column of the same length.
 * `rowOf` turns one of its positions into the first row with that value, for an error message.
 * @example mapValues(column, (values) => makeColumn({ dtype: 'float64', values: toDoubles(values).map(Math.sqrt) }))
 */
export function mapValues(
  column: Column,
  operation: (values: Column, rowOf: (position: number) => number) => Column,
): Column {
  const source = compactDictionary(column);
  const { codes, presence } = source;
  let result = operation(valuesOf(source), (position) => {
    const entry = codes ? codes.indexOf(position) : position;
    return presence ? presentRows(presence)[entry] : entry;
  });
  if (codes) {
    // Hashing new text costs more than a dictionary saves when there are many values that seldom repeat.
    const repeats = column.categorical || result.length < 1024 + codes.length / 2;
    result = takeColumn(repeats && layoutOf(result) === 'text' ? toDictionary(result) : result, codes);
  }
  return spreadColumn(result, presence);
}
