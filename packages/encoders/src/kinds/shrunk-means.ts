// Supervised encoders whose value is a short formula of a category's count and sum.
import type { PolicyOptions } from '../category-kind.ts';
import type { EncoderKind, Settings } from '../kind.ts';
import { atLeastZero, flagSetting, positiveSetting } from '../settings.ts';
import { supervisedKind } from '../supervised-kind.ts';
import type { TargetStats } from '../target-stats.ts';

export interface RandomizedOptions {
  /** Whether `fitTransform` multiplies each value by normal noise around 1. */
  randomized: boolean;
  /** The standard deviation of that noise; 0.05 by default. */
  sigma: number;
}

export interface LeaveOneOutOptions {
  /** If given, `fitTransform` multiplies each value by normal noise around 1 with this standard deviation. */
  sigma: number | null;
}

export interface MEstimateOptions extends RandomizedOptions {
  /** The prior weighs as much as this many rows; 1 by default. */
  m: number;
}

export interface CatBoostOptions extends LeaveOneOutOptions {
  /** The prior weighs as much as this many rows; 1 by default. */
  a: number;
}

export interface WoeOptions extends RandomizedOptions {
  /** Added to each category's count of either class; 1 by default. */
  regularization: number;
}

export const randomizedSettings = (): Settings<RandomizedOptions> => ({
  randomized: flagSetting(false),
  sigma: atLeastZero(0.05),
});
export const randomizedNoise = ({ randomized, sigma }: RandomizedOptions): number => (randomized ? sigma : 0);

const shrunk = ({ counts, sums, prior }: TargetStats, slot: number, weight: number): number =>
  (sums[slot] + prior * weight) / (counts[slot] + weight);

/** A category of one row would only repeat that row's target. */
const shrunkUnlessAlone = (stats: TargetStats, weight: number) => (slot: number) =>
  stats.counts[slot] > 1 ? shrunk(stats, slot, weight) : stats.prior;

export const mEstimate = (): EncoderKind<MEstimateOptions & PolicyOptions> =>
  supervisedKind<MEstimateOptions>({
    settings: { m: atLeastZero(1), ...randomizedSettings() },
    noise: randomizedNoise,
    estimate:
      (stats, { m }) =>
      (slot) =>
        stats.groups === stats.rows ? stats.prior : shrunk(stats, slot, m),
  });

export const leaveOneOut = (): EncoderKind<LeaveOneOutOptions & PolicyOptions> =>
  supervisedKind<LeaveOneOutOptions>({
    settings: { sigma: atLeastZero(null) },
    noise: ({ sigma }) => sigma ?? 0,
    estimate: (stats) => shrunkUnlessAlone(stats, 0),
  });

export const catBoost = (): EncoderKind<CatBoostOptions & PolicyOptions> =>
  supervisedKind<CatBoostOptions>({
    settings: { a: atLeastZero(1), sigma: atLeastZero(null) },
    noise: ({ sigma }) => sigma ?? 0,
    estimate: (stats, { a }) => shrunkUnlessAlone(stats, a),
  });

export const woe = (): EncoderKind<WoeOptions & PolicyOptions> =>
  supervisedKind<WoeOptions>({
    settings: { regularization: positiveSetting(1), ...randomizedSettings() },
    givesLogOdds: () => true,
    noise: randomizedNoise,
    estimate:
      ({ counts, sums, rows, total }, { regularization }) =>
      (slot) => {
        if (counts[slot] === 1) return 0;
        const ofOnes = (sums[slot] + regularization) / (total + 2 * regularization);
        const ofZeros = (counts[slot] - sums[slot] + regularization) / (rows - total + 2 * regularization);
        return Math.log(ofOnes / ofZeros);
      },
  });
