import type { Plugin } from '@blockframe/core';
import { corr, cov } from './correlation.ts';
import { cummax, cummin, cumprod, cumsum } from './cumulative.ts';
import { describe } from './describe.ts';
import { explain } from './explain.ts';
import type { NanopsFrame } from './frame-methods.ts';
import { plainFunction } from './functions.ts';
import { mode } from './mode.ts';
import { quantile } from './quantile.ts';
import { namedReducers, REDUCTIONS } from './reducers.ts';
import type { NanopsSeries } from './series-methods.ts';
import { SIZE } from './statistics.ts';

export interface NanopsTypes {
  series: NanopsSeries;
  frame: NanopsFrame;
}

/**
 * Reductions that know about gaps, as methods of Series and DataFrame and as named reducers.
 * @example createEngine(nanops()).series([1, NaN, 3]).mean() // 2
 */
export function nanops(): Plugin<NanopsTypes> {
  const series: Record<string, (input: never, ...rest: never[]) => unknown> = {
    cumsum,
    cumprod,
    cummin,
    cummax,
    quantile,
    mode,
    describe,
    corr,
    cov,
    explain,
  };
  const frame = { ...series };
  for (const reduction of REDUCTIONS) {
    // `size` is only a reducer, and a position is only asked of a Series.
    if (reduction === SIZE) continue;
    series[reduction.name] ??= plainFunction(reduction);
    if (reduction.locates !== 'position') frame[reduction.name] = series[reduction.name];
  }
  return { name: 'nanops', series, frame, reducers: namedReducers() };
}
