import { isRecord } from '@blockframe/core/kit';
import { categoryTexts } from '../categories.ts';
import type { Coded, PolicyOptions } from '../category-kind.ts';
import type { EncoderKind } from '../kind.ts';
import { atLeastZero, positiveSetting } from '../settings.ts';
import { supervisedKind } from '../supervised-kind.ts';
import { emptyMoments, mergeMoments } from '../target-stats.ts';
import type { TargetStats } from '../target-stats.ts';

/** Named groups of categories, or of further groups. */
export interface Hierarchy {
  readonly [group: string]: readonly (string | number)[] | Hierarchy;
}

export interface TargetOptions {
  /** With this many rows, a category's mean and the prior weigh the same; 20 by default. */
  minSamplesLeaf: number;
  /** The higher, the more slowly the weight moves from the prior to the mean; 10 by default. */
  smoothing: number;
  /** By column: a category is drawn towards the value of its group, not towards the prior. */
  hierarchy: Readonly<Record<string, Hierarchy>>;
}

const isMember = (value: unknown): boolean => typeof value === 'string' || Number.isFinite(value);
const isBranch = (value: unknown): boolean => (Array.isArray(value) ? value.every(isMember) : isHierarchy(value));
const isHierarchy = (value: unknown): boolean => isRecord(value) && Object.values(value).every(isBranch);

const membersOf = (branch: Hierarchy[string]): string[] =>
  Array.isArray(branch) ? branch.map(String) : Object.values(branch as Hierarchy).flatMap(membersOf);

function isTree(value: unknown): boolean {
  const members = isHierarchy(value) ? membersOf(value as Hierarchy) : undefined;
  return members !== undefined && new Set(members).size === members.length;
}

function blend(rows: number, sum: number, prior: number, { minSamplesLeaf, smoothing }: TargetOptions): number {
  const weight = 1 / (1 + Math.exp((minSamplesLeaf - rows) / smoothing));
  return prior * (1 - weight) + (sum / rows) * weight;
}

/** For each slot, the value of the smallest group above it. */
function groupPriors(
  hierarchy: Hierarchy,
  stats: TargetStats,
  options: TargetOptions,
  { categories }: Coded,
): Float64Array {
  const slotOf = new Map(categoryTexts(categories.values).map((text, slot) => [text, slot]));
  const priors = new Float64Array(stats.counts.length).fill(stats.prior);
  const descend = (groups: Hierarchy, above: number): void => {
    for (const branch of Object.values(groups)) {
      const slots = membersOf(branch).flatMap((text) => slotOf.get(text) ?? []);
      const group = emptyMoments(1);
      for (const slot of slots) mergeMoments(group, 0, stats, slot);
      if (group.counts[0] === 0) continue;
      const value = blend(group.counts[0], group.sums[0], above, options);
      if (Array.isArray(branch)) for (const slot of slots) priors[slot] = value;
      else descend(branch as Hierarchy, value);
    }
  };
  descend(hierarchy, stats.prior);
  return priors;
}

export const target = (): EncoderKind<TargetOptions & PolicyOptions> =>
  supervisedKind<TargetOptions>({
    settings: {
      minSamplesLeaf: atLeastZero(20),
      smoothing: positiveSetting(10),
      hierarchy: {
        initial: {},
        expected: 'a record that gives columns named groups of categories, with each category in one group',
        accepts: (value) => isRecord(value) && Object.values(value).every(isTree),
        byColumn: true,
      },
    },
    estimate(stats, options, coded) {
      const name = coded.series.name!;
      const priors = Object.hasOwn(options.hierarchy, name)
        ? groupPriors(options.hierarchy[name], stats, options, coded)
        : undefined;
      return (slot) => blend(stats.counts[slot], stats.sums[slot], priors?.[slot] ?? stats.prior, options);
    },
  });
