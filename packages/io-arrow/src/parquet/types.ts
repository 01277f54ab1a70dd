import type { ValueDtype } from '@blockframe/core/kit';
import type { SchemaElement } from 'hyparquet/src/types.js';
import type { Meaning, Tick } from '../meaning.ts';

const TICKS: Readonly<Record<string, Tick>> = { MILLIS: 'ms', MICROS: 'us', NANOS: 'ns' };

/** A logical type, under the name of the older annotation where the two say the same. */
function annotationOf({ logical_type: logical, converted_type: converted }: SchemaElement): string {
  if (logical?.type === 'INTEGER') return `${logical.isSigned ? '' : 'U'}INT_${logical.bitWidth}`;
  if (logical?.type === 'TIMESTAMP' || logical?.type === 'TIME') return `${logical.type}_${logical.unit}`;
  return logical?.type ?? converted ?? '';
}

export function meaningOf(element: SchemaElement): Meaning {
  const { type, logical_type: logical } = element;
  const [name, detail] = annotationOf(element).split('_');
  if (name === 'DECIMAL')
    return { kind: 'decimal', scale: logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0) };
  if (name === 'INTERVAL') throw new Error('calendar intervals are not supported');
  if (type === 'INT96') return { kind: 'int96' };
  if (type === 'BYTE_ARRAY' || type === 'FIXED_LEN_BYTE_ARRAY') {
    if (name === 'STRING' || name === 'UTF8' || name === 'ENUM') return { kind: 'text' };
    return { kind: name === 'JSON' ? 'json' : name === 'UUID' ? 'uuid' : name === 'FLOAT16' ? 'half' : 'binary' };
  }
  if (name === 'DATE') return { kind: 'instant', tick: 'day' };
  if (name === 'TIMESTAMP' || name === 'TIME')
    return { kind: name === 'TIME' ? 'duration' : 'instant', tick: TICKS[detail] };
  if (name === 'UINT' && detail === '64') return { kind: 'integer', dtype: 'biguint64' };
  if (name !== 'UINT' && (name !== 'INT' || Number(detail) >= 32)) return { kind: 'raw' };
  return { kind: 'integer', dtype: `${name.toLowerCase()}${detail}` as ValueDtype };
}
