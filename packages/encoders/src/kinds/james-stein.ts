import type { PolicyOptions } from '../category-kind.ts';
import type { EncoderKind } from '../kind.ts';
import { choiceSetting } from '../settings.ts';
import { supervisedKind } from '../supervised-kind.ts';
import type { TargetStats } from '../target-stats.ts';
import { randomizedNoise, randomizedSettings } from './shrunk-means.ts';
import type { RandomizedOptions } from './shrunk-means.ts';

export interface JamesSteinOptions extends RandomizedOptions {
  /** How the shrinkage is estimated: from each category's variance (the default), one for all, the counts, or log odds. */
  model: 'independent' | 'pooled' | 'beta' | 'binary';
}

type BySlot = (slot: number) => number;

/** Between 0 and 1. A constant target gives 0 / 0, and then nothing needs shrinking. */
const clipped = (share: number): number => Math.min(Math.max(share, 0), 1) || 0;

const seenSlots = ({ counts }: TargetStats): number[] => [...counts.keys()].filter((slot) => counts[slot] > 0);

/** How far each category's mean moves towards the prior. */
function shrinkage(stats: TargetStats, model: JamesSteinOptions['model']): BySlot {
  const { counts, sums, squares, rows, prior, variance, groups } = stats;
  if (model === 'beta') return (slot) => rows / (counts[slot] + rows);
  if (model === 'pooled') {
    const between = seenSlots(stats).reduce((total, slot) => total + (sums[slot] / counts[slot] - prior) ** 2, 0);
    return () => clipped(((groups - 3) * variance * groups) / rows / between);
  }
  return (slot) => {
    const within = counts[slot] > 1 ? squares[slot] / (counts[slot] - 1) : 0;
    return clipped(((within / (variance + within)) * (groups - 3)) / (groups - 1));
  };
}

const BISECTIONS = 50;

/** Each category's log odds ratio, shrunk by the variance between categories (Paule and Mandel's estimate). */
function shrunkLogOdds(stats: TargetStats): BySlot {
  const { counts, sums, rows, total, groups } = stats;
  const slots = seenSlots(stats);
  const ratios = new Float64Array(counts.length);
  const variances = new Float64Array(counts.length);
  for (const slot of slots) {
    const zeros = counts[slot] - sums[slot];
    const cells = [sums[slot], rows - total - zeros, zeros, total - sums[slot]].map((cell) => cell + 0.5);
    ratios[slot] = Math.log((cells[0] * cells[1]) / (cells[2] * cells[3]));
    variances[slot] = cells.reduce((sum, cell) => sum + 1 / cell, 0);
  }
  const weighted = (between: number, term: BySlot): number =>
    slots.reduce((sum, slot) => sum + term(slot) / (between + variances[slot]), 0);
  const centreAt = (between: number): number => weighted(between, (slot) => ratios[slot]) / weighted(between, () => 1);
  const isTooSmall = (between: number): boolean => {
    const centre = centreAt(between);
    return weighted(between, (slot) => (ratios[slot] - centre) ** 2) > groups - 1;
  };
  let low = 0;
  let high = 1;
  while (isTooSmall(high)) high *= 2;
  for (let step = 0; step < BISECTIONS; step++) {
    if (isTooSmall((low + high) / 2)) low = (low + high) / 2;
    else high = (low + high) / 2;
  }
  const centre = centreAt(low);
  return (slot) => {
    const share = clipped(((groups - 3) * variances[slot]) / ((groups - 1) * (low + variances[slot])));
    return centre + (1 - share) * (ratios[slot] - centre);
  };
}

export const jamesStein = (): EncoderKind<JamesSteinOptions & PolicyOptions> =>
  supervisedKind<JamesSteinOptions>({
    settings: { model: choiceSetting('independent', 'pooled', 'beta', 'binary'), ...randomizedSettings() },
    usesSpread: true,
    givesLogOdds: ({ model }) => model === 'binary',
    noise: randomizedNoise,
    estimate(stats, { model }) {
      const { counts, sums, prior, groups, rows } = stats;
      // One category, or one for each row, says nothing about the target.
      if (groups === 1 || groups === rows) return () => (model === 'binary' ? 0 : prior);
      if (model === 'binary') return shrunkLogOdds(stats);
      const share = shrinkage(stats, model);
      return (slot) => (1 - share(slot)) * (sums[slot] / counts[slot]) + share(slot) * prior;
    },
  });
