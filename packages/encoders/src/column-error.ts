import type { SeriesData } from '@blockframe/core';
import { BlockframeError, cellName, quote } from '@blockframe/core/kit';

/** An error about a column, or about one of its rows. */
export function columnError(
  code: string,
  { name }: Pick<SeriesData, 'name'>,
  reason: string,
  row?: number,
): BlockframeError {
  const place = row === undefined ? `Column ${quote(name)}` : cellName(name, row);
  return new BlockframeError(code, `${place}: ${reason}.`, { column: name ?? undefined, row });
}
