import {
  distinctOf,
  HASH_SEED,
  idsOf,
  layoutOf,
  sampleBounds,
  suitsTable,
  textWindow,
  unclearedArray,
} from '@blockframe/core/kit';
import type { Column, Distinct, NumberArray, Text } from '@blockframe/core/kit';
import { homeOf } from './allocator.ts';
import { loadDoubles } from './chunks.ts';
import { numberManyPairs } from './many-pairs.ts';
import { AREA, DATA, KEPT_AT, scratchMachine, startScratch } from './module.ts';
import type { Scratch } from './module.ts';
import { numberBySorting } from './sorted-numbering.ts';

/** Fewer rows than this are numbered sooner than the table is cleared. */
const SHORTEST = 2048;
const TEXT_CHUNK_LENGTH = 8192;
const INTEGER_CHUNK_LENGTH = 16384;
/** The most bytes of text in one chunk. */
const CHUNK_BYTES = 1 << 17;

const SLOTS = 8 * KEPT_AT;
const VALUES = DATA + AREA;
const OFFSETS = DATA + 2 * AREA;
const IDS = DATA + 3 * AREA;
// These mirror assembly/reductions/numbering.ts.
const TABLE = 1 << 20;
const FIRSTS = TABLE + (1 << 18);
const MEMORY_BYTES = 5 << 20;
const FREE = -2;
const GAP_SLOT = 65535;

let numberer: Scratch | null | undefined;

/** The machine, with an empty table. */
function startNumbering(slots: number): Scratch | null {
  if (numberer === undefined) numberer = scratchMachine() && startScratch(MEMORY_BYTES);
  if (numberer) {
    numberer.doubles[0] = 0;
    new Int16Array(numberer.doubles.buffer, TABLE, slots).fill(FREE);
  }
  return numberer;
}

/** `findSlots` puts the slots of some rows into `slots`, or returns false if it cannot. */
function numberBySlots(
  rows: number,
  slotCount: number,
  findSlots: (machine: Scratch, slots: Int16Array, start: number, length: number) => unknown,
): Int16Array | undefined {
  const machine = startNumbering(slotCount);
  if (!machine) return undefined;
  const { buffer } = machine.doubles;
  new Int16Array(buffer, TABLE)[GAP_SLOT] = -1;
  const ids = unclearedArray(Int16Array, rows);
  const slots = new Int16Array(buffer, SLOTS, INTEGER_CHUNK_LENGTH);
  for (let start = 0; start < rows; start += INTEGER_CHUNK_LENGTH) {
    const length = Math.min(INTEGER_CHUNK_LENGTH, rows - start);
    if (findSlots(machine, slots, start, length) === false) return undefined;
    slots.fill(GAP_SLOT, length, length + 3);
    if (!machine.exports.numberSlots(SLOTS, length, start)) return undefined;
    ids.set(slots.subarray(0, length), start);
  }
  return ids;
}

function numberIntegers(numbers: NumberArray): Int16Array | undefined {
  // Most codes of a dictionary are slots as they stand.
  if (numbers instanceof Uint8Array || (numbers instanceof Uint16Array && !numbers.includes(GAP_SLOT))) {
    return numberBySlots(numbers.length, 256 ** numbers.BYTES_PER_ELEMENT, (_, slots, start, length) =>
      slots.set(numbers.subarray(start, start + length)),
    );
  }
  // The table is centred on a sample, so no pass is spent on the bounds.
  const [min, max] = sampleBounds(numbers);
  if (!Number.isInteger(min) || max - min >= GAP_SLOT || Math.abs(min) > 2 ** 50) return undefined;
  const least = Math.ceil((min + max - GAP_SLOT) / 2);
  const home = numbers instanceof Float64Array ? homeOf(numbers) : undefined;
  return numberBySlots(numbers.length, GAP_SLOT, (machine, slots, start, length) => {
    if (home && length === INTEGER_CHUNK_LENGTH) {
      const found = home.exports.findSlots(numbers.byteOffset + 8 * start, length, least, SLOTS);
      slots.set(new Int16Array(home.doubles.buffer, SLOTS, length));
      return found !== 0;
    }
    loadDoubles(numbers.subarray(start, start + length), VALUES, machine);
    machine.doubles.fill(NaN, VALUES / 8 + length, VALUES / 8 + length + 3);
    return machine.exports.findSlots(VALUES, length, least, SLOTS) !== 0;
  });
}

function numberText(text: Text): Int16Array | undefined {
  const machine = startNumbering(1 << 17);
  if (!machine) return undefined;
  const { buffer } = machine.doubles;
  const ids = unclearedArray(Int16Array, text.length);
  for (let row = 0; row < text.length;) {
    const { bytes, offsets } = textWindow(text, row, TEXT_CHUNK_LENGTH, CHUNK_BYTES);
    if (bytes.length > CHUNK_BYTES) return undefined;
    new Uint8Array(buffer, VALUES).set(bytes);
    new Int32Array(buffer, OFFSETS).set(offsets);
    const count = offsets.length - 1;
    if (!machine.exports.numberText(VALUES - offsets[0], OFFSETS, count, HASH_SEED, row, IDS)) return undefined;
    ids.set(new Int16Array(buffer, IDS, count), row);
    row += count;
  }
  return ids;
}

/** The ids that the kernel just gave, with the first rows that it noted. */
function withFirsts(ids: Int16Array | undefined): Distinct | undefined {
  if (!ids) return undefined;
  const words = new Int32Array(numberer!.doubles.buffer);
  return distinctOf(ids, words.slice(FIRSTS / 4, FIRSTS / 4 + words[0]));
}

/** Numbers few keys of text or of whole numbers with 16-bit ids, and keys that seldom repeat by sorting. */
export function distinct(column: Column, needed?: 'shortIds' | 'order'): Distinct | undefined {
  const layout = layoutOf(column);
  if (column.length < SHORTEST || (layout !== 'text' && layout !== 'numbers')) return undefined;
  const { values } = column;
  if (needed === 'order') return numberBySorting(column, true);
  const few = withFirsts(layout === 'text' ? numberText(values as Text) : numberIntegers(values as NumberArray));
  return few || needed ? few : numberBySorting(column, false);
}

/** Numbers the pairs of two numberings: with 16-bit ids if each possible pair can have a slot. It leaves a larger table to the plain loop. */
export function pairs(outer: Distinct, inner: Distinct, dropna: boolean): Distinct | undefined {
  const width = inner.firsts.length + 1;
  const slotCount = outer.firsts.length * width;
  const [first, second] = [outer.shortIds, inner.shortIds];
  if (!first || !second || slotCount > GAP_SLOT) {
    return suitsTable(slotCount, idsOf(outer).length) ? undefined : numberManyPairs(outer, inner, dropna);
  }
  return withFirsts(
    numberBySlots(first.length, slotCount, ({ doubles, exports }, slots, start, length) => {
      new Int16Array(doubles.buffer, VALUES).set(first.subarray(start, start + length));
      slots.set(second.subarray(start, start + length));
      exports.pairSlots(VALUES, SLOTS, length, width, +dropna);
    }),
  );
}
