import type { Plugin } from '@blockframe/core';
import { agg, pipe, transform } from './agg.ts';
import { apply } from './apply.ts';
import { applyAsync } from './apply-async.ts';
import { dt } from './dt.ts';
import type { ApplyFrame } from './frame-methods.ts';
import { map } from './map.ts';
import type { ApplySeries } from './series-methods.ts';
import { str } from './str.ts';
import { mathUfuncs } from './ufuncs.ts';

export interface ApplyTypes {
  series: ApplySeries;
  frame: ApplyFrame;
}

/**
 * Your own functions over values, rows and columns, and the accessors `str` and `dt`.
 * @example createEngine(applyPlugin()).series([1, 2]).apply((x) => x * x)
 */
export function applyPlugin(): Plugin<ApplyTypes> {
  const methods = { apply, applyAsync, map, agg, transform, pipe };
  return { name: 'apply', series: methods, frame: methods, accessors: { str, dt }, ufuncs: mathUfuncs() };
}
