import type { EngineCore, FrameData } from '@blockframe/core';
import {
  BlockframeError,
  compactDictionary,
  isText,
  isTypedArray,
  lookUp,
  makeColumn,
  makeFrame,
  makeText,
  quote,
} from '@blockframe/core/kit';
import type { Column, Labels, TextChunk, TypedArray, Values } from '@blockframe/core/kit';

type PackedColumn = Omit<Column, 'custom'> & { readonly custom: string | null };

/** A frame as data for a structured clone or `v8.serialize`, with no bytes but its own. */
export interface PackedFrame {
  readonly columns: readonly string[];
  readonly data: readonly PackedColumn[];
  readonly labels: Omit<Labels, 'column'> & { readonly column: PackedColumn | null };
}

/** A structured clone copies the whole buffer behind a view. */
function trim<A extends TypedArray | null>(array: A): A {
  if (array === null || array.byteLength === array.buffer.byteLength) return array;
  return Uint8Array.prototype.slice.call(array) as A;
}

function trimChunk({ bytes, offsets }: TextChunk): TextChunk {
  const [first] = offsets;
  return {
    bytes: trim(bytes.subarray(first, offsets.at(-1))),
    offsets: first === 0 ? trim(offsets) : offsets.map((offset) => offset - first),
  };
}

/** Says what a structured clone of `value` would refuse, or would silently turn into a plain object. */
function uncloneablePart(value: unknown, seen: Set<unknown>): string | undefined {
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || seen.has(value)) return undefined;
  seen.add(value);
  const kind: string = Object.getPrototypeOf(value)?.constructor?.name ?? 'Object';
  if (!['Object', 'Array', 'Map', 'Set', 'Date', 'RegExp', 'ArrayBuffer'].includes(kind))
    return `an instance of ${quote(kind)}`;
  for (const item of kind === 'Map' || kind === 'Set' ? (value as Set<unknown>) : Object.values(value)) {
    const part = uncloneablePart(item, seen);
    if (part) return part;
  }
  return undefined;
}

/**
 * Refuses a value that would not reach another thread as it is. `what` starts the message.
 * @example checkCloneable('params', params)
 */
export function checkCloneable(what: string, value: unknown): void {
  const part = uncloneablePart(value, new Set());
  if (!part) return;
  const message = `${what} holds ${part}, which cannot travel to another thread. Use plain data, or run the job inline.`;
  throw new BlockframeError('NOT_CLONEABLE', message);
}

function trimValues(values: Values, name: string | null): Values {
  if (isTypedArray(values)) return trim(values);
  if (isText(values)) return makeText(values.chunks.map(trimChunk));
  checkCloneable(name === null ? 'The index' : `Column ${quote(name)}`, values);
  return values;
}

function packColumn(source: Column, name: string | null): PackedColumn {
  const column = compactDictionary(source);
  const { presence } = column;
  return {
    ...column,
    values: trimValues(column.values, name),
    codes: trim(column.codes),
    presence: presence && { ...presence, rows: trim(presence.rows), bitmap: trim(presence.bitmap) },
    custom: column.custom?.name ?? null,
  };
}

/**
 * A frame in a form that can be posted to a worker or serialised.
 * @example worker.postMessage(packFrame(block))
 */
export function packFrame({ columns, data, labels }: FrameData): PackedFrame {
  return {
    columns,
    data: data.map((column, i) => packColumn(column, columns[i])),
    labels: { ...labels, column: labels.column && packColumn(labels.column, null) },
  };
}

/**
 * A packed frame as one of `engine`. Nothing is copied.
 * @example unpackFrame(engine, event.data)
 */
export function unpackFrame(engine: EngineCore, { columns, data, labels }: PackedFrame): FrameData {
  const unpack = (column: PackedColumn): Column =>
    makeColumn({ ...column, custom: column.custom === null ? null : lookUp(engine.registry, 'dtypes', column.custom) });
  return makeFrame(engine, columns, data.map(unpack), { ...labels, column: labels.column && unpack(labels.column) });
}
