import { BlockframeError, castColumn, DTYPES, dtypeOf, makeColumn, quote } from '@blockframe/core/kit';
import type { Column, DtypeKind, ValueDtype } from '@blockframe/core/kit';
import { plainKernels } from './loops.ts';

export const NUMBERS: readonly DtypeKind[] = ['float', 'integer', 'bool', 'bigint'];
export const AMOUNTS: readonly DtypeKind[] = [...NUMBERS, 'timedelta'];
export const MEASURES: readonly DtypeKind[] = [...AMOUNTS, 'datetime'];
export const ORDERED: readonly DtypeKind[] = [...MEASURES, 'string'];
export const ANY_KIND: readonly DtypeKind[] = [...ORDERED, 'json', 'object'];

export const kindOf = (column: Column): DtypeKind => DTYPES[column.dtype].kind;

/** Categories and plugins' dtypes have an order, but no arithmetic. */
export function isOfKind(column: Column, kinds: readonly DtypeKind[]): boolean {
  return kinds.includes(kindOf(column)) && (!(column.categorical || column.custom) || kinds.includes('string'));
}

export const columnName = (name: string | null): string => (name === null ? 'The Series' : `Column ${quote(name)}`);

export function checkKind(call: string, column: Column, name: string | null, kinds: readonly DtypeKind[]): void {
  if (isOfKind(column, kinds)) return;
  const wayOut = 'Convert it with astype, or leave it out of a frame with numericOnly: true.';
  const message = `${columnName(name)} has dtype ${dtypeOf(column)}, which has no ${call}. ${wayOut}`;
  throw new BlockframeError('BAD_DTYPE', message, { column: name ?? undefined });
}

/** The dtype of a sum or product. */
export const totalDtype = (kind: DtypeKind): ValueDtype =>
  kind === 'integer' || kind === 'bool' ? 'int64' : kind === 'timedelta' ? kind : 'float64';

/** The dtype of a minimum or maximum across columns. */
export const pickedDtype = (kind: DtypeKind): ValueDtype => (kind === 'bool' ? kind : totalDtype(kind));

/** The dtype of a mean or quantile. */
export const centreDtype = (kind: DtypeKind): ValueDtype =>
  kind === 'datetime' || kind === 'timedelta' ? kind : 'float64';

/** A computed number as a value of `dtype`. */
export function resultValue(result: number, dtype: ValueDtype): unknown {
  if (dtype === 'datetime') return result === result ? new Date(Math.floor(result)) : null;
  return dtype === 'bool' ? result > 0 : result;
}

/** Computed numbers, which are kept, as a column of `dtype`. Integers too large for `int64` make it `float64`. */
export function resultColumn(values: Float64Array, dtype: ValueDtype): Column {
  if (dtype === 'bool' && plainKernels.count(values) === values.length)
    return makeColumn({ dtype, values: new Uint8Array(values) });
  if (DTYPES[dtype].array !== Float64Array) return castColumn(makeColumn({ dtype: 'float64', values }), dtype);
  if (dtype === 'datetime') for (let i = 0; i < values.length; i++) values[i] = Math.floor(values[i]);
  if (dtype === 'int64') {
    let unsafe = 0;
    for (let i = 0; i < values.length; i++) unsafe |= +(Math.abs((values[i] += 0)) > Number.MAX_SAFE_INTEGER);
    if (unsafe) dtype = 'float64';
  }
  return makeColumn({ dtype, values });
}
