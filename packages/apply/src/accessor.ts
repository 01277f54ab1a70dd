import type { SeriesData } from '@blockframe/core';
import { BlockframeError, countPresent, dtypeOf, gapsColumn, quote } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';

/** The column behind an accessor. Gaps alone have no dtype to speak of, so they pass as any. */
export function accessedColumn(
  { column, name }: SeriesData,
  accessor: string,
  dtype: 'string' | 'datetime',
  wayOut: string,
): Column {
  if (column.dtype === dtype && !column.custom) return column;
  if (countPresent(column) === 0) return gapsColumn(dtype, column.length);
  const what = name === null ? 'the Series' : `column ${quote(name)}`;
  const message = `${accessor} needs the dtype ${dtype}, but ${what} is ${dtypeOf(column)}. Convert it with ${wayOut}.`;
  throw new BlockframeError('BAD_DTYPE', message, { column: name ?? undefined });
}
