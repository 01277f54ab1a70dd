import { gatherInto, halfTable, toNumbers, typeOfArray, valuesOf } from '@blockframe/core/kit';
import type { Codes, Column, NumberArray } from '@blockframe/core/kit';
import { AREA, DATA, GATHER, scratchMachine, typeOf } from './module.ts';

/** Fewer entries than this are decoded into an array of their own. */
const SHORTEST = 1 << 14;

const CHUNK_LENGTH = 16384;
const CODES = DATA + AREA;
const TABLE = DATA + 2 * AREA;

/** `gatherInto` for codes of one or two bytes. */
function gatherOnKernel(into: NumberArray, table: NumberArray, codes: Codes): NumberArray {
  const { run, buffer, views } = scratchMachine()!;
  const type = typeOf(table);
  const chunk = new (typeOfArray(codes))(buffer, CODES, CHUNK_LENGTH);
  new (typeOfArray(table))(buffer, TABLE, table.length).set(table);
  for (let start = 0; start < codes.length; start += CHUNK_LENGTH) {
    const length = Math.min(CHUNK_LENGTH, codes.length - start);
    chunk.set(codes.subarray(start, start + length));
    run(GATHER, type, TABLE, length, 0, codes.BYTES_PER_ELEMENT, CODES, DATA);
    into.set(views[type].subarray(0, length), start);
  }
  return into;
}

let spare: WeakRef<ArrayBuffer> | undefined;

/**
 * The entries of a long dictionary or float16 column, in a buffer that is used again until the collector takes it,
 * since a fresh one costs more than the decoding does.
 */
export function decode(column: Column): NumberArray | undefined {
  const codes = column.codes ?? (column.dtype === 'float16' ? (column.values as Uint16Array) : null);
  if (!codes || codes.length < SHORTEST) return undefined;
  const table = column.codes ? toNumbers(valuesOf(column)) : halfTable();
  const bytes = codes.length * table.BYTES_PER_ELEMENT;
  let buffer = spare?.deref();
  if (!buffer || buffer.byteLength < bytes)
    spare = new WeakRef((buffer = new ArrayBuffer(Math.max(bytes, 2 * (buffer?.byteLength ?? 0)))));
  const gather = codes.BYTES_PER_ELEMENT < 4 && table.length <= 65536 && scratchMachine() ? gatherOnKernel : gatherInto;
  return gather(new (typeOfArray(table))(buffer, 0, codes.length), table, codes);
}
