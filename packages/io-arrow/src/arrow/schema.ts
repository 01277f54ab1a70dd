// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- ambient modules cannot be imported
/// <reference path="../libraries.d.ts" />
import { DTYPES } from '@blockframe/core/kit';
import type { DataType, Schema } from '@uwdata/flechette';
import { MessageHeader, TimeUnit } from '@uwdata/flechette/src/constants.js';
import * as types from '@uwdata/flechette/src/data-types.js';
import { Builder } from '@uwdata/flechette/src/encode/builder.js';
import { writeMessage } from '@uwdata/flechette/src/encode/message.js';
import { encodeSchema } from '@uwdata/flechette/src/encode/schema.js';
import type { Field, Layout } from '../layout.ts';
import { encodeLayout, METADATA_KEY } from '../metadata.ts';
import { PANDAS_KEY } from '../pandas-metadata.ts';

const TIME_UNITS = { ms: TimeUnit.MILLISECOND, us: TimeUnit.MICROSECOND, ns: TimeUnit.NANOSECOND };

function valueType({ dtype, unit }: Field): DataType {
  const { kind, array, min } = DTYPES[dtype];
  if (kind === 'integer' || kind === 'bigint') return types.int((8 * array!.BYTES_PER_ELEMENT) as 8, min! < 0);
  if (kind === 'float') return types[dtype as 'float64']();
  if (kind === 'datetime') return types.timestamp(TIME_UNITS[unit!], 'UTC');
  if (kind === 'timedelta') return unit ? types.duration(TIME_UNITS[unit]) : types.float64();
  return kind === 'bool' ? types.bool() : types.utf8();
}

/** A field that `isCoded` is an Arrow dictionary, whose id is the field's position. */
export function arrowSchema(layout: Layout, isCoded: (field: Field) => boolean, pandas?: string): Schema {
  const fields = layout.columns.map((field, id) => {
    const type = valueType(field);
    return types.field(field.name, isCoded(field) ? types.dictionary(type, types.int32(), false, id) : type);
  });
  const metadata = new Map([[METADATA_KEY, encodeLayout(layout)]]);
  return { fields, metadata: pandas ? metadata.set(PANDAS_KEY, pandas) : metadata };
}

/** Flechette's message builder, which adds each piece of its output to `pieces`. */
export function builderInto(pieces: Uint8Array[]): Builder {
  return new Builder({
    write: (bytes) => void pieces.push(bytes),
    pad: (count) => void pieces.push(new Uint8Array(count)),
    finish: () => null,
  });
}

export function writeSchema(builder: Builder, schema: Schema): void {
  writeMessage(builder, MessageHeader.Schema, encodeSchema(builder, schema), 0);
}
