import type { Plugin } from '@blockframe/core';
import { corr, cov } from './correlation.ts';
import { cummax, cummin, cumprod, cumsum } from './cumulative.ts';
import { describe } from './describe.ts';
import { explain } from './explain.ts';
import type { NanopsFrame } from './frame-methods.ts';
import {
  all,
  any,
  argmax,
  argmin,
  count,
  idxmax,
  idxmin,
  kurt,
  max,
  mean,
  median,
  min,
  prod,
  sem,
  skew,
  std,
  sum,
  variance,
} from './functions.ts';
import { mode } from './mode.ts';
import { quantile } from './quantile.ts';
import { namedReducers } from './reducers.ts';
import type { NanopsSeries } from './series-methods.ts';

export interface NanopsTypes {
  series: NanopsSeries;
  frame: NanopsFrame;
}

/**
 * Reductions that know about gaps, as methods of Series and DataFrame and as named reducers.
 * @example createEngine(nanops()).series([1, NaN, 3]).mean() // 2
 */
export function nanops(): Plugin<NanopsTypes> {
  const methods = {
    ...{ sum, prod, mean, median, min, max, var: variance, std, sem, skew, kurt, any, all, count, idxmin, idxmax },
    ...{ cumsum, cumprod, cummin, cummax, quantile, mode, describe, corr, cov, explain },
  };
  return { name: 'nanops', series: { ...methods, argmin, argmax }, frame: methods, reducers: namedReducers() };
}
