import { concatValues, perArrayType, typeOfArray } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { plainKernels } from '@blockframe/nanops';
import type { Selection } from '@blockframe/nanops';
import { CHUNK_BYTES, countValues, runChunks } from './chunks.ts';
import {
  BELOW_AT,
  COUNT_AT,
  COUNT_VALUES,
  DATA,
  FILTER,
  FILTER_LENGTH,
  KEPT_AT,
  LOWER_AT,
  scratchMachine,
  SELECT,
  SELECT_LENGTH,
  typeOf,
  UPPER_AT,
} from './module.ts';

/** Each fraction costs a pass, so past this many it is cheaper to partition a copy. */
const MOST_FRACTIONS = 16;
/** How far the bounds stand from the wanted rank, in standard errors of the sample. */
const MARGIN = 4;

/** Whether selection takes these values in one go. It then leaves them at `DATA`. */
export const isShort = (values: NumberArray): boolean => values.byteLength <= CHUNK_BYTES;

/** Copies short values to `DATA`, and counts those that are not NaN. */
function loadShort(values: NumberArray, type: number): number {
  const { views, run } = scratchMachine()!;
  views[type].set(values);
  return run(COUNT_VALUES, type, DATA, values.length, 0, 0, 0, 0);
}

function selectShort(values: NumberArray, fractions: readonly number[]): Selection | undefined {
  const { run, doubles } = scratchMachine()!;
  const type = typeOf(values);
  const count = loadShort(values, type);
  if (count === 0) return undefined;
  const neighbours = new Array<number>(2 * fractions.length);
  for (let i = 0; i < fractions.length; i++) {
    const rank = (count - 1) * fractions[i];
    if (!run(SELECT, type, DATA, values.length, 0, Math.floor(rank), count, 0)) return undefined;
    neighbours[2 * i] = doubles[LOWER_AT];
    neighbours[2 * i + 1] = doubles[rank === Math.floor(rank) ? LOWER_AT : UPPER_AT];
  }
  return { count, neighbours };
}

/** One value that is not NaN from each of `sample.length` equal stretches, at a place that no period lines up with. */
const drawSample = /* @__PURE__ */ perArrayType((values: NumberArray, sample: Float64Array): Float64Array => {
  const stretch = values.length / sample.length;
  let taken = 0;
  for (let i = 0; i < sample.length; i++) {
    const value = values[Math.floor((i + (Math.imul(i * i, 0x9e3779b1) >>> 8) / 2 ** 24) * stretch)];
    sample[taken] = value;
    taken += +(value >= -Infinity);
  }
  return sample.subarray(0, taken);
});

const sampleOf = (values: NumberArray): Float64Array =>
  drawSample(values, new Float64Array(Math.min(Math.ceil(values.length ** (2 / 3) / 2), SELECT_LENGTH)));

interface Window {
  readonly count: number;
  readonly below: number;
  readonly inside: number;
  readonly kept: NumberArray;
}

/** Counts the values below `low`, and those from there up to `high`, which it collects if asked to. */
function scanWindow(values: NumberArray, low: number, high: number, expected: number): Window {
  const type = typeOfArray(values);
  let kept = new type(expected);
  let inside = 0;
  const { doubles } = runChunks(
    FILTER,
    values,
    +(expected > 0),
    low,
    high,
    (found, _start, _length, machine) => {
      if (expected > 0 && found > 0) {
        if (inside + found > kept.length) kept = concatValues([kept, new type(inside + found)]) as typeof kept;
        kept.set(new type(machine.buffer, 8 * KEPT_AT, found), inside);
      }
      inside += found;
    },
    (8 * FILTER_LENGTH) / values.BYTES_PER_ELEMENT,
  );
  return { count: doubles[COUNT_AT] >>> 0, below: doubles[BELOW_AT], inside, kept: kept.subarray(0, inside) };
}

/**
 * The neighbours of one rank in one pass: a sample gives two bounds that nearly always enclose it, and only the
 * few values strictly between them are collected. Undefined if the sample misled.
 */
function selectLong(values: NumberArray, sample: Float64Array, q: number): Selection | undefined {
  const { nextUp } = scratchMachine()!.exports;
  const margin = (MARGIN * Math.sqrt(q * (1 - q) * sample.length) + MARGIN) / sample.length;
  const bounds = select(sample, [Math.max(q - margin, 0), Math.min(q + margin, 1)]).neighbours;
  const low = q - margin > 0 ? bounds[0] : -Infinity;
  const high = q + margin < 1 ? bounds[3] : Infinity;
  const { count, below, inside, kept } = scanWindow(
    values,
    nextUp(low),
    high,
    Math.ceil(Math.min(2.5 * margin, 0.1) * values.length),
  );
  if (count === 0 || inside > values.length / 2) return undefined;
  const first = Math.floor((count - 1) * q) - below;
  const second = Math.ceil((count - 1) * q) - below;
  if (first >= 0 && second < inside) {
    const [lower, upper] = select(kept, [shareOf(first, inside)]).neighbours;
    return { count, neighbours: [lower, first === second ? lower : upper] };
  }
  // The rank is among values equal to a bound, if a count with the bounds included says so.
  const closed = scanWindow(values, low, nextUp(high), 0);
  if (first + below < closed.below || second + below >= closed.below + closed.inside) return undefined;
  const [least, , most] = inside > 0 ? select(kept, [0, 1]).neighbours : [];
  const valueAt = (rank: number): number => (rank < 0 ? low : rank >= inside ? high : rank === 0 ? least : most);
  return { count, neighbours: [valueAt(first), valueAt(second)] };
}

export function select(values: NumberArray, fractions: readonly number[]): Selection {
  if (fractions.length === 0 || fractions.length > MOST_FRACTIONS) return plainKernels.select(values, fractions);
  if (isShort(values)) return selectShort(values, fractions) ?? plainKernels.select(values, fractions);
  const sample = sampleOf(values);
  const found = fractions.map((q) => selectLong(values, sample, q) ?? plainKernels.select(values, [q]));
  return { count: found[0].count, neighbours: found.flatMap(({ neighbours }) => neighbours) };
}

/** A fraction whose lower neighbour is the value of this rank, whichever way it is rounded. */
export const shareOf = (rank: number, count: number): number => Math.min((rank + 0.5) / (count - 1), 1);

/** The value that would stand at `rank` in order; Infinity if that is among the gaps. */
export function valueOfRank(values: NumberArray, rank: number): number {
  const { run, doubles } = scratchMachine()!;
  const type = typeOf(values);
  const count = isShort(values) ? loadShort(values, type) : countValues(values);
  if (rank >= count) return Infinity;
  if (isShort(values) && run(SELECT, type, DATA, values.length, 0, rank, count, 0)) return doubles[LOWER_AT];
  return select(values, [shareOf(rank, count)]).neighbours[0];
}
