// What stands out in a set of results.
import { familyOf } from '../results.ts';
import type { Measured, PeerResult } from '../results.ts';

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return groups;
}

export const isBaseline = ({ cost }: Measured): boolean => cost !== undefined;

export const bestPeer = ({ peers }: Measured): PeerResult | undefined =>
  peers.filter(({ peer }) => familyOf(peer)).sort((a, b) => a.ms - b.ms)[0];

/** The best peer's time over ours. */
export const ratioOf = (result: Measured): number => (bestPeer(result)?.ms ?? NaN) / result.ms;

/** A result that is `factor` times as costly as another. */
export interface Contrast {
  result: Measured;
  other: Measured;
  factor: number;
}

/** Each workload's worst contrast, worst first. */
const worstOf = (contrasts: Contrast[]): Contrast[] =>
  [
    ...groupBy(
      contrasts.sort((a, b) => b.factor - a.factor),
      ({ result }) => `${result.topic} ${result.workload}`,
    ).values(),
  ].map(([worst]) => worst);

/** Leaving the processor's caches alone can make a row two or three times as dear. */
const SHARP_GROWTH = 4;

/**
 * Where the cost of a row rises sharply from one size to the next. A cost below `floor` counts as `floor`,
 * because it is mostly noise.
 */
export function growth(results: readonly Measured[], costOf: (result: Measured) => number, floor: number): Contrast[] {
  const perRow = (result: Measured): number => Math.max(costOf(result), floor) / result.rows;
  const series = groupBy(results, ({ topic, workload, storage, runtime }) =>
    [topic, workload, storage, runtime].join(),
  );
  const steps = [...series.values()].flatMap((sizes) =>
    sizes
      .sort((a, b) => a.rows - b.rows)
      .slice(1)
      .map((result, i) => ({ result, other: sizes[i], factor: perRow(result) / perRow(sizes[i]) })),
  );
  return worstOf(steps.filter(({ factor }) => factor >= SHARP_GROWTH));
}

const MUCH_SLOWER = 3;
/** Smaller differences are lost in the noise of a short timing. */
const LEAST_DIFFERENCE_MS = 0.05;

/** Where a result that differs from its baseline only in `what` is much slower. */
export function slowerThanBaseline(results: readonly Measured[], what: 'storage' | 'runtime'): Contrast[] {
  const same = what === 'storage' ? 'runtime' : 'storage';
  const contrasts = [...groupBy(results, ({ topic, name }) => `${topic} ${name}`).values()].flatMap((variants) => {
    const other = variants.find(isBaseline);
    if (!other) return [];
    return variants
      .filter((result) => result[same] === other[same] && result.ms - other.ms >= LEAST_DIFFERENCE_MS)
      .map((result) => ({ result, other, factor: result.ms / other.ms }));
  });
  return worstOf(contrasts.filter(({ factor }) => factor >= MUCH_SLOWER));
}
