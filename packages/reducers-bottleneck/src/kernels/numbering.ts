import { HASH_SEED, layoutOf, sampleBounds, seldomRepeats, suitsTable, takeValues } from '@blockframe/core/kit';
import type { Column, Distinct, NumberArray, Text } from '@blockframe/core/kit';
import { homeOf } from './allocator.ts';
import { loadDoubles } from './chunks.ts';
import { AREA, DATA, KEPT_AT, scratchMachine, startScratch } from './module.ts';
import type { Scratch } from './module.ts';
import { sort } from './sorting.ts';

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

function numberIntegers(numbers: NumberArray): Int16Array | undefined {
  // The table is centred on a sample, so no pass is spent on the bounds.
  const [min, max] = sampleBounds(numbers);
  if (!Number.isInteger(min) || max - min >= GAP_SLOT || Math.abs(min) > 2 ** 50) return undefined;
  const least = Math.ceil((min + max - GAP_SLOT) / 2);
  const machine = startNumbering(GAP_SLOT);
  if (!machine) return undefined;
  const { doubles, exports } = machine;
  new Int16Array(doubles.buffer, TABLE)[GAP_SLOT] = -1;
  const ids = new Int16Array(numbers.length);
  const home = numbers instanceof Float64Array ? homeOf(numbers) : undefined;
  const slots = new Int16Array((home ?? machine).doubles.buffer, SLOTS, INTEGER_CHUNK_LENGTH);
  const chunkIds = new Int16Array(doubles.buffer, SLOTS, INTEGER_CHUNK_LENGTH);
  for (let start = 0; start < ids.length; start += INTEGER_CHUNK_LENGTH) {
    const length = Math.min(INTEGER_CHUNK_LENGTH, ids.length - start);
    if (home && length === INTEGER_CHUNK_LENGTH) {
      if (!home.exports.findSlots(numbers.byteOffset + 8 * start, length, least, SLOTS)) return undefined;
      chunkIds.set(slots);
    } else {
      loadDoubles(numbers.subarray(start, start + length), VALUES, machine);
      doubles.fill(NaN, VALUES / 8 + length, VALUES / 8 + length + 3);
      if (!exports.findSlots(VALUES, length, least, SLOTS)) return undefined;
    }
    if (!exports.numberSlots(SLOTS, length, start)) return undefined;
    ids.set(chunkIds.subarray(0, length), start);
  }
  return ids;
}

function numberText({ chunks, starts, length }: Text): Int16Array | undefined {
  const machine = startNumbering(1 << 17);
  if (!machine) return undefined;
  const { buffer } = machine.doubles;
  const [text, bounds] = [new Uint8Array(buffer, VALUES), new Int32Array(buffer, OFFSETS)];
  const ids = new Int16Array(length);
  for (const [chunk, { bytes, offsets }] of chunks.entries()) {
    for (let from = 0, to; from < offsets.length - 1; from = to) {
      to = Math.min(from + TEXT_CHUNK_LENGTH, offsets.length - 1);
      while (offsets[to] - offsets[from] > CHUNK_BYTES) to = (from + to) >>> 1;
      if (to === from) return undefined;
      text.set(bytes.subarray(offsets[from], offsets[to]));
      bounds.set(offsets.subarray(from, to + 1));
      const row = starts[chunk] + from;
      if (!machine.exports.numberText(VALUES - offsets[from], OFFSETS, to - from, HASH_SEED, row, IDS))
        return undefined;
      ids.set(new Int16Array(buffer, IDS, to - from), row);
    }
  }
  return ids;
}

/**
 * Gives each row its distance from the first row with its key, which for most is the 0 that it has, and a gap -1.
 * Moves those first rows to the start of `order`, and returns how many there are.
 */
function markRepeats(keys: Float64Array, order: Int32Array, distances: Int32Array): number {
  let count = 0;
  for (let i = 0; i < keys.length; i++) {
    const row = order[i];
    if (i > 0 && keys[i] === keys[i - 1]) distances[row] = row - order[count - 1];
    else if (keys[i] === keys[i]) order[count++] = row;
    else distances[row] = -1;
  }
  return count;
}

/** Turns the distances into ids, in place, and fills `firsts`. */
function resolveRepeats(ids: Int32Array, firsts: Int32Array): Int32Array {
  for (let row = 0, next = 0; row < ids.length; row++) {
    if (ids[row] === 0) firsts[(ids[row] = next++)] = row;
    else if (ids[row] > 0) ids[row] = ids[row - ids[row]];
  }
  return firsts;
}

/** Numbers by sorting, which goes through memory in order where a large hash table would miss the cache each time. */
function numberBySorting(numbers: NumberArray): Distinct | undefined {
  const sorted = sort(numbers);
  if (!sorted) return undefined;
  const { keys, order } = sorted;
  const ids = new Int32Array(keys.length);
  const count = markRepeats(keys, order, ids);
  const firsts = resolveRepeats(ids, new Int32Array(count));
  let byKey = count === ids.length ? order : undefined;
  return {
    ids,
    firsts,
    get order() {
      return (byKey ??= takeValues(ids, order.subarray(0, count)));
    },
  };
}

/** The plain loops' tables win while they fit the cache, for whole numbers that lie close, and for a heavy skew. */
function sortingBeatsTables(numbers: NumberArray): boolean {
  if (numbers.length < 1 << 18) return false;
  const step = numbers.length >>> 7;
  const sample = Float64Array.from({ length: 128 }, (_, i) => numbers[i * step])
    .filter(Number.isFinite)
    .sort();
  const span = sample[sample.length - 1] - sample[0];
  const middleSpan = sample[(3 * sample.length) >> 2] - sample[sample.length >> 2];
  return 256 * middleSpan > span && !(Number.isInteger(sample[0]) && suitsTable(span, numbers.length));
}

function numberFew(column: Column): Distinct | undefined {
  const { values } = column;
  const shortIds = layoutOf(column) === 'text' ? numberText(values as Text) : numberIntegers(values as NumberArray);
  if (!shortIds) return undefined;
  const words = new Int32Array(numberer!.doubles.buffer);
  let ids: Int32Array | undefined;
  return {
    get ids() {
      return (ids ??= new Int32Array(shortIds));
    },
    firsts: words.slice(FIRSTS / 4, FIRSTS / 4 + words[0]),
    shortIds,
  };
}

/** Numbers few keys of text or of whole numbers with 16-bit ids, and numbers that seldom repeat by sorting. */
export function distinct(column: Column, needed?: 'shortIds' | 'order'): Distinct | undefined {
  const layout = layoutOf(column);
  if (column.length < SHORTEST || (layout !== 'text' && layout !== 'numbers')) return undefined;
  const few = needed === 'order' ? undefined : numberFew(column);
  if (few || needed === 'shortIds' || layout === 'text' || !seldomRepeats(column)) return few;
  const numbers = column.values as NumberArray;
  return needed === 'order' || sortingBeatsTables(numbers) ? numberBySorting(numbers) : undefined;
}
