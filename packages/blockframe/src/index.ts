import { engine } from './engine.ts';

export { engine };

export const { series, frame, concat, bn } = engine;
export const { read, readCsv, readJson, readNdjson, readArrow, readParquet } = engine;
export const { jsonNormalize, toNumeric, toDatetime } = engine;
export const { crosstab, cut, qcut } = engine;
export const { encoder, encoderFromJSON, pipeline } = engine;
export const { defineJob, runJob, serveJob, withRunningOptions } = engine;

export { BlockframeError, createEngine, isFrame, isSeries } from '@blockframe/core';
export type { Dtype, Notice, OpenSchema, Plugin, Row, Storage } from '@blockframe/core';
export type { Frame, Frame as DataFrame, Plugins, Series } from './types.ts';

export { prepare } from './prepare/prepare.ts';
export type { PrepareInput } from './prepare/inputs/open.ts';
export type { Prepared } from './prepare/job.ts';
export type { JsonOptions, PrepareOptions, PrepareProgress, SetAside } from './prepare/options.ts';
export type { ColumnReport, PrepareReport } from './prepare/report.ts';
export { sampleEvents } from './sample-events.ts';
export type { SampleEventsOptions } from './sample-events.ts';
export { formatBytes } from '@blockframe/memory-optimizer';
export type { MemoryInfo, OptimizationPlan, OptimizerPass } from '@blockframe/memory-optimizer';
