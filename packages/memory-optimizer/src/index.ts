export { memoryOptimizer } from './plugin.ts';
export type { MemoryFrame, MemoryFunctions, MemoryOptimizerTypes, MemorySeries } from './plugin.ts';

export { formatBytes, memoryUsage } from './memory-usage.ts';
export type { MemoryUsageOptions } from './memory-usage.ts';
export { info } from './info.ts';
export type { ColumnInfo, DtypeUsage, MemoryInfo } from './info.ts';
export { optimize } from './optimize.ts';
export type { OptimizedSchema, OptimizeOptions } from './optimize.ts';
export { makePlan, optimizationPlan } from './plan.ts';
export type { OptimizationPlan } from './plan.ts';
export { toDatetime } from './convert/to-datetime.ts';
export type { EpochUnit, ToDatetimeOptions } from './convert/to-datetime.ts';
export { toNumeric } from './convert/to-numeric.ts';
export type { Convertible, Downcast, ToNumericOptions } from './convert/to-numeric.ts';

export type { Decision, DecisionContext, DecisionPass, OptimizerPass, PassContext, RewritePass } from './pass.ts';
export { checkSettings, columnsNamedBy } from './options.ts';
export type { OptimizerSettings, PlanOptions } from './options.ts';
export { Optimizer } from './optimizer.ts';
export type { ColumnPlan, ColumnState, PlanStep, ProfiledColumn } from './optimizer.ts';
export { conformColumn } from './conform.ts';
export { measureDistinct } from './profile/distinct.ts';
export type { DistinctSample } from './profile/distinct.ts';
export { mergeExtents } from './profile/merge.ts';
export { extentOf } from './profile/profile.ts';
export type { ColumnProfile, Extent } from './profile/profile.ts';
export { plainBytes } from './target.ts';
export type { Target } from './target.ts';
