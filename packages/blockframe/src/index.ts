/**
 * Every plugin in one engine. The pages of {@link Frame}, {@link Series} and {@link GroupBy} lead to their methods.
 * @module
 */
export { engine } from './engine.ts';
export * from './functions.ts';
export * from './methods.ts';
export type * from './package-types.ts';
export type { Engine, Frame, Frame as DataFrame, GroupBy, Plugins, Series } from './types.ts';

export { prepare } from './prepare/prepare.ts';
export type { PrepareInput } from './prepare/inputs/open.ts';
export type { Prepared } from './prepare/job.ts';
export type { JsonOptions, PrepareOptions, PrepareProgress, SetAside } from './prepare/options.ts';
export type { ColumnReport, PrepareReport } from './prepare/report.ts';
export { sampleEvents } from './sample-events.ts';
export type { SampleEventsOptions } from './sample-events.ts';

// For an engine of your own, such as one with other settings.
export { BlockframeError, createEngine, isFrame, isSeries } from '@blockframe/core';
export { applyPlugin } from '@blockframe/apply';
export { choiceSetting, encoders, numberSetting } from '@blockframe/encoders';
export { io } from '@blockframe/io';
export { ioArrow } from '@blockframe/io-arrow';
export { jsonNormalizePlugin } from '@blockframe/json-normalize';
export { mapReducePlugin } from '@blockframe/map-reduce';
export { formatBytes, memoryOptimizer } from '@blockframe/memory-optimizer';
export { nanops } from '@blockframe/nanops';
export { bottleneck } from '@blockframe/reducers-bottleneck';
export { relational } from '@blockframe/relational';
