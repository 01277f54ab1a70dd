import { columnFromValues } from '../column/build.ts';
import { castColumn, encodeCustom } from '../column/cast.ts';
import { holdsNaN, makeColumn } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { concatColumns } from '../column/concat.ts';
import { presentMask } from '../column/gaps.ts';
import { presentRows } from '../column/presence.ts';
import { toDoubles } from '../column/read.ts';
import { toDense } from '../column/storage.ts';
import { takeColumn } from '../column/take.ts';
import { scatterInto, sequence } from '../column/values.ts';
import { isNumeric } from '../dtypes.ts';
import type { ColumnKernels } from '../engine/kernels.ts';
import { BlockframeError } from '../errors.ts';
import { columnsEqual } from './comparison.ts';

/** `other` in the dtype of `column` where that changes no value, so that mixing them does not widen. */
function fitTo(column: Column, other: Column): Column {
  if (column.dtype === 'float64' && other.dtype === 'int64') return makeColumn({ ...other, dtype: 'float64' });
  const isoText = column.dtype === 'datetime' && other.dtype === 'string';
  if (!isoText && !(isNumeric(other.dtype) && (isNumeric(column.dtype) || column.dtype === 'timedelta'))) return other;
  try {
    const cast = castColumn(other, column.dtype);
    return isoText || columnsEqual(cast, other) ? cast : other;
  } catch (error) {
    if (error instanceof BlockframeError) return other;
    throw error;
  }
}

/** One JavaScript value as a column of one row, to be combined with `like`. */
export const scalarColumn = (value: unknown, like?: Column): Column =>
  like?.custom ? encodeCustom([value], like.custom, null) : columnFromValues([value]);

function chooseDoubles(own: Float64Array, keep: Uint8Array, others: Float64Array, step: number): Float64Array {
  const values = own.slice();
  for (let i = 0; i < values.length; i++) if (!keep[i]) values[i] = others[i * step];
  return values;
}

/**
 * Keeps the rows where `keep` is 1 and takes the others from `other`, which has one row or as many.
 * The dtype widens only if a new value needs it, and a category stays one.
 */
export function chooseRows(column: Column, keep: Uint8Array, other: Column, kernels?: ColumnKernels): Column {
  if (!keep.includes(0)) return column;
  const { length } = column;
  const step = other.length === 1 ? 0 : 1;
  const fitted = fitTo(column, other);
  if (fitted.dtype === column.dtype && column.values instanceof Float64Array && !column.categorical) {
    const [own, others] = [toDoubles(column), toDoubles(fitted)];
    const values = kernels?.choose(own, keep, others) ?? chooseDoubles(own, keep, others, step);
    return makeColumn({ dtype: column.dtype, values, custom: column.custom });
  }
  const rows = new Int32Array(length);
  for (let i = 0; i < length; i++) rows[i] = keep[i] ? i : length + i * step;
  const chosen = takeColumn(concatColumns([column, fitted]), rows);
  if (column.categorical) return castColumn(chosen, 'category');
  return column.codes || column.presence ? chosen : toDense(chosen);
}

/** Takes each gap's row from `other`, as `chooseRows` does. */
export function fillGaps(column: Column, other: Column, kernels?: ColumnKernels): Column {
  const { presence } = column;
  if (!presence || other.length > 1 || holdsNaN(column))
    return chooseRows(column, presentMask(column, kernels), other, kernels);
  // The one value becomes a last entry, which every absent row takes.
  const { count, length } = presence;
  const entries = concatColumns([makeColumn({ ...column, presence: null }), fitTo(column, other)]);
  const filled = takeColumn(
    entries,
    scatterInto(new Int32Array(length).fill(count), sequence(count), presentRows(presence)),
  );
  return column.categorical ? castColumn(filled, 'category') : filled;
}
