import { commonDtype, TICKS_PER_MS } from '@blockframe/core/kit';
import type { DecisionPass } from '../pass.ts';
import { isTextDtype } from '../target.ts';
import { mergeDistinct } from './distinct.ts';
import type { ColumnProfile, Extent } from './profile.ts';
import { mergeRanges } from './range.ts';

/** The last whole millisecond that 64 bits of nanoseconds reach. */
export const NANOSECOND_REACH = 9_223_372_036_854;

/** Chunks of gaps alone have no say in the dtype, unless there are no others. */
function deciding<E extends Extent>(parts: readonly E[]): readonly E[] {
  const filled = parts.filter((part) => part.present > 0);
  return filled.length > 0 ? filled : parts.slice(0, 1);
}

/**
 * The extent of chunks end to end.
 * @example plainBytes(mergeExtents(chunks.map(extentOf)))
 */
export function mergeExtents(parts: readonly Extent[]): Extent {
  const total = (key: 'rows' | 'present' | 'textBytes'): number => parts.reduce((sum, part) => sum + part[key], 0);
  const voters = deciding(parts);
  return {
    dtype: voters.map((part) => part.dtype).reduce((a, b) => commonDtype(a, b) ?? a),
    unit: voters.map((part) => part.unit).reduce((a, b) => (TICKS_PER_MS[b] > TICKS_PER_MS[a] ? b : a)),
    rows: total('rows'),
    present: total('present'),
    textBytes: total('textBytes'),
  };
}

export function mergeProfiles(
  profiles: readonly ColumnProfile[],
  passes: ReadonlyMap<string, DecisionPass>,
): ColumnProfile {
  const extent = mergeExtents(profiles);
  const voters = deciding(profiles);
  const union = (key: 'rewrites' | 'refusals'): string[] => [...new Set(profiles.flatMap((part) => part[key]))].sort();
  const ranges = voters.flatMap((part) => part.range ?? []);
  const range = ranges.length > 0 ? mergeRanges(ranges) : null;
  const facts: Record<string, unknown> = {};
  for (const [name, pass] of passes) {
    const parts = voters.map((part) => part.facts[name]).filter((part) => part !== undefined);
    if (parts.length > 0 && pass.merge) facts[name] = pass.merge(parts);
  }
  const samples = voters.map((part) => part.distinct);
  const unreachable = extent.unit === 'ns' && range && Math.max(-range.min, range.max) > NANOSECOND_REACH;
  return {
    ...voters[0],
    ...extent,
    source: mergeExtents(profiles.map((part) => part.source)),
    range,
    distinct: mergeDistinct(samples, isTextDtype(extent.dtype)),
    rewrites: union('rewrites'),
    refusals: unreachable ? [...new Set([...union('refusals'), 'dates'])] : union('refusals'),
    facts,
  };
}
