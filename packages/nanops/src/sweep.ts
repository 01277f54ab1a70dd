import { perArrayType, unclearedArray } from '@blockframe/core/kit';
import type { Column, DtypeKind, GroupIds, NumberArray } from '@blockframe/core/kit';
import type { Accelerator } from './kernels.ts';
import { centredMoments } from './moments.ts';
import type { Moments } from './moments.ts';
import { knownCount, numbersOf } from './sample.ts';
import { interpolate, quantileInPlace } from './selection.ts';
import { countNeeded, needsCount } from './settings.ts';
import type { Interpolation, Settings } from './settings.ts';

/** A smaller group is selected from sooner than it is copied. */
const WORTH_A_KERNEL = 48;

// In these loops group g has slot g + 1. Slot 0 takes dropped rows and NaN, which leaves no branch to mispredict.
// `>= -Infinity` is false for NaN alone; V8 compiles `value === value` to a branch.

const countInto = /* @__PURE__ */ perArrayType((counts: Float64Array, values: NumberArray, ids: GroupIds) => {
  for (let i = 0; i < ids.length; i++) counts[ids[i] + 1] += +(values[i] >= -Infinity);
});

/** A slot is the sum, the count and the sum's rounding error. */
const addInto = /* @__PURE__ */ perArrayType((slots: Float64Array, values: NumberArray, ids: GroupIds) => {
  for (let i = 0; i < ids.length; i++) {
    const value = values[i];
    const at = Math.imul((ids[i] + 1) & -(value >= -Infinity), 3);
    const sum = slots[at];
    const next = sum + value;
    const added = next - sum;
    slots[at] = next;
    slots[at + 1]++;
    slots[at + 2] += sum - (next - added) + (value - added);
  }
});

/** A slot is the centre and the power sums about it: two, or if `width` is 5, four. */
const addPowersInto = /* @__PURE__ */ perArrayType(
  (slots: Float64Array, values: NumberArray, ids: GroupIds, width: number) => {
    for (let i = 0; i < ids.length; i++) {
      const at = Math.imul((ids[i] + 1) & -(values[i] >= -Infinity), width);
      const deviation = values[i] - slots[at];
      const square = deviation * deviation;
      slots[at + 1] += deviation;
      slots[at + 2] += square;
      if (width === 3) continue;
      slots[at + 3] += square * deviation;
      slots[at + 4] += square * square;
    }
  },
);

const multiplyInto = /* @__PURE__ */ perArrayType((slots: Float64Array, values: NumberArray, ids: GroupIds) => {
  for (let i = 0; i < ids.length; i++) slots[(ids[i] + 1) & -(values[i] >= -Infinity)] *= values[i];
});

const markInto = /* @__PURE__ */ perArrayType(
  (slots: Float64Array, values: NumberArray, ids: GroupIds, truth: boolean) => {
    for (let i = 0, open = slots.length - 1; i < ids.length; i++) {
      const size = Math.abs(values[i]);
      // One branch, taken once a group.
      if (((truth ? +(size > 0) : +(size <= 0)) & ((slots[ids[i] + 1] | 0) ^ +truth)) === 0) continue;
      slots[ids[i] + 1] = +truth;
      if (ids[i] >= 0 && --open === 0) return;
    }
  },
);

/** NaN is written too, and then written over, so each group needs a spare place. */
const dealInto = /* @__PURE__ */ perArrayType(
  (dealt: Float64Array, values: NumberArray, ids: GroupIds, next: Int32Array) => {
    for (let i = 0; i < ids.length; i++) {
      if (ids[i] < 0) continue;
      const at = next[ids[i]];
      dealt[at] = values[i];
      next[ids[i]] = at + +(values[i] >= -Infinity);
    }
  },
);

/** `winners` gets `part`, or if that is -1 the position. */
const keepBest = /* @__PURE__ */ perArrayType(
  (best: Float64Array, values: NumberArray, ids: GroupIds, winners: Int32Array, sign: number, part: number) => {
    for (let i = 0; i < ids.length; i++) {
      const slot = ids[i] + 1;
      // One branch, which NaN does not take either.
      if ((+(sign * values[i] <= sign * best[slot]) | (+(values[i] >= -Infinity) ^ 1)) !== 0) continue;
      best[slot] = values[i];
      winners[slot] = part < 0 ? i : part;
    }
  },
);

/** A column, and the group of each of its entries, or -1. */
export interface Part {
  readonly column: Column;
  readonly ids: GroupIds;
}

type Loop = (slots: Float64Array, values: NumberArray, ids: GroupIds, part: number) => void;

/**
 * Reduces many groups at once, one whole column after another. A groupby has one part; a row-wise reduction
 * has a part for each column, and a group for each row.
 */
export class Sweep {
  declare readonly parts: readonly Part[];
  declare readonly size: number;
  declare readonly kind: DtypeKind;
  /** The rows in each group, gaps included. */
  declare readonly lengths: () => Int32Array;
  declare private readonly accelerator: Accelerator | undefined;
  declare private counted: Float64Array | undefined;
  declare private decoded: NumberArray | undefined;

  constructor(
    parts: readonly Part[],
    size: number,
    kind: DtypeKind,
    lengths: () => Int32Array,
    accelerator?: Accelerator,
  ) {
    this.accelerator = accelerator;
    this.parts = parts;
    this.size = size;
    this.kind = kind;
    this.lengths = lengths;
    this.counted = this.decoded = undefined;
  }

  /** An only part is decoded once for all the passes. */
  private numbers(part: number): NumberArray {
    const { column } = this.parts[part];
    return this.parts.length > 1 ? numbersOf(column) : (this.decoded ??= numbersOf(column));
  }

  private run(slots: Float64Array, loop: Loop): Float64Array {
    this.parts.forEach(({ ids }, part) => loop(slots, this.numbers(part), ids, part));
    return slots;
  }

  private slots(width: number = 1): Float64Array {
    return new Float64Array(width * (this.size + 1));
  }

  counts(): Float64Array {
    // A kernel sums and counts sooner than a plain loop counts.
    if (!this.counted && this.accelerator && this.parts.length === 1 && knownCount(this.parts[0].column) === undefined)
      this.sums();
    if (this.counted) return this.counted;
    const slots = this.slots();
    // Where no entry can be NaN, the ids stand in for the values.
    for (const { column, ids } of this.parts)
      countInto(slots, knownCount(column) === undefined ? numbersOf(column) : ids, ids);
    return (this.counted = slots.slice(1));
  }

  /** Calls `visit` with each group that has too few values for a result. */
  eachShortGroup(settings: Settings, visit: (group: number) => void): void {
    if (!needsCount(settings)) return;
    const counts = this.counts();
    const lengths = this.lengths();
    for (let group = 0; group < this.size; group++)
      if (counts[group] < countNeeded(lengths[group], settings)) visit(group);
  }

  /** What a kernel makes of the only part, if there is one to take it. */
  private accelerate(
    kernel: (accelerator: Accelerator, values: NumberArray, ids: GroupIds) => Float64Array | undefined,
  ): Float64Array | undefined {
    if (!this.accelerator || this.parts.length !== 1) return undefined;
    const values = this.numbers(0);
    return this.accelerator.kernelsFor(values) && kernel(this.accelerator, values, this.parts[0].ids);
  }

  sums(): Float64Array {
    const slots =
      this.accelerate((kernels, values, ids) => kernels.sumGroups(values, ids, this.size)) ??
      this.run(this.slots(3), addInto);
    const width = (slots.length / (this.size + 1)) | 0;
    const sums = new Float64Array(this.size);
    const counts = (this.counted = new Float64Array(this.size));
    for (let group = 0, at = width; group < sums.length; group++, at += width) {
      sums[group] = slots[at] + (slots[at + 2] === slots[at + 2] ? slots[at + 2] : 0);
      counts[group] = slots[at + 1];
    }
    return sums;
  }

  means(): Float64Array {
    const means = this.sums();
    const counts = this.counts();
    for (let group = 0; group < means.length; group++) means[group] /= counts[group];
    return means;
  }

  /** `m3` and `m4` mean something only if `order` is 4. */
  moments(order: 2 | 4, finish: (moments: Moments) => number): Float64Array {
    const results = this.means();
    const counts = this.counts();
    const width = order + 1;
    const centres = new Float64Array(width * (this.size + 2));
    for (let group = 0; group < results.length; group++) centres[width * (group + 1)] = results[group];
    const step = order === 2 ? 'twoPowers' : 'fourPowers';
    const slots =
      this.accelerate((kernels, values, ids) => kernels.stepGroups?.(step, values, ids, centres)) ??
      this.run(centres, (into, values, ids) => addPowersInto(into, values, ids, width));
    for (let group = 0; group < results.length; group++) {
      results[group] = finish(centredMoments(counts[group], slots, width * (group + 1) + 1));
    }
    return results;
  }

  products(): Float64Array {
    return this.run(this.slots().fill(1), multiplyInto).slice(1);
  }

  /** With `truth`, 1 where some value is not zero; else 1 where none is zero. */
  truths(truth: boolean): Float64Array {
    return this.run(this.slots().fill(+!truth), (slots, values, ids) => markInto(slots, values, ids, truth)).slice(1);
  }

  /** Each group's extreme, and the first entry that has it, or `byPart` the first part; -1 if there is none. */
  extremes(largest: boolean, byPart: boolean): { best: Float64Array; winners: Int32Array } {
    const winners = new Int32Array(this.size + 1).fill(-1);
    const best = this.run(this.slots().fill(NaN), (slots, values, ids, part) =>
      keepBest(slots, values, ids, winners, largest ? 1 : -1, byPart ? part : -1),
    );
    return { best: best.slice(1), winners: winners.subarray(1) };
  }

  quantiles(q: number, interpolation: Interpolation): Float64Array {
    const counts = this.counts();
    const next = new Int32Array(this.size + 1);
    for (let group = 0; group < counts.length; group++) next[group + 1] = next[group] + counts[group] + 1;
    const dealt = this.run(unclearedArray(Float64Array, next[this.size]), (into, values, ids) =>
      dealInto(into, values, ids, next),
    );
    const results = new Float64Array(this.size);
    for (let group = 0; group < results.length; group++) {
      const start = next[group] - counts[group];
      const values = counts[group] >= WORTH_A_KERNEL && dealt.subarray(start, next[group]);
      const found = values && this.accelerator?.kernelsFor(values)?.select(values, [q]).neighbours;
      results[group] = found
        ? interpolate(found[0], found[1], (counts[group] - 1) * q, interpolation)
        : quantileInPlace(dealt, start, next[group], q, interpolation);
    }
    return results;
  }
}
