import { engine } from './engine.ts';

export { engine };

export const { series, frame, concat, bn } = engine;
export const { read, readCsv, readArrow, readParquet } = engine;
export const { jsonNormalize, toNumeric, toDatetime } = engine;
export const { crosstab, cut, qcut } = engine;
export const { defineJob, runJob, serveJob, withRunningOptions } = engine;

export { BlockframeError, createEngine, isFrame, isSeries } from '@blockframe/core';
export type { Dtype, Notice, OpenSchema, Plugin, Row, Storage } from '@blockframe/core';
export type { Frame, Frame as DataFrame, Plugins, Series } from './types.ts';
