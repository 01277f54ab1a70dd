import type { FrameData, Notice } from '@blockframe/core';
import {
  BlockframeError,
  DTYPES,
  dtypeOf,
  isValueDtype,
  quote,
  TICKS_PER_MS,
  toNumbers,
  valuesOf,
} from '@blockframe/core/kit';
import type { Column, ValueDtype } from '@blockframe/core/kit';
import { conformColumn } from './conform.ts';
import { Optimizer } from './optimizer.ts';
import type { ColumnPlan, ProfiledColumn } from './optimizer.ts';
import { checkSettings } from './options.ts';
import type { OptimizerSettings } from './options.ts';
import { floatFit, isPlainNumber, sentinelClash, sentinelFor } from './passes/numbers.ts';
import { PLAN_VERSION } from './plan.ts';
import type { OptimizationPlan } from './plan.ts';
import { NANOSECOND_REACH } from './profile/merge.ts';
import { narrowestInteger } from './profile/range.ts';
import { plainTarget } from './target.ts';
import type { Target } from './target.ts';

function checkPlan(plan: OptimizationPlan): void {
  const isColumn = (column: ColumnPlan): boolean =>
    typeof column?.name === 'string' && Array.isArray(column.steps) && isValueDtype(column.target?.dtype);
  if (plan?.version === PLAN_VERSION && Array.isArray(plan.columns) && plan.columns.every(isColumn)) return;
  const message = `plan must be what optimizationPlan returns (version ${PLAN_VERSION}), or its JSON parsed again.`;
  throw new BlockframeError('BAD_PLAN', message);
}

/** The planned dtype, or the next wider one that holds these values too. */
function widenedNumber(planned: ValueDtype, { column, profile }: ProfiledColumn, tolerance?: number): ValueDtype {
  const { kind, min, max } = DTYPES[planned];
  const range = profile.range!;
  if (kind === 'integer') {
    if (!range.whole) return 'float64';
    return narrowestInteger(Math.min(range.min, Number(min)), Math.max(range.max, Number(max)))!;
  }
  const fit = floatFit(column, profile, tolerance);
  if (planned === 'float16' && fit.float16) return planned;
  return planned !== 'float64' && fit.float32 ? 'float32' : 'float64';
}

/** A sentinel that was asked for fills later gaps, even if the first data had none. */
function withSentinel({ name, target }: ColumnPlan, { profile }: ProfiledColumn, settings: OptimizerSettings): Target {
  const fill = sentinelFor({ name, settings });
  if (fill === undefined || settings.skip?.includes('sentinel')) return target;
  const { kind, min, max } = DTYPES[target.dtype];
  if (kind !== 'integer' || profile.custom || profile.present === profile.rows) return target;
  const fits = fill >= min! && fill <= max!;
  const dtype = fits ? target.dtype : narrowestInteger(Math.min(fill, Number(min)), Math.max(fill, Number(max)))!;
  return { ...target, dtype, fill };
}

function widenedTarget(name: string, target: Target, profiled: ProfiledColumn, tolerance?: number): Target {
  const { column, profile } = profiled;
  if (profile.present === 0) return target;
  if (!column.custom && isPlainNumber(target.dtype) && isPlainNumber(column.dtype)) {
    if (target.fill !== null && toNumbers(valuesOf(column)).includes(target.fill))
      throw sentinelClash(name, target.fill);
    const dtype = widenedNumber(target.dtype, profiled, tolerance);
    return { ...target, dtype, fill: DTYPES[dtype].kind === 'integer' ? target.fill : null };
  }
  const bigints = DTYPES[target.dtype].kind === 'bigint';
  if (bigints && profile.range?.whole && isPlainNumber(column.dtype)) {
    return { ...target, dtype: profile.range.min < 0 ? 'bigint64' : target.dtype };
  }
  if (column.dtype !== target.dtype) return plainTarget(column);
  const unreachable = target.unit === 'ns' && Math.max(-profile.range!.min, profile.range!.max) > NANOSECOND_REACH;
  return unreachable || TICKS_PER_MS[column.unit] > TICKS_PER_MS[target.unit]
    ? { ...target, unit: column.unit }
    : target;
}

/** Each column as the plan has it, wider where a value does not fit. A column that the plan lacks stays as it is. */
export function applyPlan(frame: FrameData, plan: OptimizationPlan, notices: Notice[]): Column[] {
  checkPlan(plan);
  checkSettings('plan.settings', plan.settings ?? {});
  const { dtypes: _overrides, ...settings } = plan.settings ?? {};
  const optimizer = new Optimizer(frame.engine, settings);
  const overriding = new Optimizer(frame.engine, { ...settings, dtypes: plan.settings?.dtypes });
  const planned = new Map(plan.columns.map((column) => [column.name, column]));
  return frame.columns.map((name, i) => {
    const columnPlan = planned.get(name);
    if (!columnPlan) return frame.data[i];
    const { steps, target } = columnPlan;
    // Gaps are cleaned whenever that was asked for, even if the first data had none to clean.
    const allowed = ['gapSpellings', ...steps.map((step) => step.pass)];
    const barred = optimizer.rewriteNames.filter((pass) => !allowed.includes(pass));
    // An overridden number widens like any other, where a cast would refuse it.
    const widens = isPlainNumber(frame.data[i].dtype) && DTYPES[target.dtype].kind === 'integer' && !target.categorical;
    const profiled = (widens ? optimizer : overriding).profile(name, frame.data[i], barred);
    const fitting = widenedTarget(name, withSentinel(columnPlan, profiled, settings), profiled, settings.tolerance);
    const column = conformColumn([profiled.column], fitting, name, frame.engine.allocate);
    if (fitting.dtype !== target.dtype) {
      const message = `Column ${quote(name)} does not fit the planned ${target.dtype}, so it is ${dtypeOf(column)}.`;
      notices.push({ code: 'PLAN_WIDENED', column: name, message, option: 'plan' });
    }
    return column;
  });
}
