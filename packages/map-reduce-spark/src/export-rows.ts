// Spark writes Parquet from rows of its own. Each travels as a JSON list of text, which SQL casts back.
import type { FrameData } from '@blockframe/core';
import { BlockframeError, castColumn, columnToArray, DTYPES, makeColumn, quote } from '@blockframe/core/kit';
import type { Column, ValueDtype } from '@blockframe/core/kit';
import { conform } from '@blockframe/map-reduce';
import type { Schema } from '@blockframe/map-reduce';
import { sqlName } from './sql.ts';

/** Spark has no unsigned types and no float16, so those take the next wider. */
const SPARK_TYPES: Readonly<Record<ValueDtype, string>> = {
  int8: 'TINYINT',
  int16: 'SMALLINT',
  int32: 'INT',
  int64: 'BIGINT',
  uint8: 'SMALLINT',
  uint16: 'INT',
  uint32: 'BIGINT',
  float16: 'FLOAT',
  float32: 'FLOAT',
  float64: 'DOUBLE',
  bigint64: 'BIGINT',
  biguint64: 'DECIMAL(20, 0)',
  bool: 'BOOLEAN',
  string: 'STRING',
  datetime: 'TIMESTAMP_NTZ',
  timedelta: 'DOUBLE',
  json: 'STRING',
  object: 'STRING',
};

const columnsOf = ({ columns, labels }: Schema): Schema['columns'] =>
  labels ? [...columns, [labels.name ?? '__index_level_0__', labels.type]] : columns;

function textsOf(column: Column, name: string): (string | null)[] {
  const { kind } = DTYPES[column.dtype];
  const stored = makeColumn({ ...column, dtype: kind === 'json' ? 'string' : column.dtype, custom: null });
  return columnToArray(kind === 'datetime' ? castColumn(stored, 'string') : stored).map((value) => {
    if (kind === 'datetime' && /\.\d{6}0*[1-9]/.test(value as string)) {
      const message = `Column ${quote(name)} holds ${quote(value)}, but Spark keeps only microseconds. Return it as text, or use out in place of clusterOut.`;
      throw new BlockframeError('BAD_DTYPE', message, { column: name });
    }
    return value == null || Number.isNaN(value) ? null : Object.is(value, -0) ? '-0' : String(value);
  });
}

export function* exportRows(block: FrameData, schema: Schema): Generator<Uint8Array> {
  const { data, labels } = conform(block, schema);
  const lists = columnsOf(schema).map(([name], i) => textsOf(data[i] ?? labels.column, name));
  for (let row = 0; row < labels.length; row++) yield Buffer.from(JSON.stringify(lists.map((texts) => texts[row])));
}

/** The typed table, from a query of what `exportRows` made. */
export function typedRows(exported: string, schema: Schema): string {
  const casts = columnsOf(schema).map(
    ([name, { dtype }], i) => `CAST(cells[${i}] AS ${SPARK_TYPES[dtype]}) AS ${sqlName(name)}`,
  );
  const cells = `from_json(string(unbase64(payload)), 'array<string>', map('mode', 'FAILFAST'))`;
  return `SELECT ${casts.join(', ')} FROM (SELECT ${cells} AS cells FROM (${exported}))`;
}
