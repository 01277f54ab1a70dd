import { DTYPES } from '@blockframe/core/kit';
import type { Field, Layout } from './layout.ts';
import { jsonAt } from './metadata.ts';
import type { Metadata } from './metadata.ts';

export const PANDAS_KEY = 'pandas';

interface PandasRange {
  readonly kind: 'range';
  readonly name: string | number | null;
  readonly start: number;
  readonly stop: number;
  readonly step: number;
}

interface PandasColumn {
  readonly name: string | number | null;
  readonly field_name: string;
  readonly pandas_type: string;
  readonly numpy_type: string;
  readonly metadata: object | null;
}

interface PandasMetadata {
  readonly index_columns: readonly (string | PandasRange)[];
  readonly columns: readonly PandasColumn[];
}

/** The logical type, the dtype and the details. A capital letter names the dtype that can hold gaps. */
function pandasTypes({ dtype, unit, gaps }: Field): [string, string, object?] {
  const { kind } = DTYPES[dtype];
  if (kind === 'string' || kind === 'json') return ['unicode', 'object'];
  if (kind === 'datetime') return ['datetimetz', `datetime64[${unit}]`, { timezone: 'UTC' }];
  if (kind === 'timedelta') return unit ? ['timedelta', `timedelta64[${unit}]`] : ['float64', 'float64'];
  if (kind === 'bool') return ['bool', gaps ? 'boolean' : 'bool'];
  const name = dtype.replace('big', '');
  return [name, gaps ? name.replace('uint', 'UInt').replace('int', 'Int') : name];
}

/** What pandas needs to restore the index and its nullable dtypes. `rows` is undefined while more may come. */
export function encodePandasMetadata(
  { columns, labels }: Layout,
  rows: number | undefined,
  isCategorical: (field: Field) => boolean,
): string {
  const { name, start, field } = labels;
  const range: PandasRange[] = rows === undefined ? [] : [{ kind: 'range', name, start, stop: start + rows, step: 1 }];
  const described = columns.map((column): PandasColumn => {
    const [logical, dtype, details] = isCategorical(column)
      ? ['categorical', 'int32', { ordered: false }]
      : pandasTypes(column);
    return {
      name: column.name === field ? name : column.name,
      field_name: column.name,
      pandas_type: logical,
      numpy_type: dtype,
      metadata: details ?? null,
    };
  });
  return JSON.stringify({
    index_columns: field === undefined ? range : [field],
    column_indexes: [],
    columns: described,
  });
}

export interface SavedIndex {
  readonly name: string | null;
  readonly start: number;
  readonly step?: number;
  readonly field?: string;
}

const nameOf = (name: PandasColumn['name'] | undefined): string | null => (name == null ? null : String(name));

/** The index that pandas saved, if it has one level and still suits the file. */
export function decodePandasIndex(metadata: Metadata, fields: readonly string[], rows: number): SavedIndex | undefined {
  const saved = jsonAt<PandasMetadata>(metadata, PANDAS_KEY);
  if (saved?.index_columns?.length !== 1 || !Array.isArray(saved.columns)) return undefined;
  const index = saved.index_columns[0];
  if (typeof index === 'string') {
    const { name } = (saved.columns as PandasColumn[]).find((column) => column?.field_name === index) ?? {};
    return fields.includes(index)
      ? { name: name === '__index_level_0__' ? null : nameOf(name), start: 0, field: index }
      : undefined;
  }
  if (index?.kind !== 'range' || ![index.start, index.stop, index.step].every(Number.isSafeInteger)) return undefined;
  const { name, start, stop, step } = index;
  return Math.ceil((stop - start) / step) === rows ? { name: nameOf(name), start, step } : undefined;
}
