import { countSlots } from '../categories.ts';
import { categoryKind, lookUpSlots, policySettings } from '../category-kind.ts';
import type { PolicyOptions } from '../category-kind.ts';
import type { EncoderKind } from '../kind.ts';
import { atLeastZero, choiceSetting, flagSetting } from '../settings.ts';

export interface CountOptions extends PolicyOptions {
  /** Gives shares of the rows in place of counts. */
  normalize: boolean;
  /** Categories with fewer rows than this (below 1: than this share) are counted together. */
  minGroupSize: number | null;
  /** Whether the gaps join the small categories if they are few (true), never, or always. */
  combineMinNanGroups: boolean | 'force';
}

function poolSmallGroups(
  counts: Float64Array,
  least: number,
  { combineMinNanGroups, handleMissing }: CountOptions,
): void {
  const size = counts.length - 2;
  const small = [...counts.keys()].filter((slot) => slot < size && counts[slot] < least);
  const gapsJoin = combineMinNanGroups === 'force' || (combineMinNanGroups && counts[size] < least);
  // Pooling every category would leave nothing to tell rows apart.
  if (small.length === size) return;
  if (gapsJoin && counts[size] > 0 && handleMissing === 'value') small.push(size);
  const total = small.reduce((sum, slot) => sum + counts[slot], 0);
  for (const slot of small) counts[slot] = total;
}

export const count = (): EncoderKind<CountOptions> =>
  categoryKind<CountOptions>({
    settings: {
      ...policySettings(),
      normalize: flagSetting(false),
      minGroupSize: atLeastZero(null),
      combineMinNanGroups: choiceSetting<boolean | 'force'>(true, false, 'force'),
    },
    learn({ categories, slots }, options) {
      const { normalize, minGroupSize } = options;
      const counts = new Float64Array(countSlots(slots, categories.values.length));
      if (minGroupSize) poolSmallGroups(counts, minGroupSize < 1 ? minGroupSize * slots.length : minGroupSize, options);
      return normalize ? counts.map((rows) => rows / slots.length) : counts;
    },
    encode: ({ series, slots }, options, learned) => [
      [series.name!, lookUpSlots(slots, learned!, options.normalize ? 'float64' : 'int64', options)],
    ],
  });
