import type { Frame, FrameData, Notice, Unchecked } from '@blockframe/core';
import { BlockframeError, checkOptions, columnLabels, deliverNotices, makeFrame } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { applyPlan } from './apply-plan.ts';
import { conformColumn, withOwnBuffers } from './conform.ts';
import { SETTING_NAMES } from './options.ts';
import type { OptimizerSettings, PlanOptions } from './options.ts';
import { optimizerFor } from './plan.ts';
import type { OptimizationPlan } from './plan.ts';

export interface OptimizeOptions extends PlanOptions {
  /** A plan made for earlier data. It replaces every other option but `onNotice`. */
  plan?: OptimizationPlan;
}

/** The options as far as they are known to the compiler: one that may be there counts as given. */
type Given<O, Name extends string> = Name extends keyof O ? O[Name] : undefined;
type Overridden<O> = 'dtypes' extends keyof O ? keyof NonNullable<O['dtypes']> : never;
type TextAfter<O> =
  | string
  | ([Given<O, 'dates'>] extends [false] ? never : Date)
  | ([Given<O, 'clean'> | Given<O, 'plan'>] extends [false | undefined] ? never : boolean);

/** The schema after `optimize`: text may have become dates, or on request booleans. */
export type OptimizedSchema<S, O> = {
  [K in keyof S]: K extends Overridden<O>
    ? Unchecked
    : 0 extends 1 & S[K]
      ? S[K]
      : [S[K]] extends [string]
        ? TextAfter<O>
        : S[K];
};

function optimizeAfresh(frame: FrameData, settings: OptimizerSettings, notices: Notice[]): Column[] {
  const optimizer = optimizerFor('optimize', frame, settings);
  const data = frame.columns.map((name, i) => {
    const { column, profile } = optimizer.profile(name, frame.data[i]);
    return conformColumn([column], optimizer.decide(name, profile).target, name, frame.engine.allocate);
  });
  notices.push(...optimizer.notices);
  return data;
}

/**
 * The same values in the fewest bytes: narrow numbers, categories, dates, dictionaries and sparse storage.
 * @example optimize(df).memoryUsage(); optimize(later, { plan })
 */
export function optimize<S, P, const O extends OptimizeOptions = Record<never, never>>(
  frame: FrameData<S, P>,
  options?: O,
): Frame<OptimizedSchema<S, O>, P> {
  checkOptions('optimize', options, [...SETTING_NAMES, 'plan', 'onNotice']);
  const { onNotice, plan, ...settings }: OptimizeOptions = options ?? {};
  const extra = plan && Object.entries(settings).find(([, value]) => value !== undefined);
  if (extra) {
    throw new BlockframeError('BAD_OPTION', `A plan carries its own settings. Give ${extra[0]} to optimizationPlan.`);
  }
  const notices: Notice[] = [];
  const data = plan === undefined ? optimizeAfresh(frame, settings, notices) : applyPlan(frame, plan, notices);
  deliverNotices(notices, onNotice);
  const { labels } = frame;
  const owned = labels.column ? columnLabels(withOwnBuffers(labels.column), labels.name) : labels;
  return makeFrame(frame, frame.columns, data, owned);
}
