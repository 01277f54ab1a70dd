import { BlockframeError, gatherInto, makeColumn } from '@blockframe/core/kit';
import { categoryKind, lookUpSlots, policySettings } from './category-kind.ts';
import type { Coded, PolicyOptions } from './category-kind.ts';
import type { EncoderKind, Settings, Training } from './kind.ts';
import { momentsOf, outOfFold, slotsByFold, summarise } from './target-stats.ts';
import type { TargetStats } from './target-stats.ts';

/** What sets one supervised encoder apart from the others. */
export interface Estimator<Options> {
  readonly settings: Settings<Options>;
  /** Whether it reads `squares` or `variance`. */
  readonly usesSpread?: boolean;
  /** Whether it gives log odds, which need a target of 0s and 1s and are neutral at 0, not at the prior. */
  givesLogOdds?(options: Options): boolean;
  /** The standard deviation of the noise that multiplies the training rows' values. */
  noise?(options: Options): number;
  /** The value of any slot that has rows. */
  estimate(stats: TargetStats, options: Options, coded: Coded): (slot: number) => number;
}

function checkBinary(target: Float64Array): void {
  let row = 0;
  while (row < target.length && (target[row] === 0 || target[row] === 1)) row++;
  if (row < target.length) {
    throw new BlockframeError(
      'BAD_TARGET',
      `Row ${row} of the target is ${target[row]}, but this encoder needs 0 or 1.`,
      { row },
    );
  }
  if (!target.includes(0) || !target.includes(1)) {
    throw new BlockframeError('BAD_TARGET', 'This encoder needs a target with both a 0 and a 1.');
  }
}

/** Multiplies each value by a normal variate around 1 (Box and Muller's method). */
function addNoise(values: Float64Array, sigma: number, { random }: Training): void {
  for (let row = 0; row < values.length; row++) {
    values[row] *= 1 + sigma * Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  }
}

/** A category encoder that replaces each category by a statistic of the target. */
export function supervisedKind<Own>(estimator: Estimator<Own>): EncoderKind<Own & PolicyOptions> {
  type Options = Own & PolicyOptions;
  const usesSpread = estimator.usesSpread ?? false;

  const tableOf = (stats: TargetStats, options: Options, coded: Coded): Float64Array => {
    const neutral = estimator.givesLogOdds?.(options) ? 0 : stats.prior;
    const valueOf = estimator.estimate(stats, options, coded);
    const table = stats.counts.map((rows, slot) => (rows === 0 ? neutral : valueOf(slot)));
    if (table.every(Number.isFinite)) return table;
    throw new BlockframeError('BAD_TARGET', 'The target is so large that its statistics overflow. Scale it down.');
  };

  const learn = (coded: Coded, options: Options, target?: Float64Array): Float64Array => {
    if (estimator.givesLogOdds?.(options)) checkBinary(target!);
    return tableOf(
      summarise(momentsOf(coded.slots, coded.categories.values.length + 2, target!, usesSpread)),
      options,
      coded,
    );
  };

  return categoryKind<Options>({
    settings: { ...policySettings(), ...estimator.settings } as Settings<Options>,
    supervised: true,
    learn,
    encode: ({ series, slots }, options, learned) => [[series.name!, lookUpSlots(slots, learned!, 'float64', options)]],
    crossFit(coded, options, training) {
      const { target, foldCount } = training;
      const learned = learn(coded, options, target);
      const size = learned.length;
      const cells = slotsByFold(coded.slots, size, training);
      const byFold = momentsOf(cells, foldCount * size, target, usesSpread);
      const tables = new Float64Array(foldCount * size);
      for (let fold = 0; fold < foldCount; fold++) {
        tables.set(tableOf(outOfFold(byFold, size, fold), options, coded), fold * size);
        if (options.handleMissing === 'return_nan') tables[(fold + 1) * size - 2] = NaN;
      }
      const values = gatherInto(new Float64Array(cells.length), tables, cells);
      const sigma = estimator.noise?.(options);
      if (sigma) addNoise(values, sigma, training);
      return { learned, outputs: [[coded.series.name!, makeColumn({ dtype: 'float64', values })]] };
    },
  });
}
