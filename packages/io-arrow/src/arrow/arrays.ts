import {
  concatColumns,
  concatValues,
  DTYPES,
  dtypeOfArray,
  gapsColumn,
  makeColumn,
  makeText,
  presenceFromBitmap,
  presentBitmap,
  presentRows,
  sequence,
  spreadColumn,
  takeValues,
  TextBuilder,
  toDictionary,
  unclearedArray,
  viewOf,
} from '@blockframe/core/kit';
import type { Column, Presence, Text, TypedArray, Values } from '@blockframe/core/kit';
import type { DataType, Field, StructType } from '@uwdata/flechette';
import { DateUnit, Precision, Type } from '@uwdata/flechette/src/constants.js';
import { bytesOf, nearestDoubles, unpackFlags, wordsOf } from '../bytes.ts';
import { checkCodes, lookUpCodes } from '../dictionary.ts';
import { joinNumbers } from '../join-numbers.ts';
import { allowsDoubles, interpret, nestedColumn, nestedValues } from '../meaning.ts';
import type { Meaning, Tick } from '../meaning.ts';
import { fixedWidthText } from '../text.ts';

/** The buffers of one of Flechette's batches; which of them it has depends on its type. */
export interface Batch {
  readonly type: DataType;
  readonly length: number;
  readonly nullCount: number;
  readonly validity: Uint8Array;
  readonly values: TypedArray;
  readonly offsets: Int32Array | BigInt64Array;
  readonly sizes: Int32Array | BigInt64Array;
  readonly typeIds: Int8Array;
  readonly data: readonly Uint8Array[];
  readonly children: readonly Batch[];
  readonly dictionary: { readonly data: readonly Batch[] };
}

/** By Arrow's number for the unit. */
export const TICKS: readonly Tick[] = ['s', 'ms', 'us', 'ns'];

const INLINE_VIEW_BYTES = 12;

function meaningOf(type: DataType, extension?: string): Meaning | undefined {
  switch (type.typeId) {
    case Type.Null:
    case Type.Bool:
    case Type.Int:
    case Type.Float:
      return { kind: 'raw' };
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return { kind: extension === 'arrow.json' ? 'json' : 'text' };
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return { kind: extension === 'arrow.uuid' ? 'uuid' : 'binary' };
    case Type.Decimal:
      return { kind: 'decimal', scale: type.scale, littleEndian: true };
    case Type.Date:
      return { kind: 'instant', tick: type.unit === DateUnit.DAY ? 'day' : 'ms' };
    case Type.Timestamp:
      return { kind: 'instant', tick: TICKS[type.unit] };
    case Type.Time:
    case Type.Duration:
      return { kind: 'duration', tick: TICKS[type.unit] };
    default:
      return undefined;
  }
}

function presenceOf({ nullCount, validity, length }: Batch): Presence | null {
  if (!nullCount || !validity?.length) return null;
  if (8 * validity.length < length) throw new Error('a validity bitmap is too short');
  const bitmap = new Int32Array((length + 31) >>> 5);
  bytesOf(bitmap).set(validity.subarray(0, (length + 7) >>> 3));
  if (length & 31) bitmap[bitmap.length - 1] &= ~(-1 << length);
  return presenceFromBitmap(bitmap, length);
}

const asNumbers = (integers: TypedArray): ArrayLike<number> =>
  integers instanceof BigInt64Array || integers instanceof BigUint64Array ? nearestDoubles(integers) : integers;

/** An array's offsets, counted from the first; undefined unless they are in order and fit 31 bits. */
function ownOffsets(offsets: Batch['offsets'], length: number): Int32Array | undefined {
  const words = wordsOf(offsets);
  const wide = offsets.BYTES_PER_ELEMENT >> 3;
  const own = unclearedArray(Int32Array, length + 1);
  const first = words[0];
  let faults = offsets.length - length - 1;
  for (let i = 0, previous = first; i <= length && faults >= 0; i++) {
    const offset = words[i << wide];
    faults = offset | (offset - previous) | (wide && words[2 * i + 1] !== 0 ? -1 : 0);
    own[i] = offset - first;
    previous = offset;
  }
  return faults < 0 ? undefined : own;
}

function offsetText({ offsets, values, length }: Batch, rows: Int32Array | null): Text {
  if (length === 0) return makeText([]);
  const bytes = values as Uint8Array;
  const [first, last] = [Number(offsets[0]), Number(offsets[length])];
  if (!(first >= 0 && last <= bytes.length)) throw new Error('its offsets lie outside its text');
  const own = (!rows || 4 * rows.length > length) && ownOffsets(offsets, length);
  if (own) {
    const whole = makeText([{ bytes: bytes.subarray(first, last), offsets: own }]);
    return rows ? takeValues(whole, rows) : makeText([{ bytes: new Uint8Array(whole.chunks[0].bytes), offsets: own }]);
  }
  const bounds = asNumbers(offsets);
  const builder = new TextBuilder(rows?.length ?? length, Math.max(last - first, 0));
  for (const row of rows ?? sequence(length)) {
    const [start, end] = [bounds[row], bounds[row + 1]];
    if (!(first <= start && start <= end && end <= last)) throw new Error('its offsets are out of order');
    builder.pushBytes(bytes, start, end);
  }
  return builder.finish();
}

function viewText({ values, data, length }: Batch, rows: Int32Array | null): Text {
  const views = values as Uint8Array;
  const view = viewOf(views);
  const count = rows?.length ?? length;
  const builder = new TextBuilder(count, views.length);
  for (let i = 0; i < count; i++) {
    const at = 16 * (rows ? rows[i] : i);
    const size = view.getUint32(at, true);
    const inline = size <= INLINE_VIEW_BYTES;
    const source = inline ? views : data[view.getUint32(at + 8, true)];
    const start = inline ? at + 4 : view.getUint32(at + 12, true);
    if (start + size > source.length) throw new Error('a value lies outside its buffer');
    builder.pushBytes(source, start, start + size);
  }
  return builder.finish();
}

/** The values of the present rows. Numbers may be a view of the file's bytes. */
function entriesIn(batch: Batch, rows: Int32Array | null): Values {
  const { type, length, values } = batch;
  if (type.typeId === Type.Utf8View || type.typeId === Type.BinaryView) return viewText(batch, rows);
  if (batch.offsets) return offsetText(batch, rows);
  let slots: Values;
  if (type.typeId === Type.Bool) slots = unpackFlags(values as Uint8Array, length);
  else if (type.typeId === Type.Decimal || type.typeId === Type.FixedSizeBinary) {
    slots = fixedWidthText(bytesOf(values), type.typeId === Type.Decimal ? type.bitWidth / 8 : type.stride, length);
  } else slots = values.subarray(0, length);
  if (slots.length < length) throw new Error('a buffer of values is too short');
  return rows ? takeValues(slots, rows) : slots;
}

function rawDtype(type: DataType, values: Values): Column['dtype'] {
  if (type.typeId === Type.Bool) return 'bool';
  if (type.typeId === Type.Float && type.precision === Precision.HALF) return 'float16';
  return ArrayBuffer.isView(values) ? dtypeOfArray(values) : 'string';
}

function rawColumn(batch: Batch): Column {
  if (batch.type.typeId === Type.Null) return gapsColumn('float64', batch.length);
  const presence = presenceOf(batch);
  const values = entriesIn(batch, presence && presentRows(presence));
  return makeColumn({ dtype: rawDtype(batch.type, values), values, presence });
}

/** Each row of a list, struct, map, union or run-end array as a JavaScript value. */
function nestedRows(batch: Batch): unknown[] {
  const { type, length } = batch;
  if (type.typeId === Type.Interval) throw new Error('calendar intervals are not supported');
  const fields = (type as { children: Field[] }).children;
  const children = batch.children.map((child, i) =>
    child.children ? nestedRows(child) : nestedValues(arrowColumn([child], fields[i])),
  );
  const [items] = children;
  const [offsets, sizes] = [batch.offsets, batch.sizes].map((integers) => integers && asNumbers(integers));
  let run = 0;
  const rowAt = (row: number): unknown => {
    switch (type.typeId) {
      case Type.Struct:
        return Object.fromEntries(fields.map(({ name }, i) => [name, children[i][row]]));
      case Type.FixedSizeList:
        return items.slice(row * type.stride, (row + 1) * type.stride);
      case Type.Union:
        return children[type.typeIds.indexOf(batch.typeIds[row])][offsets ? offsets[row] : row];
      case Type.RunEndEncoded:
        while ((items[run] as number) <= row) run++;
        return children[1][run];
      case Type.Map: {
        const [key, value] = (fields[0].type as StructType).children.map((field) => field.name);
        const pairs = items.slice(offsets[row], offsets[row + 1]) as Record<string, string>[];
        return Object.fromEntries(pairs.map((pair) => [pair[key], pair[value]]));
      }
      default:
        return items.slice(offsets[row], sizes ? offsets[row] + sizes[row] : offsets[row + 1]);
    }
  };
  const valid = presenceOf(batch) && unpackFlags(batch.validity, length);
  return Array.from({ length }, (_, row) => (valid?.[row] === 0 ? null : rowAt(row)));
}

function codedColumn(batches: readonly Batch[], field: Field): Column {
  const dictionaries = new Map<Batch['dictionary'], Column>();
  const parts = batches.map((batch) => {
    if (!dictionaries.has(batch.dictionary)) {
      dictionaries.set(batch.dictionary, toDictionary(arrowColumn(batch.dictionary.data, field)));
    }
    const { dtype, values, presence } = rawColumn(batch);
    const wide = DTYPES[dtype].kind === 'bigint';
    const codes = wide ? Int32Array.from(asNumbers(values as TypedArray)) : (values as Int32Array);
    const dictionary = dictionaries.get(batch.dictionary)!;
    checkCodes(codes, dictionary.length);
    return spreadColumn(lookUpCodes(dictionary, codes), presence);
  });
  return makeColumn({ ...concatColumns(parts), categorical: true });
}

/** Floats that are mostly present go straight to a dense column, with NaN in their gaps. */
function denseFloats(batches: readonly Batch[]): Column | undefined {
  const [{ type }] = batches;
  if (type.typeId !== Type.Float || type.precision === Precision.HALF) return undefined;
  if (batches.some(({ values, length }) => values.length !== length)) return undefined;
  if (batches.reduce((lead, { length, nullCount }) => lead + length - 2 * nullCount, 0) <= 0) return undefined;
  const values = concatValues(batches.map((batch) => batch.values)) as Float32Array | Float64Array;
  let start = 0;
  for (const batch of batches) {
    const presence = presenceOf(batch);
    if (presence) markGaps(values.subarray(start, start + batch.length), presentBitmap(presence));
    start += batch.length;
  }
  return makeColumn({ dtype: dtypeOfArray(values), values });
}

function markGaps(values: Float32Array | Float64Array, bitmap: Int32Array): void {
  for (let w = 0; w < bitmap.length; w++) {
    for (let gaps = ~bitmap[w]; gaps !== 0; gaps &= gaps - 1) {
      const row = 32 * w + 31 - Math.clz32(gaps & -gaps);
      if (row < values.length) values[row] = NaN;
    }
  }
}

/** One column from its arrays in one or more batches. It shares no memory with the file. `exact` keeps bigints. */
export function arrowColumn(batches: readonly Batch[], field: Field, exact: boolean = true): Column {
  const { type } = batches[0];
  if (type.typeId === Type.Dictionary) return codedColumn(batches, field);
  const meaning = meaningOf(type, field.metadata?.get('ARROW:extension:name'));
  if (!meaning) return nestedColumn(batches.flatMap(nestedRows));
  const floats = denseFloats(batches);
  if (floats) return floats;
  const pieces = batches.map(rawColumn);
  // Full arrays of numbers are still views of the file.
  const full = pieces.every(({ values, presence }) => !presence && ArrayBuffer.isView(values));
  return interpret(full ? joinNumbers(pieces, allowsDoubles(meaning, exact)) : concatColumns(pieces), meaning);
}
