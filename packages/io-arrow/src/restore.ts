import {
  columnLabels,
  DTYPES,
  labelsColumn,
  makeColumn,
  makeFrame,
  quote,
  rangeLabels,
  toDense,
  toDictionary,
  toSparse,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { Column, Labels, Text } from '@blockframe/core/kit';
import type { AnyEngine, Frame, OpenSchema } from '@blockframe/core';
import type { Field } from './layout.ts';
import { narrowBigints } from './meaning.ts';
import { decodeLayout } from './metadata.ts';
import type { Metadata } from './metadata.ts';
import { decodePandasIndex } from './pandas-metadata.ts';
import type { SavedIndex } from './pandas-metadata.ts';
import type { Reading } from './reading.ts';
import { asJsonIfValid, checkJson } from './text.ts';

/** A file of either format whose schema has been read. */
export interface OpenFile {
  readonly names: readonly string[];
  readonly rows: number;
  readonly metadata: Metadata;
  /** Whether we wrote these very bytes. Other tools copy metadata along, whatever they did to the values. */
  readonly ours: boolean;
  /** The size that the file states for a column once decompressed. */
  sizeOf(position: number): number;
  /** `saved` is how we wrote the column, which spares a reader from undoing its dictionary. */
  read(position: number, saved: Field | undefined): Column;
}

/** The dtype that a field is read as, where that is not its own. */
function readAs({ dtype, unit }: Field): string {
  if (dtype === 'timedelta' && !unit) return 'float64';
  return dtype === 'json' ? 'string' : dtype;
}

function restoreOurs(engine: AnyEngine, reading: Reading, read: Column, field: Field): Column {
  const column = field.dtype === 'int64' ? narrowBigints(read) : read;
  if (column.dtype !== readAs(field)) throw new Error('its type differs from the one recorded for it');
  const custom = field.custom === undefined ? null : engine.registry.dtypes.get(field.custom);
  if (custom === undefined || (custom && custom.base !== field.dtype)) {
    const problem = `has the dtype ${quote(field.custom)} in column ${quote(field.name)}. Add the plugin that provides it, or leave the column out with the columns option.`;
    throw reading.error('UNKNOWN_DTYPE', problem, field.name);
  }
  const store = field.dictionary ? toDictionary : field.sparse ? toSparse : toDense;
  const stored = store(field.dictionary ? column : withoutDictionary(column));
  if (field.dtype === 'json' && !reading.trusted) checkJson(stored.values as Text);
  return makeColumn({
    ...stored,
    dtype: field.dtype,
    custom,
    categorical: field.category === true,
  });
}

function restoreForeign(read: Column, stale: Field | undefined): Column {
  const column = narrowBigints(read);
  if (stale?.dtype === 'json' && column.dtype === 'string') return asJsonIfValid(column);
  const mostlyFull = column.presence && 2 * column.presence.count > column.length;
  return mostlyFull && !column.codes && DTYPES[column.dtype].array ? toDense(column) : column;
}

function rangeOf({ name, start, step = 1 }: SavedIndex, rows: number): Labels {
  if (step === 1) return rangeLabels(rows, start, name);
  const steps = labelsColumn(rangeLabels(rows)).values as Float64Array;
  return columnLabels(makeColumn({ dtype: 'int64', values: steps.map((row) => start + row * step) }), name);
}

/** The frame in a file, with what our metadata or that of pandas adds to the file's own types. */
export function restoreFrame<P>(engine: AnyEngine<P>, reading: Reading, file: OpenFile): Frame<OpenSchema, P> {
  const layout = decodeLayout(file.metadata, reading.subject);
  if (file.ours && !layout) throw new Error('its blockframe metadata is damaged');
  const fields = new Map(layout?.columns.map((field) => [field.name, field]));
  const saved = file.ours ? layout!.labels : decodePandasIndex(file.metadata, file.names, file.rows);
  const index = saved ?? { name: null, start: 0 };
  const names = reading.columns ?? file.names.filter((name) => name !== index.field);
  const positions = new Map(file.names.map((name, position) => [name, position]));
  const wanted = index.field === undefined ? names : [...names, index.field];
  for (const name of wanted) {
    if (positions.has(name)) continue;
    const some = file.names.slice(0, 10).map(quote).join(', ');
    throw reading.error('UNKNOWN_COLUMN', `has no column ${quote(name)}. Its first columns are ${some}.`, name);
  }
  reading.expect(wanted.reduce((size, name) => size + file.sizeOf(positions.get(name)!), 0));
  const data = wanted.map((name) =>
    reading.attempt(() => {
      const field = fields.get(name);
      const column = file.read(positions.get(name)!, file.ours ? field : undefined);
      if (column.length !== file.rows) throw new Error(`it has ${column.length} of ${file.rows} rows`);
      return file.ours && field ? restoreOurs(engine, reading, column, field) : restoreForeign(column, field);
    }, name),
  );
  const labels = index.field === undefined ? rangeOf(index, file.rows) : columnLabels(data.pop()!, index.name);
  return makeFrame<OpenSchema, P>(engine, names, data, labels);
}
