import type { FrameData } from '@blockframe/core';
import { checkOptions, columnBytes, deliverNotices, dtypeOf, columnNamed, storageOf } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { staysIndicator } from './conform.ts';
import { Optimizer } from './optimizer.ts';
import type { ColumnPlan } from './optimizer.ts';
import { checkSettings, columnsNamedBy, SETTING_NAMES } from './options.ts';
import type { OptimizerSettings, PlanOptions } from './options.ts';

export const PLAN_VERSION = 1;

/** What `optimize` does to each column, and why. It survives `JSON.stringify`, and applies to later data. */
export interface OptimizationPlan {
  readonly version: typeof PLAN_VERSION;
  readonly settings: OptimizerSettings;
  readonly rows: number;
  readonly columns: readonly ColumnPlan[];
  readonly bytesBefore: number;
  readonly bytesAfter: number;
  readonly bytesSaved: number;
}

/**
 * Gathers the plans of a table's columns.
 * @example makePlan(optimizer.settings, rows, names.map((name) => optimizer.decide(name, profiles.get(name))))
 */
export function makePlan(settings: OptimizerSettings, rows: number, columns: readonly ColumnPlan[]): OptimizationPlan {
  const bytesBefore = columns.reduce((total, { before }) => total + before.bytes, 0);
  const bytesAfter = columns.reduce((total, { after }) => total + after.bytes, 0);
  return {
    version: PLAN_VERSION,
    settings,
    rows,
    columns,
    bytesBefore,
    bytesAfter,
    bytesSaved: bytesBefore - bytesAfter,
  };
}

export function optimizerFor(call: string, frame: FrameData, settings: OptimizerSettings): Optimizer {
  checkSettings(call, settings);
  for (const name of columnsNamedBy(settings)) columnNamed(frame, name);
  return new Optimizer(frame.engine, settings);
}

/** The plan measured against the column as it really is. One that is already so has no steps. */
function startingFrom(column: Column, plan: ColumnPlan, rewritten: boolean): ColumnPlan {
  const before = { dtype: dtypeOf(column), storage: storageOf(column), bytes: columnBytes(column) };
  const { target } = plan;
  const after = !rewritten && staysIndicator(column, target) ? before : plan.after;
  const same = before.dtype === after.dtype && before.storage === after.storage && before.bytes === after.bytes;
  const steps = same && !rewritten && target.fill === null ? [] : plan.steps;
  return { ...plan, before, after, bytesSaved: before.bytes - after.bytes, steps };
}

/**
 * What `optimize` would do to each column, why, and the bytes saved. The frame is not changed.
 * @example optimizationPlan(df).columns[0].steps // [{ pass: 'width', reason: 'Values from 1 to 80 fit int8.' }]
 */
export function optimizationPlan(frame: FrameData, options: PlanOptions = {}): OptimizationPlan {
  checkOptions('optimizationPlan', options, [...SETTING_NAMES, 'onNotice']);
  const { onNotice, ...settings } = options;
  const optimizer = optimizerFor('optimizationPlan', frame, settings);
  const columns = frame.columns.map((name, i) => {
    const { profile } = optimizer.profile(name, frame.data[i]);
    return startingFrom(frame.data[i], optimizer.decide(name, profile), profile.rewrites.length > 0);
  });
  deliverNotices(optimizer.notices, onNotice);
  return makePlan(structuredClone(settings), frame.labels.length, columns);
}
